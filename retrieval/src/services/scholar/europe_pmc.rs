//! Europe PMC: search in the life sciences, and the text of open articles.

use std::time::Duration;

use admiralty_core::PortError;
use chrono::NaiveDate;
use serde::Deserialize;

use super::PAGE;
use super::failures::impatient;
use super::jats::{article, plain};
use super::memo::Once;
use super::words::Words;
use super::work::{Stage, Work, tidy};
use crate::Endpoint;
use crate::services::client::{Client, Reply, Service, sound_items};

pub(super) const NAME: &str = "europe-pmc";
const SERVICE: Service = Service {
    calls_per_minute: 600,
    window: Duration::from_secs(1),
    diagnose: |reply| {
        let is_refusal = reply.body.get("errCode").is_some();
        let refusal = || PortError::Permanent(reply.cause("refused the query"));
        impatient(reply).or_else(|| is_refusal.then(refusal))
    },
    ..Service::new(NAME, "https://www.ebi.ac.uk/europepmc/webservices/rest")
};

pub(super) struct EuropePmc {
    client: Client,
    searches: Once<Vec<Work>>,
    texts: Once<Option<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    result_list: Results,
}

#[derive(Deserialize)]
struct Results {
    #[serde(deserialize_with = "sound_items")]
    result: Vec<Record>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    id: String,
    source: String,
    pmid: Option<String>,
    pmcid: Option<String>,
    doi: Option<String>,
    title: Option<String>,
    author_string: Option<String>,
    author_list: Option<Authors>,
    abstract_text: Option<String>,
    first_publication_date: Option<String>,
    cited_by_count: Option<u64>,
    is_open_access: Option<String>,
    pub_type_list: Option<Types>,
    journal_info: Option<Issue>,
}

#[derive(Deserialize)]
struct Authors {
    #[serde(deserialize_with = "sound_items")]
    author: Vec<Author>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Author {
    first_name: String,
    last_name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Types {
    pub_type: Vec<Option<String>>,
}

#[derive(Deserialize)]
struct Issue {
    journal: Option<Journal>,
}

#[derive(Deserialize)]
struct Journal {
    title: Option<String>,
}

impl EuropePmc {
    pub(super) fn new(endpoint: &Endpoint) -> Result<Self, PortError> {
        Ok(Self {
            client: Client::new(SERVICE, endpoint)?,
            searches: Once::default(),
            texts: Once::default(),
        })
    }

    pub(super) async fn search(
        &self,
        words: &Words,
        since: Option<NaiveDate>,
    ) -> Result<Vec<Work>, PortError> {
        let mut query = words.boolean("");
        query.extend(since.map(|date| format!(" AND FIRST_PDATE:[{date} TO 2999-12-31]")));
        let request = self
            .client
            .request(&["search"])
            .with("query", &query)
            .with("format", "json");
        let request = request.with("resultType", "core").with("pageSize", PAGE);
        let ask = async {
            let page: Page = self.client.call(request).await?;
            Ok(page
                .result_list
                .result
                .into_iter()
                .filter_map(work)
                .collect())
        };
        self.searches.get(&query, ask).await
    }

    pub(super) async fn full_text(&self, pmcid: &str) -> Result<Option<String>, PortError> {
        let read = |reply: Reply| match reply.status {
            200 => Ok(article(&reply.text)),
            404 => Ok(None),
            status => Err(reply.failure_as(status)),
        };
        let request = self
            .client
            .request(&[pmcid, "fullTextXML"])
            .accepting("application/xml");
        self.texts
            .get(pmcid, self.client.call_with(request, read))
            .await
    }
}

/// None for a notice about another paper, or a patent.
fn work(record: Record) -> Option<Work> {
    let types = record
        .pub_type_list
        .map(|list| list.pub_type)
        .unwrap_or_default();
    let is = |kind: &str| {
        types
            .iter()
            .flatten()
            .any(|it| it.eq_ignore_ascii_case(kind))
    };
    if record.source == "PAT"
        || [
            "Retraction of Publication",
            "Retraction Notice",
            "Published Erratum",
        ]
        .into_iter()
        .any(is)
    {
        return None;
    }
    let named = record.author_list.into_iter().flat_map(|list| list.author);
    let mut authors: Vec<_> = named
        .map(|it| format!("{} {}", it.first_name, it.last_name))
        .collect();
    if authors.is_empty() {
        let line = record.author_string.unwrap_or_default();
        authors.extend(line.trim_end_matches('.').split(',').filter_map(tidy));
    }
    let is_open = record.is_open_access.as_deref() == Some("Y");
    let work = Work {
        pmid: record.pmid,
        open_pmcid: record.pmcid.filter(|_| is_open),
        authors,
        published: record
            .first_publication_date
            .and_then(|date| date.parse().ok()),
        venue: record.journal_info.and_then(|issue| issue.journal?.title),
        summary: record.abstract_text.as_deref().and_then(plain),
        pages: vec![format!(
            "https://europepmc.org/article/{}/{}",
            record.source, record.id
        )],
        citations: record.cited_by_count,
        stage: if record.source == "PPR" || is("Preprint") {
            Stage::Preprint
        } else {
            Stage::Published
        },
        is_retracted: is("Retracted Publication")
            || is("preprint-withdrawal")
            || is("preprint-removal"),
        ..Work::default()
    };
    Some(
        work.with_doi(record.doi.as_deref())
            .with_title(record.title.as_deref().and_then(plain)),
    )
}
