//! `serve` and `mcp`.

use std::net::SocketAddr;

use admiralty_server::{Listener, Service, ServiceSettings, serve_mcp};
use admiralty_setup::Setup;
use serde::Serialize;

use crate::console::Console;
use crate::flags::{ServeFlags, ServiceFlags};
use crate::{Exit, Result, cluster};

impl ServiceFlags {
    async fn open(&self, setup: &Setup) -> Result<Service> {
        let (mut options, corpora) = self.sources.over(&setup.config().run);
        options.confidential |= self.confidential;
        self.models.apply(&mut options);
        self.limits.apply(&mut options);
        let mut settings = ServiceSettings::default();
        (settings.options, settings.corpora) = (Some(options), corpora);
        (settings.queue, settings.workers) = (self.queue, self.workers);
        settings.driver = cluster::driver(setup, &self.cluster).await?;
        Ok(Service::open(setup.clone(), settings).await?)
    }
}

#[derive(Serialize)]
struct Listening {
    url: String,
}

pub(crate) async fn serve(setup: &Setup, console: &Console, flags: ServeFlags) -> Result<Exit> {
    let listener = Listener::bind(SocketAddr::new(flags.host, flags.port), flags.token).await?;
    let service = flags.service.open(setup).await?;
    let url = format!("http://{}", listener.address()?);
    console.conclude(&Listening { url: url.clone() }, || {
        vec![format!(
            "Listening on {url}. Ctrl-C stops it, and unfinished tasks go on at the next start."
        )]
    })?;
    tokio::select! {
        served = listener.serve(service) => served?,
        () = crate::schedule::fire(setup, console) => {}
        _ = tokio::signal::ctrl_c() => {}
    }
    Ok(Exit::Done)
}

/// Standard output belongs to the protocol.
pub(crate) async fn mcp(setup: &Setup, flags: ServiceFlags) -> Result<Exit> {
    serve_mcp(flags.open(setup).await?).await?;
    Ok(Exit::Done)
}
