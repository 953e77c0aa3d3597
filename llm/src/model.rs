use std::time::Duration;

use admiralty_core::{Cost, PortError};
use async_trait::async_trait;

/// Turns a prompt into text. An adapter makes one attempt: the router waits, retries and falls back.
#[async_trait]
pub trait LanguageModel: Send + Sync {
    /// What plans and reports call it. Models of one name are taken for the same.
    fn name(&self) -> &str;

    /// The tokens that a prompt and its reply may hold together.
    fn context_tokens(&self) -> usize {
        8_192
    }

    /// Whether what it reads stays with the user, so that it may read confidential documents.
    fn is_private(&self) -> bool {
        false
    }

    /// How long one call may take.
    fn timeout(&self) -> Duration {
        Duration::from_mins(10)
    }

    /// How many calls it takes at once.
    fn calls_at_once(&self) -> usize {
        4
    }

    /// Routers in one process share the queue of the models that give the same name here.
    #[doc(hidden)]
    fn queue(&self) -> Option<String> {
        None
    }

    /// The price of reading and writing so many tokens.
    fn cost(&self, _input_tokens: u64, _output_tokens: u64) -> Cost {
        Cost::UNKNOWN
    }

    /// The whole reply. A bad key or an unknown model is [`PortError::Refused`].
    async fn complete(&self, request: &Request) -> Result<Reply, PortError>;

    /// The same, with each piece of the text handed to `listener` as it comes.
    async fn stream(
        &self,
        request: &Request,
        listener: &mut (dyn for<'a> FnMut(&'a str) + Send),
    ) -> Result<Reply, PortError> {
        let reply = self.complete(request).await?;
        listener(&reply.text);
        Ok(reply)
    }
}

/// What a model is asked.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The instructions.
    pub system: String,
    /// What they are to be applied to.
    pub user: String,
    /// The JSON Schema of the reply, for a server that can enforce one.
    pub schema: Option<serde_json::Value>,
    /// The most tokens to write, reasoning included.
    pub max_tokens: usize,
}

impl Request {
    /// A request for free text.
    pub fn new(system: impl Into<String>, user: impl Into<String>, max_tokens: usize) -> Self {
        Self {
            system: system.into(),
            user: user.into(),
            schema: None,
            max_tokens,
        }
    }
}

/// What a model said.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The answer, without any reasoning that the server set apart.
    pub text: String,
    /// Why it stopped.
    pub ending: Ending,
    /// The tokens read, if the server says. Otherwise they are estimated.
    pub input_tokens: Option<u64>,
    /// The same for the tokens written.
    pub output_tokens: Option<u64>,
    /// The price, if the server says.
    pub cost: Option<Cost>,
}

impl Reply {
    /// A complete reply.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

/// Why a model stopped writing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It had finished.
    #[default]
    Complete,
    /// It ran out of tokens.
    CutOff,
    /// It declined, or its server withdrew the reply.
    Refusal,
}
