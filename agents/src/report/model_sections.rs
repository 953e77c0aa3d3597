//! Has a model word a section's claims, and set them in paragraphs.

use admiralty_core::{Claim, ClaimId, PortError, Role, Sentence, Spending, Stance, SubQuestionId};
use admiralty_evidence::Passage;
use admiralty_llm::{Prompt, Task};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::{fitting, room, to_prompt};
use crate::context::run::RunContext;
use crate::data::written::Written;
use crate::language::faithful::{adds_a_fact, has_the_same_facts, plain};
use crate::language::terms::Terms;
use crate::report::assemble::Assembled;

const PROMPT: &str = include_str!("../../prompts/writer.md");
/// An inference with less of its words from its claims and the question says something of its own.
const LEAST_SHARED_WORDS: f32 = 0.5;

/// The claims that one call of the writer's is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub(crate) sub_question: Option<SubQuestionId>,
    pub(super) briefs: Vec<Brief>,
    pub(super) is_secret: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Brief {
    pub shown: Shown,
    /// The words in its support.
    pub evidence: String,
    /// Whether it is sound enough to draw a conclusion from.
    pub is_sound: bool,
    /// Whether it stands in its section, and not in the summary or under Needs Verification.
    is_in_section: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Shown {
    pub id: ClaimId,
    pub text: String,
    grade: String,
    pub source: Option<String>,
}

/// An assignment for each section of `report`, if a model writes.
pub(crate) fn sections(run: &RunContext<'_>, draft: &Assembled) -> Vec<Assignment> {
    let report = &draft.report;
    let section = |id| {
        let claims = report
            .claims
            .iter()
            .filter(|claim| claim.sub_question == id && !report.is_aside(claim));
        Assignment::new(run, draft, Some(id), claims)
    };
    report
        .plan
        .sub_questions
        .iter()
        .filter_map(|part| section(part.id))
        .collect()
}

impl Assignment {
    /// None if the writer may see none of `claims`.
    pub(super) fn new<'a>(
        run: &RunContext<'_>,
        draft: &Assembled,
        sub_question: Option<SubQuestionId>,
        claims: impl Iterator<Item = &'a Claim>,
    ) -> Option<Self> {
        let report = &draft.report;
        let is_secret = |claim: &Claim| draft.is_secret(claim);
        let claims = claims.filter(|claim| !report.false_premises.contains(&claim.id));
        let claims: Vec<_> = claims
            .filter(|claim| run.may_show(Role::Writer, is_secret(claim)))
            .collect();
        let brief = |claim: &&Claim| {
            let support = claim
                .quotes
                .iter()
                .filter(|quote| quote.stance == Stance::Supports);
            let source = claim
                .supporting
                .first()
                .and_then(|id| report.sources.get(id));
            let is_sound = !claim.credibility.needs_verification();
            Brief {
                shown: Shown {
                    id: claim.id,
                    text: claim.text.clone(),
                    grade: claim.credibility.label().to_owned(),
                    source: source
                        .filter(|source| !run.is_secret(source))
                        .and_then(|source| source.publisher.clone()),
                },
                evidence: support
                    .map(|quote| quote.text.as_str())
                    .collect::<Vec<_>>()
                    .join("\n\n"),
                is_sound,
                is_in_section: is_sound && claim.summary_rank.is_none(),
            }
        };
        (!claims.is_empty()).then(|| Self {
            sub_question,
            briefs: claims.iter().map(brief).collect(),
            is_secret: claims.iter().any(|claim| is_secret(claim)),
        })
    }

    pub(super) fn brief(&self, id: &str) -> Option<&Brief> {
        let id: ClaimId = id.trim().parse().ok()?;
        self.briefs.iter().find(|brief| brief.shown.id == id)
    }

    pub(super) fn prompt(&self, run: &RunContext<'_>, system: &str, budget: usize) -> Prompt {
        let options = &run.plan.options;
        let mut input = Input {
            question: &run.plan.question,
            topic: self
                .sub_question
                .and_then(|id| run.plan.sub_question(id))
                .map(|part| &*part.text),
            language: options.language.unwrap_or_default().as_str(),
            style: options.instructions.as_deref(),
            claims: &[],
        };
        let claims: Vec<_> = self.briefs.iter().map(|brief| &brief.shown).collect();
        input.claims = fitting(&claims, room(budget, system, &input));
        to_prompt(system, &input)
    }

    /// `text` as an inference, if it follows from sound claims and brings nothing of its own.
    pub(super) async fn inference(
        &self,
        run: &RunContext<'_>,
        text: &str,
        rests_on: &[String],
    ) -> Result<Option<Sentence>, PortError> {
        let briefs: Option<Vec<_>> = rests_on
            .iter()
            .map(|id| self.brief(id).filter(|brief| brief.is_sound))
            .collect();
        let (Some(text), Some(briefs)) = (plain(text), briefs.filter(|briefs| !briefs.is_empty()))
        else {
            return Ok(None);
        };
        let claims = briefs
            .iter()
            .map(|brief| &*brief.shown.text)
            .collect::<Vec<_>>()
            .join("\n\n");
        let words = Terms::of(&format!("{claims} {}", run.plan.question));
        if adds_a_fact(&text, &claims) || Terms::of(&text).share_in(&words) < LEAST_SHARED_WORDS {
            return Ok(None);
        }
        let is_denied = stances(run, &text, &[&claims])
            .await?
            .contains(&Some(Stance::Contradicts));
        let mut rests_on: Vec<_> = briefs.iter().map(|brief| brief.shown.id).collect();
        rests_on.sort_unstable();
        rests_on.dedup();
        Ok((!is_denied).then_some(Sentence::Inference { text, rests_on }))
    }
}

/// What the judge makes of `claim` in each of `texts`.
pub(super) async fn stances(
    run: &RunContext<'_>,
    claim: &str,
    texts: &[&str],
) -> Result<Vec<Option<Stance>>, PortError> {
    let passages: Vec<_> = texts.iter().map(|text| Passage::new(text)).collect();
    let verdicts = run.ports.judge.judge(claim, &passages).await?;
    Ok(verdicts.iter().map(|verdict| verdict.stance()).collect())
}

/// Has the writer's model word a section. A claim whose new wording fails a check keeps its old one.
///
/// # Errors
///
/// If the judge fails, or the model refuses its key or has spent its quota.
pub(crate) async fn write_section(
    run: &RunContext<'_>,
    assignment: &Assignment,
) -> Result<(Written, Spending), PortError> {
    let answer = run
        .ports
        .language_models
        .ask(&Writing { run, assignment })
        .await?;
    let mut written = Written {
        is_secret: assignment.is_secret,
        ..Written::default()
    };
    written.prose.sub_question = assignment.sub_question;
    let paragraphs = answer.value.unwrap_or_default();

    let mut worded = assignment.clone();
    let mut seen = Vec::new();
    for line in paragraphs.iter().flatten() {
        let Some(id) = &line.claim else { continue };
        let Some(brief) = assignment
            .brief(id)
            .filter(|brief| !seen.contains(&brief.shown.id))
        else {
            written.rejected += 1;
            continue;
        };
        seen.push(brief.shown.id);
        match plain(&line.text) {
            Some(text) if text == brief.shown.text => {}
            Some(text) if says_the_same(run, &text, brief).await? => {
                written.wordings.push((brief.shown.id, text))
            }
            _ => written.rejected += 1,
        }
    }
    for brief in &mut worded.briefs {
        if let Some((_, text)) = written
            .wordings
            .iter()
            .find(|(id, _)| *id == brief.shown.id)
        {
            brief.shown.text.clone_from(text);
        }
    }
    for lines in &paragraphs {
        let mut sentences = Vec::new();
        let mut has_inference = false;
        for line in lines {
            if let Some(id) = &line.claim {
                let brief = assignment.brief(id).filter(|brief| brief.is_in_section);
                let unplaced =
                    brief.and_then(|brief| seen.iter().position(|&id| id == brief.shown.id));
                sentences.extend(unplaced.map(|at| Sentence::Claim(seen.remove(at))));
            } else if !std::mem::replace(&mut has_inference, true) {
                let inference = worded.inference(run, &line.text, &line.rests_on).await?;
                written.rejected += usize::from(inference.is_none());
                sentences.extend(inference);
            }
        }
        written
            .prose
            .paragraphs
            .extend((!sentences.is_empty()).then_some(sentences));
    }
    Ok((written, answer.spending))
}

/// The grade is the old wording's, so each must follow from the other, and the quotes must not
/// tell against the new one.
async fn says_the_same(run: &RunContext<'_>, text: &str, brief: &Brief) -> Result<bool, PortError> {
    const SUPPORT: Option<Stance> = Some(Stance::Supports);
    let claim = &brief.shown.text;
    Ok(has_the_same_facts(text, claim)
        && matches!(
            stances(run, text, &[claim, &brief.evidence]).await?[..],
            [SUPPORT, SUPPORT | None]
        )
        && stances(run, claim, &[text]).await? == [SUPPORT])
}

struct Writing<'a> {
    run: &'a RunContext<'a>,
    assignment: &'a Assignment,
}

#[derive(Serialize)]
struct Input<'a> {
    question: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    topic: Option<&'a str>,
    language: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    style: Option<&'a str>,
    claims: &'a [&'a Shown],
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[schemars(length(max = 6))]
    paragraphs: Vec<Vec<Line>>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    claim: Option<String>,
    #[serde(default)]
    #[schemars(length(max = 6))]
    rests_on: Vec<String>,
    text: String,
}

#[async_trait]
impl Task for Writing<'_> {
    type Reply = Reply;
    type Output = Vec<Vec<Line>>;
    type Context = ();

    fn role(&self) -> Role {
        Role::Writer
    }

    fn is_confidential(&self) -> bool {
        self.assignment.is_secret
    }

    fn output_tokens(&self) -> usize {
        400 + 120 * self.assignment.briefs.len()
    }

    async fn prompt(&self, budget: usize) -> Result<(Prompt, ()), PortError> {
        Ok((self.assignment.prompt(self.run, PROMPT, budget), ()))
    }

    fn accept(&self, mut reply: Reply, (): &()) -> Result<Self::Output, String> {
        reply.paragraphs.truncate(self.assignment.briefs.len() + 1);
        Ok(reply.paragraphs)
    }
}
