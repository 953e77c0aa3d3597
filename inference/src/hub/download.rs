//! One resumable, checksummed download.

use std::error::Error as _;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use reqwest::{Client, StatusCode, header};
use sha2::{Digest, Sha256};
use tokio::io::AsyncWriteExt;

use crate::model::PinnedFile;
use crate::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Download<'a> {
    pub url: String,
    pub file: &'a PinnedFile,
    pub stall_timeout: Duration,
    /// Told how many of the file's bytes are on disk.
    pub report: &'a (dyn Fn(u64) + Sync),
}

impl Download<'_> {
    /// Creates `blob` whole and checked, or not at all. The caller holds the blob's lock.
    pub(super) async fn save_as(&self, blob: &Path) -> Result<()> {
        let partial = blob.with_extension("incomplete");
        loop {
            let kept = fs::metadata(&partial).map_or(0, |found| found.len());
            if kept < self.file.bytes {
                self.receive(&partial, kept).await?;
            }
            let path = partial.clone();
            let checksum = tokio::task::spawn_blocking(move || sync_and_hash(&path))
                .await
                .unwrap_or_else(|error| Err(error.into()))
                .map_err(Error::io(&partial))?;
            if checksum == self.file.sha256 {
                return fs::rename(&partial, blob).map_err(Error::io(blob));
            }
            fs::remove_file(&partial).map_err(Error::io(&partial))?;
            // After a resumed download the fault may lie in the old part, so start afresh once.
            if kept == 0 {
                return Err(Error::Checksum {
                    url: self.url.clone(),
                });
            }
        }
    }

    async fn receive(&self, partial: &Path, kept: u64) -> Result<()> {
        let failed = |error| self.failure(error);
        let client = Client::builder()
            .user_agent(concat!(
                env!("CARGO_PKG_NAME"),
                "/",
                env!("CARGO_PKG_VERSION")
            ))
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(self.stall_timeout)
            .build()
            .map_err(failed)?;
        let mut request = client.get(&self.url);
        if kept > 0 {
            request = request.header(header::RANGE, format!("bytes={kept}-"));
        }
        let mut response = request
            .send()
            .await
            .and_then(|reply| reply.error_for_status())
            .map_err(failed)?;

        let resumed = response.status() == StatusCode::PARTIAL_CONTENT;
        let mut length = if resumed { kept } else { 0 };
        let mut options = tokio::fs::File::options();
        options
            .create(true)
            .write(true)
            .append(resumed)
            .truncate(!resumed);
        let mut output = options.open(partial).await.map_err(Error::io(partial))?;
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            output.write_all(&chunk).await.map_err(Error::io(partial))?;
            // Leaves no write in flight should the next chunk fail and the lock be released.
            output.flush().await.map_err(Error::io(partial))?;
            length += chunk.len() as u64;
            if length > self.file.bytes {
                break;
            }
            (self.report)(length);
        }
        Ok(())
    }

    fn failure(&self, error: reqwest::Error) -> Error {
        let reason = if error.is_timeout() {
            "the server stopped answering".to_owned()
        } else if let Some(status) = error.status() {
            format!("the server answered {status}")
        } else {
            let root_cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
            root_cause.unwrap_or(&error).to_string()
        };
        Error::Download {
            url: self.url.clone(),
            reason,
        }
    }
}

fn sync_and_hash(path: &Path) -> io::Result<String> {
    let file = File::options().read(true).write(true).open(path)?;
    file.sync_all()?;
    let mut reader = BufReader::with_capacity(1 << 20, file);
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hex::encode(hasher.finalize()))
}
