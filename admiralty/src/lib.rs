//! Grade sources and claims by the NATO Admiralty rules, and say why.

mod cascade;
mod credibility;
mod error;
mod evidence;
mod rating;
mod reliability;
mod tier;

pub use cascade::{Cascade, Grade, Raise, Rule};
pub use credibility::Credibility;
pub use error::{CountsError, ParseError};
pub use evidence::{Counts, Evidence, Stance};
pub use rating::Rating;
pub use reliability::Reliability;
pub use tier::Tier;
