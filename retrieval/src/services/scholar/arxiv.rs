//! arXiv's search, which answers in Atom.

use std::time::Duration;

use admiralty_core::PortError;
use chrono::NaiveDate;
use roxmltree::{Document, Node};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::PAGE;
use super::failures::impatient;
use super::memo::Once;
use super::words::Words;
use super::work::{Stage, Work, arxiv_id, bare_doi, tidy};
use crate::Endpoint;
use crate::services::client::{Client, Reply, Service};

pub(super) const NAME: &str = "arxiv";
const SERVICE: Service = Service {
    at_once: 1,
    calls_per_minute: 20,
    window: Duration::from_secs(3),
    // It also says "too many requests" with 406.
    diagnose: |reply| match reply.status {
        406 => Some(PortError::throttled(
            reply.cause("wants fewer requests"),
            Some(PAUSE),
        )),
        _ => impatient(reply),
    },
    ..Service::new(NAME, "https://export.arxiv.org")
};
const PAUSE: Duration = Duration::from_secs(3);
/// The queue holds as many searches as the pace lets through in this time.
const QUEUE_SECONDS: usize = 9;
/// How authors and arXiv's staff say so, in a comment or in place of the abstract.
const WITHDRAWALS: [&str; 3] = ["has been withdrawn", "is withdrawn", "withdrawn by"];

pub(super) struct Arxiv {
    client: Client,
    queue: Semaphore,
    searches: Once<Vec<Work>>,
}

impl Arxiv {
    pub(super) fn new(endpoint: &Endpoint) -> Result<Self, PortError> {
        let per_minute = endpoint
            .calls_per_minute
            .unwrap_or(SERVICE.calls_per_minute);
        let places = (per_minute as usize / 20).saturating_mul(QUEUE_SECONDS) / 3;
        Ok(Self {
            client: Client::new(SERVICE, endpoint)?,
            queue: Semaphore::new(places.clamp(1, Semaphore::MAX_PERMITS)),
            searches: Once::default(),
        })
    }

    /// None if a search would wait long for its turn.
    pub(super) fn place_in_queue(&self) -> Option<SemaphorePermit<'_>> {
        self.queue.try_acquire().ok()
    }

    pub(super) async fn search(
        &self,
        words: &Words,
        since: Option<NaiveDate>,
    ) -> Result<Vec<Work>, PortError> {
        let mut query = words.boolean("all:");
        let digits = since.map(|date| date.to_string().replace('-', ""));
        query.extend(digits.map(|day| format!(" AND submittedDate:[{day}0000 TO 299912312359]")));
        let request = self
            .client
            .request(&["api", "query"])
            .with("search_query", &query);
        let request = request
            .with("max_results", PAGE)
            .with("sortBy", "relevance")
            .accepting("application/atom+xml");
        self.searches
            .get(&query, self.client.call_with(request, feed))
            .await
    }
}

fn feed(reply: Reply) -> Result<Vec<Work>, PortError> {
    if reply.status != 200 {
        return Err(reply.failure_as(reply.status));
    }
    let feed = Document::parse(&reply.text).ok();
    let feed = feed.filter(|feed| feed.root_element().has_tag_name("feed"));
    let feed =
        feed.ok_or_else(|| PortError::Transient(reply.cause("sent a reply that cannot be read")))?;
    Ok(children(feed.root_element(), "entry")
        .filter_map(work)
        .collect())
}

fn work(entry: Node<'_, '_>) -> Option<Work> {
    let text = |name| tidy(children(entry, name).next()?.text()?);
    let names = children(entry, "author").flat_map(|author| children(author, "name"));
    let pdfs = children(entry, "link").filter(|link| link.attribute("title") == Some("pdf"));
    let is_withdrawal = |said: &str| {
        WITHDRAWALS
            .iter()
            .any(|words| said.to_lowercase().contains(words))
    };
    let is_notice = |summary: &String| {
        summary.starts_with("This ") && summary.split('.').take(1).any(is_withdrawal)
    };
    let doi = text("doi").as_deref().and_then(bare_doi);
    let work = Work {
        arxiv: Some(arxiv_id(&text("id")?)?),
        authors: names.filter_map(|name| tidy(name.text()?)).collect(),
        published: text("published").and_then(|date| date.get(..10)?.parse().ok()),
        venue: if doi.is_some() {
            text("journal_ref")
        } else {
            Some("arXiv".to_owned())
        },
        summary: text("summary"),
        open_copies: pdfs
            .filter_map(|link| tidy(link.attribute("href")?))
            .collect(),
        stage: if doi.is_some() {
            Stage::Published
        } else {
            Stage::Preprint
        },
        is_retracted: text("comment").as_deref().is_some_and(is_withdrawal)
            || text("summary").as_ref().is_some_and(is_notice),
        ..Work::default()
    };
    Some(work.with_doi(doi.as_deref()).with_title(text("title")))
}

fn children<'a, 'input>(
    node: Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children()
        .filter(move |child| child.tag_name().name() == name)
}
