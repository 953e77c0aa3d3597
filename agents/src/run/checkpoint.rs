//! How a run's state is kept between its stages.
//!
//! Each checkpoint holds what one stage added, and names the checkpoint before it. A process keeps
//! the knowledge of the runs that it drives, so only one that takes over reads the whole chain.

use admiralty_core::{BlobStore, Caveat, ContentHash, PortError};
use futures::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::run::course::{StageAction, StageName};
use crate::run::stage::{Outcome, Stage};
use crate::run::state::{Note, RunState, STATE_VERSION, Schedule};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub version: u32,
    pub previous: Option<ContentHash>,
    /// The stage that ended, and the outcomes of its tasks in the order in which they were laid out.
    pub stage: StageName,
    pub outcomes: Vec<ContentHash>,
    /// What was learnt after them.
    pub notes: Vec<Note>,
    pub schedule: Schedule,
}

/// The version of a checkpoint or a task. The first release wrote none.
#[derive(Deserialize)]
pub(crate) struct Version {
    #[serde(default)]
    version: u32,
}

impl Version {
    pub(crate) fn is_current(&self) -> bool {
        self.version == STATE_VERSION
    }
}

pub(crate) async fn load<T: DeserializeOwned>(
    blobs: &dyn BlobStore,
    hash: ContentHash,
) -> Result<T, PortError> {
    serde_json::from_str(&blobs.text(hash).await?).map_err(PortError::permanent)
}

/// Puts `state` where it was at checkpoint `hash`.
pub(crate) async fn restore(state: &mut RunState<'_>, hash: ContentHash) -> Result<(), PortError> {
    let blobs = &*state.ports.blobs;
    let mut last: Checkpoint = load(blobs, hash).await?;
    state.schedule = std::mem::take(&mut last.schedule);
    if let Some(knowledge) = state.ports.knowledge.take(&hash) {
        state.knowledge = knowledge;
        return Ok(());
    }
    let mut chain = vec![last];
    while let Some(previous) = chain.last().and_then(|checkpoint| checkpoint.previous) {
        chain.push(load(blobs, previous).await?);
    }
    for Checkpoint {
        stage,
        outcomes,
        notes,
        ..
    } in chain.into_iter().rev()
    {
        stage
            .with(TakeIn {
                state,
                outcomes: &outcomes,
                is_new: false,
            })
            .await?;
        notes
            .into_iter()
            .for_each(|note| note.teach(&mut state.knowledge));
    }
    Ok(())
}

/// Takes in the outcomes of a stage's tasks.
pub(crate) struct TakeIn<'a, 'run> {
    pub state: &'a mut RunState<'run>,
    pub outcomes: &'a [ContentHash],
    /// Whether they are yet to steer the run.
    pub is_new: bool,
}

impl<'a> StageAction<'a> for TakeIn<'a, '_> {
    type Output = ();

    fn on<S: Stage + 'a>(self) -> BoxFuture<'a, Result<(), PortError>> {
        let Self {
            state,
            outcomes,
            is_new,
        } = self;
        Box::pin(async move {
            for &hash in outcomes {
                let outcome: Outcome<S::Output> = load(&*state.ports.blobs, hash).await?;
                if let Some(output) = outcome.output {
                    if is_new {
                        S::steer(&output, state);
                    }
                    let depth = state.depth();
                    S::learn(output, &mut state.knowledge, &depth);
                }
                let account = &mut state.knowledge.account;
                account
                    .caveats
                    .extend(outcome.denied_by.map(|ceiling| Caveat::Partial { ceiling }));
                account.spend(outcome.spent, outcome.spending);
            }
            Ok(())
        })
    }
}
