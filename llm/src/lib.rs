//! Language models: one port, its adapters, and a router that expects them to fail.
//!
//! Any model can take part in a run by implementing [`LanguageModel`]:
//!
//! ```
//! use std::sync::Arc;
//!
//! use admiralty_core::{PortError, Role};
//! use admiralty_llm::{LanguageModel, Reply, Request, Router};
//!
//! struct Terse;
//!
//! #[async_trait::async_trait]
//! impl LanguageModel for Terse {
//!     fn name(&self) -> &str {
//!         "terse"
//!     }
//!
//!     async fn complete(&self, _: &Request) -> Result<Reply, PortError> {
//!         Ok(Reply::new("{}"))
//!     }
//! }
//!
//! let router = Router::default().with_role(Role::Writer, [Arc::new(Terse) as _]);
//! assert!(router.serves(Role::Writer, false));
//! ```
//!
//! The [`Router`] puts a [`Task`] to each of a role's models in turn, until one gives a reply of
//! the right shape. The `http` feature adds OpenAI and compatible servers, DeepSeek, Ollama and
//! Anthropic; `claude-code` adds the user's own `claude` program.

#[cfg(feature = "claude-code")]
mod claude_code;
#[cfg(feature = "http")]
mod http;
mod model;
mod name;
mod router;
#[cfg(any(feature = "http", feature = "claude-code"))]
mod settings;
mod task;

#[cfg(feature = "claude-code")]
pub use claude_code::{ClaudeCode, ClaudeSearch};
#[cfg(feature = "http")]
pub use http::{HttpEmbedder, HttpModel};
pub use model::{Ending, LanguageModel, Reply, Request};
pub use name::{ModelName, NameError, Provider};
pub use router::Router;
#[doc(hidden)]
pub use router::rehearsal::Rehearsal;
#[cfg(any(feature = "http", feature = "claude-code"))]
pub use settings::ModelSettings;
pub use task::{Answer, Prompt, Task};
