//! How a report differs from the one that it follows up.

use admiralty_core::{Change, PortError, Report};

use crate::context::run::RunContext;
use crate::data::claims::{Claims, Earlier, Origin};
use crate::language::repeats::repeats;
use crate::report::assemble::assemble;

/// What is new in `report`, and what has become of each `earlier` claim that was checked again.
pub(crate) async fn changes(
    run: &RunContext<'_>,
    report: &Report,
    earlier: &[Earlier],
    claims: &Claims,
) -> Result<Vec<Change>, PortError> {
    let mut rechecked = Claims::default();
    for claim in claims
        .all()
        .filter(|claim| matches!(claim.origin, Origin::Earlier(_)))
    {
        rechecked.admit(
            Origin::Given(claim.check.claim.clone()),
            claim.check.clone(),
        );
    }
    let again = assemble(run, &rechecked, &[], None).await?.report;
    // Two runs share no ids, so their claims are compared by their words.
    let is_known = |text: &str| {
        earlier
            .iter()
            .any(|old| old.text == text || repeats(text, &old.text))
    };
    let new = report
        .claims
        .iter()
        .filter(|claim| !report.false_premises.contains(&claim.id) && !is_known(&claim.text));
    let altered = earlier.iter().filter_map(|old| {
        let (now, support) = [report, &again].into_iter().find_map(|report| {
            let claim = report.claims.iter().find(|claim| claim.text == old.text)?;
            Some((claim.credibility, report.counts(claim).support()))
        })?;
        match (old.text.clone(), old.was) {
            (text, was) if old.had_support && support == 0 => {
                Some(Change::Unsupported { text, was })
            }
            (text, was) => (was != now).then_some(Change::Regraded { text, was, now }),
        }
    });
    Ok(new
        .map(|claim| Change::New { claim: claim.id })
        .chain(altered)
        .collect())
}
