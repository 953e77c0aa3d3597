//! GitHub's REST API, within its allowances.

use std::time::Duration;

use admiralty_core::PortError;
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use url::Url;

use super::rate_limit::RateLimit;
use crate::services::Endpoint;
use crate::services::client::{Client, Key, MINUTE, Reply, Request, Service, sound_items};
use crate::services::code::throttling::rate_limit;
use crate::services::operators::cut;

const HOUR: Duration = Duration::from_secs(3600);
const MAX_QUERY_CHARS: usize = 256;
/// The most items that GitHub puts on a page.
pub(super) const PAGE: usize = 100;
const FEWEST_SUSPECT_STARS: u64 = 500;
const STARS_FOR_EACH_USE: u64 = 200;

const SERVICE: Service = Service {
    key: Key::OptionalBearer,
    // The allowances bind first, and they never wait.
    calls_per_minute: 900,
    diagnose: rate_limit,
    ..Service::new("github", "https://api.github.com")
};
/// GitHub counts searches apart from all other calls, and one may be spent without the other.
const SEARCHES: Service = Service {
    allowance: Some("github search"),
    ..SERVICE
};

/// A repository, as GitHub describes it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub(in crate::services) struct Repository {
    /// `owner/name`.
    pub(in crate::services) full_name: String,
    pub(in crate::services) description: Option<String>,
    #[serde(rename = "stargazers_count")]
    pub(in crate::services) stars: u64,
    #[serde(rename = "forks_count")]
    pub(in crate::services) forks: Option<u64>,
    #[serde(rename = "open_issues_count")]
    pub(in crate::services) open_issues: Option<u64>,
    #[serde(default)]
    pub(in crate::services) topics: Vec<String>,
    pub(in crate::services) created_at: Option<DateTime<Utc>>,
    pub(in crate::services) pushed_at: Option<DateTime<Utc>>,
    #[serde(default)]
    pub(in crate::services) archived: bool,
    #[serde(default)]
    pub(in crate::services) fork: bool,
}

impl Repository {
    /// Its page, built from its name.
    pub(in crate::services) fn url(&self) -> String {
        format!("https://github.com/{}", self.full_name)
    }

    /// Whether it has many stars and next to no sign of use. Unknown forks accuse nobody.
    pub(in crate::services) fn has_fake_stars(&self, dependents: Option<u64>) -> bool {
        let uses = [self.forks, self.open_issues, dependents]
            .into_iter()
            .flatten();
        let uses = uses.fold(0, u64::saturating_add);
        self.forks.is_some()
            && self.stars >= FEWEST_SUSPECT_STARS
            && uses.saturating_mul(STARS_FOR_EACH_USE) < self.stars
    }

    fn has_sound_name(&self) -> bool {
        owner_and_name(&self.full_name).is_some()
    }
}

#[derive(Deserialize)]
struct Found {
    #[serde(deserialize_with = "sound_items")]
    items: Vec<Repository>,
}

#[derive(Deserialize)]
struct Contents {
    content: String,
}

/// A call past the allowance fails at once, since the wait could be an hour.
#[derive(Debug)]
pub(in crate::services) struct GitHubApi {
    search: Client,
    rest: Client,
    pub(super) searches: RateLimit,
    pub(super) calls: RateLimit,
}

impl GitHubApi {
    pub(in crate::services) fn new(endpoint: &Endpoint) -> Result<Self, PortError> {
        let has_key = endpoint
            .key
            .as_ref()
            .is_some_and(|key| !key.expose().is_empty());
        let (searches, calls) = if has_key { (30, 5000) } else { (10, 60) };
        Ok(Self {
            search: Client::new(SEARCHES, endpoint)?,
            rest: Client::new(SERVICE, endpoint)?,
            searches: RateLimit::new(searches, MINUTE, "searches a minute"),
            calls: RateLimit::new(calls, HOUR, "calls an hour"),
        })
    }

    /// The first page of the best matches for `q`, which is in GitHub's query language.
    pub(in crate::services) async fn search(
        &self,
        q: &str,
        limit: usize,
    ) -> Result<Vec<Repository>, PortError> {
        self.searches.take()?;
        let request = self
            .search
            .request(&["search", "repositories"])
            .with("q", cut(q, MAX_QUERY_CHARS))
            .with("per_page", limit.clamp(1, PAGE));
        let found: Found = self.search.call(request).await?;
        Ok(found
            .items
            .into_iter()
            .filter(Repository::has_sound_name)
            .take(limit)
            .collect())
    }

    pub(in crate::services) async fn repository(
        &self,
        full_name: &str,
    ) -> Result<Option<Repository>, PortError> {
        let found = self.find(full_name, &[]).await?;
        Ok(found.filter(Repository::has_sound_name))
    }

    /// The text of a file on the default branch.
    pub(in crate::services) async fn file(
        &self,
        full_name: &str,
        path: &str,
    ) -> Result<Option<String>, PortError> {
        let path: Vec<_> = ["contents"].into_iter().chain(path.split('/')).collect();
        self.find(full_name, &path).await?.map(decode).transpose()
    }

    /// The source of its README, which is most often Markdown.
    pub(in crate::services) async fn readme(
        &self,
        full_name: &str,
    ) -> Result<Option<String>, PortError> {
        self.find(full_name, &["readme"])
            .await?
            .map(decode)
            .transpose()
    }

    /// With one to a page, the number of the last page is the count.
    pub(super) async fn contributors(&self, full_name: &str) -> Result<Option<u64>, PortError> {
        let Some(request) = self.under(full_name, &["contributors"])? else {
            return Ok(None);
        };
        let count = |reply: Reply| match reply.status {
            // GitHub refuses to list those of a very long history.
            204 | 403 | 404 => Ok(None),
            _ => {
                let last = reply.header("link").and_then(last_page);
                let listed = list::<IgnoredAny>(reply)?.len() as u64;
                Ok(Some(last.unwrap_or(listed)))
            }
        };
        self.rest
            .call_with(request.with("per_page", 1), count)
            .await
    }

    /// A page, from 1, of the names of what `handle` has starred, the latest first.
    pub(super) async fn starred(
        &self,
        handle: &str,
        page: usize,
    ) -> Result<Vec<String>, PortError> {
        #[derive(Deserialize)]
        struct Starred {
            full_name: String,
        }
        self.calls.take()?;
        let request = self
            .rest
            .request(&["users", handle, "starred"])
            .with("per_page", PAGE)
            .with("page", page);
        let starred = self.rest.call_with(request, list::<Starred>).await?;
        Ok(starred.into_iter().map(|it| it.full_name).collect())
    }

    async fn find<T: DeserializeOwned>(
        &self,
        full_name: &str,
        path: &[&str],
    ) -> Result<Option<T>, PortError> {
        match self.under(full_name, path)? {
            Some(request) => self.rest.find(request).await,
            None => Ok(None),
        }
    }

    /// Takes one call from the allowance, unless no repository can have that name.
    fn under(&self, full_name: &str, path: &[&str]) -> Result<Option<Request>, PortError> {
        let Some((owner, name)) = owner_and_name(full_name) else {
            return Ok(None);
        };
        self.calls.take()?;
        Ok(Some(
            self.rest.request(&[&["repos", owner, name], path].concat()),
        ))
    }
}

fn owner_and_name(full_name: &str) -> Option<(&str, &str)> {
    full_name
        .split_once('/')
        .filter(|(owner, name)| is_name(owner) && is_name(name))
}

/// Whether an account or a repository can be called so.
pub(super) fn is_name(name: &str) -> bool {
    name.chars().any(|c| c != '.')
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn decode(mut file: Contents) -> Result<String, PortError> {
    file.content.retain(|c| !c.is_ascii_whitespace());
    let bytes = BASE64_STANDARD
        .decode(file.content)
        .map_err(|_| PortError::Permanent("github sent a file that cannot be read".to_owned()))?;
    Ok(String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .to_owned())
}

/// Reads a reply that is a bare list.
pub(super) fn list<T: DeserializeOwned>(reply: Reply) -> Result<Vec<T>, PortError> {
    if !(200..300).contains(&reply.status) {
        return Err(reply.failure_as(reply.status));
    }
    sound_items(&reply.body)
        .map_err(|_| PortError::Transient(reply.cause("sent a reply that cannot be read")))
}

fn last_page(links: &str) -> Option<u64> {
    let last = links
        .split(',')
        .find(|link| link.contains("rel=\"last\""))?;
    let url = Url::parse(last.split(['<', '>']).nth(1)?).ok()?;
    let (_, page) = url.query_pairs().find(|(name, _)| name == "page")?;
    page.parse().ok()
}
