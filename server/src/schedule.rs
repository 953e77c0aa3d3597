//! Plans that are approved once, and run again and again.

mod cadence;
mod firing;

use std::fmt;
use std::path::{self, Path, PathBuf};

use admiralty_artifacts::render_plan;
use admiralty_core::{BlobStore, RunId};
use admiralty_pipeline::Approved;
use admiralty_setup::Setup;
use admiralty_store::Store;
use chrono::{DateTime, Local, Utc};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::ServiceError;
pub use cadence::Cadence;
pub use firing::Firing;

const ORDERS: &str = "schedule";
/// Kept apart from the order, so that the end of a run cannot bring a removed schedule back.
const COURSES: &str = "schedule-course";

/// The schedules in a store.
#[derive(Clone)]
pub struct Schedules {
    setup: Setup,
    store: Store,
}

/// A schedule as it stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Schedule {
    /// What it is removed by.
    pub id: String,
    /// The plan's question.
    pub topic: String,
    /// When it fires, in local time.
    pub cron: Cadence,
    /// The folder that gets a dated folder for each report.
    pub out: PathBuf,
    /// Whether each report is mailed.
    pub notify: bool,
    /// When it is next due. A past time has been missed, and fires once.
    pub next: Option<DateTime<Local>>,
    /// The run that made its latest report.
    pub last_run: Option<RunId>,
    /// What went wrong when it last fired.
    pub error: Option<String>,
}

/// What was approved. It never changes.
#[derive(Serialize, Deserialize)]
struct Order {
    id: String,
    topic: String,
    cron: Cadence,
    out: PathBuf,
    notify: bool,
    created: DateTime<Utc>,
    plan: String,
    /// The text of `Config::keep`, since its blob may go when a run is deleted.
    settings: String,
}

/// How far a schedule has come. Only the holder of the lock writes it.
#[derive(Default, Serialize, Deserialize)]
struct ScheduleState {
    fired: Option<DateTime<Utc>>,
    under_way: Option<RunId>,
    published: Option<RunId>,
    error: Option<String>,
}

impl ScheduleState {
    fn next(&self, order: &Order) -> Option<DateTime<Local>> {
        order
            .cron
            .next_after(self.fired.unwrap_or(order.created).with_timezone(&Local))
    }

    fn describe(self, order: Order) -> Schedule {
        let next = self.next(&order);
        let Order {
            id,
            topic,
            cron,
            out,
            notify,
            ..
        } = order;
        Schedule {
            id,
            topic,
            cron,
            out,
            notify,
            next,
            last_run: self.published,
            error: self.error,
        }
    }
}

impl Schedules {
    /// Opens the configured store.
    pub fn open(setup: Setup) -> Result<Self, ServiceError> {
        Ok(Self {
            store: setup.store()?,
            setup,
        })
    }

    /// Keeps a plan, to be run under the present settings. `notify` has each report mailed.
    pub async fn add(
        &self,
        approved: &Approved,
        cron: Cadence,
        out: &Path,
        notify: bool,
    ) -> Result<Schedule, ServiceError> {
        if cron.next_after(Local::now()).is_none() {
            return Err(ServiceError::Invalid(format!(
                "\"{cron}\" names no time to come"
            )));
        }
        let blobs: &dyn BlobStore = &self.store;
        let order = Order {
            id: format!("{:08x}", Uuid::new_v4().as_fields().0),
            topic: approved.plan().question.clone(),
            cron,
            out: path::absolute(out).map_err(ServiceError::failed)?,
            notify,
            created: Utc::now(),
            plan: render_plan(approved.plan()),
            settings: blobs.text(self.setup.config().keep(blobs).await?).await?,
        };
        self.store
            .put_record(ORDERS, &order.id, written(&order)?)
            .await?;
        Ok(ScheduleState::default().describe(order))
    }

    /// The newest first.
    pub async fn list(&self) -> Result<Vec<Schedule>, ServiceError> {
        Ok(self
            .all()
            .await?
            .into_iter()
            .map(|(order, course)| course.describe(order))
            .collect())
    }

    /// Ends a schedule. Its reports stay, and a run that is under way finishes.
    pub async fn remove(&self, id: &str) -> Result<(), ServiceError> {
        let id = id.trim().to_lowercase();
        if !self.store.delete_record(ORDERS, &id).await? {
            return Err(ServiceError::NotFound(format!("there is no schedule {id}")));
        }
        self.store.delete_record(COURSES, &id).await?;
        Ok(())
    }

    async fn all(&self) -> Result<Vec<(Order, ScheduleState)>, ServiceError> {
        let mut all = Vec::new();
        for json in self.store.records(ORDERS, 0, u32::MAX).await? {
            let order: Order = read(&json)?;
            let course = self.store.record(COURSES, &order.id).await?;
            all.push((
                order,
                course.as_deref().map(read).transpose()?.unwrap_or_default(),
            ));
        }
        Ok(all)
    }

    async fn save(&self, order: &Order, course: &ScheduleState) -> Result<(), ServiceError> {
        if self.store.record(ORDERS, &order.id).await?.is_some() {
            self.store
                .put_record(COURSES, &order.id, written(course)?)
                .await?;
        }
        Ok(())
    }
}

impl fmt::Debug for Schedules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schedules").finish_non_exhaustive()
    }
}

fn written(record: &impl Serialize) -> Result<String, ServiceError> {
    serde_json::to_string(record).map_err(ServiceError::failed)
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T, ServiceError> {
    serde_json::from_str(json).map_err(|error| {
        ServiceError::Failed(format!("a schedule in the store cannot be read: {error}"))
    })
}
