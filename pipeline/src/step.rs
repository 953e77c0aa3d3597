//! What passes between the state machine and whoever performs its steps.

use admiralty_agents::{Advance, EndedStage, Ports, RunContext, StageName, Usage, advance};
use admiralty_core::{Caveat, ContentHash, Event, Phase, Plan, PortError, Report, RunKey, Stored};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::RunError;
use crate::clock::Clock;
use crate::layout::{Layout, Slot};

/// One piece of work. It carries all that it needs, so any process with the same ports can do it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub(crate) plan: Stored<Plan>,
    pub(crate) date: NaiveDate,
    pub(crate) stage: StageName,
    pub(crate) round: usize,
    pub(crate) turn: usize,
    /// None for the step that ends a stage.
    pub(crate) slot: Option<usize>,
    pub(crate) work: Work,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Work {
    Task {
        slot: Slot,
        is_hurried: bool,
    },
    Advance {
        run: RunKey,
        clock: Clock,
        #[serde(rename = "dossier")]
        checkpoint: Option<ContentHash>,
        outcomes: Vec<ContentHash>,
        usage: Vec<Stored<Usage>>,
    },
}

/// A step's result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Done {
    pub(crate) turn: usize,
    pub(crate) slot: Option<usize>,
    pub(crate) output: Output,
    pub(crate) usage: Stored<Usage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Output {
    Outcome(ContentHash),
    Next(Layout),
    Finished(Stored<Report>),
    /// Every search failed. The run starts again when it is resumed.
    SearchesDown(Caveat),
    /// No page could be reached. They are tried again when it is resumed.
    PagesDown(Caveat),
}

impl Step {
    /// Does the work through `ports`.
    pub async fn perform(&self, ports: &Ports) -> Result<Done, RunError> {
        let blobs = &*ports.blobs;
        let plan = blobs.load(self.plan).await?;
        let output = match &self.work {
            Work::Task { slot, is_hurried } => {
                let run = RunContext::new(ports, &plan, self.date).map_err(PortError::permanent)?;
                Output::Outcome(self.stage.perform(&run, slot.task, *is_hurried).await?)
            }
            Work::Advance {
                run,
                clock,
                checkpoint,
                outcomes,
                usage,
            } => {
                let ended = EndedStage {
                    key: *run,
                    stage: self.stage,
                    checkpoint: *checkpoint,
                    outcomes,
                    usage,
                    is_hurried: *clock != Clock::Running,
                    is_out_of_time: *clock == Clock::Out,
                };
                match advance(ports, plan, self.date, ended).await? {
                    Advance::Next(next) => Output::Next(next.into()),
                    Advance::Finished(report) => Output::Finished(report),
                    Advance::SearchesDown(cause) => Output::SearchesDown(cause),
                    Advance::PagesDown(cause) => Output::PagesDown(cause),
                }
            }
        };
        Ok(Done {
            turn: self.turn,
            slot: self.slot,
            output,
            usage: blobs.save(&ports.usage()).await?,
        })
    }

    /// The plan that it works under, which says what ports it needs.
    pub fn plan(&self) -> Stored<Plan> {
        self.plan
    }

    /// The service that it calls, if any: a retriever's name, or a word for a kind of work.
    pub fn service(&self) -> Option<&str> {
        self.task().map(|slot| &*slot.service)
    }

    /// Whether it waits on something outside this process, and not on the processor.
    pub fn calls_out(&self) -> bool {
        matches!(&self.work, Work::Task { slot, is_hurried: false } if slot.calls_out)
    }

    fn task(&self) -> Option<&Slot> {
        match &self.work {
            Work::Task { slot, .. } => Some(slot),
            Work::Advance { .. } => None,
        }
    }

    /// Whether `done` is this step's result.
    pub fn is_ended_by(&self, done: &Done) -> bool {
        (self.turn, self.slot) == (done.turn, done.slot)
    }

    /// The phase of the run that it belongs to.
    pub fn phase(&self) -> Phase {
        match self.slot {
            Some(_) => self.stage.phase(),
            None => self.stage.closing_phase(),
        }
    }

    /// What a person who watches the run is told when it begins.
    pub fn event(&self) -> Event {
        Event::step(
            self.phase(),
            self.round,
            self.task().and_then(|slot| slot.sub_question),
        )
        .with_detail(self.task().and_then(|slot| slot.detail.clone()))
    }
}

impl Done {
    /// Why the run cannot go on for now, if this result says so. Apply it, then stop.
    pub fn outage(&self) -> Option<&Caveat> {
        match &self.output {
            Output::SearchesDown(cause) | Output::PagesDown(cause) => Some(cause),
            _ => None,
        }
    }
}
