//! Counts the calls that no step plans: the retries of a search, and embeddings.

use std::cell::Cell;

use crate::Budget;

tokio::task_local! {
    static LEFT: Cell<Budget>;
}

/// Does `work`, whose unplanned calls may take `allowed`, and says what they took.
pub async fn within<T>(allowed: Option<Budget>, work: impl Future<Output = T>) -> (T, Budget) {
    let Some(allowed) = allowed else {
        return (work.await, Budget::NONE);
    };
    let metered = async { (work.await, allowed.less(LEFT.with(Cell::get))) };
    LEFT.scope(Cell::new(allowed), metered).await
}

/// Pays for one such call. False if it may not be made.
pub fn pay(price: Budget) -> bool {
    let pay = |left: &Cell<Budget>| left.get().spend(price).map(|rest| left.set(rest)).is_ok();
    LEFT.try_with(pay).unwrap_or(true)
}
