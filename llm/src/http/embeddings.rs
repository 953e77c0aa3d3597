//! Embeddings from a server.

use std::fmt;

use admiralty_core::internal::meter;
use admiralty_core::{Budget, Cost, Embedder, Manners, PortError, estimate_tokens};
use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::{Connection, read, unreadable};
use crate::{ModelName, ModelSettings, Provider};

/// These keep a request within OpenAI's limits on one text and on all, in any script.
const TEXTS_AT_ONCE: usize = 64;
const MOST_CHARS: usize = 2_000;

/// An embedding model of OpenAI's or a compatible server's, or Ollama's.
pub struct HttpEmbedder {
    connection: Connection,
    manners: Manners,
}

#[derive(Deserialize)]
struct Embeddings {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    /// Gemini leaves out a 0.
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl HttpEmbedder {
    /// Makes no call yet.
    ///
    /// # Errors
    ///
    /// If the provider has no embeddings, or needs a key and has none.
    pub fn new(name: &ModelName, settings: ModelSettings) -> Result<Self, PortError> {
        if !matches!(name.provider(), Provider::OpenAi | Provider::Ollama) {
            return Err(PortError::Refused(format!(
                "{name} has no embeddings: use an openai or ollama model"
            )));
        }
        let connection = Connection::new(name, settings)?;
        Ok(Self {
            manners: Manners::new(connection.calls_at_once()),
            connection,
        })
    }

    /// Whether what it reads stays with the user.
    pub fn is_private(&self) -> bool {
        self.connection.is_private()
    }

    async fn batch(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, PortError> {
        let model = &self.connection.model;
        let path: &[_] = if model.provider() == Provider::Ollama {
            &["v1", "embeddings"]
        } else {
            &["embeddings"]
        };
        // An empty text is refused.
        let input: Vec<String> = texts
            .iter()
            .map(|text| {
                text.chars()
                    .take(MOST_CHARS)
                    .chain(text.is_empty().then_some(' '))
                    .collect()
            })
            .collect();
        let body = json!({"model": model.id(), "input": input, "encoding_format": "float"});
        let Embeddings { mut data } = read(self.connection.post(path, &body).await?.json().await?)?;
        data.sort_by_key(|item| item.index);
        if !data.iter().map(|item| item.index).eq(0..texts.len()) {
            return Err(unreadable());
        }
        Ok(data.into_iter().map(|item| unit(item.embedding)).collect())
    }
}

fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = vector
        .iter()
        .map(|x| x * x)
        .sum::<f32>()
        .sqrt()
        .max(f32::EPSILON);
    vector.iter_mut().for_each(|x| *x /= length);
    vector
}

#[async_trait]
impl Embedder for HttpEmbedder {
    fn name(&self) -> &str {
        &self.connection.name
    }

    async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, PortError> {
        let mut vectors = Vec::new();
        for texts in texts.chunks(TEXTS_AT_ONCE) {
            let tokens = texts.iter().map(|text| estimate_tokens(text) as u64).sum();
            let price = Budget::new(
                1,
                self.connection
                    .settings
                    .cost(tokens, 0)
                    .unwrap_or(Cost::UNKNOWN),
            );
            if !meter::pay(price) {
                return Err(PortError::permanent(
                    "the run's limits allow no more calls to it",
                ));
            }
            let late = || PortError::transient("it did not answer in time");
            let attempt = || async {
                timeout(self.connection.timeout(), self.batch(texts))
                    .await
                    .map_err(|_| late())?
            };
            vectors.extend(self.manners.call(attempt).await?);
        }
        Ok(vectors)
    }
}

impl fmt::Debug for HttpEmbedder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
