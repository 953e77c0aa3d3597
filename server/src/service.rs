//! The queue of tasks. Each is in the store from the moment that it is accepted.

use std::collections::HashMap;
use std::fmt;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use admiralty_artifacts::{Artifact, parse_plan};
use admiralty_core::{Corpora, Options, PortError, blocking, read_text};
use admiralty_pipeline::{Driver, Engine, Ports, RunError};
use admiralty_setup::Setup;
use admiralty_store::Store;
use tokio::sync::{Semaphore, watch};
use uuid::Uuid;

use crate::ServiceError;
use crate::submission::{Submission, check_edit};
use crate::task::{Record, Status, Task, parts};

const TASKS: &str = "task";
/// The ids of the tasks that are queued or running, so that a restart need not read the others.
const UNDER_WAY: &str = "task-under-way";
const MOST_INTERRUPTIONS: u32 = 3;
/// How often a task that another process holds is looked at.
pub(crate) const POLL: Duration = Duration::from_secs(1);

/// What a service researches with, and how much it takes on.
#[derive(Clone)]
#[non_exhaustive]
pub struct ServiceSettings {
    /// The options of a request that names none. By default, the configured ones.
    pub options: Option<Options>,
    /// The documents that every task searches.
    pub corpora: Corpora,
    /// The most tasks that are queued or running.
    pub queue: usize,
    /// The most that run at once.
    pub workers: usize,
    /// Performs the runs, if this process is not to.
    pub driver: Option<Arc<dyn Driver>>,
}

impl Default for ServiceSettings {
    fn default() -> Self {
        Self {
            options: None,
            corpora: Corpora::default(),
            queue: 100,
            workers: 2,
            driver: None,
        }
    }
}

/// Researches what it is sent. Clones share the queue and the models.
#[derive(Clone)]
pub struct Service(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub setup: Setup,
    pub store: Store,
    pub options: Options,
    pub settings: ServiceSettings,
    pub workers: Semaphore,
    /// The tasks that this process holds.
    live: Mutex<HashMap<Uuid, watch::Sender<Record>>>,
    /// Lets one request at a time change a task's state.
    turn: tokio::sync::Mutex<()>,
}

impl Service {
    /// Opens the store, and goes on with each unfinished task that no other process holds.
    pub async fn open(setup: Setup, settings: ServiceSettings) -> Result<Self, ServiceError> {
        let (store, options) = (
            setup.store()?,
            settings
                .options
                .clone()
                .unwrap_or_else(|| setup.config().run.clone()),
        );
        let workers = Semaphore::new(settings.workers.clamp(1, Semaphore::MAX_PERMITS));
        let service = Self(Arc::new(Shared {
            setup,
            store,
            options,
            settings,
            workers,
            live: Mutex::default(),
            turn: ().into(),
        }));
        // A wrong path or a missing key is said now, and not by every task.
        service
            .off_the_executor(|shared| {
                let mut options = shared.options.clone();
                shared
                    .setup
                    .config()
                    .choose_services(&mut options, &shared.settings.corpora);
                Ok(shared
                    .setup
                    .ports(&shared.store, &options, &shared.settings.corpora)?)
            })
            .await?;
        for id in service
            .0
            .store
            .records(UNDER_WAY, 0, u32::MAX)
            .await?
            .iter()
            .rev()
        {
            // One that cannot be taken up stays in the store, and must not keep the others from running.
            service.take_up(id).await.ok();
        }
        Ok(service)
    }

    /// Goes on with a task that an earlier process left, unless it seems to be what ended that process.
    async fn take_up(&self, id: &str) -> Result<(), ServiceError> {
        let id = task_id(id)?;
        let (Some(lock), mut record) = (self.lock(id)?, self.record(id).await?) else {
            return Ok(());
        };
        match record.task.status.is_under_way() {
            true if record.interruptions >= MOST_INTERRUPTIONS => {
                record.task.error = Some(format!(
                    "the server stopped {MOST_INTERRUPTIONS} times while working on this task, so it was set aside; retry it to go on"
                ));
                record.task.end(Status::Failed);
                record.interruptions = 0;
                self.save(&record).await
            }
            true => self.enqueue(record, lock).await.map(drop),
            false => Ok(()),
        }
    }

    pub(crate) async fn submit(&self, submission: Submission) -> Result<Task, ServiceError> {
        let mut options = submission.over(&self.0.options)?;
        let mut corpora = self.chosen(&submission.collections, &submission.uploads)?;
        if let Some(id) = &submission.follow_up {
            let earlier = self.completed(task_id(id)?).await?;
            (options.follow_up, corpora) = (earlier.run, corpora.or(earlier.corpora));
        }
        // Planning by rule calls nothing, and finds what is wrong with a request while its sender still listens.
        let checker = Engine::new(Ports::default()).with_limits(self.0.setup.config().limits);
        checker.approve(checker.plan(&submission.topic, &options).await?)?;
        let task = Task::new(submission.topic);
        let _turn = self.0.turn.lock().await;
        self.admit(Record {
            task,
            options,
            corpora,
            wants_review: submission.review_plan,
            approved: None,
            run: None,
            interruptions: 0,
        })
        .await
    }

    /// Lets a task run its plan, or `edited` in its place.
    pub(crate) async fn approve(
        &self,
        id: Uuid,
        edited: Option<String>,
    ) -> Result<Task, ServiceError> {
        let _turn = self.0.turn.lock().await;
        let mut record = self.record(id).await?;
        let proposed =
            record.task.plan.take().ok_or_else(|| {
                ServiceError::Conflict("the task does not await approval".to_owned())
            })?;
        if let Some(edited) = &edited {
            let limits = self.0.setup.config().limits;
            let plan = Engine::new(Ports::default())
                .with_limits(limits)
                .approve_markdown(edited.clone())?;
            check_edit(
                &parse_plan(&proposed, &limits).map_err(RunError::from)?,
                plan.plan(),
            )?;
            (record.task.topic, record.task.sub_questions) =
                (plan.plan().question.clone(), parts(plan.plan()));
        }
        record.approved = edited.or(Some(proposed));
        self.admit(record).await
    }

    /// Lets a failed or cancelled task go on from its last finished step.
    pub(crate) async fn retry(&self, id: Uuid) -> Result<Task, ServiceError> {
        let _turn = self.0.turn.lock().await;
        let mut record = self.record(id).await?;
        match record.task.status {
            // Its plan may never have been approved.
            Status::Cancelled if record.run.is_none() => {
                (record.approved, record.task.sub_questions) = (None, Vec::new())
            }
            Status::Failed | Status::Cancelled => {}
            _ => {
                return Err(ServiceError::Conflict(
                    "the task has neither failed nor been cancelled".to_owned(),
                ));
            }
        }
        (record.task.error, record.task.completed_at) = (None, None);
        self.admit(record).await
    }

    pub(crate) async fn cancel(&self, id: Uuid) -> Result<Task, ServiceError> {
        let _turn = self.0.turn.lock().await;
        match self.stop(id).await? {
            record if record.task.status == Status::Cancelled => Ok(record.task),
            _ => Err(ServiceError::Conflict(
                "the task has already ended".to_owned(),
            )),
        }
    }

    /// Removes a task with its files and its run.
    pub(crate) async fn delete(&self, id: Uuid) -> Result<(), ServiceError> {
        let _turn = self.0.turn.lock().await;
        if let Some(run) = self.stop(id).await?.run {
            self.0.store.delete(run).await?;
        }
        self.0.store.delete_record(TASKS, &id.to_string()).await?;
        let home = self.home_of(id);
        Ok(blocking(move || fs::remove_dir_all(home).map_err(PortError::permanent)).await?)
    }

    /// The task, with its report if it has one.
    pub(crate) async fn task(&self, id: Uuid) -> Result<Task, ServiceError> {
        let mut task = self.record(id).await?.task;
        if task.status == Status::Completed {
            task.report = Some(self.artifact(id, Artifact::Report).await?);
        }
        Ok(task)
    }

    /// The task, once it has more than `seen` log entries or is no longer under way.
    pub(crate) async fn news(&self, id: Uuid, seen: usize) -> Result<Task, ServiceError> {
        let is_news =
            |record: &Record| record.task.log.len() > seen || !record.task.status.is_under_way();
        loop {
            let watched = self.live().get(&id).map(watch::Sender::subscribe);
            match watched {
                Some(mut watched) => drop(watched.wait_for(is_news).await.map(drop)),
                None if is_news(&self.record(id).await?) => {}
                None => {
                    tokio::time::sleep(POLL).await;
                    continue;
                }
            }
            return self.task(id).await;
        }
    }

    /// The newest first, without their logs and reports.
    pub(crate) async fn history(
        &self,
        skipped: u32,
        limit: u32,
    ) -> Result<Vec<Task>, ServiceError> {
        let brief = |json: String| {
            let stored = read_record(&json)?.task;
            let task = self
                .live()
                .get(&stored.task_id)
                .map_or(stored, |live| live.borrow().task.clone());
            Ok(Task {
                log: Vec::new(),
                plan: None,
                ..task
            })
        };
        self.0
            .store
            .records(TASKS, skipped, limit)
            .await?
            .into_iter()
            .map(brief)
            .collect()
    }

    pub(crate) async fn artifact(
        &self,
        id: Uuid,
        artifact: Artifact,
    ) -> Result<String, ServiceError> {
        if let (Artifact::Plan, Some(plan)) = (artifact, self.record(id).await?.task.plan) {
            return Ok(plan);
        }
        let file = self.folder(id).join(artifact.file_name());
        let missing =
            |_| ServiceError::Conflict(format!("the task has no {} yet", artifact.file_name()));
        blocking(move || Ok(read_text(&file)))
            .await?
            .map_err(missing)
    }

    pub(crate) async fn completed(&self, id: Uuid) -> Result<Record, ServiceError> {
        let record =
            Some(self.record(id).await?).filter(|record| record.task.status == Status::Completed);
        record.ok_or_else(|| ServiceError::Conflict("the task has not completed".to_owned()))
    }

    /// Where a task's four files are.
    pub(crate) fn folder(&self, id: Uuid) -> PathBuf {
        self.home_of(id).join("out")
    }

    pub(crate) async fn off_the_executor<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shared) -> Result<T, ServiceError> + Send + 'static,
    ) -> Result<T, ServiceError> {
        let shared = self.0.clone();
        blocking(move || Ok(work(&shared))).await?
    }

    pub(crate) async fn save(&self, record: &Record) -> Result<(), ServiceError> {
        let (store, id) = (&self.0.store, record.task.task_id.to_string());
        store
            .put_record(
                TASKS,
                &id,
                serde_json::to_string(record).map_err(ServiceError::failed)?,
            )
            .await?;
        match record.task.status.is_under_way() {
            true => store.put_record(UNDER_WAY, &id, id.clone()).await?,
            false => drop(store.delete_record(UNDER_WAY, &id).await?),
        }
        Ok(())
    }

    pub(crate) fn live(&self) -> MutexGuard<'_, HashMap<Uuid, watch::Sender<Record>>> {
        self.0.live.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn record(&self, id: Uuid) -> Result<Record, ServiceError> {
        if let Some(live) = self.live().get(&id) {
            return Ok(live.borrow().clone());
        }
        read_record(
            &self
                .0
                .store
                .record(TASKS, &id.to_string())
                .await?
                .ok_or_else(|| no_such_task(id))?,
        )
    }

    async fn admit(&self, record: Record) -> Result<Task, ServiceError> {
        if self.live().len() >= self.0.settings.queue {
            return Err(ServiceError::Full(self.0.settings.queue));
        }
        let lock = self.lock(record.task.task_id)?.ok_or_else(held_elsewhere)?;
        self.enqueue(record, lock).await
    }

    async fn enqueue(&self, mut record: Record, lock: File) -> Result<Task, ServiceError> {
        record.task.status = Status::Queued;
        self.save(&record).await?;
        let (task, live) = (record.task.clone(), watch::Sender::new(record));
        self.live().insert(task.task_id, live.clone());
        tokio::spawn(self.clone().attend(live, lock));
        Ok(task)
    }

    /// Cancels a task unless it has ended, and waits until nothing works on it.
    async fn stop(&self, id: Uuid) -> Result<Record, ServiceError> {
        let watched = self.live().get(&id).map(|live| {
            live.send_modify(|record| record.task.end(Status::Cancelled));
            live.subscribe()
        });
        if let Some(mut watched) = watched {
            while watched.changed().await.is_ok() {}
        }
        let mut record = self.record(id).await?;
        let _lock = self.lock(id)?.ok_or_else(held_elsewhere)?;
        if record.task.completed_at.is_none() {
            record.task.end(Status::Cancelled);
            self.save(&record).await?;
        }
        Ok(record)
    }

    fn home_of(&self, id: Uuid) -> PathBuf {
        self.0
            .setup
            .config()
            .home
            .join("tasks")
            .join(id.to_string())
    }

    /// None if another process holds the task. The system frees the lock of one that has died.
    fn lock(&self, id: Uuid) -> Result<Option<File>, ServiceError> {
        let home = self.home_of(id);
        let file = fs::create_dir_all(&home)
            .and_then(|()| File::create(home.join("lock")))
            .map_err(ServiceError::failed)?;
        Ok(file.try_lock().is_ok().then_some(file))
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").finish_non_exhaustive()
    }
}

pub(crate) fn task_id(text: &str) -> Result<Uuid, ServiceError> {
    text.parse().map_err(|_| no_such_task(text))
}

fn no_such_task(id: impl fmt::Display) -> ServiceError {
    ServiceError::NotFound(format!("there is no task {id}"))
}

fn held_elsewhere() -> ServiceError {
    ServiceError::Conflict("another process is working on the task".to_owned())
}

fn read_record(json: &str) -> Result<Record, ServiceError> {
    serde_json::from_str(json).map_err(|error| {
        ServiceError::Failed(format!("a task in the store cannot be read: {error}"))
    })
}
