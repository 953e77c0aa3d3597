//! Checks the sentences and cells of a written body against the evidence.

use std::collections::{BTreeMap, BTreeSet};

use admiralty_core::Report;

use super::lines::references;
use super::{FaultKind, Run, Verification};
use crate::mark::{SentenceMark, grade_sign};
use crate::text::{escape, flatten};
use crate::trailer::written_lines;

pub(super) fn check(run: &Run, report: &Report, found: &mut Verification) {
    let claims = BTreeMap::from_iter(
        run.claims
            .iter()
            .zip(&report.claims)
            .map(|(record, claim)| (claim.id, (record, report.grade(claim).credibility()))),
    );
    let mut made = BTreeSet::new();
    for (number, line) in written_lines(&run.report) {
        let marked = line
            .split(" -->")
            .filter_map(|part| part.rsplit_once(" <!-- "));
        for (words, mark) in
            marked.filter_map(|(words, comment)| Some((words, SentenceMark::parse(comment)?)))
        {
            let mut fault =
                |kind, detail: &str| found.line_fault(kind, number, format!("{mark}: {detail}"));
            let own: Option<Vec<_>> = mark
                .claims
                .iter()
                .map(|id| {
                    claims
                        .get(id)
                        .filter(|(_, grade)| !grade.needs_verification())
                })
                .collect();
            let Some(own) = own.filter(|own| mark.is_judgement || !own.is_empty()) else {
                fault(FaultKind::Sentence, "no sound claim stands behind it");
                continue;
            };
            if mark.is_judgement {
                continue;
            }
            // A cell's words begin after the last bar, and the first words of an item after its marker.
            let words = words.rsplit(" | ").next().unwrap_or(words).trim_start();
            let (text, marks) = words.split_at(words.find("[^").unwrap_or(words.len()));
            let is_worded = |sentence: &String| {
                text.strip_suffix(&escape(&flatten(sentence)))
                    .is_some_and(|marker| !marker.contains(char::is_alphabetic))
            };
            if !own
                .iter()
                .all(|(record, _)| record.sentence.as_ref().is_some_and(is_worded))
            {
                fault(FaultKind::Sentence, "it is not worded as in the evidence");
            }
            let sources = own
                .iter()
                .flat_map(|(record, _)| record.supporting_source_ids.iter().copied());
            if BTreeSet::from_iter(references(marks)) != sources.collect() {
                fault(
                    FaultKind::Footnote,
                    "its footnotes are not the sources in the evidence",
                );
            }
            let weakest = own
                .iter()
                .map(|(_, grade)| *grade)
                .max_by_key(|grade| grade.number());
            if weakest.is_some_and(|grade| !marks.contains(&format!("]{}", grade_sign(grade)))) {
                fault(
                    FaultKind::Grade,
                    "it does not show the weakest grade that its sources give",
                );
            }
            if !mark.claims.iter().all(|&id| made.insert(id)) {
                fault(FaultKind::Routing, "it is said twice");
            }
        }
    }
    for record in run
        .claims
        .iter()
        .filter(|record| record.sentence.is_some() && !made.contains(&record.claim_id))
    {
        found.claim_fault(
            FaultKind::Routing,
            record,
            "its sentence is missing from the report",
        );
    }
}
