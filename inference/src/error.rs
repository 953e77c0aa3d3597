use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// The result of fetching, loading or running a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be fetched, loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model is not cached, and the hub may not be asked.
    #[error("{model} is not in the model cache, and downloads are off")]
    Offline {
        /// The model's name on the hub.
        model: &'static str,
    },
    /// The hub was out of reach, refused, or stalled. The next attempt resumes the download.
    #[error("cannot download {url}: {reason}")]
    Download {
        /// The file's address.
        url: String,
        /// What went wrong.
        reason: String,
    },
    /// The hub sent something other than the pinned file. It was discarded.
    #[error("{url} does not match its pinned SHA-256 checksum")]
    Checksum {
        /// The file's address.
        url: String,
    },
    /// A file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A model's file is damaged, or describes a kind of model that this crate does not run.
    #[error("cannot load {}: {reason}", path.display())]
    InvalidModel {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The model's tokenizer failed on a text.
    #[error("cannot split the text into tokens: {reason}")]
    Tokenize {
        /// What the tokenizer said.
        reason: String,
    },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn invalid(path: &Path, reason: impl Display) -> Self {
        Self::InvalidModel {
            path: path.to_owned(),
            reason: reason.to_string(),
        }
    }
}
