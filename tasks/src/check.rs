use admiralty_core::{Caveat, Claim, Credibility, PortError, Report, SourceId, Tier};
use serde::Serialize;

use crate::{Inquiry, TaskError};

/// The results asked of each retriever.
const RESULTS: usize = 10;

/// A claim's grade, with the quotes on both sides.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheckedClaim {
    /// The claim, as given.
    pub claim: String,
    /// Its grade.
    pub admiralty_credibility: Credibility,
    /// The grade in words.
    pub label: &'static str,
    /// The rule of the cascade that gave it.
    pub rule: String,
    /// The best source of each origin that asserts the claim.
    pub supporting: Vec<Citation>,
    /// The best source of each origin that denies it.
    pub contradicting: Vec<Citation>,
    /// The calculation behind its figures, if code worked them out from those that are quoted.
    pub working: Option<String>,
    /// What the searches set aside, and any conflict that was too unsure to count.
    pub caveats: Vec<Caveat>,
}

/// A source and what it says.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Citation {
    /// The source's URL.
    pub url: String,
    /// Its tier.
    pub domain_tier: Tier,
    /// Its best quote.
    pub quote: String,
}

impl CheckedClaim {
    /// In a few words, what the sources make of it.
    pub fn finding(&self) -> &'static str {
        let is_doubted = self
            .caveats
            .iter()
            .any(|caveat| matches!(caveat, Caveat::PossibleConflict { .. }));
        match (self.supporting.len(), self.contradicting.len()) {
            (0, 0) if is_doubted => "No source says so, and one may say otherwise",
            (0, 0) => "No source mentions it",
            (0, 1) => "A source says otherwise",
            (0, _) => "Sources say otherwise",
            (1, 0) => "A source says so",
            (_, 0) => "Sources say so",
            _ => "Sources disagree",
        }
    }
}

impl Inquiry {
    /// Searches for `claim`, judges the nearest sources, and grades it.
    pub async fn check(&self, claim: &str) -> Result<CheckedClaim, TaskError> {
        let (plan, found) = self.gather(claim, RESULTS).await?;
        let report = found.check(&self.context(&plan)?, claim).await?;
        let graded = report
            .claims
            .first()
            .ok_or_else(|| PortError::permanent("the claim was not graded"))?;
        Ok(CheckedClaim {
            claim: claim.to_owned(),
            admiralty_credibility: graded.credibility,
            label: graded.credibility.label(),
            rule: report.grade(graded).rule().to_string(),
            supporting: citations(&report, graded, &graded.supporting),
            contradicting: citations(&report, graded, &graded.contradicting),
            working: graded.working.clone(),
            caveats: report.caveats.clone(),
        })
    }
}

fn citations(report: &Report, claim: &Claim, side: &[SourceId]) -> Vec<Citation> {
    let cite = |id: &SourceId| {
        let (source, quote) = (
            report.sources.get(id)?,
            claim.quotes.iter().find(|quote| quote.source == *id)?,
        );
        Some(Citation {
            url: source.url.clone(),
            domain_tier: source.tier,
            quote: quote.text.clone(),
        })
    };
    side.iter().filter_map(cite).collect()
}
