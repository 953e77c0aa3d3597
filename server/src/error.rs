use admiralty_core::PortError;
use admiralty_pipeline::RunError;
use admiralty_setup::SetupError;
use admiralty_tasks::TaskError;

/// Why the service did not do as it was asked, by whose it is to mend.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ServiceError {
    /// The request is wrong.
    #[error("{0}")]
    Invalid(String),
    /// It names something that is not there.
    #[error("{0}")]
    NotFound(String),
    /// It does not fit the state that a task is in, or how the service is set up.
    #[error("{0}")]
    Conflict(String),
    /// The queue is full.
    #[error("the queue is full, with {0} tasks: try again later")]
    Full(usize),
    /// Something outside failed, such as a search service or the mail server.
    #[error("{0}")]
    Upstream(String),
    /// The service failed.
    #[error("{0}")]
    Failed(String),
}

impl ServiceError {
    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl From<PortError> for ServiceError {
    fn from(error: PortError) -> Self {
        Self::failed(error)
    }
}

impl From<RunError> for ServiceError {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Plan(_) | RunError::PlanFile(_) | RunError::Hosts(_) => {
                Self::Invalid(error.to_string())
            }
            _ => Self::failed(error),
        }
    }
}

impl From<SetupError> for ServiceError {
    fn from(error: SetupError) -> Self {
        match error {
            SetupError::Plan(error) => error.into(),
            SetupError::NoSources(_) | SetupError::Offline => Self::Conflict(error.to_string()),
            _ => Self::failed(error),
        }
    }
}

impl From<TaskError> for ServiceError {
    fn from(error: TaskError) -> Self {
        match error {
            TaskError::TooManyCitations(_)
            | TaskError::Question(_)
            | TaskError::Hosts(_)
            | TaskError::NoCitations { .. } => Self::Invalid(error.to_string()),
            TaskError::SourcesDown(_) => Self::Upstream(error.to_string()),
            _ => Self::failed(error),
        }
    }
}
