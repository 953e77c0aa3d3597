//! From a question to a plan, by rule.

use admiralty_core::{Kind, Length, Options, Plan, Strategy, SubQuestion, SubQuestionId};
use admiralty_evidence::text;
use admiralty_tier_registry::{HostFilter, PatternError};
use chrono::NaiveDate;

use crate::context::ports::Ports;
use crate::context::run::RunContext;
use crate::language::grammar::has_finite_verb;
use crate::language::options::{profile_of, since_in};
use crate::language::parts::{leans_back, split_question, subjects, with_subject};
use crate::language::phrasebook::{Phrasebook, is_unspaced};
use crate::language::question::{as_searched, capitalised, name, referent, subject, topic};
use crate::plan::briefing::briefing;
use crate::plan::premise::presupposed;

/// Fewer content words around a question are only a greeting or a wish.
const TELLING_TERMS: usize = 4;

/// Plans `question` without calling any port.
///
/// The question's own parts come first. Standard angles on it fill the plan to its length, and
/// each depends on the first part.
///
/// # Errors
///
/// If an entry of `domains` or `exclude` is not a host.
pub fn plan_by_rule(
    question: &str,
    options: &Options,
    ports: &Ports,
    today: NaiveDate,
) -> Result<Plan, PatternError> {
    let question = question.split_whitespace().collect::<Vec<_>>().join(" ");
    let book = Phrasebook::for_text(&question);
    let mut options = options.clone();
    options.language = options
        .language
        .or_else(|| text::language(&question))
        .or(Some(Default::default()));
    options.since = options.since.or_else(|| since_in(&question, book, today));
    let profile = *options
        .profile
        .get_or_insert_with(|| profile_of(&question, book));
    let filter = HostFilter::new(&ports.registry, profile, &options.domains, &options.exclude)?;

    let mut plan = Plan::new(question, options);
    plan.sub_questions = sub_questions(&plan.question, plan.options.length, book);
    plan.premises.extend(presupposed(&plan.question, book));
    plan.allow = filter.allow_list().to_vec();
    plan.block = filter.block_list().to_vec();
    if ports
        .directories
        .iter()
        .any(|directory| directory.fits(profile))
    {
        plan.subjects = subjects(&plan.question, book);
    }
    if ports
        .retrievers
        .iter()
        .any(|retriever| !retriever.is_local())
    {
        // On the web, a denial is best sought by the names that the first findings bring up.
        let mut parts = plan.sub_questions.iter_mut();
        if let Some(part) = parts.find(|part| part.kind == Kind::Contradictory) {
            part.strategy = Strategy::Multi;
        }
    }
    plan.briefing = briefing(&RunContext::new(ports, &plan, today)?, filter.notices());
    Ok(plan)
}

fn sub_questions(question: &str, length: Length, book: &Phrasebook) -> Vec<SubQuestion> {
    let range = length.sub_questions();
    let mut asked = split_question(question, book);
    if asked.len() > *range.end() {
        let rest = asked.split_off(*range.end() - 1).join(" ");
        asked.push(rest);
    }
    let angle_count = (range.start() + 1).max(asked.len() + 2).min(*range.end()) - asked.len();
    let mut planned = Vec::new();
    for (number, text) in (1..).zip(asked) {
        let mut part = SubQuestion::new(SubQuestionId::new(number), Kind::Factual, text);
        part.strategy = Strategy::Broad;
        part.queries = vec![as_searched(&part.text)];
        planned.push(part);
    }
    // Background is no part of a heading, but it says where to look.
    if let [part] = &mut planned[..]
        && text::terms(question).len() >= text::terms(&part.text).len() + TELLING_TERMS
    {
        part.queries.push(as_searched(question));
    }
    planned.extend(unused_angles(&planned, book).into_iter().take(angle_count));
    planned
}

/// The standard angles on the first of `planned` that are not among them, numbered after them.
pub(crate) fn unused_angles(planned: &[SubQuestion], book: &Phrasebook) -> Vec<SubQuestion> {
    let Some(first) = planned.first() else {
        return Vec::new();
    };
    let (subject, topic) = (
        capitalised(&subject(&first.text, book)),
        topic(&first.text, book),
    );
    let colon = if first.text.contains(is_unspaced) {
        "："
    } else {
        ": "
    };
    let last = planned
        .iter()
        .map(|part| part.id.number())
        .max()
        .unwrap_or(0);
    let unused = book
        .angles
        .iter()
        .filter(|angle| planned.iter().all(|part| part.focus != angle.words));
    let angles = unused.zip(1..).map(|(angle, step)| {
        let id = SubQuestionId::new(last.saturating_add(step));
        // Half a clause makes a poor heading, and the report's title gives the subject anyway.
        let is_clause = name(&first.text, book).is_none() && has_finite_verb(&subject);
        let text = if is_clause {
            capitalised(&angle.ask)
        } else {
            format!("{subject}{colon}{}", angle.ask)
        };
        let mut part = SubQuestion::new(id, angle.kind, text);
        let cues: Vec<_> = angle.words.split(", ").take(3).collect();
        part.queries = vec![format!("{topic} {}", cues.join(" "))];
        part.focus.clone_from(&angle.words);
        part.depends_on = vec![first.id];
        part
    });
    angles.collect()
}

/// Where a follow-up says "it", puts in what the `earlier` question was about.
pub(crate) fn resolve_follow_up(plan: &mut Plan, earlier: &str) {
    let book = Phrasebook::for_text(earlier);
    let referent = referent(earlier, book);
    let resolve = |words: &mut String| {
        if leans_back(words, book) {
            *words =
                with_subject(words, &referent, book) + &words[words.trim_end_matches('?').len()..];
        }
    };
    for part in &mut plan.sub_questions {
        part.queries.iter_mut().for_each(resolve);
        if part.kind == Kind::Factual {
            resolve(&mut part.text);
        }
    }
}

/// The sub-questions that ask the question itself.
pub(crate) fn answering(plan: &Plan) -> impl Iterator<Item = &SubQuestion> {
    let has_factual = plan
        .sub_questions
        .iter()
        .any(|part| part.kind == Kind::Factual);
    plan.sub_questions
        .iter()
        .filter(move |part| part.kind == Kind::Factual || !has_factual)
}
