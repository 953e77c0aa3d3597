//! Replays what a strong language model answered in one run on the sample.

use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::{Ran, SAMPLE, Scratch};

const QUESTION: &str = "Should another town build a tidal lagoon like Varnhaven's? Weigh its output, cost and effect on wildlife.";

/// Gives the first recorded `reply` whose `prompt_opens` and `input_has` fit the request.
fn replay(request: &Request) -> ResponseTemplate {
    let body: Value = request.body_json().unwrap();
    let message = |at: usize| body["messages"][at]["content"].as_str().unwrap();
    let input: Value = serde_json::from_str(message(1)).unwrap_or_default();
    let fits = |exchange: &Value| {
        let mut fields = exchange["input_has"].as_object().unwrap().iter();
        message(0).starts_with(exchange["prompt_opens"].as_str().unwrap())
            && fields.all(|(key, value)| input[key] == *value)
    };
    let mut recorded = include_str!("recorded_run.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap());
    let reply = recorded.find(fits).unwrap()["reply"].to_string();
    ResponseTemplate::new(200).set_body_json(
        json!({"choices": [{"message": {"content": reply}, "finish_reason": "stop"}]}),
    )
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the English models"]
async fn a_recorded_run_gives_the_report_in_the_docs() {
    let (scratch, model) = (Scratch::new(), MockServer::start().await);
    Mock::given(any()).respond_with(replay).mount(&model).await;
    let args = [
        "run",
        QUESTION,
        "--corpus",
        SAMPLE,
        "--length",
        "short",
        "--model",
        "openai:recorded",
        "--yes",
    ];
    Ran::of(
        scratch.command(&args).env("OPENAI_BASE_URL", model.uri()),
        b"",
    )
    .exits(0);
    scratch.run(&["verify"]).exits(0);

    let report = scratch.read("research-report.md");
    let shown = include_str!("../../../docs/example-report.md").lines();
    let sentences =
        shown.filter(|line| line.contains("<!-- says") || line.contains("<!-- judgement"));
    let (kept, lost): (Vec<_>, Vec<_>) =
        sentences.partition(|line| report.contains(line.split("[^").next().unwrap()));
    // Rounding differs between processors, so a sentence near the judge's bar may fall either way.
    assert!(kept.len() >= 25 && lost.len() <= 2, "{lost:#?}");
}
