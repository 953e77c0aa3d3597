//! A run as a state machine with no I/O.
//!
//! A run is in one stage at a time. Each of the stage's tasks has a slot for its outcome, and once
//! all are filled, one more step reads them in slot order and lays out the next stage. So the order
//! in which results arrive changes nothing.

use admiralty_agents::Usage;
use admiralty_core::{Plan, Report, RunKey, Stored};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::layout::Layout;
use crate::step::{Done, Output, Step, Work};

/// How far a run has come. It holds ids and hashes; texts are in the blob store.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    key: RunKey,
    approved: Stored<Plan>,
    date: NaiveDate,
    clock: Clock,
    /// Counts the layouts, so that a late result of an earlier one is known for what it is.
    turn: usize,
    layout: Layout,
    usage: Vec<Stored<Usage>>,
    report: Option<Stored<Report>>,
}

impl Run {
    /// A run of an approved plan, dated `date`, that has done nothing yet.
    pub(crate) fn new(key: RunKey, plan: Stored<Plan>, date: NaiveDate) -> Self {
        Self {
            key,
            clock: Clock::Running,
            approved: plan,
            date,
            turn: 0,
            layout: Layout::first(plan),
            usage: Vec::new(),
            report: None,
        }
    }

    /// The plan as approved.
    pub fn plan(&self) -> Stored<Plan> {
        self.approved
    }

    /// The report, once no step is left.
    pub fn report(&self) -> Option<Stored<Report>> {
        self.report
    }

    /// Tells it the time. Steps that are no longer [ready](Self::ready) may then be given up.
    pub fn set_clock(&mut self, clock: Clock) {
        self.clock = self.clock.max(clock);
    }

    /// The steps that can be performed now, in any order or all at once. A step stays ready
    /// until its result is applied, or the clock is set.
    pub fn ready(&self) -> Vec<Step> {
        let Layout {
            stage,
            round,
            plan,
            checkpoint,
            ref slots,
        } = self.layout;
        let step = |slot, work| Step {
            plan,
            date: self.date,
            stage,
            round,
            turn: self.turn,
            slot,
            work,
        };
        let open = (0..)
            .zip(slots)
            .filter(|(_, slot)| slot.outcome.is_none() && self.clock != Clock::Out);
        let mut steps: Vec<_> = open
            .map(|(at, slot)| {
                step(
                    Some(at),
                    Work::Task {
                        slot: slot.clone(),
                        is_hurried: slot.calls_out && self.clock == Clock::Short,
                    },
                )
            })
            .collect();
        if steps.is_empty() {
            let outcomes = slots.iter().filter_map(|slot| slot.outcome).collect();
            steps.push(step(
                None,
                Work::Advance {
                    run: self.key,
                    clock: self.clock,
                    checkpoint,
                    outcomes,
                    usage: self.usage.clone(),
                },
            ));
        }
        steps.retain(|_| self.report.is_none());
        steps
    }

    /// Takes in a step's result. One that is not awaited, such as a second copy, is ignored.
    pub fn apply(&mut self, done: Done) {
        if done.turn != self.turn || self.report.is_some() {
            return;
        }
        if !self.usage.contains(&done.usage) {
            self.usage.push(done.usage);
        }
        self.turn += usize::from(done.slot.is_none());
        let slots = &mut self.layout.slots;
        match done.output {
            Output::Outcome(outcome) => {
                if let Some(slot) = done.slot.and_then(|at| slots.get_mut(at)) {
                    slot.outcome.get_or_insert(outcome);
                }
            }
            Output::Next(layout) => self.layout = layout,
            Output::Finished(report) => self.report = Some(report),
            Output::SearchesDown(_) => self.layout = Layout::first(self.approved),
            Output::PagesDown(_) => slots.iter_mut().for_each(|slot| slot.outcome = None),
        }
    }
}
