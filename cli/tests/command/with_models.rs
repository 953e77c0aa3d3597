//! The README's command, with the real judge.

use serde_json::Value;
use wiremock::MockServer;

use crate::{Ran, SAMPLE, Scratch};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the English models"]
async fn the_readme_command_works_twice_and_shows_each_kind_of_finding() {
    let readme = include_str!("../../../README.md").replace("\\\n", " ");
    let words = shlex::split(
        readme
            .lines()
            .find_map(|line| line.strip_prefix("cargo run --release -- "))
            .unwrap(),
    )
    .unwrap();
    let args: Vec<_> = words
        .iter()
        .map(|word| if word == "docs/sample" { SAMPLE } else { word })
        .collect();
    let (scratch, hub) = (Scratch::new(), MockServer::start().await);
    Ran::of(&mut scratch.command(&args), b"").exits(0);
    let first = scratch.read("sample-report/research-evidence.json");
    let again = Ran::of(scratch.command(&args).env("HF_ENDPOINT", hub.uri()), b"").exits(0);
    assert!(
        !again.err.contains("warning") && hub.received_requests().await.unwrap().is_empty(),
        "{}",
        again.err
    );
    assert_eq!(scratch.read("sample-report/research-evidence.json"), first);
    scratch.run(&["verify", "sample-report"]).exits(0);

    let (claims, sources) = (
        scratch.json("sample-report/research-evidence.json"),
        scratch.json("sample-report/research-sources.json"),
    );
    let saying = |words| {
        claims
            .iter()
            .find(|claim| claim["claim_text"].as_str().unwrap().contains(words))
            .unwrap()
    };
    let urls = |ids: &Value| -> String {
        let named = sources
            .iter()
            .filter(|source| ids.as_array().unwrap().contains(&source["id"]));
        named.map(|source| source["url"].to_string()).collect()
    };
    let output = saying("212 gigawatt-hours");
    assert_eq!(
        (output["label"].as_str(), output["summary_rank"].as_u64()),
        (Some("CONFIRMED"), Some(1))
    );
    assert!(
        urls(&output["supporting_source_ids"]).contains("northern-wire")
            && urls(&output["echo_source_ids"]).contains("skelder-courier")
    );
    assert!(urls(&saying("640 million")["contradicting_source_ids"]).contains("audit-office"));
    let report = scratch.read("sample-report/research-report.md");
    assert!(
        report
            .split("## Signals")
            .nth(1)
            .unwrap()
            .contains("rumoured"),
        "{report}"
    );
}
