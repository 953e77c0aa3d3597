//! Research: a language model searches, reads, and keeps the passages that the writer will need.
//!
//! It names sources and passages by number only, so no text can send it to an address.

pub(crate) mod requests;
pub(crate) mod shelf;
pub(crate) mod team;
pub(crate) mod turn;
