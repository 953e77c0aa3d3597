//! Loads each model at most once, and runs it behind a cache.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use admiralty_core::{Caveat, ContentHash, ModelUse, PortError, blocking};
use admiralty_inference::{Embedder, Hub, Model, PairClassifier, Precision, SpanReader};
use tokio::sync::OnceCell;

use super::cache::Cache;
use super::logit_file::LogitFile;
use crate::AnswerSpan;

/// About 12 MB of each.
const CACHED_LOGITS: usize = 100_000;
const CACHED_VECTORS: usize = 8_000;
const CACHED_SPANS: usize = 100_000;
const CLASSIFIERS: [Model; 5] = [
    Model::EnglishNli,
    Model::LargeEnglishNli,
    Model::MultilingualNli,
    Model::EnglishReranker,
    Model::MultilingualReranker,
];
const ENTAILMENT_LABELS: [&str; 3] = ["entailment", "neutral", "contradiction"];

/// The models that read one pair of texts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Models {
    pub(super) judge: Model,
    pub(super) reranker: Model,
}

impl Models {
    pub(super) fn for_english(is_english: bool) -> Self {
        if is_english {
            Self {
                judge: Model::EnglishNli,
                reranker: Model::EnglishReranker,
            }
        } else {
            Self {
                judge: Model::MultilingualNli,
                reranker: Model::MultilingualReranker,
            }
        }
    }
}

pub(super) enum Origin {
    Hub(Hub),
    Folder(PathBuf),
}

/// Empty until the model is first needed; then the model, or why it cannot be had.
type Slot<T> = OnceCell<Result<Arc<T>, PortError>>;

pub(super) struct ModelPool {
    origin: Origin,
    classifiers: [Slot<PairClassifier>; CLASSIFIERS.len()],
    english_embedder: Slot<Embedder>,
    multilingual_embedder: Slot<Embedder>,
    reader: Slot<SpanReader>,
    spans: Cache<Option<AnswerSpan>>,
    logits: Cache,
    logit_file: OnceLock<LogitFile>,
    /// Set once that file has been read.
    is_recalled: OnceCell<()>,
    vectors: Cache,
}

impl ModelPool {
    pub(super) fn new(origin: Origin) -> Self {
        Self {
            origin,
            classifiers: Default::default(),
            english_embedder: Slot::new(),
            multilingual_embedder: Slot::new(),
            reader: Slot::new(),
            spans: Cache::new(CACHED_SPANS),
            logits: Cache::new(CACHED_LOGITS),
            logit_file: OnceLock::new(),
            is_recalled: OnceCell::new(),
            vectors: Cache::new(CACHED_VECTORS),
        }
    }

    /// Keeps logits in `file`, unless the models are the user's own, whose weights are not pinned.
    pub(super) fn remember_in(&self, file: PathBuf) {
        if matches!(self.origin, Origin::Hub(_)) {
            self.logit_file.get_or_init(|| LogitFile(file));
        }
    }

    async fn recall(&self) {
        let Some(file) = self.logit_file.get().cloned() else {
            return;
        };
        let read = async || {
            for (key, logits) in blocking(move || Ok(file.read())).await.unwrap_or_default() {
                self.logits.put(key, logits);
            }
        };
        self.is_recalled.get_or_init(read).await;
    }

    /// Whether a judge or a reranker can be had, which it takes loading it to know.
    pub(super) async fn has(&self, model: Model) -> bool {
        self.classifier(model).await.is_some()
    }

    /// The logits of each pair, or `None` if the model cannot be had.
    ///
    /// A judge gives three, in the order of [`ENTAILMENT_LABELS`], and a reranker one.
    pub(super) async fn classify(
        &self,
        model: Model,
        pairs: &[(&str, &str)],
    ) -> Result<Option<Vec<Vec<f32>>>, PortError> {
        if pairs.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let Some(classifier) = self.classifier(model).await else {
            return Ok(None);
        };
        self.recall().await;
        let inputs = pairs.iter().map(|&(first, second)| {
            let key = ContentHash::of(format!("{}\0{first}\0{second}", model.revision()));
            (key, (key, first.to_owned(), second.to_owned()))
        });
        let file = self.logit_file.get().cloned();
        let compute = move |inputs: &[(ContentHash, String, String)]| {
            let pairs = Vec::from_iter(
                inputs
                    .iter()
                    .map(|(_, first, second)| (&**first, &**second)),
            );
            let logits = classifier.classify(&pairs).map_err(PortError::permanent)?;
            if let Some(file) = file {
                file.append(&Vec::from_iter(
                    inputs.iter().map(|input| input.0).zip(logits.clone()),
                ));
            }
            Ok(logits)
        };
        self.logits.outputs(inputs, compute).await.map(Some)
    }

    /// A judge's logits for one pair: entailment, neutral, contradiction.
    pub(super) async fn entailment(
        &self,
        judge: Model,
        premise: &str,
        claim: &str,
    ) -> Result<Option<[f32; 3]>, PortError> {
        let logits = self.classify(judge, &[(premise, claim)]).await?;
        Ok(logits.and_then(|mut logits| logits.pop()?.try_into().ok()))
    }

    pub(super) async fn embed(
        &self,
        model: Model,
        texts: &[&str],
    ) -> Result<Vec<Vec<f32>>, PortError> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let load = || {
            self.load(model, |folder| {
                Embedder::load(folder).map_err(PortError::permanent)
            })
        };
        let embedder = self.embedder_slot(model).get_or_init(load).await.clone()?;
        let compute = move |texts: &[String]| {
            embedder
                .embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())
                .map_err(PortError::permanent)
        };
        self.vectors
            .outputs(
                texts.iter().map(|&text| {
                    (
                        ContentHash::of(format!("{}\0{text}", model.name())),
                        text.to_owned(),
                    )
                }),
                compute,
            )
            .await
    }

    pub(super) async fn reader(&self) -> Result<Arc<SpanReader>, PortError> {
        let load = || {
            self.load(Model::EnglishReader, |folder| {
                SpanReader::load(folder, Precision::Int8).map_err(PortError::permanent)
            })
        };
        self.reader.get_or_init(load).await.clone()
    }

    /// The likeliest answer in each pair of a context and a text.
    pub(super) async fn spans(
        &self,
        question: String,
        passages: Vec<(String, String)>,
    ) -> Result<Vec<Option<AnswerSpan>>, PortError> {
        if passages.is_empty() {
            return Ok(Vec::new());
        }
        let reader = self.reader().await?;
        let keys: Vec<_> = passages
            .iter()
            .map(|passage| ContentHash::of(format!("{question:?}{passage:?}")))
            .collect();
        let compute = move |passages: &[(String, String)]| {
            let passages: Vec<_> = passages
                .iter()
                .map(|(context, text)| (context.as_str(), text.as_str()))
                .collect();
            let spans = reader
                .read(&question, &passages)
                .map_err(PortError::permanent)?;
            Ok(spans
                .into_iter()
                .map(|span| span.map(|(bytes, score)| AnswerSpan::new(bytes, score)))
                .collect())
        };
        self.spans
            .outputs(keys.into_iter().zip(passages), compute)
            .await
    }

    pub(super) async fn fetch(&self, model: Model) -> Result<ModelUse, PortError> {
        let needed = self.expected(model);
        match &self.origin {
            Origin::Hub(hub) => hub
                .fetch(model)
                .await
                .map(|_| needed)
                .map_err(PortError::permanent),
            Origin::Folder(folder) => Err(PortError::permanent(format!(
                "models are taken from {}, so none is downloaded",
                folder.display()
            ))),
        }
    }

    pub(super) fn expected(&self, model: Model) -> ModelUse {
        let mut expected = ModelUse::new(role(model), model.name());
        if matches!(&self.origin, Origin::Hub(hub) if !hub.is_cached(model)) {
            expected.download_bytes = model.download_bytes();
        }
        expected
    }

    pub(super) fn loaded(&self, among: &[Model]) -> Vec<ModelUse> {
        let loaded = among
            .iter()
            .filter(|&&model| self.outcome(model) == Some(Ok(())));
        loaded
            .map(|&model| ModelUse::new(role(model), model.name()))
            .collect()
    }

    pub(super) fn caveats(&self, among: &[Model]) -> Vec<Caveat> {
        let caveat = |&model: &Model| {
            let cause = self.outcome(model)?.err()?.to_string();
            Some(match model {
                Model::LargeEnglishNli => Caveat::NoSecondOpinion { cause },
                _ if is_judge(model) => Caveat::JudgeUnavailable { cause },
                _ => Caveat::ModelUnavailable {
                    role: role(model).to_owned(),
                    cause,
                },
            })
        };
        among.iter().filter_map(caveat).collect()
    }

    /// How the loading of a model ended, if it has been tried.
    fn outcome(&self, model: Model) -> Option<Result<(), &PortError>> {
        match self.slot(model) {
            Some(slot) => slot.get().map(|loaded| loaded.as_ref().map(drop)),
            None if model == Model::EnglishReader => {
                self.reader.get().map(|loaded| loaded.as_ref().map(drop))
            }
            None => self
                .embedder_slot(model)
                .get()
                .map(|loaded| loaded.as_ref().map(drop)),
        }
    }

    async fn classifier(&self, model: Model) -> Option<Arc<PairClassifier>> {
        let load = || self.load(model, move |folder| load_classifier(model, folder));
        self.slot(model)?.get_or_init(load).await.clone().ok()
    }

    fn slot(&self, model: Model) -> Option<&Slot<PairClassifier>> {
        CLASSIFIERS
            .iter()
            .zip(&self.classifiers)
            .find_map(|(&known, slot)| (known == model).then_some(slot))
    }

    fn embedder_slot(&self, model: Model) -> &Slot<Embedder> {
        match model {
            Model::EnglishEmbedder => &self.english_embedder,
            _ => &self.multilingual_embedder,
        }
    }

    async fn load<T: Send + 'static>(
        &self,
        model: Model,
        read: impl FnOnce(PathBuf) -> Result<T, PortError> + Send + 'static,
    ) -> Result<Arc<T>, PortError> {
        let folder = match &self.origin {
            Origin::Hub(hub) => hub.fetch(model).await.map_err(PortError::permanent)?,
            Origin::Folder(folder) => {
                let short = folder.join(model.name().rsplit('/').next().unwrap_or_default());
                if short.is_dir() {
                    short
                } else {
                    folder.join(model.name())
                }
            }
        };
        blocking(move || read(folder)).await.map(Arc::new)
    }
}

fn load_classifier(model: Model, folder: PathBuf) -> Result<PairClassifier, PortError> {
    let classifier =
        PairClassifier::load(&folder, Precision::Int8).map_err(PortError::permanent)?;
    let labels = classifier.labels();
    let fits = if is_judge(model) {
        labels == ENTAILMENT_LABELS
    } else {
        labels.len() == 1
    };
    if fits {
        Ok(classifier)
    } else {
        Err(PortError::permanent(format!(
            "{} does not hold {}: its labels are {labels:?}",
            folder.display(),
            model.name()
        )))
    }
}

fn is_judge(model: Model) -> bool {
    matches!(
        model,
        Model::EnglishNli | Model::LargeEnglishNli | Model::MultilingualNli
    )
}

fn role(model: Model) -> &'static str {
    match model {
        Model::EnglishEmbedder | Model::MultilingualEmbedder => "embedder",
        Model::EnglishReader => "reader",
        Model::LargeEnglishNli => "second opinion",
        _ if is_judge(model) => "judge",
        _ => "reranker",
    }
}
