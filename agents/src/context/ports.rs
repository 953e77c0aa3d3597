use std::fmt;
use std::sync::Arc;

use admiralty_core::retrieval::{Directory, Fetcher, Method, Retractions, Retriever};
use admiralty_core::snapshot::Snapshot;
use admiralty_core::{
    BlobStore, Caveat, Embedder, FileCounts, FindingStore, MemoryBlobs, MemoryFindings, ModelUse,
    PortError, Source,
};
use admiralty_evidence::{AnswerReader, Judge, LexicalReranker, Reranker, VerbatimJudge};
use admiralty_llm::Router;
use admiralty_tier_registry::Registry;
use serde::{Deserialize, Serialize};

use crate::context::cache::KnowledgeCache;
use crate::data::source_text::{SourceText, Texts};

/// Everything outside that a run works with.
///
/// The default has no retriever, keeps blobs in memory, and matches words in place of models.
#[derive(Clone)]
#[non_exhaustive]
pub struct Ports {
    /// Where to search. Each has a name of its own.
    pub retrievers: Vec<Arc<dyn Retriever>>,
    /// Takes over a search that a retriever fails at.
    pub standby: Option<Arc<dyn Retriever>>,
    /// Read the pages that searches point to. Each gets those that the one before failed on.
    pub fetchers: Vec<Arc<dyn Fetcher>>,
    /// Know the subjects' own sites.
    pub directories: Vec<Arc<dyn Directory>>,
    /// Knows which papers are retracted.
    pub retractions: Option<Arc<dyn Retractions>>,
    /// Says what a source makes of a claim.
    pub judge: Arc<dyn Judge>,
    /// Says how well a passage answers a question.
    pub reranker: Arc<dyn Reranker>,
    /// Says which words of a passage answer a question, and whether any do. Without one, rules decide.
    pub reader: Option<Arc<dyn AnswerReader>>,
    /// Serves memory, and finds the passages that a language model is shown. Without one, words are matched.
    pub embedder: Option<Arc<dyn Embedder>>,
    /// The language model of each role. A role without one works by rule.
    pub language_models: Router,
    /// Keeps the sources' texts, and what one step hands to the next.
    pub blobs: Arc<dyn BlobStore>,
    /// Keeps each run's memory.
    pub findings: Arc<dyn FindingStore>,
    /// Grades URLs.
    pub registry: Registry,
    /// What was asked for and could not be set up, for the report.
    pub shortfalls: Vec<Caveat>,
    texts: Arc<Texts>,
    pub(crate) knowledge: Arc<KnowledgeCache>,
}

impl Default for Ports {
    fn default() -> Self {
        Self {
            retrievers: Vec::new(),
            standby: None,
            fetchers: Vec::new(),
            directories: Vec::new(),
            retractions: None,
            shortfalls: Vec::new(),
            texts: Arc::default(),
            knowledge: Arc::default(),
            judge: Arc::new(VerbatimJudge),
            reranker: Arc::new(LexicalReranker),
            reader: None,
            embedder: None,
            language_models: Router::default(),
            blobs: Arc::new(MemoryBlobs::default()),
            findings: Arc::new(MemoryFindings::default()),
            registry: Registry::builtin(),
        }
    }
}

/// What the ports had used and done without when a step ended. It is kept with each result,
/// since the process that ends a run may not be the one that began it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub(crate) models: Vec<ModelUse>,
    pub(crate) caveats: Vec<Caveat>,
    pub(crate) files: Option<FileCounts>,
}

impl Usage {
    pub(crate) fn add(&mut self, more: Self) {
        self.models.extend(more.models);
        self.caveats.extend(more.caveats);
        self.files = self.files.max(more.files);
    }
}

impl Ports {
    /// What they have used and done without so far.
    #[doc(hidden)]
    pub fn usage(&self) -> Usage {
        Usage {
            models: self.models(),
            caveats: self.caveats(),
            files: self.files(),
        }
    }

    /// Keeps a source's text.
    pub(crate) async fn save_text(&self, snapshot: Arc<Snapshot>) -> Result<(), PortError> {
        self.texts.save(&*self.blobs, snapshot).await
    }

    pub(crate) async fn text(&self, source: &Source) -> Result<Arc<SourceText>, PortError> {
        self.texts.load(&*self.blobs, source).await
    }

    /// The models that the judge, the reranker and the reader have used so far.
    pub(crate) fn models(&self) -> Vec<ModelUse> {
        let reading = self.reader.as_ref().map(|reader| reader.models());
        sorted_once(
            [
                self.judge.models(),
                self.reranker.models(),
                reading.unwrap_or_default(),
            ]
            .concat(),
        )
    }

    /// The files that the retrievers hold, if any is made of files.
    fn files(&self) -> Option<FileCounts> {
        let counts = self
            .retrievers
            .iter()
            .filter_map(|retriever| retriever.files());
        counts.reduce(|mut all, more| {
            all.indexed += more.indexed;
            all.unreadable += more.unreadable;
            all
        })
    }

    pub(crate) fn retriever(&self, name: &str) -> Result<&dyn Retriever, PortError> {
        let named = self
            .retrievers
            .iter()
            .find(|retriever| retriever.name() == name);
        let missing =
            || PortError::Permanent(format!("the run searches {name}, which is not set up"));
        named.map(|retriever| &**retriever).ok_or_else(missing)
    }

    /// The retrievers that can search in this way.
    pub(crate) fn offering<'a>(
        &'a self,
        method: &'a Method,
    ) -> impl Iterator<Item = &'a dyn Retriever> {
        let retrievers = self.retrievers.iter().map(|retriever| &**retriever);
        retrievers.filter(|retriever| retriever.offers(method))
    }

    /// What the ports have had to skip or do without so far.
    pub fn caveats(&self) -> Vec<Caveat> {
        let skipped = self
            .retrievers
            .iter()
            .flat_map(|retriever| retriever.caveats());
        sorted_once(
            skipped
                .chain(self.shortfalls.clone())
                .chain(self.judge.caveats())
                .chain(self.reranker.caveats())
                .chain(self.reader.iter().flat_map(|reader| reader.caveats()))
                .collect(),
        )
    }
}

pub(crate) fn sorted_once<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items.dedup();
    items
}

impl fmt::Debug for Ports {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self
            .retrievers
            .iter()
            .map(|retriever| retriever.name())
            .collect();
        f.debug_struct("Ports")
            .field("retrievers", &names)
            .finish_non_exhaustive()
    }
}
