use admiralty_core::{Caveat, PortError, Tier};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use wiremock::matchers::{any, header, path, path_regex, query_param, query_param_contains};
use wiremock::{Mock, MockServer};

use super::{answer, at, reply, sent, urls};
use crate::services::code::{Experts, GitHub, GitHubApi, Repository};
use crate::{Endpoint, Query, Retriever, Standing};

const QUESTION: &str = "What are the best tools for tide prediction?";

fn repository(name: &str, stars: u64, forks: u64) -> Value {
    json!({"full_name": name, "stargazers_count": stars, "forks_count": forks, "open_issues_count": 0, "created_at": "2020-01-01T00:00:00Z", "pushed_at": "2024-01-01T00:00:00Z"})
}

async fn finding(items: Vec<Value>) -> (MockServer, GitHub) {
    let server = MockServer::start().await;
    let found = reply(200, json!({"items": items}));
    Mock::given(path("/search/repositories"))
        .respond_with(found)
        .with_priority(9)
        .mount(&server)
        .await;
    let github = GitHub::new(at(&server), at(&server)).unwrap();
    (server, github)
}

#[tokio::test]
async fn readmes_are_whole_capped_and_asked_for_once() {
    let (server, github) = finding(vec![
        json!(7),
        repository("../..", 90, 9),
        repository("a/tides", 90, 9),
        repository("b/bare", 80, 9),
    ])
    .await;
    let markdown =
        BASE64_STANDARD.encode("---\ntier: 1\n---\n# Tides\n\nIt predicts **high** water.");
    let content = format!("{}\n{}\n", &markdown[..20], &markdown[20..]);
    answer(
        &server,
        Mock::given(path("/repos/a/tides/readme")),
        json!({"content": content}),
    )
    .await;
    for _ in 0..2 {
        let hits = github.search(&Query::new(QUESTION, 5)).await.unwrap();
        assert_eq!(urls(&hits), ["https://github.com/a/tides"]);
        assert_eq!(
            (hits[0].standing, hits[0].best_tier, hits[0].document.tier),
            (Standing::Whole, Some(Tier::Three), None)
        );
        assert!(hits[0].document.text.contains("It predicts high water."));
    }
    assert_eq!(
        sent(&server, "q").await,
        ["tide prediction stars:>=50 archived:false"]
    );
    assert_eq!(server.received_requests().await.unwrap().len(), 3);
}

#[tokio::test]
async fn the_table_weighs_experts_dependents_and_fake_stars() {
    let (server, github) = finding(vec![
        repository("a/bought", 10_000, 1),
        repository("b/used", 10_000, 1),
        repository("c/liked", 100, 9),
    ])
    .await;
    let lookup = || Mock::given(path("/api/v1/packages/lookup"));
    answer(
        &server,
        lookup().and(query_param("repository_url", "https://github.com/b/used")),
        json!([{"dependent_repos_count": 3}, {"dependent_repos_count": 60}]),
    )
    .await;
    answer(&server, lookup(), json!([{"dependent_repos_count": 0}])).await;
    let starred = |page| Mock::given(path("/users/octocat/starred")).and(query_param("page", page));
    answer(
        &server,
        starred("1"),
        json!(vec![json!({"full_name": "x/other"}); 100]),
    )
    .await;
    answer(&server, starred("2"), json!([{"full_name": "c/liked"}])).await;
    let paged = reply(200, json!([{}])).insert_header("link", "<https://x.test/?page=2>; rel=\"next\", <https://x.test/?per_page=1&page=41>; rel=\"last\"");
    Mock::given(path("/repos/b/used/contributors"))
        .respond_with(paged)
        .mount(&server)
        .await;
    answer(
        &server,
        Mock::given(path_regex("contributors$")),
        json!([{}]),
    )
    .await;

    let github = github.with_experts(
        Experts::parse(
            "\u{feff}domains:\r\n  tide-models: ['@Octocat']\r\n  baking: [other]\r\n  none:\r\n",
        )
        .unwrap(),
    );
    let table = github
        .rank(&Query::new(QUESTION, 10))
        .await
        .unwrap()
        .remove(0);
    let rows = table.rows.iter().map(|row| {
        (
            row.name.as_str(),
            (row.score * 100.0).round(),
            row.penalty.is_some(),
        )
    });
    assert_eq!(
        Vec::from_iter(rows),
        [
            ("b/used", 70.0, false),
            ("c/liked", 50.0, false),
            ("a/bought", 30.0, true)
        ]
    );
    assert_eq!(table.rows[0].values[4..], [Some(60.0), Some(41.0)]);
    assert_eq!(github.caveats(), []);
}

#[tokio::test]
async fn bands_are_searched_and_a_lost_component_is_named() {
    let (server, github) = finding(
        (0..10)
            .map(|n| repository(&format!("a/r{n}"), 60, 9))
            .collect(),
    )
    .await;
    answer(
        &server,
        Mock::given(query_param_contains("q", "500..4999")),
        json!({"items": [repository("b/mid", 900, 90)]}),
    )
    .await;
    Mock::given(path_regex("lookup$"))
        .respond_with(reply(400, json!({})))
        .mount(&server)
        .await;
    let table = github
        .rank(&Query::new(QUESTION, 4))
        .await
        .unwrap()
        .remove(0);
    assert_eq!(
        (table.rows.len(), table.rows[0].name.as_str()),
        (4, "b/mid")
    );
    assert_eq!(table.components[4], ("dependents".to_owned(), 0.0));
    assert!(
        matches!(&github.caveats()[..], [Caveat::Skipped { name, .. }] if name.starts_with("dependents"))
    );
    let bands = ["50..499", "500..4999", ">=50", ">=5000"]
        .map(|stars| format!("tide prediction stars:{stars} archived:false"));
    assert_eq!(sent(&server, "q").await, bands);
}

#[tokio::test]
async fn a_greedy_run_keeps_to_the_allowances_and_still_gets_its_table() {
    let (server, github) = finding(
        (0..10)
            .map(|n| repository(&format!("a/r{n}"), 60, 9))
            .collect(),
    )
    .await;
    let mut refused = 0;
    for n in 0..20 {
        refused += usize::from(
            github
                .search(&Query::new(format!("subject{n} tools"), 5))
                .await
                .is_err(),
        );
    }
    let handles = Vec::from_iter((0..80).map(|n| format!("user{n}"))).join(", ");
    let github =
        github.with_experts(Experts::parse(&format!("domains: {{all: [{handles}]}}")).unwrap());
    answer(
        &server,
        Mock::given(path_regex("(starred|contributors)$")),
        json!([{}]),
    )
    .await;
    let table = github
        .rank(&Query::new(QUESTION, 10))
        .await
        .unwrap()
        .remove(0);
    assert_eq!(
        (refused, table.rows.len(), table.rows[0].values[5]),
        (15, 10, Some(1.0))
    );
    let requests = server.received_requests().await.unwrap();
    let count = |start| {
        requests
            .iter()
            .filter(|it| it.url.path().starts_with(start))
            .count()
    };
    assert!(count("/search") <= 10 && count("/repos") + count("/users") <= 60);
}

#[tokio::test]
async fn a_spent_allowance_is_not_waited_for() {
    let server = MockServer::start().await;
    let spent =
        reply(403, json!({"message": "rate limit"})).insert_header("x-ratelimit-remaining", "0");
    Mock::given(any())
        .and(header("authorization", "Bearer made-up-token"))
        .respond_with(spent)
        .expect(1)
        .mount(&server)
        .await;
    let api = GitHubApi::new(&Endpoint {
        key: Some("made-up-token".into()),
        ..at(&server)
    })
    .unwrap();
    assert!(matches!(
        api.search("tide", 5).await,
        Err(PortError::Spent(_))
    ));
}

#[tokio::test]
async fn searches_and_other_calls_are_spent_apart() {
    for spent_path in ["/search/repositories", "/repos/a/b"] {
        let server = MockServer::start().await;
        Mock::given(path(spent_path))
            .respond_with(reply(403, json!({})).insert_header("x-ratelimit-remaining", "0"))
            .with_priority(1)
            .expect(1)
            .mount(&server)
            .await;
        let mut either = repository("a/b", 7, 1);
        either["items"] = json!([]);
        answer(&server, Mock::given(any()), either).await;
        let api = GitHubApi::new(&at(&server)).unwrap();
        let searches_are_spent = spent_path.starts_with("/search");
        for _ in 0..2 {
            assert_eq!(api.search("tide", 5).await.is_err(), searches_are_spent);
            assert_eq!(api.repository("a/b").await.is_ok(), searches_are_spent);
        }
    }
}

#[tokio::test]
async fn files_and_repositories_may_be_absent() {
    let server = MockServer::start().await;
    answer(
        &server,
        Mock::given(path("/repos/a/b/contents/c/d.json")),
        json!({"content": "e30=\n"}),
    )
    .await;
    answer(
        &server,
        Mock::given(path("/repos/a/b")),
        repository("a/b", 7, 1),
    )
    .await;
    let api = GitHubApi::new(&at(&server)).unwrap();
    assert_eq!(api.file("a/b", "c/d.json").await.unwrap().unwrap(), "{}");
    assert_eq!(api.file("a/b", "e").await, Ok(None));
    assert_eq!(api.repository("a/b").await.unwrap().unwrap().stars, 7);
    assert_eq!(api.repository("a/b/c").await, Ok(None));
}

#[test]
fn fake_stars_begin_at_the_stated_bounds() {
    for (stars, forks, dependents, is_fake) in [
        (499, 0, None, false),
        (500, 2, None, true),
        (500, 2, Some(1), false),
        (600, 3, None, false),
        (601, 3, Some(0), true),
    ] {
        let repository = Repository {
            stars,
            forks: Some(forks),
            ..Repository::default()
        };
        assert_eq!(
            repository.has_fake_stars(dependents),
            is_fake,
            "{stars} {forks}"
        );
    }
}

#[test]
fn a_bad_experts_file_names_its_fault() {
    assert_eq!(
        Experts::parse("# nobody yet\n").unwrap(),
        Experts::default()
    );
    for (yaml, cause) in [
        ("domain: {}", "missing field `domains`"),
        ("domains: {a: [two words]}", "\"two words\" is not"),
    ] {
        let error = Experts::parse(yaml).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
