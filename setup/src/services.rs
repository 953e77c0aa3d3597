//! The outside services by name, and the ports that each provides.

use std::sync::Arc;
use std::time::Duration;

use admiralty_core::internal::shared::Shared;
use admiralty_core::{Caveat, Corpora, Options, Profile};
use admiralty_pipeline::Ports;
use admiralty_retrieval::{Endpoint, FetchSettings, HttpFetcher, Newsletters};

use crate::offers::{Need, OFFERS, Offer};
use crate::{Config, SetupError};

/// Stands for no service, where leaving the list empty would mean the default ones.
pub(crate) const NONE: &str = "none";
pub(crate) const OFFLINE: &str = "--offline forbids every connection";

/// The name of a service's environment variable that ends in `suffix`.
pub(crate) fn variable(service: &str, suffix: &str) -> String {
    format!("{}_{suffix}", service.to_uppercase().replace('-', "_"))
}

impl Offer {
    fn named(name: &str) -> Result<&'static Self, SetupError> {
        let found = OFFERS
            .iter()
            .find(|offer| offer.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| SetupError::UnknownService {
            name: name.to_owned(),
            known: OFFERS
                .iter()
                .map(|offer| offer.name)
                .collect::<Vec<_>>()
                .join(", "),
        })
    }

    /// Why it cannot be used, if it cannot.
    pub(crate) fn obstacle(&self, config: &Config) -> Option<String> {
        let given = config.service(self.name);
        let suffix = match self.needs {
            _ if config.offline => return Some(OFFLINE.to_owned()),
            Need::Key if given.api_key.is_none() => "API_KEY",
            Need::BaseUrl if given.base_url.is_none() => "BASE_URL",
            _ => return None,
        };
        Some(format!("{} is not set", variable(self.name, suffix)))
    }

    pub(crate) fn is_named_in(&self, options: &Options) -> bool {
        options
            .search
            .iter()
            .chain(&options.standby)
            .any(|name| name.trim().eq_ignore_ascii_case(self.name))
    }

    pub(crate) fn add_to(
        &self,
        ports: &mut Ports,
        config: &Config,
    ) -> Result<Option<Caveat>, SetupError> {
        let service = self.name.to_owned();
        if let Some(cause) = self.obstacle(config) {
            return Ok(Some(Caveat::ServiceUnavailable { service, cause }));
        }
        (self.add)(config, ports)?;
        Ok(None)
    }
}

impl Config {
    /// Names the default services in `options`, unless it names some or there is a corpus.
    pub fn choose_services(&self, options: &mut Options, corpora: &Corpora) {
        if !options.search.is_empty() || !corpora.paths.is_empty() || self.offline {
            return;
        }
        let has_tavily = self.service("tavily").api_key.is_some();
        let web: &[_] = if has_tavily {
            &["tavily"]
        } else {
            &["wikipedia", "scholar"]
        };
        let code: &[_] = if options.profile == Some(Profile::Technical) {
            &["context7", "github"]
        } else {
            &[]
        };
        options.search = [web, code, &["wikidata", "packages"]]
            .concat()
            .into_iter()
            .map(str::to_owned)
            .collect();
        if has_tavily {
            options
                .standby
                .get_or_insert_with(|| "wikipedia".to_owned());
        }
    }

    /// Adds the services that `options` names, and the fetcher. None is called yet.
    pub(crate) fn add_services(
        &self,
        ports: &mut Ports,
        options: &Options,
        corpora: &Corpora,
    ) -> Result<(), SetupError> {
        let mut named: Vec<&Offer> = Vec::new();
        for name in options
            .search
            .iter()
            .filter(|name| !name.eq_ignore_ascii_case(NONE))
        {
            let offer = Offer::named(name)?;
            if named.iter().all(|other| other.name != offer.name) {
                named.push(offer);
                let shortfall = offer.add_to(ports, self)?;
                ports.shortfalls.extend(shortfall);
            }
        }
        if let Some(folder) = &corpora.newsletters {
            let opened = Newsletters::open(folder, &self.limits, chrono::Utc::now().date_naive())
                .map_err(|error| error.to_string());
            match opened.and_then(|briefs| {
                if self.offline {
                    Err(OFFLINE.to_owned())
                } else {
                    Ok(briefs)
                }
            }) {
                Ok(briefs) => ports.retrievers.push(Arc::new(briefs)),
                Err(cause) => ports.shortfalls.push(Caveat::ServiceUnavailable {
                    service: "newsletters".to_owned(),
                    cause,
                }),
            }
        }
        let is_on_the_web = ports
            .retrievers
            .iter()
            .any(|retriever| !retriever.is_local());
        if let Some(name) = options.standby.as_ref().filter(|_| is_on_the_web) {
            let mut spare = Ports::default();
            ports
                .shortfalls
                .extend(Offer::named(name)?.add_to(&mut spare, self)?);
            ports.standby = spare.retrievers.pop();
        }
        if is_on_the_web || !options.urls.is_empty() {
            match self.fetcher() {
                Err(SetupError::Offline) => {
                    ports
                        .shortfalls
                        .extend(options.urls.iter().map(|url| Caveat::Unread {
                            url: url.clone(),
                            cause: OFFLINE.to_owned(),
                        }))
                }
                fetcher => ports.fetchers.push(fetcher?),
            }
        }
        if (!ports.fetchers.is_empty() || options.check_retractions) && !self.offline {
            ports.retractions = Some(Arc::new(self.retraction_index()?));
        }
        if ports.retrievers.is_empty() && ports.fetchers.is_empty() {
            return Err(match ports.shortfalls.last() {
                _ if self.offline => SetupError::NoSources(OFFLINE.to_owned()),
                Some(Caveat::ServiceUnavailable { cause, .. }) => {
                    SetupError::NoSources(cause.clone())
                }
                _ => SetupError::NoSources("no search service is named".to_owned()),
            });
        }
        Ok(())
    }

    /// The services that `options` does not name, each with what it would give and take.
    pub(crate) fn other_services(&self, options: &Options) -> Vec<(String, String)> {
        let described = OFFERS
            .iter()
            .filter(|offer| !offer.is_named_in(options))
            .map(|offer| {
                let state = offer
                    .obstacle(self)
                    .unwrap_or_else(|| "available, add it to Search".to_owned());
                (
                    offer.name.to_owned(),
                    format!("for {}; {state}", offer.gives),
                )
            });
        described.collect()
    }

    pub(crate) fn fetcher(&self) -> Result<Arc<HttpFetcher>, SetupError> {
        // Runs in one process share its limits on each host.
        static FETCHERS: Shared<HttpFetcher> = Shared::empty();
        if self.offline {
            return Err(SetupError::Offline);
        }
        let mut settings = FetchSettings::default();
        let web = &self.web;
        (settings.allow_private_hosts, settings.allow_fake_ip) =
            (web.allow_private_hosts, web.allow_fake_ip);
        settings.timeout = web.timeout_seconds.map_or(settings.timeout, |seconds| {
            Duration::from_secs(seconds.get())
        });
        settings.per_host = web.per_host.map_or(settings.per_host, Into::into);
        settings.cache_age = web.cache_hours.map_or(settings.cache_age, |hours| {
            Duration::from_hours(hours.into())
        });
        settings.cache = (!settings.cache_age.is_zero()).then(|| self.home.join("pages"));
        (settings.contact, settings.limits) = (web.contact.clone(), self.limits);
        let (name, own) = (format!("{settings:?}"), HttpFetcher::new(settings)?);
        Ok(FETCHERS.get(&name, || own))
    }

    pub(crate) fn endpoint(&self, service: &str) -> Result<Endpoint, SetupError> {
        if self.redirected.contains(service) {
            return Err(SetupError::Redirected(service.to_owned()));
        }
        let given = self.service(service);
        let mut endpoint = Endpoint::default();
        (endpoint.base_url, endpoint.key) = (given.base_url, given.api_key);
        endpoint.timeout = given
            .timeout_seconds
            .map(|seconds| Duration::from_secs(seconds.get()));
        endpoint.calls_per_minute = given.calls_per_minute.map(Into::into);
        endpoint.contact.clone_from(&self.web.contact);
        Ok(endpoint)
    }
}
