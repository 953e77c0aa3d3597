//! One process owns a run at a time. The system frees the lock of one that has died.

use std::fs::{self, File, TryLockError};
use std::thread;
use std::time::Duration;

use admiralty_core::{PortError, RunId, blocking};

use crate::Store;

/// An owner that has just been told to stop gets so many short waits to let go.
const TRIES: usize = 40;
const WAIT: Duration = Duration::from_millis(50);

impl Store {
    pub(crate) async fn own(&self, id: RunId) -> Result<File, PortError> {
        let folder = self.index_folder().with_file_name("locks");
        blocking(move || {
            let failed = |error| {
                PortError::Permanent(format!("cannot write to {}: {error}", folder.display()))
            };
            let file = fs::create_dir_all(&folder)
                .and_then(|()| File::create(folder.join(id.to_string())))
                .map_err(failed)?;
            for _ in 0..TRIES {
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) => thread::sleep(WAIT),
                    // A file system without locks is no reason to stop.
                    _ => return Ok(file),
                }
            }
            Err(PortError::Permanent(format!(
                "run {id} is under way in another process: wait for it, or stop it"
            )))
        })
        .await
    }
}
