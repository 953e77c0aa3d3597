use std::sync::Arc;
use std::time::Duration;

use admiralty_core::{BlobStore, ContentHash, Corpora, Event, Options, Plan, Progress, RunStore};
use admiralty_evidence::{Hub, Judge, LocalModels, text};
use admiralty_pipeline::{Engine, Ports, RunError};
use admiralty_retrieval::{Corpus, Fetcher, Indexing, Reader};
use admiralty_store::Store;
use admiralty_tier_registry::Registry;

use crate::error::parse_file;
use crate::{Config, Request, SetupError};

/// Makes ports from a [`Config`]. All that it makes share one copy of each model, which is
/// fetched and loaded when first used.
#[derive(Clone)]
pub struct Setup {
    config: Config,
    pub(crate) models: LocalModels,
    progress: Progress,
    /// The version of the local documents to open, if not the newest.
    pub(crate) documents: Option<ContentHash>,
}

impl Setup {
    /// Downloads, and the engine's runs, are reported to `progress`.
    pub fn new(config: Config, progress: Progress) -> Self {
        let models = match &config.models.folder {
            Some(folder) => LocalModels::from_folder(folder),
            None => LocalModels::new(hub(&config, progress.clone())),
        };
        let models = models
            .with_second_opinion(config.models.second_opinion != Some(false))
            .remembering_in(config.home.join("verdicts.cache"));
        Self {
            config,
            models,
            progress,
            documents: None,
        }
    }

    /// The same with other settings. The models stay shared, unless they come from elsewhere.
    pub(crate) fn with_config(&self, config: Config) -> Self {
        if (&config.models, config.offline) == (&self.config.models, self.config.offline) {
            return Self {
                config,
                ..self.clone()
            };
        }
        Self::new(config, self.progress.clone())
    }

    /// The settings in use.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Opens the store, and creates it if need be.
    pub fn store(&self) -> Result<Store, SetupError> {
        Ok(Store::open(&self.config.home)?)
    }

    /// Opens the store if there is one.
    pub fn existing_store(&self) -> Result<Option<Store>, SetupError> {
        Ok(Store::open_existing(&self.config.home)?)
    }

    /// The built-in registry with the user's entries and overlay.
    pub fn registry(&self) -> Result<Registry, SetupError> {
        let mut registry = Registry::builtin();
        if let Some(path) = &self.config.registry.entries {
            registry = parse_file(path, &self.config.limits, |text| {
                registry.with_entries(text)
            })?;
        }
        if let Some(path) = &self.config.registry.overlay {
            registry = parse_file(path, &self.config.limits, |text| {
                registry.with_overlay(text)
            })?;
        }
        Ok(registry)
    }

    /// The local models, which all the ports share.
    pub fn models(&self) -> &LocalModels {
        &self.models
    }

    /// The local judge.
    pub fn judge(&self) -> Arc<dyn Judge> {
        self.models.judge()
    }

    /// Ports that search `corpora` and the services that `options` names, and keep their blobs in
    /// `store`. It blocks while new files are indexed, and calls no service.
    pub fn ports(
        &self,
        store: &Store,
        options: &Options,
        corpora: &Corpora,
    ) -> Result<Ports, SetupError> {
        // Indexing may take long, so a registry that cannot be read fails first.
        self.registry()?;
        self.ports_on(
            store,
            options,
            corpora,
            self.corpus(store, corpora, options)?,
        )
    }

    /// Drafts a plan that names its corpora, its services, and the models that it will fetch and use.
    pub async fn plan(&self, store: &Store, request: Request) -> Result<Plan, SetupError> {
        let Request {
            question,
            mut options,
            corpora,
        } = request;
        let question = question.as_str();
        self.config
            .limits
            .check_question(question)
            .map_err(RunError::from)?;
        if let Some(id) = options.follow_up {
            let record = store.find(id).await?.ok_or(RunError::NoSuchRun(id))?;
            let earlier = (store as &dyn BlobStore)
                .load(record.report.ok_or(RunError::Unfinished(id))?)
                .await?;
            options.confidential |= earlier.plan.options.confidential;
        }
        // The default services depend on the profile, and the embedder on the language.
        let inferred = self
            .engine(Ports::default())
            .plan(question, &options)
            .await?
            .options;
        (options.profile, options.language) = (inferred.profile, inferred.language);
        self.config.choose_services(&mut options, &corpora);
        let corpus = self.corpus(store, &corpora, &options)?;
        let models = if corpus
            .as_ref()
            .is_some_and(|corpus| corpus.needs_embedder(question))
        {
            self.models.expected_across_languages()
        } else {
            self.models
                .expected(text::language(question).unwrap_or_default())
        };
        let mut plan = self
            .engine(self.ports_on(store, &options, &corpora, corpus)?)
            .plan(question, &options)
            .await?;
        plan.corpora = corpora;
        plan.briefing
            .models
            .retain(|model| models.iter().all(|local| local.name != model.name));
        plan.briefing.models.splice(..0, models);
        plan.briefing
            .unused
            .extend(self.config.other_services(&options));
        for wait in self.config.waits(&options, plan.sub_questions.len()) {
            plan.briefing.minutes += wait.minutes;
            plan.briefing
                .unused
                .insert(0, (wait.lacks.to_owned(), wait.advice));
        }
        Ok(plan)
    }

    /// The fetcher that reads pages in a run.
    pub fn fetcher(&self) -> Result<Arc<dyn Fetcher>, SetupError> {
        Ok(self.config.fetcher()?)
    }

    /// The reader of files.
    pub fn reader(&self) -> Reader {
        Reader::new(&self.config.limits)
    }

    /// An engine on `ports`, with the configured limits.
    pub fn engine(&self, ports: Ports) -> Engine {
        Engine::new(ports)
            .with_limits(self.config.limits)
            .with_progress(self.progress.clone())
    }

    pub(crate) fn corpus(
        &self,
        store: &Store,
        corpora: &Corpora,
        options: &Options,
    ) -> Result<Option<Corpus>, SetupError> {
        if corpora.paths.is_empty() {
            return Ok(None);
        }
        let indexing = Indexing {
            progress: self.progress.clone(),
            version: self.documents,
            time: options
                .max_time
                .map(|seconds| Duration::from_secs(seconds) / 4),
        };
        let corpus = Corpus::open_with(
            corpora,
            store.index_folder(),
            &self.config.limits,
            &indexing,
        )?;
        Ok(Some(corpus.with_embedder(self.models.embedder())))
    }

    fn ports_on(
        &self,
        store: &Store,
        options: &Options,
        corpora: &Corpora,
        corpus: Option<Corpus>,
    ) -> Result<Ports, SetupError> {
        let mut ports = self.ports_without_sources(store, options)?;
        ports
            .retrievers
            .extend(corpus.map(|corpus| Arc::new(corpus) as _));
        self.config.add_services(&mut ports, options, corpora)?;
        Ok(ports)
    }

    pub(crate) fn ports_without_sources(
        &self,
        store: &Store,
        options: &Options,
    ) -> Result<Ports, SetupError> {
        let mut ports = Ports::default();
        ports.registry = self.registry()?;
        ports.embedder = Some(
            self.models
                .embedder_for(options.language.unwrap_or_default()),
        );
        self.config.add_language_models(&mut ports, options)?;
        ports.judge = self.judge();
        ports.reranker = self.models.reranker();
        ports.reader = Some(self.models.reader());
        ports.findings = Arc::new(store.clone());
        ports.blobs = Arc::new(store.clone());
        Ok(ports)
    }
}

fn hub(config: &Config, progress: Progress) -> Hub {
    let hub = Hub::new(&config.models.cache)
        .with_offline(config.offline || config.models.is_offline)
        .with_progress(move |download| {
            progress.send(Event::Download {
                model: download.model.name().to_owned(),
                done: download.downloaded,
                total: download.total,
            });
        });
    let hub = match &config.models.hub_cache {
        Some(folder) => hub.with_cache(folder),
        None => hub,
    };
    match &config.models.endpoint {
        Some(endpoint) => hub.with_endpoint(endpoint),
        None => hub,
    }
}
