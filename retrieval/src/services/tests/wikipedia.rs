use admiralty_core::Language;
use futures::future::join;
use serde_json::json;
use wiremock::matchers::{path, query_param};

use super::*;
use crate::{Retriever, Standing, Wikipedia};

const EXTRACT: &str = "Tides turn turbines.\nThey are regular.\n\n\n== Sites ==\n\n\n\
    === Rance ===\nIt opened in 1966.\n\n\n== Gallery ==\n\n\n== References ==\n\n\n\
    === Books ===\nA book about tides.";
const SOURCE: &str = r#"'''Tides''' have turned mills since the [[Middle Ages|middle ages]].<ref name="mills" />
The first station is in France, and still runs. Its [[barrage]] harms migrating fish in the estuary.<ref>{{cite journal
 |title=Salmon and ''turbines'' |date=5 March 2021 |doi=10.1000/fish |pmc=123}}</ref><ref>[https://web.archive.org/web/2019/https://b.example/eels?a=1 Eels]</ref>
Costs have fallen.<ref>{{cite web |url=https://c.example/gone |archive-url=https://web.archive.org/web/2020/https://c.example/gone |url-status=dead |title=Costs}}</ref>
<!-- <ref>https://hidden.example/</ref> -->
{{reflist|refs=
<ref name=mills>{{cite web |archive-url=https://web.archive.org/web/2018/https://a.example/mills |url=https://a.example/mills |title=Mills |year=1999}}</ref>
}}
* [//d.example/atlas An atlas]"#;

async fn finds(server: &MockServer, words: &str, titles: &[&str]) {
    let found: Vec<_> = titles.iter().map(|title| json!({"title": title})).collect();
    let asked = Mock::given(path("/w/api.php")).and(query_param("srsearch", words));
    answer(server, asked, json!({"query": {"search": found}})).await;
}

async fn holds(server: &MockServer, page: Value) {
    let asked = Mock::given(query_param("titles", page["title"].as_str().unwrap()));
    answer(server, asked, json!({"query": {"pages": [page]}})).await;
}

async fn encyclopaedia() -> (MockServer, Wikipedia) {
    let server = MockServer::start().await;
    finds(
        &server,
        "barrages harm fish",
        &["Tide?", "Tide (disambiguation)", "Broken"],
    )
    .await;
    let links = [
        "https://id.loc.gov/authorities/1",
        "//d.example/atlas",
        "https://doi.org/10.1000%2Ffish",
    ];
    let page = json!({
        "title": "Tide?", "extract": EXTRACT, "extlinks": links.map(|url| json!({"url": url})),
        "revisions": [{"slots": {"main": {"content": SOURCE}}}],
    });
    holds(&server, page).await;
    let namesakes = json!({
        "title": "Tide (disambiguation)", "extract": "Tide may be:", "pageprops": {"disambiguation": ""},
    });
    holds(&server, namesakes).await;
    let wikipedia = Wikipedia::new(at(&server)).unwrap();
    (server, wikipedia)
}

fn question() -> Query {
    Query::new("Do barrages harm fish?", 10)
}

#[tokio::test]
async fn an_article_is_whole_and_its_references_follow_by_relevance() {
    let (_server, wikipedia) = encyclopaedia().await;
    let hits = wikipedia.search(&question()).await.unwrap();
    let expected = [
        "https://en.wikipedia.org/wiki/Tide%3F",
        "https://pmc.ncbi.nlm.nih.gov/articles/PMC123",
        "https://b.example/eels?a=1",
        "https://a.example/mills",
        "https://web.archive.org/web/2020/https://c.example/gone",
        "https://d.example/atlas",
    ];
    assert_eq!(urls(&hits), expected);
    let text = "Tides turn turbines.\n\nThey are regular.\n\nSites\n\nRance\n\nIt opened in 1966.";
    assert_eq!(
        (hits[0].standing, &*hits[0].document.text),
        (Standing::Whole, text)
    );

    let (paper, backed) = (&hits[1], "Its barrage harms migrating fish in the estuary.");
    assert_eq!(
        (paper.standing, &*paper.document.text),
        (Standing::Reference, backed)
    );
    assert_eq!(
        paper.note.as_deref(),
        Some("cited by the Wikipedia article \"Tide?\"")
    );
    assert_eq!(paper.document.title.as_deref(), Some("Salmon and turbines"));
    assert_eq!(paper.document.doi.as_deref(), Some("10.1000/fish"));
    assert_eq!(date(paper).as_deref(), Some("2021-03-05"));
    assert_eq!(hits[2].document.text, backed);
    assert_eq!(
        hits[3].document.text,
        "Tides have turned mills since the middle ages."
    );
}

#[tokio::test]
async fn references_outlive_an_excluded_article_but_not_since() {
    let (_server, wikipedia) = encyclopaedia().await;
    let mut query = question();
    query.since = "2022".parse().ok();
    query.exclude = strings(&["wikipedia.org", "c.example", "d.example"]);
    let hits = wikipedia.search(&query).await.unwrap();
    assert_eq!(urls(&hits), ["https://b.example/eels?a=1"]);
}

#[tokio::test]
async fn no_article_is_asked_for_twice() {
    let (server, wikipedia) = encyclopaedia().await;
    let query = question();
    let (first, second) = join(wikipedia.search(&query), wikipedia.search(&query)).await;
    assert_eq!(
        (&first, &second),
        (&second, &wikipedia.search(&query).await)
    );
    let titles = sent(&server, "titles").await;
    assert_eq!(
        titles
            .iter()
            .filter(|title| title.starts_with("Tide"))
            .count(),
        2
    );
}

#[tokio::test]
async fn a_search_that_finds_nothing_is_relaxed() {
    let cases: [(&str, &[&str]); 4] = [
        (
            "What is the environmental cost of tidal barrages in the UK?",
            &[
                "environmental cost tidal barrages UK",
                "environmental barrages UK",
                "environmental UK",
            ],
        ),
        (
            "How does Go 2 insource:/x/ differ?",
            &[
                "Go 2 insource /x/ differ",
                "Go insource differ",
                "Go insource",
            ],
        ),
        ("潮汐能的成本是什么？", &["潮汐能 成本"]),
        ("?", &[]),
    ];
    for (text, searches) in cases {
        let server = serving(reply(200, json!({"query": {"search": []}}))).await;
        let wikipedia = Wikipedia::new(at(&server)).unwrap();
        assert_eq!(wikipedia.search(&Query::new(text, 5)).await, Ok(Vec::new()));
        assert_eq!(sent(&server, "srsearch").await, searches);
    }
}

#[tokio::test]
async fn losing_every_article_is_an_error() {
    let server = MockServer::start().await;
    finds(&server, "barrages harm fish", &["Broken"]).await;
    let outcome = Wikipedia::new(at(&server))
        .unwrap()
        .search(&question())
        .await;
    assert_eq!(
        outcome.unwrap_err().to_string(),
        "wikipedia failed (HTTP 404)"
    );
}

#[test]
fn each_edition_has_its_host() {
    let wikipedia = Wikipedia::new(Endpoint::default()).unwrap();
    for (edition, host) in [
        (Language::French, "fr.wikipedia.org"),
        (Language::Chinese, "zh.wikipedia.org"),
        (Language::English, "en.wikipedia.org"),
    ] {
        assert!(format!("{:?}", wikipedia.request(edition)).contains(host));
    }
}

#[tokio::test]
async fn each_query_picks_its_edition_but_leaves_a_given_base_url() {
    let (_server, wikipedia) = encyclopaedia().await;
    for (language, article) in [
        (
            Some(Language::French),
            "https://fr.wikipedia.org/wiki/Tide%3F",
        ),
        (None, "https://en.wikipedia.org/wiki/Tide%3F"),
        (
            Some(Language::German),
            "https://de.wikipedia.org/wiki/Tide%3F",
        ),
    ] {
        let mut query = question();
        query.language = language;
        assert_eq!(urls(&wikipedia.search(&query).await.unwrap())[0], article);
    }
}

#[tokio::test]
async fn the_contact_is_sent_without_its_line_end() {
    let (server, _) = encyclopaedia().await;
    let contact = Some("me@example.org\r\n".to_owned());
    let wikipedia = Wikipedia::new(Endpoint {
        contact,
        ..at(&server)
    })
    .unwrap();
    wikipedia.search(&question()).await.unwrap();
    let agent = requests(&server).await[0].headers["user-agent"].clone();
    assert!(agent.to_str().unwrap().contains("(me@example.org)"));
}
