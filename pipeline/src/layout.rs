//! Checkpoints and Temporal histories hold these, so their fields keep their stored names.

use admiralty_agents::{NextStage, StageName, TaskRef};
use admiralty_core::{ContentHash, Plan, Stored, SubQuestionId};
use serde::{Deserialize, Serialize};

/// A stage with its tasks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub stage: StageName,
    pub round: usize,
    /// The approved plan, with what the run has added to it.
    pub plan: Stored<Plan>,
    #[serde(rename = "dossier")]
    pub checkpoint: Option<ContentHash>,
    pub slots: Vec<Slot>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub task: ContentHash,
    pub service: String,
    pub sub_question: Option<SubQuestionId>,
    pub calls_out: bool,
    /// For a person who watches. It is not stored, since the state holds no text.
    #[serde(skip)]
    pub detail: Option<String>,
    pub outcome: Option<ContentHash>,
}

impl Layout {
    pub(crate) fn first(plan: Stored<Plan>) -> Self {
        Self {
            stage: StageName::Approved,
            round: 0,
            plan,
            checkpoint: None,
            slots: Vec::new(),
        }
    }
}

impl From<NextStage> for Layout {
    fn from(next: NextStage) -> Self {
        let slot = |task: TaskRef| Slot {
            task: task.task,
            service: task.service,
            sub_question: task.sub_question,
            calls_out: task.calls_out,
            detail: task.detail,
            outcome: None,
        };
        Self {
            stage: next.stage,
            round: next.round,
            plan: next.plan,
            checkpoint: Some(next.checkpoint),
            slots: next.tasks.into_iter().map(slot).collect(),
        }
    }
}
