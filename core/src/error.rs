use std::time::{Duration, SystemTime};

use chrono::DateTime;
use serde::{Deserialize, Serialize};

/// A port's failure, named by what the caller should do about it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PortError {
    /// The same call may work later.
    #[error("{0}")]
    Transient(String),
    /// The same call will fail again.
    #[error("{0}")]
    Permanent(String),
    /// A smaller input may work.
    #[error("{0}")]
    TooLong(String),
    /// The service wants fewer calls.
    #[error("{cause}")]
    #[non_exhaustive]
    Throttled {
        /// What it said.
        cause: String,
        /// How long it asks to be left alone.
        retry_after: Option<Duration>,
    },
    /// No call will work until a setting is mended, such as the key.
    #[error("{0}")]
    Refused(String),
    /// No call will work until the account's quota is renewed.
    #[error("{0}")]
    Spent(String),
}

impl PortError {
    /// A failure that may pass.
    pub fn transient(cause: impl ToString) -> Self {
        Self::Transient(cause.to_string())
    }

    /// A request to slow down.
    pub fn throttled(cause: impl ToString, retry_after: Option<Duration>) -> Self {
        Self::Throttled {
            cause: cause.to_string(),
            retry_after,
        }
    }

    /// What an HTTP status usually means. `retry_after` is the header, in seconds or as a date.
    pub fn from_status(status: u16, retry_after: Option<&str>, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        match status {
            401 | 403 => Self::Refused(cause),
            402 => Self::Spent(cause),
            413 => Self::TooLong(cause),
            429 => Self::throttled(cause, retry_after.and_then(wait)),
            503 | 529 if retry_after.and_then(wait).is_some() => {
                Self::throttled(cause, retry_after.and_then(wait))
            }
            408 | 500.. => Self::Transient(cause),
            _ => Self::Permanent(cause),
        }
    }

    /// A failure that will not pass.
    pub fn permanent(cause: impl ToString) -> Self {
        Self::Permanent(cause.to_string())
    }
}

fn wait(header: &str) -> Option<Duration> {
    match header.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => SystemTime::from(DateTime::parse_from_rfc2822(header).ok()?)
            .duration_since(SystemTime::now())
            .ok(),
    }
}

/// Runs an adapter's blocking work off the async executor. Needs a tokio runtime.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, PortError> + Send + 'static,
) -> Result<T, PortError> {
    let runtime = tokio::runtime::Handle::try_current().map_err(PortError::permanent)?;
    runtime
        .spawn_blocking(work)
        .await
        .map_err(PortError::permanent)?
}
