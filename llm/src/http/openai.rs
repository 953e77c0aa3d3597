//! OpenAI's chat protocol, and the ways in which compatible servers differ.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use admiralty_core::PortError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Connection, Dialect, HttpModel, PartialReply, read, with_schema_in_words};
use crate::settings::mentions;
use crate::{Ending, Provider, Request};

/// What the server is taken to accept, until it says otherwise.
pub(super) struct Chat {
    takes_max_tokens: AtomicBool,
    takes_schema: AtomicBool,
    takes_json_mode: AtomicBool,
    takes_system_role: AtomicBool,
    /// Another server may ignore a schema in silence, so it is also told in words.
    is_openai: bool,
}

impl Chat {
    pub(super) fn for_server(connection: &Connection) -> Self {
        let is_openai = connection.is_under("openai.com") || connection.is_under("azure.com");
        Self {
            is_openai,
            takes_system_role: true.into(),
            takes_max_tokens: (!is_openai).into(),
            takes_schema: (connection.model.provider() != Provider::DeepSeek).into(),
            takes_json_mode: true.into(),
        }
    }
}

#[derive(Deserialize)]
struct Completion {
    #[serde(default)]
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    #[serde(alias = "delta")]
    message: Option<Message>,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Message {
    content: Option<Content>,
    refusal: Option<String>,
}

/// Mistral gives a list, whose reasoning parts have no `text`.
#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

#[derive(Deserialize)]
struct Usage {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

impl Dialect for Chat {
    fn path(&self) -> &'static [&'static str] {
        &["chat", "completions"]
    }

    fn body(&self, model: &HttpModel, request: &Request, is_streamed: bool) -> Value {
        let takes_schema = self.takes_schema.load(Relaxed);
        let system = if takes_schema && self.is_openai {
            request.system.clone()
        } else {
            with_schema_in_words(request)
        };
        let messages = match self.takes_system_role.load(Relaxed) {
            true => {
                json!([{"role": "system", "content": system}, {"role": "user", "content": request.user}])
            }
            false => json!([{"role": "user", "content": format!("{system}\n\n{}", request.user)}]),
        };
        let mut body = json!({"model": model.id(), "messages": messages});
        body[if self.takes_max_tokens.load(Relaxed) {
            "max_tokens"
        } else {
            "max_completion_tokens"
        }] = request.max_tokens.into();
        match &request.schema {
            Some(schema) if takes_schema => {
                body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": schema}});
            }
            Some(_) if self.takes_json_mode.load(Relaxed) => {
                body["response_format"] = json!({"type": "json_object"})
            }
            _ => {}
        }
        if is_streamed {
            body["stream"] = true.into();
            body["stream_options"] = json!({"include_usage": true});
        }
        body
    }

    fn hear(&self, event: Value, partial: &mut PartialReply) -> Result<(), PortError> {
        let Completion { choices, usage } = read(event)?;
        if let Some(usage) = usage {
            (partial.reply.input_tokens, partial.reply.output_tokens) =
                (usage.prompt_tokens, usage.completion_tokens);
        }
        let Some(choice) = choices.into_iter().next() else {
            return Ok(());
        };
        let message = choice.message.unwrap_or_default();
        match message.content {
            Some(Content::Text(text)) => partial.reply.text += &text,
            Some(Content::Parts(parts)) => partial
                .reply
                .text
                .extend(parts.into_iter().filter_map(|part| part.text)),
            None => {}
        }
        let is_refusal = partial.ending == Some(Ending::Refusal)
            || message.refusal.is_some_and(|words| !words.is_empty());
        partial.ending = match choice.finish_reason.as_deref() {
            _ if is_refusal => Some(Ending::Refusal),
            Some("content_filter") => Some(Ending::Refusal),
            Some("length") => Some(Ending::CutOff),
            Some("insufficient_system_resource" | "error") => {
                return Err(PortError::transient("the server broke off its reply"));
            }
            Some(_) => Some(Ending::Complete),
            None => partial.ending,
        };
        Ok(())
    }

    fn adapt(&self, body: &Value, complaint: &str) -> bool {
        let is_about_format = mentions(
            complaint,
            &[
                "response_format",
                "response format",
                "schema",
                "json_object",
                "grammar",
                "maxitems",
                "invalid argument",
            ],
        );
        let refused = match body["response_format"]["type"].as_str() {
            _ if body.get("max_tokens").is_some()
                && mentions(complaint, &["max_completion_tokens"]) =>
            {
                &self.takes_max_tokens
            }
            _ if body["messages"][0]["role"] == "system"
                && mentions(
                    complaint,
                    &[
                        "system role",
                        "'system'",
                        "system message",
                        "developer instruction",
                        "roles must alternate",
                    ],
                ) =>
            {
                &self.takes_system_role
            }
            Some("json_schema") if is_about_format => &self.takes_schema,
            Some(_) if is_about_format => &self.takes_json_mode,
            _ => return false,
        };
        refused.store(false, Relaxed);
        true
    }
}
