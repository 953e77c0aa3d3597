//! Which files a corpus is made of, and what each is called.

use std::collections::{BTreeMap, HashSet};
use std::fs::Metadata;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use admiralty_core::internal::file_names;
use admiralty_core::{Caveat, ContentHash};
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::CorpusError;
use admiralty_read::Format;

/// The coarsest clock among common file systems, which is FAT's.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// A file that has a reader.
pub(super) struct CorpusFile {
    pub(super) path: PathBuf,
    pub(super) format: Format,
    pub(super) bytes: u64,
    /// `None` if it was written so lately that another write might leave the same stamp.
    pub(super) stamp: Option<Stamp>,
}

/// Differs whenever a file's content may.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    bytes: u64,
    modified: Duration,
    /// The inode and its change time, which tell of a copy that kept its size and date.
    inode: (u64, i64, i64),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?;
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let inode = (0, 0, 0);
        let settled = modified.elapsed().unwrap_or_else(|ahead| ahead.duration()) > CLOCK_TICK;
        let modified = modified.duration_since(SystemTime::UNIX_EPOCH).ok()?;
        settled.then_some(Self {
            bytes: metadata.len(),
            modified,
            inode,
        })
    }
}

/// What lies at a corpus's paths.
pub(super) struct Listing {
    /// The same for the same paths, however they are ordered or spelled.
    pub(super) identity: ContentHash,
    /// By name, which is what follows `corpus:` in a URL.
    pub(super) files: BTreeMap<String, CorpusFile>,
    pub(super) skipped: Vec<Caveat>,
}

/// Something met under a root: a file to read, or the reason not to.
struct Found<'a> {
    root: &'a Path,
    path: PathBuf,
    file: Result<CorpusFile, String>,
}

impl Listing {
    pub(super) fn of(paths: &[PathBuf], index_root: &Path) -> Result<Self, CorpusError> {
        let mut roots = paths
            .iter()
            .map(|path| {
                resolve(path).map_err(|cause| CorpusError::Path {
                    path: path.clone(),
                    cause,
                })
            })
            .collect::<Result<Vec<_>, _>>()?;
        roots.sort();
        roots.dedup();

        let index_root = index_root.canonicalize().ok();
        let mut found = Vec::from_iter(
            roots
                .iter()
                .flat_map(|root| walk(root, index_root.as_deref())),
        );
        // A file reached twice would confirm itself.
        let mut seen = HashSet::new();
        found.retain(|found| {
            let real = found
                .file
                .as_ref()
                .ok()
                .and_then(|file| file.path.canonicalize().ok());
            seen.insert(real.unwrap_or_else(|| found.path.clone()))
        });

        let spelled = Vec::from_iter(roots.iter().map(|root| root.as_os_str().as_encoded_bytes()));
        let mut listing = Self {
            identity: ContentHash::of(spelled.join(&0)),
            files: BTreeMap::new(),
            skipped: Vec::new(),
        };
        for (name, found) in distinct_names(&roots, &found).into_iter().zip(found) {
            match found.file {
                Ok(file) => drop(listing.files.insert(name, file)),
                Err(cause) => listing.skipped.push(Caveat::Skipped { name, cause }),
            }
        }
        Ok(listing)
    }
}

/// The absolute path. A link to a file keeps its own name, which gives its format.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    match (std::path::absolute(path)?.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !real.is_dir() => Ok(folder.canonicalize()?.join(name)),
        _ => Ok(real),
    }
}

fn walk<'a>(root: &'a Path, index_root: Option<&'a Path>) -> impl Iterator<Item = Found<'a>> {
    let mut entered = HashSet::new();
    // Each folder is entered once, and by its own path if the root has that.
    let mut is_new = move |entry: &DirEntry| {
        entry.path().canonicalize().is_ok_and(|real| {
            let is_hidden = |path: &Path| {
                path.iter()
                    .any(|name| name.as_encoded_bytes().starts_with(b"."))
            };
            let has_own_path = real != entry.path()
                && real.strip_prefix(root).is_ok_and(|inner| !is_hidden(inner));
            !has_own_path && entered.insert(real)
        })
    };
    let wanted = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.')
                // A report must never become evidence for the next one.
                || file_names::ALL.contains(&&*name)
                || Some(entry.path()) == index_root || (entry.file_type().is_dir() && !is_new(entry)))
    };
    let entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(wanted);
    entries.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some(Found {
            root,
            file: inspect(root, &entry),
            path: entry.into_path(),
        }),
        Err(error) => {
            // A link loop has no I/O error, and hides nothing. Editors keep locks as hidden, broken links.
            let (cause, path) = (error.io_error()?.to_string(), error.path().unwrap_or(root));
            let hidden = path != root && path.file_name()?.as_encoded_bytes().starts_with(b".");
            (!hidden).then(|| Found {
                root,
                path: path.to_owned(),
                file: Err(cause),
            })
        }
    })
}

fn inspect(root: &Path, entry: &DirEntry) -> Result<CorpusFile, String> {
    let path = entry.path();
    let format = Format::of_file(path).map_err(|error| error.to_string())?;
    let metadata = entry.metadata().map_err(|error| error.to_string())?;
    if !metadata.is_file() {
        return Err("it is not a regular file".to_owned());
    }
    if path.strip_prefix(root).unwrap_or(path).to_str().is_none() {
        return Err("its name is not UTF-8; rename it".to_owned());
    }
    Ok(CorpusFile {
        path: path.to_owned(),
        format,
        bytes: metadata.len(),
        stamp: Stamp::of(&metadata),
    })
}

/// Each path from its root on, after as few of the root's own last parts as keep the names apart.
fn distinct_names(roots: &[PathBuf], found: &[Found]) -> Vec<String> {
    let depth = |path: &Path| path.components().count();
    let deepest = roots.iter().map(|root| depth(root)).max().unwrap_or(0);
    let mut kept = usize::from(!matches!(roots, [only] if only.is_dir()));
    loop {
        let names = Vec::from_iter(found.iter().map(|found| {
            let dropped = depth(found.root)
                .saturating_sub(kept)
                .min(depth(&found.path) - 1);
            let parts = found
                .path
                .components()
                .skip(dropped)
                .filter(|part| *part != Component::RootDir);
            Vec::from_iter(parts.map(|part| part.as_os_str().to_string_lossy())).join("/")
        }));
        let mut seen = HashSet::new();
        if kept >= deepest
            || names
                .iter()
                .zip(found)
                .all(|(name, found)| found.file.is_err() || seen.insert(name))
        {
            return names;
        }
        kept += 1;
    }
}
