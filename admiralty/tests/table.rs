//! The cascade against its table, for every small input.

use std::num::NonZeroU32;

use admiralty::Stance::{Contradicts, Supports};
use admiralty::{Cascade, Counts, Evidence, Grade, Rule, Tier};

fn grade(n: u32, s: u32, s1: u32, c: u32) -> Grade {
    Cascade::new(NonZeroU32::new(n).unwrap()).grade(Counts::new(s, s1, c).unwrap())
}

/// The table as it is documented: the first row that fits wins.
fn by_the_table(n: u32, s: u32, s1: u32, c: u32) -> u8 {
    let rows = [
        s >= n && c == 0,
        (s1 >= 1 && c == 0) || (s >= 2 && c <= 1),
        s == 1 && c == 0,
        s >= 1 && c >= 1,
        c >= 2,
        true,
    ];
    (1..).zip(rows).find(|row| row.1).unwrap().0
}

fn for_every_input(values: &[u32], check: impl Fn(u32, u32, u32, u32)) {
    for &n in values.iter().filter(|&&n| n > 0) {
        for &s in values {
            for &s1 in values.iter().filter(|&&s1| s1 <= s) {
                values.iter().for_each(|&c| check(n, s, s1, c));
            }
        }
    }
}

#[test]
fn every_input_gets_the_grade_in_the_table() {
    for_every_input(
        &[0, 1, 2, 3, 4, 5, 6, 7, u32::MAX - 1, u32::MAX],
        |n, s, s1, c| {
            let grade = grade(n, s, s1, c);
            assert_eq!(
                grade.credibility().number(),
                by_the_table(n, s, s1, c),
                "{grade:?}"
            );
            assert_eq!(grade.to_raise().is_none(), s >= n && c == 0, "{grade:?}");
        },
    );
}

#[test]
fn a_raise_is_the_smallest_change_that_helps() {
    for_every_input(&[0, 1, 2, 3, 4, 5, 6], |n, s, s1, c| {
        let to_beat = by_the_table(n, s, s1, c).min(4);
        let smallest = (0..=n + 1)
            .flat_map(|more| (0..=c).map(move |fewer| (more, fewer)))
            .map(|(more, fewer)| (more, fewer, by_the_table(n, s + more, s1, c - fewer)))
            .filter(|&(_, _, reached)| reached < to_beat)
            .min_by_key(|&(more, fewer, _)| (more + fewer, fewer));
        let grade = grade(n, s, s1, c);
        let raise = grade.to_raise().map(|it| {
            (
                it.more_support(),
                it.fewer_against(),
                it.credibility().number(),
            )
        });
        assert_eq!(raise, smallest, "{grade:?}");
    });
}

#[test]
fn each_rule_is_named_when_it_fires() {
    for (rule, (n, s, s1, c)) in [
        (Rule::Corroborated, (2, 2, 0, 0)),
        (Rule::Corroborated, (1, 1, 1, 0)),
        (Rule::Tier1Support, (2, 1, 1, 0)),
        (Rule::SeveralOrigins, (3, 2, 0, 0)),
        (Rule::SeveralOrigins, (2, 9, 9, 1)),
        (Rule::SingleOrigin, (2, 1, 0, 0)),
        (Rule::Contested, (2, 1, 1, 1)),
        (Rule::Contested, (2, 9, 9, 2)),
        (Rule::Refuted, (2, 0, 0, 2)),
        (Rule::LoneContradiction, (2, 0, 0, 1)),
        (Rule::NoEvidence, (2, 0, 0, 0)),
    ] {
        assert_eq!(grade(n, s, s1, c).rule(), rule);
    }
}

#[test]
fn a_raise_names_only_the_steps_that_are_needed() {
    let raise = |s, c| grade(2, s, 0, c).to_raise().unwrap().to_string();
    assert_eq!(
        raise(0, 1),
        "finding 2 more supporting Tier 1/2 origins would make it PROBABLY TRUE"
    );
    assert_eq!(
        raise(2, 1),
        "resolving 1 contradiction would make it CONFIRMED"
    );
}

#[test]
fn an_origin_counts_once_a_side_at_its_best_tier() {
    let counts = Counts::from_evidence([
        Evidence::new("journal", Tier::Two, Supports),
        Evidence::new("journal", Tier::One, Supports),
        Evidence::new("paper", Tier::Two, Supports),
        Evidence::new("paper", Tier::One, Contradicts),
        Evidence::new("paper", Tier::Two, Contradicts),
        Evidence::new("wiki", Tier::Three, Supports),
        Evidence::new("forum", Tier::Four, Contradicts),
    ]);
    assert_eq!(Ok(counts), Counts::new(2, 1, 1));
}

#[test]
fn tier1_support_cannot_exceed_support() {
    assert_eq!(
        Counts::new(1, 2, 0).unwrap_err().to_string(),
        "Tier 1 support (2) is part of all support (1) and cannot exceed it"
    );
}
