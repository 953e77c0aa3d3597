//! Runs that survive an interruption, and end in the four artifacts.

use std::path::PathBuf;

use admiralty_artifacts::{OutputFolder, render_plan};
use admiralty_core::{
    ContentHash, PortError, Report, RunId, RunKey, RunRecord, RunStore, blocking,
};

use crate::driver::InProcess;
use crate::{Approved, Driver, Engine, Run, RunError};

/// How a run is to be filed.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Filing {
    /// The folder for its artifacts.
    pub out: PathBuf,
    /// Whether they may replace a finished run's.
    pub force: bool,
    /// A blob to keep in its record, for whoever resumes it.
    pub settings: Option<ContentHash>,
}

impl Filing {
    /// Files a run in `out`, which must not hold a finished one.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self {
            out: out.into(),
            ..Self::default()
        }
    }
}

impl Engine {
    /// Records a run, and writes its plan in its folder.
    pub async fn start(
        &self,
        runs: &dyn RunStore,
        mut approved: Approved,
        filing: Filing,
    ) -> Result<RunId, RunError> {
        let blobs = &self.ports.blobs;
        if let Some(id) = approved.plan.options.follow_up {
            let record = runs.find(id).await?.ok_or(RunError::NoSuchRun(id))?;
            let earlier = record.report.ok_or(RunError::Unfinished(id))?;
            approved.plan.earlier = Some(earlier);
            // Its documents come along, and so does the care that was taken of them.
            approved.plan.options.confidential |=
                blobs.load(earlier).await?.plan.options.confidential;
        }
        let folder = OutputFolder::new(filing.out).force(filing.force);
        let out = std::path::absolute(folder.dir()).map_err(PortError::permanent)?;
        let mut record = RunRecord::new(blobs.save(&approved.plan).await?, self.now(), out);
        record.markdown = Some(blobs.save(&approved.markdown).await?);
        (record.force, record.settings) = (filing.force, filing.settings);
        record.documents = self.ports.retrievers.iter().find_map(|it| it.version());
        blocking(move || Ok(folder.write_plan(&approved.markdown))).await??;
        Ok(runs.create(record).await?)
    }

    /// Takes a recorded run from its last checkpoint to its end, and publishes it.
    ///
    /// No finished step is performed again, so this also completes an interrupted publish.
    pub async fn finish(&self, runs: &dyn RunStore, id: RunId) -> Result<Report, RunError> {
        self.finish_on(None, runs, id).await
    }

    /// The same on `driver`, if there is one. It must share this engine's blob store, and keeps its
    /// own checkpoints.
    pub async fn finish_on(
        &self,
        driver: Option<&dyn Driver>,
        runs: &dyn RunStore,
        id: RunId,
    ) -> Result<Report, RunError> {
        let (blobs, _owned) = (&self.ports.blobs, runs.lock(id).await?);
        let record = runs.find(id).await?.ok_or(RunError::NoSuchRun(id))?;
        let in_process = InProcess {
            ports: &self.ports,
            checkpoints: Some((runs, id)),
        };
        // Elsewhere, another store's run may have the same id.
        let key = driver.map_or(RunKey::Recorded(id), |_| {
            RunKey::Passing(ContentHash::of(format!("{id} {}", record.started)))
        });
        let run = Run::new(key, record.plan, record.started.date_naive());
        let stored = match record.report {
            Some(stored) => stored,
            None => {
                driver
                    .unwrap_or(&in_process)
                    .drive(run, &self.progress)
                    .await?
            }
        };
        let report = blobs.load(stored).await?;
        let markdown = match record.markdown {
            Some(stored) => blobs.load(stored).await?,
            None => render_plan(&report.plan),
        };
        let folder = OutputFolder::new(record.out).force(record.force && !record.finished);
        let report =
            blocking(move || Ok(folder.publish(&report, &markdown).map(|()| report))).await??;
        runs.finish(id, stored).await?;
        Ok(report)
    }
}
