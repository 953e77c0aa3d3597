//! The models that are reached over HTTP.

mod anthropic;
mod connection;
mod embeddings;
mod failure;
mod ollama;
mod openai;

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use admiralty_core::{ContentHash, Cost, PortError};
use async_trait::async_trait;
use serde_json::Value;

use crate::{Ending, LanguageModel, ModelName, ModelSettings, Provider, Reply, Request};
use connection::Connection;
pub use embeddings::HttpEmbedder;

/// How one provider words a chat.
trait Dialect: Send + Sync {
    fn path(&self) -> &'static [&'static str];

    fn body(&self, model: &HttpModel, request: &Request, is_streamed: bool) -> Value;

    /// Adds a whole reply, or one event of a stream, to `heard`.
    fn hear(&self, event: Value, partial: &mut PartialReply) -> Result<(), PortError>;

    /// Gives up the part of `body` that `complaint` is about, if there is another way to ask.
    fn adapt(&self, _body: &Value, _complaint: &str) -> bool {
        false
    }
}

/// A reply so far.
#[derive(Default)]
struct PartialReply {
    reply: Reply,
    ending: Option<Ending>,
}

/// A model of OpenAI's or a compatible server's, DeepSeek's, Ollama's or Anthropic's.
///
/// ```
/// use admiralty_llm::{HttpModel, LanguageModel, ModelSettings};
///
/// let model = HttpModel::new(&"ollama:qwen3:8b".parse()?, ModelSettings::default())?;
/// assert_eq!((model.timeout().as_secs(), model.calls_at_once()), (600, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct HttpModel {
    connection: Connection,
    dialect: Box<dyn Dialect>,
    /// The most tokens that the server lets a reply have, once it has said so.
    longest_reply: AtomicUsize,
}

impl HttpModel {
    /// Makes no call yet.
    ///
    /// # Errors
    ///
    /// If the provider needs a key and has none, or the base URL is not one.
    pub fn new(name: &ModelName, settings: ModelSettings) -> Result<Self, PortError> {
        let connection = Connection::new(name, settings)?;
        let dialect: Box<dyn Dialect> = match name.provider() {
            Provider::Anthropic => Box::new(anthropic::Messages),
            Provider::Ollama => Box::new(ollama::Chat),
            _ => Box::new(openai::Chat::for_server(&connection)),
        };
        Ok(Self {
            connection,
            dialect,
            longest_reply: usize::MAX.into(),
        })
    }

    fn id(&self) -> &str {
        self.connection.model.id()
    }

    fn settings(&self) -> &ModelSettings {
        &self.connection.settings
    }

    async fn open(
        &self,
        request: &Request,
        is_streamed: bool,
    ) -> Result<connection::Body<'_>, PortError> {
        let mut request = request.clone();
        loop {
            request.max_tokens = request
                .max_tokens
                .min(self.longest_reply.load(Ordering::Relaxed));
            let body = self.dialect.body(self, &request, is_streamed);
            let opened = self.connection.post(self.dialect.path(), &body).await;
            if let Err(PortError::Permanent(complaint) | PortError::TooLong(complaint)) = &opened
                && let Some(cap) = failure::cap_on_replies(complaint, request.max_tokens)
            {
                self.longest_reply.fetch_min(cap, Ordering::Relaxed);
                continue;
            }
            match opened {
                Err(PortError::Permanent(complaint)) if self.dialect.adapt(&body, &complaint) => {}
                opened => return opened,
            }
        }
    }

    fn finish(&self, partial: PartialReply) -> Result<Reply, PortError> {
        let ending = partial
            .ending
            .ok_or_else(|| PortError::transient("the reply ended before the model did"))?;
        Ok(Reply {
            ending,
            text: self.connection.settings.scrub(&partial.reply.text),
            ..partial.reply
        })
    }
}

#[async_trait]
impl LanguageModel for HttpModel {
    fn name(&self) -> &str {
        &self.connection.name
    }

    fn context_tokens(&self) -> usize {
        self.settings()
            .context_tokens
            .unwrap_or(match self.connection.model.provider() {
                Provider::Anthropic | Provider::DeepSeek => 128_000,
                _ if self.connection.is_local() => 8_192,
                _ => 64_000,
            })
    }

    fn is_private(&self) -> bool {
        self.connection.is_private()
    }

    fn timeout(&self) -> Duration {
        self.connection.timeout()
    }

    fn calls_at_once(&self) -> usize {
        self.connection.calls_at_once()
    }

    fn queue(&self) -> Option<String> {
        let settings = self.settings();
        let key = settings
            .key
            .as_ref()
            .map(|key| ContentHash::of(key.expose()));
        Some(format!("{} {:?} {key:?}", self.name(), settings.base_url))
    }

    fn cost(&self, input_tokens: u64, output_tokens: u64) -> Cost {
        let unpriced = if self.is_private() && self.connection.is_local() {
            Cost::FREE
        } else {
            Cost::UNKNOWN
        };
        self.settings()
            .cost(input_tokens, output_tokens)
            .unwrap_or(unpriced)
    }

    async fn complete(&self, request: &Request) -> Result<Reply, PortError> {
        let mut partial = PartialReply::default();
        match self.open(request, false).await {
            Err(PortError::Permanent(complaint))
                if complaint.contains(failure::SPENT_ON_REASONING) =>
            {
                partial.ending = Some(Ending::CutOff)
            }
            opened => self.dialect.hear(opened?.json().await?, &mut partial)?,
        }
        // Some compatible servers give no reason for the end of a whole reply.
        partial.ending = partial
            .ending
            .or((!partial.reply.text.is_empty()).then_some(Ending::Complete));
        self.finish(partial)
    }

    async fn stream(
        &self,
        request: &Request,
        listener: &mut (dyn for<'a> FnMut(&'a str) + Send),
    ) -> Result<Reply, PortError> {
        let (mut body, mut partial) = (self.open(request, true).await?, PartialReply::default());
        while let Some(event) = body.event().await? {
            let known = partial.reply.text.len();
            self.dialect.hear(event, &mut partial)?;
            if partial.reply.text.len() > known {
                listener(&partial.reply.text[known..]);
            }
        }
        self.finish(partial)
    }
}

impl fmt::Debug for HttpModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The instructions with the schema spelt out, for a server that does not enforce it.
fn with_schema_in_words(request: &Request) -> String {
    match &request.schema {
        Some(schema) => format!(
            "{}\n\nReply with one json object of this schema: {schema}",
            request.system
        ),
        None => request.system.clone(),
    }
}

fn read<T: serde::de::DeserializeOwned>(event: Value) -> Result<T, PortError> {
    T::deserialize(event).map_err(|_| unreadable())
}

fn unreadable() -> PortError {
    PortError::transient("the server sent a reply that cannot be read")
}
