//! What a run takes over from the one that it follows up.

use std::collections::BTreeSet;

use admiralty_core::{Report, Source};

use crate::context::run::RunContext;
use crate::data::claims::Earlier;
use crate::data::search::SearchResults;
use crate::gather::grade::still_admits;

/// The earlier sources that this run has no newer copy of, and the earlier claims.
///
/// A corpus is searched afresh, so a document that has left it supports nothing any more.
pub(crate) fn inherit(
    run: &RunContext<'_>,
    earlier: &Report,
    current: &[&Source],
) -> (SearchResults, Vec<Earlier>) {
    let addresses: BTreeSet<_> = current.iter().map(|source| &source.url_canonical).collect();
    let has_corpus = run
        .ports
        .retrievers
        .iter()
        .any(|retriever| retriever.is_local());
    let is_kept = |source: &&Source| {
        let is_superseded =
            addresses.contains(&source.url_canonical) || (source.local && has_corpus);
        !is_superseded && still_admits(run, source)
    };
    let mut found = SearchResults {
        is_inherited: true,
        ..SearchResults::default()
    };
    for source in earlier.sources.values().filter(is_kept) {
        let mut source = source.clone();
        source
            .notes
            .retain(|note| !note.starts_with("origin: ") && !note.starts_with("kept from"));
        source
            .notes
            .push(format!("kept from the run of {}", earlier.date));
        found.sources.push(source);
    }
    let claims = earlier
        .claims
        .iter()
        .filter(|claim| !earlier.false_premises.contains(&claim.id))
        .map(|claim| {
            let best = claim
                .supporting
                .first()
                .and_then(|id| earlier.sources.get(id));
            let now = current
                .iter()
                .copied()
                .chain(&found.sources)
                .find(|source| best.is_some_and(|best| best.url_canonical == source.url_canonical));
            Earlier {
                text: claim.text.clone(),
                was: claim.credibility,
                had_support: earlier.counts(claim).support() > 0,
                source: now.cloned(),
            }
        });
    let claims = claims.collect();
    (found, claims)
}
