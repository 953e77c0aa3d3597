//! Takes one task from the queue to its end, or to its approval.

use std::fs::File;

use admiralty_artifacts::render_plan;
use admiralty_core::Progress;
use admiralty_pipeline::Filing;
use tokio::runtime::Handle;
use tokio::sync::watch::Sender;

use crate::service::POLL;
use crate::task::{Record, Status, parts};
use crate::{Service, ServiceError};

impl Service {
    /// The task's last state is in the store before anyone is told of it.
    pub(crate) async fn attend(self, live: Sender<Record>, lock: File) {
        let outcome = tokio::select! {
            () = cancelled(&live) => Ok(Status::Cancelled),
            _permit = self.0.workers.acquire() => self.work_apart(&live).await,
        };
        let mut record = live.borrow().clone();
        record.interruptions = 0;
        let task = &mut record.task;
        match outcome {
            _ if task.status == Status::Cancelled => task.plan = None,
            Ok(Status::AwaitingApproval) => {
                (task.status, task.plan) = (Status::AwaitingApproval, record.approved.take())
            }
            Ok(status) => task.end(status),
            Err(error) => {
                task.note("error", &error, Vec::new());
                task.error = Some(error.to_string());
                task.end(Status::Failed);
            }
        }
        while let Err(error) = self.save(&record).await
            && live.borrow().task.status != Status::Cancelled
        {
            let warning = format!(
                "its result cannot be saved, and this is tried again every second: {error}"
            );
            live.send_if_modified(|shown| {
                let is_news = shown.task.error.replace(warning.clone()).is_none();
                if is_news {
                    shown.task.note("error", &warning, Vec::new());
                }
                is_news
            });
            tokio::time::sleep(POLL).await;
        }
        let mut held = self.live();
        held.remove(&record.task.task_id);
        drop(lock);
        live.send_replace(record);
    }

    /// Indexing, splitting and grading take the processor for a while, so a task has a thread of
    /// its own, and requests are answered meanwhile.
    async fn work_apart(&self, live: &Sender<Record>) -> Result<Status, ServiceError> {
        let (service, live, runtime) = (self.clone(), live.clone(), Handle::current());
        let work = async move {
            tokio::select! {
                biased;
                () = cancelled(&live) => Ok(Status::Cancelled),
                status = service.work(&live) => status,
            }
        };
        tokio::task::spawn_blocking(move || runtime.block_on(work))
            .await
            .map_err(ServiceError::failed)?
    }

    async fn work(&self, live: &Sender<Record>) -> Result<Status, ServiceError> {
        let (setup, store) = (&self.0.setup, &self.0.store);
        live.send_if_modified(|record| {
            record.task.status == Status::Queued && {
                record.task.status = Status::Running;
                true
            }
        });
        live.send_modify(|record| record.interruptions += 1);
        let record = live.borrow().clone();
        self.save(&record).await?;
        let id = match record.run {
            Some(id) => id,
            None => {
                let markdown = match record.approved {
                    Some(markdown) => markdown,
                    None => self.plan(live).await?,
                };
                if record.wants_review && record.task.sub_questions.is_empty() {
                    return Ok(Status::AwaitingApproval);
                }
                let (engine, approved) = setup.approve_markdown(store, markdown)?;
                let parts = parts(approved.plan());
                let mut filing = Filing::new(self.folder(record.task.task_id));
                filing.settings = Some(setup.config().keep(store).await?);
                let id = engine.start(store, approved, filing).await?;
                live.send_modify(|record| {
                    (record.run, record.approved, record.task.sub_questions) =
                        (Some(id), None, parts)
                });
                let started = live.borrow().clone();
                self.save(&started).await?;
                id
            }
        };
        let log = live.clone();
        let progress = Progress::new(move |event| {
            log.send_if_modified(|record| record.task.hear(event));
        });
        let engine = setup.resume(store, id).await?.0.with_progress(progress);
        let report = engine
            .finish_on(self.0.settings.driver.as_deref(), store, id)
            .await?;
        let summary = report
            .summary()
            .into_iter()
            .map(|claim| format!("{} [{}]", claim.text, claim.credibility.label()))
            .collect();
        live.send_modify(|record| {
            record.task.sub_questions = parts(&report.plan);
            record.task.note("publish", "Published", summary);
        });
        Ok(Status::Completed)
    }

    async fn plan(&self, live: &Sender<Record>) -> Result<String, ServiceError> {
        let mut request = self
            .0
            .setup
            .config()
            .request(live.borrow().task.topic.clone());
        (request.options, request.corpora) = (
            live.borrow().options.clone(),
            live.borrow()
                .corpora
                .as_ref()
                .unwrap_or(&self.0.settings.corpora)
                .clone(),
        );
        let mut plan = self.0.setup.plan(&self.0.store, request).await?;
        // A client may not add a service.
        for (name, advice) in &mut plan.briefing.unused {
            *advice = advice.replace(
                "add it to Search",
                &format!("if the server is started with --search {name}"),
            );
        }
        let markdown = render_plan(&plan);
        live.send_modify(|record| {
            (record.approved, record.task.sub_questions) = (Some(markdown.clone()), parts(&plan));
            record.task.note(
                "plan",
                "Planned",
                plan.sub_questions
                    .iter()
                    .map(|part| part.text.clone())
                    .collect(),
            );
        });
        Ok(markdown)
    }
}

async fn cancelled(live: &Sender<Record>) {
    live.subscribe()
        .wait_for(|record| record.task.status == Status::Cancelled)
        .await
        .ok();
}
