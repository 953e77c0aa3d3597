use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use crate::spelling::serde_as_text;
use crate::{ContentHash, ParseError, Plan, PortError, Report, Stored};

/// A run's id within one store.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(u64);

impl RunId {
    /// The id with this number.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// The number in the id.
    pub const fn number(self) -> u64 {
        self.0
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for RunId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.trim()
            .parse()
            .map(Self)
            .map_err(|_| ParseError::new(text, "a run id, which is a number"))
    }
}

serde_as_text!(RunId);

/// What is needed to take up a run again, beside its checkpoints.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct RunRecord {
    /// The approved plan.
    pub plan: Stored<Plan>,
    /// The plan's Markdown, as the approver left it.
    pub markdown: Option<Stored<String>>,
    /// When it was approved.
    pub started: DateTime<Utc>,
    /// The folder that its artifacts go to.
    pub out: PathBuf,
    /// Whether they may replace another run's.
    pub force: bool,
    /// Whatever the program that began it needs in order to set up the same ports again.
    pub settings: Option<ContentHash>,
    /// The version of the local documents that it began with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub documents: Option<ContentHash>,
    /// Whether they have all been written.
    pub finished: bool,
    /// What it found, once it has finished.
    pub report: Option<Stored<Report>>,
}

impl RunRecord {
    /// A run that has just been approved.
    pub fn new(plan: Stored<Plan>, started: DateTime<Utc>, out: PathBuf) -> Self {
        Self {
            plan,
            markdown: None,
            started,
            out,
            force: false,
            settings: None,
            documents: None,
            finished: false,
            report: None,
        }
    }
}

/// Keeps runs and their checkpoints, so that an interrupted run can go on.
#[async_trait]
pub trait RunStore: Send + Sync {
    /// Records a new run. Ids rise, and are never used again.
    async fn create(&self, record: RunRecord) -> Result<RunId, PortError>;

    /// The run with this id.
    async fn find(&self, id: RunId) -> Result<Option<RunRecord>, PortError>;

    /// Keeps other processes from working on the run until the value is dropped. It fails if one already does.
    async fn lock(&self, _id: RunId) -> Result<Box<dyn Send + Sync>, PortError> {
        Ok(Box::new(()))
    }

    /// The newest run that has not finished.
    async fn latest_unfinished(&self) -> Result<Option<RunId>, PortError>;

    /// Adds one step's result, in a form that only the driver reads.
    async fn checkpoint(&self, id: RunId, result: Vec<u8>) -> Result<(), PortError>;

    /// The run's checkpoints, oldest first.
    async fn checkpoints(&self, id: RunId) -> Result<Vec<Vec<u8>>, PortError>;

    /// Marks the run as published, with this report.
    async fn finish(&self, id: RunId, report: Stored<Report>) -> Result<(), PortError>;
}
