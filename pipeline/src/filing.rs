//! Runs that survive an interruption, and end in the four artifacts.

use std::path::Path;

use admiralty_artifacts::{OutputFolder, render_plan};
use admiralty_core::{PortError, Report, RunId, RunRecord, RunStore, blocking};

use crate::driver::InProcess;
use crate::{Approved, Driver, Engine, Run, RunError};

impl Engine {
    /// Records a run whose artifacts go to `out`, and writes its plan there. With `force`, they
    /// will replace a finished run's.
    pub async fn start(
        &self,
        runs: &dyn RunStore,
        approved: Approved,
        out: &Path,
        force: bool,
    ) -> Result<RunId, RunError> {
        let blobs = &self.ports.blobs;
        let out = std::path::absolute(out).map_err(PortError::permanent)?;
        let folder = OutputFolder::new(&out).force(force);
        let mut record = RunRecord::new(blobs.save(&approved.plan).await?, self.now(), out);
        (record.markdown, record.force) = (Some(blobs.save(&approved.markdown).await?), force);
        blocking(move || Ok(folder.write_plan(&approved.markdown))).await??;
        Ok(runs.create(record).await?)
    }

    /// Takes a recorded run from its last checkpoint to its end, and publishes it.
    ///
    /// No finished step is performed again, so this also completes an interrupted publish.
    pub async fn finish(&self, runs: &dyn RunStore, id: RunId) -> Result<Report, RunError> {
        let blobs = &self.ports.blobs;
        let record = runs.find(id).await?.ok_or(RunError::NoSuchRun(id))?;
        let driver = InProcess {
            ports: &self.ports,
            progress: &self.progress,
            checkpoints: Some((runs, id)),
        };
        let report = blobs
            .load(
                driver
                    .drive(Run::new(record.plan, record.started.date_naive()))
                    .await?,
            )
            .await?;
        let markdown = match record.markdown {
            Some(stored) => blobs.load(stored).await?,
            None => render_plan(&report.plan),
        };
        let folder = OutputFolder::new(record.out).force(record.force && !record.finished);
        let report =
            blocking(move || Ok(folder.publish(&report, &markdown).map(|()| report))).await??;
        runs.finish(id).await?;
        Ok(report)
    }
}
