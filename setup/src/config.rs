use std::env;
use std::path::{Path, PathBuf};

use admiralty_core::{Limits, Options};
use etcetera::BaseStrategy;
use serde::Deserialize;

use crate::SetupError;
use crate::error::parse_file;

/// Every setting, from the config file and the environment. `docs/configuration.md` lists them.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The folder of the store.
    #[serde(skip)]
    pub home: PathBuf,
    /// Forbids every connection.
    pub offline: bool,
    /// The defaults for a run.
    pub run: Options,
    /// The sizes past which input is refused.
    pub limits: Limits,
    /// The user's additions to the registry.
    pub registry: RegistrySettings,
    /// Where the local models come from.
    pub models: ModelSettings,
}

/// Files that change how URLs are graded.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RegistrySettings {
    /// A TOML file of entries, which beat the built-in ones.
    pub entries: Option<PathBuf>,
    /// A JSON file of Media Bias/Fact Check ratings.
    pub overlay: Option<PathBuf>,
}

/// Where the local models come from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelSettings {
    /// A folder of models to use in place of the cache. Nothing is downloaded.
    pub folder: Option<PathBuf>,
    /// The cache, as `HF_HOME` names it.
    #[serde(skip)]
    pub cache: PathBuf,
    /// A mirror of the model hub, as `HF_ENDPOINT` names it.
    #[serde(skip)]
    pub endpoint: Option<String>,
}

impl Config {
    /// Reads `file`, or else the one that `DEEP_RESEARCH_CONFIG` names, or else `config.toml` in
    /// the store's folder if it is there. The environment then overrides it.
    pub fn load(file: Option<&Path>) -> Result<Self, SetupError> {
        let variable = |name| {
            env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let home = match variable("DEEP_RESEARCH_HOME") {
            Some(home) => home,
            None => etcetera::base_strategy::choose_native_strategy()
                .map_err(|_| SetupError::NoHome("DEEP_RESEARCH_HOME"))?
                .data_dir()
                .join("deep-research"),
        };
        let usual = Some(home.join("config.toml")).filter(|path| path.exists());
        let file = file
            .map(Path::to_owned)
            .or_else(|| variable("DEEP_RESEARCH_CONFIG"))
            .or(usual);
        let mut config = file
            .as_deref()
            .map_or_else(|| Ok(Self::default()), Self::read)?;

        config.home = home;
        config.models.cache = variable("HF_HOME")
            .or_else(|| {
                Some(
                    variable("XDG_CACHE_HOME")
                        .or_else(|| Some(env::home_dir()?.join(".cache")))?
                        .join("huggingface"),
                )
            })
            .ok_or(SetupError::NoHome("HF_HOME"))?;
        config.models.endpoint = env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
        config.models.folder = variable("DEEP_RESEARCH_MODELS").or(config.models.folder);
        config.registry.entries = variable("DEEP_RESEARCH_REGISTRY").or(config.registry.entries);
        config.registry.overlay = variable("DEEP_RESEARCH_OVERLAY").or(config.registry.overlay);
        Ok(config)
    }

    /// Paths in the file are relative to the file.
    fn read(file: &Path) -> Result<Self, SetupError> {
        let mut config: Self = parse_file(file, |text| {
            toml::from_str(text).map_err(|error| {
                let line = error
                    .span()
                    .map_or(1, |span| text[..span.start].matches('\n').count() + 1);
                format!("line {line}: {}", error.message())
            })
        })?;
        let paths = [
            &mut config.registry.entries,
            &mut config.registry.overlay,
            &mut config.models.folder,
        ];
        for path in paths.into_iter().flatten() {
            *path = file.with_file_name(&*path);
        }
        Ok(config)
    }
}

#[cfg(test)]
mod tests {
    use admiralty_core::Length;

    use super::*;

    fn read(text: &str) -> (PathBuf, Result<Config, String>) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("config.toml");
        std::fs::write(&file, text).unwrap();
        (
            folder.path().to_owned(),
            Config::read(&file).map_err(|error| error.to_string()),
        )
    }

    #[test]
    fn a_file_saved_on_windows_is_read_and_its_paths_are_its_own() {
        let (folder, config) = read(
            "\u{FEFF}[run]\r\nlength = \"Short\"\r\nsince = 2024\r\n[registry]\r\nentries = \"ours.toml\"\r\n",
        );
        let config = config.unwrap();
        assert_eq!(
            (config.run.length, config.run.since),
            (Length::Short, "2024".parse().ok())
        );
        assert_eq!(config.registry.entries, Some(folder.join("ours.toml")));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, cause) in [
            (
                "[run]\nlenght = \"short\"",
                "line 2: unknown field `lenght`",
            ),
            ("\n\n[run.thresholds]\ncoverage = 2.0", "line 4: "),
        ] {
            let error = read(text).1.unwrap_err();
            assert!(error.contains(cause) && !error.contains('\n'), "{error}");
        }
    }
}
