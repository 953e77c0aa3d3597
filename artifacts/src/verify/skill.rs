//! Checks a run of the hashbulla/deep-research skill, which keeps its options in prose.

use std::collections::BTreeSet;
use std::str::FromStr;

use admiralty::{Cascade, Counts, Evidence};
use admiralty_core::{Length, PartialDate, SubQuestionId};
use admiralty_gates::{Inputs, Thresholds};

use super::{Run, Skipped, Verification, claims};
use crate::records::ClaimRecord;

pub(super) fn check(run: &Run, found: &mut Verification) {
    let cascade = stated(run, "min corroboration").map_or_else(Cascade::default, Cascade::new);
    for claim in &run.claims {
        claims::check(run, claim, cascade.grade(counts(run, claim)), found);
    }
    found.gates = Thresholds::default().evaluate(&gate_inputs(run, cascade));
    found.skipped = vec![
        Skipped::Quotes,
        Skipped::Sentences,
        Skipped::Independence,
        Skipped::ReportedGates,
    ];
}

/// Takes the recorded number of independent origins, as far as the cited sources allow it.
fn counts(run: &Run, claim: &ClaimRecord) -> Counts {
    let evidence = claim.sides().into_iter().flat_map(|(stance, ids)| {
        let sources = ids.iter().filter_map(|id| run.sources.get(id));
        sources.map(move |source| Evidence::new(source.id, source.domain_tier, stance))
    });
    let most = Counts::from_evidence(evidence);
    let support = claim.independent_tier12_count.max(1).min(most.support());
    Counts::new(support, most.tier1_support().min(support), most.against()).unwrap_or(most)
}

/// The skill lists only the sources that it cites, some of them outside any claim.
fn gate_inputs(run: &Run, cascade: Cascade) -> Inputs {
    let sources = || run.sources.values();
    let day =
        stated(run, "research date").or_else(|| sources().map(|source| source.accessed_date).max());
    let planned = run
        .plan
        .lines()
        .filter_map(|row| row.strip_prefix('|')?.split('|').next()?.parse().ok());
    let sub_questions: BTreeSet<SubQuestionId> = planned
        .chain(sources().flat_map(|it| it.sub_questions.clone()))
        .collect();
    let is_covered = |id| {
        sources().any(|source| source.domain_tier.is_trusted() && source.sub_questions.contains(id))
    };
    let is_grounded = |claim: &ClaimRecord| !claim.supporting_source_ids.is_empty();

    let mut inputs = Inputs::new(day.map(PartialDate::earliest).unwrap_or_default());
    inputs.grounded_claims = run.claims.iter().map(is_grounded).collect();
    inputs.corroborated_claims = run
        .claims
        .iter()
        .map(|claim| cascade.is_corroborated(counts(run, claim)))
        .collect();
    inputs.trusted_sources = sources()
        .map(|source| source.domain_tier.is_trusted())
        .collect();
    inputs.covered_sub_questions = sub_questions.iter().map(is_covered).collect();
    inputs.dates = sources().map(|source| source.published_date).collect();
    inputs.since = stated(run, "recency window");
    inputs.source_floor = stated::<Length>(run, "length")
        .unwrap_or_default()
        .source_floor();
    inputs
}

/// The first word that is a `T` after `name:` on a line of the plan, or else of the report.
fn stated<T: FromStr>(run: &Run, name: &str) -> Option<T> {
    run.plan.lines().chain(run.report.lines()).find_map(|line| {
        let line = line.replace(['*', '`', '(', ')', ','], "").to_lowercase();
        line.split_once(&format!("{name}:"))?
            .1
            .split_whitespace()
            .find_map(|word| word.parse().ok())
    })
}
