//! Fills in what a run used and what it lost.

use std::collections::BTreeSet;

use admiralty_core::{Caveat, Report, Source};

use crate::context::ports::{Usage, sorted_once};
use crate::context::run::RunContext;
use crate::data::claims::Claims;
use crate::data::ids::source_key;
use crate::data::knowledge::Account;
use crate::data::search_log::SearchLog;

pub(crate) fn measure(
    run: &RunContext<'_>,
    report: &mut Report,
    log: &SearchLog,
    claims: &Claims,
    account: &Account,
    usage: &Usage,
) {
    let for_claims = || claims.proposed().flat_map(|claim| &claim.check.searches);
    let searches = || log.searches().iter().chain(for_claims());
    let whole = || searches().flat_map(|found| &found.sources);
    let read = Vec::from_iter(
        log.fetches()
            .iter()
            .flat_map(|pages| pages.read.values().flatten()),
    );
    let files = usage.files.map(|mut files| {
        (files.read, files.cited) = (count_files(whole()), count_files(report.cited()));
        files
    });
    let mut spending = run.plan.planning.clone();
    spending += account.spending.clone();
    let caveats = (log
        .caveats()
        .chain(for_claims().flat_map(|found| &found.caveats)))
    .chain(account.caveats.iter().chain(&claims.caveats))
    .chain(usage.caveats.iter().chain(&spending.caveats));
    let conflicts = claims
        .standing()
        .flat_map(|claim| claim.check.possible_conflicts());
    report.caveats = sorted_once(caveats.cloned().chain(conflicts).collect());

    let metrics = &mut report.metrics;
    for service in log
        .searches()
        .iter()
        .filter_map(|found| found.service.clone())
    {
        *metrics.searches.entry(service).or_default() += 1;
    }
    let considered: BTreeSet<_> = whole()
        .chain(read.iter().copied())
        .map(source_key)
        .collect();
    let unread = report
        .caveats
        .iter()
        .filter(|caveat| matches!(caveat, Caveat::Unread { .. }));
    metrics.considered_sources = considered.len();
    (metrics.pages_read, metrics.pages_unread) = (read.len(), unread.count());
    metrics.files = files;
    metrics.dois_checked = run.ports.retractions.as_ref().map(|_| claims.vetted.len());
    let searching = searches().map(|found| found.cost);
    metrics.cost = searching
        .chain(log.fetches().iter().map(|pages| pages.cost))
        .sum();
    metrics.cost += spending.cost();
    metrics.judgements = claims
        .proposed()
        .map(|claim| claim.check.judgements.len())
        .sum();
    metrics.model_calls = spending.models;
    metrics.rejected += account.rejected;
    metrics.overlay_version = run.ports.registry.overlay_version().map(str::to_owned);
    metrics.models = sorted_once(usage.models.clone());
}

fn count_files<'a>(sources: impl Iterator<Item = &'a Source>) -> usize {
    let files: BTreeSet<_> = sources.filter_map(|source| source.file.as_ref()).collect();
    files.len()
}
