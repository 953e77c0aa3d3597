//! Grade sources and claims by the NATO Admiralty rules, and say why.
//!
//! ```
//! use admiralty::{Cascade, Counts, Evidence, Stance::Supports, Tier};
//!
//! let copies = [Evidence::new("one wire story", Tier::Two, Supports); 40];
//! let grade = Cascade::default().grade(Counts::from_evidence(copies));
//! assert_eq!(grade.credibility().label(), "POSSIBLY TRUE");
//! ```
//!
//! A [`Rating`] such as `B2` joins two judgements. The letter, [`Reliability`], is about the source
//! and follows from its [`Tier`]. The number, [`Credibility`], is about the claim, and the
//! [`Cascade`] derives it from the [`Evidence`] on each side.
//!
//! The cascade counts origins, not sources, because repeating a story is free. It is a short list
//! of rules, not a weighted score, so that each [`Grade`] can name the [`Rule`] behind it and the
//! [`Raise`] that would improve it, and a reader can check both by hand. The price is coarseness:
//! a grade measures corroboration, not the quality of a study.
//!
//! # Features
//!
//! - `serde`: tiers and credibilities are stored as numbers, ratings as strings.
//! - `proptest`: the modules `strategies` and `laws`, for testing grading rules of your own.

mod cascade;
mod credibility;
mod error;
mod evidence;
mod rating;
mod reliability;
mod tier;

#[cfg(feature = "proptest")]
pub mod laws;
#[cfg(feature = "proptest")]
pub mod strategies;

pub use cascade::{Cascade, Grade, Raise, Rule};
pub use credibility::Credibility;
pub use error::{CountsError, ParseError};
pub use evidence::{Counts, Evidence, Stance};
pub use rating::Rating;
pub use reliability::Reliability;
pub use tier::Tier;

#[cfg(all(doctest, feature = "proptest"))]
#[doc = include_str!("../README.md")]
struct Readme;
