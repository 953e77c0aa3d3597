use std::path::{Path, PathBuf};

use admiralty_core::PortError;
use rusqlite::ErrorCode;

/// Why a store cannot be used. Its files are left as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// A later release wrote it.
    #[error(
        "the store {} has version {found}, and this release reads only up to {supported}; \
         upgrade, or use another folder",
        path.display()
    )]
    Newer {
        /// The database.
        path: PathBuf,
        /// Its schema version.
        found: u32,
        /// The latest version that this release knows.
        supported: u32,
    },
    /// It is corrupt, or is not a store.
    #[error("the store {} is damaged: {cause}; restore it, or move it away to start afresh", path.display())]
    Damaged {
        /// The database.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Another process held it for too long.
    #[error("the store {} is locked by another process", path.display())]
    Busy {
        /// The database.
        path: PathBuf,
    },
    /// It cannot be read or written, as when the disk is full.
    #[error("cannot use the store {}: {cause}", path.display())]
    Unavailable {
        /// The database or its folder.
        path: PathBuf,
        /// What the system said.
        cause: String,
    },
}

impl StoreError {
    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn unavailable(path: &Path, cause: impl ToString) -> Self {
        Self::Unavailable {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn of_sqlite(path: &Path, error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::damaged(path, error)
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy {
                path: path.to_owned(),
            },
            _ => Self::unavailable(path, error),
        }
    }
}

impl From<StoreError> for PortError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Busy { .. } => Self::transient(error),
            _ => Self::permanent(error),
        }
    }
}
