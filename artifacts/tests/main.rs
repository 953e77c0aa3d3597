//! The four files, from a plan's first draft to the re-check of a published run.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "helpers of tests fail as tests do"
)]

mod folder;
mod plan;
mod report;
mod sample;
mod skill;
mod tamper;
mod text;
mod verify;
