//! The red team: finds what is wrong with a draft.

use admiralty_core::{Claim, FlawKind, PartialDate, PortError, Spending, SubQuestionId};
use admiralty_evidence::rivalry;
use chrono::Datelike;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::ids::ClaimKey;
use crate::language::faithful::plain;
use crate::plan::rules::answering;
use crate::report::assemble::Assembled;
use crate::review::shown::{ShownClaims, newest_source};

const PROMPT: &str = include_str!("../../prompts/red.md");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flaw {
    pub kind: FlawKind,
    pub target: Target,
    /// A model's words for it. They go to the blue team, and never into the report.
    pub note: Option<String>,
    pub is_secret: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Target {
    /// With its words.
    Claim(ClaimKey, String),
    /// A sub-question, with its words.
    Gap(SubQuestionId, String),
}

impl Flaw {
    pub(crate) fn claim(&self) -> Option<ClaimKey> {
        match self.target {
            Target::Claim(key, _) => Some(key),
            Target::Gap(..) => None,
        }
    }

    /// The claim or the sub-question that has it.
    pub(crate) fn words(&self) -> &str {
        let (Target::Claim(_, words) | Target::Gap(_, words)) = &self.target;
        words
    }

    /// What it is known by, in memory and in the history of flaws.
    pub(crate) fn gist(&self) -> String {
        match (&self.target, &self.note) {
            (Target::Gap(..), Some(note)) => note.clone(),
            _ => self.words().to_owned(),
        }
    }
}

/// The flaws that counts, dates and wording show.
pub(crate) fn flaws_by_rule(draft: &Assembled) -> Vec<Flaw> {
    let report = &draft.report;
    let flaw = |kind, target| Flaw {
        kind,
        target,
        note: None,
        is_secret: false,
    };
    let (summary, years) = (
        report.summary(),
        report.plan.options.thresholds.freshness_years,
    );
    let is_old = |date: PartialDate| {
        i64::from(report.date.year() - date.earliest().year()) > i64::from(u32::from(years))
    };
    let kind_of = |claim: &Claim| {
        let counts = report.counts(claim);
        match claim.summary_rank {
            _ if counts.against() > counts.support() => Some(FlawKind::Fact),
            _ if counts.support() == 0 => Some(FlawKind::Citation),
            Some(_)
                if summary
                    .iter()
                    .any(|other| rivalry(&claim.text, &other.text) == Some(true)) =>
            {
                Some(FlawKind::Logic)
            }
            Some(_) if newest_source(report, claim).is_some_and(is_old) => {
                Some(FlawKind::Timeliness)
            }
            _ => None,
        }
    };
    let claims = draft
        .claims()
        .filter(|(_, claim)| !report.false_premises.contains(&claim.id));
    let unanswered = report
        .unanswered
        .iter()
        .filter_map(|&id| report.plan.sub_question(id));
    let unanswered = unanswered.filter(|_| !report.best_answers.is_empty());
    let gaps =
        unanswered.map(|part| flaw(FlawKind::Coverage, Target::Gap(part.id, part.text.clone())));
    claims
        .filter_map(|(key, claim)| {
            Some(flaw(
                kind_of(claim)?,
                Target::Claim(key, claim.text.clone()),
            ))
        })
        .chain(gaps)
        .collect()
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[schemars(length(max = 6))]
    flaws: Vec<Reported>,
}

#[derive(Deserialize, JsonSchema)]
struct Reported {
    claim: Option<String>,
    note: String,
    #[schemars(with = "String", extend("enum" = ["fact", "logic", "citation", "coverage", "timeliness"]))]
    kind: FlawKind,
}

/// `flaws`, and those that the reviewer's model adds.
pub(crate) async fn flaws_by_model(
    run: &RunContext<'_>,
    mut flaws: Vec<Flaw>,
    shown: ShownClaims,
) -> Result<(Vec<Flaw>, Spending), PortError> {
    let Some(first) = answering(run.plan)
        .next()
        .filter(|_| !shown.claims.is_empty())
    else {
        return Ok((flaws, Spending::default()));
    };
    let query = shown.query(run, PROMPT, ());
    let answer = query.ask::<Reply>(&run.ports.language_models).await?;
    for Reported { claim, note, kind } in answer
        .value
        .into_iter()
        .flat_map(|reply| reply.flaws)
        .take(run.depth.review.flaws)
    {
        let target = match claim.and_then(|id| shown.named(&id)) {
            _ if kind == FlawKind::Coverage => Target::Gap(first.id, first.text.clone()),
            Some((key, claim)) => Target::Claim(key, claim.text.clone()),
            None => continue,
        };
        let flaw = Flaw {
            kind,
            target,
            note: plain(&note),
            is_secret: shown.is_secret,
        };
        if flaws
            .iter()
            .all(|known| known.kind != kind || known.gist() != flaw.gist())
        {
            flaws.push(flaw);
        }
    }
    Ok((flaws, answer.spending))
}
