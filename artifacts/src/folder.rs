//! Puts a run's files in place so that no crash leaves half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use admiralty_core::internal::file_names;
use admiralty_core::{Report, read_text};

use crate::{Artifact, Rendered};

/// Why a folder cannot take a run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FolderError {
    /// The folder holds another run's report.
    #[error("{} already holds a finished run: choose another folder with --out, or replace it with --force", .0.display())]
    Finished(PathBuf),
    /// A file or folder could not be written.
    #[error("cannot write to {}: {cause}; choose another folder with --out", path.display())]
    #[non_exhaustive]
    Unwritable {
        /// Which one.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> FolderError {
    let path = path.to_owned();
    |cause| FolderError::Unwritable { path, cause }
}

/// The folder that receives a run's four files.
///
/// The report is put in place last, so a folder holds a finished run when it holds a report.
#[derive(Debug, Clone)]
pub struct OutputFolder {
    dir: PathBuf,
    force: bool,
}

impl OutputFolder {
    /// Names the folder, which need not exist yet. Nothing is read or written.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        let dir = Some(dir.into()).filter(|dir| !dir.as_os_str().is_empty());
        Self {
            dir: dir.unwrap_or_else(|| ".".into()),
            force: false,
        }
    }

    /// Sets whether a finished run may be replaced. It stays whole until the new one is ready.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// The folder itself.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Where one of the files goes.
    pub fn path(&self, artifact: Artifact) -> PathBuf {
        self.dir.join(artifact.file_name())
    }

    /// Checks, before any work, that a run could be published here. Leaves nothing behind.
    pub fn check(&self) -> Result<(), FolderError> {
        let mut paths = Artifact::ALL
            .into_iter()
            .map(|artifact| self.path(artifact));
        if let Some(path) = paths.find(|path| path.is_dir()) {
            return Err(unwritable(&path)(io::ErrorKind::IsADirectory.into()));
        }
        if self.is_finished() && !self.force {
            return Err(FolderError::Finished(self.dir.clone()));
        }
        let is_absent = |path: &&Path| {
            path.symlink_metadata()
                .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        };
        let nearest = self.dir.ancestors().find(|path| !is_absent(path));
        // Only the kind is kept, as the full error names the probe and not the folder.
        let probe = tempfile::tempfile_in(nearest.unwrap_or(Path::new(".")));
        probe
            .map(drop)
            .map_err(|error| unwritable(&self.dir)(error.kind().into()))
    }

    /// Writes a plan for approval, whole or not at all, and says where.
    ///
    /// That is `research-plan.md`, unless the file belongs to a finished run that is being
    /// replaced: then it is `research-plan.next.md`, which [`publish`](Self::publish) removes.
    pub fn write_plan(&self, markdown: &str) -> Result<PathBuf, FolderError> {
        self.check()?;
        let name = if self.is_finished() {
            file_names::NEXT_PLAN
        } else {
            Artifact::Plan.file_name()
        };
        let _lock = self.create_and_lock()?;
        self.replace(&[(name, markdown)])?;
        Ok(self.dir.join(name))
    }

    /// Writes all four files. `plan` is the Markdown that was approved.
    ///
    /// Every file is staged before the first is renamed, and one that already has the right text
    /// is left untouched. Publishing the same report again completes an interrupted publish.
    pub fn publish(&self, report: &Report, plan: &str) -> Result<(), FolderError> {
        let rendered = Rendered::new(report);
        let _lock = self.create_and_lock()?;
        if !self.has(Artifact::Report.file_name(), rendered.report()) {
            self.check()?;
        }
        let mut files = vec![(Artifact::Plan.file_name(), plan)];
        files.extend(files_of(&rendered));
        self.replace(&files)?;
        self.remove(&self.staged(file_names::NEXT_PLAN))?;
        self.remove(&self.dir.join(file_names::NEXT_PLAN))
    }

    /// Whether the finished run in the folder is this very report.
    ///
    /// If so, [`publish`](Self::publish) needs no force, and only clears away what a crash left.
    pub fn holds(&self, report: &Report) -> bool {
        files_of(&Rendered::new(report))
            .iter()
            .all(|(name, text)| self.has(name, text))
    }

    fn is_finished(&self) -> bool {
        self.path(Artifact::Report).exists()
    }

    fn has(&self, name: &str, text: &str) -> bool {
        read_text(&self.dir.join(name)).is_ok_and(|found| found == text)
    }

    /// The name is fixed, so that the next attempt overwrites what a crash left.
    fn staged(&self, name: &str) -> PathBuf {
        self.dir.join(format!(".{name}.staged"))
    }

    /// Keeps two runs from mixing their files, on systems that can lock a folder.
    fn create_and_lock(&self) -> Result<Option<File>, FolderError> {
        fs::create_dir_all(&self.dir).map_err(unwritable(&self.dir))?;
        Ok(File::open(&self.dir).ok().filter(|dir| dir.lock().is_ok()))
    }

    fn replace(&self, files: &[(&str, &str)]) -> Result<(), FolderError> {
        let changed: Vec<_> = files
            .iter()
            .filter(|(name, text)| !self.has(name, text))
            .collect();
        let staging = changed
            .iter()
            .try_for_each(|(name, text)| self.stage(name, text));
        let renaming = staging.and_then(|()| {
            changed.iter().try_for_each(|(name, _)| {
                let path = self.dir.join(name);
                fs::rename(self.staged(name), &path).map_err(unwritable(&path))
            })
        });
        let removals: Vec<_> = files
            .iter()
            .map(|(name, _)| self.remove(&self.staged(name)))
            .collect();
        // Not every system can sync a folder, and the files are whole either way.
        let _ = File::open(&self.dir).and_then(|dir| dir.sync_all());
        renaming.and(removals.into_iter().collect())
    }

    fn stage(&self, name: &str, text: &str) -> Result<(), FolderError> {
        let path = self.staged(name);
        self.remove(&path)?;
        let written = File::create_new(&path).and_then(|mut file| {
            file.write_all(text.as_bytes())?;
            file.sync_all()
        });
        written.map_err(unwritable(&path))
    }

    fn remove(&self, path: &Path) -> Result<(), FolderError> {
        match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(unwritable(path)(error)),
            _ => Ok(()),
        }
    }
}

/// Writes a file whole, or leaves the one that is there as it was.
#[doc(hidden)]
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let old = path.metadata().ok();
    let (Some(folder), Some(name), true) = (
        path.parent(),
        path.file_name(),
        old.as_ref().is_none_or(fs::Metadata::is_file),
    ) else {
        // A pipe or a device cannot be replaced.
        return fs::write(path, bytes);
    };
    let mut staged = tempfile::Builder::new()
        .prefix(&format!(".{}", name.display()))
        .make_in(folder, |path| File::create_new(path))?;
    old.map_or(Ok(()), |old| {
        staged.as_file().set_permissions(old.permissions())
    })?;
    staged.write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged.persist(path).map(drop)?)
}

/// In the order in which they are renamed.
fn files_of(rendered: &Rendered) -> [(&'static str, &str); 3] {
    [
        (Artifact::Sources.file_name(), rendered.sources()),
        (Artifact::Evidence.file_name(), rendered.evidence()),
        (Artifact::Report.file_name(), rendered.report()),
    ]
}
