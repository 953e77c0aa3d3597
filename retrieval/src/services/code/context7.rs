//! Context7: current documentation for the libraries that a question names.

use std::collections::HashSet;

use admiralty_core::{Cost, PortError, Profile};
use async_trait::async_trait;
use futures::future::join_all;
use serde::Deserialize;
use url::Url;

use super::memo::Memo;
use super::throttling::rate_limit;
use super::{read_markdown, wording};
use crate::services::Endpoint;
use crate::services::client::{Client, Key, Reply, Service, is_web, sound_items};
use crate::services::operators::cut;
use crate::services::scope::{Scope, lead, not_offered};
use crate::{Hit, Method, Query, Retriever, Standing, Topic};

const SERVICE: Service = Service {
    key: Key::OptionalBearer,
    diagnose: rate_limit,
    ..Service::new("context7", "https://context7.com/api")
};
const TOOL: &str = "context7_query_docs";
const MAX_PARAMETER_CHARS: usize = 500;
const LIBRARIES: usize = 3;

/// Finds passages of documentation. Each hit has the address of the page that they came from.
#[derive(Debug)]
pub struct Context7 {
    client: Client,
    libraries: Memo<Vec<Library>>,
}

#[derive(Deserialize)]
struct Libraries {
    #[serde(deserialize_with = "sound_items")]
    results: Vec<Library>,
}

#[derive(Debug, Clone, Deserialize)]
struct Library {
    id: String,
    title: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Snippets {
    #[serde(deserialize_with = "sound_items")]
    info_snippets: Vec<Prose>,
    #[serde(default, deserialize_with = "sound_items")]
    code_snippets: Vec<Example>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Prose {
    page_id: String,
    breadcrumb: Option<String>,
    content: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Example {
    code_id: String,
    page_title: Option<String>,
    code_description: Option<String>,
}

enum Answer {
    Snippets(Snippets),
    MovedTo(String),
}

impl Context7 {
    /// It needs no key, though one raises the allowance.
    ///
    /// # Errors
    ///
    /// If `endpoint` has a base URL that is not an http or https URL, or a key that cannot be sent.
    pub fn new(endpoint: Endpoint) -> Result<Self, PortError> {
        Ok(Self {
            client: Client::new(SERVICE, &endpoint)?,
            libraries: Memo::default(),
        })
    }

    /// The libraries that Context7 takes `name` for, most of which are only like it.
    async fn like(&self, name: &str, text: &str) -> Result<Vec<Library>, PortError> {
        let request = self
            .client
            .request(&["v2", "libs", "search"])
            .with("libraryName", cut(name, MAX_PARAMETER_CHARS))
            .with("query", text);
        let ask = async {
            let found: Option<Libraries> = self.client.find(request).await?;
            Ok(found.map(|found| found.results).unwrap_or_default())
        };
        self.libraries.get(name, ask).await
    }

    /// For each name in the query or among its subjects, the best library of just that name.
    async fn named(&self, query: &Query, text: &str) -> Result<Vec<Library>, PortError> {
        let mut named = Vec::new();
        let subjects = query
            .subjects
            .iter()
            .filter(|it| !wording::bare(it).is_empty());
        for subject in subjects.take(LIBRARIES) {
            let mut like = self.like(subject, text).await?.into_iter();
            named.extend(like.find(|it| wording::bare(&it.title) == wording::bare(subject)));
        }
        if !query.is_repeat && named.len() < LIBRARIES {
            let like = self.like(text, text).await?.into_iter();
            named.extend(like.filter(|it| wording::names(text, &it.title)));
        }
        let mut seen = HashSet::new();
        named.retain(|it| seen.insert(wording::bare(&it.title)));
        named.truncate(LIBRARIES);
        Ok(named)
    }

    async fn snippets(&self, library: &Library, text: &str) -> Result<Snippets, PortError> {
        let mut id = library.id.clone();
        // A library may have moved once.
        for _ in 0..2 {
            let request = self
                .client
                .request(&["v2", "context"])
                .with("libraryId", cut(&id, MAX_PARAMETER_CHARS))
                .with("query", text)
                .with("type", "json");
            match self.client.call_with(request, answer).await? {
                Answer::Snippets(snippets) => return Ok(snippets),
                Answer::MovedTo(new) => id = new,
            }
        }
        Err(PortError::Permanent(
            "context7 keeps moving a library".to_owned(),
        ))
    }

    async fn pages(&self, library: &Library, text: &str) -> Result<Vec<Hit>, PortError> {
        let snippets = self.snippets(library, text).await?;
        let mut pages: Vec<(String, Prose)> = Vec::new();
        for prose in snippets.info_snippets {
            let Some(url) = page(&prose.page_id) else {
                continue;
            };
            match pages.iter_mut().find(|(other, _)| *other == url) {
                Some((_, first)) => first.content.extend(["\n\n", &prose.content]),
                None => pages.push((url, prose)),
            }
        }
        let mut hits = Vec::new();
        for (url, prose) in pages {
            if let Some(mut document) = read_markdown(prose.content, url).await? {
                document.title = prose.breadcrumb.or_else(|| Some(library.title.clone()));
                let note = Some("the passages of this page that Context7 gave".to_owned());
                let mut hit = Hit::from(document);
                hit.note = note;
                hits.push(hit);
            }
        }
        // Context7 words these descriptions itself, so they cannot be quoted as the page's.
        let examples = snippets.code_snippets.into_iter();
        hits.extend(examples.filter_map(|it| {
            Some(lead(
                page(&it.code_id)?,
                it.page_title,
                it.code_description,
                None,
            ))
        }));
        Ok(hits)
    }
}

fn answer(reply: Reply) -> Result<Answer, PortError> {
    match (reply.status, reply.text_at("/redirectUrl")) {
        (301, Some(id)) => Ok(Answer::MovedTo(id.to_owned())),
        (202, _) => Err(PortError::Permanent(
            reply.cause("has not finished reading a library"),
        )),
        (404 | 422, _) => Ok(Answer::Snippets(Snippets::default())),
        _ => reply.read().map(Answer::Snippets),
    }
}

/// The page that a snippet's id points into. Without one it could be neither graded nor cited.
fn page(id: &str) -> Option<String> {
    let mut url = Url::parse(id).ok().filter(is_web)?;
    url.set_fragment(None);
    Some(url.into())
}

#[async_trait]
impl Retriever for Context7 {
    fn name(&self) -> &str {
        self.client.name()
    }

    fn fits(&self, topic: &Topic<'_>) -> bool {
        topic.profile == Profile::Technical || wording::is_about_programming(topic.text)
    }

    fn cost(&self, _method: &Method) -> Cost {
        Cost::FREE
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        if !self.offers(&query.method) {
            return Err(not_offered(self.name()));
        }
        let (scope, text) = (Scope::of(query), cut(&query.text, MAX_PARAMETER_CHARS));
        if scope.is_empty() || text.is_empty() {
            return Ok(Vec::new());
        }
        let libraries = self.named(query, text).await?;
        let (mut hits, mut failure) = (Vec::new(), None);
        for pages in join_all(libraries.iter().map(|it| self.pages(it, text))).await {
            match pages {
                Ok(pages) => hits.extend(pages.into_iter().enumerate()),
                Err(error) => failure = Some(error),
            }
        }
        if let Some(error) = failure.filter(|_| hits.is_empty()) {
            return Err(error);
        }
        // The libraries take turns, and what can be quoted comes first.
        hits.sort_by_key(|(place, hit)| (hit.standing != Standing::Whole, *place));
        let tool = || Some(TOOL.to_owned());
        Ok(scope.sift(hits.into_iter().map(|(_, mut hit)| {
            hit.tool = tool();
            hit
        })))
    }
}
