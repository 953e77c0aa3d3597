//! Wikipedia: the best few articles, and the pages that they cite.

mod article;
mod citations;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use admiralty_core::{Caveat, Cost, Language, PortError, blocking};
use async_trait::async_trait;
use futures::future::join_all;
use serde::Deserialize;
use tokio::sync::OnceCell;

use self::article::{Article, Pages};
use super::client::{Client, Request, sound_items};
use super::keywords::Keywords;
use super::scope::{Scope, not_offered};
use super::{Endpoint, wikimedia};
use crate::{Hit, Method, Query, Retriever};

const ARTICLES: usize = 3;
const ANONYMOUS_ARTICLES: usize = 2;
/// The caller keeps only those on trusted hosts, so it needs a good many.
const REFERENCES: usize = 60;
/// Far more than a run reads. It bounds the memory of a process that lives long.
const ARTICLES_KEPT: usize = 1000;

/// Empty until it has been asked for, and then None if there is no such article.
type Slot = Arc<OnceCell<Option<Arc<Article>>>>;

/// Searches Wikipedia. It returns whole articles, then the pages that they cite as
/// [references](crate::Standing::Reference), those that bear most on the query first.
#[derive(Debug)]
pub struct Wikipedia {
    client: Client,
    has_own_base: bool,
    /// With 10 requests a minute, it reads fewer articles, and repeats a search only if that needs no wait.
    is_anonymous: bool,
    has_left_out: AtomicBool,
    articles: Mutex<HashMap<(Language, String), Slot>>,
}

#[derive(Deserialize)]
struct Answer<T> {
    query: T,
}

#[derive(Deserialize)]
struct Titles {
    #[serde(deserialize_with = "sound_items")]
    search: Vec<Title>,
}

#[derive(Deserialize)]
struct Title {
    title: String,
}

impl Wikipedia {
    /// Asks the edition in each query's [language](Query::language), or else the English one.
    /// A base URL in `endpoint` stands for every edition.
    ///
    /// # Errors
    ///
    /// If `endpoint` has a base URL that is not an http or https URL.
    pub fn new(endpoint: Endpoint) -> Result<Self, PortError> {
        Ok(Self {
            client: wikimedia::client("wikipedia", "https://en.wikipedia.org", &endpoint)?,
            is_anonymous: wikimedia::is_anonymous(&endpoint),
            has_left_out: AtomicBool::default(),
            has_own_base: endpoint.base_url.is_some_and(|url| !url.trim().is_empty()),
            articles: Mutex::default(),
        })
    }

    pub(super) fn request(&self, edition: Language) -> Request {
        let request = wikimedia::action(&self.client, "query");
        if self.has_own_base {
            request
        } else {
            request.on_host(&host(edition))
        }
    }

    /// All words must match, so fewer are tried while nothing does.
    async fn titles(
        &self,
        edition: Language,
        keywords: &Keywords,
        limit: usize,
    ) -> Result<Vec<Title>, PortError> {
        for words in keywords.searches() {
            let request = self
                .request(edition)
                .with("list", "search")
                .with("srsearch", words)
                .with("srlimit", limit)
                .with("srprop", "");
            let answer: Answer<Titles> = self.client.call(request).await?;
            if !answer.query.search.is_empty() {
                return Ok(answer.query.search.into_iter().take(limit).collect());
            }
        }
        Ok(Vec::new())
    }

    async fn article(
        &self,
        edition: Language,
        title: &str,
    ) -> Result<Option<Arc<Article>>, PortError> {
        let slot = {
            let mut articles = self.articles.lock().unwrap_or_else(PoisonError::into_inner);
            if articles.len() >= ARTICLES_KEPT {
                articles.clear();
            }
            articles
                .entry((edition, title.to_owned()))
                .or_default()
                .clone()
        };
        slot.get_or_try_init(|| self.download(edition, title))
            .await
            .cloned()
    }

    /// The text, the source and the links come in one request.
    async fn download(
        &self,
        edition: Language,
        title: &str,
    ) -> Result<Option<Arc<Article>>, PortError> {
        let request = self
            .request(edition)
            .with("titles", title)
            .with("redirects", 1)
            .with("prop", "extracts|extlinks|revisions|pageprops|info")
            .with("explaintext", 1)
            .with("ellimit", "max")
            .with("rvprop", "content")
            .with("rvslots", "main")
            .with("ppprop", "disambiguation")
            .with("inprop", "url");
        let answer: Answer<Pages> = self.client.call(request).await?;
        let host = host(edition);
        blocking(move || Ok(answer.query.article(&host).map(Arc::new))).await
    }
}

/// A language is one of a closed set, so no text of a user's gets into the host name.
fn host(edition: Language) -> String {
    format!("{edition}.wikipedia.org")
}

#[async_trait]
impl Retriever for Wikipedia {
    fn name(&self) -> &str {
        self.client.name()
    }

    fn caveats(&self) -> Vec<Caveat> {
        let service = self.name().to_owned();
        Vec::from_iter(
            self.has_left_out
                .load(Ordering::Relaxed)
                .then_some(Caveat::SearchesLeftOut { service }),
        )
    }

    fn cost(&self, _method: &Method) -> Cost {
        Cost::FREE
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        if !self.offers(&query.method) {
            return Err(not_offered(self.name()));
        }
        let (scope, keywords) = (Scope::of(query), Keywords::of(&query.text));
        if scope.is_empty() {
            return Ok(Vec::new());
        }
        let articles = if self.is_anonymous {
            ANONYMOUS_ARTICLES
        } else {
            ARTICLES
        };
        // Requests that are under way in this round have not all been counted yet.
        if self.is_anonymous && query.is_repeat && !self.client.has_room_for(3 * (1 + articles)) {
            self.has_left_out.store(true, Ordering::Relaxed);
            return Ok(Vec::new());
        }
        let edition = query.language.unwrap_or_default();
        let titles = self
            .titles(edition, &keywords, query.limit.min(articles))
            .await?;
        let asked = titles
            .iter()
            .map(|found| self.article(edition, &found.title));
        let outcomes = join_all(Vec::from_iter(asked)).await;
        let articles: Vec<_> = outcomes.iter().flatten().flatten().collect();
        if let (None, Some(Err(error))) = (articles.first(), outcomes.iter().find(|it| it.is_err()))
        {
            return Err(error.clone());
        }

        let mut hits = scope.sift(articles.iter().map(|it| Hit::from(it.document.clone())));
        let cited = articles.iter().flat_map(|article| &article.references);
        let ranked = keywords.rank(cited.collect()).into_iter().cloned();
        hits.extend(scope.wanted(ranked).take(REFERENCES));
        Ok(hits)
    }
}
