//! The documents that a client may choose among: the server's collections, and the files that clients have uploaded.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use admiralty_core::{BlobStore, Corpora, Document, RunStore, SourceId};
use futures::{Stream, StreamExt};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{Service, ServiceError};

const LONGEST_NAME_BYTES: usize = 200;

/// What there is to choose from, by name.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Documents {
    /// The files and folders that the server was started with.
    collections: Vec<String>,
    uploads: Vec<String>,
}

fn name_of(path: &Path) -> String {
    let full = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    full.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn missing(name: &str) -> ServiceError {
    ServiceError::NotFound(format!("there is no document or collection called {name}"))
}

impl Service {
    pub(crate) fn documents(&self) -> Documents {
        let files = fs::read_dir(self.uploads()).into_iter().flatten().flatten();
        let mut uploads = Vec::from_iter(
            files
                .filter_map(|file| file.file_name().into_string().ok())
                .filter(|name| !name.starts_with('.')),
        );
        uploads.sort();
        Documents {
            collections: self
                .0
                .settings
                .corpora
                .paths
                .iter()
                .map(|path| name_of(path))
                .collect(),
            uploads,
        }
    }

    /// Keeps a file, in the place of any with its name. One that is too large or cannot be read leaves nothing behind.
    pub(crate) async fn upload<B: AsRef<[u8]>>(
        &self,
        name: &str,
        mut body: impl Stream<Item = Result<B, impl ToString>> + Unpin,
    ) -> Result<(), ServiceError> {
        let (path, limit) = (self.upload_path(name)?, self.limits().file_bytes);
        fs::create_dir_all(self.uploads()).map_err(ServiceError::failed)?;
        let mut file = tempfile::Builder::new()
            .prefix(".")
            .suffix(name)
            .tempfile_in(self.uploads())
            .map_err(ServiceError::failed)?;
        let mut bytes = 0;
        while let Some(chunk) = body.next().await {
            let chunk = chunk.map_err(|error| ServiceError::Invalid(error.to_string()))?;
            bytes += chunk.as_ref().len() as u64;
            if bytes > limit {
                return Err(ServiceError::Invalid(format!(
                    "{name} is over the limit of {limit} bytes (setting: limits.file_bytes)"
                )));
            }
            file.write_all(chunk.as_ref())
                .map_err(ServiceError::failed)?;
        }
        let name = name.to_owned();
        self.off_the_executor(move |shared| {
            let read = shared.setup.reader().file(file.path(), None);
            read.map_err(|error| ServiceError::Invalid(format!("{name} cannot be read: {error}")))?;
            file.persist(path).map(drop).map_err(ServiceError::failed)
        })
        .await
    }

    pub(crate) fn delete_upload(&self, name: &str) -> Result<(), ServiceError> {
        fs::remove_file(self.existing_upload(name)?).map_err(ServiceError::failed)
    }

    /// The corpus of these `collections` and `uploads`. None if there are none, so that the server's own sources apply.
    pub(crate) fn chosen(
        &self,
        collections: &[String],
        uploads: &[String],
    ) -> Result<Option<Corpora>, ServiceError> {
        let all = &self.0.settings.corpora;
        let mut chosen = all.clone();
        chosen
            .paths
            .retain(|path| collections.contains(&name_of(path)));
        if let Some(unknown) = collections
            .iter()
            .find(|&name| all.paths.iter().all(|path| name_of(path) != *name))
        {
            return Err(missing(unknown));
        }
        for name in uploads {
            chosen.paths.push(self.existing_upload(name)?);
        }
        Ok((!chosen.paths.is_empty()).then_some(chosen))
    }

    /// The PDF that a completed task cites as `source`.
    pub(crate) async fn cited_pdf(&self, id: Uuid, source: &str) -> Result<Vec<u8>, ServiceError> {
        let (store, gone) = (&self.0.store, || missing(source));
        let run = store
            .find(self.completed(id).await?.run.ok_or_else(gone)?)
            .await?;
        let report = (store as &dyn BlobStore)
            .load(run.and_then(|run| run.report).ok_or_else(gone)?)
            .await?;
        let cited = source
            .parse::<SourceId>()
            .ok()
            .and_then(|id| report.sources.get(&id));
        let name = cited
            .and_then(|it| it.url.strip_prefix(Document::LOCAL_SCHEME))
            .filter(|name| name.to_lowercase().ends_with(".pdf"))
            .ok_or_else(gone)?;
        // A document's name starts within its root, or with the last parts of that.
        let within = |root: &PathBuf| {
            let root = root.canonicalize().ok()?;
            root.ancestors()
                .filter_map(|folder| folder.join(name).canonicalize().ok())
                .find(|path| path.starts_with(&root))
        };
        let path = report
            .plan
            .corpora
            .paths
            .iter()
            .find_map(within)
            .ok_or_else(gone)?;
        self.off_the_executor(move |_| fs::read(path).map_err(ServiceError::failed))
            .await
    }

    fn uploads(&self) -> PathBuf {
        self.0.setup.config().home.join("uploads")
    }

    fn upload_path(&self, name: &str) -> Result<PathBuf, ServiceError> {
        let is_unsafe = |c: char| c.is_control() || "/\\:".contains(c);
        if name.is_empty()
            || name.len() > LONGEST_NAME_BYTES
            || name.starts_with('.')
            || name.contains(is_unsafe)
        {
            return Err(ServiceError::Invalid(format!(
                "a file's name must have at most {LONGEST_NAME_BYTES} bytes, no slash or colon, and no dot at its start"
            )));
        }
        Ok(self.uploads().join(name))
    }

    fn existing_upload(&self, name: &str) -> Result<PathBuf, ServiceError> {
        Some(self.upload_path(name)?)
            .filter(|path| path.is_file())
            .ok_or_else(|| missing(name))
    }
}
