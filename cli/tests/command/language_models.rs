//! Runs with a scripted language model.

use admiralty_tests::{ADVICE, INVENTED, Manner, MockModel, QUESTION, Trouble};

use crate::online::Online;

const MODEL_KEY: &str = "sk-mock-77c1e0";
const MODEL: [&str; 2] = ["--model", "openai:scripted"];

pub(crate) async fn with_model(manner: Manner) -> (Online, MockModel) {
    let (mut online, model) = (
        Online::new(Trouble::None).await,
        MockModel::start(manner).await,
    );
    online.variables = vec![
        ("OPENAI_BASE_URL", model.url()),
        ("OPENAI_API_KEY", MODEL_KEY.into()),
    ];
    (online, model)
}

#[tokio::test]
async fn a_standard_run_is_planned_drafted_and_written_by_the_model_and_verifies() {
    let (online, model) = with_model(Manner::Honest).await;
    online
        .run(
            &[
                &[
                    "run",
                    QUESTION,
                    "--instructions",
                    "For pilots.",
                    "--rerank-by-model",
                ],
                &MODEL[..],
            ]
            .concat(),
        )
        .exits(3);
    assert_eq!(
        (model.requests().await.len(), online.calls_to("/").await),
        (1, 0)
    );
    assert!(
        online
            .scratch
            .read("research-plan.md")
            .contains("Otter Point ferry: began running?")
    );

    online
        .run(&["run", "--plan", "research-plan.md", "-o", "copies/ferry.md"])
        .exits(0);
    assert!(online.confirmed() > 5);
    let report = online.scratch.read("research-report.md");
    for words in [ADVICE, "openai:scripted", "unknown"] {
        assert!(report.contains(words), "{words}\n{report}");
    }
    assert!(!report.contains("fell back"), "{report}");
    assert_eq!(report, online.scratch.read("copies/ferry.md"));
    for request in model.requests().await {
        assert_eq!(
            request.contains("For pilots."),
            request.contains("You write research")
        );
    }
    online.assert_no_file_holds(MODEL_KEY);
}

#[tokio::test]
async fn nothing_invented_is_published_whether_the_model_lies_rambles_loops_or_stalls() {
    for manner in [
        Manner::Liar,
        Manner::Rambler,
        Manner::Silent,
        Manner::Looper,
        Manner::Staller,
    ] {
        let (mut online, _model) = with_model(manner).await;
        online
            .variables
            .push(("JUDGE_MODEL", "openai:second".into()));
        if manner == Manner::Staller {
            online
                .scratch
                .write("config.toml", "[services.openai]\ntimeout_seconds = 1\n");
        }
        online
            .research(&[&["--length", "short", "--rigor", "critical"], &MODEL[..]].concat())
            .exits(0);
        assert!(online.confirmed() > 0, "{manner:?}");
        let published = online.scratch.read("research-report.md")
            + &online.scratch.read("research-evidence.json");
        for lie in [INVENTED, "zorblax", "7,319", "sank"] {
            assert!(!published.contains(lie), "{manner:?}: {lie}\n{published}");
        }
        assert!(
            matches!(manner, Manner::Liar | Manner::Looper) || published.contains("to the rules"),
            "{published}"
        );
    }
}

#[tokio::test]
async fn a_bad_key_stops_the_run_before_any_search_even_if_another_model_plans() {
    let (mut online, _model) = with_model(Manner::BadKey).await;
    online.research(&MODEL).refuses_for("OPENAI_API_KEY");
    online
        .variables
        .push(("WRITER_MODEL", "openai:scripted".into()));
    let ran = online.research(&[]).exits(2);
    assert!(
        ran.err.contains("refused the key") && !ran.err.contains(MODEL_KEY),
        "{}",
        ran.err
    );
    assert_eq!(online.calls_to("/search").await, 0);
    online
        .research(&["--model", "gpt"])
        .refuses_for("is not a model");
    online
        .research(&["--model", "deepseek:deepseek-flash"])
        .refuses_for("DEEPSEEK_API_KEY");
}

#[tokio::test]
async fn a_spent_quota_leaves_a_run_that_can_be_resumed() {
    let (online, model) = with_model(Manner::SpentAfter(3)).await;
    let ran = online
        .research(&[&["--length", "short"], &MODEL[..]].concat())
        .exits(2);
    assert!(
        ran.err.contains("quota") && ran.err.contains("resume 1"),
        "{}",
        ran.err
    );
    model.set(Manner::Honest);
    online.run(&["resume"]).exits(0);
    assert!(online.confirmed() > 0);
}

#[tokio::test]
async fn a_confidential_documents_words_reach_no_server_and_no_log() {
    const MARKER: &str = "Quillfeather";
    let (mut online, model) = with_model(Manner::Honest).await;
    online.variables.extend([
        ("JUDGE_MODEL", "openai:second".into()),
        ("EMBEDDING_MODEL", "openai:vectors".into()),
    ]);
    let text = format!(
        "---\ntitle: {MARKER} memo\npublished_date: {MARKER}\n---\nThe Otter Point ferry is known to belong to {MARKER} Holdings.\n"
    );
    online.scratch.write("memo.md", text);
    let flags = [
        "--confidential",
        "--corpus",
        "memo.md",
        "--search",
        "tavily",
        "--rerank-by-model",
    ];
    let ran = online.research(&[&flags[..], &MODEL].concat()).exits(0);
    online.run(&["verify"]).exits(0);
    assert!(
        online
            .scratch
            .read("research-report.md")
            .contains(&format!("{MARKER} Holdings"))
    );
    let searched = online
        .web
        .requests()
        .await
        .into_iter()
        .map(|request| format!("{} {}", request.url, String::from_utf8_lossy(&request.body)));
    let asked = model.requests().await;
    assert!(!asked.is_empty());
    for sent in searched.chain(asked).chain([ran.err]) {
        assert!(
            !sent.to_lowercase().contains(&MARKER.to_lowercase()),
            "{sent}"
        );
    }
}

#[tokio::test]
async fn a_key_alone_calls_no_model_and_earns_a_hint() {
    let (online, model) = with_model(Manner::Honest).await;
    assert!(
        online
            .run(&["run", QUESTION])
            .exits(3)
            .err
            .contains("--model openai:")
    );
    assert!(model.requests().await.is_empty());
}

#[tokio::test]
async fn a_dot_env_file_may_name_a_server_only_for_its_own_key() {
    let (mut online, model) = with_model(Manner::Honest).await;
    online.variables.remove(0);
    online.scratch.write(
        ".env",
        format!(
            "\u{FEFF}OPENAI_BASE_URL={}\r\nOPENAI_API_KEY=own\r\nPLANNER_MODEL=openai:a\r\n",
            model.url()
        ),
    );
    online
        .run(&["run", QUESTION])
        .refuses_for(".env gives openai a base URL");
    assert!(model.requests().await.is_empty());
    online.variables.clear();
    online.run(&["run", QUESTION]).exits(3);
    assert_eq!(model.requests().await.len(), 1);
}

#[tokio::test]
async fn a_task_file_gives_the_question_and_its_options_and_flags_beat_it() {
    let online = Online::new(Trouble::None).await;
    online.scratch.write("Task.JSON", format!("\u{FEFF}{{\"question\": \"{QUESTION}\", \"length\": \"short\", \"options\": {{\"lang\": \"fr\"}}}}"));
    online.run(&["run", "Task.JSON", "--lang", "de"]).exits(3);
    let plan = online.scratch.read("research-plan.md");
    assert!(
        [QUESTION, "Length: short", "Language: de"]
            .iter()
            .all(|line| plan.contains(line)),
        "{plan}"
    );
    online.scratch.write(
        "Task.JSON",
        "{\"question\": \"Why?\", \"lenght\": \"short\"}",
    );
    online
        .run(&["run", "Task.JSON"])
        .refuses_for("unknown field `lenght`");
    online
        .run(&["run", "missing.json"])
        .refuses_for("cannot read missing.json");
}

#[tokio::test]
async fn the_doctor_names_what_works_and_what_to_fix() {
    let (online, model) = with_model(Manner::Honest).await;
    let health = |name: &str| {
        let lines = online
            .run(&[&["doctor", "--json"], &MODEL[..]].concat())
            .lines();
        let line = lines.iter().find(|line| line["name"] == name).unwrap();
        format!("{} {}", line["health"].as_str().unwrap(), line["detail"])
    };
    assert!(health("tavily").starts_with("ok") && health("openai:scripted").starts_with("ok"));
    assert!(health("brave").contains("BRAVE_API_KEY"));
    model.set(Manner::BadKey);
    assert!(
        health("openai:scripted")
            .contains("failed \"openai:scripted refused the key in OPENAI_API_KEY")
    );
    online.run(&[&["doctor"], &MODEL[..]].concat()).exits(1);
}
