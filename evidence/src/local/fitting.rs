//! The judge's insides, for the benchmark that fits its weights. Not a stable interface.

use admiralty_core::PortError;

use super::LocalModels;
pub use super::reading::Reading;
pub use super::scoring::{FEATURES, Finding, Side, Signals, Weights};
use crate::Passage;

/// Does all the judge's work but the weighing, with a second opinion where one is due.
pub async fn read(
    models: &LocalModels,
    claim: &str,
    passage: &Passage<'_>,
) -> Result<Reading, PortError> {
    super::reading::read(&models.pool, claim, passage, true).await
}
