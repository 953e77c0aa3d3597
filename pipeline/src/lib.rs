//! Runs a research question from plan to graded report.
//!
//! ```
//! use admiralty_pipeline::{Engine, Options, Ports, Status};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), admiralty_pipeline::RunError> {
//! let ports = Ports::default(); // Add your retrievers, and a judge.
//! let report = Engine::new(ports).research("When did the bridge open?", &Options::default()).await?;
//! assert_eq!(report.status(), Status::NothingFound);
//! # Ok(())
//! # }
//! ```
//!
//! [`Engine::research`] touches no disk, environment or terminal, and dropping its future cancels
//! it. To have a person approve first, call [`Engine::plan`], [`Engine::approve`] and
//! [`Engine::run`] in turn. [`Engine::start`] and [`Engine::finish`] add checkpoints and write the
//! four artifacts.
//!
//! This crate only orders the work. A [`Run`] is a state machine that names the [`Step`]s that are
//! ready; a [`Driver`] performs them and applies their results.

mod clock;
mod driver;
mod engine;
mod error;
mod filing;
mod layout;
mod machine;
mod step;

pub use admiralty_agents::Ports;
pub use admiralty_core::retrieval::{FetchError, Fetcher, Hit, Query, Retriever};
pub use admiralty_core::{
    Document, Embedder, Event, Length, Options, Plan, PortError, Progress, Report, Role, Stance,
    Status, Tier,
};
pub use admiralty_evidence::{Judge, Passage, Reranker, Verdict};
pub use admiralty_llm::{LanguageModel, Reply, Request, Router};

pub use clock::Clock;
pub use driver::Driver;
pub use engine::{Approved, Engine};
pub use error::RunError;
pub use filing::Filing;
pub use machine::Run;
pub use step::{Done, Step};

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
