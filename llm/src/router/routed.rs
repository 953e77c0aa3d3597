//! One model with its queue, its clock and its meter.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use admiralty_core::internal::shared::Shared;
use admiralty_core::{
    Budget, Caveat, Ceiling, Cost, Manners, ModelCalls, PortError, Role, Spending, estimate_tokens,
};
use tokio::time::{Instant, timeout};

use crate::{LanguageModel, Reply, Request};

/// A model that misses its time so often in a row is not asked again for so many of its timeouts.
const STALLS: usize = 2;
const RESTED_TIMEOUTS: u32 = 10;

/// What is left to spend, if there is a limit. Each attempt pays the most that it could cost.
#[derive(Clone, Default)]
pub(super) struct SharedBudget(Option<Arc<Mutex<Budget>>>);

impl SharedBudget {
    pub(super) fn of(budget: Budget) -> Self {
        Self(Some(Arc::new(budget.into())))
    }

    fn pay(&self, price: Budget) -> Result<(), Ceiling> {
        if let Some(left) = &self.0 {
            let mut left = left.lock().unwrap_or_else(PoisonError::into_inner);
            *left = left.spend(price)?;
        }
        Ok(())
    }
}

pub(super) struct RoutedModel {
    pub model: Arc<dyn LanguageModel>,
    /// What the model says that it holds, until it proves to hold less.
    pub context_tokens: AtomicUsize,
    manners: Arc<Manners>,
    /// How many calls in a row have timed out, and when the last did.
    stalls: Mutex<Option<(usize, Instant)>>,
}

impl RoutedModel {
    pub(super) fn new(model: Arc<dyn LanguageModel>) -> Self {
        static QUEUES: Shared<Manners> = Shared::empty();
        let own = || Manners::new(model.calls_at_once());
        Self {
            context_tokens: model.context_tokens().into(),
            manners: model
                .queue()
                .map_or_else(|| Arc::new(own()), |name| QUEUES.get(&name, own)),
            stalls: Mutex::default(),
            model,
        }
    }

    pub(super) fn name(&self) -> &str {
        self.model.name()
    }

    /// Calls the model in its turn, and records every attempt in `spending`.
    pub(super) async fn call(
        &self,
        role: Role,
        request: &Request,
        shared_budget: &SharedBudget,
        spending: &mut Spending,
    ) -> Result<Reply, PortError> {
        let read_tokens =
            (estimate_tokens(&request.system) + estimate_tokens(&request.user)) as u64;
        let price = Budget::new(1, self.model.cost(read_tokens, request.max_tokens as u64));
        let (attempts, reached) = (AtomicUsize::new(0), OnceLock::new());
        let pay = || {
            shared_budget.pay(price).map_err(|ceiling| {
                PortError::permanent(reached.get_or_init(|| Caveat::Partial { ceiling }))
            })
        };
        // The first is paid before it queues, so that an empty purse waits for nothing.
        let reply = async {
            pay()?;
            let attempt = || async {
                if attempts.load(Ordering::Relaxed) > 0 {
                    pay()?;
                }
                self.attempt(request, &attempts).await
            };
            self.manners.call_if(|| true, attempt).await
        };
        let reply = reply.await;
        spending.caveats.extend(reached.into_inner());
        let mut used = ModelCalls::new(role, self.name());
        (used.calls, used.is_unused) = (attempts.into_inner(), true);
        // A call that failed may have been billed.
        if reply.is_err() && self.model.cost(1_000, 1_000) != Cost::FREE {
            used.cost = Cost::UNKNOWN;
        }
        if let Ok(reply) = &reply {
            used.input_tokens = reply.input_tokens.unwrap_or(read_tokens);
            used.output_tokens = reply
                .output_tokens
                .unwrap_or_else(|| estimate_tokens(&reply.text) as u64);
            used.cost = reply
                .cost
                .unwrap_or_else(|| self.model.cost(used.input_tokens, used.output_tokens));
        }
        if used.calls > 0 {
            spending.record(used);
        }
        reply
    }

    /// A timeout is permanent: to try again would be to wait as long again.
    async fn attempt(&self, request: &Request, attempts: &AtomicUsize) -> Result<Reply, PortError> {
        let limit = self.model.timeout();
        let late = || {
            PortError::Permanent(format!(
                "it did not answer within {} s; raise timeout_seconds under [language_models.\"{}\"]",
                limit.as_secs(),
                self.name()
            ))
        };
        if self.stalls().is_some_and(|(count, last)| {
            count >= STALLS && last.elapsed() < limit.saturating_mul(RESTED_TIMEOUTS)
        }) {
            return Err(late());
        }
        attempts.fetch_add(1, Ordering::Relaxed);
        let reply = timeout(limit, self.model.complete(request)).await;
        let mut stalls = self.stalls();
        *stalls = reply
            .is_err()
            .then(|| (stalls.map_or(0, |(count, _)| count) + 1, Instant::now()));
        reply.map_err(|_| late())?
    }

    fn stalls(&self) -> MutexGuard<'_, Option<(usize, Instant)>> {
        self.stalls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
