use std::fmt;

use admiralty_core::internal::file_names;
use serde::{Serialize, Serializer};

/// One of the four files of a run. It prints and serialises as its file name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Artifact {
    /// `research-plan.md`
    Plan,
    /// `research-report.md`
    Report,
    /// `research-sources.json`
    Sources,
    /// `research-evidence.json`
    Evidence,
}

impl Artifact {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Plan, Self::Report, Self::Sources, Self::Evidence];

    /// Its name in the output folder.
    pub const fn file_name(self) -> &'static str {
        match self {
            Self::Plan => file_names::PLAN,
            Self::Report => file_names::REPORT,
            Self::Sources => file_names::SOURCES,
            Self::Evidence => file_names::EVIDENCE,
        }
    }
}

impl fmt::Display for Artifact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.file_name())
    }
}

impl Serialize for Artifact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
