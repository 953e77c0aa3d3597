use async_trait::async_trait;

use crate::PortError;

/// Turns texts into vectors that lie close together when their meanings do.
#[async_trait]
pub trait Embedder: Send + Sync {
    /// Names the model and its revision. Vectors made under different names are never compared.
    fn name(&self) -> &str;

    /// One unit vector for each text, in order.
    async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, PortError>;
}
