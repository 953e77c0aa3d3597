//! From a URL to its canonical form, publisher and tier.

mod profile;

pub use profile::{ParseProfileError, Profile};
