//! The model cache, in the layout that Hugging Face's own clients use.

mod download;
#[cfg(test)]
mod tests;

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::model::{PinnedFile, Snapshot};
use crate::{Error, Model, Result};
use download::Download;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_STALL_TIMEOUT: Duration = Duration::from_secs(60);
const LOCK_POLL: Duration = Duration::from_millis(100);

/// How far the download of a model has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The model being fetched.
    pub model: Model,
    /// Bytes on disk so far, those of earlier attempts included.
    pub downloaded: u64,
    /// Bytes in all of the model's files.
    pub total: u64,
}

/// Downloads models into a cache that other tools and processes may share.
#[derive(Clone)]
pub struct Hub {
    cache: PathBuf,
    endpoint: String,
    offline: bool,
    stall_timeout: Duration,
    on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Hub {
    /// A hub that caches under `home`, the folder that other tools know as `HF_HOME`.
    pub fn new(home: impl AsRef<Path>) -> Self {
        Self {
            cache: home.as_ref().join("hub"),
            endpoint: DEFAULT_ENDPOINT.to_owned(),
            offline: false,
            stall_timeout: DEFAULT_STALL_TIMEOUT,
            on_progress: Arc::new(|_| {}),
        }
    }

    /// Downloads from a mirror in place of `https://huggingface.co`.
    #[must_use]
    pub fn with_endpoint(mut self, endpoint: impl AsRef<str>) -> Self {
        self.endpoint = endpoint.as_ref().trim_end_matches('/').to_owned();
        self
    }

    /// Caches in `folder` itself, as other tools do with `HF_HUB_CACHE`.
    #[must_use]
    pub fn with_cache(mut self, folder: impl AsRef<Path>) -> Self {
        self.cache = folder.as_ref().to_owned();
        self
    }

    /// When `offline`, a model that is not cached is an [`Error::Offline`], and no request is made.
    #[must_use]
    pub fn with_offline(mut self, offline: bool) -> Self {
        self.offline = offline;
        self
    }

    /// Gives up on a download that brings nothing for this long. The default is a minute.
    #[must_use]
    pub fn with_stall_timeout(mut self, timeout: Duration) -> Self {
        self.stall_timeout = timeout;
        self
    }

    /// Calls `on_progress` as bytes arrive. It is never called for a cached model.
    #[must_use]
    pub fn with_progress(mut self, on_progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.on_progress = Arc::new(on_progress);
        self
    }

    /// Whether [`Hub::fetch`] would return at once, without a request.
    pub fn is_cached(&self, model: Model) -> bool {
        let snapshot = model.snapshot();
        let folder = self.folder(snapshot);
        snapshot
            .files
            .iter()
            .all(|file| is_whole(&folder.join(file.name), file))
    }

    /// Returns the model's folder, after downloading and checking whatever it lacks.
    ///
    /// Dropping the future or killing the process is safe: the next call resumes. If another
    /// process is downloading the same file, this call waits for it. Needs a Tokio runtime.
    pub async fn fetch(&self, model: Model) -> Result<PathBuf> {
        let total = model.download_bytes();
        let report = |downloaded| {
            (self.on_progress)(Progress {
                model,
                downloaded,
                total,
            })
        };
        self.fetch_snapshot(model.snapshot(), &report).await
    }

    async fn fetch_snapshot(
        &self,
        snapshot: &Snapshot,
        report: &(dyn Fn(u64) + Sync),
    ) -> Result<PathBuf> {
        let folder = self.folder(snapshot);
        let (present, missing): (Vec<_>, Vec<_>) = snapshot
            .files
            .iter()
            .partition(|file| is_whole(&folder.join(file.name), file));
        let mut done: u64 = present.iter().map(|file| file.bytes).sum();
        for file in missing {
            if self.offline {
                return Err(Error::Offline {
                    model: snapshot.repository,
                });
            }
            self.fetch_file(snapshot, file, &|bytes| report(done + bytes))
                .await?;
            done += file.bytes;
            report(done);
        }
        Ok(folder)
    }

    async fn fetch_file(
        &self,
        snapshot: &Snapshot,
        file: &PinnedFile,
        report: &(dyn Fn(u64) + Sync),
    ) -> Result<()> {
        let repository = repository_folder(snapshot);
        let locks = self.cache.join(".locks").join(&repository);
        let blobs = self.cache.join(&repository).join("blobs");
        let folder = self.folder(snapshot);
        for needed in [&locks, &blobs, &folder] {
            fs::create_dir_all(needed).map_err(Error::io(needed))?;
        }

        let lock_path = locks.join(format!("{}.lock", file.blob_name()));
        let _lock = lock(&lock_path).await.map_err(Error::io(&lock_path))?;
        let entry = folder.join(file.name);
        if is_whole(&entry, file) {
            return Ok(());
        }
        let blob = blobs.join(file.blob_name());
        if !is_whole(&blob, file) {
            let Snapshot {
                repository,
                revision,
                ..
            } = snapshot;
            let url = format!(
                "{}/{repository}/resolve/{revision}/{}",
                self.endpoint, file.name
            );
            Download {
                url,
                file,
                stall_timeout: self.stall_timeout,
                report,
            }
            .save_as(&blob)
            .await?;
        }
        link(&blob, &entry, file).map_err(Error::io(&entry))
    }

    fn folder(&self, snapshot: &Snapshot) -> PathBuf {
        self.cache
            .join(repository_folder(snapshot))
            .join("snapshots")
            .join(snapshot.revision)
    }
}

impl fmt::Debug for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hub")
            .field("cache", &self.cache)
            .field("offline", &self.offline)
            .finish_non_exhaustive()
    }
}

fn repository_folder(snapshot: &Snapshot) -> String {
    format!("models--{}", snapshot.repository.replace('/', "--"))
}

/// A file gets its final name only after its checksum passed, so its size is check enough.
fn is_whole(path: &Path, file: &PinnedFile) -> bool {
    fs::metadata(path).is_ok_and(|found| found.len() == file.bytes)
}

/// Polls, because a thread that blocks on the lock could not be cancelled.
async fn lock(path: &Path) -> io::Result<File> {
    let file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(path)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}

/// Points the snapshot's entry at the blob or, where links are not to be had, moves the blob there.
fn link(blob: &Path, entry: &Path, file: &PinnedFile) -> io::Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_file as symlink;

    if entry.symlink_metadata().is_ok() {
        fs::remove_file(entry)?;
    }
    let target: PathBuf = ["..", "..", "blobs", file.blob_name()].iter().collect();
    symlink(target, entry).or_else(|_| fs::rename(blob, entry))
}
