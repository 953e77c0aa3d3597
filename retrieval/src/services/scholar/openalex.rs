//! OpenAlex: search, the citation graph, venues and retractions.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use admiralty_core::PortError;
use chrono::NaiveDate;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::PAGE;
use super::failures::{impatient, waiting_at_most};
use super::jats::plain;
use super::memo::{Batched, Once};
use super::words::Words;
use super::work::{Stage, Work, arxiv_id, tidy};
use crate::Endpoint;
use crate::services::client::{Client, Key, Request, Service, sound_items};

pub(super) const NAME: &str = "openalex";
const SERVICE: Service = Service {
    key: Key::OptionalBearer,
    calls_per_minute: 300,
    window: Duration::from_secs(1),
    diagnose: impatient,
    ..Service::new(NAME, "https://api.openalex.org")
};
/// Under load it sheds searches for up to 38 seconds, and still answers look-ups.
const SEARCHES: Service = Service {
    allowance: Some("openalex search"),
    diagnose: |reply| waiting_at_most(40, reply),
    ..SERVICE
};
const FIELDS: &str = "id,doi,ids,title,publication_date,type,cited_by_count,is_retracted,authorships,\
    primary_location,best_oa_location,locations,referenced_works,abstract_inverted_index";
/// As many DOIs of usual length as fit in a URL.
pub(super) const BATCH: usize = 50;

pub(super) struct OpenAlex {
    client: Client,
    searches: Client,
    /// A key has ten times the daily budget.
    pub(super) has_key: bool,
    lists: Once<Vec<Work>>,
    works: Batched<Work>,
    h_indexes: Batched<u64>,
}

#[derive(Deserialize)]
#[serde(bound = "T: DeserializeOwned")]
struct Results<T> {
    #[serde(deserialize_with = "sound_items")]
    results: Vec<T>,
}

#[derive(Deserialize)]
struct Record {
    id: String,
    doi: Option<String>,
    ids: Option<Ids>,
    title: Option<String>,
    publication_date: Option<String>,
    r#type: Option<String>,
    cited_by_count: Option<u64>,
    is_retracted: Option<bool>,
    authorships: Option<Vec<Authorship>>,
    primary_location: Option<Location>,
    best_oa_location: Option<Location>,
    locations: Option<Vec<Location>>,
    referenced_works: Option<Vec<String>>,
    abstract_inverted_index: Option<BTreeMap<String, Vec<usize>>>,
}

#[derive(Deserialize)]
struct Ids {
    pmid: Option<String>,
}

#[derive(Deserialize)]
struct Authorship {
    author: Option<Named>,
}

#[derive(Default, Deserialize)]
struct Location {
    landing_page_url: Option<String>,
    pdf_url: Option<String>,
    source: Option<Named>,
}

#[derive(Default, Deserialize)]
struct Named {
    id: Option<String>,
    display_name: Option<String>,
    r#type: Option<String>,
}

#[derive(Deserialize)]
struct Venue {
    id: String,
    summary_stats: Statistics,
}

#[derive(Deserialize)]
struct Statistics {
    h_index: u64,
}

impl OpenAlex {
    pub(super) fn new(endpoint: &Endpoint) -> Result<Self, PortError> {
        Ok(Self {
            client: Client::new(SERVICE, endpoint)?,
            searches: Client::new(SEARCHES, endpoint)?,
            has_key: endpoint
                .key
                .as_ref()
                .is_some_and(|key| !key.expose().is_empty()),
            lists: Once::default(),
            works: Batched::default(),
            h_indexes: Batched::default(),
        })
    }

    pub(super) async fn search(
        &self,
        words: &Words,
        from: Option<NaiveDate>,
        to: Option<NaiveDate>,
    ) -> Result<Vec<Work>, PortError> {
        let mut filter = "is_paratext:false".to_owned();
        filter.extend(from.map(|date| format!(",from_publication_date:{date}")));
        filter.extend(to.map(|date| format!(",to_publication_date:{date}")));
        let request = self
            .list("works", &filter, FIELDS, PAGE)
            .with("search", words.plain());
        let id = format!("{filter} {}", words.plain());
        self.lists.get(&id, works(&self.searches, request)).await
    }

    /// The most cited of the works that cite `id`.
    pub(super) async fn citing(&self, id: &str) -> Result<Vec<Work>, PortError> {
        let request = self.list("works", &format!("cites:{id}"), FIELDS, PAGE);
        let request = request.with("sort", "cited_by_count:desc");
        self.lists.get(id, self.read(request)).await
    }

    /// The first batch of `ids`, the most cited first.
    pub(super) async fn works(&self, ids: &[String]) -> Result<Vec<Work>, PortError> {
        let ask = |ids: Vec<String>| async move {
            let filter = format!("ids.openalex:{}", ids.join("|"));
            let works = self
                .read(self.list("works", &filter, FIELDS, BATCH))
                .await?;
            Ok(works
                .into_iter()
                .filter_map(|work| Some((work.openalex.clone()?, work)))
                .collect())
        };
        let found = self
            .works
            .get(&ids[..ids.len().min(BATCH)], BATCH, ask)
            .await?;
        let mut works: Vec<_> = found.into_iter().map(|(_, work)| work).collect();
        works.sort_by_key(|work| std::cmp::Reverse(work.citations));
        Ok(works)
    }

    /// By the venue's id.
    pub(super) async fn h_indexes(
        &self,
        works: &[Work],
    ) -> Result<HashMap<String, u64>, PortError> {
        let ids: Vec<_> = works
            .iter()
            .filter_map(|work| work.venue_id.clone())
            .collect();
        let ask = |ids: Vec<String>| async move {
            let filter = format!("ids.openalex:{}", ids.join("|"));
            let request = self.list("sources", &filter, "id,summary_stats", BATCH);
            let Results::<Venue> { results } = self.client.call(request).await?;
            let entry = |venue: Venue| Some((short_id(&venue.id)?, venue.summary_stats.h_index));
            Ok(results.into_iter().filter_map(entry).collect())
        };
        Ok(self
            .h_indexes
            .get(&ids, BATCH, ask)
            .await?
            .into_iter()
            .collect())
    }

    /// Whether each of a batch of `dois` is retracted. None may hold a filter's syntax.
    pub(super) async fn retractions(
        &self,
        dois: &[String],
    ) -> Result<Vec<(String, bool)>, PortError> {
        let filter = format!("doi:{}", dois.join("|"));
        // One DOI can have two records.
        let request = self.list("works", &filter, "id,doi,title,is_retracted", 2 * BATCH);
        let works = self.read(request).await?.into_iter();
        Ok(works
            .filter(|work| work.is_retracted)
            .filter_map(|work| Some((work.doi?, true)))
            .collect())
    }

    fn list(&self, kind: &str, filter: &str, fields: &str, most: usize) -> Request {
        let request = self.client.request(&[kind]).with("filter", filter);
        request.with("select", fields).with("per_page", most)
    }

    async fn read(&self, request: Request) -> Result<Vec<Work>, PortError> {
        works(&self.client, request).await
    }
}

async fn works(client: &Client, request: Request) -> Result<Vec<Work>, PortError> {
    let Results::<Record> { results } = client.call(request).await?;
    let is_notice = |it: &Record| matches!(it.r#type.as_deref(), Some("retraction" | "erratum"));
    Ok(results
        .into_iter()
        .filter(|it| !is_notice(it))
        .map(Work::from)
        .collect())
}

impl From<Record> for Work {
    fn from(record: Record) -> Self {
        let primary = record.primary_location.unwrap_or_default();
        let source = primary.source.unwrap_or_default();
        let is_venue = matches!(
            source.r#type.as_deref(),
            Some("journal" | "conference" | "book series")
        );
        let is_on_arxiv = primary
            .landing_page_url
            .as_deref()
            .and_then(arxiv_id)
            .is_some();
        let locations = record.locations.into_iter().flatten();
        let mut elsewhere = locations.filter_map(|it| it.landing_page_url);
        let authors = record.authorships.into_iter().flatten();
        let references = record.referenced_works.iter().flatten();
        Self {
            openalex: short_id(&record.id),
            arxiv: (primary.landing_page_url.as_deref().and_then(arxiv_id))
                .or_else(|| elsewhere.find_map(|url| arxiv_id(&url))),
            pmid: record.ids.and_then(|ids| short_id(&ids.pmid?)),
            authors: authors
                .filter_map(|it| tidy(&it.author?.display_name?))
                .collect(),
            published: record.publication_date.and_then(|date| date.parse().ok()),
            venue: source.display_name,
            venue_id: source.id.filter(|_| is_venue).and_then(|id| short_id(&id)),
            summary: record.abstract_inverted_index.as_ref().and_then(uninverted),
            pages: primary.landing_page_url.into_iter().collect(),
            open_copies: record
                .best_oa_location
                .and_then(|it| it.pdf_url)
                .into_iter()
                .collect(),
            citations: record.cited_by_count,
            references: references.filter_map(|id| short_id(id)).collect(),
            stage: match record.r#type.as_deref() {
                Some("preprint") => Stage::Preprint,
                _ if is_on_arxiv => Stage::Preprint,
                _ if is_venue => Stage::Published,
                _ => Stage::Unknown,
            },
            is_retracted: record.is_retracted == Some(true),
            ..Self::default()
        }
        .with_doi(record.doi.as_deref())
        .with_title(record.title.as_deref().and_then(plain))
    }
}

/// The end of an id's URL, if it is safe in a filter.
fn short_id(url: &str) -> Option<String> {
    let id = url.trim_end_matches('/').rsplit('/').next()?;
    (!id.is_empty() && id.bytes().all(|it| it.is_ascii_alphanumeric())).then(|| id.to_owned())
}

fn uninverted(index: &BTreeMap<String, Vec<usize>>) -> Option<String> {
    let placed = index
        .iter()
        .flat_map(|(word, places)| places.iter().map(move |&at| (at, word.as_str())));
    let words: Vec<_> = placed.collect::<BTreeMap<_, _>>().into_values().collect();
    plain(&words.join(" "))
}
