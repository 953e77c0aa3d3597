//! What a re-check finds.

use std::fmt;

use admiralty_core::SourceId;
use admiralty_gates::Outcome;
use serde::Serialize;

use crate::Artifact;
use crate::records::ClaimRecord;
use crate::text::{flatten, joined};

/// The result of re-checking a run.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whose format the files are in.
    pub format: Format,
    /// How many claims were checked.
    pub claims: usize,
    /// How many sources were checked.
    pub sources: usize,
    /// How many quotes were held against their snapshots.
    pub quotes: usize,
    /// What is wrong.
    pub faults: Vec<Fault>,
    /// What could not be checked.
    pub skipped: Vec<Skipped>,
    /// The gates, worked out anew. One that failed is no fault if the report says so.
    pub gates: Vec<Outcome>,
}

impl Verification {
    /// Whether no fault was found. Some checks may still have been skipped.
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }

    pub(super) fn new() -> Self {
        Self {
            format: Format::Admiralty,
            claims: 0,
            sources: 0,
            quotes: 0,
            faults: Vec::new(),
            skipped: Vec::new(),
            gates: Vec::new(),
        }
    }

    pub(super) fn fault(&mut self, kind: FaultKind, file: Artifact, detail: impl AsRef<str>) {
        self.faults
            .push(Fault::new(kind, file, None, detail.as_ref()));
    }

    pub(super) fn claim_fault(
        &mut self,
        kind: FaultKind,
        claim: &ClaimRecord,
        detail: impl fmt::Display,
    ) {
        self.fault(
            kind,
            Artifact::Evidence,
            format!("{}: {detail}", claim.claim_id),
        );
    }

    pub(super) fn line_fault(&mut self, kind: FaultKind, line: usize, detail: impl AsRef<str>) {
        self.faults.push(Fault::new(
            kind,
            Artifact::Report,
            Some(line),
            detail.as_ref(),
        ));
    }
}

/// Whose format a run is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Ours.
    Admiralty,
    /// That of the hashbulla/deep-research skill, which has no snapshots and no claim ids in its report.
    Skill,
}

/// One thing that is wrong with a run's files. It prints on one line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Which check failed.
    pub kind: FaultKind,
    /// In which file.
    pub file: Artifact,
    /// On which line, from 1, where one applies.
    pub line: Option<usize>,
    /// What is wrong, naming the claim or the source.
    pub detail: String,
}

impl Fault {
    /// The detail quotes the files, and is flattened because it is likely to reach a terminal.
    fn new(kind: FaultKind, file: Artifact, line: Option<usize>, detail: &str) -> Self {
        Self {
            kind,
            file,
            line,
            detail: flatten(detail),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.detail),
            None => write!(f, "{}: {}", self.file, self.detail),
        }
    }
}

/// The check that a [`Fault`] failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// A file or a field is missing or cannot be read, or an id is used twice.
    Malformed,
    /// A grade or a label is not the one that the cascade gives.
    Grade,
    /// A count is not the one that the sources give.
    Count,
    /// A claim is missing from its section, or stands in another.
    Routing,
    /// A source is cited but not listed.
    UnknownSource,
    /// An origin is counted twice on a side, or a source is on both.
    Independence,
    /// A source has a part that its tier does not allow.
    Tier,
    /// A quote is missing, too long, or not in its source.
    Quote,
    /// A stored snapshot does not have the hash that it is stored under.
    Snapshot,
    /// A footnote is missing, or disagrees with the evidence or the sources.
    Footnote,
    /// A gate is not reported as it comes out.
    Gate,
    /// The report says something that no claim stands behind.
    Sentence,
    /// A file has changed since it was published.
    Edited,
}

/// A check that could not be made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "check", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Skipped {
    /// The store lacks snapshots, so quotes from these sources were not looked up.
    #[non_exhaustive]
    Snapshots {
        /// The sources without one.
        sources: Vec<SourceId>,
    },
    /// The skill's format has no snapshots to hold quotes against.
    Quotes,
    /// The skill's report does not tie its sentences to claims.
    Sentences,
    /// The skill's format names no origins, so independence is taken as recorded.
    Independence,
    /// The skill's report gives its gates in prose, so they are worked out but not compared.
    ReportedGates,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Snapshots { sources } => {
                write!(
                    f,
                    "quotes from {}: the store lacks their snapshots",
                    joined(sources, ", ")
                )
            }
            Self::Quotes => f.write_str("quotes: the skill's format has no snapshots"),
            Self::Sentences => {
                f.write_str("sentences: the skill's report does not tie them to claims")
            }
            Self::Independence => f.write_str("tiers and independence: they are taken as recorded"),
            Self::ReportedGates => f.write_str(
                "reported gates: they are worked out anew, but not compared with the prose",
            ),
        }
    }
}
