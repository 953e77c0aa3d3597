use async_trait::async_trait;

use crate::PortError;

/// Knows which papers have been retracted. It is sent DOIs, and nothing else.
#[async_trait]
pub trait Retractions: Send + Sync {
    /// What plans and reports call it.
    fn name(&self) -> &str;

    /// Those of `dois` that are retracted or withdrawn. All are bare, and in lower case.
    async fn retracted(&self, dois: &[String]) -> Result<Vec<String>, PortError>;
}
