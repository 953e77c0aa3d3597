//! `worker`, and the driver that `--temporal` stands for.

use std::sync::Arc;

use admiralty_pipeline::Driver;
use admiralty_setup::Setup;

use crate::console::Console;
use crate::flags::{ClusterFlags, WorkerFlags};
use crate::{Exit, Result};

#[cfg(feature = "temporal")]
pub(crate) async fn driver(setup: &Setup, flags: &ClusterFlags) -> Result<Option<Arc<dyn Driver>>> {
    let Some(cluster) = connect(setup, flags).await? else {
        return Ok(None);
    };
    Ok(Some(Arc::new(cluster.driver(Arc::new(setup.store()?)))))
}

#[cfg(feature = "temporal")]
async fn connect(setup: &Setup, flags: &ClusterFlags) -> Result<Option<admiralty_worker::Cluster>> {
    let Some(address) = &flags.temporal else {
        return Ok(None);
    };
    if setup.config().offline {
        return Err(admiralty_setup::SetupError::Offline.into());
    }
    let usual = || setup.config().home.join("shared").display().to_string();
    let shared = flags.shared_store.clone().unwrap_or_else(usual);
    let cluster = admiralty_worker::Cluster::connect(address, &shared).await?;
    Ok(Some(cluster))
}

#[cfg(feature = "temporal")]
pub(crate) async fn work(setup: &Setup, console: &Console, flags: WorkerFlags) -> Result<Exit> {
    use crate::flags::Only;
    use admiralty_worker::{Duties, WorkerSettings};

    let cluster = connect(setup, &flags.cluster)
        .await?
        .ok_or("name the server with --temporal")?;
    let mut settings = WorkerSettings::default();
    (settings.judging_steps, settings.waiting_steps) = (flags.judging_steps, flags.waiting_steps);
    settings.duties = match flags.only {
        None => Duties::All,
        Some(Only::Judge) => Duties::Judge,
        Some(Only::Network) => Duties::Network,
    };
    settings
        .steps_per_minute
        .clone_from(&setup.config().steps_per_minute);
    let (setup, store) = (setup.clone(), setup.store()?);
    console.note("Working. Ctrl-C stops it, and its steps go to other workers.");
    let ports = move |plan: &admiralty_core::Plan| {
        setup
            .ports(&store, &plan.options, &plan.corpora)
            .map_err(admiralty_core::PortError::permanent)
    };
    tokio::select! {
        worked = cluster.work(&settings, ports) => worked?,
        _ = tokio::signal::ctrl_c() => {}
    }
    Ok(Exit::Done)
}

#[cfg(not(feature = "temporal"))]
const LEFT_OUT: &str = "this build has no Temporal: install it with --features temporal";

#[cfg(not(feature = "temporal"))]
pub(crate) async fn driver(_: &Setup, flags: &ClusterFlags) -> Result<Option<Arc<dyn Driver>>> {
    let address = flags.temporal.as_ref();
    address.map_or(Ok(None), |_| Err(LEFT_OUT.into()))
}

#[cfg(not(feature = "temporal"))]
pub(crate) async fn work(_: &Setup, _: &Console, _: WorkerFlags) -> Result<Exit> {
    Err(LEFT_OUT.into())
}
