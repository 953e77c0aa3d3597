//! Proptest strategies for this crate's types.
//!
//! ```
//! use admiralty::{Counts, strategies};
//! use proptest::prelude::*;
//!
//! proptest!(|(evidence in strategies::evidence_list())| {
//!     prop_assert!(Counts::from_evidence(&evidence).support() as usize <= evidence.len());
//! });
//! ```

use std::num::NonZeroU32;

use proptest::{collection::vec, prelude::*, sample::select};

use crate::{Cascade, Counts, Credibility, Evidence, Rating, Reliability, Stance, Tier};

/// Any tier.
pub fn tier() -> impl Strategy<Value = Tier> {
    select(&Tier::ALL)
}

/// Any letter.
pub fn reliability() -> impl Strategy<Value = Reliability> {
    select(&Reliability::ALL)
}

/// Any credibility.
pub fn credibility() -> impl Strategy<Value = Credibility> {
    select(&Credibility::ALL)
}

/// Any rating.
pub fn rating() -> impl Strategy<Value = Rating> {
    (reliability(), credibility()).prop_map(|(letter, number)| Rating::new(letter, number))
}

/// Either stance, with support twice as likely so that uncontested claims are common.
pub fn stance() -> impl Strategy<Value = Stance> {
    prop_oneof![2 => Just(Stance::Supports), 1 => Just(Stance::Contradicts)]
}

/// One of a few origins, so that a list often repeats one.
pub fn origin() -> impl Strategy<Value = u8> {
    0..8u8
}

/// One piece of evidence.
pub fn evidence() -> impl Strategy<Value = Evidence<u8>> {
    (origin(), tier(), stance())
        .prop_map(|(origin, tier, stance)| Evidence::new(origin, tier, stance))
}

/// Up to twelve pieces of evidence, or none.
pub fn evidence_list() -> impl Strategy<Value = Vec<Evidence<u8>>> {
    vec(evidence(), 0..=12)
}

/// Valid counts, small enough to fall on both sides of every rule.
pub fn counts() -> impl Strategy<Value = Counts> {
    evidence_list().prop_map(Counts::from_evidence)
}

/// A cascade that confirms at one to five origins.
pub fn cascade() -> impl Strategy<Value = Cascade> {
    (0..5u32).prop_map(|extra| Cascade::new(NonZeroU32::MIN.saturating_add(extra)))
}
