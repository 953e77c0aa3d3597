//! The store, for the commands that also work without one.

use std::fmt::Display;

use admiralty_core::{BlobStore, MemoryBlobs};
use admiralty_setup::Setup;

use crate::console::Console;

/// Does `job` with the store's snapshots, or with none if there is no store or it cannot be read.
pub(crate) async fn with_snapshots<T, E: Display>(
    setup: &Setup,
    console: &Console,
    job: impl AsyncFn(&dyn BlobStore) -> Result<T, E>,
) -> Result<T, E> {
    let fault = match setup.existing_store() {
        Ok(None) => None,
        Ok(Some(store)) => match job(&store).await {
            Ok(done) => return Ok(done),
            Err(error) => Some(error.to_string()),
        },
        Err(error) => Some(error.to_string()),
    };
    let done = job(&MemoryBlobs::default()).await?;
    if let Some(fault) = fault {
        console.note(&format!(
            "warning: the sources' saved texts were not used: {fault}"
        ));
    }
    Ok(done)
}
