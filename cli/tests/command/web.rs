//! Runs on the invented web.

use admiralty_tests::{KEY, QUESTION, Trouble};
use serde_json::Value;

use crate::SAMPLE;
use crate::online::Online;

#[tokio::test]
async fn a_key_makes_tavily_the_default_and_nothing_leaves_before_approval() {
    let online = Online::new(Trouble::None).await;
    online.run(&["run", QUESTION]).exits(3);
    assert_eq!(online.calls_to("/").await, 0);
    let plan = online.scratch.read("research-plan.md");
    for line in [
        "- Search: tavily, wikidata",
        "- Standby: wikipedia",
        "- Subject: Otter Point",
        "BRAVE_API_KEY is not set",
    ] {
        assert!(
            plan.replace('\\', "").contains(line),
            "{line} is not in {plan}"
        );
    }

    let ran = online.run(&["run", "--plan", "research-plan.md"]).exits(0);
    assert!(online.confirmed() >= 5);
    let sources = online.scratch.json("research-sources.json");
    assert!(sources.len() >= 20);
    assert!(
        sources
            .iter()
            .all(|source| source["retrieval_tool"] == "tavily_search"
                && source["tavily_score"] == 0.9)
    );
    assert_eq!(
        online.calls_to("/journal").await,
        0,
        "Tavily had read every page"
    );
    let searches: Vec<Value> = online
        .web
        .requests()
        .await
        .iter()
        .filter_map(|request| request.body_json().ok())
        .collect();
    let count = |field: &str| {
        searches
            .iter()
            .filter(|body| body.get(field).is_some())
            .count()
    };
    assert_eq!(
        count("query"),
        2 * count("include_domains"),
        "each query goes to the trusted hosts and to all"
    );
    assert!(
        !online
            .scratch
            .read("research-report.md")
            .contains("prices: $0.\n")
    );
    assert!(!ran.err.contains(KEY));
    online.assert_no_file_holds(KEY);
}

#[tokio::test]
async fn searxng_leads_to_pages_that_are_fetched_once_each() {
    let online = Online::new(Trouble::None).await;
    online.research(&["--search", "SearXNG"]).exits(0);
    assert!(online.confirmed() >= 5);
    let requests = online.web.requests().await;
    let mut paths: Vec<_> = requests
        .iter()
        .map(|request| request.url.path())
        .filter(|&path| path != "/search")
        .collect();
    let fetches = paths.len();
    paths.sort_unstable();
    paths.dedup();
    assert_eq!(paths.len(), fetches);
    assert!(paths.contains(&"/robots.txt"));
    let report = online.scratch.read("research-report.md");
    assert!(
        report.contains(&format!("Pages read: {}. Not readable: 0.", fetches - 1)),
        "{report}"
    );
}

#[tokio::test]
async fn a_corpus_alone_or_offline_sends_nothing() {
    let online = Online::new(Trouble::None).await;
    online
        .research(&["--corpus", SAMPLE, "--out", "a"])
        .exits(0);
    online
        .research(&["--offline"])
        .refuses_for("--offline forbids");
    let page = online.web.page(0);
    let ran = online
        .research(&[
            "--offline",
            "--corpus",
            SAMPLE,
            "--search",
            "tavily",
            "--url",
            &page,
        ])
        .exits(0);
    assert!(
        ran.err.contains("tavily was not used") && ran.err.contains("could not read"),
        "{}",
        ran.err
    );
    online
        .run(&["read", &page, "--offline"])
        .refuses_for("--offline forbids");
    assert_eq!(online.calls_to("/").await, 0);
}

#[tokio::test]
async fn runs_finish_and_say_what_was_lost_when_a_third_of_the_requests_go_wrong() {
    for service in ["tavily", "searxng"] {
        let online = Online::new(Trouble::Flaky).await;
        online
            .research(&["--search", service, "--length", "short"])
            .exits(0);
        assert!(online.confirmed() >= 3, "{service}");
        let report = online.scratch.read("research-report.md");
        assert!(
            service == "tavily" || report.contains("could not read"),
            "{report}"
        );
    }
}

#[tokio::test]
async fn a_bad_key_is_said_once_and_the_run_can_be_resumed_with_a_good_one() {
    let mut online = Online::new(Trouble::None).await;
    online.key = "tvly-wrong-77c2";
    let ran = online.research(&["--search", "tavily"]).exits(2);
    assert_eq!(ran.err.matches("Unauthorized").count(), 1, "{}", ran.err);
    assert!(ran.err.contains("resume") && !ran.err.contains(online.key));
    online.assert_no_file_holds(online.key);

    online.key = KEY;
    online.guarded(&["resume"]).exits(0);
    assert!(online.confirmed() >= 5);
}

#[tokio::test]
async fn pages_that_are_all_down_are_an_outage_and_resuming_repeats_no_search() {
    let online = Online::new(Trouble::PagesDown).await;
    online
        .research(&["--search", "searxng", "--length", "short"])
        .exits(2);
    let queries = async || {
        let requests = online.web.requests().await.into_iter();
        Vec::from_iter(requests.filter_map(|request| request.url.query().map(str::to_owned)))
    };
    let before = queries().await;
    online.web.set(Trouble::None);
    online.guarded(&["resume"]).exits(0);
    assert!(online.confirmed() >= 3);
    assert!(
        queries().await[before.len()..]
            .iter()
            .all(|query| !before.contains(query))
    );
}

#[tokio::test]
async fn chosen_pages_are_read_unless_their_address_is_private() {
    let online = Online::new(Trouble::None).await;
    let pages = [0, 1].map(|number| online.web.page(number));
    let read = online
        .guarded(&["read", &pages[0], "--json"])
        .exits(0)
        .lines();
    assert!(
        read[0]["error"]
            .as_str()
            .unwrap()
            .contains("--allow-private-hosts")
    );
    assert_eq!(online.calls_to("/").await, 0);

    let read = online.run(&["read", &pages[0], "--json"]).exits(0).lines();
    assert_eq!(read[0]["published_date"], "2026-03-01");
    online
        .research(&["--search", "none", "--url", &pages[0], "--url", &pages[1]])
        .exits(0);
    assert_eq!(
        (online.confirmed(), online.calls_to("/search").await),
        (1, 0)
    );
}

#[tokio::test]
async fn a_claim_is_checked_on_the_web() {
    let online = Online::new(Trouble::None).await;
    let claim = "The Otter Point ferry began running in 1962.";
    let checked = online
        .run(&["check", claim, "--search", "tavily", "--json"])
        .exits(0)
        .lines();
    assert_eq!(checked[0]["admiralty_credibility"], 1);
    online
        .run(&["check", claim, "--search", "bing"])
        .refuses_for("\"bing\" is not a service");
    online
        .run(&["check", claim, "--search", "brave"])
        .refuses_for("BRAVE_API_KEY is not set");
}
