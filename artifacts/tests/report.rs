use admiralty_artifacts::Rendered;
use admiralty_core::{Caveat, ClaimId, Language, Report};
use serde_json::{Value, json};

use crate::sample::{
    self, COST, LANES, LENGTH, OPENED, OTHER_COST, RUMOUR, SIX_LANES, Sample, TOLL,
};

/// The section whose heading has this mark.
fn section(report: &Report, mark: &str) -> String {
    let rendered = Rendered::new(report);
    let mut sections = rendered.report().split("\n## ");
    sections
        .find(|section| section.contains(&format!(" <!-- {mark} -->\n")))
        .unwrap()
        .to_owned()
}

#[test]
fn each_claim_is_said_once_outside_contradictions() {
    let report = Sample::new().report;
    let whole = Rendered::new(&report)
        .report()
        .replace(&section(&report, "contradictions"), "");
    let weak = "needs-verification";
    for (text, home) in [
        (OPENED, "summary"),
        (LANES, "summary"),
        (LENGTH, "sq1"),
        (COST, weak),
        (TOLL, weak),
        (RUMOUR, "signals"),
    ] {
        assert_eq!(whole.matches(text).count(), 1, "{text}");
        assert!(section(&report, home).contains(text), "{text}");
    }
    assert!(!whole.contains("<!-- sq3 -->") && whole.contains("“Who designed"));
    let first = format!(
        "1. {OPENED}[^1][^2] **CONFIRMED** (2 for, 0 against; repeated from the same origin[^3], counted once) <!-- C001 -->"
    );
    assert!(whole.contains(&first));
}

#[test]
fn each_disagreement_is_shown_once_with_both_sides() {
    let shown = section(&Sample::new().report, "contradictions");
    for text in [LANES, SIX_LANES, COST, OTHER_COST] {
        assert_eq!(shown.matches(text).count(), 1, "{text} in {shown}");
    }
}

#[test]
fn weak_claims_say_why_and_what_would_settle_them() {
    let shown = section(&Sample::new().report, "needs-verification");
    assert!(shown.contains("### What did the Velm bridge cost?"));
    assert!(shown.contains("only Tier 3 sources support it.\n  - To settle it: find one new independent Tier 1/2 source"));
}

#[test]
fn the_summary_says_when_the_question_is_not_answered() {
    let mut report = Sample::new().report;
    for (best, verdict) in [
        (2, "not every source agrees"),
        (4, "is contested"),
        (6, "is unverified"),
    ] {
        report.best_answers = vec![ClaimId::new(best)];
        assert!(section(&report, "summary").contains(verdict), "{verdict}");
    }
    let mut empty = Report::new(sample::plan(), report.date);
    assert!(section(&empty, "summary").contains("No answer was found"));
    empty.caveats.push(Caveat::SearchFailed {
        service: "corpus".into(),
        cause: "timed out".into(),
    });
    let summary = section(&empty, "summary");
    assert!(summary.contains("A search failed") && !summary.contains("No answer was found"));
}

#[test]
fn a_missing_judge_is_said_first_and_no_caveat_is_crowded_out() {
    let mut report = Sample::new().report;
    report.caveats = (0..1000)
        .map(|line| Caveat::Skipped {
            name: format!("line {line}"),
            cause: "no text".into(),
        })
        .collect();
    report.caveats.push(Caveat::JudgeUnavailable {
        cause: "offline".into(),
    });
    assert!(
        Rendered::new(&report)
            .report()
            .lines()
            .nth(2)
            .unwrap()
            .starts_with("> **The judge model was not available.")
    );
    let methodology = section(&report, "methodology");
    assert!(
        methodology.contains("count as support: offline") && methodology.contains("And 980 more")
    );
}

#[test]
fn gates_are_given_with_counts_interval_and_meaning() {
    let methodology = section(&Sample::new().report, "methodology");
    assert!(methodology.contains("| **failed** | 2/6 (33.3%) | 9.7% – 70.0% | 80% | Many claims rest on one source. Check those before you rely on them. |"));
    assert!(methodology.contains("Sources cited: 5, where the aim is 15 or more."));
}

#[test]
fn the_evidence_has_the_same_fields_in_every_language() {
    let mut report = Sample::new().report;
    let english = Rendered::new(&report);
    report.plan.options.language = Some(Language::Chinese);
    let chinese = Rendered::new(&report);
    assert!(chinese.report().contains("## 有待核实") && chinese.report().contains("`--lang`"));
    assert_eq!(chinese.evidence(), english.evidence());

    let quote = |id, stance, text, range| json!({"source_id": id, "stance": stance, "quote": text, "char_range": range, "confidence": 0.9});
    let expected = json!({
        "claim_id": "C004", "claim_text": COST, "section": "Needs Verification",
        "supporting_source_ids": ["S002"], "contradicting_source_ids": ["S004"],
        "admiralty_credibility": 4, "label": "DOUBTFUL", "corroboration_count": 1, "independent_tier12_count": 1,
        "primary_source_present": false, "anchor": {"anchor_type": "verbatim_quote", "quote": COST},
        "notes": report.grade(&report.claims[3]).rule().to_string(),
        "sub_question": "sq2", "summary_rank": null, "echo_source_ids": [],
        "quotes": [quote("S002", "supports", COST, [76, 116]), quote("S004", "contradicts", OTHER_COST, [2, 42])],
    });
    assert_eq!(
        serde_json::from_str::<Value>(english.evidence()).unwrap()[3],
        expected
    );
}
