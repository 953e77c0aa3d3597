//! Laws that any sound grading rule obeys, as checks to run on a rule of your own.
//!
//! A rule is a function from a list of evidence to a [`Credibility`]. A check grades many pairs of
//! lists that differ in one way, and shrinks the first pair that breaks the law. The cases are
//! seeded, so a check gives the same result on every run.
//!
//! ```
//! use admiralty::laws::{self, Law};
//! use admiralty::{Credibility, Evidence};
//!
//! fn by_volume(evidence: &[Evidence<u8>]) -> Credibility {
//!     if evidence.len() > 3 { Credibility::Confirmed } else { Credibility::Unverified }
//! }
//!
//! assert!(Law::OrderIsIrrelevant.check(by_volume).is_ok());
//! assert_eq!(laws::check_all(by_volume).unwrap_err().law(), Law::EchoesAreIgnored);
//! ```

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};

use crate::strategies::{evidence, origin, stance, tier};
use crate::{Credibility, Evidence, Stance, Tier};

/// The longest list and the number of cases in each round. Shrinking alone can stop at a long
/// counterexample, so short lists are tried first.
const ROUNDS: [(usize, u32); 5] = [(0, 32), (1, 96), (2, 256), (5, 512), (12, 512)];

type List = Vec<Evidence<u8>>;

/// Checks a rule against every law, in the order of [`Law::ALL`].
///
/// # Errors
///
/// The first law that the rule breaks, with a small counterexample.
pub fn check_all(rule: impl Fn(&[Evidence<u8>]) -> Credibility) -> Result<(), Violation> {
    Law::ALL.iter().try_for_each(|law| law.check(&rule))
}

/// A property of grading rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Law {
    /// Every input gets a grade, and the same one each time: the rule does not panic or vary.
    EveryInputIsGraded,
    /// Shuffling the evidence never changes the grade.
    OrderIsIrrelevant,
    /// Repeating an origin on the same side, at an equal or worse tier, never changes the grade.
    EchoesAreIgnored,
    /// Tier 3/4 evidence never changes the grade.
    LowTiersAreIgnored,
    /// Among grades 1 to 5, more support never gives a worse grade.
    SupportNeverHurts,
    /// Among grades 1 to 5, more contradiction never gives a better grade.
    ContradictionNeverHelps,
}

impl Law {
    /// Every law.
    pub const ALL: &[Self] = &[
        Self::EveryInputIsGraded,
        Self::OrderIsIrrelevant,
        Self::EchoesAreIgnored,
        Self::LowTiersAreIgnored,
        Self::SupportNeverHurts,
        Self::ContradictionNeverHelps,
    ];

    /// Checks a rule against this law.
    ///
    /// # Errors
    ///
    /// A small counterexample, if one is found. A rule that panics breaks every law.
    pub fn check(self, rule: impl Fn(&[Evidence<u8>]) -> Credibility) -> Result<(), Violation> {
        let grade = |list: &List| catch_unwind(AssertUnwindSafe(|| rule(list))).ok();
        let test = |(before, after)| {
            let finding = match (grade(&before), grade(&after)) {
                (Some(old), Some(new)) if self.allows(old, new) => return Ok(()),
                (Some(old), Some(new)) => format!("{} became {}", old.label(), new.label()),
                _ => "the rule panicked".to_owned(),
            };
            Err(TestCaseError::fail(finding))
        };
        let result = ROUNDS.into_iter().try_for_each(|(longest, cases)| {
            let config = Config {
                cases,
                failure_persistence: None,
                ..Config::default()
            };
            let rng = TestRng::deterministic_rng(RngAlgorithm::XorShift);
            TestRunner::new_with_rng(config, rng).run(&self.pairs(longest), test)
        });
        result.map_err(|error| {
            let (finding, (before, after)) = match error {
                TestError::Fail(finding, pair) => (finding, pair),
                TestError::Abort(finding) => (finding, Default::default()),
            };
            Violation {
                law: self,
                finding: finding.to_string(),
                before,
                after,
            }
        })
    }

    fn allows(self, old: Credibility, new: Credibility) -> bool {
        match self {
            Self::SupportNeverHurts => !old.is_better_than(new),
            Self::ContradictionNeverHelps => !new.is_better_than(old),
            _ => old == new,
        }
    }

    /// Lists of evidence before and after the change that this law is about.
    fn pairs(self, longest: usize) -> BoxedStrategy<(List, List)> {
        let lists = vec(evidence(), 0..=longest);
        let taking = |side| {
            (origin(), tier()).prop_map(move |(origin, tier)| Evidence::new(origin, tier, side))
        };
        match self {
            Self::EveryInputIsGraded => lists.prop_map(|list| (list.clone(), list)).boxed(),
            Self::OrderIsIrrelevant => lists
                .prop_flat_map(|list| (Just(list.clone()), Just(list).prop_shuffle()))
                .boxed(),
            Self::EchoesAreIgnored => (lists, evidence(), tier(), any::<[Index; 2]>())
                .prop_map(|(others, original, tier, [first, place])| {
                    let (_, list) = inserting(others, original, first);
                    let tier = tier.max(original.tier());
                    inserting(
                        list,
                        Evidence::new(*original.origin(), tier, original.stance()),
                        place,
                    )
                })
                .boxed(),
            Self::LowTiersAreIgnored => with_one_more(
                lists,
                (origin(), select(&[Tier::Three, Tier::Four]), stance())
                    .prop_map(|(origin, tier, side)| Evidence::new(origin, tier, side)),
            ),
            Self::SupportNeverHurts => with_one_more(lists, taking(Stance::Supports)),
            Self::ContradictionNeverHelps => with_one_more(lists, taking(Stance::Contradicts)),
        }
    }
}

fn with_one_more(
    lists: impl Strategy<Value = List> + 'static,
    piece: impl Strategy<Value = Evidence<u8>> + 'static,
) -> BoxedStrategy<(List, List)> {
    (lists, piece, any::<Index>())
        .prop_map(|(list, piece, place)| inserting(list, piece, place))
        .boxed()
}

fn inserting(before: List, piece: Evidence<u8>, place: Index) -> (List, List) {
    let mut after = before.clone();
    after.insert(place.index(before.len() + 1), piece);
    (before, after)
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::EveryInputIsGraded => "every input gets one grade",
            Self::OrderIsIrrelevant => "order is irrelevant",
            Self::EchoesAreIgnored => "an echo never changes a grade",
            Self::LowTiersAreIgnored => "Tier 3/4 never changes a grade",
            Self::SupportNeverHurts => "more support never hurts",
            Self::ContradictionNeverHelps => "more contradiction never helps",
        })
    }
}

/// Two lists of evidence whose grades break a law.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("broke \"{law}\": {finding}\n  before: {}\n  after:  {}", describe(.before), describe(.after))]
pub struct Violation {
    law: Law,
    finding: String,
    before: List,
    after: List,
}

impl Violation {
    /// The law that was broken.
    pub fn law(&self) -> Law {
        self.law
    }

    /// The evidence before the change.
    pub fn before(&self) -> &[Evidence<u8>] {
        &self.before
    }

    /// The evidence after it.
    pub fn after(&self) -> &[Evidence<u8>] {
        &self.after
    }
}

fn describe(list: &[Evidence<u8>]) -> String {
    let piece = |it: &Evidence<u8>| {
        format!(
            "origin {} (Tier {}) {}",
            it.origin(),
            it.tier(),
            it.stance()
        )
    };
    format!(
        "[{}]",
        list.iter().map(piece).collect::<Vec<_>>().join(", ")
    )
}
