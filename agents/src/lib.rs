//! The steps of a research run, a folder each, in the order in which a run takes them.
//!
//! | Step | Turns | Into |
//! |---|---|---|
//! | `plan` | a question | sub-questions and their searches |
//! | `gather` | searches | graded sources |
//! | `extract` | their passages | drafts of claims |
//! | `research` | sub-questions, with a language model | the passages worth keeping |
//! | `verify` | a claim | what each nearby source says of it |
//! | `write` | kept passages, with a language model | a checked manuscript |
//! | `report` | checked claims | a graded report |
//! | `review` | that report | more searches, and patches |
//!
//! A step is functions on plain data. Where a language model can do the work, its version stands
//! beside the rules'. `run`, on top, holds the state and says which step comes next. Below the
//! steps are `depth` (how much each reads and writes), `language`, `data` and `context`.
//!
//! Each folder imports only from those before it.
//!
//! Only [`Ports`] is for users, who reach the steps through `admiralty-pipeline`. The rest is
//! hidden, and may change in any release.

// In the order of their layers, which `tests/layers.rs` reads.
mod depth;

mod language;

mod data;

mod context;

mod plan;

mod gather;

mod extract;

mod research;

mod verify;

mod write;

mod report;

mod review;

mod run;

#[cfg(test)]
mod testing;

pub use context::ports::Ports;
#[doc(hidden)]
pub use {
    context::ports::Usage,
    context::run::RunContext,
    data::wording::Wording,
    gather::own_sites::find_own_sites,
    plan::{model::plan_by_model, rules::plan_by_rule},
    run::advance::{Advance, EndedStage, NextStage, TaskRef, advance},
    run::course::StageName,
    run::desk::{Desk, Shown},
    run::inquiry::{FoundPassage, Lookup},
    verify::checker::{CheckedPart, Cited, Testimony, check_wording},
};
