//! Tests of the public API, on tiny generated models and, when asked for, on the real ones.

#![allow(clippy::unwrap_used)]

mod behaviour;
mod plain_forward;
mod real_data;
mod real_models;
mod tiny;
