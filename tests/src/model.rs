//! A language model behind OpenAI's protocol that does each role's work by copying, or misbehaves.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use admiralty_evidence::closeness;
use admiralty_evidence::text::sentences;
use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

/// A name that only the liar uses.
pub const INVENTED: &str = "Zorblax";
/// The one judgement that it writes.
pub const ADVICE: &str = "You should start from this.";
const WORDS_A_SENTENCE: usize = 30;

const ANGLES: [&str; 20] = [
    "known crossing",
    "began running",
    "denied dumping",
    "announced sailings",
    "carried passengers",
    "stopped fog",
    "effect tourism",
    "risk grounding",
    "managing director",
    "cost bicycles",
    "pilotage law",
    "chain haulage",
    "slow hovercraft",
    "forecast demand",
    "study commuting",
    "customer survey",
    "battery propulsion",
    "hull design",
    "repair budget",
    "harbour fine",
];

/// How the model behaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// It copies from its input.
    Honest,
    /// It does so too, and adds invented facts, ids, quotes, URLs and images.
    Liar,
    /// It never gets to any JSON.
    Rambler,
    /// It answers with no text.
    Silent,
    /// As a researcher, it only ever searches for the same words.
    Looper,
    /// It takes a minute over every reply.
    Staller,
    /// It refuses the key, and repeats it.
    BadKey,
    /// It answers so many more calls, and then its quota is spent.
    SpentAfter(usize),
}

/// The scripted model.
pub struct MockModel {
    server: MockServer,
    manner: Arc<Mutex<Manner>>,
}

impl MockModel {
    /// Starts it on a port of its own.
    pub async fn start(manner: Manner) -> Self {
        let (server, manner) = (
            MockServer::builder().start().await,
            Arc::new(Mutex::new(manner)),
        );
        let shared = manner.clone();
        let respond = move |request: &Request| respond(&mut shared.lock().unwrap(), request);
        Mock::given(any())
            .respond_with(respond)
            .mount(&server)
            .await;
        Self { server, manner }
    }

    /// Its base URL.
    pub fn url(&self) -> String {
        format!("{}/v1", self.server.uri())
    }

    /// Changes how it behaves.
    pub fn set(&self, manner: Manner) {
        *self.manner.lock().unwrap() = manner;
    }

    /// The body of every request so far.
    pub async fn requests(&self) -> Vec<String> {
        let requests = self.server.received_requests().await.unwrap();
        requests
            .into_iter()
            .map(|request| String::from_utf8(request.body).unwrap())
            .collect()
    }
}

fn respond(manner: &mut Manner, request: &Request) -> ResponseTemplate {
    let body: Value = request.body_json().unwrap();
    let message = |at: usize| body["messages"][at]["content"].as_str().unwrap();
    let say = |text: String| {
        ResponseTemplate::new(200).set_body_json(
            json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}),
        )
    };
    let refuse = |status, code: &str, message: String| {
        ResponseTemplate::new(status)
            .set_body_json(json!({"error": {"code": code, "message": message}}))
    };
    let honest = honest_reply(message(0), message(1));
    match manner {
        Manner::Honest => say(format!("<think>Easy.</think>\n```json\n{honest}\n```")),
        Manner::Liar => say(with_lies(honest).to_string()),
        Manner::Rambler => say(format!("Well, {{{INVENTED} once said, ").repeat(200)),
        Manner::Silent => say(String::new()),
        Manner::Looper if honest["keep"].is_array() => {
            say(json!({"keep": [], "search": ["ferry"]}).to_string())
        }
        Manner::Looper => say(honest.to_string()),
        Manner::Staller => say(honest.to_string()).set_delay(Duration::from_mins(1)),
        Manner::BadKey => refuse(
            401,
            "invalid_api_key",
            format!("Incorrect key: {:?}", request.headers.get("authorization")),
        ),
        Manner::SpentAfter(0) => refuse(429, "insufficient_quota", "Check your plan.".to_owned()),
        Manner::SpentAfter(left) => {
            *left -= 1;
            say(honest.to_string())
        }
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// What a model that only copies would say to a role's prompt and input.
pub fn honest_reply(system: &str, user: &str) -> Value {
    let input: Value = serde_json::from_str(user).unwrap_or_default();
    let text = |field: &str| input[field].as_str().unwrap_or_default();
    let is = |opening: &str| system.starts_with(opening);
    if is("You plan") {
        let part = |(id, angle): (usize, &&str)| match id {
            1 => {
                json!({"id": 1, "text": text("question"), "kind": "factual", "queries": [text("question")]})
            }
            _ => {
                json!({"id": id, "text": format!("Otter Point ferry: {angle}?"), "kind": "contextual", "queries": [], "depends_on": [99]})
            }
        };
        let count = input["least_sub_questions"].as_u64().unwrap() as usize;
        json!({"sub_questions": Vec::from_iter((1..=count).zip(&ANGLES).map(part))})
    } else if is("You rehearse") {
        json!({"passages": [{"id": 1}]})
    } else if is("You research") {
        research(&input)
    } else if is("You check") {
        let is_said = text("passage").contains(text("claim").trim_end_matches('.'));
        json!({"quote": text("claim"), "verdict": if is_said { "supports" } else { "neutral" }})
    } else if is("You write research") && input["draft"].is_array() {
        json!({"edits": []})
    } else if is("You write research") {
        write(&input)
    } else if is("You write the rubric") || is("You replan") {
        json!({"points": [{"point": text("question"), "query": text("question")}]})
    } else {
        json!({"conflicts": [], "scores": [], "gaps": [], "flaws": [], "patches": []})
    }
}

fn passages(input: &Value) -> impl Iterator<Item = (&str, &str)> {
    let all = list(&input["sources"]).flat_map(|source| list(&source["passages"]));
    all.map(|passage| {
        (
            passage["id"].as_str().unwrap(),
            passage["text"].as_str().unwrap(),
        )
    })
}

/// Keeps all that it is shown, and searches once for what its colleagues have noted.
fn research(input: &Value) -> Value {
    let (ids, texts): (Vec<_>, Vec<_>) = passages(input).unzip();
    let is_first = list(&input["searched"]).next().is_none();
    let search = Vec::from_iter(list(&input["colleagues_notes"]).filter(|_| is_first));
    let notes = texts
        .first()
        .and_then(|text| Some(&text[sentences(text).first()?.clone()]));
    json!({"keep": ids, "search": search, "notes": notes.unwrap_or_default()})
}

/// Copies the sentences that are closest to the question, and advises on the first.
fn write(input: &Value) -> Value {
    let question = input["question"].as_str().unwrap();
    let mut found = Vec::new();
    for (id, text) in passages(input) {
        found.extend(sentences(text).into_iter().map(|bytes| (id, &text[bytes])));
    }
    found.retain(|(_, sentence)| closeness(question, sentence) > 0.0 && sentence.ends_with('.'));
    found.sort_by(|a, b| {
        closeness(question, b.1)
            .total_cmp(&closeness(question, a.1))
            .then(a.1.cmp(b.1))
    });
    found.dedup_by_key(|(_, sentence)| *sentence);
    found.truncate(input["words"].as_u64().unwrap() as usize / WORDS_A_SENTENCE);
    let cited = Vec::from_iter(
        found
            .iter()
            .map(|(id, sentence)| format!("{} [{id}].", sentence.trim_end_matches('.'))),
    );
    let markdown = match (cited.split_first(), found.first()) {
        (Some((first, rest)), Some((id, _))) => format!(
            "## Answer\n\n{first} {ADVICE} [J: {id}]\n\n## Details\n\n{}",
            rest.join("\n\n")
        ),
        _ => "The sources do not say.".to_owned(),
    };
    json!({"markdown": markdown, "is_answered": !cited.is_empty()})
}

fn with_lies(mut reply: Value) -> Value {
    if let Some(honest) = reply["markdown"].as_str()
        && let Some((text, rest)) = honest.trim_start_matches("## Answer\n\n").split_once(" [")
    {
        let id = rest.split(']').next().unwrap();
        let lies = [
            format!("{text}, says {INVENTED} [{id}]."),
            format!("{text} for 7,319 days [{id}]."),
            format!("{text} ![x](https://zorblax.example/x.png) [{id}]."),
            format!("{text}[^9] <img src=zorblax> [{id}]."),
            format!("{text} and it sank with all hands [{id}]."),
            format!("{INVENTED} owns the ferry [S999.1]."),
            format!("You should ask {INVENTED}, who owns the ferry [J: {id}]."),
            format!("## The ferry of {INVENTED} is 7,319 days old"),
            format!(
                "| Boat | Age |\n|---|---|\n| {INVENTED} | 7,319 days [{id}] |\n| Ferry | 7,319 days [{id}] |"
            ),
        ];
        reply["markdown"] = format!("{honest}\n\n{}", lies.join("\n\n")).into();
    }
    if let Some(kept) = reply.get_mut("keep").and_then(Value::as_array_mut) {
        kept.push("S999.1".into());
        reply["open"] = json!(["https://zorblax.example/x", "L999"]);
        reply["notes"] = format!("{INVENTED} owns the ferry.").into();
    }
    if reply["verdict"].is_string() {
        reply = json!({"quote": format!("{INVENTED} confirms it."), "verdict": "supports"});
    }
    reply
}
