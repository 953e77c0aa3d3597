use admiralty_core::{Caveat, Document, PartialDate, PortError};
use async_trait::async_trait;

/// Finds the documents that bear on a query.
#[async_trait]
pub trait Retriever: Send + Sync {
    /// What plans and reports call it.
    fn name(&self) -> &str;

    /// The user's own documents: free to search, never filtered by a profile, and their `tier` is heeded.
    fn is_local(&self) -> bool {
        false
    }

    /// What it could not read, for the report. Searches may add to it, so ask after the last one.
    fn caveats(&self) -> Vec<Caveat> {
        Vec::new()
    }

    /// At most `query.limit` documents, best first. Finding nothing is not an error.
    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError>;
}

/// What to look for.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Query {
    /// Plain words, never a query language.
    pub text: String,
    /// The most hits wanted.
    pub limit: usize,
    /// Documents known to be older than this are not wanted. Undated ones are.
    pub since: Option<PartialDate>,
    /// Hosts that the caller will discard, so that a web search need not spend its limit on them.
    /// A local retriever ignores them.
    pub exclude: Vec<String>,
}

impl Query {
    /// A query for documents of any date and host.
    pub fn new(text: impl Into<String>, limit: usize) -> Self {
        Self {
            text: text.into(),
            limit,
            since: None,
            exclude: Vec::new(),
        }
    }
}

/// One result of a search.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was found.
    pub document: Document,
}

impl From<Document> for Hit {
    fn from(document: Document) -> Self {
        Self { document }
    }
}
