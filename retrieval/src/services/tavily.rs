//! Tavily: search and map here, research and extract in their own modules.

mod extract;
mod research;

use std::sync::Arc;
use std::time::Duration;

use admiralty_core::{Cost, Manners, PortError, Research};
use async_trait::async_trait;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Endpoint;
use super::client::{Client, Key, Service, sound_items};
use super::operators::cut;
use super::scope::{Scope, Site, lead};
use crate::{Hit, Method, Query, Retriever};

const SERVICE: Service = Service {
    key: Key::Bearer,
    timeout: Duration::from_secs(25),
    at_once: 32,
    calls_per_minute: 1000,
    diagnose: |reply| matches!(reply.status, 432 | 433).then(|| reply.failure_as(402)),
    ..Service::new("tavily", "https://api.tavily.com")
};
const DEVELOPMENT_KEY: &str = "tvly-dev-";
const DEVELOPMENT_CALLS_PER_MINUTE: u32 = 100;
const DOLLARS_PER_CREDIT: f64 = 0.008;
const MAX_QUERY_CHARS: usize = 399;
const MAX_RESULTS: usize = 20;
const MAX_INCLUDED: usize = 300;
const MAX_EXCLUDED: usize = 150;
/// Map and extract visit pages while we wait, so they get this many times a search's timeout.
const VISITING: u32 = 3;
/// What Tavily is told to spend on those visits. It is within our default timeout.
const VISITING_SECONDS: u32 = 60;

/// Searches, maps and researches with Tavily, and reads pages through it.
#[derive(Debug)]
pub struct Tavily {
    client: Client,
    /// Research has a limit of its own, and search goes on when that is hit.
    research_manners: Arc<Manners>,
}

#[derive(Serialize)]
struct Search<'a> {
    query: &'a str,
    search_depth: &'a str,
    max_results: usize,
    include_published_date: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_date: Option<NaiveDate>,
    #[serde(flatten)]
    domains: Domains,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Domains {
    Only {
        include_domains: Vec<String>,
        include_domains_mode: &'static str,
    },
    AllBut {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        exclude_domains: Vec<String>,
    },
}

#[derive(Deserialize)]
#[serde(bound = "T: serde::de::DeserializeOwned")]
struct Results<T> {
    #[serde(deserialize_with = "sound_items")]
    results: Vec<T>,
}

#[derive(Deserialize)]
struct Page {
    url: String,
    title: Option<String>,
    content: Option<String>,
    score: Option<f64>,
    published_date: Option<String>,
}

impl Tavily {
    /// Calls Tavily at `endpoint`.
    ///
    /// # Errors
    ///
    /// If `endpoint` has no key, or a base URL that is not an http or https URL.
    pub fn new(endpoint: Endpoint) -> Result<Self, PortError> {
        let mut service = SERVICE;
        let key = endpoint.key.as_ref();
        if key.is_some_and(|key| key.expose().starts_with(DEVELOPMENT_KEY)) {
            service.calls_per_minute = DEVELOPMENT_CALLS_PER_MINUTE;
        }
        Ok(Self {
            client: Client::new(service, &endpoint)?,
            research_manners: super::pace::shared("tavily research", &endpoint, || {
                research::manners(endpoint.calls_per_minute)
            }),
        })
    }

    async fn find(&self, query: &Query, scope: &Scope) -> Result<Vec<Hit>, PortError> {
        let excluded = scope.exclude.iter().filter(|site| site.is_whole_host());
        let request = self.client.request(&["search"]).posting(Search {
            query: cut(&query.text, MAX_QUERY_CHARS),
            search_depth: "advanced",
            max_results: query.limit.min(MAX_RESULTS),
            include_published_date: true,
            start_date: query.since.map(|since| since.earliest()),
            domains: match &scope.within {
                Some(sites) => Domains::Only {
                    include_domains: sites.iter().take(MAX_INCLUDED).map(domain).collect(),
                    include_domains_mode: "restrict",
                },
                None => Domains::AllBut {
                    exclude_domains: excluded.take(MAX_EXCLUDED).map(domain).collect(),
                },
            },
        });
        let Results { results } = self.client.call(request).await?;
        let hit = |page: Page| {
            let mut hit = lead(page.url, page.title, page.content, page.published_date);
            hit.tavily_score = page.score;
            hit
        };
        Ok(results.into_iter().map(hit).collect())
    }

    async fn map(&self, query: &Query, site: &Site) -> Result<Vec<Hit>, PortError> {
        let request = self.client.request(&["map"]).posting(json!({
            "url": format!("https://{}", site.prefix()),
            "instructions": cut(&query.text, MAX_QUERY_CHARS),
            "limit": query.limit.min(MAX_RESULTS),
            "max_depth": 2,
            "allow_external": false,
            "timeout": VISITING_SECONDS,
        }));
        let Results { results } = self.client.call(request.slower(VISITING)).await?;
        let hit = |url| lead(url, None, None, None);
        Ok(results.into_iter().map(hit).collect())
    }
}

#[async_trait]
impl Retriever for Tavily {
    fn name(&self) -> &str {
        self.client.name()
    }

    fn offers(&self, _method: &Method) -> bool {
        true
    }

    /// Where the price depends on the work done, this is the most that it can be.
    fn cost(&self, method: &Method) -> Cost {
        credits(match method {
            Method::Map(_) => 2.0 * MAX_RESULTS as f64 / 10.0,
            Method::Research(Research::Mini) => 110.0,
            Method::Research(_) => 250.0,
            _ => 2.0,
        })
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        let scope = Scope::of(query);
        if scope.is_empty() || query.text.trim().is_empty() {
            return Ok(Vec::new());
        }
        let (tool, hits) = match (&query.method, scope.within.as_deref()) {
            (Method::Map(_), Some([site])) => ("tavily_map", self.map(query, site).await?),
            (Method::Research(depth), _) => {
                ("tavily_research", self.research(query, *depth).await?)
            }
            _ => ("tavily_search", self.find(query, &scope).await?),
        };
        Ok(scope.sift(hits.into_iter().map(|mut hit: Hit| {
            hit.tool = Some(tool.to_owned());
            hit
        })))
    }
}

fn credits(count: f64) -> Cost {
    Cost::dollars(count * DOLLARS_PER_CREDIT)
}

/// Tavily refuses a bare public suffix, such as `gov` or `nhs.uk`.
fn domain(site: &Site) -> String {
    match psl::domain_str(&site.host) {
        None if site.is_whole_host() => format!("*.{}", site.host),
        _ => site.prefix(),
    }
}
