use async_trait::async_trait;

use crate::{PortError, Profile};

/// Knows which sites are a company's or a project's own.
#[async_trait]
pub trait Directory: Send + Sync {
    /// What plans and reports call it.
    fn name(&self) -> &str;

    /// Whether it is worth asking in this kind of research.
    fn fits(&self, _profile: Profile) -> bool {
        true
    }

    /// The URLs of the site, documentation and repository of whatever has exactly this name.
    async fn own_sites(&self, subject: &str) -> Result<Vec<String>, PortError>;
}
