//! A bad day: damaged files, rival processes, and settings that other tools have left.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use admiralty_core::{RunId, RunStore};
use admiralty_store::Store;
use admiralty_tests::{Manner, MockLibrary, QUESTION, Trouble};
use serde_json::json;

use crate::language_models::with_model;
use crate::online::Online;
use crate::{Ran, Scratch};

const OLD: &str = "The Otter Point ferry is known for 40 seats.";
const RUN: [&str; 8] = [
    "run", QUESTION, "--corpus", "notes", "--length", "short", "--yes", "--force",
];

fn with_notes(scratch: &Scratch, text: &str) {
    fs::create_dir_all(scratch.path("notes")).unwrap();
    scratch.write("notes/ferry.md", text);
}

fn finished_run() -> Scratch {
    let scratch = Scratch::new();
    with_notes(
        &scratch,
        &format!("---\nauthor: Centers for Disease Control and Prevention\n---\n{OLD}"),
    );
    scratch.run(&RUN).exits(0);
    scratch
}

#[tokio::test]
async fn a_resumed_run_sees_the_documents_that_it_began_with() {
    let (online, model) = with_model(Manner::SpentAfter(2)).await;
    with_notes(&online.scratch, OLD);
    online
        .run(&[&RUN[..], &["--model", "openai:scripted"]].concat())
        .exits(2);
    with_notes(&online.scratch, &OLD.replace("40", "90"));
    assert!(
        online
            .run(&["search", "ferry", "--corpus", "notes"])
            .out
            .contains("90 seats")
    );
    model.set(Manner::Honest);
    online.run(&["resume"]).exits(0);
    let evidence = online.scratch.read("research-evidence.json");
    assert!(
        evidence.contains(OLD) && !evidence.contains("90 seats"),
        "{evidence}"
    );
}

#[tokio::test]
async fn a_run_that_is_alive_is_neither_resumed_nor_deleted() {
    let scratch = finished_run();
    let owner = Store::open(scratch.path("home"))
        .unwrap()
        .lock(RunId::new(1))
        .await
        .unwrap();
    for command in [&["resume", "1"][..], &["runs", "delete", "1"]] {
        assert!(
            scratch
                .run(command)
                .exits(2)
                .err
                .contains("under way in another process")
        );
    }
    drop(owner);
    scratch.run(&["runs", "delete", "1"]).exits(0);
}

#[test]
fn an_index_that_was_zeroed_is_built_again() {
    let scratch = finished_run();
    let index = fs::read_dir(scratch.path("home/indexes"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    for file in fs::read_dir(index.join("words"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let mut bytes = fs::read(&file).unwrap();
        let half = bytes.len() / 2 * usize::from(file.extension().is_some_and(|end| end != "json"));
        bytes[..half].fill(0);
        fs::write(file, bytes).unwrap();
    }
    assert!(
        scratch
            .run(&["search", "ferry", "--corpus", "notes"])
            .exits(0)
            .out
            .contains("40 seats")
    );
}

#[test]
fn verify_and_export_do_without_a_damaged_store() {
    let scratch = finished_run();
    scratch.write("home/store.sqlite", "rubbish ".repeat(999));
    assert!(
        scratch
            .run(&["verify"])
            .exits(0)
            .err
            .contains("saved texts were not used")
    );
    for (format, author) in [
        ("bibtex", "{{Centers for Disease Control and Prevention}}"),
        ("ris", "AU  - Centers for Disease Control and Prevention\r"),
    ] {
        scratch
            .run(&["export", ".", "--format", format, "-o", "sources"])
            .exits(0);
        assert!(scratch.read("sources").contains(author));
    }
}

#[test]
fn an_export_that_cannot_be_written_leaves_the_earlier_one() {
    let scratch = finished_run();
    scratch.write("good.html", "earlier");
    let (binary, mut shell) = (scratch.command(&[]), std::process::Command::new("sh"));
    // A limit on the size of files stands in for a full disk.
    shell
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 8; exec \"$0\" export . --format html -o good.html",
        ])
        .arg(binary.get_program());
    let ran = Ran::of(
        shell
            .current_dir(scratch.path(""))
            .env("DEEP_RESEARCH_HOME", scratch.path("other")),
        b"",
    )
    .exits(2);
    assert!(
        ran.err.contains("cannot write good.html") && scratch.read("good.html") == "earlier",
        "{}",
        ran.err
    );
}

#[test]
fn folders_that_link_to_one_another_are_each_read_once_by_their_own_path() {
    let scratch = Scratch::new();
    for from in 0..8 {
        fs::create_dir_all(scratch.path(&format!("notes/{from}"))).unwrap();
        (0..8).for_each(|to| {
            symlink(
                format!("../{to}"),
                scratch.path(&format!("notes/{from}/to-{to}")),
            )
            .unwrap()
        });
    }
    scratch.write("notes/7/ferry.md", OLD);
    let found = scratch
        .run(&["search", "ferry", "--corpus", "notes", "--json"])
        .lines();
    assert_eq!(found[0]["results"][0]["url"], "corpus:7/ferry.md");
}

#[test]
fn a_huge_plan_or_registry_is_refused() {
    let scratch = Scratch::new();
    fs::File::create(scratch.path("huge"))
        .unwrap()
        .set_len(3 << 30)
        .unwrap();
    scratch
        .run(&["run", "--plan", "huge"])
        .refuses_for("file_bytes");
    scratch
        .run(&["grade", "a.example", "--registry", "huge"])
        .refuses_for("file_bytes");
}

#[test]
fn no_control_character_of_a_source_reaches_the_terminal() {
    let scratch = Scratch::new();
    scratch.write(
        "notes.jsonl",
        json!({"title": "Fer\u{202E}ry", "text": "The ferry \u{9B}2J runs."}).to_string(),
    );
    for flags in [&[][..], &["--json"]] {
        let out = scratch
            .run(&[&["search", "ferry", "--corpus", "notes.jsonl"], flags].concat())
            .out;
        assert!(
            out.contains("runs") && !out.contains(['\u{202E}', '\u{9B}']),
            "{out}"
        );
    }
}

#[tokio::test]
async fn the_variables_of_ollama_and_the_model_hub_are_read() {
    let (mut online, model) = with_model(Manner::BadKey).await;
    online.variables = vec![(
        "OLLAMA_HOST",
        model.url().replace("http://", "").replace("/v1", ""),
    )];
    online.run(&["doctor", "--model", "ollama:m"]).exits(1);
    assert_eq!(model.requests().await.len(), 1);

    let calls_of_doctor = online.calls_to("/").await;
    let scratch = Scratch::new();
    with_notes(&scratch, OLD);
    let mut command = scratch.command(&RUN);
    command
        .env("HF_HUB_CACHE", scratch.path("empty"))
        .env("HF_HUB_OFFLINE", "1")
        .env("HF_ENDPOINT", online.web.url());
    assert!(
        Ran::of(&mut command, b"")
            .exits(0)
            .err
            .contains("downloads are off")
    );
    assert_eq!(online.calls_to("/").await, calls_of_doctor);
}

#[test]
fn claude_is_not_given_the_api_key() {
    let scratch = Scratch::new();
    scratch.write(
        "claude",
        "#!/bin/sh\necho \"[$ANTHROPIC_API_KEY]\" > \"${0%/*}/seen\"\necho 'Not logged in'\n",
    );
    fs::set_permissions(scratch.path("claude"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = scratch.command(&["doctor", "--model", "claude-code:opus"]);
    Ran::of(
        command
            .env("PATH", scratch.path(""))
            .env("ANTHROPIC_API_KEY", "sk-made-up"),
        b"",
    )
    .exits(1);
    assert_eq!(scratch.read("seen"), "[]\n");
}

#[tokio::test]
async fn a_model_that_never_helped_is_not_said_to_have_been_used_or_to_be_free() {
    let (online, _model) = with_model(Manner::Rambler).await;
    with_notes(&online.scratch, OLD);
    online
        .run(&[&RUN[..], &["--model", "openai:scripted"]].concat())
        .exits(0);
    let report = online.scratch.read("research-report.md");
    assert!(
        report.contains("none of its replies could be used") && !report.contains("$0"),
        "{report}"
    );
}

#[tokio::test]
#[ignore = "may wait a minute for its turn at a mock of Wikipedia"]
async fn a_short_run_with_no_key_and_no_contact_waits_under_two_minutes() {
    let (mut online, library) = (
        Online::new(Trouble::None).await,
        MockLibrary::start(admiralty_tests::Ailment::None).await,
    );
    online.key = "";
    let names = [
        "OPENALEX_BASE_URL",
        "ARXIV_BASE_URL",
        "EUROPE_PMC_BASE_URL",
        "SEMANTIC_SCHOLAR_BASE_URL",
        "CROSSREF_BASE_URL",
    ];
    online.variables = names
        .into_iter()
        .zip(MockLibrary::SERVICES.map(|name| library.url(name)))
        .collect();
    online
        .variables
        .push(("DEEP_RESEARCH_CONTACT", String::new()));
    online.research(&["--length", "short"]).exits(0);
    assert!(
        online
            .scratch
            .read("research-plan.md")
            .replace('\\', "")
            .contains("set DEEP_RESEARCH_CONTACT")
    );
    let seconds = [
        (online.calls_to("/w/api.php").await - 1) / 10 * 60,
        library.requests("arxiv").await.len() * 3,
        library.requests("crossref").await.len(),
    ];
    assert!(seconds.iter().sum::<usize>() < 120, "{seconds:?}");
}
