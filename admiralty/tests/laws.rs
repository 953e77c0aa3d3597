//! The cascade obeys the laws, and each law catches a rule that does not.

use std::{collections::HashSet, num::NonZeroU32};

use admiralty::laws::{self, Law};
use admiralty::{Cascade, Counts, Credibility, Evidence, Tier, strategies};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

fn graded(evidence: impl IntoIterator<Item = Evidence<u8>>) -> Credibility {
    Cascade::default()
        .grade(Counts::from_evidence(evidence))
        .credibility()
}

#[test]
fn the_cascade_obeys_every_law() {
    for n in 1..=4 {
        let cascade = Cascade::new(NonZeroU32::new(n).unwrap());
        let rule = |list: &[Evidence<u8>]| cascade.grade(Counts::from_evidence(list)).credibility();
        assert_eq!(laws::check_all(rule), Ok(()));
    }
}

#[test]
fn a_rule_that_panics_is_caught() {
    let violation = laws::check_all(|list| graded([list[0]])).unwrap_err();
    assert_eq!(violation.law(), Law::EveryInputIsGraded);
    assert_eq!(violation.before(), []);
}

#[test]
fn reading_only_the_first_results_is_caught() {
    let violation = laws::check_all(|list| graded(list.iter().copied().take(5))).unwrap_err();
    assert_eq!(violation.law(), Law::OrderIsIrrelevant);
}

#[test]
fn counting_sources_for_origins_is_caught() {
    let rule = |list: &[Evidence<u8>]| {
        graded(
            (0..)
                .zip(list)
                .map(|(id, it)| Evidence::new(id, it.tier(), it.stance())),
        )
    };
    let violation = laws::check_all(rule).unwrap_err();
    assert_eq!(violation.law(), Law::EchoesAreIgnored);
    assert_ne!(rule(violation.before()), rule(violation.after()));
    assert_eq!(
        laws::check_all(rule),
        Err(violation),
        "a check is repeatable"
    );
}

#[test]
fn trusting_every_tier_is_caught() {
    let promote =
        |it: &Evidence<u8>| Evidence::new(*it.origin(), it.tier().min(Tier::Two), it.stance());
    let violation = laws::check_all(|list| graded(list.iter().map(promote))).unwrap_err();
    assert_eq!(violation.law(), Law::LowTiersAreIgnored);
    assert_eq!((violation.before().len(), violation.after().len()), (0, 1));
}

#[test]
fn writing_equals_for_at_least_is_caught() {
    let check = |count: fn(Counts) -> u32, at_two, otherwise| {
        let rule = |list: &[Evidence<u8>]| {
            if count(Counts::from_evidence(list)) == 2 {
                at_two
            } else {
                otherwise
            }
        };
        laws::check_all(rule).unwrap_err().law()
    };
    let middling = Credibility::PossiblyTrue;
    assert_eq!(
        check(Counts::support, Credibility::Confirmed, middling),
        Law::SupportNeverHurts
    );
    assert_eq!(
        check(Counts::against, Credibility::Improbable, middling),
        Law::ContradictionNeverHelps
    );
}

#[test]
fn the_strategies_reach_every_rule() {
    let mut runner = TestRunner::deterministic();
    let inputs = (strategies::cascade(), strategies::counts());
    let rules: HashSet<_> = (0..500)
        .map(|_| inputs.new_tree(&mut runner).unwrap().current())
        .map(|(cascade, counts)| cascade.grade(counts).rule())
        .collect();
    assert_eq!(rules.len(), 8);
}
