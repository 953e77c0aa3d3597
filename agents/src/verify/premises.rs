//! What puts a false premise right.

use crate::context::run::RunContext;
use crate::data::check::Judgement;
use crate::data::claims::{CheckedClaim, Claims};
use crate::data::draft::Draft;
use crate::data::ids::source_key;
use crate::plan::rules::answering;

/// Whether `draft` is the words that refute a premise.
pub(crate) fn is_correction(claims: &Claims, draft: &Draft) -> bool {
    denials(claims).any(|denial| is_same_passage(denial, draft))
}

fn denials(claims: &Claims) -> impl Iterator<Item = &Judgement> {
    claims
        .premises()
        .filter_map(|premise| premise.check.refutation())
}

fn is_same_passage(denial: &Judgement, draft: &Draft) -> bool {
    source_key(&denial.source) == source_key(&draft.source)
        && (denial.quote.contains(&draft.quote) || draft.quote.contains(&denial.quote))
}

/// A draft of each refutation that is not yet a claim.
pub(crate) fn corrections(run: &RunContext<'_>, claims: &Claims) -> Vec<Draft> {
    let claimed = claims.proposed().filter_map(CheckedClaim::draft);
    let mut drafts: Vec<Draft> = Vec::new();
    for (denial, first) in
        denials(claims).filter_map(|denial| Some((denial, answering(run.plan).next()?)))
    {
        if !claimed.clone().any(|draft| is_same_passage(denial, draft))
            && !drafts.iter().any(|draft| is_same_passage(denial, draft))
        {
            let text = denial
                .quote
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ");
            let mut draft = Draft::new(text, first.id, &denial.source, &denial.quote);
            draft.is_secret = run.is_secret(&denial.source);
            drafts.push(draft);
        }
    }
    drafts
}
