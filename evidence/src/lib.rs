//! What a source says of a claim: judges, rerankers, readers, origins, compression and memory.
//!
//! ```
//! use admiralty_core::Stance;
//! use admiralty_evidence::{Judge, Passage, VerbatimJudge};
//!
//! # tokio::runtime::Runtime::new().unwrap().block_on(async {
//! let sources = [Passage::new("The bridge opened in May."), Passage::new("He denied the bridge opened in May.")];
//! let verdicts = VerbatimJudge.judge("The bridge opened in May", &sources).await?;
//! assert_eq!(verdicts[0].stance(), Some(Stance::Supports));
//! assert_eq!(verdicts[1].stance(), None);
//! # Ok::<(), admiralty_core::PortError>(()) }).unwrap();
//! ```
//!
//! [`VerbatimJudge`] and [`LexicalReranker`] need no model. The feature `local-models` adds
//! `LocalModels`, whose judge, reranker, reader and embedder run on the CPU.

// Some of the text tools serve the local judge alone.
#![cfg_attr(not(feature = "local-models"), allow(dead_code))]

mod compress;
mod index;
mod judge;
#[cfg(feature = "local-models")]
mod local;
mod memory;
pub mod origins;
mod reader;
mod rerank;
#[doc(hidden)]
pub mod text;

#[cfg(feature = "local-models")]
pub use admiralty_inference::{Hub, Model, Progress as DownloadProgress};
pub use compress::{Excerpt, compress};
pub use judge::{Judge, Passage, VerbatimJudge, Verdict};
#[cfg(feature = "local-models")]
pub use local::LocalModels;
#[cfg(feature = "local-models")]
#[doc(hidden)]
pub use local::fitting;
pub use memory::{Memory, Rival, rivalry};
pub use reader::{AnswerReader, AnswerSpan, ContextPassage};
pub use rerank::{LexicalReranker, Reranker};
#[doc(hidden)]
pub use {
    index::{TextIndex, closeness},
    judge::{Section, is_mere_mention},
};
