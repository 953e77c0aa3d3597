//! Runs on a real Temporal server, with workers in processes of their own.

use std::process::{Child, Stdio};
use std::sync::Arc;
use std::time::Duration;

use admiralty_core::{MemoryBlobs, Progress, Report, Stored};
use admiralty_pipeline::{Driver, Engine, Ports, Run, RunError};
use admiralty_tests::{DevServer, KEY, QUESTION, Trouble};
use admiralty_worker::{Cluster, State, TemporalDriver};
use serde_json::Value;

use crate::online::Online;

const SOURCES: [&str; 2] = ["--search", "tavily"];

struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

async fn cluster(trouble: Trouble) -> (Online, DevServer) {
    let online = Online::new(trouble).await;
    online
        .scratch
        .write("config.toml", "[steps_per_minute]\ntavily = 6000\n");
    let server = DevServer::start(Some(&online.scratch.path("temporal.sqlite")));
    (online, server)
}

/// It shares nothing with the others but the server and the shared store.
fn worker(online: &Online, server: &DevServer, name: &str) -> Worker {
    let mut command = online.command(&[
        "worker",
        "--temporal",
        &server.address(),
        "--shared-store",
        "home/shared",
        "--waiting-steps",
        "2",
    ]);
    Worker(
        command
            .env("DEEP_RESEARCH_HOME", online.scratch.path(name))
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    )
}

fn history(server: &DevServer) -> String {
    let listed: Value = serde_json::from_str(&server.ask(&["workflow", "list"]).unwrap()).unwrap();
    server
        .ask(&[
            "workflow",
            "show",
            "--workflow-id",
            listed[0]["execution"]["workflowId"].as_str().unwrap(),
        ])
        .unwrap()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs temporal"]
async fn two_workers_give_the_same_evidence_as_one_process_even_if_one_is_killed() {
    let (online, server) = cluster(Trouble::Slow(Duration::from_millis(200))).await;
    let flags = [&SOURCES[..], &["--length", "exhaustive"]].concat();
    online
        .research(&[&flags[..], &["--out", "alone"]].concat())
        .exits(0);
    let (calls, doomed, _spared) = (
        online.calls_to("/").await,
        worker(&online, &server, "a"),
        worker(&online, &server, "b"),
    );
    let mut run = online
        .command(
            &[
                &["run", QUESTION, "--yes", "--temporal", &server.address()],
                &flags[..],
            ]
            .concat(),
        )
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while online.calls_to("/").await < calls + 10 && run.try_wait().unwrap().is_none() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    drop(doomed);
    assert!(run.wait().unwrap().success());
    assert_eq!(
        online.scratch.read("research-evidence.json"),
        online.scratch.read("alone/research-evidence.json")
    );
    assert!(online.calls_to("/").await <= 2 * calls + 4);

    let history: Value = serde_json::from_str(&history(&server)).unwrap();
    let events = history["events"].as_array().unwrap();
    let payloads = events
        .iter()
        .flat_map(|event| event.as_object().unwrap().values())
        .flat_map(|attributes| [&attributes["input"], &attributes["result"]]);
    let decode = |payloads: &Value| {
        base64::Engine::decode(
            &base64::prelude::BASE64_STANDARD,
            payloads["payloads"][0]["data"].as_str()?,
        )
        .ok()
    };
    let payloads: Vec<_> = payloads
        .filter_map(decode)
        .map(|bytes| String::from_utf8(bytes).unwrap())
        .collect();
    let (largest, all) = (
        payloads.iter().map(String::len).max().unwrap(),
        payloads.concat(),
    );
    assert!(
        events.len() < 5_000 && largest < 100_000 && all.len() < 2_000_000,
        "{} events, {largest} and {} bytes",
        events.len(),
        all.len()
    );
    assert!(!all.contains("ferry") && !all.contains(KEY));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs temporal"]
async fn an_outage_stalls_a_run_until_it_is_resumed_and_a_rate_holds_across_workers() {
    let (online, server) = cluster(Trouble::Down).await;
    online
        .scratch
        .write("config.toml", "[steps_per_minute]\ntavily = 600\n");
    let _workers = ["a", "b"].map(|name| worker(&online, &server, name));
    let address = server.address();
    let ran = online
        .research(&[&SOURCES[..], &["--length", "short", "--temporal", &address]].concat())
        .exits(2);
    assert!(
        ran.err.contains("no source could be reached") && ran.err.contains("resume 1 --temporal"),
        "{}",
        ran.err
    );
    let queue = server
        .ask(&[
            "task-queue",
            "describe",
            "--legacy-mode",
            "--task-queue-type-legacy",
            "activity",
            "--task-queue",
            "admiralty-tavily",
        ])
        .unwrap();
    assert!(
        serde_json::from_str::<Value>(&queue).unwrap()["pollers"]
            .as_array()
            .unwrap()
            .iter()
            .all(|poller| poller["rate_per_second"] == 10.0),
        "{queue}"
    );

    online.web.set(Trouble::None);
    drop(_workers);
    let _fresh = worker(&online, &server, "c");
    online.run(&["resume", "--temporal", &address]).exits(0);
    assert!(online.confirmed() > 0 && !online.run(&["verify"]).out.contains("skipped"));
}

/// Restarts the server between a run's submission and its approval.
struct Hesitant(TemporalDriver, tokio::sync::Mutex<DevServer>);

#[async_trait::async_trait]
impl Driver for Hesitant {
    async fn drive(&self, run: Run, progress: &Progress) -> Result<Stored<Report>, RunError> {
        let remote = self.0.submit(run).await?;
        let standing = remote.standing().await?;
        assert_eq!(
            (standing.state, standing.steps_done),
            (State::AwaitingApproval, 0)
        );
        self.1.lock().await.restart();
        remote.approve().await?;
        Ok(remote.report(progress).await?)
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs temporal"]
async fn a_plan_awaits_approval_through_a_restart_of_the_server() {
    let (online, server) = cluster(Trouble::None).await;
    online
        .scratch
        .write("note.md", "The Velm bridge opened in 1982.");
    online
        .run(&[
            "run",
            "When did the Velm bridge open?",
            "--corpus",
            "note.md",
            "--length",
            "short",
            "--yes",
        ])
        .exits(0);
    let _workers = ["a", "b"].map(|name| worker(&online, &server, name));
    let cluster = Cluster::connect(
        &server.address(),
        online.scratch.path("home/shared").to_str().unwrap(),
    )
    .await
    .unwrap();
    let mut ports = Ports::default();
    ports.blobs = Arc::new(MemoryBlobs::default());
    let (driver, engine) = (
        Hesitant(cluster.driver(ports.blobs.clone()), server.into()),
        Engine::new(ports),
    );
    let approved = engine
        .approve_markdown(online.scratch.read("research-plan.md"))
        .unwrap();
    let report = engine.run_on(&driver, approved.clone()).await.unwrap();
    assert_eq!(
        admiralty_artifacts::Rendered::new(&report).evidence(),
        online.scratch.read("research-evidence.json")
    );

    let mut plan = approved.plan().clone();
    plan.corpora.paths = vec![online.scratch.path("unmounted")];
    let error = engine
        .run_on(&driver.0, engine.approve(plan).unwrap())
        .await
        .unwrap_err();
    assert!(
        error.to_string().contains("mount it at that path"),
        "{error}"
    );
}

#[tokio::test]
#[ignore = "needs the temporal program"]
async fn a_run_with_no_worker_says_so() {
    let (online, server) = cluster(Trouble::None).await;
    let mut command = online.command(&[
        "run",
        admiralty_tests::QUESTION,
        "--yes",
        "--temporal",
        &server.address(),
    ]);
    let mut child = command
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(child.stderr.take().unwrap()));
    assert!(lines.any(|line| line.unwrap().contains("no worker has answered")));
    child.kill().and_then(|()| child.wait()).unwrap();
}
