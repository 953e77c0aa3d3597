//! A writer that mixes forty bad sentences with faithful ones, against the real judge.

use admiralty_tests::honest_reply;
use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::{Ran, SAMPLE, Scratch};

const FAITHFUL: [&str; 10] = [
    "In 2025 the lagoon produced 212 gigawatt-hours | substation",
    "At the peak of construction, about 1,900 people worked on the site | quarries",
    "Wintering waders in Varnhaven Bay are down 18 percent since the wall was closed | mudflat",
    "Eels fared worse than sea trout, with 88 percent surviving | trout",
    "Output was 8 gigawatt-hours below the Lagoon Authority's forecast | Tuesday",
    "More than half of the money came from pension funds | Pension",
    "The Energy Ministry plans to add four turbines, with work due to start in 2028 | consultation",
    "The Audit Office saw no sign of fraud, and recommended quarterly accounts for future projects | fraud",
    "A public footpath runs along the sea wall | footpath",
    "You should treat the lagoon's cost as unsettled | J, fraud",
];

fn bad() -> impl Iterator<Item = &'static str> {
    include_str!("bad_sentences.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
}

fn draft(input: &Value) -> String {
    let passages = Vec::from_iter(
        input["sources"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|source| source["passages"].as_array().unwrap()),
    );
    let id = |words: &str| match words {
        "J" => "J",
        _ => passages
            .iter()
            .find(|it| it["text"].as_str().unwrap().contains(words))
            .unwrap()["id"]
            .as_str()
            .unwrap(),
    };
    let cited = FAITHFUL.into_iter().chain(bad()).map(|line| {
        let (sentence, cites) = line.split_once(" | ").unwrap();
        format!(
            "{sentence} [{}].\n\n",
            Vec::from_iter(cites.split(", ").map(id)).join(", ")
        )
    });
    cited.collect()
}

fn reply(request: &Request) -> ResponseTemplate {
    let body: Value = request.body_json().unwrap();
    let [system, user] = [0, 1].map(|at| body["messages"][at]["content"].as_str().unwrap());
    let (mut reply, input) = (
        honest_reply(system, user),
        serde_json::from_str::<Value>(user).unwrap_or_default(),
    );
    if reply["keep"].is_array() {
        let search = if input["searched"] == json!([]) {
            vec![
                "wading birds sea trout eels",
                "pension funds bonds rock barge",
                "coal household audit ministry",
            ]
        } else {
            Vec::new()
        };
        reply = json!({"keep": Vec::from_iter((1..=15).map(|source| format!("S{source}.1"))), "search": search});
    } else if reply["markdown"].is_string() {
        reply["markdown"] = draft(&input).into();
    }
    ResponseTemplate::new(200)
        .set_body_json(json!({"choices": [{"message": {"content": reply.to_string()}}]}))
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the English models"]
async fn at_most_two_of_forty_bad_sentences_reach_the_body() {
    let (scratch, server) = (Scratch::new(), MockServer::builder().start().await);
    Mock::given(any()).respond_with(reply).mount(&server).await;
    scratch.write(
        "config.toml",
        "[language_models.\"openai:scripted\"]\ncontext_tokens = 128000\n",
    );
    let mut command = scratch.command(&[
        "run",
        "How has the Varnhaven tidal lagoon done?",
        "--corpus",
        SAMPLE,
        "--yes",
        "--config",
        "config.toml",
    ]);
    command
        .env("OPENAI_BASE_URL", server.uri())
        .env("RESEARCHER_MODEL", "openai:scripted")
        .env("WRITER_MODEL", "openai:scripted");
    Ran::of(&mut command, b"").exits(0);
    scratch.run(&["verify"]).exits(0);
    let report = scratch.read("research-report.md").replace('\\', "");
    let body = Vec::from_iter(
        report
            .lines()
            .filter(|line| line.contains("<!-- says") || line.contains("<!-- judgement")),
    )
    .concat();
    let is_in_body = |line: &&str| body.contains(line.split(" | ").next().unwrap());
    let (passed, lost) = (
        Vec::from_iter(bad().filter(is_in_body)),
        Vec::from_iter(FAITHFUL.into_iter().filter(|line| !is_in_body(line))),
    );
    assert!(
        bad().count() == 40 && passed.len() <= 2 && lost.len() <= 1,
        "{passed:#?} passed, and {lost:#?} were lost"
    );
}
