//! Quality gates for a research report.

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
