//! From a question to a plan, by model.

use admiralty_core::{
    Budget, Kind, Limits, Plan, PlanError, PortError, Role, Strategy, SubQuestion, SubQuestionId,
};
use admiralty_llm::{Prompt, Task};
use async_trait::async_trait;
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::to_prompt;
use crate::context::run::RunContext;
use crate::depth::{Depth, MOST_SUBJECTS};
use crate::language::faithful::{adds_a_fact, plain};
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::Terms;
use crate::plan::briefing::estimate;
use crate::plan::rules::unused_angles;

const PROMPT: &str = include_str!("../../prompts/planner.md");
/// A plan whose factual parts hold less of the question's words has lost the question, and a
/// premise with less of its words from the question is the model's own idea.
const LEAST_SHARED_WORDS: f32 = 0.5;

/// A plan by rule, with the sub-questions, subjects and premises of the planner's model in place
/// of its own. It stands as it is if there is no such model, or none gives a usable plan.
///
/// # Errors
///
/// If the model refuses its key, is unknown, or has spent its quota.
pub async fn plan_by_model(run: &RunContext<'_>) -> Result<Plan, PortError> {
    if !run.has_model(Role::Planner) {
        return Ok(run.plan.clone());
    }
    let models = &run.ports.language_models;
    let models = Budget::of(&run.plan.options)
        .map_or_else(|| models.clone(), |budget| models.within(budget.part(2)));
    let answer = models.ask(&Planning(run)).await?;
    let mut plan = answer.value.unwrap_or_else(|| run.plan.clone());
    plan.planning = answer.spending;
    let mut briefing = std::mem::take(&mut plan.briefing);
    estimate(
        &RunContext::new(run.ports, &plan, run.today).map_err(PortError::permanent)?,
        &mut briefing,
    );
    plan.briefing = briefing;
    Ok(plan)
}

struct Planning<'a>(&'a RunContext<'a>);

#[derive(Serialize)]
struct Input<'a> {
    question: &'a str,
    today: NaiveDate,
    language: &'a str,
    least_sub_questions: usize,
    most_sub_questions: usize,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[schemars(length(max = 20))]
    sub_questions: Vec<Part>,
    #[serde(default)]
    #[schemars(length(max = 6))]
    subjects: Vec<String>,
    #[serde(default)]
    #[schemars(length(max = 3))]
    premises: Vec<Premise>,
}

#[derive(Deserialize, JsonSchema)]
struct Part {
    id: usize,
    text: String,
    #[schemars(with = "String", extend("enum" = ["factual", "contextual", "contradictory", "recency"]))]
    kind: Kind,
    #[schemars(length(max = 3))]
    queries: Vec<String>,
    #[serde(default)]
    focus: String,
    #[serde(default)]
    #[schemars(with = "String", extend("enum" = ["single", "multi", "broad"]))]
    strategy: Strategy,
    #[serde(default)]
    #[schemars(length(max = 4))]
    depends_on: Vec<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct Premise {
    statement: String,
    doubt: Option<String>,
}

#[async_trait]
impl Task for Planning<'_> {
    type Reply = Reply;
    type Output = Plan;
    type Context = ();

    fn role(&self) -> Role {
        Role::Planner
    }

    fn output_tokens(&self) -> usize {
        500 + 150 * self.0.plan.options.length.sub_questions().end()
    }

    async fn prompt(&self, _: usize) -> Result<(Prompt, ()), PortError> {
        let (plan, wanted) = (self.0.plan, self.0.plan.options.length.sub_questions());
        let input = Input {
            question: &plan.question,
            today: self.0.today,
            language: plan.options.language.unwrap_or_default().as_str(),
            least_sub_questions: *wanted.start(),
            most_sub_questions: *wanted.end(),
        };
        Ok((to_prompt(PROMPT, &input), ()))
    }

    fn accept(&self, reply: Reply, (): &()) -> Result<Plan, String> {
        let mut plan = self.0.plan.clone();
        plan.sub_questions = sub_questions(reply.sub_questions, &plan)?;
        if !self.0.ports.directories.is_empty() {
            plan.subjects = reply
                .subjects
                .iter()
                .filter_map(|name| plain(name))
                .take(MOST_SUBJECTS)
                .collect();
        }
        let asked = Terms::of(&plan.question);
        let is_the_questions = |text: &String| {
            !adds_a_fact(text, &plan.question)
                && Terms::of(text).share_in(&asked) >= LEAST_SHARED_WORDS
        };
        let premises = reply.premises.into_iter().filter_map(|premise| {
            Some((
                plain(&premise.statement).filter(is_the_questions)?,
                premise.doubt.as_deref().and_then(plain),
            ))
        });
        let premises: Vec<_> = premises.take(self.0.depth.plan.premises).collect();
        if !premises.is_empty() {
            plan.premises = premises.iter().map(|(text, _)| text.clone()).collect();
            plan.briefing.doubts = premises
                .into_iter()
                .filter_map(|(text, doubt)| Some((text, doubt?)))
                .collect();
        }
        Ok(plan)
    }
}

/// The usable parts, renumbered, and made up to the plan's length by rule.
fn sub_questions(mut given: Vec<Part>, by_rule: &Plan) -> Result<Vec<SubQuestion>, String> {
    let (question, wanted) = (&by_rule.question, by_rule.options.length.sub_questions());
    let mut seen = Vec::new();
    given.retain(|part| {
        plain(&part.text).is_some_and(|text| {
            !seen.contains(&text) && {
                seen.push(text);
                true
            }
        })
    });
    given.truncate(*wanted.end());
    if given.is_empty() {
        return Err("give sub-questions, in plain words".to_owned());
    }
    let factual = given.iter().filter(|part| part.kind == Kind::Factual);
    let words: Vec<_> = factual
        .flat_map(|part| part.queries.iter().chain([&part.text]))
        .map(String::as_str)
        .collect();
    let mut parts = Vec::new();
    if Terms::of(question).share_in(&Terms::of(&words.join(" "))) < LEAST_SHARED_WORDS {
        given.truncate(wanted.end() - 1);
        parts.extend(by_rule.sub_questions.first().cloned());
    }
    let first = parts.len() + 1;
    let renumbered = |id: &usize| {
        Some(SubQuestionId::new(
            first + given.iter().position(|part| part.id == *id)?,
        ))
    };
    for (number, written) in (first..).zip(&given) {
        let mut part = SubQuestion::new(
            SubQuestionId::new(number),
            written.kind,
            plain(&written.text).unwrap_or_default(),
        );
        let queries: Vec<_> = written
            .queries
            .iter()
            .filter_map(|query| plain(query))
            .take(Depth::of(by_rule.options.length).plan.queries)
            .collect();
        part.queries = if queries.is_empty() {
            part.queries
        } else {
            queries
        };
        part.queries.dedup();
        part.focus = plain(&written.focus).unwrap_or(part.focus);
        part.strategy = written.strategy;
        part.depends_on = written.depends_on.iter().filter_map(renumbered).collect();
        parts.push(part);
    }
    let angles = unused_angles(&parts, Phrasebook::for_text(question));
    parts.extend(
        angles
            .into_iter()
            .take(wanted.start().saturating_sub(parts.len())),
    );

    let mut plan = by_rule.clone();
    plan.sub_questions = parts;
    match plan.validate(&Limits::default()) {
        Err(PlanError::Cycle(_)) => Err(
            "`depends_on` goes round in a circle: let each depend only on earlier ones".to_owned(),
        ),
        _ => Ok(plan.sub_questions),
    }
}
