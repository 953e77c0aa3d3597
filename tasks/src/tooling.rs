//! Recommends skills, plugins and MCP servers for a question. Nothing is installed or run.

mod category;
mod hats;
mod install;
mod merge;
mod page;
mod rank;
#[cfg(test)]
mod tests;
mod trust;
mod words;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use admiralty_core::internal::file_names;
use admiralty_retrieval::Catalogue;
use chrono::NaiveDate;
use futures::future::join_all;
use serde::Serialize;

pub use category::Category;
pub use hats::Hats;
pub use rank::{Components, Tool};
pub use trust::Trust;

use crate::TaskError;
use merge::Candidate;

/// GitHub allows 60 such requests an hour without a key.
const MOST_LOOKUPS: usize = 20;
const MOST_TOOLS: usize = 20;

/// The tools that fit a question, and how they were found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Toolbox {
    /// The run's question.
    pub question: String,
    /// The day on which the catalogues were asked.
    pub date: NaiveDate,
    /// All that the catalogues were told of the question.
    pub key_words: Vec<String>,
    /// How each catalogue answered.
    pub channels: Vec<Channel>,
    /// The weights, after those that no tool has were shared out.
    pub weights: Components<f64>,
    /// How many tools were ranked. The best 20 are kept.
    pub considered: usize,
    /// The best first.
    pub tools: Vec<Tool>,
}

/// How one catalogue answered.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Channel {
    /// The catalogue's name.
    pub name: String,
    /// How many listings it gave, unless its search failed.
    pub listings: Option<usize>,
    /// Why its search failed, or its look-ups of repositories.
    pub failure: Option<String>,
}

impl Toolbox {
    /// Asks every catalogue about the key words of `question`. Any of them may fail.
    pub async fn gather(
        question: &str,
        catalogues: &[Arc<dyn Catalogue>],
        hats: &Hats,
        today: NaiveDate,
    ) -> Self {
        let key_words = words::key_words(question);
        let catalogues = if key_words.is_empty() {
            &[]
        } else {
            catalogues
        };
        let answers = join_all(catalogues.iter().map(|it| it.listings(&key_words))).await;
        let (mut channels, mut merged) = (Vec::new(), BTreeMap::new());
        for (catalogue, answer) in catalogues.iter().zip(answers) {
            channels.push(Channel {
                name: catalogue.name().to_owned(),
                listings: answer.as_ref().ok().map(Vec::len),
                failure: answer.as_ref().err().map(ToString::to_string),
            });
            for listing in answer.into_iter().flatten() {
                merge::add(&mut merged, catalogue.name(), listing);
            }
        }
        let mut candidates = rank::by_relevance(merged.into_values(), &key_words, hats);
        for (catalogue, channel) in catalogues.iter().zip(&mut channels) {
            if channel.failure.is_none() {
                channel.failure = look_up(&**catalogue, &mut candidates)
                    .await
                    .err()
                    .map(|error| format!("repositories could not be looked up: {error}"));
            }
        }
        candidates.retain(|it| it.is_listed || it.upkeep.is_some());
        let considered = candidates.len();
        let (weights, mut tools) = rank::rank(candidates, today);
        tools.truncate(MOST_TOOLS);
        Self {
            question: question.to_owned(),
            date: today,
            key_words,
            channels,
            weights,
            considered,
            tools,
        }
    }

    /// Writes `research-toolbox.json` and `.md` in `dir`, and says where the Markdown is.
    pub fn write(&self, dir: &Path) -> Result<PathBuf, TaskError> {
        let write = |name, text: std::io::Result<String>| {
            let path = dir.join(name);
            match text
                .and_then(|text| admiralty_artifacts::replace_file(&path, (text + "\n").as_bytes()))
            {
                Ok(()) => Ok(path),
                Err(cause) => Err(TaskError::Unwritable { path, cause }),
            }
        };
        write(
            file_names::TOOLBOX_JSON,
            serde_json::to_string_pretty(self).map_err(Into::into),
        )?;
        write(file_names::TOOLBOX, Ok(page::render(self)))
    }
}

async fn look_up(
    catalogue: &dyn Catalogue,
    candidates: &mut [Candidate],
) -> Result<(), admiralty_core::PortError> {
    let unknown = candidates.iter_mut().filter(|it| it.upkeep.is_none());
    let unknown = unknown.filter_map(|it| Some((it.repository.as_deref()?, &mut it.upkeep)));
    for (repository, upkeep) in unknown.take(MOST_LOOKUPS).collect::<Vec<_>>() {
        *upkeep = catalogue.upkeep(repository).await?;
    }
    Ok(())
}
