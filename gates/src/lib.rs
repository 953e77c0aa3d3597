//! Quality gates for a research report: is it grounded, well sourced, complete and recent?
//!
//! ```
//! use admiralty_gates::{Groundedness, Remedy, Share};
//!
//! let claims_with_a_quote: Share = [true, true, false, true].into_iter().collect();
//! let outcome = Groundedness::default().evaluate(claims_with_a_quote);
//! assert_eq!(outcome.remedy(), Some(Remedy::SearchUngrounded));
//! ```
//!
//! Each gate is a small type that returns an [`Outcome`], and [`Thresholds::evaluate`] runs all
//! six. A failure is a value with a [`Remedy`], not an error, and a gate with nothing to measure
//! says so instead of passing. The gates see only counts and dates, today's included, so anyone
//! who has those can recompute the same outcomes later.
//!
//! [`PartialDate`] reads publication dates, and [`currency`] and [`authority`] score one source.

mod craap;
mod date;
mod freshness;
mod outcome;
mod share;
mod share_gates;
mod source_count;
mod spelling;
mod thresholds;

pub use craap::{Currency, authority, currency};
pub use date::PartialDate;
pub use freshness::Freshness;
pub use outcome::{Gate, Interval, Measure, Outcome, Remedy, Status};
pub use share::{RangeError, Share, Threshold};
pub use share_gates::{Corroboration, Coverage, Groundedness, SourceQuality};
pub use source_count::SourceCount;
pub use spelling::{DateError, DateErrorKind};
pub use thresholds::{Inputs, Thresholds};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
