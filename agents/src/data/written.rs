//! What a language model made of the report.

use admiralty_core::{ClaimId, Prose};
use serde::{Deserialize, Serialize};

/// One section or the overview, less all that failed a check.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Written {
    pub prose: Prose,
    /// Writing comes last, so the report's ids no longer change.
    pub wordings: Vec<(ClaimId, String)>,
    pub is_secret: bool,
    pub rejected: usize,
}
