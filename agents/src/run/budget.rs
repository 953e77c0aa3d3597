//! Shares out what is left of a run's budget among a stage's tasks, before any of them starts.
//! So no order of results can take the run past it.

use admiralty_core::{Budget, Ceiling, Cost, Role};
use serde::{Deserialize, Serialize};

use crate::context::ports::Ports;

/// A long prompt, and a reply with its reasoning.
const TOKENS_OF_A_CALL: (u64, u64) = (6_000, 10_000);

/// One part in so many of what is free may go to retries and embeddings.
pub(crate) const SPARE_PARTS: usize = 4;

/// What a task would spend.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Need {
    Nothing,
    /// A search, a read or a look-up.
    Exactly(Budget),
    /// A language model's first attempt.
    AtLeast(Budget),
}

/// What it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Allowance {
    Unlimited,
    Within(Budget),
    Denied(Ceiling),
}

impl Need {
    pub(crate) fn calls(count: usize, cost: Cost) -> Self {
        Self::Exactly(Budget::new(count, cost))
    }

    /// That of a task that the model of `role` does, or the rules if there is none.
    pub(crate) fn of_model(role: Role, ports: &Ports) -> Self {
        let (input, output) = TOKENS_OF_A_CALL;
        let model = ports.language_models.chain(role).next();
        model.map_or(Self::Nothing, |model| {
            Self::AtLeast(Budget::new(1, model.cost(input, output)))
        })
    }
}

/// An allowance for each of `needs`, the first ones first. Unless this stage `is_last` to call out,
/// its searches and reads leave half of the budget for later ones.
pub(crate) fn allot(needs: &[Need], mut left: Budget, is_last: bool) -> Vec<Allowance> {
    let mut allowances = vec![Allowance::Unlimited; needs.len()];
    let mut for_now = if is_last {
        left
    } else {
        left.less(left.part(2))
    };
    let mut asking = Vec::new();
    for (&need, allowance) in needs.iter().zip(&mut allowances) {
        match need {
            Need::Nothing => {}
            Need::AtLeast(need) => asking.push((need, allowance)),
            Need::Exactly(need) => {
                *allowance = for_now.spend(need).map_or_else(Allowance::Denied, |rest| {
                    (for_now, left) = (rest, left.less(need));
                    Allowance::Within(need)
                });
            }
        }
    }
    while let Some((need, allowance)) = asking.pop() {
        let share = left.part(asking.len() + 1);
        *allowance = share.spend(need).map_or_else(Allowance::Denied, |_| {
            left = left.less(share);
            Allowance::Within(share)
        });
    }
    allowances
}

/// What each task may spend on retries and embeddings. A model's task takes it from its own
/// allowance, and the others share a part of what no task was allowed.
pub(crate) fn spare_shares(needs: &[Need], allowances: &[Allowance], left: Budget) -> Vec<Budget> {
    let allowed = |allowance: &Allowance| match allowance {
        Allowance::Within(budget) => *budget,
        _ => Budget::NONE,
    };
    let mut free = allowances
        .iter()
        .map(allowed)
        .fold(left, Budget::less)
        .part(SPARE_PARTS);
    let share = |(at, (need, allowance)): (usize, (&Need, &Allowance))| match need {
        Need::Nothing => Budget::NONE,
        Need::AtLeast(first) => allowed(allowance).less(*first).part(SPARE_PARTS),
        Need::Exactly(_) => {
            let share = free.part(needs.len() - at);
            free = free.less(share);
            share
        }
    };
    needs
        .iter()
        .zip(allowances)
        .enumerate()
        .map(share)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_leave_half_for_later_unless_nothing_comes_later() {
        let needs = [Need::calls(1, Cost::FREE); 4];
        let allowed = |is_last| {
            let allowances = allot(&needs, Budget::new(4, Cost::FREE), is_last);
            Vec::from_iter(
                allowances
                    .iter()
                    .map(|it| matches!(it, Allowance::Within(_))),
            )
        };
        assert_eq!(allowed(false), [true, true, false, false]);
        assert_eq!(allowed(true), [true; 4]);
    }
}
