use std::io;
use std::path::PathBuf;

use admiralty_core::Caveat;

/// Why a corpus cannot be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CorpusError {
    /// One of its paths is missing or out of reach.
    #[error("cannot open the corpus {}: {cause}", path.display())]
    Path {
        /// The path, as given.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Nothing in it could be read.
    #[error(
        "the corpus {} holds no readable document{}",
        listed(paths),
        first_of(skipped)
    )]
    Empty {
        /// Its paths, as given.
        paths: Vec<PathBuf>,
        /// What was in it, and why that was not read.
        skipped: Vec<Caveat>,
    },
    /// It has more documents than [`Limits::corpus_documents`](admiralty_core::Limits).
    #[error("the corpus holds more than the limit of {limit} documents (corpus_documents)")]
    TooLarge {
        /// The limit.
        limit: u64,
    },
    /// Its index cannot be written.
    #[error("cannot keep the corpus index in {}: {cause}", folder.display())]
    Index {
        /// Where the index belongs.
        folder: PathBuf,
        /// What went wrong.
        cause: String,
    },
}

fn listed(paths: &[PathBuf]) -> String {
    Vec::from_iter(paths.iter().map(|path| path.to_string_lossy())).join(", ")
}

fn first_of(skipped: &[Caveat]) -> String {
    match skipped {
        [] => String::new(),
        [only] => format!(": {only}"),
        [first, rest @ ..] => format!(": {first} (and {} more)", rest.len()),
    }
}
