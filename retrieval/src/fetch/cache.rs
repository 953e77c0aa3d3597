//! Keeps pages that were read, one file each. It only ever saves a request, so its failures are
//! misses.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use admiralty_core::{ContentHash, Document, blocking};
use serde::{Deserialize, Serialize};
use url::Url;

use super::FetchSettings;

/// Entries hold what the readers made of a page, so another release's are not used.
const VERSION: &str = concat!("2/", env!("CARGO_PKG_VERSION"));

/// Starts the name of every file of ours, half-written ones too. Pruning touches no other.
const PREFIX: &str = "admiralty-page-";

/// Old entries are deleted at the first write, and again after so many.
const WRITES_BETWEEN_PRUNING: usize = 500;

/// An entry's first line. The document follows it.
#[derive(Serialize, Deserialize)]
struct Header {
    version: String,
    fetched: SystemTime,
    document_sha256: ContentHash,
}

pub(super) struct Cache {
    folder: PathBuf,
    age: Duration,
    allow_private_hosts: bool,
    writes: AtomicUsize,
}

impl Cache {
    pub(super) fn new(settings: &FetchSettings) -> Option<Self> {
        Some(Self {
            folder: settings.cache.clone()?,
            age: settings.cache_age,
            allow_private_hosts: settings.allow_private_hosts,
            writes: AtomicUsize::new(0),
        })
    }

    pub(super) async fn get(&self, url: &Url) -> Option<Document> {
        let (path, age) = (self.path(url), self.age);
        blocking(move || Ok(load(&path, age))).await.ok()?
    }

    pub(super) async fn put(&self, url: &Url, document: &Document) {
        let (folder, path, age) = (self.folder.clone(), self.path(url), self.age);
        let writes = self.writes.fetch_add(1, Ordering::Relaxed);
        let document = document.clone();
        let _ = blocking(move || {
            if writes.is_multiple_of(WRITES_BETWEEN_PRUNING) {
                prune(&folder, age);
            }
            Ok(store(&folder, &path, &document))
        })
        .await;
    }

    /// What was fetched with the guard off has another name, so the guarded never see it.
    fn path(&self, url: &Url) -> PathBuf {
        let key = ContentHash::of(format!("{} {url}", self.allow_private_hosts));
        self.folder.join(format!("{PREFIX}{key}"))
    }
}

fn load(path: &Path, age: Duration) -> Option<Document> {
    let entry = fs::read_to_string(path).ok()?;
    let (header, document) = entry.split_once('\n')?;
    let header: Header = serde_json::from_str(header).ok()?;
    let usable = header.version == VERSION
        && header.fetched.elapsed().ok()? < age
        && header.document_sha256 == ContentHash::of(document);
    usable.then(|| serde_json::from_str(document).ok())?
}

fn store(folder: &Path, path: &Path, document: &Document) -> io::Result<()> {
    let document = serde_json::to_string(document)?;
    let header = serde_json::to_string(&Header {
        version: VERSION.into(),
        fetched: SystemTime::now(),
        document_sha256: ContentHash::of(&document),
    })?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::with_prefix_in(PREFIX, folder)?;
    write!(file, "{header}\n{document}")?;
    file.persist(path)?;
    Ok(())
}

fn prune(folder: &Path, age: Duration) {
    let age_of = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let ours = entry.file_name().to_string_lossy().starts_with(PREFIX);
        if ours && age_of(&entry) > Some(age) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
