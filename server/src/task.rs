//! One piece of research, from its request to its report.

use admiralty_core::{Corpora, Event, Options, Phase, Plan, RunId};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

/// The report lists the rest.
const MOST_WARNINGS: usize = 20;
const WARNING: &str = "warning";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Queued,
    AwaitingApproval,
    Running,
    Completed,
    Failed,
    Cancelled,
}

impl Status {
    /// Whether it will change without anyone asking.
    pub(crate) fn is_under_way(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }
}

/// One line of a task's log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct LogEntry {
    /// plan, retrieve, draft, verify, assess, review, write, publish, warning or error.
    pub node: String,
    pub msg: String,
    pub detail: Vec<String>,
    /// The id of the sub-question that it is about, such as sq1.
    pub sub_question: Option<String>,
}

/// What a client is told of a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Task {
    pub task_id: Uuid,
    pub topic: String,
    pub status: Status,
    /// Markdown, once it has completed.
    pub report: Option<String>,
    pub log: Vec<LogEntry>,
    pub created_at: DateTime<Utc>,
    pub completed_at: Option<DateTime<Utc>>,
    /// Why it failed.
    pub error: Option<String>,
    /// Markdown, while it awaits approval.
    pub plan: Option<String>,
    pub sub_questions: Vec<Part>,
}

/// A sub-question of a task's plan.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Part {
    pub id: String,
    pub text: String,
}

/// A task as the store keeps it. Its report is in its folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub task: Task,
    pub options: Options,
    pub wants_review: bool,
    /// The documents that its client chose, if any.
    #[serde(default)]
    pub corpora: Option<Corpora>,
    /// The plan, once it is approved and until it runs.
    pub approved: Option<String>,
    pub run: Option<RunId>,
    /// How often work on it has begun and not ended, because the process did.
    #[serde(default)]
    pub interruptions: u32,
}

impl Task {
    pub(crate) fn new(topic: String) -> Self {
        Self {
            task_id: Uuid::new_v4(),
            topic,
            status: Status::Queued,
            report: None,
            log: Vec::new(),
            created_at: Utc::now(),
            completed_at: None,
            error: None,
            plan: None,
            sub_questions: Vec::new(),
        }
    }

    pub(crate) fn note(&mut self, node: &str, msg: impl ToString, detail: Vec<String>) {
        self.log.push(LogEntry {
            node: node.to_owned(),
            msg: msg.to_string(),
            detail,
            sub_question: None,
        });
    }

    pub(crate) fn end(&mut self, status: Status) {
        (self.status, self.completed_at, self.plan) = (status, Some(Utc::now()), None);
    }

    /// Logs an event, and says whether it was news.
    pub(crate) fn hear(&mut self, event: Event) -> bool {
        let entry = match event {
            Event::Step {
                phase,
                round,
                sub_question,
                detail,
                ..
            } => {
                let sub_question = sub_question.map(|id| id.to_string());
                let part = self
                    .sub_questions
                    .iter()
                    .find(|part| Some(&part.id) == sub_question.as_ref());
                LogEntry {
                    node: phase.to_string(),
                    msg: Phase::describe(phase, round),
                    detail: Vec::from_iter(detail.or(part.map(|part| part.text.clone()))),
                    sub_question,
                }
            }
            Event::Warning { caveat }
                if self
                    .log
                    .iter()
                    .filter(|entry| entry.node == WARNING)
                    .count()
                    < MOST_WARNINGS =>
            {
                LogEntry {
                    node: WARNING.to_owned(),
                    msg: caveat.to_string(),
                    detail: Vec::new(),
                    sub_question: None,
                }
            }
            _ => return false,
        };
        let is_news = !self.log.contains(&entry);
        self.log.extend(is_news.then_some(entry));
        is_news
    }
}

pub(crate) fn parts(plan: &Plan) -> Vec<Part> {
    plan.sub_questions
        .iter()
        .map(|part| Part {
            id: part.id.to_string(),
            text: part.text.clone(),
        })
        .collect()
}
