//! Goes on with a run that another release began.
//!
//! What cost money or cannot be had again is kept: the searches, the pages, what has been spent,
//! and which searches are still to come. Those records only ever gain fields. Drafts, checks and
//! reviews follow from them, and are done again in today's way. So stages are free to change.

use admiralty_core::{Budget, Caveat, Ceiling, ContentHash, Plan, PortError, Spending};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::context::run::RunContext;
use crate::data::claims::Earlier;
use crate::data::search::{Lead, Pages, Search, SearchResults};
use crate::run::budget::{Allowance, Need};
use crate::run::checkpoint::load;
use crate::run::course::StageName;
use crate::run::gathering::{FetchPages, Preparation, Prepare, SendSearches};
use crate::run::rounds::Rounds;
use crate::run::stage::{Outcome, Stage, Task, perform};
use crate::run::state::{Note, RunState};

/// The parts of a checkpoint that every release has.
#[derive(Deserialize)]
#[serde(untagged)]
enum OldCheckpoint {
    Chained {
        previous: Option<ContentHash>,
        stage: StageName,
        outcomes: Vec<ContentHash>,
        notes: Vec<Note>,
        schedule: Rounds,
    },
    /// The first release listed every outcome, and each said what it was.
    Listed {
        journal: Vec<ContentHash>,
        #[serde(flatten)]
        rounds: Rounds,
    },
}

#[derive(Deserialize)]
struct OldOutcome {
    /// Read only for the stages whose outputs are kept.
    #[serde(default)]
    output: Value,
    product: Option<FirstProduct>,
    spent: Budget,
    #[serde(default)]
    spending: Spending,
    denied_by: Option<Ceiling>,
}

/// A task's result, as the first release wrote it.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FirstProduct {
    Nothing,
    Reverted,
    Identified(Box<Plan>, Vec<Caveat>),
    Found(SearchResults),
    Read(Pages),
    Inherited(SearchResults, Vec<Earlier>),
    Probed(Spending),
    Ranked(IgnoredAny, IgnoredAny, Spending),
    #[serde(alias = "rubric", alias = "scored", alias = "attacked")]
    Replanned(IgnoredAny, Spending),
    #[serde(
        alias = "settled",
        alias = "compared",
        alias = "patched",
        alias = "written"
    )]
    Drafted {
        spending: Spending,
    },
    #[serde(alias = "vetted", alias = "surveyed")]
    Checked(IgnoredAny),
}

/// Fills `state` from an old `checkpoint`, and from the `outcomes` of the `stage` after it. Returns
/// the stage to go on from.
pub(crate) async fn carry_over(
    state: &mut RunState<'_>,
    checkpoint: ContentHash,
    stage: StageName,
    outcomes: &[ContentHash],
) -> Result<StageName, PortError> {
    let blobs = &*state.ports.blobs;
    let mut stages = vec![(stage, outcomes.to_vec(), Vec::new())];
    let (mut next, mut latest) = (Some(checkpoint), None);
    while let Some(hash) = next.take() {
        match load(blobs, hash).await? {
            OldCheckpoint::Chained {
                previous,
                stage,
                outcomes,
                notes,
                schedule,
            } => {
                stages.push((stage, outcomes, notes));
                (next, latest) = (previous, latest.or(Some(schedule)));
            }
            OldCheckpoint::Listed { journal, rounds } => {
                stages.push((StageName::Done, journal, Vec::new()));
                latest = latest.or(Some(rounds));
            }
        }
    }
    for (place, (stage, outcomes, notes)) in stages.into_iter().enumerate().rev() {
        for hash in outcomes {
            keep(state, stage, load(blobs, hash).await?, place == 0)?;
        }
        notes.into_iter().for_each(|note| state.note(note));
    }

    let mut rounds = latest.unwrap_or_default();
    let searched = |id| {
        state
            .knowledge
            .sources
            .searches()
            .iter()
            .any(|found| found.sub_question == Some(id))
    };
    rounds.visiting = state
        .plan
        .sub_questions
        .iter()
        .map(|part| part.id)
        .filter(|&id| searched(id))
        .collect();
    (rounds.round_start, rounds.redrafts_all) = ((0, 0), true);
    state.schedule.rounds = rounds;
    Ok(match stage {
        StageName::Prepare | StageName::Search => stage,
        _ => StageName::Read,
    })
}

/// The plan has what an outcome added to it, unless that `is_new`.
fn keep(
    state: &mut RunState<'_>,
    stage: StageName,
    outcome: OldOutcome,
    is_new: bool,
) -> Result<(), PortError> {
    let OldOutcome {
        output,
        product,
        spent,
        mut spending,
        denied_by,
    } = outcome;
    let product = match stage {
        _ if output.is_null() || output.get("Early").is_some() => Ok(product),
        StageName::Prepare => serde_json::from_value(output)
            .map(|(plan, caveats)| Some(FirstProduct::Identified(plan, caveats))),
        StageName::Search => {
            serde_json::from_value(output).map(|results| Some(FirstProduct::Found(results)))
        }
        StageName::Read => {
            serde_json::from_value(output).map(|pages| Some(FirstProduct::Read(pages)))
        }
        _ => Ok(None),
    };
    match product.map_err(PortError::permanent)? {
        Some(FirstProduct::Identified(plan, caveats)) => {
            if is_new {
                state.plan = *plan;
            }
            caveats
                .into_iter()
                .for_each(|caveat| state.note(Note::Caveat(caveat)));
        }
        Some(FirstProduct::Found(results)) => state.note(Note::Sources(results)),
        Some(FirstProduct::Read(pages)) => state.note(Note::Pages(pages)),
        Some(FirstProduct::Inherited(results, claims)) => {
            state.note(Note::Sources(results));
            state.note(Note::EarlierClaims(claims));
        }
        Some(
            FirstProduct::Probed(calls)
            | FirstProduct::Ranked(.., calls)
            | FirstProduct::Replanned(_, calls)
            | FirstProduct::Drafted { spending: calls },
        ) => spending += calls,
        Some(FirstProduct::Nothing | FirstProduct::Reverted | FirstProduct::Checked(_)) | None => {}
    }
    state.note(Note::Spent(spent, spending));
    if let Some(ceiling) = denied_by {
        state.note(Note::Caveat(Caveat::Partial { ceiling }));
    }
    Ok(())
}

/// A task as the first release wrote it.
#[derive(Deserialize)]
struct FirstTask {
    service: String,
    work: FirstWork,
    need: Need,
    allowance: Allowance,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FirstWork {
    Probe,
    Identify,
    Search(Search),
    Read(Vec<Lead>),
}

/// Does a task of another release if its outcome will be kept, and else leaves it undone.
pub(crate) async fn perform_old(
    run: &RunContext<'_>,
    stage: StageName,
    task: &str,
    is_hurried: bool,
) -> Result<ContentHash, PortError> {
    async fn again<S: Stage>(
        run: &RunContext<'_>,
        task: &str,
        first: Option<Task<S::Job>>,
        is_hurried: bool,
    ) -> Result<ContentHash, PortError> {
        let task = first.map_or_else(|| serde_json::from_str(task), Ok);
        perform::<S>(task.map_err(PortError::permanent)?, run, is_hurried).await
    }

    let (mut prepare, mut search, mut read) = (None, None, None);
    if let Ok(FirstTask {
        service,
        work,
        need,
        allowance,
    }) = serde_json::from_str(task)
    {
        match work {
            FirstWork::Probe => {
                prepare = Some(Task::new(service, need, Preparation::TryModels).within(allowance))
            }
            FirstWork::Identify => {
                prepare =
                    Some(Task::new(service, need, Preparation::FindOwnSites).within(allowance))
            }
            FirstWork::Search(query) => {
                search = Some(Task::new(&service, need, (service.clone(), query)).within(allowance))
            }
            FirstWork::Read(leads) => {
                read = Some(Task::new(service, need, leads).within(allowance))
            }
        }
    }
    match stage {
        StageName::Prepare => again::<Prepare>(run, task, prepare, is_hurried).await,
        StageName::Search => again::<SendSearches>(run, task, search, is_hurried).await,
        StageName::Read => again::<FetchPages>(run, task, read, is_hurried).await,
        _ => Ok(run
            .ports
            .blobs
            .save(&Outcome::<()>::undone(None))
            .await?
            .hash()),
    }
}
