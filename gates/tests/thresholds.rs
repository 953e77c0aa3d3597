use admiralty_gates::Status::{Failed, NotMeasurable, Passed};
use admiralty_gates::{Inputs, Outcome, Remedy, Share, Status, Thresholds};
use proptest::prelude::*;
use serde_json::json;

use crate::{any_dates, date, seeded, today};

/// A report that is `short` of each default threshold by that many items or days.
fn report(short: usize) -> Inputs {
    let mut inputs = Inputs::new(today());
    inputs.grounded_claims = Share::new(19 - short, 20).unwrap();
    inputs.trusted_sources = Share::new(12 - short, 15).unwrap();
    inputs.covered_sub_questions = Share::new(9 - short, 10).unwrap();
    inputs.corroborated_claims = Share::new(16 - short, 20).unwrap();
    inputs.dates = vec![Some(date(&format!("2023-06-{}", 15 - short))), None];
    inputs.source_floor = 15 + short;
    inputs
}

fn statuses(config: &str, inputs: &Inputs) -> Vec<Status> {
    let thresholds: Thresholds = toml::from_str(config).unwrap();
    thresholds
        .evaluate(inputs)
        .iter()
        .map(Outcome::status)
        .collect()
}

#[test]
fn a_report_at_the_defaults_passes_and_one_just_short_gets_every_remedy() {
    let remedies = |short| {
        Thresholds::default()
            .evaluate(&report(short))
            .iter()
            .filter_map(Outcome::remedy)
            .collect::<Vec<_>>()
    };
    assert_eq!(statuses("", &report(0)), [Passed; 6]);
    assert_eq!(remedies(0), []);
    assert_eq!(
        remedies(1),
        [
            Remedy::SearchUngrounded,
            Remedy::UseReserveList,
            Remedy::AddFollowUp,
            Remedy::SearchUncorroborated,
            Remedy::AddRecency,
            Remedy::Widen
        ]
    );
}

#[test]
fn each_key_moves_its_own_gate() {
    let lines = [
        "groundedness = 0.9",
        "source_quality = 0.7",
        "coverage = 0",
        "corroboration = 0.75",
        "freshness_years = 4",
        "source_count = 15",
    ];
    for (gate, line) in lines.into_iter().enumerate() {
        let mut expected = [Failed; 6];
        expected[gate] = Passed;
        assert_eq!(statuses(line, &report(1)), expected, "{line}");
    }
}

#[test]
fn since_replaces_the_window() {
    let mut inputs = report(1);
    inputs.since = Some(date("2020"));
    assert_eq!(statuses("", &inputs)[4], Passed);
    inputs.since = Some(date("2025"));
    assert_eq!(statuses("freshness_years = 10", &inputs)[4], Failed);
}

#[test]
fn an_empty_report_passes_nothing() {
    let mut inputs = Inputs::new(today());
    assert_eq!(statuses("", &inputs), [NotMeasurable; 6]);
    inputs.source_floor = 15;
    assert_eq!(statuses("", &inputs)[5], Failed);
}

#[test]
fn a_bad_setting_is_named() {
    for (line, cause) in [
        ("groundedness = 95", "from 0 to 1"),
        ("coverage = -0.1", "from 0 to 1"),
        ("coverage = nan", "from 0 to 1"),
        ("freshness_years = 0", "nonzero"),
        ("grounded = 0.9", "unknown field `grounded`"),
    ] {
        let message = toml::from_str::<Thresholds>(line).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_stored_forms_are_stable() {
    let thresholds = Thresholds::default();
    let outcomes = thresholds.evaluate(&report(0));
    assert_eq!(
        json!([thresholds, outcomes[0], outcomes[4], outcomes[5]]),
        json!([
            {"groundedness": 0.95, "source_quality": 0.8, "coverage": 0.9, "corroboration": 0.8, "freshness_years": 3},
            {"gate": "groundedness", "status": "passed", "measure": {
                "kind": "share", "share": {"count": 19, "total": 20}, "threshold": 0.95,
                "interval": {"low": 0.7638, "high": 0.9912}}},
            {"gate": "freshness", "status": "passed", "measure": {
                "kind": "median_date", "median": "2023-06-15", "cutoff": "2023-06-15",
                "interval": null, "dated": 1, "undated": 1}},
            {"gate": "source_count", "status": "passed", "measure": {"kind": "count", "count": 15, "floor": 15}},
        ])
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn outcomes_survive_json(items in prop::collection::vec(any::<bool>(), 0..60), dates in any_dates()) {
        let mut inputs = Inputs::new(today());
        inputs.trusted_sources = items.into_iter().collect();
        inputs.dates = dates;
        let outcomes = Thresholds::default().evaluate(&inputs);
        let stored = serde_json::to_string(&outcomes)?;
        prop_assert_eq!(serde_json::from_str::<Vec<Outcome>>(&stored)?, outcomes);
    }
}
