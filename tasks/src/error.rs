use std::io;
use std::path::PathBuf;

use admiralty_artifacts::{ExportError, ReadError};
use admiralty_core::{Caveat, PlanError, PortError};
use admiralty_retrieval::LineError;
use admiralty_tier_registry::PatternError;

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum TaskError {
    /// A report cites so much that it cannot be audited.
    #[error(
        "the report's citations, written out for each sentence, are larger than the limit of {0} bytes (page_bytes)"
    )]
    TooManyCitations(u64),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}, line {line}: {cause}", path.display())]
    BadLine {
        path: PathBuf,
        line: u64,
        cause: LineError,
    },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    Invalid { path: PathBuf, cause: String },
    #[error("{}", match references {
        0 => "the report has no citations, so there is nothing to check".to_owned(),
        count => format!("the report lists {count} references, but has no citations that tie one to a sentence"),
    })]
    NoCitations { references: usize },
    #[error(transparent)]
    Run(#[from] admiralty_pipeline::RunError),
    #[error("{} has no lines", .0.display())]
    NoLines(PathBuf),
    #[error("no source could be reached: {0}")]
    SourcesDown(Caveat),
    #[error(transparent)]
    Question(#[from] PlanError),
    #[error(transparent)]
    Hosts(#[from] PatternError),
    #[error(transparent)]
    Artifacts(#[from] ReadError),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error(
        "a PDF needs Chromium, Chrome or Edge, and none was found: install one, or export html and print that"
    )]
    NoBrowser,
    #[error("{} could not print the report: {cause}", browser.display())]
    NotPrinted { browser: PathBuf, cause: String },
    #[error(transparent)]
    Port(#[from] PortError),
}
