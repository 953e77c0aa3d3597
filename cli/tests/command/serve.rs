//! The HTTP API.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use admiralty_tests::Trouble;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::online::Online;
use crate::{QUESTION, SAMPLE, Scratch};

pub(crate) const SERVE: [&str; 4] = ["serve", "--port", "0", "--json"];

pub(crate) struct Server(Child, String);

impl Server {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self(
            child,
            serde_json::from_str::<Value>(&line).unwrap()["url"]
                .as_str()
                .unwrap()
                .to_owned(),
        )
    }

    fn on_the_sample(scratch: &Scratch, flags: &[&str]) -> Self {
        Self::start(
            scratch
                .command(&SERVE)
                .args(["--offline", "--corpus", SAMPLE])
                .args(flags)
                .env("HF_HOME", scratch.path("models")),
        )
    }

    fn to(&self, method: Method, path: &str) -> RequestBuilder {
        reqwest::Client::builder()
            .no_proxy()
            .build()
            .unwrap()
            .request(method, format!("{}{path}", self.1))
    }

    pub(crate) async fn get(&self, path: &str) -> (u16, Value) {
        answer(self.to(Method::GET, path)).await
    }

    pub(crate) async fn post(&self, path: &str, body: Value) -> (u16, Value) {
        answer(self.to(Method::POST, path).json(&body)).await
    }

    pub(crate) async fn events(&self, task: &str, after: usize) -> String {
        self.to(Method::GET, &format!("{task}/events"))
            .header("last-event-id", after)
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

async fn answer(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (
        response.status().as_u16(),
        response.json().await.unwrap_or_default(),
    )
}

pub(crate) fn path_of(task: &Value) -> String {
    format!("/research/{}", task["task_id"].as_str().unwrap())
}

#[tokio::test]
async fn a_plan_waits_through_a_restart_and_runs_as_edited_but_for_what_is_the_servers() {
    let scratch = Scratch::new();
    let (_, task) = Server::on_the_sample(&scratch, &[])
        .post(
            "/research",
            json!({"topic": QUESTION, "length": "short", "review_plan": true}),
        )
        .await;
    assert_eq!(task["status"], "awaiting_approval");
    let (server, path, plan) = (
        Server::on_the_sample(&scratch, &[]),
        path_of(&task),
        task["plan"].as_str().unwrap(),
    );
    for (line, edit) in [
        ("- Corpus: ", "- Corpus: home\n- Corpus: "),
        ("- Model: none", "- Model: opus"),
        ("- Length: short", "- Length: long"),
    ] {
        assert_eq!(
            server
                .post(
                    &format!("{path}/approve"),
                    json!({"plan": plan.replace(line, edit)})
                )
                .await
                .0,
            422,
            "{edit}"
        );
    }
    let edited = plan.replace("- Language: en", "- Language: de");
    assert_eq!(
        server
            .post(&format!("{path}/approve"), json!({"plan": edited}))
            .await
            .0,
        200
    );
    let events = server.events(&path, 0).await;
    assert!(
        events.contains("\"sub_question\":\"sq1\"") && events.contains("\"completed\""),
        "{events}"
    );
    let resumed = server.events(&path, 2).await;
    assert!(
        events.ends_with(&resumed) && resumed.contains("id: 3\n") && !resumed.contains("id: 2\n")
    );

    let (_, task) = server.get(&path).await;
    assert!(
        task["report"].as_str().unwrap().contains("Quellen")
            && task["completed_at"].is_string()
            && task["log"][0]["node"] == "plan"
    );
    assert!(
        server
            .get(&format!("{path}/artifacts/research-evidence.json"))
            .await
            .1
            .is_array()
    );
    let (_, next) = server
        .post(
            "/research",
            json!({"topic": QUESTION, "length": "short", "follow_up": task["task_id"]}),
        )
        .await;
    assert!(
        next["report"]
            .as_str()
            .unwrap()
            .contains("What has changed")
    );
    assert_eq!(
        server.post(&format!("{path}/cancel"), Value::Null).await.0,
        409
    );
    assert_eq!(answer(server.to(Method::DELETE, &path)).await.0, 204);
    assert_eq!(
        (
            server.get(&path).await.0,
            server.get("/research").await.1.as_array().unwrap().len()
        ),
        (404, 1)
    );
}

#[tokio::test]
async fn the_queue_is_bounded_and_a_killed_servers_tasks_go_on() {
    let online = Online::new(Trouble::Slow(Duration::from_mins(5))).await;
    online.scratch.write("config.toml", "");
    let start = || {
        Server::start(
            online
                .command(&SERVE)
                .args(["--queue", "2", "--search", "tavily"]),
        )
    };
    let (server, ask) = (
        start(),
        json!({"topic": admiralty_tests::QUESTION, "length": "short"}),
    );
    let (kept, dropped) = (
        server.post("/research/async", ask.clone()).await.1,
        server.post("/research/async", ask.clone()).await.1,
    );
    assert_eq!(server.post("/research/async", ask.clone()).await.0, 429);
    assert_eq!(
        server
            .post(&format!("{}/cancel", path_of(&dropped)), Value::Null)
            .await
            .1["status"],
        "cancelled"
    );
    while online.calls_to("/search").await == 0 {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    drop(server);
    online.web.set(Trouble::Down);
    let (server, path) = (start(), path_of(&kept));
    assert!(server.events(&path, 0).await.contains("\"failed\""));
    drop(server);
    online.web.set(Trouble::None);
    let server = start();
    server.post(&format!("{path}/retry"), Value::Null).await;
    server.events(&path, 0).await;
    let history = server.get("/research").await.1;
    assert_eq!(
        [&history[0]["status"], &history[1]["status"]],
        ["cancelled", "completed"]
    );
}

#[tokio::test]
async fn bad_requests_get_their_cause_and_strangers_get_nothing() {
    let scratch = Scratch::new();
    let server = Server::on_the_sample(&scratch, &[]);
    let ask = |body: Value| server.to(Method::POST, "/research").json(&body);
    for (request, status, cause) in [
        (ask(json!({"topic": " "})), 422, "empty"),
        (
            ask(json!({"topic": "Why?", "corpus": "/etc"})),
            422,
            "unknown field `corpus`",
        ),
        (
            ask(json!({"topic": "Why?", "language": "xx"})),
            422,
            "language",
        ),
        (
            ask(json!({"topic": "a".repeat(1_000_100)})),
            413,
            "limits.request_bytes",
        ),
        (
            server.to(Method::POST, "/research").body("topic=x"),
            415,
            "Content-Type",
        ),
        (
            server.to(Method::POST, "/audit").body("Nothing is cited."),
            422,
            "no citations",
        ),
        (
            server.to(Method::GET, "/research/..%2F..%2Fx/artifacts/store.sqlite"),
            404,
            "artifacts",
        ),
        (
            server
                .to(Method::GET, "/research")
                .header("host", "rebound.example"),
            403,
            "Host",
        ),
        (
            ask(json!({"topic": "Why?"})).header("origin", "https://other.example"),
            403,
            "Origin",
        ),
    ] {
        let (given, body) = answer(request).await;
        assert!(
            given == status && body["error"].as_str().unwrap().contains(cause),
            "{given} {body}"
        );
    }
    scratch
        .run(&["serve", "--host", "0.0.0.0"])
        .refuses_for("needs a token");

    let server = Server::on_the_sample(&scratch, &["--token", "s3cret"]);
    let get = |path| server.to(Method::GET, path);
    for (request, status) in [
        (get("/health"), 200),
        (get("/"), 401),
        (get("/openapi.json").bearer_auth("s3cre"), 401),
        (get("/openapi.json").bearer_auth("s3cret"), 200),
        (get("/research").basic_auth("anyone", Some("s3cret")), 200),
    ] {
        assert_eq!(answer(request).await.0, status);
    }
}

#[test]
#[ignore = "needs schemathesis"]
fn no_request_that_the_document_suggests_gets_a_server_error() {
    let scratch = Scratch::new();
    scratch.write("note.md", "The Velm bridge opened in 1982.");
    let server = Server::start(
        scratch
            .command(&SERVE)
            .args(["--offline", "--corpus", "note.md"])
            .env("HF_HOME", scratch.path("models")),
    );
    let flags = [
        "--checks",
        "not_a_server_error",
        "--seed",
        "1",
        "--max-examples",
        "12",
        "--phases",
        "examples,fuzzing,stateful",
    ];
    let ran = Command::new("schemathesis")
        .args(["run", &format!("{}/openapi.json", server.1)])
        .args(flags)
        .current_dir(&scratch.0)
        .env("NO_PROXY", "*")
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stdout)
    );
}

#[tokio::test]
async fn a_task_that_keeps_ending_the_server_is_set_aside() {
    let online = Online::new(Trouble::Slow(Duration::from_mins(5))).await;
    online.scratch.write("config.toml", "");
    let start = || Server::start(online.command(&SERVE).args(["--search", "tavily"]));
    let mut server = start();
    let path = path_of(
        &server
            .post(
                "/research/async",
                json!({"topic": admiralty_tests::QUESTION}),
            )
            .await
            .1,
    );
    for _ in 0..3 {
        let calls = online.calls_to("/search").await;
        while online.calls_to("/search").await == calls {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        drop(server);
        tokio::time::sleep(Duration::from_millis(100)).await;
        server = start();
    }
    let (_, task) = server.get(&path).await;
    assert!(
        task["status"] == "failed" && task["error"].as_str().unwrap().contains("set aside"),
        "{task}"
    );
}

#[tokio::test]
async fn a_result_that_cannot_be_saved_is_reported_and_saved_once_it_can_be() {
    let scratch = Scratch::new();
    let server = Server::on_the_sample(&scratch, &[]);
    let store = rusqlite::Connection::open(scratch.path("home/store.sqlite")).unwrap();
    let refuse = |event| {
        format!(
            "CREATE TRIGGER full_{event} BEFORE {event} ON records WHEN NEW.text LIKE '%\"awaiting_approval\"%' BEGIN SELECT RAISE(ABORT, 'disk is full'); END;"
        )
    };
    store
        .execute_batch(&(refuse("INSERT") + &refuse("UPDATE")))
        .unwrap();
    let path = path_of(
        &server
            .post(
                "/research/async",
                json!({"topic": QUESTION, "review_plan": true}),
            )
            .await
            .1,
    );
    while !server.get(&path).await.1["error"]
        .as_str()
        .is_some_and(|error| error.contains("disk is full"))
    {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    store
        .execute_batch("DROP TRIGGER full_INSERT; DROP TRIGGER full_UPDATE")
        .unwrap();
    assert!(server.events(&path, 0).await.contains("awaiting_approval"));
}
