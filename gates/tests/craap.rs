use admiralty::{Tier, strategies::tier};
use admiralty_gates::{Currency, Freshness, Status, authority, currency};
use proptest::prelude::*;

use crate::{any_date, date, seeded, today};

#[test]
fn currency_falls_with_age() {
    for (published, expected) in [
        ("2027", 1.0),
        ("2026-06-15", 1.0),
        ("2023-06-15", 0.5),
        ("2020-06-15", 0.333),
    ] {
        let score = currency(Some(date(published)), None, today())
            .score()
            .unwrap();
        assert!((score - expected).abs() < 0.001, "{published}: {score}");
    }
}

#[test]
fn only_a_real_name_adds_authority() {
    assert_eq!(
        Tier::ALL.map(|tier| authority(tier, Some("编辑部"))),
        [1.0, 0.8, 0.5, 0.2]
    );
    assert_eq!(
        Tier::ALL.map(|tier| authority(tier, Some(" - "))),
        [0.9, 0.7, 0.4, 0.1]
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn currency_agrees_with_the_freshness_gate(published in prop::option::of(any_date()), since in any_date()) {
        let expected = match currency(published, Some(since), today()) {
            Currency::Undated => Status::NotMeasurable,
            Currency::TooOld => Status::Failed,
            _ => Status::Passed,
        };
        prop_assert_eq!(Freshness::since(since).evaluate([published]).status(), expected);
    }

    #[test]
    fn a_partial_date_scores_between_its_ends(published in any_date()) {
        let dates = [published.earliest().into(), published, published.latest().into()];
        let [first, whole, last] = dates.map(|it| currency(Some(it), None, today()).score().unwrap());
        prop_assert!([f64::MIN_POSITIVE, first, whole, last, 1.0].is_sorted());
    }

    #[test]
    fn an_author_never_outweighs_a_tier(unsigned in tier(), signed in tier()) {
        prop_assert_eq!(authority(unsigned, None) > authority(signed, Some("Desk")), unsigned < signed);
    }
}
