use admiralty_core::internal::meter;
use admiralty_core::{Budget, Cost, Embedder, PortError};
use admiralty_llm::{
    Ending, HttpEmbedder, HttpModel, LanguageModel, ModelSettings, Reply, Request,
};
use serde_json::{Value, json};
use wiremock::matchers::{any, body_string_contains};
use wiremock::{Mock, MockServer, ResponseTemplate};

const KEY: &str = "sk-mock-4471";

async fn serving(status: u16, body: impl ToString) -> MockServer {
    let server = MockServer::builder().start().await;
    Mock::given(any())
        .respond_with(ResponseTemplate::new(status).set_body_string(body.to_string()))
        .mount(&server)
        .await;
    server
}

fn settings(server: &MockServer) -> ModelSettings {
    let mut settings = ModelSettings::default();
    (settings.base_url, settings.key) = (Some(format!("{}/v1/", server.uri())), Some(KEY.into()));
    settings
}

fn model(name: &str, server: &MockServer) -> HttpModel {
    HttpModel::new(&name.parse().unwrap(), settings(server)).unwrap()
}

fn request() -> Request {
    let mut request = Request::new("Count.", "Ferries", 50);
    request.schema = Some(json!({"type": "object"}));
    request
}

async fn streamed(model: &HttpModel) -> Result<Reply, PortError> {
    let mut pieces = String::new();
    let reply = model
        .stream(&request(), &mut |piece| pieces += piece)
        .await?;
    assert_eq!(pieces, reply.text);
    Ok(reply)
}

fn openai_reply() -> Value {
    json!({"choices": [{"message": {"content": "né", "reasoning_content": "hm"}, "finish_reason": "length"}], "usage": {"prompt_tokens": 7, "completion_tokens": 3}})
}

#[tokio::test]
async fn each_provider_is_asked_in_its_own_words() {
    let anthropic = json!({
        "content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "né"}], "stop_reason": "max_tokens",
        "usage": {"input_tokens": 2, "cache_read_input_tokens": 5, "output_tokens": 3},
    });
    let ollama = json!({"message": {"content": "né", "thinking": "hm"}, "done": true, "done_reason": "length", "prompt_eval_count": 7, "eval_count": 3});
    for (name, reply, path, header, fields) in [
        (
            "openai:m",
            openai_reply(),
            "/v1/chat/completions",
            "authorization",
            json!({"/response_format/json_schema/strict": true, "/max_tokens": 50}),
        ),
        (
            "deepseek:m",
            openai_reply(),
            "/v1/chat/completions",
            "authorization",
            json!({"/response_format": {"type": "json_object"}}),
        ),
        (
            "anthropic:m",
            anthropic,
            "/v1/messages",
            "x-api-key",
            json!({"/output_config/format/type": "json_schema", "/system": "Count."}),
        ),
        (
            "ollama:m",
            ollama,
            "/api/chat",
            "authorization",
            json!({"/format/type": "object", "/options/num_ctx": 8192, "/truncate": false, "/think": false, "/stream": false}),
        ),
    ] {
        let server = serving(200, reply).await;
        let reply = model(name, &server).complete(&request()).await.unwrap();
        assert_eq!(
            (
                &*reply.text,
                reply.ending,
                reply.input_tokens,
                reply.output_tokens
            ),
            ("né", Ending::CutOff, Some(7), Some(3)),
            "{name}"
        );
        let sent = server.received_requests().await.unwrap().remove(0);
        let body: Value = sent.body_json().unwrap();
        assert!(
            sent.url.path() == path && sent.headers[header].to_str().unwrap().ends_with(KEY),
            "{name}"
        );
        assert!(body["model"] == "m" && body.get("temperature").is_none());
        assert_eq!(
            sent.headers
                .get("anthropic-version")
                .is_some_and(|version| version == "2026-10-21"),
            name == "anthropic:m"
        );
        for (pointer, value) in fields.as_object().unwrap() {
            assert_eq!(body.pointer(pointer), Some(value), "{name}");
        }
    }
}

#[tokio::test]
async fn a_stream_is_whole_only_once_the_model_has_said_why_it_ends() {
    for (name, start, end) in [
        (
            "openai:m",
            ": wait\r\n\r\ndata: {\"choices\":[{\"delta\":{\"content\":\"né\"}}]}\r\n\r\n",
            "data:{\"choices\":[{\"delta\":{\"content\":null},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n",
        ),
        (
            "anthropic:m",
            "event: content_block_delta\ndata: {\"delta\":{\"text\":\"né\"}}\n\n",
            "data: {\"delta\":{\"stop_reason\":\"end_turn\"}}\n\n",
        ),
        (
            "ollama:m",
            "{\"message\":{\"content\":\"né\"}}\n",
            "{\"done\":true}",
        ),
    ] {
        assert_eq!(
            streamed(&model(name, &serving(200, format!("{start}{end}")).await))
                .await
                .unwrap()
                .text,
            "né"
        );
        for broken in [
            start.to_owned(),
            format!("{start}data: {{\"error\":{{\"message\":\"overloaded\"}}}}\n\n{end}"),
        ] {
            assert!(
                matches!(
                    streamed(&model(name, &serving(200, broken).await)).await,
                    Err(PortError::Transient(_))
                ),
                "{name}"
            );
        }
    }
}

#[tokio::test]
async fn an_error_is_named_by_what_to_do_and_never_holds_the_key() {
    for (status, error, kind) in [
        (401, json!({"message": format!("Bad key {KEY}")}), "Refused"),
        (404, json!("model 'm' not found"), "Refused"),
        (400, json!({"message": "Model Not Exist"}), "Refused"),
        (429, json!({"code": "insufficient_quota"}), "Spent"),
        (
            429,
            json!({"details": {"error_code": "enforced_spend_limit_reached"}}),
            "Spent",
        ),
        (
            429,
            json!({"message": "Request too large for m on tokens per min"}),
            "TooLong",
        ),
        (
            400,
            json!({"type": "exceed_context_size_error", "code": 400}),
            "TooLong",
        ),
        (400, json!({"message": "prompt is too long"}), "TooLong"),
        (429, json!({"message": "Rate limit reached"}), "Throttled"),
        (529, json!({"type": "overloaded_error"}), "Transient"),
        (200, Value::Null, "Transient"),
        (400, json!({"message": "no"}), "Permanent"),
    ] {
        let server = serving(status, json!({"error": error})).await;
        let shown = format!(
            "{:?}",
            model("openai:m", &server)
                .complete(&request())
                .await
                .unwrap_err()
        );
        assert!(
            shown.starts_with(kind) && !shown.contains(KEY),
            "{error}: {shown}"
        );
    }
}

#[tokio::test]
async fn a_compatible_server_is_asked_for_no_more_than_it_takes() {
    let server = serving(200, openai_reply()).await;
    for (field, complaint) in [
        ("\"max_tokens\"", "Use 'max_completion_tokens' instead."),
        ("response_format", "response_format is not supported"),
    ] {
        let refusal =
            ResponseTemplate::new(400).set_body_json(json!({"error": {"message": complaint}}));
        Mock::given(body_string_contains(field))
            .respond_with(refusal)
            .with_priority(1)
            .mount(&server)
            .await;
    }
    let model = model("openai:m", &server);
    for _ in 0..2 {
        assert_eq!(model.complete(&request()).await.unwrap().text, "né");
    }
    let sent = server.received_requests().await.unwrap();
    assert!(
        sent.len() == 5
            && String::from_utf8_lossy(&sent[4].body).contains("json object of this schema")
    );
}

#[tokio::test]
async fn only_a_model_known_to_stay_on_this_machine_is_private_or_free() {
    let server = serving(200, "").await;
    for (name, is_private) in [
        ("ollama:m", true),
        ("ollama:m:120b-cloud", false),
        ("openai:m", false),
    ] {
        let model = model(name, &server);
        assert_eq!(
            (model.is_private(), model.cost(9, 9) == Cost::FREE),
            (is_private, is_private),
            "{name}"
        );
    }
    let mut priced = settings(&server);
    priced.prices = Some((2.0, 10.0));
    assert_eq!(
        HttpModel::new(&"openai:m".parse().unwrap(), priced)
            .unwrap()
            .cost(500_000, 100_000),
        Cost::dollars(2.0)
    );
}

#[tokio::test]
async fn embeddings_come_in_order_as_unit_vectors() {
    let server = serving(
        200,
        json!({"data": [{"index": 1, "embedding": [0, 2]}, {"index": 0, "embedding": [3, 4]}]}),
    )
    .await;
    let embedder = HttpEmbedder::new(&"ollama:e".parse().unwrap(), settings(&server)).unwrap();
    assert_eq!(
        embedder.embed(&["a", ""]).await.unwrap(),
        [[0.6, 0.8], [0.0, 1.0]]
    );
    assert_eq!(
        server.received_requests().await.unwrap()[0].url.path(),
        "/v1/embeddings"
    );
}

#[tokio::test]
#[ignore = "reads ../shared"]
async fn every_recorded_chat_is_understood() {
    for provider in ["openai", "deepseek", "anthropic", "ollama"] {
        for entry in std::fs::read_dir(format!(
            "{}/../../shared/replies/{provider}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
        {
            let path = entry.unwrap().path();
            let file = path.file_name().unwrap().to_str().unwrap();
            let status = file
                .strip_prefix("error_")
                .map_or(200, |rest| rest[..3].parse().unwrap());
            let server = serving(status, std::fs::read_to_string(&path).unwrap()).await;
            // Ollama's were recorded from its OpenAI-compatible API.
            let model = model(
                &format!("{}:m", provider.replace("ollama", "openai")),
                &server,
            );
            let reply = if file.ends_with(".sse") {
                streamed(&model).await
            } else {
                model.complete(&request()).await
            };
            match status {
                _ if file.starts_with("embeddings") => {}
                404 => assert!(matches!(reply, Err(PortError::Refused(_))), "{file}"),
                400 => assert!(matches!(reply, Err(PortError::Permanent(_))), "{file}"),
                _ => assert!(
                    reply.is_ok_and(|reply| !reply.text.is_empty() && reply.input_tokens > Some(0)),
                    "{file}"
                ),
            }
        }
    }
}

/// A server that has one complaint about each request with `field`, and answers the others.
async fn complaining(field: &str, status: u16, complaint: Value) -> MockServer {
    let server = serving(200, openai_reply()).await;
    let refusal = ResponseTemplate::new(status).set_body_json(complaint);
    Mock::given(body_string_contains(field))
        .respond_with(refusal)
        .with_priority(1)
        .mount(&server)
        .await;
    server
}

#[tokio::test]
async fn a_servers_own_limits_are_learnt_from_its_complaint() {
    let error = |message: &str| json!({"error": {"message": message}});
    let mut long = request();
    long.max_tokens = 12_000;
    for (field, complaint, sent) in [
        (
            "12000",
            error("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"),
            ":8192",
        ),
        (
            "12000",
            error(
                "max_tokens is too large: 12000. This model supports at most 4096 completion tokens",
            ),
            ":4096",
        ),
        (
            "\"system\"",
            error("System role not supported"),
            "\\n\\nFerries",
        ),
        (
            "json_schema",
            json!([error("Request contains an invalid argument.")]),
            "json_object",
        ),
    ] {
        let server = complaining(field, 400, complaint).await;
        assert_eq!(
            model("openai:m", &server)
                .complete(&long)
                .await
                .unwrap()
                .text,
            "né"
        );
        let requests = server.received_requests().await.unwrap();
        assert!(
            String::from_utf8_lossy(&requests[1].body).contains(sent),
            "{sent}"
        );
    }
}

#[tokio::test]
async fn one_bad_call_does_not_condemn_a_model() {
    let spent = json!({"error": {"message": "Could not finish the message because max_tokens or model output limit was reached."}});
    let server = serving(400, spent).await;
    assert_eq!(
        model("openai:m", &server)
            .complete(&request())
            .await
            .unwrap()
            .ending,
        Ending::CutOff
    );
    let server = serving(403, json!({"error": {"message": "Your input was flagged"}})).await;
    assert!(matches!(
        model("openai:m", &server).complete(&request()).await,
        Err(PortError::Permanent(_))
    ));
    let server = MockServer::builder().start().await;
    Mock::given(any())
        .respond_with(ResponseTemplate::new(529).insert_header("retry-after", "9"))
        .mount(&server)
        .await;
    let overloaded = model("anthropic:m", &server).complete(&request()).await;
    assert!(
        matches!(overloaded, Err(PortError::Throttled { retry_after: Some(wait), .. }) if wait.as_secs() == 9)
    );
}

#[tokio::test]
async fn a_compatible_server_is_told_the_schema_in_words_and_may_answer_in_parts() {
    let parts =
        json!([{"type": "thinking", "thinking": [{"text": "hm"}]}, {"type": "text", "text": "né"}]);
    let server = serving(200, json!({"choices": [{"message": {"content": parts}}]})).await;
    let model = model("openai:m", &server);
    assert_eq!(
        (
            &*model.complete(&request()).await.unwrap().text,
            model.timeout().as_secs()
        ),
        ("né", 600)
    );
    let sent = server.received_requests().await.unwrap().remove(0);
    assert!(String::from_utf8_lossy(&sent.body).contains("json object of this schema"));
}

#[tokio::test]
async fn an_embedding_may_lack_its_index_and_is_paid_for() {
    let server = serving(200, json!({"data": [{"embedding": [3, 4]}]})).await;
    let embedder = HttpEmbedder::new(&"openai:e".parse().unwrap(), settings(&server)).unwrap();
    let one = Budget::new(1, Cost::FREE);
    let twice = async {
        (
            embedder.embed(&["a"]).await,
            embedder.embed(&["a"]).await.is_ok(),
        )
    };
    assert_eq!(
        meter::within(Some(one), twice).await,
        ((Ok(vec![vec![0.6, 0.8]]), false), one)
    );
}
