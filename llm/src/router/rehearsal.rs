//! A task of a run's own shape and size, to show that a run would work.

use admiralty_core::{PortError, Role, estimate_tokens};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{Prompt, Task};

/// About those of a researcher's prompt, and of a writer's reply.
const PROMPT_TOKENS: usize = 7_000;
const REPLY_TOKENS: usize = 3_900;
const PROMPT: &str = "You rehearse. The user's message is JSON. Reply with the id of each passage that names a colour.";
const FILLER: &str =
    "The ferry leaves the north quay every hour, and the crossing takes twenty minutes.";

/// The passage to be found comes first, so a server that cuts a long prompt in silence fails it.
#[derive(Debug)]
pub struct Rehearsal;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Found {
    #[schemars(length(max = 8))]
    passages: Vec<Named>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Named {
    id: usize,
}

#[async_trait]
impl Task for Rehearsal {
    type Reply = Found;
    type Output = ();
    type Context = ();

    fn role(&self) -> Role {
        Role::Planner
    }

    fn is_confidential(&self) -> bool {
        false
    }

    fn output_tokens(&self) -> usize {
        REPLY_TOKENS
    }

    async fn prompt(&self, budget: usize) -> Result<(Prompt, ()), PortError> {
        let passage = |id: usize| json!({"id": id, "text": if id == 1 { "The funnel is yellow." } else { FILLER }});
        let count = budget.min(PROMPT_TOKENS) * 9 / 10 / estimate_tokens(&passage(100).to_string());
        let input = json!({"passages": Vec::from_iter((1..=count.max(1)).map(passage))});
        Ok((Prompt::new(PROMPT, input.to_string()), ()))
    }

    fn accept(&self, reply: Found, (): &()) -> Result<(), String> {
        let is_found = reply.passages.iter().any(|passage| passage.id == 1);
        is_found.then_some(()).ok_or_else(|| {
            "it missed the start of the prompt, so context_tokens may be too high".to_owned()
        })
    }
}
