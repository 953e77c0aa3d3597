//! `audit` and `eval`.

use admiralty_tests::Trouble;
use serde_json::{Value, json};

use crate::online::Online;
use crate::{QUESTION, Ran, SAMPLE, Scratch};

fn verdicts(ran: &Ran) -> Vec<String> {
    ran.lines()
        .iter()
        .filter_map(|line| Some(line["verdict"].as_str()?.to_owned()))
        .collect()
}

#[tokio::test]
async fn each_cited_page_is_read_once_and_an_unread_one_counts_against_nothing() {
    let online = Online::new(Trouble::None).await;
    let (sound, cattle) = (
        "The Otter Point ferry is known for crossing Skarra Sound",
        "the Otter Point ferry is known to carry island cattle",
    );
    let report = format!(
        "{sound} [1]. {sound}, and {cattle} [1, 2]. {sound}, and it has eleven brass bells [1]. {sound} [2]. {sound} [3]. {sound} [2][4]. <b>It cost 9 crowns in 1970.</b>\n\n\
         [1] {}\n[2] {}#top\n[3] {}\n[4] ftp://files.example/a https://127.0.0.1:{}/tls\n",
        online.web.page(0),
        online.web.page(5),
        online.web.page(9_999),
        online.web.url().rsplit(':').next().unwrap(),
    );
    online.scratch.write("theirs.md", report);
    let ran = online
        .run(&["audit", "theirs.md", "--json", "--strict", "-o", "audit.md"])
        .exits(1);
    assert_eq!(
        verdicts(&ran),
        [
            "supported",
            "supported",
            "partly_supported",
            "not_found",
            "dead_link",
            "unreadable"
        ]
    );
    assert_eq!(ran.lines()[0]["citations"][0]["domain_tier"], 1);
    assert_eq!(
        ran.lines()[6],
        json!({"supported": 2, "checked": 4, "share_supported": 0.5, "unchecked": 3, "uncited": ["It cost 9 crowns in 1970."]})
    );
    assert_eq!(online.calls_to("/journal").await, 3);
    assert!(
        online
            .scratch
            .read("audit.md")
            .contains("## Verdict: dead link")
    );

    online.scratch.write("bare.md", "Nothing here is cited.");
    assert!(
        online
            .run(&["audit", "bare.md"])
            .exits(0)
            .err
            .contains("no citations")
    );
}

#[test]
fn an_interrupted_evaluation_goes_on_and_hotpot_brings_its_own_paragraphs() {
    let scratch = Scratch::new();
    let case = |id: &str, year: &str| {
        json!({
            "_id": id, "question": "When did the Velm bridge open?", "answer": year, "supporting_facts": [["Velm bridge", 0]],
            "context": [["Velm bridge", ["The Velm bridge opened in 1982.", " It has four lanes."]], ["Gulls", ["Gulls nest on old piers."]]],
        })
    };
    scratch.write(
        "hotpot.json",
        json!([case("a", "1982"), case("b", "198")]).to_string(),
    );
    let eval = || {
        scratch
            .run(&[
                "eval",
                "--dataset",
                "hotpot.json",
                "--length",
                "short",
                "--json",
                "--metrics",
                "Factuality,citation-recall,logic",
            ])
            .exits(0)
            .lines()
    };
    let lines = eval();
    let figures = lines[2]["figures"]
        .as_array()
        .unwrap()
        .iter()
        .map(|figure| (figure["value"].clone(), figure["rests_on_judge"].clone()));
    assert_eq!(
        json!(figures.collect::<Vec<_>>()),
        json!([[0.5, false], [1.0, false], [1.0, true]])
    );

    let mut child = scratch.command(&["eval", "--dataset", "many.jsonl", "--offline", "--json"]);
    scratch.write(
        "many.jsonl",
        (0..30)
            .map(|id| format!("{}\r\n", case(&id.to_string(), "1982")))
            .collect::<String>(),
    );
    let mut child = child
        .env("HF_HOME", scratch.path("models"))
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let first = std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()))
        .next()
        .unwrap()
        .unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let lines = scratch
        .run(&["eval", "--dataset", "many.jsonl", "--json"])
        .exits(0)
        .lines();
    assert_eq!(
        (&lines[0], &lines[30]["questions"]),
        (&serde_json::from_str::<Value>(&first).unwrap(), &json!(30))
    );

    scratch.write("bad.jsonl", "{\"question\": \"Why?\"}");
    scratch
        .run(&["eval", "--dataset", "bad.jsonl"])
        .refuses_for("answer");
}

#[test]
#[ignore = "downloads the models"]
fn our_own_report_is_supported_throughout_and_seeded_faults_are_found() {
    let scratch = Scratch::new();
    let run = |args: &[&str]| {
        Ran::of(
            scratch.command(args).args(["--corpus", SAMPLE, "--json"]),
            b"",
        )
    };
    run(&["run", QUESTION, "--yes"]).exits(0);
    let audited = run(&["audit", "research-report.md", "--strict"])
        .exits(0)
        .lines();
    let sentences: Vec<_> = audited
        .iter()
        .filter(|line| line["verdict"].is_string())
        .collect();
    assert!(sentences.len() > 8 && sentences.iter().all(|line| line["verdict"] == "supported"));

    let mut faulty = Vec::new();
    for (at, sentence) in sentences.iter().enumerate() {
        let (claim, urls) = (sentence["claim"].as_str().unwrap(), &sentence["urls"]);
        let cited = |claim: &str, urls: &Value| {
            format!(
                "{claim} {}",
                urls.as_array()
                    .unwrap()
                    .iter()
                    .map(|url| format!("<{}> ", url.as_str().unwrap()))
                    .collect::<String>()
            )
        };
        let digit = claim.find(|c: char| c.is_ascii_digit());
        faulty.extend(digit.map(|at| {
            cited(
                &format!(
                    "{}{}{}",
                    &claim[..at],
                    if claim[at..].starts_with('7') { 3 } else { 7 },
                    &claim[at + 1..]
                ),
                urls,
            )
        }));
        let denials = [
            (" has ", " does not have "),
            (" was ", " was not "),
            (" will ", " will not "),
            (" cost ", " did not cost "),
            (" generated its ", " never generated its "),
            (" came ", " did not come "),
            (" generates ", " does not generate "),
        ];
        faulty.extend(
            denials
                .iter()
                .find(|(verb, _)| claim.contains(verb))
                .map(|(verb, denial)| cited(&claim.replacen(verb, denial, 1), urls)),
        );
        let is_other = |other: &&&Value| {
            other["urls"]
                .as_array()
                .unwrap()
                .iter()
                .all(|url| !urls.as_array().unwrap().contains(url))
        };
        faulty.extend(
            sentences
                .iter()
                .cycle()
                .skip(at)
                .take(sentences.len())
                .find(is_other)
                .map(|other| cited(claim, &other["urls"])),
        );
    }
    scratch.write("faulty.md", faulty.join("\n\n"));
    let found = verdicts(&run(&["audit", "faulty.md"]).exits(0));
    let missed = found
        .iter()
        .filter(|verdict| *verdict == "supported")
        .count();
    assert!(
        found.len() == faulty.len() && missed * 10 <= found.len(),
        "{missed} of {} missed",
        found.len()
    );
}

#[test]
#[ignore = "downloads the models"]
fn the_sample_questions_fare_no_worse_than_when_they_were_frozen() {
    let dataset = format!("{SAMPLE}-questions.jsonl");
    let lines = Ran::of(
        &mut Scratch::new().command(&[
            "eval",
            "--dataset",
            &dataset,
            "--corpus",
            SAMPLE,
            "--length",
            "short",
            "--json",
        ]),
        b"",
    )
    .exits(0)
    .lines();
    let figures = lines.last().unwrap()["figures"].as_array().unwrap();
    for (figure, frozen) in figures.iter().zip(FROZEN) {
        let value = figure["value"].as_f64().unwrap();
        assert!(
            if figure["metric"] == "hallucination" {
                value <= frozen
            } else {
                value >= frozen
            },
            "{figure}"
        );
    }
}

/// In the order in which they are printed.
const FROZEN: [f64; 7] = [1.0, 0.0, 1.0, 0.92, 0.95, 1.0, 0.66];
