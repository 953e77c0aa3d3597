//! Tries what is configured, and says what to fix.

use std::collections::BTreeSet;

use admiralty_core::{Caveat, Corpora, Embedder, Language, Options, PortError, Role};
use admiralty_llm::{ModelName, Rehearsal, Router};
use admiralty_pipeline::{Ports, Query};
use futures::future::join_all;
use serde::Serialize;

use crate::offers::{OFFERS, Offer};
use crate::{Setup, SetupError};

/// How one part of the set-up fared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Checkup {
    /// The store, the registry, a service or a model.
    pub name: String,
    /// Whether it works.
    pub health: Health,
    /// What was seen, or what to fix.
    pub detail: String,
}

/// Whether a part of the set-up works.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Health {
    /// It was tried, and works.
    Ok,
    /// It is not configured, or nothing may connect.
    NotTried,
    /// It was tried, and failed.
    Failed,
}

impl Checkup {
    fn of(name: impl ToString, outcome: Result<String, impl ToString>) -> Self {
        let (health, detail) = outcome.map_or_else(
            |error| (Health::Failed, error.to_string()),
            |seen| (Health::Ok, seen),
        );
        Self {
            name: name.to_string(),
            health,
            detail,
        }
    }

    fn not_tried(name: impl ToString, why: impl ToString) -> Self {
        Self {
            name: name.to_string(),
            health: Health::NotTried,
            detail: why.to_string(),
        }
    }
}

impl Setup {
    /// Opens the store and the registry, and makes one call like a run's to each service and language
    /// model that the settings or `options` name. It downloads no local model.
    pub async fn doctor(&self, options: &Options) -> Vec<Checkup> {
        let config = self.config();
        let mut checkups = vec![
            Checkup::of(
                "store",
                self.store().map(|_| config.home.display().to_string()),
            ),
            Checkup::of("registry", self.registry().map(|_| "read".to_owned())),
        ];
        checkups.extend(
            self.models
                .expected(Language::English)
                .into_iter()
                .map(|model| match model.download_bytes {
                    0 => Checkup::not_tried(model.name, "needs no download"),
                    bytes => Checkup::not_tried(
                        model.name,
                        format!("the first run downloads {} MB", bytes / 1_000_000),
                    ),
                }),
        );
        checkups
            .extend(join_all(OFFERS.iter().map(|offer| self.try_service(offer, options))).await);
        let mut on_the_web = options.clone();
        config.choose_services(&mut on_the_web, &Corpora::default());
        let waits = config.waits(&on_the_web, *options.length.sub_questions().end());
        checkups.extend(
            waits
                .into_iter()
                .map(|wait| Checkup::not_tried(wait.lacks, wait.advice)),
        );
        match config.cast(options) {
            Err(error) => checkups.push(Checkup::of("language model", Err(error))),
            Ok(cast) if cast.is_empty() => {
                let hint = config.unused_key_hint(options);
                checkups.push(Checkup::not_tried(
                    "language model",
                    hint.as_deref()
                        .unwrap_or("none is named, so the rules plan and write"),
                ));
            }
            Ok(cast) => {
                let names: BTreeSet<_> = cast.iter().flat_map(|(_, chain)| chain).collect();
                checkups.extend(join_all(names.into_iter().map(|name| self.try_model(name))).await);
            }
        }
        match config.embedder(options) {
            Ok(None) => {}
            Ok(Some(embedder)) => checkups.push(Checkup::of(
                embedder.name(),
                embedder
                    .embed(&["The bridge opened in May.", "The tunnel is still closed."])
                    .await
                    .map(|_| "answers".to_owned()),
            )),
            Err(error) => checkups.push(Checkup::of("embedding model", Err(error))),
        }
        checkups
    }

    async fn try_service(&self, offer: &Offer, options: &Options) -> Checkup {
        let (config, mut ports) = (self.config(), Ports::default());
        let given = config.service(offer.name);
        let is_configured =
            offer.is_named_in(options) || given.api_key.is_some() || given.base_url.is_some();
        match offer.obstacle(config) {
            Some(obstacle) if is_configured && !config.offline => {
                return Checkup::of(offer.name, Err(obstacle));
            }
            Some(obstacle) => return Checkup::not_tried(offer.name, obstacle),
            None if !is_configured => {
                return Checkup::not_tried(
                    offer.name,
                    format!("needs no key; try it with --search {}", offer.name),
                );
            }
            None => {}
        }
        let tried = async {
            offer.add_to(&mut ports, config)?;
            for retriever in &ports.retrievers {
                retriever
                    .search(&Query::new(
                        "What causes fatigue in suspension bridge cables?",
                        10,
                    ))
                    .await?;
                // One that draws on several services answers though some of them fail.
                if let Some(lost) = retriever.caveats().into_iter().find(Caveat::is_lost_search) {
                    return Err(PortError::permanent(lost).into());
                }
            }
            for directory in &ports.directories {
                directory.own_sites("Python").await?;
            }
            Ok::<_, SetupError>("answers".to_owned())
        };
        Checkup::of(offer.name, tried.await)
    }

    async fn try_model(&self, name: &ModelName) -> Checkup {
        if self.config().offline {
            return Checkup::not_tried(name, SetupError::Offline);
        }
        let tried = async {
            let model = self
                .config()
                .language_model(name)
                .map_err(|error| error.to_string())?;
            let seen = format!(
                "answers; prompts are fitted to {} tokens",
                model.context_tokens()
            );
            let answer = Router::default()
                .with_role(Role::Planner, [model])
                .ask(&Rehearsal)
                .await
                .map_err(|error| error.to_string())?;
            answer
                .spending
                .caveats
                .first()
                .map_or(Ok(seen), |caveat| Err(caveat.to_string()))
        };
        Checkup::of(name, tried.await)
    }
}
