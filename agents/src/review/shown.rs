//! The claims that a reviewer's model is shown.

use admiralty_core::{Claim, ClaimId, PartialDate, Report, Role};
use serde::{Deserialize, Serialize};

use crate::context::prompt::{About, ModelQuery};
use crate::context::run::RunContext;
use crate::data::ids::ClaimKey;
use crate::report::assemble::Assembled;

/// A claim as the reviewer's model is shown it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShownClaim {
    pub id: ClaimId,
    pub text: String,
    grade: String,
    newest_source: Option<String>,
    quote: Option<String>,
}

/// The claims that the reviewer's model may see.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShownClaims {
    pub claims: Vec<ShownClaim>,
    /// One for each of `claims`.
    pub keys: Vec<ClaimKey>,
    pub is_secret: bool,
}

impl ShownClaims {
    /// The summary's claims come first, since a small context shows only the first.
    pub(crate) fn of(run: &RunContext<'_>, draft: &Assembled) -> Self {
        let (report, mut claims) = (&draft.report, Vec::from_iter(draft.claims()));
        claims.retain(|(_, claim)| {
            run.may_show(Role::Reviewer, draft.is_secret(claim))
                && !report.false_premises.contains(&claim.id)
        });
        claims.sort_by_key(|(_, claim)| claim.summary_rank.is_none());
        let (keys, claims): (Vec<_>, Vec<_>) = claims.into_iter().unzip();
        let show = |claim: &&Claim| {
            let is_open = |id| {
                report
                    .sources
                    .get(id)
                    .is_some_and(|source| !run.is_secret(source))
            };
            let quote = claim
                .quotes
                .iter()
                .find(|quote| claim.supporting.contains(&quote.source) && is_open(&quote.source));
            ShownClaim {
                id: claim.id,
                text: claim.text.clone(),
                grade: claim.credibility.label().to_owned(),
                newest_source: newest_source(report, claim).map(|date| date.to_string()),
                quote: quote
                    .map(|quote| quote.text.clone())
                    .filter(|quote| *quote != claim.text),
            }
        };
        Self {
            is_secret: claims.iter().any(|claim| draft.is_secret(claim)),
            keys,
            claims: claims.iter().map(show).collect(),
        }
    }

    /// Puts them to the reviewer's model, with `more` beside the question.
    pub(crate) fn query<'a, T>(
        &'a self,
        run: &'a RunContext<'_>,
        prompt: &'static str,
        more: T,
    ) -> ModelQuery<'a, T, ShownClaim> {
        ModelQuery {
            role: Role::Reviewer,
            prompt,
            is_secret: self.is_secret,
            about: About {
                question: &run.plan.question,
                today: run.today,
                more,
            },
            items: &self.claims,
        }
    }

    pub(crate) fn named(&self, id: &str) -> Option<(ClaimKey, &ShownClaim)> {
        let id: ClaimId = id.trim().parse().ok()?;
        self.keys
            .iter()
            .copied()
            .zip(&self.claims)
            .find(|(_, claim)| claim.id == id)
    }
}

pub(super) fn newest_source(report: &Report, claim: &Claim) -> Option<PartialDate> {
    claim
        .supporting
        .iter()
        .filter_map(|id| report.sources.get(id)?.published)
        .max_by_key(|date| date.earliest())
}
