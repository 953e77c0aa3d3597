//! `check`, `search`, `judge` and `grade`, without models.

use serde_json::json;

use crate::{SAMPLE, Scratch};

const OUTPUT: &str =
    "The Varnhaven tidal lagoon generated 212 gigawatt-hours of electricity in 2025";

#[test]
fn check_grades_each_line_and_gives_its_id_back() {
    let scratch = Scratch::new();
    let lines = [
        json!({"id": "a", "claim": OUTPUT}),
        json!({"id": 7, "claim": "The Moon is hollow."}),
        json!({"claim": OUTPUT}),
    ];
    scratch.write(
        "claims.jsonl",
        format!("\u{FEFF}{}\r\n\r\n{}\r\n{}", lines[0], lines[1], lines[2]),
    );
    let checked = scratch
        .run(&[
            "check",
            "--claims",
            "claims.jsonl",
            "--corpus",
            SAMPLE,
            "--json",
        ])
        .exits(0)
        .lines();
    let grades: Vec<_> = checked
        .iter()
        .map(|line| json!([line["id"], line["admiralty_credibility"]]))
        .collect();
    assert_eq!(grades, [json!(["a", 1]), json!([7, 6]), json!([4, 1])]);

    assert!(
        scratch
            .run(&["check", OUTPUT, "--corpus", SAMPLE, "--strict"])
            .exits(0)
            .out
            .contains("1 CONFIRMED")
    );
    scratch
        .run(&[
            "check",
            OUTPUT,
            "--corpus",
            SAMPLE,
            "--corpus-tier",
            "3",
            "--strict",
        ])
        .exits(1);
}

#[test]
fn a_bad_line_is_named_before_any_work() {
    let scratch = Scratch::new();
    scratch.write(
        "lines.jsonl",
        "{\"claim\": \"A\", \"text\": \"B\"}\n{\"claim\": \"A\"}\n",
    );
    scratch
        .run(&["judge", "lines.jsonl"])
        .refuses_for("line 2: missing field `text`");
    scratch
        .run(&["search", "--queries", "lines.jsonl", "--corpus", SAMPLE])
        .refuses_for("line 1: missing field `query`");
    scratch
        .run(&["judge", "nowhere.jsonl"])
        .refuses_for("nowhere.jsonl");
    scratch.run(&["verify", "nowhere"]).refuses_for("nowhere");
}

#[test]
fn search_gives_graded_documents_and_takes_a_query_as_words() {
    let scratch = Scratch::new();
    let found = scratch
        .run(&[
            "search",
            "wading AND birds: (winter",
            "--corpus",
            SAMPLE,
            "--json",
        ])
        .exits(0)
        .lines();
    let best = &found[0]["results"][0];
    assert_eq!(
        (&best["url"], &best["domain_tier"]),
        (
            &json!("https://wetland-institute.example/surveys/2025"),
            &json!(2)
        )
    );
    assert!(
        scratch
            .run(&["search", "zebras", "--corpus", SAMPLE])
            .exits(0)
            .out
            .contains("nothing found")
    );
}

#[test]
fn judge_quotes_the_text_and_keeps_its_escapes_off_the_terminal() {
    let scratch = Scratch::new();
    scratch.write("pairs.jsonl", json!({"id": "\u{1b}[2J", "claim": "The pier closed", "text": "It rained. The pier closed."}).to_string());
    let judged = &scratch
        .run(&["judge", "pairs.jsonl", "--json"])
        .exits(0)
        .lines()[0];
    assert_eq!(
        (&judged["verdict"], &judged["quotes"]),
        (&json!("supports"), &json!(["The pier closed."]))
    );
    assert!(
        !scratch
            .run(&["judge", "pairs.jsonl"])
            .exits(0)
            .out
            .contains('\u{1b}')
    );
}

#[test]
fn grade_reads_arguments_and_standard_input_and_goes_on_after_a_bad_line() {
    let input = "\u{FEFF}https://n\u{430}ture.com/a\r\n\r\nnot a url\r\nREDDIT.com\r\n";
    let graded = Scratch::new()
        .run_on(
            &["grade", "https://www.nature.com/a", "-", "--json"],
            input.as_bytes(),
        )
        .exits(0)
        .lines();
    assert_eq!(
        (
            &graded[0]["domain_tier"],
            &graded[0]["admiralty_reliability"]
        ),
        (&json!(1), &json!("A"))
    );
    assert_eq!(graded[1]["lookalike_of"], "nature.com");
    assert!(graded[2]["error"].is_string());
    assert_eq!((&graded[3]["known"], graded.len()), (&json!(true), 4));
}

#[test]
fn a_flag_beats_the_environment_which_beats_the_config_file() {
    let scratch = Scratch::new();
    for tier in 1..=3 {
        scratch.write(
            &format!("{tier}.toml"),
            format!("[[entry]]\nhost = \"ours.example\"\ntier = {tier}"),
        );
    }
    scratch.write("config.toml", "[registry]\nentries = \"3.toml\"");
    let tier = |flags: &[&str], variable| {
        let mut command = scratch.command(
            &[
                &["grade", "ours.example", "--json", "--config", "config.toml"],
                flags,
            ]
            .concat(),
        );
        crate::Ran::of(command.env("DEEP_RESEARCH_REGISTRY", variable), b"")
            .exits(0)
            .lines()[0]["domain_tier"]
            .clone()
    };
    assert_eq!(
        [
            tier(&["--registry", "1.toml"], "2.toml"),
            tier(&[], "2.toml"),
            tier(&[], "")
        ],
        [1, 2, 3]
    );
}

#[test]
#[ignore = "needs ../shared"]
fn verify_reads_a_run_of_the_skill() {
    let run = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data/skill-run");
    assert!(
        Scratch::new()
            .run(&["verify", run])
            .exits(0)
            .out
            .contains("skipped: quotes")
    );
}
