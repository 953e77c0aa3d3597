//! `export`.

use std::path::PathBuf;

use admiralty_artifacts::replace_file;
use admiralty_setup::Setup;
use admiralty_tasks as tasks;
use serde::Serialize;

use crate::console::Console;
use crate::flags::ExportFlags;
use crate::snapshots::with_snapshots;
use crate::{Exit, Result};

#[derive(Serialize)]
struct Exported {
    file: PathBuf,
}

pub(crate) async fn export(setup: &Setup, console: &Console, flags: ExportFlags) -> Result<Exit> {
    let bytes = with_snapshots(setup, console, async |blobs| {
        tasks::export(&flags.dir, flags.format, blobs).await
    })
    .await?;
    let file = flags
        .output
        .unwrap_or_else(|| flags.dir.join(flags.format.file_name()));
    replace_file(&file, &bytes)
        .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    console.result(&Exported { file: file.clone() }, || {
        vec![format!("Wrote {}.", file.display())]
    })?;
    Ok(Exit::Done)
}
