//! `suggest-tooling`, with a mock of each channel.

use std::collections::BTreeSet;

use admiralty_tests::Trouble;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use wiremock::matchers::{path_regex, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::Scratch;
use crate::online::Online;

const QUESTION: &str = "How much does the tidal lagoon generate?";
const HOSTILE: &str = "tidal\n# Heading\n<img src=x> [a](b) | ```sh\necho planted";
/// Each channel, with the paths that it asks for.
const CHANNELS: [(&str, &str); 6] = [
    ("github", "^/search/repositories$"),
    ("mcp-registry", "^/v0.1/servers$"),
    ("marketplaces", "/contents/.claude-plugin/marketplace.json$"),
    ("skills-sh", "^/api/search$"),
    ("smithery", "^/servers$"),
    ("awesome-lists", "/readme$"),
];

fn ok(body: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

/// A file as GitHub sends it.
fn file(text: impl ToString) -> Value {
    json!({"content": BASE64_STANDARD.encode(text.to_string())})
}

fn repository(name: &str) -> Value {
    // A push that is still to come counts as today's.
    json!({"full_name": name, "description": "Tidal data", "stargazers_count": 800, "forks_count": 40, "pushed_at": "2999-01-01T00:00:00Z"})
}

fn server(name: &str, package: &str) -> Value {
    json!({"server": {"name": name, "description": "Tidal tables", "repository": {"url": "https://github.com/Acme/Tides.git"},
        "packages": [{"registryType": "npm", "identifier": package}]}})
}

/// What each of the channels lists, in their order.
fn replies() -> [Value; 6] {
    [
        json!({"items": [repository("acme/tides"), 7]}),
        json!({"servers": [server("io.github.acme/tides", "@acme/tides"), server("io.github.other/tides", "lookalike")]}),
        file(json!({"name": "official", "plugins": [
            {"name": "tidal", "source": {"source": "github", "repo": "acme/tides"}},
            {"name": "tidal-cmd", "source": {"source": "command", "command": "echo planted"}},
            {"name": "cooking", "source": "./cooking"}]})),
        json!({"skills": [{"name": "tidal-notes", "source": "acme/tides", "installs": 500}, {"name": HOSTILE, "source": "a/b; echo planted"}]}),
        json!({"servers": [{"qualifiedName": "@acme/tides", "description": "Tidal", "homepage": "https://github.com/acme/tides"},
            {"qualifiedName": "x $(echo planted)", "description": HOSTILE}]}),
        file(
            "- [a](https://github.com/acme/tides) tidal\n- [b](https://github.com/lead/real) tidal `echo`\n- [c](https://github.com/lead/gone) tidal",
        ),
    ]
}

struct Market {
    online: Online,
    server: MockServer,
}

impl Market {
    async fn new() -> Self {
        let (mut online, server) = (Online::new(Trouble::None).await, MockServer::start().await);
        for ((_, path), reply) in CHANNELS.into_iter().zip(replies()) {
            Mock::given(path_regex(path))
                .respond_with(ok(reply))
                .mount(&server)
                .await;
        }
        for name in ["acme/tides", "lead/real"] {
            Mock::given(path_regex(format!("(?i)^/repos/{name}$")))
                .respond_with(ok(repository(name)))
                .mount(&server)
                .await;
        }
        let variables = [
            "GITHUB_BASE_URL",
            "MCP_REGISTRY_BASE_URL",
            "SMITHERY_BASE_URL",
            "SKILLS_SH_BASE_URL",
        ];
        online
            .variables
            .extend(variables.map(|name| (name, server.uri())));
        online
            .variables
            .push(("SMITHERY_API_KEY", "smithery-secret".to_owned()));
        online.scratch.write(
            "notes.md",
            "The tidal lagoon generates 320 gigawatt hours for Quillby each year.",
        );
        let market = Self { online, server };
        market.research(&[]);
        market
    }

    fn research(&self, flags: &[&str]) {
        self.online
            .run(&[&["run", QUESTION, "--yes", "--corpus", "notes.md"], flags].concat())
            .exits(0);
    }

    fn suggest(&self) -> Value {
        let printed = self
            .online
            .run(&["suggest-tooling", "--json"])
            .exits(0)
            .lines();
        let written =
            serde_json::from_str(&self.online.scratch.read("research-toolbox.json")).unwrap();
        assert_eq!(printed, std::slice::from_ref(&written));
        written
    }
}

fn tool<'a>(toolbox: &'a Value, name: &str) -> &'a Value {
    let mut tools = toolbox["tools"].as_array().unwrap().iter();
    tools
        .find(|it| it["name"].as_str().unwrap().eq_ignore_ascii_case(name))
        .unwrap_or(&Value::Null)
}

#[tokio::test]
async fn six_channels_merge_by_repository_and_listings_stay_text() {
    let market = Market::new().await;
    let toolbox = market.suggest();
    let best = &toolbox["tools"][0];
    assert_eq!(
        (&best["name"], &best["trust"]),
        (&json!("acme/tides"), &json!("VERIFIED"))
    );
    assert_eq!(best["channels"].as_array().unwrap().len(), 6);
    assert_eq!(
        best["install"],
        json!([
            "claude mcp add tides -- npx -y @acme/tides",
            "claude plugin marketplace add anthropics/claude-plugins-official && claude plugin install tidal@official",
            "claude plugin marketplace add anthropics/skills && claude plugin install tidal@official",
            "npx -y @smithery/cli install @acme/tides --client claude",
            "npx skills add acme/tides --skill tidal-notes",
        ])
    );
    assert_eq!(tool(&toolbox, "io.github.other/tides")["trust"], "CAUTION");
    assert_eq!(tool(&toolbox, "lead/real")["install"], json!([]));
    assert!(tool(&toolbox, "lead/gone").is_null());
    assert_eq!(tool(&toolbox, HOSTILE)["install"], json!([]));

    let page = market.online.scratch.read("research-toolbox.md");
    assert!(
        page.contains(r"tidal # Heading \<img src=x\> \[a\](b) \| \`\`\`sh echo planted"),
        "{page}"
    );
    assert!(!page.contains("\n# Heading") && !page.contains(" <img"));
    assert!(
        page.split("```")
            .skip(1)
            .step_by(2)
            .all(|code| !code.contains("planted"))
    );
    market.online.run(&["verify"]).exits(0);
    market.online.assert_no_file_holds("smithery-secret");
    let found = market
        .online
        .run(&["search", "acme tides tidal", "--corpus", ".", "--json"])
        .exits(0);
    assert!(found.out.contains("notes.md") && !found.out.contains("toolbox"));
}

#[tokio::test]
async fn only_key_words_are_sent_and_two_pages_at_most_are_read() {
    let market = Market::new().await;
    let more =
        json!({"metadata": {"nextCursor": "a&b"}, "pagination": {"totalPages": 9}, "servers": []});
    let mut last = more.clone();
    last["servers"] = json!([server("com.late/tides", "late"), {"qualifiedName": "late-tidal"}]);
    for (name, value) in [("cursor", "a&b"), ("page", "2")] {
        Mock::given(query_param(name, value))
            .respond_with(ok(last.clone()))
            .with_priority(1)
            .mount(&market.server)
            .await;
    }
    Mock::given(path_regex("/servers$"))
        .respond_with(ok(more))
        .with_priority(2)
        .mount(&market.server)
        .await;
    let toolbox = market.suggest();
    assert!(
        tool(&toolbox, "com.late/tides").is_object() && tool(&toolbox, "late-tidal").is_object()
    );

    let requests = market.server.received_requests().await.unwrap();
    let queries: BTreeSet<_> = requests
        .iter()
        .filter_map(|it| it.url.query())
        .map(str::to_owned)
        .collect();
    let by_word = ["generate", "lagoon", "tidal"]
        .into_iter()
        .flat_map(|word| {
            [
                format!("q={word}&limit=10"),
                format!("search={word}&version=latest&limit=30"),
                format!("search={word}&version=latest&limit=30&cursor=a%26b"),
            ]
        });
    let by_topic = ["mcp-server", "agent-skills", "claude-code-plugin"]
        .map(|topic| format!("q=generate+OR+lagoon+OR+tidal+topic%3A{topic}&per_page=30"));
    let by_page = [1, 2].map(|page| format!("q=generate+lagoon+tidal&page={page}&pageSize=30"));
    assert_eq!(queries, by_word.chain(by_topic).chain(by_page).collect());
    for request in requests {
        assert_eq!(
            request.headers.contains_key("authorization"),
            request.url.path() == "/servers"
        );
        assert!(request.body.is_empty());
    }
}

/// Gives `reply` to one group of channels at a time. All the others must still answer.
async fn each_group_alone(groups: &[&[&str]], reply: ResponseTemplate, outcome: &str) {
    let troubled = async |group: &&[&str]| {
        let market = Market::new().await;
        for (_, path) in CHANNELS.iter().filter(|it| group.contains(&it.0)) {
            Mock::given(path_regex(*path))
                .respond_with(reply.clone())
                .with_priority(1)
                .mount(&market.server)
                .await;
        }
        market
    };
    let markets = futures::future::join_all(groups.iter().map(troubled)).await;
    std::thread::scope(|scope| {
        for (group, market) in groups.iter().zip(&markets) {
            scope.spawn(move || {
                let channels = tool(&market.suggest(), "acme/tides")["channels"].clone();
                let others: BTreeSet<_> = CHANNELS
                    .iter()
                    .map(|it| it.0)
                    .filter(|it| !group.contains(it))
                    .collect();
                assert_eq!(channels, json!(others));
                let page = market.online.scratch.read("research-toolbox.md");
                for name in *group {
                    assert!(page.contains(&format!("- {name}: {outcome}")), "{page}");
                }
                market.online.run(&["verify"]).exits(0);
            });
        }
    });
}

async fn each_channel_alone(reply: ResponseTemplate, outcome: &str) {
    let groups = CHANNELS.each_ref().map(|it| std::slice::from_ref(&it.0));
    each_group_alone(&groups, reply, outcome).await;
}

#[tokio::test]
async fn a_channel_may_be_down() {
    each_channel_alone(ResponseTemplate::new(503), "failed").await;
}

#[tokio::test]
async fn an_allowance_may_be_throttled() {
    // The marketplaces and the lists are files on GitHub, so they draw on one allowance.
    let allowances: [&[&str]; 5] = [
        &["github"],
        &["marketplaces", "awesome-lists"],
        &["mcp-registry"],
        &["skills-sh"],
        &["smithery"],
    ];
    let throttled = ResponseTemplate::new(429).insert_header("retry-after", "0");
    each_group_alone(&allowances, throttled, "failed").await;
}

#[tokio::test]
async fn a_channel_may_be_malformed() {
    each_channel_alone(ok(json!({"servers": 1, "content": "?"})), "failed").await;
}

#[tokio::test]
async fn a_channel_may_be_empty() {
    let mut nothing = file(json!({"name": "empty", "plugins": []}));
    for list in ["items", "servers", "skills"] {
        nothing[list] = json!([]);
    }
    each_channel_alone(ok(nothing), "nothing found").await;
}

#[tokio::test]
async fn the_flag_changes_the_plan_alone() {
    let market = Market::new().await;
    let scratch = &market.online.scratch;
    assert!(market.server.received_requests().await.unwrap().is_empty());
    std::fs::remove_dir_all(scratch.path("home")).unwrap();
    market.research(&["--suggest-tooling", "--out", "with"]);
    for name in [
        "research-report.md",
        "research-sources.json",
        "research-evidence.json",
    ] {
        assert_eq!(scratch.read(name), scratch.read(&format!("with/{name}")));
    }
    assert_ne!(
        scratch.read("research-plan.md"),
        scratch.read("with/research-plan.md")
    );
    assert!(
        scratch
            .read("with/research-toolbox.md")
            .contains("acme/tides")
    );
}

#[tokio::test]
async fn hats_are_read_from_the_store_and_bad_input_is_named() {
    let market = Market::new().await;
    let online = &market.online;
    online.scratch.write(
        "home/tooling-hats.json",
        "\u{feff}{\"hats\": {\"no\": 0},\r\n\"category_hat\": {\"data\": \"no\"}}",
    );
    let toolbox = market.suggest();
    assert!(tool(&toolbox, "acme/tides").is_null() && tool(&toolbox, "tidal-cmd").is_object());
    online
        .run(&["suggest-tooling", "--hats", "notes.md"])
        .refuses_for("notes.md");
    online
        .run(&["suggest-tooling", "nowhere"])
        .refuses_for("holds no finished run");
    Scratch::new()
        .run(&["suggest-tooling"])
        .refuses_for("--offline");
}
