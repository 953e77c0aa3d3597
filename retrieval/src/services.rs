//! Adapters for outside search services and directories.

mod brave;
mod catalogues;
mod client;
mod code;
mod keywords;
mod operators;
mod pace;
mod packages;
mod scholar;
mod scope;
mod searxng;
mod tavily;
#[cfg(test)]
mod tests;
mod wikidata;
mod wikimedia;
mod wikipedia;

use std::fmt;
use std::time::Duration;

use admiralty_core::Secret;
use admiralty_core::internal::http::PRODUCT;

pub use brave::Brave;
pub use catalogues::{AwesomeLists, GitHubTools, Marketplaces, McpRegistry, SkillsSh, Smithery};
pub use code::{Context7, Experts, ExpertsError, GitHub};
pub use packages::Packages;
pub use scholar::{RetractionIndex, Scholar};
pub use searxng::Searxng;
pub use tavily::Tavily;
pub use wikidata::Wikidata;
pub use wikipedia::Wikipedia;

/// Where a service is and how to call it. What is unset takes the service's default.
///
/// ```
/// use admiralty_retrieval::{Endpoint, Retriever, Searxng};
///
/// let mut endpoint = Endpoint::default();
/// endpoint.base_url = Some("http://localhost:8888".to_owned());
/// assert_eq!(Searxng::new(endpoint)?.name(), "searxng");
/// # Ok::<(), admiralty_core::PortError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Endpoint {
    /// Stands for the service's own address. It is trusted, so it may be a private one.
    pub base_url: Option<String>,
    /// The API key, which is sent only to that address.
    pub key: Option<Secret>,
    /// How long one request may take, to the last byte of its reply.
    pub timeout: Option<Duration>,
    /// An e-mail address or URL of whoever runs the program, for the `User-Agent` header.
    pub contact: Option<String>,
    /// The most requests in a minute, retries included.
    pub calls_per_minute: Option<u32>,
}

impl Endpoint {
    /// Whether a service can tell whom to write to.
    fn has_contact(&self) -> bool {
        self.contact
            .as_ref()
            .is_some_and(|contact| !contact.trim().is_empty())
    }
}

/// Leaves out a password in the base URL, as well as the key.
impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base_url = self.base_url.as_ref();
        f.debug_struct("Endpoint")
            .field("base_url", &base_url.and_then(|url| url.rsplit('@').next()))
            .field("key", &self.key)
            .field("timeout", &self.timeout)
            .field("contact", &self.contact)
            .field("calls_per_minute", &self.calls_per_minute)
            .finish()
    }
}

/// How this program names itself to a server: `admiralty/VERSION (CONTACT) reqwest`.
pub(crate) fn user_agent(contact: Option<&str>) -> String {
    let fits_a_comment = |c: &char| matches!(c, ' '..='~') && !"()\\".contains(*c);
    let contact: String = contact
        .unwrap_or("")
        .chars()
        .filter(fits_a_comment)
        .collect();
    let comment = match contact.trim() {
        "" => "research tool",
        contact => contact,
    };
    format!("{PRODUCT} ({comment}) reqwest")
}
