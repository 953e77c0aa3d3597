//! The roles in a research run. Each is a function of its inputs and the [`Ports`]; the pipeline
//! decides when it is called.
//!
//! | Role | Turns | Into |
//! |---|---|---|
//! | planner | a question | a plan |
//! | searcher, reader | a sub-question | graded sources |
//! | drafter | its sources | statements that answer it |
//! | checker, second judge | a claim | what each nearby source says of it |
//! | reviewers | failed gates, conflicts, gaps and flaws | searches and patches |
//! | writer | checked claims | a graded report |
//!
//! Each works by rule, and `asked` holds those that a language model can play. A `Case` turns them
//! into the tasks of a run.
//!
//! Only [`Ports`] is for users, who reach the roles through `admiralty-pipeline`. The rest is
//! hidden, and may change in any release.

mod asked;
mod case;
mod checker;
mod desk;
mod drafter;
mod first_party;
mod follow_up;
mod gathered;
mod grammar;
mod page;
mod phrasebook;
mod planner;
mod ports;
mod premises;
mod proof;
mod reader;
mod retractions;
mod review;
mod searcher;
mod searches;
mod selector;
mod source_text;
mod tally;
mod terms;
mod witnesses;
mod writer;

pub use ports::Ports;
#[doc(hidden)]
pub use {
    asked::replan,
    case::{Case, Dossier, Outcome, Task},
    desk::Desk,
    first_party::identify,
    gathered::Gathered,
    planner::plan,
    ports::Usage,
    searcher::Outage,
    source_text::FoundPassage,
    writer::assemble,
};

use checker::{Checked, check};
use drafter::{Draft, Drafted, draft};
use reader::{Lead, Pages, choose_leads, chosen_pages, read};
use searcher::{Found, search};
use searches::{Errand, Search, aim, waves};
use selector::select;
use witnesses::{Near, nearest};
