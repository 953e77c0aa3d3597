//! Re-checks a finished run from its files.

mod claims;
mod filed;
mod findings;
mod footnotes;
mod lines;
mod page;
mod quotes;
mod seal;
mod sentences;
mod skill;

use std::collections::{BTreeMap, BTreeSet};

use admiralty_core::{
    Claim, ContentHash, Document, Kind, Plan, Quote, Report, Source, SourceId, SubQuestion,
    SubQuestionId,
};
use admiralty_gates::Outcome;

pub use filed::{Filed, ReadError};
pub use findings::{Fault, FaultKind, Format, Skipped, Verification};

use crate::Artifact;
use crate::records::{ClaimRecord, SourceRecord};
use crate::trailer::Trailer;

/// A run whose files could all be read.
#[derive(Debug, Clone)]
pub(crate) struct Run {
    pub(crate) plan: String,
    pub(crate) report: String,
    pub(crate) sources: BTreeMap<SourceId, SourceRecord>,
    pub(crate) claims: Vec<ClaimRecord>,
    /// The skill writes none.
    pub(crate) trailer: Option<Trailer>,
}

impl Filed {
    /// The snapshots that [`verify`](Self::verify) will ask for.
    pub fn snapshots(&self) -> BTreeSet<ContentHash> {
        let sources = self.run.iter().flat_map(|run| run.sources.values());
        sources
            .filter_map(|source| source.snapshot_sha256)
            .collect()
    }

    /// Makes every check. `lookup` gives a snapshot's text, or `None` if the store lacks it.
    pub fn verify(&self, lookup: impl FnMut(ContentHash) -> Option<String>) -> Verification {
        let mut found = self.found.clone();
        let Some(run) = &self.run else { return found };
        (found.claims, found.sources) = (run.claims.len(), run.sources.len());
        claims::check_sources(run, &mut found);
        footnotes::check(run, &mut found);
        let Some(trailer) = &run.trailer else {
            skill::check(run, &mut found);
            return found;
        };
        let report = rebuild(run, trailer);
        for (record, claim) in run.claims.iter().zip(&report.claims) {
            claims::check(run, record, report.grade(claim), &mut found);
        }
        claims::check_ranks(run, &mut found);
        let lines = lines::read(&run.report);
        quotes::check(run, &lines, lookup, &mut found);
        page::check(run, &report, &lines, &mut found);
        sentences::check(run, &report, &mut found);
        found.gates = report.measure_gates();
        check_gates(&trailer.gates, &mut found);
        seal::check_lines(run, trailer, &mut found);
        // That a file has changed is the least telling of the faults, so it comes last.
        found
            .faults
            .sort_by_key(|fault| fault.kind == FaultKind::Edited);
        found
    }
}

/// As much of the [`Report`] as grades and gates depend on, so that they are worked out as in a run.
pub(crate) fn rebuild(run: &Run, trailer: &Trailer) -> Report {
    let mut plan = Plan::new("", trailer.options.clone());
    plan.sub_questions = trailer
        .sub_questions
        .iter()
        .map(|&id| SubQuestion::new(id, Kind::Factual, ""))
        .collect();
    let mut report = Report::new(plan, trailer.date);
    for (&id, record) in &run.sources {
        let mut source = Source::new(
            &Document::new(&record.url, ""),
            record.domain_tier,
            trailer.date,
        );
        source.origin = record.origin.clone().unwrap_or_default();
        source.published = record.published_date;
        source.sub_questions.clone_from(&record.sub_questions);
        report.sources.insert(id, source);
    }
    for record in &run.claims {
        let mut claim = Claim::new(
            record.claim_id,
            &record.claim_text,
            record.sub_question.unwrap_or(SubQuestionId::new(0)),
        );
        claim.supporting.clone_from(&record.supporting_source_ids);
        claim
            .contradicting
            .clone_from(&record.contradicting_source_ids);
        let quotes = record.quotes.iter();
        claim.quotes = quotes
            .filter_map(|it| Quote::cut(it.source_id, &it.quote, 0..it.quote.len(), it.stance, 1.0))
            .collect();
        report.claims.push(claim);
    }
    report
}

fn check_gates(reported: &[Outcome], found: &mut Verification) {
    for outcome in found.gates.clone() {
        // As printed, an interval is rounded, so the last bits of a float do not matter.
        let detail = match reported.iter().find(|it| it.gate() == outcome.gate()) {
            Some(stated) if stated.to_string() == outcome.to_string() => continue,
            Some(stated) => format!("it states \"{stated}\", but the evidence gives \"{outcome}\""),
            None => format!("it does not state the {} gate", outcome.gate()),
        };
        found.fault(FaultKind::Gate, Artifact::Report, detail);
    }
}
