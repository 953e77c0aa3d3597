//! The settings that a run keeps when it is resumed.

use std::io;
use std::path::{self, PathBuf};

use admiralty_core::{BlobStore, ContentHash, PortError, RunRecord};
use serde::{Deserialize, Serialize};

use crate::language_models::Roles;
use crate::{Config, SetupError};

/// What decides grades, and where the run may connect to.
#[derive(Serialize, Deserialize)]
struct SavedSettings {
    offline: bool,
    allow_private_hosts: bool,
    entries: Option<PathBuf>,
    overlay: Option<PathBuf>,
    models: Option<PathBuf>,
    /// The config file, which is read again since no key is stored.
    file: Option<PathBuf>,
    roles: Roles,
    experts: Option<PathBuf>,
}

impl Config {
    /// Keeps the settings that a run must be resumed with. Put the hash in its `Filing`.
    pub async fn keep(&self, blobs: &dyn BlobStore) -> Result<ContentHash, PortError> {
        let absolute = |path: &Option<PathBuf>| {
            path.as_ref()
                .map(path::absolute)
                .transpose()
                .map_err(|error: io::Error| PortError::permanent(error))
        };
        let kept = SavedSettings {
            offline: self.offline,
            allow_private_hosts: self.web.allow_private_hosts,
            entries: absolute(&self.registry.entries)?,
            overlay: absolute(&self.registry.overlay)?,
            models: absolute(&self.models.folder)?,
            file: absolute(&self.file)?,
            roles: self.roles.clone(),
            experts: absolute(&self.experts)?,
        };
        blobs
            .put(serde_json::to_vec(&kept).map_err(PortError::permanent)?)
            .await
    }

    /// These settings, with those that the run began under in their place.
    pub(crate) async fn for_resuming(
        mut self,
        run: &RunRecord,
        blobs: &dyn BlobStore,
    ) -> Result<Self, SetupError> {
        if let Some(hash) = run.settings {
            let kept: SavedSettings =
                serde_json::from_str(&blobs.text(hash).await?).map_err(PortError::permanent)?;
            if let Some(file) = kept
                .file
                .filter(|file| self.file.is_none() && file.exists())
            {
                self = Self {
                    offline: self.offline,
                    home: self.home,
                    ..Self::load(Some(&file))?
                };
            }
            self.experts = self.experts.or(kept.experts);
            self.roles = self.roles.or(kept.roles);
            self.offline |= kept.offline;
            self.web.allow_private_hosts |= kept.allow_private_hosts;
            self.registry.entries = unless_moved(kept.entries, self.registry.entries);
            self.registry.overlay = unless_moved(kept.overlay, self.registry.overlay);
            self.models.folder = self.models.folder.or(kept.models);
        }
        Ok(self)
    }
}

/// A run keeps the file that it began grading with. Only if that is gone does `given` stand in.
fn unless_moved(kept: Option<PathBuf>, given: Option<PathBuf>) -> Option<PathBuf> {
    kept.map(|kept| given.filter(|_| !kept.exists()).unwrap_or(kept))
}

#[cfg(test)]
mod tests {
    use admiralty_core::{MemoryBlobs, Plan};

    use super::*;

    #[test]
    fn another_registry_file_stands_in_only_for_one_that_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let there = Some(folder.path().to_owned());
        let gone = Some(folder.path().join("gone.toml"));
        let given = Some(PathBuf::from("given.toml"));
        assert_eq!(unless_moved(there.clone(), given.clone()), there);
        assert_eq!(unless_moved(gone.clone(), given.clone()), given);
        assert_eq!(unless_moved(gone.clone(), None), gone);
        assert_eq!(unless_moved(None, given), None);
    }

    #[tokio::test]
    async fn a_run_that_began_offline_stays_offline() {
        let blobs: &dyn BlobStore = &MemoryBlobs::default();
        let began = Config {
            offline: true,
            ..Config::default()
        };
        let plan = blobs
            .save(&Plan::new("Why?", Default::default()))
            .await
            .unwrap();
        let mut run = RunRecord::new(plan, Default::default(), "out".into());
        run.settings = Some(began.keep(blobs).await.unwrap());
        assert_eq!(
            Config::default().for_resuming(&run, blobs).await.unwrap(),
            began
        );
    }
}
