//! An invented web and a scripted language model on loopback, for tests and benchmarks.
#![expect(clippy::unwrap_used, reason = "only tests use it")]

mod model;
mod pages;
mod scholar;
mod temporal;
mod web;

pub use model::{ADVICE, INVENTED, Manner, MockModel, honest_reply};
pub use pages::QUESTION;
pub use scholar::{Ailment, MockLibrary};
pub use temporal::DevServer;
pub use web::{KEY, MockWeb, Trouble, scramble};
