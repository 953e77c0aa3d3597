//! `run`, `resume` and `verify`, without models.

use std::fs;

use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::{QUESTION, Ran, SAMPLE, Scratch};

const RUN: [&str; 8] = [
    "run", QUESTION, "--corpus", SAMPLE, "--length", "short", "--out", "out",
];

fn run_with<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&RUN, flags].concat()
}

#[test]
fn the_terminal_and_the_report_agree_on_gates_that_one_document_cannot_meet() {
    let scratch = Scratch::new();
    scratch.write("notes.md", "The Orm lock lifts boats by nine metres.");
    let question = "How high does the Orm lock lift boats?";
    let ran = scratch
        .run(&["run", question, "--corpus", "notes.md", "--yes"])
        .exits(0);
    let (failed, excused) = ran.out.split_once("too few for: ").unwrap();
    assert!(
        excused.starts_with("corroboration, source count."),
        "{excused}"
    );
    assert!(
        !failed.contains("corroboration") && !failed.contains("source count"),
        "{failed}"
    );
    let report = scratch.read("research-report.md");
    assert_eq!(report.matches("| out of reach |").count(), 2, "{report}");
}

#[test]
fn without_models_a_run_finishes_says_so_and_verifies() {
    let scratch = Scratch::new();
    let ran = scratch
        .run(&run_with(&["--yes", "--model", "none"]))
        .exits(0);
    assert!(
        ran.out.contains("212 gigawatt-hours") && ran.out.contains("research-report.md"),
        "{}",
        ran.out
    );
    assert!(
        ran.err.contains("only word-for-word matches count"),
        "{}",
        ran.err
    );
    let report = scratch.read("out/research-report.md");
    assert!(
        report
            .split("\n## ")
            .next()
            .unwrap()
            .contains("word-for-word"),
        "{report}"
    );
    assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 4);

    assert_eq!(
        scratch.run(&["verify", "out", "--json"]).exits(0).lines()[0]["skipped"],
        serde_json::json!([])
    );
    scratch.run(&["verify", "out", "--strict"]).exits(1);
    fs::remove_dir_all(scratch.path("home")).unwrap();
    assert!(
        scratch
            .run(&["verify", "out"])
            .exits(0)
            .out
            .contains("the store lacks")
    );
    scratch.write("out/research-report.md", report.replacen("212", "312", 1));
    assert!(
        scratch
            .run(&["verify", "out"])
            .exits(1)
            .out
            .contains("fault: research-report.md")
    );
}

#[test]
fn a_finished_run_is_replaced_only_by_force() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch
            .run(&run_with(&["--yes", "--json", "--strict"]))
            .exits(1)
            .lines()[0]["status"],
        "contested"
    );
    scratch.run(&run_with(&["--yes"])).refuses_for("--force");
    scratch
        .run(&run_with(&["--yes", "--force", "--lang", "zh"]))
        .exits(0);
    assert!(scratch.read("out/research-report.md").contains("摘要"));
    assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 4);
}

#[test]
fn with_no_terminal_the_plan_waits_and_the_edited_plan_is_what_runs() {
    let scratch = Scratch::new();
    let ran = scratch.run(&RUN).exits(3);
    assert!(
        ran.out
            .contains("deep-research run --plan out/research-plan.md --out out --offline"),
        "{}",
        ran.out
    );
    assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 1);
    let (plan, run_plan) = (
        scratch.read("out/research-plan.md"),
        ["run", "--plan", "out/research-plan.md", "--out", "out"],
    );

    let broken = plan.replacen("factual", "factuel", 1);
    let line = broken
        .lines()
        .position(|line| line.contains("factuel"))
        .unwrap()
        + 1;
    scratch.write("out/research-plan.md", broken);
    scratch.run(&run_plan).refuses_for(&format!("line {line}"));

    let edited = plan
        .replacen(
            "\n### sq2",
            "\n### How many wading birds winter in Varnhaven Bay?\n\n### sq2",
            1,
        )
        .replace('\n', "\r\n");
    scratch.write("out/research-plan.md", &edited);
    scratch
        .run(&run_with(&["--yes"]))
        .refuses_for("has been edited");
    scratch.run(&run_plan).exits(0);
    assert!(
        scratch
            .read("out/research-report.md")
            .contains("fallen by 18 percent")
    );
    assert_eq!(scratch.read("out/research-plan.md"), edited);
    scratch.run(&["verify", "out"]).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn at_a_terminal_the_plan_is_cancelled_or_edited_and_approved() {
    let scratch = Scratch::new();
    let line = shlex::try_join(
        [env!("CARGO_BIN_EXE_deep-research")]
            .into_iter()
            .chain(run_with(&["--offline"])),
    )
    .unwrap();
    let type_in = |keys: &str| {
        let mut terminal = std::process::Command::new("script");
        terminal
            .args(["-qec", &line, "/dev/null"])
            .current_dir(&scratch.0);
        terminal
            .env("DEEP_RESEARCH_HOME", scratch.path("home"))
            .env("HF_HOME", scratch.path("models"));
        Ran::of(
            terminal.env("VISUAL", "sed -i s/background/backstory/"),
            keys.as_bytes(),
        )
    };
    type_in("what?\nc\n").exits(3);
    assert!(!scratch.path("out/research-report.md").exists());
    type_in("e\nA\n").exits(0);
    assert!(scratch.read("out/research-plan.md").contains("backstory"));
    scratch.run(&["verify", "out"]).exits(0);
}

#[test]
fn resume_completes_an_interrupted_publish() {
    let scratch = Scratch::new();
    scratch.run(&["resume"]).refuses_for("no interrupted run");
    fs::create_dir_all(scratch.path("out/.research-report.md.staged")).unwrap();
    assert!(
        scratch
            .run(&run_with(&["--yes"]))
            .exits(2)
            .err
            .contains("deep-research resume 1")
    );
    fs::remove_dir(scratch.path("out/.research-report.md.staged")).unwrap();
    scratch.run(&["resume"]).exits(0);
    scratch.run(&["verify", "out"]).exits(0);
    scratch.run(&["resume", "7"]).refuses_for("no run 7");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_resumed_run_needs_the_registry_that_it_began_with() {
    let (scratch, hub) = (Scratch::new(), MockServer::start().await);
    scratch.write("ours.toml", "[[entry]]\nhost = \"port.example\"\ntier = 1");
    scratch.write(
        "a.jsonl",
        r#"{"url": "https://port.example/a", "text": "The pier closed in May."}"#,
    );
    fs::create_dir_all(scratch.path(".research-report.md.staged")).unwrap();
    scratch
        .run(&[
            "run",
            "When was the pier closed?",
            "--corpus",
            "a.jsonl",
            "--registry",
            "ours.toml",
            "-y",
        ])
        .exits(2);
    fs::remove_file(scratch.path("ours.toml")).unwrap();
    let resume = || {
        Ran::of(
            scratch
                .command(&["resume"])
                .env("HF_HOME", scratch.path("models"))
                .env("HF_ENDPOINT", hub.uri()),
            b"",
        )
    };
    resume().refuses_for("ours.toml");
    assert!(hub.received_requests().await.unwrap().is_empty());
}

#[test]
fn a_run_never_cites_the_files_of_a_run() {
    let scratch = Scratch::new();
    scratch.write("pier.txt", "The north pier closed in May.");
    for _ in 0..2 {
        scratch
            .run(&[
                "run",
                "When was the north pier closed?",
                "--corpus",
                ".",
                "-y",
                "--force",
            ])
            .exits(0);
        let urls: Vec<_> = scratch
            .json("research-sources.json")
            .into_iter()
            .map(|source| source["url"].clone())
            .collect();
        assert_eq!(urls, ["corpus:pier.txt"]);
    }
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    let scratch = Scratch::new();
    for (args, status) in [(&RUN[..], 3), (&["grade", "nature.com"], 0)] {
        let (_, closed) = std::io::pipe()
            .map(|(reader, writer)| (drop(reader), writer))
            .unwrap();
        let ran = scratch
            .command(args)
            .arg("--offline")
            .stdin(std::process::Stdio::null())
            .stdout(closed)
            .status();
        assert_eq!(ran.unwrap().code(), Some(status));
    }
}

#[test]
fn bad_input_gets_one_line_and_leaves_nothing() {
    let scratch = Scratch::new();
    scratch.write("file", "");
    let long = "why ".repeat(2_001);
    for (args, cause) in [
        (&["run", " ", "--corpus", SAMPLE][..], "empty"),
        (&["run", &long, "--corpus", SAMPLE], "limits.question_chars"),
        (&["run", "--corpus", SAMPLE], "QUESTION"),
        (&["run", "Why?"], "--corpus"),
        (&["run", "Why?", "--corpus", "nowhere"], "nowhere"),
        (
            &["run", "Why?", "--corpus", SAMPLE, "--out", "file/out"],
            "cannot write",
        ),
        (
            &["run", "Why?", "--corpus", SAMPLE, "--lang", "xx"],
            "en, zh",
        ),
        (
            &["run", "Why?", "--corpus", SAMPLE, "--since", "03/04/2024"],
            "03/04/2024",
        ),
        (
            &["run", "Why?", "--corpus", SAMPLE, "--corpus-tier", "5"],
            "--corpus-tier",
        ),
        (
            &["run", "Why?", "--corpus", SAMPLE, "--domains", "not a host"],
            "not a host",
        ),
        (&["run", "--plan", "nowhere.md"], "nowhere.md"),
    ] {
        scratch.run(&[args, &["--yes"]].concat()).refuses_for(cause);
        assert!(!scratch.path("research-plan.md").exists(), "{args:?}");
    }
}

#[test]
fn a_broken_line_is_named_and_an_unanswered_question_is_no_error() {
    let scratch = Scratch::new();
    scratch.write(
        "notes.jsonl",
        "{\"text\": \"The pier closed in May.\"}\n{\"text\": \n",
    );
    let ran = scratch
        .run(&[
            "run",
            "Who wrote Middlemarch?",
            "--corpus",
            "notes.jsonl",
            "--yes",
            "--json",
        ])
        .exits(0);
    assert_eq!(ran.lines()[0]["status"], "nothing_found");
    assert!(ran.err.contains("notes.jsonl#L2"), "{}", ran.err);
    assert!(scratch.json("research-evidence.json").is_empty());
    scratch.run(&["verify"]).exits(0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_hub_is_asked_only_after_approval_and_never_offline() {
    let (scratch, hub) = (Scratch::new(), MockServer::start().await);
    Mock::given(any())
        .respond_with(ResponseTemplate::new(404))
        .mount(&hub)
        .await;
    let run = |flags| {
        Ran::of(
            scratch
                .command(&run_with(flags))
                .env("HF_HOME", scratch.path("models"))
                .env("HF_ENDPOINT", hub.uri()),
            b"",
        )
    };
    run(&[]).exits(3);
    run(&["--yes", "--offline"]).exits(0);
    assert!(hub.received_requests().await.unwrap().is_empty());
    assert!(
        run(&["--yes", "--force"])
            .exits(0)
            .err
            .contains("word-for-word")
    );
    assert!(!hub.received_requests().await.unwrap().is_empty());
}

#[test]
fn a_file_of_questions_is_planned_then_run_with_a_folder_for_each() {
    let scratch = Scratch::new();
    scratch.write(
        "asked.txt",
        format!("\u{FEFF}{QUESTION}\r\n\r\nWho lent the money for the lagoon?\r\n"),
    );
    let run = |flags: &[&str]| {
        scratch.run(
            &[
                &[
                    "run",
                    "--questions",
                    "asked.txt",
                    "--corpus",
                    SAMPLE,
                    "--length",
                    "short",
                    "--json",
                ],
                flags,
            ]
            .concat(),
        )
    };
    assert_eq!(run(&[]).exits(3).lines().len(), 2);
    scratch.write(
        "002/research-plan.md",
        scratch
            .read("002/research-plan.md")
            .replace("Language: en", "Language: fr"),
    );
    assert_eq!(run(&["--yes"]).exits(0).lines().len(), 2);
    assert!(
        scratch
            .read("002/research-report.md")
            .contains("Méthodologie")
    );
    scratch.run(&["verify", "001"]).exits(0);
    assert!(run(&["--yes"]).exits(0).out.is_empty());

    scratch.write("asked.txt", "Why did the pier close?");
    assert!(run(&["--yes"]).exits(2).out.contains("another question"));
    scratch.write("asked.txt", "{\"id\": \"../up\", \"question\": \"Why?\"}");
    run(&[]).refuses_for("names a folder");
}
