mod recordings;

use admiralty_core::{Document, Flag, Track};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param, query_param_contains};
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::*;
use crate::{FetchError, Retractions};

const EMAIL: &str = "reader@example.org";
const TITLE: &str = "Tidal lagoons and the seals around them";
const WORKS: &str = "/openalex/works";
const BATCH: &str = "/semantic-scholar/graph/v1/paper/batch";

fn ok(body: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

fn text(body: impl Into<String>) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_string(body)
}

/// Services that know nothing, until a test says otherwise.
async fn services() -> MockServer {
    let server = MockServer::builder().start().await;
    for (at, reply) in [
        (WORKS, ok(json!({"results": []}))),
        ("/openalex/sources", ok(json!({"results": []}))),
        ("/arxiv/api/query", text("<feed/>")),
        (
            "/europe-pmc/search",
            ok(json!({"resultList": {"result": []}})),
        ),
        (BATCH, ok(json!([]))),
        ("/crossref/works", ok(json!({"message": {"items": []}}))),
    ] {
        Mock::given(path(at))
            .respond_with(reply)
            .with_priority(9)
            .mount(&server)
            .await;
    }
    server
}

async fn answer(server: &MockServer, at: &str, reply: ResponseTemplate) {
    Mock::given(path(at))
        .respond_with(reply)
        .mount(server)
        .await;
}

async fn listing(server: &MockServer, filter: &str, works: Value) {
    let asked = Mock::given(path(WORKS)).and(query_param_contains("filter", filter));
    asked
        .respond_with(ok(json!({"results": works})))
        .mount(server)
        .await;
}

fn endpoints(server: &MockServer) -> impl Fn(&str) -> Endpoint {
    move |service| Endpoint {
        base_url: Some(format!("{}/{service}", server.uri())),
        contact: Some(EMAIL.to_owned()),
        calls_per_minute: Some(60_000),
        ..Endpoint::default()
    }
}

fn scholar(server: &MockServer) -> Scholar {
    Scholar::new(&endpoints(server)).unwrap()
}

async fn search(scholar: &Scholar, words: &str) -> Vec<Document> {
    let hits = scholar.search(&Query::new(words, 10)).await.unwrap();
    hits.into_iter().map(|hit| hit.document).collect()
}

async fn asked(server: &MockServer, at: &str) -> Vec<wiremock::Request> {
    let mut requests = server.received_requests().await.unwrap();
    requests.retain(|request| request.url.path() == at);
    requests
}

fn paper(number: u32, title: &str) -> Value {
    json!({
        "id": format!("https://openalex.org/W{number}"),
        "doi": format!("https://doi.org/10.1038/P{number}"),
        "title": title,
        "publication_date": "2015-03-04",
        "cited_by_count": number,
        "authorships": [{"author": {"display_name": "First Author"}}],
        "primary_location": {"source": {"id": "https://openalex.org/S1", "display_name": "Tides", "type": "journal"}},
        "referenced_works": ["https://openalex.org/W70"],
        "abstract_inverted_index": {"stay.": [1], "Seals": [0]},
    })
}

fn preprint(title: &str) -> ResponseTemplate {
    text(format!(
        "<feed><entry><id>http://arxiv.org/abs/1401.00001v2</id><title>{title}</title>\
         <summary>Seals may stay.</summary><author><name>F. Author</name></author></entry></feed>"
    ))
}

#[tokio::test]
async fn a_preprint_and_its_published_version_are_one_hit() {
    let server = services().await;
    answer(&server, "/arxiv/api/query", preprint(&TITLE.to_uppercase())).await;
    let alone = search(&scholar(&server), "seals").await;
    assert_eq!(alone[0].url, "https://arxiv.org/abs/1401.00001");
    assert_eq!(alone[0].flags, [Flag::AbstractOnly, Flag::Preprint]);

    listing(&server, "paratext", json!([paper(1, TITLE), "rubbish"])).await;
    let [found] = search(&scholar(&server), "seals").await.try_into().unwrap();
    assert_eq!(
        (&*found.url, &*found.text),
        ("https://doi.org/10.1038/p1", "Seals stay.")
    );
    assert_eq!(
        (found.venue.as_deref(), found.flags),
        (Some("Tides"), vec![Flag::AbstractOnly])
    );
}

#[tokio::test]
async fn a_retitled_preprint_is_linked_by_its_ids() {
    let server = services().await;
    answer(&server, "/arxiv/api/query", preprint("Seals: early notes")).await;
    listing(&server, "paratext", json!([paper(1, TITLE)])).await;
    answer(
        &server,
        BATCH,
        ok(json!([null, {"externalIds": {"DOI": "10.1038/p1", "ArXiv": "1401.00001"}}])),
    )
    .await;
    let [found] = search(&scholar(&server), "seals").await.try_into().unwrap();
    assert_eq!(found.title.as_deref(), Some(TITLE));
}

#[tokio::test]
async fn the_graph_is_followed_once_on_the_topic_and_no_id_is_asked_for_twice() {
    let server = services().await;
    listing(&server, "paratext", json!([paper(1, TITLE)])).await;
    listing(
        &server,
        "cites:W1",
        json!([paper(2, "Lagoons again"), paper(3, "Statistics")]),
    )
    .await;
    listing(
        &server,
        "ids.openalex:W70",
        json!([paper(70, "Early lagoons")]),
    )
    .await;
    let alike = json!({"title": "Other lagoons", "abstract": "Calm.", "externalIds": {"DOI": "10.1038/p4"}});
    answer(
        &server,
        "/semantic-scholar/recommendations/v1/papers",
        ok(json!({"recommendedPapers": [alike]})),
    )
    .await;
    let scholar = scholar(&server);
    let (found, _) = join!(
        search(&scholar, "lagoons"),
        search(&scholar, "tidal lagoons")
    );
    let dois: Vec<_> = found
        .iter()
        .map(|it| &it.doi.as_ref().unwrap()[8..])
        .collect();
    assert_eq!(dois, ["p1", "p2", "p70", "p4"]);
    for (at, count) in [(WORKS, 4), (BATCH, 1), ("/crossref/works", 1)] {
        assert_eq!(asked(&server, at).await.len(), count, "{at}");
    }
}

#[tokio::test]
async fn queries_hold_no_operator_of_the_user_and_a_repeat_spares_openalex() {
    let server = services().await;
    let mut query = Query::new("ti:\"seals\" (lagoon*", 5);
    (query.since, query.is_repeat) = ("2020".parse().ok(), true);
    assert_eq!(scholar(&server).search(&query).await, Ok(Vec::new()));
    let sent = asked(&server, "/arxiv/api/query").await;
    let (_, words) = sent[0].url.query_pairs().next().unwrap();
    assert!(words.starts_with("all:seals AND all:lagoon"), "{words}");
    assert!(words.contains("submittedDate:[202001010000 TO") && !words.contains(['"', '*']));
    assert!(asked(&server, WORKS).await.is_empty());
}

#[tokio::test]
async fn a_retraction_is_flagged_and_a_correction_is_not() {
    let server = services().await;
    listing(
        &server,
        "paratext",
        json!([paper(1, "Seals"), paper(2, "More seals")]),
    )
    .await;
    let updated = |doi, kind| json!({"DOI": doi, "updated-by": [{"type": kind}]});
    let items = [
        updated("10.1038/P1", "retraction"),
        updated("10.1038/p2", "correction"),
    ];
    answer(
        &server,
        "/crossref/works",
        ok(json!({"message": {"items": items}})),
    )
    .await;
    let found = search(&scholar(&server), "seals").await;
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| it.flags.contains(&Flag::Retracted))),
        [true, false]
    );

    let refusing = Mock::given(query_param("filter", "doi:10.1038/p1|10.1038/p2"));
    refusing
        .respond_with(ResponseTemplate::new(429))
        .expect(1)
        .mount(&server)
        .await;
    let index = RetractionIndex::new(&endpoints(&server)).unwrap();
    let dois = ["10.1038/p1", "10.1038/p2"].map(str::to_owned);
    assert_eq!(index.retracted(&dois).await.unwrap(), ["10.1038/p1"]);
    assert_eq!(index.retracted(&dois).await.unwrap(), ["10.1038/p1"]);
}

struct MockFetcher;

#[async_trait]
impl Fetcher for MockFetcher {
    fn name(&self) -> &str {
        "shelf"
    }

    async fn fetch(&self, urls: &[String]) -> Vec<Result<Document, FetchError>> {
        vec![Ok(Document::new(&urls[0], "The whole paper. ".repeat(300)))]
    }
}

#[tokio::test]
async fn an_open_copy_is_read_and_the_address_stays_out_of_errors() {
    let server = services().await;
    listing(
        &server,
        "paratext",
        json!([paper(1, "Seals"), paper(2, "More seals")]),
    )
    .await;
    let open = ok(json!({"best_oa_location": {"url": "https://shelf.example/1"}}));
    let with_email = Mock::given(path("/unpaywall/v2/10.1038/p1")).and(query_param("email", EMAIL));
    with_email.respond_with(open).mount(&server).await;
    let refusal = ResponseTemplate::new(400).set_body_json(json!({"message": EMAIL}));
    answer(&server, "/unpaywall/v2/10.1038/p2", refusal).await;
    let scholar = scholar(&server).with_fetcher(Arc::new(MockFetcher));
    let found = search(&scholar, "seals").await;
    assert!(found[0].text.starts_with("The whole") && found[0].flags.is_empty());
    assert_eq!(found[1].flags, [Flag::AbstractOnly]);
    let said = format!("{:?}", scholar.caveats());
    assert!(
        said.contains("unpaywall failed") && !said.contains(EMAIL),
        "{said}"
    );
}

#[tokio::test]
async fn only_the_loss_of_every_index_is_an_error() {
    let server = services().await;
    answer(&server, "/arxiv/api/query", preprint(TITLE)).await;
    for at in [WORKS, BATCH, "/europe-pmc/search"] {
        answer(&server, at, ResponseTemplate::new(429)).await;
    }
    let scholar = scholar(&server);
    assert_eq!(search(&scholar, "seals").await.len(), 1);
    assert_eq!(
        (scholar.caveats().len(), asked(&server, BATCH).await.len()),
        (3, 1)
    );
    server.reset().await;
    assert!(scholar.search(&Query::new("lagoons", 5)).await.is_err());
}

#[tokio::test]
async fn the_reading_list_has_two_tracks() {
    let server = services().await;
    let mut recent = paper(36, "New seals");
    recent["publication_date"] = (today() - chrono::Months::new(18)).to_string().into();
    listing(
        &server,
        "paratext",
        json!([paper(9, "Seals"), paper(2, "More seals"), recent]),
    )
    .await;
    let influential =
        |doi, count| json!({"externalIds": {"DOI": doi}, "influentialCitationCount": count});
    answer(
        &server,
        BATCH,
        ok(json!([
            influential("10.1038/p2", 2),
            null,
            influential("10.1038/p9", 0)
        ])),
    )
    .await;
    answer(
        &server,
        "/openalex/sources",
        ok(json!({"results": [{"id": "S1", "summary_stats": {"h_index": 7}}]})),
    )
    .await;
    let [old, new] = scholar(&server)
        .rank(&Query::new("seals", 5))
        .await
        .unwrap()
        .try_into()
        .unwrap();
    assert_eq!(
        (old.track, &*old.rows[0].name),
        (Track::Foundational, "More seals")
    );
    assert_eq!(old.rows[0].values, [Some(2.0), Some(2.0), Some(7.0)]);
    assert!((old.rows[0].score - 0.75).abs() < 1e-9);
    assert!(new.track == Track::Emerging && (new.rows[0].values[0].unwrap() - 2.0).abs() < 0.05);
}

#[test]
fn markup_goes_and_figures_stay() {
    let summary = "<h4>Results</h4>At p<0.05, 10<sup>3</sup> <i>seals</i> &amp; x<y stayed.";
    assert_eq!(
        jats::plain(summary).unwrap(),
        "At p<0.05, 10^3 seals & x<y stayed."
    );
    let article = "<article><body><sec><p>We saw 12<sup><xref>4</xref></sup>.</p><fig><p>No.</p></fig><p>End.</p></sec></body></article>";
    assert_eq!(jats::article(article).unwrap(), "We saw 12.\n\nEnd.");
}
