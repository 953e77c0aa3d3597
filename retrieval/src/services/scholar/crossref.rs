//! Crossref: the publisher's own record of a DOI, with its retractions and its versions.

use std::time::Duration;

use admiralty_core::PortError;
use serde::Deserialize;

use super::failures::impatient;
use super::jats::plain;
use super::memo::Batched;
use super::work::{Stage, Work, bare_doi, tidy};
use crate::Endpoint;
use crate::services::client::{Client, Service, sound_items};

pub(super) const NAME: &str = "crossref";
const SERVICE: Service = Service {
    at_once: 1,
    calls_per_minute: 60,
    window: Duration::from_secs(1),
    timeout: Duration::from_secs(10),
    // It counts by the second, so a wait that it does not name is a short one.
    diagnose: |reply| match (reply.status, reply.header("retry-after")) {
        (429, None) => Some(PortError::throttled(
            reply.cause("wants fewer requests"),
            Some(Duration::from_secs(1)),
        )),
        _ => impatient(reply),
    },
    ..Service::new(NAME, "https://api.crossref.org")
};
const CALLS_WITH_A_CONTACT: u32 = 180;
const BATCH: usize = 50;
/// A correction or an expression of concern leaves a paper standing.
const RETRACTIONS: [&str; 3] = ["retraction", "withdrawal", "removal"];

pub(super) struct Crossref {
    client: Client,
    records: Batched<Work>,
}

#[derive(Deserialize)]
struct Message<T> {
    message: T,
}

#[derive(Deserialize)]
struct Items {
    #[serde(deserialize_with = "sound_items")]
    items: Vec<Record>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Record {
    #[serde(rename = "DOI")]
    doi: String,
    r#type: String,
    title: Vec<String>,
    container_title: Vec<String>,
    author: Vec<Author>,
    r#abstract: Option<String>,
    is_referenced_by_count: Option<u64>,
    updated_by: Vec<Update>,
    relation: Relations,
}

#[derive(Deserialize)]
struct Author {
    given: Option<String>,
    family: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
struct Update {
    r#type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Relations {
    is_preprint_of: Vec<Related>,
    has_preprint: Vec<Related>,
}

#[derive(Deserialize)]
struct Related {
    id: Option<String>,
}

impl Crossref {
    pub(super) fn new(endpoint: &Endpoint) -> Result<Self, PortError> {
        let calls_per_minute = if endpoint.has_contact() {
            CALLS_WITH_A_CONTACT
        } else {
            SERVICE.calls_per_minute
        };
        Ok(Self {
            client: Client::new(
                Service {
                    calls_per_minute,
                    ..SERVICE
                },
                endpoint,
            )?,
            records: Batched::default(),
        })
    }

    pub(super) async fn records(&self, works: &[Work]) -> Result<Vec<Work>, PortError> {
        let dois: Vec<_> = works.iter().filter_map(|work| work.doi.clone()).collect();
        Ok(self
            .look_up(&dois)
            .await?
            .into_iter()
            .map(|(_, work)| work)
            .collect())
    }

    /// The records of those `dois` that it has.
    pub(super) async fn look_up(&self, dois: &[String]) -> Result<Vec<(String, Work)>, PortError> {
        self.records.get(dois, BATCH, |dois| self.ask(dois)).await
    }

    async fn ask(&self, dois: Vec<String>) -> Result<Vec<(String, Work)>, PortError> {
        let (listed, odd): (Vec<_>, Vec<_>) = dois.into_iter().partition(|doi| fits_a_filter(doi));
        let mut records = Vec::new();
        if !listed.is_empty() {
            let filter = format!("doi:{}", listed.join(",doi:"));
            let request = self
                .client
                .request(&["works"])
                .with("filter", filter)
                .with("rows", BATCH);
            records = self
                .client
                .call::<Message<Items>>(request)
                .await?
                .message
                .items;
        }
        for doi in odd {
            let request = self.client.request(&["works", &doi]);
            records.extend(
                self.client
                    .find::<Message<Record>>(request)
                    .await?
                    .map(|it| it.message),
            );
        }
        Ok(records
            .into_iter()
            .map(|record| (record.doi.to_lowercase(), record.into()))
            .collect())
    }
}

/// Whether `doi` holds nothing that Crossref or OpenAlex reads as a filter's syntax.
pub(super) fn fits_a_filter(doi: &str) -> bool {
    !doi.contains([',', '|', '+', ' '])
}

impl From<Record> for Work {
    fn from(record: Record) -> Self {
        let name = |Author {
                        given,
                        family,
                        name,
                    }| {
            tidy(
                &[given, family, name]
                    .map(Option::unwrap_or_default)
                    .join(" "),
            )
        };
        let Relations {
            is_preprint_of,
            has_preprint,
        } = record.relation;
        let versions = is_preprint_of.into_iter().chain(has_preprint);
        let mut updates = record
            .updated_by
            .iter()
            .filter_map(|update| update.r#type.as_deref());
        Self {
            versions: versions
                .filter_map(|related| bare_doi(&related.id?))
                .collect(),
            authors: record.author.into_iter().filter_map(name).collect(),
            venue: record
                .container_title
                .first()
                .and_then(|venue| plain(venue)),
            summary: record.r#abstract.as_deref().and_then(plain),
            citations: record.is_referenced_by_count,
            stage: match record.r#type.as_str() {
                "posted-content" => Stage::Preprint,
                "journal-article" | "proceedings-article" | "book-chapter" => Stage::Published,
                _ => Stage::Unknown,
            },
            is_retracted: updates.any(|kind| RETRACTIONS.contains(&kind)),
            ..Self::default()
        }
        .with_doi(Some(&record.doi))
        .with_title(record.title.first().and_then(|title| plain(title)))
    }
}
