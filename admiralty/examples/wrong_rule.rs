//! Property-tests two house rules, and catches the one that is wrong.
//!
//! Run it with `cargo run -p admiralty --example wrong_rule --features proptest`.

#![allow(clippy::print_stdout)]

use admiralty::{Cascade, Counts, Credibility, Evidence, laws};

/// Stricter than the default: confirmation also takes a Tier 1 origin.
fn needs_tier1(evidence: &[Evidence<u8>]) -> Credibility {
    let counts = Counts::from_evidence(evidence);
    match Cascade::default().grade(counts).credibility() {
        Credibility::Confirmed if counts.tier1_support() == 0 => Credibility::ProbablyTrue,
        credibility => credibility,
    }
}

/// Sounds as careful: confirmation takes a Tier 1 majority. But one more Tier 2 origin that agrees
/// can cost a claim that majority.
fn needs_tier1_majority(evidence: &[Evidence<u8>]) -> Credibility {
    let counts = Counts::from_evidence(evidence);
    match needs_tier1(evidence) {
        Credibility::Confirmed if counts.tier1_support() * 2 <= counts.support() => {
            Credibility::ProbablyTrue
        }
        credibility => credibility,
    }
}

fn main() {
    for (name, result) in [
        ("needs_tier1", laws::check_all(needs_tier1)),
        (
            "needs_tier1_majority",
            laws::check_all(needs_tier1_majority),
        ),
    ] {
        match result {
            Ok(()) => println!("{name} obeys every law"),
            Err(violation) => println!("{name} {violation}"),
        }
    }
}

#[test]
fn only_the_majority_rule_is_caught() {
    assert_eq!(laws::check_all(needs_tier1), Ok(()));
    let violation = laws::check_all(needs_tier1_majority).unwrap_err();
    assert_eq!(violation.law(), laws::Law::SupportNeverHurts);
}
