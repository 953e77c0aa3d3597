use std::fs;
use std::os::unix::fs::PermissionsExt;

use admiralty_core::retrieval::{Query, Retriever, Standing};
use admiralty_core::{Cost, PortError};
use admiralty_llm::{ClaudeCode, ClaudeSearch, LanguageModel, ModelSettings, Request};
use serde_json::json;

/// Notes its arguments, its input and what its folder holds, and prints the file `reply`.
const STAND_IN: &str = "#!/bin/sh\nhere=$(dirname \"$0\")\nprintf '[%s]' \"$@\" \"$(ls -A)\" \"$(cat)\" > \"$here/seen\"\ncat \"$here/reply\"\n";

#[tokio::test]
async fn claude_runs_in_an_empty_folder_with_no_tool_but_the_search_that_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    let claude = || {
        let mut settings = ModelSettings::default();
        settings.program = Some(file("claude"));
        ClaudeCode::new(&"claude-code:opus".parse().unwrap(), settings)
    };
    let request = Request::new("Count.", "$(touch x); --tools Bash", 50);
    assert!(matches!(
        claude().complete(&request).await,
        Err(PortError::Refused(_))
    ));

    fs::write(file("claude"), STAND_IN).unwrap();
    fs::set_permissions(file("claude"), fs::Permissions::from_mode(0o755)).unwrap();
    let urls = json!({"urls": ["https://a.example/1", "file:///etc/hosts"]});
    fs::write(
        file("reply"),
        json!({"is_error": false, "result": "", "structured_output": urls, "total_cost_usd": 0.25})
            .to_string(),
    )
    .unwrap();
    let reply = claude().complete(&request).await.unwrap();
    assert_eq!(
        (reply.text, reply.cost),
        (urls.to_string(), Some(Cost::dollars(0.25)))
    );
    let seen = fs::read_to_string(file("seen")).unwrap();
    assert!(
        seen.ends_with(
            "[--model][opus][--tools][][--system-prompt][Count.][][$(touch x); --tools Bash]"
        ),
        "{seen}"
    );

    let hits = ClaudeSearch::new(claude())
        .search(&Query::new("ferry", 5))
        .await
        .unwrap();
    assert_eq!(
        Vec::from_iter(hits.iter().map(|hit| (&*hit.document.url, hit.standing))),
        [("https://a.example/1", Standing::Lead)]
    );
    assert!(
        fs::read_to_string(file("seen"))
            .unwrap()
            .contains("[--tools][WebSearch][--allowedTools][WebSearch]")
    );

    let events =
        json!([{"type": "system"}, {"type": "result", "is_error": false, "result": "Two."}]);
    fs::write(file("reply"), events.to_string()).unwrap();
    assert_eq!(claude().complete(&request).await.unwrap().text, "Two.");

    for (result, kind) in [
        ("Not logged in · Please run /login", "Refused"),
        ("You've hit your limit", "Spent"),
        ("You are out of usage credits", "Spent"),
        ("Prompt is too long", "TooLong"),
    ] {
        fs::write(
            file("reply"),
            json!({"is_error": true, "result": result}).to_string(),
        )
        .unwrap();
        assert!(
            format!("{:?}", claude().complete(&request).await.unwrap_err()).starts_with(kind),
            "{result}"
        );
    }
}
