use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use admiralty_core::{Limits, Options, Secret};
use admiralty_llm::{ModelName, Provider};
use etcetera::BaseStrategy;
use serde::Deserialize;

use crate::SetupError;
use crate::environment::Environment;
use crate::error::parse_file;
use crate::language_models::{LanguageModelSettings, Roles};
use crate::mail::MailSettings;
use crate::offers::{AUXILIARY, OFFERS, SCHOLARLY};
use crate::services;

const HOME: &str = "DEEP_RESEARCH_HOME";
const CONFIG: &str = "DEEP_RESEARCH_CONFIG";

/// Every setting, from the config file and the environment. `docs/reference/configuration.md` lists them.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The folder of the store.
    #[serde(skip)]
    pub home: PathBuf,
    /// Forbids every connection.
    pub offline: bool,
    /// A YAML file of the GitHub users whose stars count. By default, `experts.yaml` in `home`.
    pub experts: Option<PathBuf>,
    /// The defaults for a run.
    pub run: Options,
    /// The sizes past which input is refused.
    pub limits: Limits,
    /// The user's additions to the registry.
    pub registry: RegistrySettings,
    /// Where the local models come from.
    pub models: ModelSettings,
    /// How pages are fetched.
    pub web: WebSettings,
    /// How reports are mailed.
    pub mail: MailSettings,
    /// How each outside service is reached, by its name.
    pub services: BTreeMap<String, ServiceSettings>,
    /// The steps that each service gets in a minute from all of a cluster's workers.
    pub steps_per_minute: BTreeMap<String, u32>,
    pub(crate) roles: Roles,
    pub(crate) language_models: BTreeMap<String, LanguageModelSettings>,
    /// The file that these were read from.
    #[serde(skip)]
    pub(crate) file: Option<PathBuf>,
    /// The services that a `.env` file points elsewhere, though their key is not its own.
    #[serde(skip)]
    pub(crate) redirected: BTreeSet<String>,
}

/// How pages are fetched. What is unset has the fetcher's default.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WebSettings {
    /// Lets pages be fetched from private, loopback and link-local addresses.
    pub allow_private_hosts: bool,
    /// Lets names resolve into 198.18.0.0/15, as they do behind a "fake IP" VPN.
    pub allow_fake_ip: bool,
    /// The time for one page.
    pub timeout_seconds: Option<NonZeroU64>,
    /// The requests that one host gets at once.
    pub per_host: Option<NonZeroUsize>,
    /// How long a fetched page is used again. 0 keeps none.
    pub cache_hours: Option<u32>,
    /// An address or a URL at which a site's operator can reach the user.
    pub contact: Option<String>,
}

/// How one outside service is reached. What is unset has the service's default.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ServiceSettings {
    /// Where it is.
    pub base_url: Option<String>,
    /// Its key.
    pub api_key: Option<Secret>,
    /// The time for one call.
    pub timeout_seconds: Option<NonZeroU64>,
    /// The most calls that it gets in a minute.
    pub calls_per_minute: Option<NonZeroU32>,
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
    /// `false` keeps the judge from fetching a larger model for second opinions on contradictions.
    pub second_opinion: Option<bool>,
    /// The cache, as `HF_HOME` names it.
    #[serde(skip)]
    pub cache: PathBuf,
    /// The folder of the models themselves, if `HF_HUB_CACHE` names it.
    #[serde(skip)]
    pub(crate) hub_cache: Option<PathBuf>,
    /// Whether `HF_HUB_OFFLINE` forbids downloads.
    #[serde(skip)]
    pub(crate) is_offline: bool,
    /// A mirror of the model hub, as `HF_ENDPOINT` names it.
    #[serde(skip)]
    pub endpoint: Option<String>,
}

impl Config {
    /// Reads `file`, or else the one that `DEEP_RESEARCH_CONFIG` names, or else `config.toml` in
    /// the store's folder if it is there. The environment then overrides it, and a `.env` file in
    /// the current folder stands for the variables that are not set.
    pub fn load(file: Option<&Path>) -> Result<Self, SetupError> {
        Self::load_in(&Environment::read(Path::new(".env"))?, file)
    }

    /// These settings without `[run]` and `[roles]`, so that a run uses only the sources and
    /// language models that its request names.
    #[must_use]
    pub fn without_run_defaults(self) -> Self {
        Self {
            run: Options::default(),
            roles: Roles::default(),
            ..self
        }
    }

    fn load_in(environment: &Environment, named: Option<&Path>) -> Result<Self, SetupError> {
        let variable = |name| environment.path(name);
        let home = match variable(HOME) {
            Some(home) => home,
            None => etcetera::base_strategy::choose_native_strategy()
                .map_err(|_| SetupError::NoHome(HOME))?
                .data_dir()
                .join("deep-research"),
        };
        let usual = Some(home.join("config.toml")).filter(|path| path.exists());
        let file = named
            .map(Path::to_owned)
            .or_else(|| variable(CONFIG))
            .or(usual);
        let mut config = file
            .as_deref()
            .map_or_else(|| Ok(Self::default()), Self::read)?;

        (config.home, config.file) = (home, file);
        let caches = variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let cache = variable("HF_HOME").or_else(|| Some(caches?.join("huggingface")));
        config.models.cache = cache.ok_or(SetupError::NoHome("HF_HOME"))?;
        config.models.hub_cache = variable("HF_HUB_CACHE");
        config.models.is_offline = environment.text("HF_HUB_OFFLINE").is_some_and(|value| {
            ["1", "true", "yes", "on"].contains(&&*value.trim().to_lowercase())
        });
        config.models.endpoint = environment.text("HF_ENDPOINT");
        config.models.folder = variable("DEEP_RESEARCH_MODELS").or(config.models.folder);
        config.registry.entries = variable("DEEP_RESEARCH_REGISTRY").or(config.registry.entries);
        config.registry.overlay = variable("DEEP_RESEARCH_OVERLAY").or(config.registry.overlay);
        config.web.contact = environment
            .text("DEEP_RESEARCH_CONTACT")
            .or(config.web.contact);
        config.run.model = environment.text("DEEP_RESEARCH_MODEL").or(config.run.model);
        config.roles = Roles::from_variables(environment).or(config.roles);
        let found_by = if variable(CONFIG).is_some() {
            CONFIG
        } else {
            HOME
        };
        config.set_services(
            environment,
            named.is_none() && environment.is_from_file(found_by),
        );
        Ok(config)
    }

    /// A config file that a `.env` file has chosen is trusted no more than that is.
    fn set_services(&mut self, environment: &Environment, is_chosen_by_dot_env: bool) {
        let is_from_dot_env = |variable: &str| match environment.text(variable) {
            Some(_) => environment.is_from_file(variable),
            None => is_chosen_by_dot_env,
        };
        self.mail.set(environment, is_from_dot_env);
        for name in service_names() {
            let [base_url, api_key] =
                ["BASE_URL", "API_KEY"].map(|suffix| services::variable(name, suffix));
            let service = self.services.entry(name.to_owned()).or_default();
            service.base_url = environment.text(&base_url).or(service.base_url.take());
            if name == "ollama" && service.base_url.is_none() {
                service.base_url = environment
                    .text("OLLAMA_HOST")
                    .map(|host| ollama_url(&host));
            }
            service.api_key = environment
                .text(&api_key)
                .map(Secret::from)
                .or(service.api_key.take());
            let has_other_key = (service.api_key.is_some() && !is_from_dot_env(&api_key))
                || (!is_chosen_by_dot_env
                    && self
                        .language_models
                        .iter()
                        .any(|(model, own)| own.has_key_alone() && is_of(model, name)));
            if service.base_url.is_some() && is_from_dot_env(&base_url) && has_other_key {
                self.redirected.insert(name.to_owned());
            }
        }
    }

    pub(crate) fn service(&self, name: &str) -> ServiceSettings {
        self.services.get(name).cloned().unwrap_or_default()
    }

    /// Paths in the file are relative to the file.
    fn read(file: &Path) -> Result<Self, SetupError> {
        let mut config: Self = parse_file(file, &Limits::default(), |text| {
            toml::from_str(text).map_err(|error| {
                let line = error
                    .span()
                    .map_or(1, |span| text[..span.start].matches('\n').count() + 1);
                format!("line {line}: {}", error.message())
            })
        })?;
        let service = config
            .services
            .keys()
            .find(|name| service_names().all(|known| known != *name));
        let model = config
            .language_models
            .keys()
            .find_map(|name| name.parse::<ModelName>().err());
        let faults = [
            service.map(|name| format!("[services.{name}] names no service")),
            model.map(|error| format!("in [language_models], {error}")),
        ];
        if let Some(cause) = faults.into_iter().flatten().next() {
            return Err(SetupError::Invalid {
                path: file.to_owned(),
                cause,
            });
        }
        let paths = [
            &mut config.experts,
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

/// `OLLAMA_HOST` may lack its scheme and port, or be the address on which the server listens.
fn ollama_url(host: &str) -> String {
    let host = host
        .trim()
        .trim_end_matches('/')
        .replacen("0.0.0.0", "127.0.0.1", 1);
    match host.rsplit_once(':') {
        _ if host.contains("://") => host,
        Some(("", port)) => format!("http://127.0.0.1:{port}"),
        Some((_, port)) if !port.contains(']') => format!("http://{host}"),
        _ => format!("http://{host}:11434"),
    }
}

fn service_names() -> impl Iterator<Item = &'static str> {
    OFFERS
        .iter()
        .map(|offer| offer.name)
        .chain(SCHOLARLY)
        .chain(AUXILIARY)
        .chain(Provider::ALL.iter().map(|provider| provider.as_str()))
}

fn is_of(model: &str, provider: &str) -> bool {
    model
        .parse::<ModelName>()
        .is_ok_and(|model| model.provider().as_str() == provider)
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
