//! Checks what the report says against the evidence.

use std::collections::BTreeSet;

use admiralty::Grade;
use admiralty_core::{ClaimId, Report, SourceId, Stance};

use super::lines::{Derived, Line, LineKind, Quoted, StatedClaim};
use super::{FaultKind, Run, Verification};
use crate::mark::Section;
use crate::records::{ClaimRecord, RELATED};
use crate::text::flatten;

pub(super) fn check(run: &Run, report: &Report, lines: &[Line], found: &mut Verification) {
    for (record, claim) in run.claims.iter().zip(&report.claims) {
        let grade = report.grade(claim);
        let mut homes = Vec::new();
        for (line, stated) in claim_lines(lines).filter(|(_, stated)| stated.id == claim.id) {
            check_wording(record, grade, line, stated, found);
            if line.section != Some(Section::Contradictions)
                || record.contradicting_source_ids.is_empty()
            {
                homes.push(line);
            }
        }
        if record.sentence.is_none() || !homes.is_empty() {
            check_place(record, grade, &homes, found);
        }
        check_dispute(record, lines, found);
    }
    for line in lines {
        match &line.says {
            LineKind::Claim(StatedClaim { id, .. })
                if run.claims.iter().all(|claim| claim.claim_id != *id) =>
            {
                found.line_fault(
                    FaultKind::Sentence,
                    line.number,
                    format!("{id} is not in the evidence"),
                );
            }
            LineKind::Quote(quoted) if !is_in_evidence(run, quoted) => {
                found.line_fault(
                    FaultKind::Quote,
                    line.number,
                    "this quote is not in the evidence for that source",
                );
            }
            LineKind::Signal(_) if line.section != Some(Section::Signals) => {
                found.line_fault(
                    FaultKind::Routing,
                    line.number,
                    "a signal stands outside Signals",
                );
            }
            LineKind::Inference(inference) => {
                check_derived(run, line, std::slice::from_ref(inference), false, found)
            }
            LineKind::Row(cells) => check_derived(run, line, cells, true, found),
            _ => {}
        }
    }
    check_summary_order(run, lines, found);
}

/// An inference and a cell stand on sound claims, and a cell is a stretch of its claim.
fn check_derived(
    run: &Run,
    line: &Line,
    all: &[Derived],
    is_extract: bool,
    found: &mut Verification,
) {
    for Derived { text, claims } in all {
        let bears = |id: &ClaimId| {
            run.claims.iter().any(|claim| {
                claim.claim_id == *id
                    && !claim.admiralty_credibility.needs_verification()
                    && (!is_extract || flatten(&claim.claim_text).contains(text))
            })
        };
        if claims.is_empty() || !claims.iter().all(bears) {
            found.line_fault(
                FaultKind::Sentence,
                line.number,
                format!("no sound claim stands behind {text:?}"),
            );
        }
    }
}

fn claim_lines(lines: &[Line]) -> impl Iterator<Item = (&Line, &StatedClaim)> {
    lines.iter().filter_map(|line| match &line.says {
        LineKind::Claim(stated) => Some((line, stated)),
        _ => None,
    })
}

fn is_in_evidence(run: &Run, quoted: &Quoted) -> bool {
    let mut quotes = run.claims.iter().flat_map(|claim| &claim.quotes);
    quotes
        .any(|quote| Some(quote.source_id) == quoted.source && flatten(&quote.quote) == quoted.text)
}

fn check_wording(
    claim: &ClaimRecord,
    grade: Grade,
    line: &Line,
    stated: &StatedClaim,
    found: &mut Verification,
) {
    let mut fault = |kind, detail: String| {
        found.line_fault(kind, line.number, format!("{}: {detail}", claim.claim_id))
    };
    if stated.text != flatten(&claim.claim_text) {
        fault(
            FaultKind::Sentence,
            "it is not worded as in the evidence".to_owned(),
        );
    }
    if stated.label != grade.credibility().label() {
        fault(
            FaultKind::Grade,
            format!(
                "it is labelled {:?}, but its sources give {grade}",
                stated.label
            ),
        );
    }
    let (support, against) = (grade.counts().support(), grade.counts().against());
    if stated
        .counts
        .as_ref()
        .is_some_and(|counts| *counts != [support, against])
    {
        fault(
            FaultKind::Count,
            format!("its counts should be {support} for and {against} against"),
        );
    }
    let set = |lists: &[&[SourceId]]| lists.concat().into_iter().collect::<BTreeSet<_>>();
    if set(&[&stated.supporting]) != set(&[&claim.supporting_source_ids])
        || set(&[&stated.others]) != set(&[&claim.contradicting_source_ids, &claim.echo_source_ids])
    {
        fault(
            FaultKind::Footnote,
            "its footnotes are not the sources in the evidence".to_owned(),
        );
    }
}

/// `homes` are the lines that state the claim, those that show its dispute aside.
fn check_place(claim: &ClaimRecord, grade: Grade, homes: &[&Line], found: &mut Verification) {
    let id = claim.claim_id;
    let belongs = |line: &Line| match line.section {
        section if grade.credibility().needs_verification() => {
            section == Some(Section::NeedsVerification)
        }
        section if claim.summary_rank.is_some() => section == Some(Section::Summary),
        Some(Section::Findings(topic)) => {
            Some(topic) == claim.sub_question && line.heading == claim.section
        }
        Some(Section::Related) => claim.section == RELATED,
        _ => false,
    };
    if homes.is_empty() {
        found.claim_fault(
            FaultKind::Routing,
            claim,
            "it is missing from its section of the report",
        );
    }
    let mut is_placed = false;
    for line in homes {
        if !belongs(line) {
            let detail = format!(
                "{id}: its grade and its entry in the evidence do not put it under {:?}",
                line.heading
            );
            found.line_fault(FaultKind::Routing, line.number, detail);
        } else if std::mem::replace(&mut is_placed, true) {
            found.line_fault(
                FaultKind::Routing,
                line.number,
                format!("{id}: it is said twice"),
            );
        }
    }
}

/// Each source against a claim is heard under Contradictions, if only in the lead of its own side.
fn check_dispute(claim: &ClaimRecord, lines: &[Line], found: &mut Verification) {
    let is_shown = |text: String| {
        lines
            .iter()
            .filter(|line| line.section == Some(Section::Contradictions))
            .any(|line| match &line.says {
                LineKind::Claim(stated) => stated.text.contains(&text),
                LineKind::Quote(quoted) => quoted.text.contains(&text),
                _ => false,
            })
    };
    for &id in &claim.contradicting_source_ids {
        let mut quotes = claim
            .quotes
            .iter()
            .filter(|quote| quote.source_id == id && quote.stance == Stance::Contradicts);
        if !quotes.any(|quote| is_shown(flatten(&quote.quote))) {
            found.claim_fault(
                FaultKind::Routing,
                claim,
                format!("the report does not quote {id} against it under Contradictions"),
            );
        }
    }
}

fn check_summary_order(run: &Run, lines: &[Line], found: &mut Verification) {
    let mut last = None;
    for (line, stated) in
        claim_lines(lines).filter(|(line, _)| line.section == Some(Section::Summary))
    {
        let rank = run
            .claims
            .iter()
            .find(|claim| claim.claim_id == stated.id)
            .and_then(|claim| claim.summary_rank);
        if rank.is_some() && rank < last {
            found.line_fault(
                FaultKind::Routing,
                line.number,
                format!("{}: it is out of order in the summary", stated.id),
            );
        }
        last = last.max(rank);
    }
}
