use admiralty_gates::{Freshness, Measure, Outcome, PartialDate, Status};
use proptest::prelude::*;

use crate::{any_date, any_dates, date, seeded, today};

fn status(gate: Freshness, dates: &[&str]) -> Status {
    gate.evaluate(dates.iter().map(|text| Some(date(text))))
        .status()
}

fn interval_of_years(count: i32) -> Option<(i32, i32)> {
    let dates = (1..=count).map(|rank| PartialDate::new(2000 + rank, None, None));
    match Freshness::since(date("2000")).evaluate(dates).measure() {
        Measure::MedianDate { interval, .. } => {
            interval.map(|it| (it.low().year() - 2000, it.high().year() - 2000))
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_cutoff_day_passes_and_the_day_before_fails() {
    let gate = Freshness::within_years(3, today());
    assert_eq!(status(gate, &["2023-06-15"]), Status::Passed);
    assert_eq!(status(gate, &["2023-06-14"]), Status::Failed);
    assert_eq!(
        Freshness::within_years(1, date("2024-02-29").earliest()),
        Freshness::since(date("2023-02-28"))
    );
}

#[test]
fn a_partial_date_fails_only_when_all_of_it_is_too_old() {
    let gate = Freshness::since(date("2024-06-15"));
    assert_eq!(status(gate, &["2024"]), Status::Passed);
    assert_eq!(status(gate, &["2024-06"]), Status::Passed);
    assert_eq!(status(gate, &["2024-05"]), Status::Failed);
}

#[test]
fn the_interval_takes_the_ranks_of_the_sign_test() {
    assert_eq!(interval_of_years(5), None);
    assert_eq!(interval_of_years(6), Some((1, 6)));
    assert_eq!(interval_of_years(10), Some((2, 9)));
    assert_eq!(interval_of_years(20), Some((6, 15)));
    assert_eq!(interval_of_years(100), Some((40, 61)));
}

#[test]
fn a_window_longer_than_the_calendar_passes_and_can_be_stored() {
    for years in [1500, 5000, u32::MAX] {
        let outcome = Freshness::within_years(years, today()).evaluate([Some(date("1066"))]);
        assert_eq!(outcome.status(), Status::Passed);
        let stored = serde_json::to_value(&outcome).unwrap();
        assert_eq!(serde_json::from_value::<Outcome>(stored).unwrap(), outcome);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn it_passes_when_most_dated_sources_are_recent(dates in any_dates(), since in any_date()) {
        let (old, recent): (Vec<PartialDate>, Vec<_>) = dates.iter().flatten().partition(|it| it.latest() < since.earliest());
        let expected = match (old.len(), recent.len()) {
            (0, 0) => Status::NotMeasurable,
            (old, recent) if recent > old => Status::Passed,
            _ => Status::Failed,
        };
        prop_assert_eq!(Freshness::since(since).evaluate(dates).status(), expected);
    }

    #[test]
    fn order_is_irrelevant((dates, shuffled) in any_dates().prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle()))) {
        let gate = Freshness::within_years(3, today());
        prop_assert_eq!(gate.evaluate(dates), gate.evaluate(shuffled));
    }

    #[test]
    fn undated_sources_alone_are_not_measurable(count in 0..20usize, since in any_date()) {
        let line = Freshness::since(since).evaluate(vec![None; count]).to_string();
        prop_assert_eq!(line, format!("freshness not measurable: 0 dated and {count} undated, needs {since} or later"));
    }
}
