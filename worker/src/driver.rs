//! Hands a run to the cluster, and brings its report back.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use admiralty_core::{BlobStore, Caveat, ContentHash, Event, PortError, Progress, Report, Stored};
use admiralty_pipeline::{Driver, Run, RunError};
use async_trait::async_trait;
use temporalio_client::WorkflowIdReusePolicy;
use temporalio_client::errors::WorkflowStartError;
use temporalio_client::{Client, WorkflowHandle, WorkflowStartOptions};

use crate::blobs::copy;
use crate::workflow::{Research, Submission};
use crate::{Cluster, Standing, State, queues};

const POLL: Duration = Duration::from_secs(1);

/// So long a silence means that no worker is up.
const PATIENCE: Duration = Duration::from_secs(10);

type Handle = WorkflowHandle<Client, Research>;

/// Has a cluster perform the runs of an engine whose blobs are in a store of its own.
#[derive(Clone)]
pub struct TemporalDriver {
    cluster: Cluster,
    own: Arc<dyn BlobStore>,
}

/// A run in the cluster.
#[derive(Debug, Clone)]
pub struct RemoteRun {
    driver: TemporalDriver,
    id: String,
}

impl Cluster {
    /// A driver for an engine whose blob store is `own`. Each report is copied there with its
    /// snapshots, so that it can be verified without the cluster.
    pub fn driver(&self, own: Arc<dyn BlobStore>) -> TemporalDriver {
        TemporalDriver {
            cluster: self.clone(),
            own,
        }
    }
}

fn failed(error: impl fmt::Display) -> PortError {
    PortError::Permanent(format!("Temporal: {error}"))
}

async fn copy_report(
    report: Stored<Report>,
    from: &dyn BlobStore,
    to: &dyn BlobStore,
) -> Result<(), PortError> {
    for source in from.load(report).await?.sources.values() {
        copy(source.snapshot, from, to).await?;
    }
    copy(report.hash(), from, to).await
}

impl TemporalDriver {
    /// Starts a workflow that awaits approval, or finds the one that `run` already has.
    pub async fn submit(&self, run: Run) -> Result<RemoteRun, PortError> {
        let (own, shared) = (&*self.own, &*self.cluster.blobs);
        let plan = own.load(run.plan()).await?;
        copy(run.plan().hash(), own, shared).await?;
        if let Some(earlier) = plan.earlier {
            copy_report(earlier, own, shared).await?;
        }
        let id = format!(
            "research-{:.24}",
            ContentHash::of(serde_json::to_vec(&run).map_err(PortError::permanent)?)
        );
        let options = WorkflowStartOptions::new(queues::COURSE, &id)
            .id_reuse_policy(WorkflowIdReusePolicy::RejectDuplicate);
        match self
            .cluster
            .client
            .start_workflow(
                Research::run,
                Submission {
                    run,
                    max_time: plan.options.max_time,
                },
                options.build(),
            )
            .await
        {
            Ok(_) | Err(WorkflowStartError::AlreadyStarted { .. }) => Ok(RemoteRun {
                driver: self.clone(),
                id,
            }),
            Err(error) => Err(failed(error)),
        }
    }
}

impl RemoteRun {
    /// The id of its workflow.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Lets it begin, or go on after it has stalled or been held.
    pub async fn approve(&self) -> Result<(), PortError> {
        self.handle()
            .signal(Research::approve, (), Default::default())
            .await
            .map_err(failed)
    }

    /// Ends it without a report.
    pub async fn cancel(&self) -> Result<(), PortError> {
        self.handle()
            .signal(Research::cancel, (), Default::default())
            .await
            .map_err(failed)
    }

    /// How far it has come. A worker must be running to say.
    pub async fn standing(&self) -> Result<Standing, PortError> {
        self.handle()
            .query(Research::progress, (), Default::default())
            .await
            .map_err(failed)
    }

    /// Waits for its report. It is an error if it stalls or is cancelled.
    pub async fn report(&self, progress: &Progress) -> Result<Stored<Report>, PortError> {
        let handle = self.handle();
        let report = tokio::select! {
            ended = handle.get_result(Default::default()) => ended.map_err(failed)?.ok_or_else(|| PortError::permanent("the run was cancelled"))?,
            cause = self.stall(progress) => return Err(PortError::Permanent(cause)),
        };
        copy_report(report, &*self.driver.cluster.blobs, &*self.driver.own).await?;
        Ok(report)
    }

    /// Passes on its progress, and ends only if it stalls. With no worker up, it waits for one.
    async fn stall(&self, progress: &Progress) -> String {
        let (mut seen, mut has_warned) = (0, false);
        loop {
            tokio::time::sleep(POLL).await;
            let Ok(Ok(Standing { state, events, .. })) =
                tokio::time::timeout(PATIENCE, self.standing()).await
            else {
                if !std::mem::replace(&mut has_warned, true) {
                    progress.send(Event::Warning {
                        caveat: Caveat::NoWorker,
                    });
                }
                continue;
            };
            events
                .iter()
                .skip(seen)
                .for_each(|event| progress.send(event.clone()));
            seen = events.len();
            if let State::Stalled(cause) = state {
                return cause;
            }
        }
    }

    fn handle(&self) -> Handle {
        self.driver.cluster.client.get_workflow_handle(&self.id)
    }
}

/// Holds a run whose driver is dropped, so that it spends no more and can still be resumed.
struct HoldOnDrop(Option<RemoteRun>);

impl Drop for HoldOnDrop {
    fn drop(&mut self) {
        if let (Some(run), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current()) {
            runtime.spawn(async move {
                run.handle()
                    .signal(Research::hold, (), Default::default())
                    .await
            });
        }
    }
}

#[async_trait]
impl Driver for TemporalDriver {
    async fn drive(&self, run: Run, progress: &Progress) -> Result<Stored<Report>, RunError> {
        let remote = self.submit(run).await?;
        let mut hold_on_drop = HoldOnDrop(Some(remote.clone()));
        // A workflow that has already ended takes no signal, and has its result all the same.
        let approval = remote.approve().await;
        let report = match approval {
            Err(error) if remote.standing().await.is_err() => Err(error),
            _ => remote.report(progress).await,
        };
        hold_on_drop.0 = None;
        Ok(report?)
    }
}

impl fmt::Debug for TemporalDriver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TemporalDriver").finish_non_exhaustive()
    }
}
