//! Looks after an index's files: finds damage, and keeps earlier versions for the runs that began with them.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use admiralty_core::ContentHash;
use tantivy::{Index, TantivyError};

/// So many earlier versions are kept, and any that was replaced within a day.
const KEPT_VERSIONS: usize = 3;
const DAY: Duration = Duration::from_hours(24);

fn files(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut files = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| !file.file_name().as_encoded_bytes().ends_with(b".lock"));
    files.sort_by_key(DirEntry::file_name);
    Ok(files)
}

/// Fails if a file of `index` is not as it was written. They are read only if one has been touched since the last time.
pub(super) fn check(index: &Index, folder: &Path) -> tantivy::Result<()> {
    let stamp = |file: &DirEntry| {
        file.metadata()
            .ok()
            .map(|it| (file.file_name(), it.len(), it.modified().ok()))
    };
    let stamps = format!("{:?}", Vec::from_iter(files(folder)?.iter().map(stamp)));
    let note = folder.with_extension("checked");
    if fs::read(&note).is_ok_and(|checked| checked == stamps.as_bytes()) {
        return Ok(());
    }
    if !index.validate_checksum()?.is_empty() {
        return Err(TantivyError::InternalError("a file is damaged".to_owned()));
    }
    // Without the note, they are only read again next time.
    fs::write(note, stamps).ok();
    Ok(())
}

/// Where this `version` of the index in `folder` is kept.
pub(super) fn earlier(folder: &Path, version: ContentHash) -> PathBuf {
    folder
        .with_file_name("earlier")
        .join(format!("{version:.16}"))
        .join("words")
}

/// Keeps the index in `folder` as it is now. Its files never change, so links to them take no room.
pub(super) fn keep(folder: &Path, version: ContentHash) -> io::Result<()> {
    let copy = earlier(folder, version);
    fs::create_dir_all(&copy)?;
    for file in files(folder)? {
        let to = copy.join(file.file_name());
        if !to.exists() && fs::hard_link(file.path(), &to).is_err() {
            fs::copy(file.path(), to)?;
        }
    }
    let age = |kept: &DirEntry| kept.metadata().ok()?.modified().ok()?.elapsed().ok();
    let mut kept = files(&folder.with_file_name("earlier"))?;
    kept.sort_by_key(age);
    let mut old = kept
        .iter()
        .skip(KEPT_VERSIONS)
        .filter(|kept| age(kept) > Some(DAY));
    old.try_for_each(|kept| fs::remove_dir_all(kept.path()))
}
