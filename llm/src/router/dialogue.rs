//! One task put to one model: fitted to its context, and corrected once.

use std::sync::atomic::Ordering;

use admiralty_core::{ModelCalls, PortError, Spending, estimate_tokens};

use super::json::{extract, schema_of};
use super::routed::{RoutedModel, SharedBudget};
use crate::{Ending, Request, Task};

const MOST_SHRINKS: usize = 5;
/// Reasoning spends the reply's tokens, so it gets a part of the context, up to a limit.
const REASONING_SHARE: usize = 8;
const MOST_REASONING_TOKENS: usize = 8_000;
/// For the chat template, a schema that goes in the prompt, and the correction.
const OVERHEAD_TOKENS: usize = 250;

pub(super) enum Failure {
    Prompt(PortError),
    Call(PortError),
    /// What was wrong with the second reply.
    Reply(String),
}

pub(super) async fn converse<T: Task>(
    routed: &RoutedModel,
    task: &T,
    shared_budget: &SharedBudget,
    spending: &mut Spending,
) -> Result<T::Output, Failure> {
    let mut context_tokens = routed.context_tokens.load(Ordering::Relaxed);
    let mut wanted_tokens = task.output_tokens();
    let (mut shrinks, mut correction) = (0, None::<String>);
    loop {
        let reasoning_tokens = (context_tokens / REASONING_SHARE).min(MOST_REASONING_TOKENS);
        let max_tokens = (wanted_tokens + reasoning_tokens).min(context_tokens / 2);
        let budget = (context_tokens - max_tokens).saturating_sub(OVERHEAD_TOKENS);
        let (prompt, context) = task.prompt(budget).await.map_err(Failure::Prompt)?;
        let mut request = Request::new(prompt.system, prompt.user, max_tokens);
        request.schema = Some(schema_of::<T::Reply>());
        if let Some(fault) = &correction {
            request.system += &format!(
                "\n\nYour last reply could not be used: {fault}. Reply with the JSON object alone."
            );
        }
        let reply = match routed
            .call(task.role(), &request, shared_budget, spending)
            .await
        {
            Err(PortError::TooLong(_)) if shrinks < MOST_SHRINKS => {
                let sent =
                    estimate_tokens(&request.system) + estimate_tokens(&request.user) + max_tokens;
                (context_tokens, shrinks) = (
                    context_tokens.min(sent + OVERHEAD_TOKENS) * 2 / 3,
                    shrinks + 1,
                );
                continue;
            }
            reply => reply.map_err(Failure::Call)?,
        };
        routed
            .context_tokens
            .fetch_min(context_tokens, Ordering::Relaxed);
        let accepted = match (reply.ending, extract(&reply.text)) {
            (Ending::Refusal, _) => Err(
                "it was a refusal, though the task is only to report what the input says"
                    .to_owned(),
            ),
            (Ending::CutOff, Err(_)) => {
                wanted_tokens = 2 * max_tokens;
                Err("it was cut off, so write less".to_owned())
            }
            (_, found) => found
                .map_err(str::to_owned)
                .and_then(|found| task.accept(found, &context)),
        };
        match accepted {
            Ok(output) => {
                spending.record(ModelCalls::new(task.role(), routed.name()));
                return Ok(output);
            }
            Err(fault) if correction.is_some() => return Err(Failure::Reply(fault)),
            Err(fault) => correction = Some(fault),
        }
    }
}
