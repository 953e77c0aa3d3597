//! What passes between the state machine and whoever performs its steps.

use admiralty_agents::{Checked, Draft, Found, Search};
use admiralty_core::{Caveat, Event, ModelUse, Phase, Plan, Report, Stored, SubQuestionId};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::machine::Round;

/// One piece of work. It carries all that it needs, so any process with the same ports can do it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub(crate) plan: Stored<Plan>,
    pub(crate) date: NaiveDate,
    pub(crate) round: usize,
    pub(crate) slot: Slot,
    pub(crate) work: Work,
}

/// A step's place in its round.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Slot {
    Begin,
    Search { part: usize, search: usize },
    Draft { part: usize },
    Select,
    Check { claim: usize },
    Assess,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Work {
    Begin,
    Search {
        search: Stored<Search>,
        service: String,
    },
    Draft {
        sub_question: SubQuestionId,
        found: Vec<Stored<Found>>,
        earlier: Vec<Stored<Vec<Draft>>>,
    },
    Select {
        found: Vec<Stored<Found>>,
        drafts: Vec<Stored<Vec<Draft>>>,
        kept: Vec<Stored<Draft>>,
    },
    Check {
        draft: Stored<Draft>,
        found: Vec<Stored<Found>>,
        earlier: Option<Stored<Checked>>,
    },
    Assess {
        found: Vec<Stored<Found>>,
        drafts: Vec<Stored<Vec<Draft>>>,
        claims: Vec<(Stored<Draft>, Stored<Checked>)>,
        requeries: Vec<Stored<Search>>,
        usage: Vec<Stored<Usage>>,
        /// The widening round is the last.
        is_widened: bool,
    },
}

/// A step's result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Done {
    pub(crate) round: usize,
    pub(crate) slot: Slot,
    pub(crate) output: Output,
    pub(crate) usage: Stored<Usage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Output {
    NextRound(Round),
    Found(Stored<Found>),
    Drafted(Stored<Vec<Draft>>),
    Selected(Vec<Stored<Draft>>),
    /// Every search failed. The run starts again when it is resumed.
    SourcesDown(Caveat),
    Checked(Stored<Checked>),
    Finished(Stored<Report>),
}

/// What the ports had used and done without when a step ended. It is kept with each result,
/// since the process that ends a run may not be the one that began it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub models: Vec<ModelUse>,
    pub caveats: Vec<Caveat>,
}

impl Step {
    pub(crate) fn new(
        plan: Stored<Plan>,
        date: NaiveDate,
        round: usize,
        slot: Slot,
        work: Work,
    ) -> Self {
        Self {
            plan,
            date,
            round,
            slot,
            work,
        }
    }

    /// The outside service that it calls, if any: a retriever's name, `reranker` or `judge`.
    pub fn service(&self) -> Option<&str> {
        match &self.work {
            Work::Search { service, .. } => Some(service),
            Work::Draft { .. } => Some("reranker"),
            Work::Check { .. } => Some("judge"),
            Work::Begin | Work::Select { .. } | Work::Assess { .. } => None,
        }
    }

    /// Whether `done` is this step's result.
    pub fn is_ended_by(&self, done: &Done) -> bool {
        (self.round, self.slot) == (done.round, done.slot)
    }

    pub(crate) fn event(&self) -> Event {
        let phase = match self.slot {
            Slot::Begin | Slot::Search { .. } => Phase::Retrieve,
            Slot::Draft { .. } | Slot::Select => Phase::Draft,
            Slot::Check { .. } => Phase::Verify,
            Slot::Assess => Phase::Assess,
        };
        Event::step(phase, self.round)
    }
}

impl Done {
    /// Why the run cannot go on for now, if this result says so. Apply it, then stop.
    pub fn outage(&self) -> Option<&Caveat> {
        match &self.output {
            Output::SourcesDown(cause) => Some(cause),
            _ => None,
        }
    }
}
