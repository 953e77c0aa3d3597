//! Ollama's own chat API. Its OpenAI-compatible one cuts a long prompt without saying so.

use admiralty_core::PortError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Dialect, HttpModel, PartialReply, read, with_schema_in_words};
use crate::{Ending, LanguageModel, Request};

pub(super) struct Chat;

#[derive(Deserialize)]
struct Turn {
    message: Option<Message>,
    #[serde(default)]
    done: bool,
    done_reason: Option<String>,
    prompt_eval_count: Option<u64>,
    eval_count: Option<u64>,
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    content: String,
}

impl Dialect for Chat {
    fn path(&self) -> &'static [&'static str] {
        &["api", "chat"]
    }

    fn body(&self, model: &HttpModel, request: &Request, is_streamed: bool) -> Value {
        let enforced = request
            .schema
            .as_ref()
            .filter(|_| !model.connection.is_ollama_cloud());
        let system = with_schema_in_words(request);
        let mut body = json!({
            "model": model.id(),
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": request.user}],
            "stream": is_streamed,
            "options": {"num_ctx": model.context_tokens(), "num_predict": request.max_tokens},
            "think": false,
            "truncate": false,
            "shift": false,
        });
        if let Some(schema) = enforced {
            body["format"] = schema.clone();
        }
        body
    }

    fn hear(&self, event: Value, partial: &mut PartialReply) -> Result<(), PortError> {
        let turn: Turn = read(event)?;
        partial
            .reply
            .text
            .extend(turn.message.map(|message| message.content));
        if turn.done {
            (partial.reply.input_tokens, partial.reply.output_tokens) =
                (turn.prompt_eval_count, turn.eval_count);
            partial.ending = Some(if turn.done_reason.as_deref() == Some("length") {
                Ending::CutOff
            } else {
                Ending::Complete
            });
        }
        Ok(())
    }
}
