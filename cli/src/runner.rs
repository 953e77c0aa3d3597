//! Takes approved plans to their reports, here or on a cluster.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use admiralty_artifacts::{Artifact, OutputFolder};
use admiralty_core::{Report, RunId};
use admiralty_pipeline::{Approved, Driver, Engine, Filing};
use admiralty_setup::Setup;
use admiralty_store::Store;

use crate::console::Console;
use crate::flags::{ClusterFlags, RunFlags};
use crate::json::Finished;
use crate::{Exit, Result, cluster, show, tooling};

pub(crate) struct Runner<'a> {
    setup: &'a Setup,
    console: &'a Console,
    pub store: Store,
    driver: Option<Arc<dyn Driver>>,
    /// The flags that `resume` must be given again.
    repeated: String,
}

impl<'a> Runner<'a> {
    pub(crate) async fn new(
        setup: &'a Setup,
        console: &'a Console,
        cluster: &ClusterFlags,
        strict: bool,
    ) -> Result<Self> {
        let repeated = cluster.repeated() + if strict { " --strict" } else { "" };
        Ok(Self {
            setup,
            console,
            store: setup.store()?,
            driver: cluster::driver(setup, cluster).await?,
            repeated,
        })
    }

    pub(crate) fn is_remote(&self) -> bool {
        self.driver.is_some()
    }

    pub(crate) async fn start(
        &self,
        engine: &Engine,
        approved: Approved,
        folder: &OutputFolder,
        flags: &RunFlags,
    ) -> Result<Exit> {
        let (config, mut filing) = (self.setup.config(), Filing::new(folder.dir()));
        (filing.force, filing.settings) = (flags.force, Some(config.keep(&self.store).await?));
        let id = engine.start(&self.store, approved, filing).await?;
        let report = self.finish(engine, id, folder).await?;
        if flags.notify {
            self.console.note(
                &match admiralty_server::mail_report(config, folder.dir(), &[]).await {
                    Ok(sent_to) => format!("Mailed to {}.", sent_to.join(", ")),
                    Err(error) => {
                        format!(
                            "warning: the report is published, but mailing it went wrong: {error}"
                        )
                    }
                },
            );
        }
        if let Some(copy) = &flags.output {
            copy_report(folder, copy).map_err(|error| {
                format!("cannot copy the report to {}: {error}", copy.display())
            })?;
        }
        Ok(Exit::failed_if(flags.strict && report.falls_short()))
    }

    pub(crate) async fn finish(
        &self,
        engine: &Engine,
        id: RunId,
        folder: &OutputFolder,
    ) -> Result<Report> {
        let (console, advice) = (
            self.console,
            format!("go on with: deep-research resume {id}{}", self.repeated),
        );
        let report = tokio::select! {
            report = engine.finish_on(self.driver.as_deref(), &self.store, id) => report.map_err(|error| format!("{error}; {advice}"))?,
            _ = tokio::signal::ctrl_c() => return Err(format!("interrupted; {advice}").into()),
        };
        console.clear();
        console.conclude(&Finished::new(id, &report, folder), || {
            [
                show::report(&report, folder),
                vec![format!("This is run {id}.")],
            ]
            .concat()
        })?;
        // The report is published, so a failure here must not look like the run's.
        if report.plan.options.suggest_tooling
            && let Err(error) = tooling::suggest(self.setup, console, folder.dir(), None).await
        {
            console.note(&format!("warning: no tools were suggested: {error}"));
        }
        Ok(report)
    }
}

/// It is read first, since `copy` may be the report itself.
fn copy_report(folder: &OutputFolder, copy: &Path) -> std::io::Result<()> {
    let report = fs::read(folder.path(Artifact::Report))?;
    copy.parent().map_or(Ok(()), fs::create_dir_all)?;
    admiralty_artifacts::replace_file(copy, &report)
}
