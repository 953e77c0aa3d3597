//! Anthropic's Messages API.

use admiralty_core::PortError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Dialect, HttpModel, PartialReply, read};
use crate::router::json::without_bounds;
use crate::{Ending, Request};

pub(super) struct Messages;

/// A whole message, or an event of a stream. Each has some of these fields.
#[derive(Deserialize)]
struct Part {
    #[serde(default)]
    content: Vec<Part>,
    message: Option<Box<Part>>,
    delta: Option<Box<Part>>,
    /// Only text blocks and their deltas have it. Reasoning is under `thinking`.
    text: Option<String>,
    stop_reason: Option<String>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Dialect for Messages {
    fn path(&self) -> &'static [&'static str] {
        &["v1", "messages"]
    }

    /// This version of the API refuses a temperature, and the newer models any setting for thinking.
    fn body(&self, model: &HttpModel, request: &Request, is_streamed: bool) -> Value {
        let mut body = json!({
            "model": model.id(),
            "max_tokens": request.max_tokens,
            "system": request.system,
            "messages": [{"role": "user", "content": request.user}],
        });
        if let Some(schema) = &request.schema {
            body["output_config"] =
                json!({"format": {"type": "json_schema", "schema": without_bounds(schema)}});
        }
        if is_streamed {
            body["stream"] = true.into();
        }
        body
    }

    fn hear(&self, event: Value, partial: &mut PartialReply) -> Result<(), PortError> {
        hear(read(event)?, partial)
    }
}

fn hear(part: Part, partial: &mut PartialReply) -> Result<(), PortError> {
    for inner in part.content.into_iter().chain(
        [part.message, part.delta]
            .into_iter()
            .flatten()
            .map(|inner| *inner),
    ) {
        hear(inner, partial)?;
    }
    let reply = &mut partial.reply;
    reply.text.extend(part.text);
    if let Some(usage) = part.usage {
        let inputs = [
            usage.input_tokens,
            usage.cache_creation_input_tokens,
            usage.cache_read_input_tokens,
        ];
        reply.input_tokens = reply
            .input_tokens
            .max(inputs.into_iter().flatten().reduce(u64::saturating_add));
        reply.output_tokens = reply.output_tokens.max(usage.output_tokens);
    }
    partial.ending = match part.stop_reason.as_deref() {
        Some("refusal" | "schema_enforcement_failed") => Some(Ending::Refusal),
        Some("max_tokens" | "pause_turn") => Some(Ending::CutOff),
        Some("model_context_window_exceeded") => {
            return Err(PortError::TooLong(
                "the reply ran past the model's context".to_owned(),
            ));
        }
        Some(_) => Some(Ending::Complete),
        None => partial.ending,
    };
    Ok(())
}
