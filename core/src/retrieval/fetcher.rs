use async_trait::async_trait;

use crate::{Cost, Document, PortError};

/// Reads pages, given their addresses.
#[async_trait]
pub trait Fetcher: Send + Sync {
    /// What plans and reports call it.
    fn name(&self) -> &str;

    /// The most URLs that one call should be given.
    fn batch(&self) -> usize {
        1
    }

    /// The list price of reading so many pages.
    fn cost(&self, _pages: usize) -> Cost {
        Cost::FREE
    }

    /// One result for each of `urls`, in their order. A document's `url` is the one that the
    /// request ended on.
    async fn fetch(&self, urls: &[String]) -> Vec<Result<Document, FetchError>>;
}

/// Why a page gave no text. Each holds the cause, without the page's URL.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FetchError {
    /// The page is not there, whatever status it came with.
    #[error("{0}")]
    Gone(String),
    /// It may not be fetched: its scheme, its address or its site's robots.txt forbids that.
    #[error("{0}")]
    Forbidden(String),
    /// A paywall, a login, a cookie wall or a bot challenge stands in its place.
    #[error("{0}")]
    Walled(String),
    /// It is too large, damaged, scanned, empty, or in a format that has no reader.
    #[error("{0}")]
    Unreadable(String),
    /// Its site did not answer, and may later.
    #[error("{0}")]
    Unreachable(String),
    /// The service that reads pages failed, which says nothing about this page.
    #[error(transparent)]
    Service(#[from] PortError),
}
