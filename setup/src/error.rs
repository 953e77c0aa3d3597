use std::io;
use std::path::{Path, PathBuf};

use admiralty_core::{Limits, PortError, read_text_within};
use admiralty_llm::NameError;
use admiralty_pipeline::RunError;
use admiralty_retrieval::CorpusError;
use admiralty_store::StoreError;

/// Why the ports could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum SetupError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    Invalid { path: PathBuf, cause: String },
    #[error("cannot find the home folder: set {0}")]
    NoHome(&'static str),
    #[error(
        "there is nothing to search, as {0}: give documents with --corpus, or name a service with --search"
    )]
    NoSources(String),
    #[error("{name:?} is not a service: use {known} or none")]
    UnknownService { name: String, known: String },
    #[error("{setting}: {cause}")]
    UnknownModel { setting: String, cause: NameError },
    #[error(
        "{0} is the writer, so the second judge must be another model: change JUDGE_MODEL or roles.judge"
    )]
    JudgeIsWriter(String),
    #[error(
        ".env gives {0} a base URL, but its key comes from elsewhere and is not sent there: set both in one place"
    )]
    Redirected(String),
    #[error("{} has been edited: run it with --plan, or replace it with --force", .0.display())]
    EditedPlan(PathBuf),
    #[error(
        "the documents have changed since run {0} began, and their earlier index is gone: run its plan again with --plan"
    )]
    DocumentsChanged(admiralty_core::RunId),
    #[error("--offline forbids every connection")]
    Offline,
    #[error(transparent)]
    Port(#[from] PortError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error(transparent)]
    Plan(#[from] RunError),
}

/// Reads a user's file and parses it, naming the file in either error.
pub(crate) fn parse_file<T, E: ToString>(
    path: &Path,
    limits: &Limits,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T, SetupError> {
    let text =
        read_text_within(path, limits.file_bytes).map_err(|cause| SetupError::Unreadable {
            path: path.to_owned(),
            cause,
        })?;
    parse(&text).map_err(|cause| SetupError::Invalid {
        path: path.to_owned(),
        cause: cause.to_string(),
    })
}
