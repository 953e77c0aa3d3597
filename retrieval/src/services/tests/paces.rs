//! Each service's allowance, across all the clients of a process.

use serde_json::json;
use wiremock::matchers::path;

use super::*;
use crate::services::wikimedia;
use crate::{Retriever, Scholar, Wikipedia};

fn anonymous(server: &MockServer) -> Endpoint {
    Endpoint {
        base_url: Some(server.uri()),
        ..Endpoint::default()
    }
}

#[tokio::test]
async fn all_wikis_share_ten_requests_a_minute_unless_there_is_a_contact() {
    let server = serving(reply(200, json!({"query": {"search": []}}))).await;
    let wikipedia = Wikipedia::new(anonymous(&server)).unwrap();
    let wikidata = |endpoint| wikimedia::client("wikidata", "", &endpoint).unwrap();
    let mut query = Query::new("tides", 5);
    for _ in 0..4 {
        wikipedia.search(&query).await.unwrap();
    }
    let other = wikidata(anonymous(&server));
    assert!(other.has_room_for(6) && !other.has_room_for(7));
    assert!(
        wikidata(Endpoint {
            contact: Some("a@b.example".into()),
            ..anonymous(&server)
        })
        .has_room_for(200)
    );

    query.is_repeat = true;
    wikipedia.search(&query).await.unwrap();
    assert_eq!(requests(&server).await.len(), 4);
    assert!(
        wikipedia.caveats()[0]
            .to_string()
            .contains("DEEP_RESEARCH_CONTACT")
    );
}

#[tokio::test]
async fn a_scholarly_service_that_throttles_is_waited_for() {
    let server = MockServer::builder().start().await;
    let work = json!({"id": "https://openalex.org/W1", "doi": "https://doi.org/10.1038/p1", "title": "Tidal power"});
    let feed = ResponseTemplate::new(200).set_body_string("<feed/>");
    for (at, first, then) in [
        (
            "/openalex/works",
            ResponseTemplate::new(429).insert_header("retry-after", "6"),
            reply(200, json!({"results": [work]})),
        ),
        ("/arxiv/api/query", ResponseTemplate::new(406), feed),
        (
            "/crossref/works",
            ResponseTemplate::new(429),
            reply(200, json!({"message": {"items": []}})),
        ),
    ] {
        Mock::given(path(at))
            .respond_with(first)
            .up_to_n_times(1)
            .mount(&server)
            .await;
        Mock::given(path(at))
            .respond_with(then)
            .mount(&server)
            .await;
    }
    let scholar = Scholar::new(&|name| Endpoint {
        base_url: Some(format!("{}/{name}", server.uri())),
        ..Endpoint::default()
    })
    .unwrap();
    scholar.search(&Query::new("tidal power", 5)).await.unwrap();
    let lost = format!("{:?}", scholar.caveats());
    assert!(
        ["openalex", "arxiv", "crossref"]
            .iter()
            .all(|name| !lost.contains(name)),
        "{lost}"
    );
    assert_eq!(
        requests(&server)
            .await
            .iter()
            .filter(|it| it.url.path() == "/crossref/works")
            .count(),
        2
    );
}
