use admiralty_gates::{Coverage, Groundedness, Share, Status, Threshold};
use proptest::prelude::*;

use crate::seeded;

fn share(count: usize, total: usize) -> Share {
    Share::new(count, total).unwrap()
}

fn status(count: usize, total: usize, permille: usize) -> Status {
    let threshold = Threshold::new(format!("{permille}e-3").parse().unwrap()).unwrap();
    Coverage::new(threshold)
        .evaluate(share(count, total))
        .status()
}

#[test]
fn every_share_exactly_at_a_threshold_passes() {
    for permille in 1..=1000 {
        assert_eq!(
            status(permille, 1000, permille),
            Status::Passed,
            "{permille}"
        );
        assert_eq!(
            status(permille - 1, 1000, permille),
            Status::Failed,
            "{permille}"
        );
    }
}

#[test]
fn a_near_miss_does_not_print_as_the_threshold() {
    let line = Groundedness::default()
        .evaluate(share(9499, 10_000))
        .to_string();
    assert!(
        line.starts_with("groundedness failed: 9499 of 10000 (94.9%)"),
        "{line}"
    );
}

#[test]
fn wilson_intervals_match_known_values() {
    for (count, total, ends) in [
        (0, 10, (0.0, 0.2776)),
        (5, 10, (0.2365, 0.7635)),
        (10, 10, (0.7224, 1.0)),
    ] {
        let interval = share(count, total).interval().unwrap();
        assert_eq!((interval.low(), interval.high()), ends);
    }
}

#[test]
fn a_part_cannot_exceed_its_whole() {
    assert_eq!(
        Share::new(3, 2).unwrap_err().to_string(),
        "3 of 2 is more than the whole"
    );
    assert!(serde_json::from_str::<Share>(r#"{"count": 3, "total": 2}"#).is_err());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_verdict_is_that_of_whole_number_arithmetic(total in 1..1_000_000usize, permille in 1..=1000usize) {
        let least = (total * permille).div_ceil(1000);
        prop_assert_eq!(status(least, total, permille), Status::Passed);
        prop_assert_eq!(status(least - 1, total, permille), Status::Failed);
    }

    #[test]
    fn nothing_is_not_measurable_at_any_threshold(permille in 0..=1000usize) {
        prop_assert_eq!(status(0, 0, permille), Status::NotMeasurable);
    }

    #[test]
    fn the_interval_holds_the_share_and_narrows_with_more_data(items in prop::collection::vec(any::<bool>(), 1..60)) {
        let few: Share = items.into_iter().collect();
        let (wide, ratio) = (few.interval().unwrap(), few.ratio().unwrap());
        let narrow = share(few.count() * 10, few.total() * 10).interval().unwrap();
        prop_assert!([0.0, wide.low(), narrow.low(), ratio, narrow.high(), wide.high(), 1.0].is_sorted());
        prop_assert!(wide.low().is_sign_positive());
    }
}
