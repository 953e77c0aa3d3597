//! Puts questions to a language model. It proposes; nothing that it says is kept unchecked.
//!
//! Each prompt is a file in `prompts/`. All else goes to the model as JSON, so that no text of a
//! source can pass for a part of the prompt.

use std::marker::PhantomData;

use admiralty_core::{PortError, Role, estimate_tokens};
use admiralty_llm::{Answer, Prompt, Router, Task};
use async_trait::async_trait;
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

const OUTPUT_TOKENS: usize = 1_000;

pub(crate) fn to_prompt(system: &str, input: &impl Serialize) -> Prompt {
    Prompt::new(system, json(input))
}

fn json(input: &impl Serialize) -> String {
    // The inputs hold no map, and only a map's keys can fail to serialise.
    serde_json::to_string(input).unwrap_or_default()
}

/// The tokens that are left of `budget` beside a prompt and the rest of its input.
pub(crate) fn room(budget: usize, system: &str, rest: &impl Serialize) -> usize {
    budget.saturating_sub(estimate_tokens(system) + estimate_tokens(&json(rest)))
}

/// The first of `items` that fit in `room` tokens.
pub(crate) fn fitting<T: Serialize>(items: &[T], mut room: usize) -> &[T] {
    let fits = |item: &&T| {
        room.checked_sub(estimate_tokens(&json(item)))
            .map(|left| room = left)
            .is_some()
    };
    &items[..items.iter().take_while(fits).count()]
}

/// What every such question says first.
#[derive(Serialize)]
pub(crate) struct About<'a, T> {
    pub question: &'a str,
    pub today: NaiveDate,
    #[serde(flatten)]
    pub more: T,
}

/// A prompt with as many of `items` as fit. Its reply is checked afterwards, and is never sent back for its content.
pub(crate) struct ModelQuery<'a, T, I> {
    pub role: Role,
    pub prompt: &'static str,
    pub is_secret: bool,
    pub about: About<'a, T>,
    pub items: &'a [I],
}

#[derive(Serialize)]
struct Input<'a, T, I> {
    #[serde(flatten)]
    about: &'a About<'a, T>,
    items: &'a [I],
}

struct Asking<'a, T, I, R>(ModelQuery<'a, T, I>, PhantomData<fn() -> R>);

impl<T: Serialize + Sync, I: Serialize + Sync> ModelQuery<'_, T, I> {
    pub(crate) async fn ask<R: DeserializeOwned + JsonSchema + Send>(
        self,
        models: &Router,
    ) -> Result<Answer<R>, PortError> {
        models.ask(&Asking(self, PhantomData)).await
    }
}

#[async_trait]
impl<T: Serialize + Sync, I: Serialize + Sync, R: DeserializeOwned + JsonSchema + Send> Task
    for Asking<'_, T, I, R>
{
    type Reply = R;
    type Output = R;
    type Context = ();

    fn role(&self) -> Role {
        self.0.role
    }

    fn is_confidential(&self) -> bool {
        self.0.is_secret
    }

    fn output_tokens(&self) -> usize {
        OUTPUT_TOKENS
    }

    async fn prompt(&self, budget: usize) -> Result<(Prompt, ()), PortError> {
        let ModelQuery {
            prompt,
            about,
            items,
            ..
        } = &self.0;
        Ok((
            to_prompt(
                prompt,
                &Input {
                    about,
                    items: fitting(items, room(budget, prompt, about)),
                },
            ),
            (),
        ))
    }

    fn accept(&self, reply: R, (): &()) -> Result<R, String> {
        Ok(reply)
    }
}
