//! The judge, reranker, reader and embedder that run on this machine's CPU.

mod cache;
pub mod fitting;
mod judge;
mod logit_file;
mod pool;
mod reader;
mod reading;
mod scoring;
mod shortlist;
mod specifics;

use std::path::PathBuf;
use std::sync::Arc;

use admiralty_core::{Caveat, Embedder, Language, ModelUse, PortError};
use admiralty_inference::{Hub, Model};
use async_trait::async_trait;

use crate::index::distinct_terms;
use crate::rerank::share_of_terms;
use crate::text::{Facts, is_english};
use crate::{AnswerReader, Judge, Reranker};
use judge::LocalJudge;
use pool::{ModelPool, Models, Origin};
use reader::LocalReader;
use scoring::sigmoid;

/// The share of an English query's terms that a foreign passage needs before a model is fetched to
/// read it, unless it holds one of the query's names.
const FOREIGN_PASSAGE_FLOOR: f32 = 0.6;

/// Hands out a judge, a reranker, a reader and an embedder that share their models.
///
/// A model is fetched and loaded when it is first needed, off the async executor. One that cannot
/// be had is tried once: words are then matched in its place, and `caveats` says so.
///
/// ```no_run
/// use admiralty_evidence::{Hub, LocalModels, Passage};
///
/// # async fn example() -> Result<(), admiralty_core::PortError> {
/// let judge = LocalModels::new(Hub::new("model-cache")).judge();
/// let page = Passage::new("Traffic first crossed the bridge in 1932.");
/// let verdicts = judge.judge("The bridge opened in 1932.", &[page]).await?;
/// println!("{:?}", verdicts[0].stance());
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct LocalModels {
    pool: Arc<ModelPool>,
    has_second_opinion: bool,
}

impl LocalModels {
    /// Takes models from the hub's cache, and downloads those that it lacks.
    pub fn new(hub: Hub) -> Self {
        Self {
            pool: Arc::new(ModelPool::new(Origin::Hub(hub))),
            has_second_opinion: true,
        }
    }

    /// Takes models from `folder` and downloads nothing.
    ///
    /// Each has a subfolder with its name on the hub, with or without the owner:
    /// `cross-encoder/ms-marco-MiniLM-L6-v2` or `ms-marco-MiniLM-L6-v2`.
    pub fn from_folder(folder: impl Into<PathBuf>) -> Self {
        Self {
            pool: Arc::new(ModelPool::new(Origin::Folder(folder.into()))),
            has_second_opinion: true,
        }
    }

    /// Whether the judge may ask a larger model about a contradiction of which it is not sure. It
    /// may by default, and that model is then fetched when it is first needed.
    #[must_use]
    pub fn with_second_opinion(self, has_second_opinion: bool) -> Self {
        Self {
            has_second_opinion,
            ..self
        }
    }

    /// Keeps the judge's and the reranker's scores in `file`, so that a later process need not work
    /// them out again. Nothing is kept if its folder is missing, or for models [from a folder](Self::from_folder).
    #[must_use]
    pub fn remembering_in(self, file: impl Into<PathBuf>) -> Self {
        self.pool.remember_in(file.into());
        self
    }

    /// A judge that weighs an entailment model's reading against exact checks of figures, dates and names.
    pub fn judge(&self) -> Arc<dyn Judge> {
        Arc::new(LocalJudge {
            pool: self.pool.clone(),
            has_second_opinion: self.has_second_opinion,
        })
    }

    /// A reranker whose score is the sigmoid of a cross-encoder's logit.
    pub fn reranker(&self) -> Arc<dyn Reranker> {
        Arc::new(LocalReranker(self.pool.clone()))
    }

    /// A reader of English questions. It has no fallback: without its model it can read nothing.
    pub fn reader(&self) -> Arc<dyn AnswerReader> {
        Arc::new(LocalReader(self.pool.clone()))
    }

    /// An embedder that works across languages. It has no fallback: without its model it fails.
    pub fn embedder(&self) -> Arc<dyn Embedder> {
        self.embedder_of(Model::MultilingualEmbedder)
    }

    /// The smallest embedder that reads `language`. It has no fallback either.
    pub fn embedder_for(&self, language: Language) -> Arc<dyn Embedder> {
        self.embedder_of(embedder_model(language))
    }

    fn embedder_of(&self, model: Model) -> Arc<dyn Embedder> {
        Arc::new(LocalEmbedder {
            model,
            pool: self.pool.clone(),
            name: format!("{}@{}", model.name(), model.revision()),
        })
    }

    /// The models that a run on sources in one language will use, with what must still be downloaded.
    pub fn expected(&self, language: Language) -> Vec<ModelUse> {
        models_for(language)
            .map(|model| self.pool.expected(model))
            .collect()
    }

    /// Downloads those of them that the cache lacks, and says how much of each that was.
    pub async fn fetch(&self, language: Language) -> Result<Vec<ModelUse>, PortError> {
        let mut fetched = Vec::new();
        let second_opinion = (self.has_second_opinion && language == Language::English)
            .then_some(Model::LargeEnglishNli);
        for model in models_for(language).chain(second_opinion) {
            fetched.push(self.pool.fetch(model).await?);
        }
        Ok(fetched)
    }

    /// The same for sources in another script than the question, which may need every model.
    pub fn expected_across_languages(&self) -> Vec<ModelUse> {
        [
            self.expected(Language::English),
            self.expected(Language::Chinese),
        ]
        .concat()
    }
}

fn models_for(language: Language) -> impl Iterator<Item = Model> {
    let is_english = language == Language::English;
    let Models { judge, reranker } = Models::for_english(is_english);
    [judge, reranker, embedder_model(language)]
        .into_iter()
        .chain(is_english.then_some(Model::EnglishReader))
}

fn embedder_model(language: Language) -> Model {
    if language == Language::English {
        Model::EnglishEmbedder
    } else {
        Model::MultilingualEmbedder
    }
}

impl std::fmt::Debug for LocalModels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LocalModels").finish_non_exhaustive()
    }
}

struct LocalReranker(Arc<ModelPool>);

impl LocalReranker {
    const MODELS: [Model; 2] = [Model::EnglishReranker, Model::MultilingualReranker];
}

#[async_trait]
impl Reranker for LocalReranker {
    async fn rerank(&self, query: &str, passages: &[&str]) -> Result<Vec<f32>, PortError> {
        let (wanted, is_english_query) = (distinct_terms(query), is_english(query));
        let mut scores: Vec<_> = passages
            .iter()
            .map(|passage| share_of_terms(&wanted, passage))
            .collect();
        let facts = Facts::of(query);
        let has_name = |passage: &str| {
            facts
                .names()
                .iter()
                .any(|name| passage.contains(&query[name.range()]))
        };
        let (english, other): (Vec<_>, Vec<_>) = (0..passages.len()).partition(|&index| {
            is_english_query
                && ((scores[index] < FOREIGN_PASSAGE_FLOOR && !has_name(passages[index]))
                    || is_english(passages[index]))
        });
        for (model, indices) in Self::MODELS.into_iter().zip([english, other]) {
            let pairs: Vec<_> = indices
                .iter()
                .map(|&index| (query, passages[index]))
                .collect();
            for (index, logits) in indices
                .into_iter()
                .zip(self.0.classify(model, &pairs).await?.unwrap_or_default())
            {
                scores[index] = sigmoid(logits[0]);
            }
        }
        Ok(scores)
    }

    fn models(&self) -> Vec<ModelUse> {
        self.0.loaded(&Self::MODELS)
    }

    fn caveats(&self) -> Vec<Caveat> {
        self.0.caveats(&Self::MODELS)
    }
}

struct LocalEmbedder {
    pool: Arc<ModelPool>,
    model: Model,
    name: String,
}

#[async_trait]
impl Embedder for LocalEmbedder {
    fn name(&self) -> &str {
        &self.name
    }

    async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, PortError> {
        self.pool.embed(self.model, texts).await
    }
}
