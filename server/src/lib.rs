//! Admiralty as a service. A [`Service`] queues research and keeps it in the store; the HTTP API
//! with its web page, and the MCP server, are two doors to it.
//!
//! ```no_run
//! use admiralty_server::{Listener, Service, ServiceSettings};
//! use admiralty_setup::{Config, Setup};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let setup = Setup::new(Config::load(None)?, Default::default());
//! let service = Service::open(setup, ServiceSettings::default()).await?;
//! Listener::bind("127.0.0.1:8000".parse()?, None).await?.serve(service).await?;
//! # Ok(())
//! # }
//! ```

mod api;
mod documents;
mod error;
mod jobs;
mod mail;
mod mcp;
mod schedule;
mod service;
mod submission;
mod task;
mod work;

pub use api::Listener;
pub use error::ServiceError;
pub use mail::mail_report;
pub use mcp::serve_mcp;
pub use schedule::{Cadence, Firing, Schedule, Schedules};
pub use service::{Service, ServiceSettings};
