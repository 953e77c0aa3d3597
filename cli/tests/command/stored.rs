//! What each release stored, which every later one must open. Never edit a `tests/format-*` folder.

use std::fs;
use std::path::Path;

use admiralty_tests::Trouble;
use serde_json::json;

use crate::Scratch;
use crate::online::Online;
use crate::serve::{SERVE, Server, path_of};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1");
/// The folder that the fixture's plans and records name.
const MADE_IN: &str = "/tmp/format-1";
const QUESTION: &str = "When did the Velm bridge open?";
const ANSWER: &str = "The Velm bridge opened in 1982.";

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = to.join(entry.file_name());
        match entry.path() {
            from if from.is_dir() => copy(&from, &to),
            from => drop(fs::copy(from, to).unwrap()),
        }
    }
}

/// Copies the fixture in, and points its records at the copy.
fn unpack(scratch: &Scratch) {
    copy(Path::new(FIXTURE), scratch.0.path());
    let store = rusqlite::Connection::open(scratch.path("home/store.sqlite")).unwrap();
    for statement in [
        "UPDATE runs SET record = replace(record, ?1, ?2)",
        "UPDATE records SET text = replace(text, ?1, ?2)",
    ] {
        let here = scratch.0.path().to_str().unwrap();
        store.execute(statement, [MADE_IN, here]).unwrap();
    }
}

fn unpacked() -> Scratch {
    let scratch = Scratch::new();
    unpack(&scratch);
    scratch
}

#[test]
fn a_finished_run_is_listed_verified_against_its_snapshots_and_exported() {
    let scratch = unpacked();
    assert_eq!(
        scratch
            .run(&["runs", "list", "--json"])
            .exits(0)
            .lines()
            .len(),
        3
    );
    assert!(
        scratch
            .run(&["runs", "show", "1"])
            .exits(0)
            .out
            .contains(QUESTION)
    );
    let verified = scratch.run(&["verify", "finished"]).exits(0);
    assert!(!verified.out.contains("skipped"), "{}", verified.out);
    scratch
        .run(&["export", "finished", "--format", "html"])
        .exits(0);
    assert!(
        scratch
            .read("finished/research-report.html")
            .contains(ANSWER)
    );
}

#[test]
fn a_finished_run_can_be_followed_up() {
    let scratch = unpacked();
    fs::create_dir(scratch.path("later")).unwrap();
    scratch.write(
        "later/toll.md",
        "The Velm bridge took its first toll in 1984.",
    );
    scratch
        .run(&[
            "run",
            QUESTION,
            "--follow-up",
            "1",
            "--corpus",
            "later",
            "--yes",
        ])
        .exits(0);
    assert!(scratch.read("research-report.md").contains(ANSWER));
}

#[test]
fn a_plan_runs() {
    let scratch = unpacked();
    let plan = scratch.read("finished/research-plan.md");
    scratch.write(
        "plan.md",
        plan.replace(MADE_IN, scratch.0.path().to_str().unwrap()),
    );
    scratch.run(&["run", "--plan", "plan.md", "--yes"]).exits(0);
    assert_eq!(
        scratch.json("research-evidence.json")[0]["claim_text"],
        ANSWER
    );
}

#[test]
fn a_config_with_every_key_is_read_and_a_schedule_is_listed() {
    let listed = unpacked().run(&["schedule", "list", "--json", "--config", "every-key.toml"]);
    let schedules = listed.exits(0).lines();
    assert_eq!(
        (&schedules[0]["topic"], &schedules[0]["cron"]),
        (&json!(QUESTION), &json!("0 8 * * *"))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_interrupted_run_goes_on_from_its_checkpoints() {
    let online = Online::new(Trouble::None).await;
    unpack(&online.scratch);
    online.guarded(&["resume", "2"]).exits(0);
    online.guarded(&["verify", "interrupted"]).exits(0);
    assert!(
        !online
            .scratch
            .json("interrupted/research-evidence.json")
            .is_empty()
    );
    let first_search = format!("\"query\":\"{}\"", admiralty_tests::QUESTION);
    let requests = online.web.requests().await;
    let searches = requests
        .iter()
        .filter(|request| request.url.path() == "/search");
    assert!(
        !searches
            .map(|search| String::from_utf8_lossy(&search.body))
            .any(|body| body.contains(&first_search))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_has_its_finished_task_and_runs_the_one_that_awaited_approval() {
    let online = Online::new(Trouble::None).await;
    unpack(&online.scratch);
    let server = Server::start(online.command(&SERVE).args(["--corpus", "notes"]));
    let (_, tasks) = server.get("/research").await;
    let with_status = |status: &str| {
        let mut tasks = tasks.as_array().unwrap().iter();
        path_of(tasks.find(|task| task["status"] == status).unwrap())
    };
    let waiting = with_status("awaiting_approval");
    assert!(
        server
            .post(&format!("{waiting}/approve"), json!({}))
            .await
            .0
            < 300
    );
    server.events(&waiting, 0).await;
    for path in [with_status("completed"), waiting] {
        let (_, task) = server.get(&path).await;
        assert!(task["report"].as_str().unwrap().contains(ANSWER), "{task}");
    }
}

#[test]
fn reports_of_format_2_verify_and_export() {
    for name in ["quoted", "written"] {
        let scratch = Scratch::new();
        copy(
            &Path::new(FIXTURE).with_file_name("format-2").join(name),
            scratch.0.path(),
        );
        scratch.run(&["verify"]).exits(0);
        scratch.run(&["export", "--format", "html"]).exits(0);
        assert!(
            scratch
                .read("research-report.html")
                .contains("212 gigawatt-hours")
        );
    }
}
