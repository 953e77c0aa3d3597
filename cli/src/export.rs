//! `export`.

use std::fs;
use std::path::PathBuf;

use admiralty_core::MemoryBlobs;
use admiralty_setup::Setup;
use admiralty_tasks as tasks;
use serde::Serialize;

use crate::console::Console;
use crate::flags::ExportFlags;
use crate::{Exit, Result};

#[derive(Serialize)]
struct Exported {
    file: PathBuf,
}

pub(crate) async fn export(setup: &Setup, console: &Console, flags: ExportFlags) -> Result<Exit> {
    let bytes = match setup.existing_store()? {
        Some(store) => tasks::export(&flags.dir, flags.format, &store).await?,
        None => tasks::export(&flags.dir, flags.format, &MemoryBlobs::default()).await?,
    };
    let file = flags
        .output
        .unwrap_or_else(|| flags.dir.join(flags.format.file_name()));
    fs::write(&file, bytes).map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    console.result(&Exported { file: file.clone() }, || {
        vec![format!("Wrote {}.", file.display())]
    })?;
    Ok(Exit::Done)
}
