//! Turns configuration into ready ports, for the command line and any other program.
//!
//! ```no_run
//! use admiralty_core::{Corpora, Progress};
//! use admiralty_setup::{Config, Setup};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let mut corpora = Corpora::default();
//! corpora.paths.push("notes".into());
//! let setup = Setup::new(Config::load(None)?, Progress::default());
//! let options = &setup.config().run;
//! let engine = setup.engine(setup.ports(&setup.store()?, options, &corpora)?);
//! let report = engine.research("When did the bridge open?", options).await?;
//! # Ok(())
//! # }
//! ```
//!
//! This is the only library crate that reads the environment.

mod approval;
mod config;
mod doctor;
mod environment;
mod error;
mod jobs;
mod language_models;
mod mail;
mod offers;
mod resumption;
mod services;
mod setup;
mod smtp_variables;
mod task_file;
mod tooling;
mod waits;

pub use config::{Config, ModelSettings, RegistrySettings, ServiceSettings, WebSettings};
pub use doctor::{Checkup, Health};
pub use error::SetupError;
pub use mail::{MailSettings, MailTls};
pub use setup::Setup;
pub use task_file::Request;
