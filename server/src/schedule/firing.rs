//! Runs the schedules that are due, one at a time.

use std::convert::Infallible;
use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::Duration;

use admiralty_artifacts::{parse_plan, render_plan};
use admiralty_core::{BlobStore, RunId, RunStore};
use admiralty_pipeline::{Filing, RunError};
use chrono::{Local, Utc};
use serde::Serialize;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::{Order, ScheduleState, Schedules};
use crate::{ServiceError, mail_report};

/// Polling notices new schedules, a changed clock and a wake from sleep alike.
const POLL: Duration = Duration::from_secs(1);

/// What came of one firing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Firing {
    /// The schedule's id.
    pub schedule: String,
    /// The folder of the report, if it was published.
    pub out: Option<PathBuf>,
    /// Who it was mailed to.
    pub sent_to: Vec<String>,
    /// Why it was not published, or not mailed.
    pub error: Option<String>,
}

impl Schedules {
    /// Fires schedules until it is dropped, those added meanwhile too. `tell` hears of each firing,
    /// and once of a fault that prevents any.
    pub async fn fire(&self, mut tell: impl FnMut(Result<Firing, ServiceError>)) -> Infallible {
        let mut last_fault = None;
        loop {
            let outcome = self.fire_apart().await;
            let fault = outcome.as_ref().err().cloned();
            if let Some(news) = outcome
                .transpose()
                .filter(|_| fault.is_none() || fault != last_fault)
            {
                tell(news);
            }
            last_fault = fault;
            tokio::time::sleep(POLL).await;
        }
    }

    /// A run takes the processor for a while, so it has a thread of its own.
    async fn fire_apart(&self) -> Result<Option<Firing>, ServiceError> {
        let (schedules, runtime) = (self.clone(), Handle::current());
        let (_wanted, dropped) = oneshot::channel::<()>();
        let work = async move {
            tokio::select! {
                fired = schedules.fire_first_due() => fired,
                _ = dropped => Ok(None),
            }
        };
        tokio::task::spawn_blocking(move || runtime.block_on(work))
            .await
            .map_err(ServiceError::failed)?
    }

    async fn fire_first_due(&self) -> Result<Option<Firing>, ServiceError> {
        // The system frees the lock of a process that has died.
        let lock = File::create(self.setup.config().home.join("schedules.lock"))
            .map_err(ServiceError::failed)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            locked => locked.map_err(ServiceError::failed)?,
        }
        let due = self.all().await?.into_iter().filter_map(|(order, course)| {
            let time = course.next(&order).filter(|time| *time <= Local::now());
            (time.is_some() || course.under_way.is_some()).then_some((order, course, time))
        });
        match due.min_by_key(|(_, course, time)| (course.under_way.is_none(), *time)) {
            Some((order, course, _)) => self.fire_one(&order, course).await.map(Some),
            None => Ok(None),
        }
    }

    async fn fire_one(
        &self,
        order: &Order,
        mut course: ScheduleState,
    ) -> Result<Firing, ServiceError> {
        course.fired = Some(Utc::now());
        let mut firing = Firing {
            schedule: order.id.clone(),
            out: None,
            sent_to: Vec::new(),
            error: None,
        };
        let outcome = async {
            let out = firing.out.insert(self.research(order, &mut course).await?);
            if order.notify {
                firing.sent_to = mail_report(self.setup.config(), out, &[]).await?;
            }
            Ok::<_, ServiceError>(())
        };
        firing.error = outcome.await.err().map(|error| error.to_string());
        (course.under_way, course.error) = (None, firing.error.clone());
        self.save(order, &course).await?;
        Ok(firing)
    }

    async fn research(
        &self,
        order: &Order,
        course: &mut ScheduleState,
    ) -> Result<PathBuf, ServiceError> {
        let id = match course.under_way {
            Some(id) => id,
            None => self.start(order, course.published).await?,
        };
        course.under_way = Some(id);
        self.save(order, course).await?;
        let (engine, record) = self.setup.resume(&self.store, id).await?;
        engine.finish(&self.store, id).await?;
        course.published = Some(id);
        Ok(record.out)
    }

    async fn start(&self, order: &Order, before: Option<RunId>) -> Result<RunId, ServiceError> {
        let mut markdown = order.plan.clone();
        // If that run has been deleted, the series begins again.
        if let Some(id) = before
            && self
                .store
                .find(id)
                .await?
                .is_some_and(|run| run.report.is_some())
        {
            let mut plan =
                parse_plan(&markdown, &self.setup.config().limits).map_err(RunError::from)?;
            plan.options.follow_up = Some(id);
            markdown = render_plan(&plan);
        }
        let (engine, approved) = self.setup.approve_markdown(&self.store, markdown)?;
        let mut filing = Filing::new(order.out.join(format!(
            "{}-{}",
            Local::now().format("%Y-%m-%d-%H%M%S"),
            order.id
        )));
        filing.settings = Some(self.store.put(order.settings.clone().into_bytes()).await?);
        Ok(engine.start(&self.store, approved, filing).await?)
    }
}
