//! The user's own files, as a retriever.

pub(crate) mod bm25;
mod cross_language;
mod error;
mod files;
mod index;
mod intake;
mod passages;
mod refresh;
mod schema;
mod script;
pub(crate) mod terms;
mod top;
mod upkeep;
mod vector_cache;

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use admiralty_core::internal::{USUAL_DAMPING, fuse};
use admiralty_core::{
    Caveat, ContentHash, Corpora, Document, Embedder, FileCounts, Limits, PortError, Tier, blocking,
};
use async_trait::async_trait;

use crate::{Hit, Query, Retriever};
use admiralty_core::retrieval::PassageHit;
use cross_language::CrossLanguage;
pub use error::CorpusError;
use files::Listing;
use index::Index;
use intake::Rules;
pub use refresh::Indexing;
use refresh::{RefreshError, refresh};
use top::Ranked;

/// Raise it with any change to the readers, the terms, the schema or the files beside the index.
/// It is part of the index's folder name, so releases never read each other's.
const INDEX_VERSION: u32 = 3;

/// Files in any format that [`Reader`](crate::Reader) reads, searched passage by passage, by BM25, through an index that is kept on disk.
///
/// ```
/// use admiralty_core::{Corpora, Limits};
/// use admiralty_retrieval::{Corpus, Query, Retriever};
///
/// # #[tokio::main]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let (notes, indexes) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// # let notes = notes.path().to_owned();
/// std::fs::write(notes.join("tides.md"), "# Tides\n\nThe barrier closed twice in March.")?;
/// let mut corpora = Corpora::default();
/// corpora.paths.push(notes);
///
/// let corpus = Corpus::open(&corpora, &indexes, &Limits::default())?;
/// let hits = corpus.search(&Query::new("When did the barrier close?", 10)).await?;
/// assert_eq!(hits[0].document.url, "corpus:tides.md");
/// # Ok(())
/// # }
/// ```
pub struct Corpus {
    index: Arc<Index>,
    folder: PathBuf,
    version: ContentHash,
    tier: Option<Tier>,
    caveats: Vec<Caveat>,
    counts: FileCounts,
    cross_language: Option<CrossLanguage>,
    passage_limit: usize,
}

impl Corpus {
    /// Opens the files and folders of `corpora`, reading only what its index under `index_root` lacks.
    ///
    /// It blocks, also while another process indexes the same corpus. Searches see the files as
    /// they are now. What cannot be read is skipped, and named by [`Retriever::caveats`].
    pub fn open(
        corpora: &Corpora,
        index_root: impl AsRef<Path>,
        limits: &Limits,
    ) -> Result<Self, CorpusError> {
        Self::open_with(corpora, index_root, limits, &Indexing::default())
    }

    /// As [`open`](Self::open), with progress and a limit on time.
    #[doc(hidden)]
    pub fn open_with(
        corpora: &Corpora,
        index_root: impl AsRef<Path>,
        limits: &Limits,
        indexing: &Indexing,
    ) -> Result<Self, CorpusError> {
        let Listing {
            identity,
            files,
            skipped: mut caveats,
        } = Listing::of(&corpora.paths, index_root.as_ref())?;
        let empty = |skipped| CorpusError::Empty {
            paths: corpora.paths.clone(),
            skipped,
        };
        if files.is_empty() && indexing.version.is_none() {
            return Err(empty(caveats));
        }

        let folder = index_root
            .as_ref()
            .join(format!("{identity:.16}-v{INDEX_VERSION}"));
        let failed = |error| match error {
            RefreshError::TooLarge => CorpusError::TooLarge {
                limit: limits.corpus_documents,
            },
            _ => CorpusError::Index {
                folder: folder.clone(),
                cause: error.to_string(),
            },
        };
        let rules = Rules {
            file_bytes: limits.file_bytes,
            parse_seconds: limits.parse_seconds,
            markup_complexity: limits.markup_complexity,
            tier_given: corpora.tier.is_some(),
            reads_scans: admiralty_read::reads_scans(),
        };
        let (searcher, manifest) =
            refresh(&folder, &files, rules, limits.corpus_documents, indexing).map_err(failed)?;
        let index = Index::new(searcher, &manifest).map_err(|error| failed(error.into()))?;
        let (mut counts, version) = (FileCounts::default(), manifest.version());
        counts.indexed = manifest
            .files
            .values()
            .filter(|entry| entry.documents > 0)
            .count();
        counts.unreadable = caveats.len() + manifest.files.len() - counts.indexed;
        caveats.splice(
            ..0,
            manifest.files.into_values().flat_map(|entry| entry.caveats),
        );
        if index.documents() == 0 {
            return Err(empty(caveats));
        }
        Ok(Self {
            index: Arc::new(index),
            folder,
            version,
            tier: corpora.tier,
            caveats,
            counts,
            cross_language: None,
            passage_limit: limits.embedded_passages,
        })
    }

    /// Also finds documents that are in another script than the query, by their meaning.
    ///
    /// The embedder, which must be multilingual, is first called when a search meets such documents
    /// and they hold over 1% of the corpus's text.
    /// If it fails, searches go on by words alone and a caveat says so.
    #[must_use]
    pub fn with_embedder(mut self, embedder: Arc<dyn Embedder>) -> Self {
        self.cross_language = Some(CrossLanguage::new(embedder, &self.folder));
        self
    }

    /// How many documents it holds.
    pub fn documents(&self) -> u64 {
        self.index.documents()
    }

    /// The documents whose URL `is_wanted`. It reads every one, and blocks.
    pub fn documents_where(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Document>, CorpusError> {
        self.documents_that(|document| is_wanted(&document.url))
    }

    /// The documents that are wanted. It reads every one, and blocks.
    #[doc(hidden)]
    pub fn documents_that(
        &self,
        is_wanted: impl Fn(&Document) -> bool,
    ) -> Result<Vec<Document>, CorpusError> {
        let mut wanted = Vec::new();
        for address in self.index.addresses() {
            let failed = |error: tantivy::TantivyError| CorpusError::Index {
                folder: self.folder.clone(),
                cause: error.to_string(),
            };
            let mut document = self.index.document(address).map_err(failed)?;
            document.tier = self.tier.or(document.tier);
            wanted.extend(Some(document).filter(&is_wanted));
        }
        Ok(wanted)
    }

    /// Whether a search for `text` would call an embedder, so that a plan can name the model.
    pub fn needs_embedder(&self, text: &str) -> bool {
        self.index.script_to_cross_from(text).is_some()
    }

    /// Ranks the documents for `query`, and makes a result of each with `load`.
    async fn find<T: Send + 'static>(
        &self,
        query: &Query,
        load: impl Fn(&Index, Ranked) -> tantivy::Result<T> + Send + 'static,
    ) -> Result<Vec<T>, PortError> {
        let by_meaning = match &self.cross_language {
            Some(cross_language) => {
                cross_language
                    .search(&self.index, query, self.passage_limit)
                    .await
            }
            None => Vec::new(),
        };
        let (index, query, folder) = (Arc::clone(&self.index), query.clone(), self.folder.clone());
        blocking(move || {
            let damaged = |error| {
                PortError::Permanent(format!(
                    "cannot read the index {}; delete it: {error}",
                    folder.display()
                ))
            };
            let rankings = [index.search(&query).map_err(damaged)?, by_meaning];
            // So that a tie goes to the match by words, wherever the index keeps it.
            let met = rankings.concat().into_iter().enumerate().rev();
            let first_met: HashMap<_, _> = met.map(|(at, found)| (found.place, at)).collect();
            let ranking = fuse(rankings, USUAL_DAMPING, |found| first_met.get(&found.place));
            let best = ranking.into_iter().take(query.limit);
            best.map(|found| load(&index, found).map_err(damaged))
                .collect()
        })
        .await
    }
}

#[async_trait]
impl Retriever for Corpus {
    fn name(&self) -> &str {
        "corpus"
    }

    fn is_local(&self) -> bool {
        true
    }

    fn caveats(&self) -> Vec<Caveat> {
        self.caveats
            .iter()
            .cloned()
            .chain(self.cross_language.iter().flat_map(CrossLanguage::caveats))
            .collect()
    }

    fn version(&self) -> Option<ContentHash> {
        Some(self.version)
    }

    fn files(&self) -> Option<FileCounts> {
        Some(self.counts)
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        let tier = self.tier;
        let load =
            move |index: &Index, found: Ranked| Ok(hit(index.document(found.address)?, tier));
        self.find(query, load).await
    }

    async fn search_passages(&self, query: &Query) -> Result<Vec<PassageHit>, PortError> {
        let tier = self.tier;
        let load = move |index: &Index, found: Ranked| {
            let (document, snapshot) = index.snapshot(&found)?;
            Ok(PassageHit {
                hit: hit(document, tier),
                snapshot,
                matches: found.matches,
            })
        };
        self.find(query, load).await
    }
}

/// The tier that the user gave the corpus overrules a document's own.
fn hit(mut document: Document, tier: Option<Tier>) -> Hit {
    document.tier = tier.or(document.tier);
    document.into()
}

impl fmt::Debug for Corpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Corpus")
            .field("folder", &self.folder)
            .field("documents", &self.documents())
            .finish_non_exhaustive()
    }
}
