//! Re-checks a finished run from its files.

mod findings;

use std::collections::BTreeSet;
use std::path::Path;

use admiralty_core::ContentHash;
pub use findings::{Fault, FaultKind, Format, Skipped, Verification};

/// Why a folder cannot be checked at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// This build cannot read runs.
    #[error("this build cannot read runs")]
    Unsupported,
}

/// A finished run, as its files have it.
#[derive(Debug, Clone)]
pub struct Filed(std::convert::Infallible);

impl Filed {
    /// Reads the run in `dir`.
    pub fn read(_dir: impl AsRef<Path>) -> Result<Self, ReadError> {
        Err(ReadError::Unsupported)
    }

    /// The snapshots that [`verify`](Self::verify) will ask for.
    pub fn snapshots(&self) -> BTreeSet<ContentHash> {
        match self.0 {}
    }

    /// Makes every check. `lookup` gives a snapshot's text, or `None` if the store lacks it.
    pub fn verify(&self, _lookup: impl FnMut(ContentHash) -> Option<String>) -> Verification {
        match self.0 {}
    }
}

fn listed(items: &[impl ToString]) -> String {
    items
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}
