//! Checks that every source is quoted, and that every quote is in its snapshot.

use admiralty_core::{ContentHash, MAX_QUOTE_CHARS, SourceId};

use super::lines::{Line, LineKind, Quoted};
use super::{FaultKind, Run, Skipped, Verification};
use crate::Artifact;
use crate::records::{ClaimRecord, QuoteRecord};
use crate::text::flatten;

pub(super) fn check(
    run: &Run,
    lines: &[Line],
    mut lookup: impl FnMut(ContentHash) -> Option<String>,
    found: &mut Verification,
) {
    for claim in &run.claims {
        check_listing(claim, found);
    }
    let mut lacking = Vec::new();
    for (id, hash) in run
        .sources
        .values()
        .filter_map(|source| Some((source.id, source.snapshot_sha256?)))
    {
        let (quotes, signals) = (quotes_from(run, id), signals_from(lines, id));
        if quotes.is_empty() && signals.is_empty() {
            continue;
        }
        let Some(snapshot) = lookup(hash) else {
            lacking.push(id);
            continue;
        };
        if ContentHash::of(&snapshot) != hash {
            found.fault(
                FaultKind::Snapshot,
                Artifact::Sources,
                format!("the stored snapshot of {id} does not have its hash"),
            );
            continue;
        }
        found.quotes += quotes.len() + signals.len();
        for (
            claim,
            QuoteRecord {
                quote,
                char_range: [start, end],
                ..
            },
        ) in quotes
        {
            if !snapshot.chars().take(*end).skip(*start).eq(quote.chars()) {
                found.claim_fault(
                    FaultKind::Quote,
                    claim,
                    format!("its quote is not what {id} says at characters {start} to {end}"),
                );
            }
        }
        for (line, _) in signals
            .into_iter()
            .filter(|(_, text)| !flatten(&snapshot).contains(text))
        {
            found.line_fault(FaultKind::Quote, line, format!("this quote is not in {id}"));
        }
    }
    if !lacking.is_empty() {
        found.skipped.push(Skipped::Snapshots { sources: lacking });
    }
}

fn quotes_from(run: &Run, id: SourceId) -> Vec<(&ClaimRecord, &QuoteRecord)> {
    let quotes = run
        .claims
        .iter()
        .flat_map(|claim| claim.quotes.iter().map(move |quote| (claim, quote)));
    quotes.filter(|(_, quote)| quote.source_id == id).collect()
}

fn signals_from(lines: &[Line], id: SourceId) -> Vec<(usize, &str)> {
    let signals = lines.iter().filter_map(|line| match &line.says {
        LineKind::Signal(Quoted { text, source }) if *source == Some(id) => {
            Some((line.number, text.as_str()))
        }
        _ => None,
    });
    signals.collect()
}

/// What can be checked without a snapshot.
fn check_listing(claim: &ClaimRecord, found: &mut Verification) {
    let mut fault = |detail: String| found.claim_fault(FaultKind::Quote, claim, detail);
    for (stance, ids) in claim.sides() {
        let quoted: Vec<_> = claim
            .quotes
            .iter()
            .filter(|quote| quote.stance == stance)
            .map(|quote| quote.source_id)
            .collect();
        for id in ids.iter().filter(|id| !quoted.contains(id)) {
            fault(format!("no quote shows that {id} {stance} it"));
        }
        for id in quoted
            .iter()
            .filter(|id| !ids.contains(id) && !claim.echo_source_ids.contains(id))
        {
            fault(format!(
                "a quote shows that {id} {stance} it, but {id} is not counted on that side"
            ));
        }
    }
    for QuoteRecord {
        source_id,
        quote,
        char_range: [start, end],
        ..
    } in &claim.quotes
    {
        let chars = quote.chars().count();
        if !(1..=MAX_QUOTE_CHARS).contains(&chars) {
            fault(format!(
                "its quote from {source_id} has {chars} characters, not 1 to {MAX_QUOTE_CHARS}"
            ));
        } else if end.checked_sub(*start) != Some(chars) {
            fault(format!(
                "its quote from {source_id} is not as long as its char_range"
            ));
        }
    }
    let anchor = claim
        .anchor
        .as_ref()
        .and_then(|anchor| anchor.quote.as_ref());
    if !anchor.map_or(claim.quotes.is_empty(), |anchor| {
        claim.quotes.iter().any(|quote| quote.quote == *anchor)
    }) {
        fault("its anchor is not one of its quotes".to_owned());
    }
}
