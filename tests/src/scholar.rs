//! One server that is all six scholarly services, each under a path of its name.

use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::pages::Page;

/// What is wrong with the scholarly services.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ailment {
    /// Nothing.
    None,
    /// Every request gets a 503.
    Down,
    /// Every request gets a 429 that names no wait.
    Throttled,
    /// They know no paper.
    Empty,
    /// Every list is cut short, and says that more pages follow.
    Paged,
    /// Every reply is broken off.
    Malformed,
}

/// The invented web's pages as papers, and a retracted one that every search finds.
pub struct MockLibrary(MockServer);

impl MockLibrary {
    /// The services, by their names in the configuration.
    pub const SERVICES: [&str; 6] = [
        "openalex",
        "arxiv",
        "europe-pmc",
        "semantic-scholar",
        "crossref",
        "unpaywall",
    ];
    /// The retracted paper's DOI.
    pub const RETRACTED_DOI: &str = "10.1038/otter.retracted";
    /// What it alone says.
    pub const RETRACTED_CLAIM: &str = "The Otter Point ferry is known for curing seasickness.";

    /// Starts it on a port of its own.
    pub async fn start(ailment: Ailment) -> Self {
        let server = MockServer::builder().start().await;
        let respond = move |request: &Request| match ailment {
            Ailment::Down => ResponseTemplate::new(503),
            Ailment::Throttled => ResponseTemplate::new(429),
            Ailment::Malformed => ResponseTemplate::new(200).set_body_string("{\"results\": [<"),
            Ailment::Empty => reply(request, 0),
            Ailment::Paged => reply(request, 4),
            Ailment::None => reply(request, 25),
        };
        Mock::given(any())
            .respond_with(respond)
            .mount(&server)
            .await;
        Self(server)
    }

    /// The base URL of one of the [services](Self::SERVICES).
    pub fn url(&self, service: &str) -> String {
        format!("{}/{service}", self.0.uri())
    }

    /// The requests that `service` has had.
    pub async fn requests(&self, service: &str) -> Vec<Request> {
        let mut requests = self.0.received_requests().await.unwrap();
        requests.retain(|request| request.url.path().starts_with(&format!("/{service}/")));
        requests
    }
}

fn reply(request: &Request, most: usize) -> ResponseTemplate {
    let ok = |body: Value| ResponseTemplate::new(200).set_body_json(body);
    let asked = |name: &str| {
        let pair = request.url.query_pairs().find(|(key, _)| key == name);
        pair.map(|(_, value)| value.into_owned())
            .unwrap_or_default()
    };
    // Of the five pages on a fact, the first is a preprint and the second is in Europe PMC.
    let found = |parameter, places: &[usize]| {
        let mut pages = Page::matching(&asked(parameter), most);
        pages.retain(|page| places.contains(&(page.number % 5)));
        pages
    };
    let filter = asked("filter");
    let names_retracted = most > 0 && filter.contains(MockLibrary::RETRACTED_DOI);
    let wants_json = request
        .headers
        .get("accept")
        .is_some_and(|format| format == "application/json");
    match request.url.path() {
        path if wants_json && (path.ends_with("fullTextXML") || path.starts_with("/arxiv")) => {
            ResponseTemplate::new(406)
        }
        "/openalex/works" => {
            let mut results: Vec<_> = match filter.split_once(':').unwrap() {
                ("doi", _) => Vec::new(),
                ("cites", id) => numbered(id, 5).take(most).map(openalex).collect(),
                ("ids.openalex", ids) => numbered(ids, 0).take(most).map(openalex).collect(),
                _ => found("search", &[1, 2, 3, 4])
                    .into_iter()
                    .map(openalex)
                    .collect(),
            };
            if names_retracted || (most > 0 && !asked("search").is_empty()) {
                results.insert(0, retracted());
            }
            ok(json!({"meta": {"count": 160, "next_cursor": "more"}, "results": results}))
        }
        "/openalex/sources" => ok(
            json!({"results": [{"id": "https://openalex.org/S1", "summary_stats": {"h_index": 40}}]}),
        ),
        "/arxiv/api/query" => {
            let entries: String = found("search_query", &[0]).into_iter().map(arxiv).collect();
            ResponseTemplate::new(200).set_body_string(format!(
                "<feed xmlns='http://www.w3.org/2005/Atom'>{entries}</feed>"
            ))
        }
        "/europe-pmc/search" => {
            let results: Vec<_> = found("query", &[1]).into_iter().map(europe_pmc).collect();
            ok(json!({"hitCount": 32, "nextCursorMark": "more", "resultList": {"result": results}}))
        }
        "/semantic-scholar/graph/v1/paper/batch" => {
            let body: Value = request.body_json().unwrap();
            let paper = |id: &Value| {
                let doi = id.as_str()?.strip_prefix("DOI:")?;
                let number: usize = doi.rsplit('.').next()?.parse().ok()?;
                Some(json!({"externalIds": {"DOI": doi}, "influentialCitationCount": number / 4}))
            };
            ok(json!(Vec::from_iter(
                body["ids"].as_array().unwrap().iter().map(paper)
            )))
        }
        "/semantic-scholar/recommendations/v1/papers" => ok(json!({"recommendedPapers": []})),
        "/crossref/works" => ok(json!({"message": {"items": []}})),
        path => {
            let id = path
                .strip_prefix("/europe-pmc/PMC")
                .and_then(|rest| rest.split('/').next());
            id.and_then(|id| numbered(id, 0).next())
                .map_or(ResponseTemplate::new(404), |page| {
                    let body = page.paragraphs().join("</p><p>");
                    ResponseTemplate::new(200)
                        .set_body_string(format!("<article><body><p>{body}</p></body></article>"))
                })
        }
    }
}

/// The pages that lie `offset` after those that `ids` name.
fn numbered(ids: &str, offset: usize) -> impl Iterator<Item = Page> {
    let numbers = ids
        .split('|')
        .filter_map(|id| id.trim_start_matches('W').parse::<usize>().ok());
    numbers.filter_map(move |number| Page::numbered(number + offset))
}

fn inverted(text: &str) -> Value {
    let mut index = serde_json::Map::new();
    for (place, word) in text.split(' ').enumerate() {
        index
            .entry(word)
            .or_insert(json!([]))
            .as_array_mut()
            .unwrap()
            .push(place.into());
    }
    index.into()
}

fn openalex(page: Page) -> Value {
    let number = page.number;
    json!({
        "id": format!("https://openalex.org/W{number}"),
        "doi": format!("https://doi.org/10.1038/otter.{number}"),
        "title": page.title(),
        "type": "article",
        // Half-year steps, so that some are of an age to be emerging for years to come.
        "publication_date": format!("{}-{:02}-01", 2022 + number % 20 / 2, 1 + number % 2 * 6),
        "cited_by_count": number + 1,
        "primary_location": {"source": {"id": "https://openalex.org/S1", "display_name": "Coastal Notes", "type": "journal"}},
        "referenced_works": [format!("https://openalex.org/W{}", (number + 10) % 160)],
        "abstract_inverted_index": inverted(&page.paragraphs()[0]),
    })
}

fn retracted() -> Value {
    json!({
        "id": "https://openalex.org/W999",
        "doi": format!("https://doi.org/{}", MockLibrary::RETRACTED_DOI),
        "title": "A cure at Otter Point",
        "is_retracted": true,
        "cited_by_count": 9000,
        "abstract_inverted_index": inverted(MockLibrary::RETRACTED_CLAIM),
    })
}

fn arxiv(page: Page) -> String {
    format!(
        "<entry><id>http://arxiv.org/abs/2601.{:05}v1</id><title>{}</title><summary>{}</summary>\
         <published>2026-01-05T00:00:00Z</published></entry>",
        page.number,
        page.title(),
        page.paragraphs()[0]
    )
}

fn europe_pmc(page: Page) -> Value {
    json!({
        "id": page.number.to_string(),
        "source": "MED",
        "pmcid": format!("PMC{}", page.number),
        "isOpenAccess": "Y",
        "doi": format!("10.1038/otter.{}", page.number),
        "title": page.title(),
        "abstractText": page.paragraphs()[0],
    })
}
