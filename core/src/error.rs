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
}

impl PortError {
    /// A failure that may pass.
    pub fn transient(cause: impl ToString) -> Self {
        Self::Transient(cause.to_string())
    }

    /// A failure that will not pass.
    pub fn permanent(cause: impl ToString) -> Self {
        Self::Permanent(cause.to_string())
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
