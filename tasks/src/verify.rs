use std::collections::BTreeMap;
use std::path::Path;

use admiralty_artifacts::{Filed, Verification};
use admiralty_core::{BlobStore, blocking};

use crate::TaskError;

/// Re-checks the run in `dir`, and its quotes against the snapshots that `blobs` holds.
pub async fn verify(dir: &Path, blobs: &dyn BlobStore) -> Result<Verification, TaskError> {
    let dir = dir.to_owned();
    let filed = blocking(move || Ok(Filed::read(dir))).await??;
    let mut snapshots = BTreeMap::new();
    for hash in filed.snapshots() {
        snapshots.extend(
            blobs
                .get(hash)
                .await?
                .and_then(|bytes| Some((hash, String::from_utf8(bytes).ok()?))),
        );
    }
    Ok(filed.verify(|hash| snapshots.get(&hash).cloned()))
}
