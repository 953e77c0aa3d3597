//! The two things that a driver asks of a run: to do one task, and to go on to the next stage.

use admiralty_core::internal::meter;
use admiralty_core::{
    Budget, Caveat, Ceiling, ContentHash, Plan, PortError, Report, RunKey, Spending, Stored,
    SubQuestionId,
};
use chrono::NaiveDate;
use futures::future::BoxFuture;

use crate::context::ports::{Ports, Usage};
use crate::context::run::RunContext;
use crate::data::knowledge::Knowledge;
use crate::data::search_log::Outage;
use crate::run::budget::{Allowance, Need, SPARE_PARTS, allot, spare_shares};
use crate::run::checkpoint::{Checkpoint, TakeIn, Version, load, restore};
use crate::run::course::{StageAction, StageName};
use crate::run::finish::finish;
use crate::run::stage::{Stage, perform};
use crate::run::state::{Note, RunState, STATE_VERSION, Schedule};
use crate::run::upgrade::{carry_over, perform_old};

/// A stage whose tasks have ended.
#[derive(Debug)]
pub struct EndedStage<'a> {
    /// The run that it is of.
    pub key: RunKey,
    /// Which stage it is.
    pub stage: StageName,
    /// The one that was made when it was laid out. None at the start.
    pub checkpoint: Option<ContentHash>,
    /// In the order of its tasks.
    pub outcomes: &'a [ContentHash],
    /// What the ports have used, in every process so far.
    pub usage: &'a [Stored<Usage>],
    /// Whether time is short, so that no new round begins.
    pub is_hurried: bool,
    /// Whether time is out, so that the report comes next.
    pub is_out_of_time: bool,
}

/// What comes after a stage.
#[derive(Debug)]
pub enum Advance {
    /// Another.
    Next(NextStage),
    /// The report.
    Finished(Stored<Report>),
    /// Every search failed.
    SearchesDown(Caveat),
    /// No page could be reached.
    PagesDown(Caveat),
}

/// A stage that has tasks.
#[derive(Debug)]
pub struct NextStage {
    /// Which.
    pub stage: StageName,
    /// 0 for the first pass, then one more for each round of searching again.
    pub round: usize,
    /// The approved plan, with what the run has added to it.
    pub plan: Stored<Plan>,
    /// The run's state before the tasks.
    pub checkpoint: ContentHash,
    /// None of them waits for another.
    pub tasks: Vec<TaskRef>,
}

/// A task in the blob store.
#[derive(Debug)]
pub struct TaskRef {
    /// What [`StageName::perform`] takes.
    pub task: ContentHash,
    /// What it calls.
    pub service: String,
    /// The sub-question that it is for, if it is for one.
    pub sub_question: Option<SubQuestionId>,
    /// Whether it waits on something outside this process.
    pub calls_out: bool,
    /// What it searches for or reads.
    pub detail: Option<String>,
}

/// Takes in the outcomes of a stage, and goes on to the next that has a task, or to the report.
///
/// # Errors
///
/// If the blob store or the memory fails.
pub async fn advance(
    ports: &Ports,
    plan: Plan,
    today: NaiveDate,
    ended: EndedStage<'_>,
) -> Result<Advance, PortError> {
    let blobs = &*ports.blobs;
    let mut state = RunState {
        ports,
        plan,
        today,
        key: ended.key,
        knowledge: Knowledge::default(),
        schedule: Schedule::default(),
        usage: Usage::default(),
        notes: Vec::new(),
    };
    let EndedStage {
        mut stage,
        mut checkpoint,
        mut outcomes,
        ..
    } = ended;
    match checkpoint {
        Some(hash) if load::<Version>(blobs, hash).await?.is_current() => {
            restore(&mut state, hash).await?
        }
        Some(hash) => {
            stage = carry_over(&mut state, hash, stage, outcomes).await?;
            (checkpoint, outcomes) = (None, &[]);
        }
        None => {}
    }
    stage
        .with(TakeIn {
            state: &mut state,
            outcomes,
            is_new: true,
        })
        .await?;
    for &usage in ended.usage {
        state.usage.add(blobs.load(usage).await?);
    }
    if ended.is_hurried {
        state.usage.caveats.push(Caveat::Partial {
            ceiling: Ceiling::Time,
        });
    }

    let (mut next, mut tasks) = (stage, Vec::new());
    while tasks.is_empty() {
        next = match state
            .knowledge
            .sources
            .outage()
            .filter(|_| next == StageName::Read)
        {
            _ if ended.is_out_of_time => StageName::Done,
            Some(Outage::Pages(cause)) => return Ok(Advance::PagesDown(cause)),
            Some(Outage::Searches(cause)) => return Ok(Advance::SearchesDown(cause)),
            None => next.next(&state),
        };
        if next == StageName::Done {
            let report = meter::within(state.budget_left(), finish(state)).await.0?;
            return Ok(Advance::Finished(blobs.save(&report).await?));
        }
        // Unless a model researches or writes, nothing after reading calls out.
        let is_last = next == StageName::Read && !state.context()?.keeps_passages();
        tasks = next
            .with(LayOut {
                state: &mut state,
                is_last,
            })
            .await?;
    }

    let round = state.schedule.rounds.begun.saturating_sub(1);
    let checkpoint = Checkpoint {
        version: STATE_VERSION,
        previous: checkpoint,
        stage,
        outcomes: outcomes.to_vec(),
        notes: state.notes,
        schedule: state.schedule,
    };
    let checkpoint = blobs.save(&checkpoint).await?.hash();
    ports.knowledge.keep(checkpoint, state.knowledge);
    Ok(Advance::Next(NextStage {
        stage: next,
        round,
        plan: blobs.save(&state.plan).await?,
        checkpoint,
        tasks,
    }))
}

/// Lays out a stage's tasks, gives each its allowance, and stores them.
struct LayOut<'a, 'run> {
    state: &'a mut RunState<'run>,
    is_last: bool,
}

impl<'a> StageAction<'a> for LayOut<'a, '_> {
    type Output = Vec<TaskRef>;

    fn on<S: Stage + 'a>(self) -> BoxFuture<'a, Result<Self::Output, PortError>> {
        let Self { state, is_last } = self;
        Box::pin(async move {
            let spare = state.budget_left().map(|left| left.part(SPARE_PARTS));
            let (tasks, embedded) = meter::within(spare, S::lay_out(state)).await;
            let mut tasks = tasks?;
            if embedded != Budget::NONE {
                state.note(Note::Spent(embedded, Spending::default()));
            }
            if let Some(left) = state.budget_left() {
                let needs = Vec::from_iter(tasks.iter().map(|task| task.need));
                let allowances = allot(&needs, left, is_last);
                let spares = spare_shares(&needs, &allowances, left);
                for ((task, allowance), spare) in tasks.iter_mut().zip(allowances).zip(spares) {
                    task.allowance = match (task.need, allowance) {
                        (Need::AtLeast(_), Allowance::Within(share)) => {
                            Allowance::Within(share.less(spare))
                        }
                        _ => allowance,
                    };
                    task.spare = Some(spare);
                }
            }
            let mut stored = Vec::new();
            for task in tasks {
                stored.push(TaskRef {
                    task: state.ports.blobs.save(&task).await?.hash(),
                    calls_out: task.need != Need::Nothing,
                    detail: task.detail.filter(|_| !state.plan.options.confidential),
                    service: task.service,
                    sub_question: task.sub_question,
                });
            }
            Ok(stored)
        })
    }
}

impl StageName {
    /// Does one of this stage's tasks, and gives the hash of its outcome. If it `is_hurried`, it
    /// calls nothing outside.
    ///
    /// # Errors
    ///
    /// If the judge, the reranker or the blob store fails, or a language model refuses its key or
    /// has spent its quota. Any other failure is a caveat in the outcome.
    pub async fn perform(
        self,
        run: &RunContext<'_>,
        task: ContentHash,
        is_hurried: bool,
    ) -> Result<ContentHash, PortError> {
        let task = run.ports.blobs.text(task).await?;
        if serde_json::from_str::<Version>(&task)
            .map_err(PortError::permanent)?
            .is_current()
        {
            self.with(Perform {
                run,
                task,
                is_hurried,
            })
            .await
        } else {
            perform_old(run, self, &task, is_hurried).await
        }
    }
}

struct Perform<'a> {
    run: &'a RunContext<'a>,
    /// As JSON.
    task: String,
    is_hurried: bool,
}

impl<'a> StageAction<'a> for Perform<'a> {
    type Output = ContentHash;

    fn on<S: Stage + 'a>(self) -> BoxFuture<'a, Result<ContentHash, PortError>> {
        Box::pin(async move {
            let task = serde_json::from_str(&self.task).map_err(PortError::permanent)?;
            perform::<S>(task, self.run, self.is_hurried).await
        })
    }
}
