//! The judge's insides, for the benchmark that fits its weights. Not a stable interface.

use admiralty_core::{ContentHash, PortError};

use super::LocalModels;
pub use super::reading::Reading;
pub use super::scoring::{FEATURES, Side, Signals, Weights};
use crate::Passage;

/// Does all the judge's work but the weighing.
pub async fn read(
    models: &LocalModels,
    claim: &str,
    passage: &Passage<'_>,
) -> Result<Reading, PortError> {
    super::reading::read(&models.pool, claim, passage).await
}

/// The logits that the models remember.
pub fn cached_logits(models: &LocalModels) -> Vec<(ContentHash, Vec<f32>)> {
    models.pool.logits.entries()
}

/// Has the models remember logits from [`cached_logits`].
pub fn restore_logits(models: &LocalModels, logits: Vec<(ContentHash, Vec<f32>)>) {
    for (key, output) in logits {
        models.pool.logits.put(key, output);
    }
}
