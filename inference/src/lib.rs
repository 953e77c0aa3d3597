//! Fetches small transformer encoders from a model hub and runs them on the CPU.
//!
//! [`Hub`] downloads a pinned [`Model`] once. [`PairClassifier`] scores pairs of texts with it
//! (entailment, relevance), and [`Embedder`] turns texts into unit vectors. Both also load any
//! folder that holds a BERT, XLM-RoBERTa or DeBERTa-v3 model in the Hugging Face format.
//!
//! ```no_run
//! use admiralty_inference::{Hub, Model, PairClassifier, Precision};
//!
//! # async fn example() -> Result<(), admiralty_inference::Error> {
//! let folder = Hub::new("model-cache").fetch(Model::EnglishNli).await?;
//! let judge = PairClassifier::load(folder, Precision::Int8)?;
//! let logits = judge.classify(&[("The bridge opened in 1932.", "The bridge is open.")])?;
//! for (label, logit) in judge.labels().iter().zip(&logits[0]) {
//!     println!("{label}: {logit:.2}");
//! }
//! # Ok(())
//! # }
//! ```
//!
//! Every input runs through the network alone, at its own length. So no time goes to padding, and a
//! result never depends on the rest of the batch. Cores first take an input each, then help with
//! those that remain. Loading and inference block the caller and use rayon's current thread pool.

mod classifier;
mod config;
mod embedder;
mod encoder;
mod error;
mod hub;
mod math;
mod model;
mod reader;
mod tensors;
mod tokenizer;

pub use classifier::PairClassifier;
pub use embedder::Embedder;
pub use error::{Error, Result};
pub use hub::{Hub, Progress};
pub use math::Precision;
pub use model::Model;
#[doc(hidden)]
pub use reader::SpanReader;

// The unit tests share the integration tests' access to the real models.
#[cfg(test)]
extern crate self as admiralty_inference;
#[cfg(test)]
#[allow(dead_code)]
#[path = "../tests/real_data.rs"]
mod real_data;
