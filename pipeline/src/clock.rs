use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How much of its time a run has left. The driver reads the clock, and tells the run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Clock {
    /// Enough.
    Running,
    /// Only enough to check what it has. Nothing outside is waited for any more.
    Short,
    /// None. What has been verified is published.
    Out,
}

impl Clock {
    /// When each reading is due in a run that may take so many seconds.
    pub fn alarms(seconds: u64) -> [(Duration, Self); 2] {
        let twentieth = Duration::from_secs(seconds) / 20;
        [(twentieth * 14, Self::Short), (twentieth * 19, Self::Out)]
    }
}
