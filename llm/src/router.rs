//! Which models play which role, and what is done when one fails.

mod dialogue;
pub(crate) mod json;
pub(crate) mod rehearsal;
mod routed;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use admiralty_core::{Budget, Caveat, PortError, Role, Spending};
use futures::future::join_all;

use crate::{Answer, LanguageModel, Request, Task};
use dialogue::{Failure, converse};
use routed::{RoutedModel, SharedBudget};

/// What takes over when no model answers.
const RULES: &str = "the rules";

/// A chain of models for each role. The default has none. Clones share each model's queue.
///
/// | Failure | What follows |
/// |---|---|
/// | reasoning tags, fences or prose around the JSON | the JSON is taken out of them |
/// | no JSON, a wrong shape, a refusal or a cut-off reply | one corrective retry, then the next model |
/// | too long | a smaller prompt, up to five times |
/// | transient or throttled | the waits of [`Manners`](admiralty_core::Manners), then the next model |
/// | no answer in time | the next model; after two in a row it is rested |
/// | spent quota | the next model, and an error if none answers |
/// | bad key or unknown model | an error |
///
/// It needs a tokio runtime with timers.
#[derive(Clone, Default)]
pub struct Router {
    chains: BTreeMap<Role, Vec<Arc<RoutedModel>>>,
    shared_budget: SharedBudget,
}

impl Router {
    /// Has `models` play `role`, each taking over where the one before fails.
    #[must_use]
    pub fn with_role(
        mut self,
        role: Role,
        models: impl IntoIterator<Item = Arc<dyn LanguageModel>>,
    ) -> Self {
        let mut chain: Vec<Arc<RoutedModel>> = Vec::new();
        for model in models {
            let is_its = |routed: &&Arc<RoutedModel>| routed.name() == model.name();
            if chain.iter().find(is_its).is_none() {
                let known = self.chains.values().flatten().find(is_its).cloned();
                chain.push(known.unwrap_or_else(|| Arc::new(RoutedModel::new(model))));
            }
        }
        self.chains.insert(role, chain);
        self
    }

    /// The same models, which make no call that could take them past `budget`. One that is not
    /// made is a [`Caveat::Partial`].
    #[must_use]
    pub fn within(&self, budget: Budget) -> Self {
        Self {
            chains: self.chains.clone(),
            shared_budget: SharedBudget::of(budget),
        }
    }

    /// The models of `role`, in the order in which they are asked.
    pub fn chain(&self, role: Role) -> impl Iterator<Item = &dyn LanguageModel> {
        self.routed_models(role, false).map(|routed| &*routed.model)
    }

    /// Whether `role` has a model, and a private one if the task `is_confidential`.
    pub fn serves(&self, role: Role, is_confidential: bool) -> bool {
        self.routed_models(role, is_confidential).next().is_some()
    }

    /// Makes one tiny call to each model. One that is only down is a caveat.
    ///
    /// # Errors
    ///
    /// If one refuses its key or is unknown, or all of a role's have spent their quota.
    pub async fn probe(&self) -> Result<Spending, PortError> {
        let mut routed_models = BTreeMap::new();
        for (&role, chain) in &self.chains {
            for routed in chain {
                routed_models.entry(routed.name()).or_insert((role, routed));
            }
        }
        let request = &Request::new("Reply with the one word OK.", "Ready?", 16);
        let calls = routed_models
            .into_values()
            .map(|(role, routed)| async move {
                let mut spending = Spending::default();
                (
                    routed.name(),
                    routed
                        .call(role, request, &self.shared_budget, &mut spending)
                        .await
                        .err()
                        .filter(|_| spending.caveats.is_empty()),
                    spending,
                )
            });
        let (mut all, mut spent) = (Spending::default(), BTreeMap::new());
        for (name, error, spending) in join_all(calls).await {
            all += spending;
            all.caveats
                .extend(error.as_ref().map(|error| failed(name, error)));
            match error {
                Some(error @ PortError::Refused(_)) => return Err(error),
                Some(error @ PortError::Spent(_)) => drop(spent.insert(name, error)),
                _ => {}
            }
        }
        let exhausted = self
            .chains
            .values()
            .filter(|chain| chain.iter().all(|routed| spent.contains_key(routed.name())));
        exhausted
            .flatten()
            .find_map(|routed| spent.get(routed.name()))
            .cloned()
            .map_or(Ok(all), Err)
    }

    /// Puts `task` to its role's models until one gives a reply that it accepts.
    ///
    /// # Errors
    ///
    /// If the prompt cannot be made, a model refuses its key or is unknown, or one has spent its
    /// quota and no other answers.
    pub async fn ask<T: Task>(&self, task: &T) -> Result<Answer<T::Output>, PortError> {
        let (mut spending, mut spent) = (Spending::default(), None);
        let routed_models: Vec<_> = self
            .routed_models(task.role(), task.is_confidential())
            .collect();
        for (at, routed) in routed_models.iter().enumerate() {
            let cause = match converse(routed, task, &self.shared_budget, &mut spending).await {
                Ok(value) => {
                    return Ok(Answer {
                        value: Some(value),
                        spending,
                    });
                }
                Err(Failure::Prompt(error) | Failure::Call(error @ PortError::Refused(_))) => {
                    return Err(error);
                }
                Err(_) if spending.caveats.last().and_then(Caveat::ceiling).is_some() => break,
                Err(Failure::Call(error @ PortError::Spent(_))) => spent.insert(error).to_string(),
                // A server may repeat the prompt in its error.
                Err(Failure::Call(_)) if task.is_confidential() => "the call failed".to_owned(),
                Err(Failure::Call(error)) => error.to_string(),
                Err(Failure::Reply(fault)) => format!("two replies were of no use: {fault}"),
            };
            let to = routed_models
                .get(at + 1)
                .map_or(RULES, |next| next.name())
                .to_owned();
            let from = format!("{} as {}", routed.name(), task.role());
            spending
                .caveats
                .extend([failed(routed.name(), &cause), Caveat::FellBack { from, to }]);
        }
        spent.map_or(
            Ok(Answer {
                value: None,
                spending,
            }),
            Err,
        )
    }

    fn routed_models(
        &self,
        role: Role,
        is_confidential: bool,
    ) -> impl Iterator<Item = &RoutedModel> {
        let chain = self.chains.get(&role).into_iter().flatten();
        chain
            .map(|routed| &**routed)
            .filter(move |routed| !is_confidential || routed.model.is_private())
    }
}

fn failed(model: &str, cause: &impl ToString) -> Caveat {
    Caveat::ModelFailed {
        model: model.to_owned(),
        cause: cause.to_string(),
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |&role| {
            (
                role,
                self.chain(role)
                    .map(LanguageModel::name)
                    .collect::<Vec<_>>(),
            )
        };
        f.debug_map()
            .entries(self.chains.keys().map(names))
            .finish()
    }
}
