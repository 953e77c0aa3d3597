//! The crate as its users see it.

#![cfg(test)]

mod craap;
mod dates;
mod freshness;
mod shares;
mod thresholds;

use admiralty_gates::PartialDate;
use chrono::NaiveDate;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn date(text: &str) -> PartialDate {
    text.parse().unwrap()
}

fn today() -> NaiveDate {
    date("2026-06-15").earliest()
}

/// Dates of every precision, close enough together to overlap.
fn any_date() -> impl Strategy<Value = PartialDate> {
    (2020..2028, 1..=12u32, 1..=31u32, 0..3).prop_filter_map(
        "no such day",
        |(year, month, day, known)| {
            PartialDate::new(
                year,
                (known > 0).then_some(month),
                (known > 1).then_some(day),
            )
        },
    )
}

fn any_dates() -> impl Strategy<Value = Vec<Option<PartialDate>>> {
    prop::collection::vec(prop::option::of(any_date()), 0..30)
}
