use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::snapshot::Snapshot;
use crate::{
    Caveat, Cost, Document, FileCounts, Kind, Language, PartialDate, PortError, Profile, Ranking,
    Research, Tier,
};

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

    /// Names the state of its documents, if it can be opened in that state again.
    #[doc(hidden)]
    fn version(&self) -> Option<crate::ContentHash> {
        None
    }

    /// How many files it holds and how many it could not read, if it is made of files.
    fn files(&self) -> Option<FileCounts> {
        None
    }

    /// Whether it can search in this way. It is sent no other.
    fn offers(&self, method: &Method) -> bool {
        *method == Method::Search
    }

    /// Whether it is worth asking for a sub-question. If no retriever is, all are asked.
    fn fits(&self, _topic: &Topic<'_>) -> bool {
        true
    }

    /// Whether it has [ranked tables](Self::rank) for a run's question, which is the topic's `text`.
    fn ranks(&self, _topic: &Topic<'_>) -> bool {
        false
    }

    /// Ranked tables of what it knows on a run's question, at most `query.limit` rows each.
    async fn rank(&self, _query: &Query) -> Result<Vec<Ranking>, PortError> {
        Ok(Vec::new())
    }

    /// The list price of one search.
    fn cost(&self, _method: &Method) -> Cost {
        if self.is_local() {
            Cost::FREE
        } else {
            Cost::UNKNOWN
        }
    }

    /// At most `query.limit` hits, best first, and any [references](Standing::Reference) after them.
    /// Finding nothing is not an error.
    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError>;

    /// As [`search`](Self::search), for a caller that reads passages. An index can then share a long
    /// text without copying it, and say which of its passages matched.
    #[doc(hidden)]
    async fn search_passages(&self, query: &Query) -> Result<Vec<PassageHit>, PortError> {
        let hits = self.search(query).await?.into_iter();
        let split = |mut hit: Hit| PassageHit {
            snapshot: Arc::new(Snapshot::take_from(&mut hit.document)),
            hit,
            matches: Vec::new(),
        };
        Ok(hits.map(split).collect())
    }
}

/// A hit whose document's text and structure stand apart from it.
#[doc(hidden)]
#[derive(Debug)]
pub struct PassageHit {
    pub hit: Hit,
    pub snapshot: Arc<Snapshot>,
    /// The first bytes of the passages that matched, the best first. Empty if that is not known.
    pub matches: Vec<usize>,
}

/// A sub-question, as a retriever sees it before it is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Topic<'a> {
    /// What it asks.
    pub text: &'a str,
    /// What it is for.
    pub kind: Kind,
    /// The run's profile.
    pub profile: Profile,
}

impl<'a> Topic<'a> {
    /// Describes a sub-question.
    pub fn new(text: &'a str, kind: Kind, profile: Profile) -> Self {
        Self {
            text,
            kind,
            profile,
        }
    }
}

/// What to look for.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Query {
    /// Plain words, never a query language.
    pub text: String,
    /// The language that `text` is written in, if it is known.
    pub language: Option<Language>,
    /// The most hits wanted.
    pub limit: usize,
    /// Documents known to be older than this are not wanted. Undated ones are.
    pub since: Option<PartialDate>,
    /// Hosts that the caller will discard, so that a web search need not spend its limit on them.
    /// A local retriever ignores them.
    pub exclude: Vec<String>,
    /// The companies, products and projects that the run's question names.
    pub subjects: Vec<String>,
    /// Whether it is a later search for a sub-question, on which a scarce allowance need not be spent.
    pub is_repeat: bool,
    /// Where and how to look.
    pub method: Method,
}

/// A way of searching.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Search everything.
    #[default]
    Search,
    /// Search only these sites, the best first. Each is a host, a suffix such as `.gov`, or a
    /// host with a path.
    Within(Vec<String>),
    /// List the pages of this site that bear on the query.
    Map(String),
    /// Let the service's own agent research the query, and return the pages that it cites.
    Research(Research),
}

impl Query {
    /// A query for documents of any date and host.
    pub fn new(text: impl Into<String>, limit: usize) -> Self {
        Self {
            text: text.into(),
            language: None,
            limit,
            since: None,
            exclude: Vec::new(),
            subjects: Vec::new(),
            is_repeat: false,
            method: Method::Search,
        }
    }
}

/// One result of a search.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was found.
    pub document: Document,
    /// Whether the document's text can be quoted.
    pub standing: Standing,
    /// Tavily's relevance score, from 0 to 1. Other services' scores have other scales.
    pub tavily_score: Option<f64>,
    /// The sources file's `retrieval_tool`, where that is not the retriever's name.
    pub tool: Option<String>,
    /// The best tier that it may have, whatever its address.
    pub best_tier: Option<Tier>,
    /// How it was found, for the source's notes.
    pub note: Option<String>,
}

/// What a hit's text is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// The document itself.
    Whole,
    /// At most a snippet, which is never quoted: the page must be fetched.
    Lead,
    /// A lead that another hit cites. It is fetched only if it is in Tier 1/2.
    Reference,
}

impl Hit {
    /// A page that is still to be fetched. Its text is a snippet, or empty.
    pub fn lead(document: Document) -> Self {
        Self {
            standing: Standing::Lead,
            ..document.into()
        }
    }
}

impl From<Document> for Hit {
    fn from(document: Document) -> Self {
        Self {
            document,
            standing: Standing::Whole,
            tavily_score: None,
            tool: None,
            best_tier: None,
            note: None,
        }
    }
}
