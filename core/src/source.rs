use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::snapshot::Hashes;
use crate::structure::Structure;
use crate::{ContentHash, Document, Flag, PartialDate, Reliability, Stored, SubQuestionId, Tier};

/// A graded document. Its text is in the blob store, under `snapshot`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Source {
    /// The document's `url`.
    pub url: String,
    /// The canonical URL, without its scheme.
    pub url_canonical: String,
    /// The canonical URL with its host in punycode.
    pub url_punycode: String,
    /// Its title.
    pub title: Option<String>,
    /// Who published it.
    pub publisher: Option<String>,
    /// Its authors.
    pub author: Option<String>,
    /// When it was published.
    pub published: Option<PartialDate>,
    /// When it was read.
    pub accessed: NaiveDate,
    /// Its tier.
    pub tier: Tier,
    /// Its reliability, A to F.
    pub reliability: Reliability,
    /// The retriever that found it.
    pub retrieval_tool: String,
    /// The query that found it.
    pub retrieval_query: String,
    /// The sub-questions that it bears on.
    pub sub_questions: Vec<SubQuestionId>,
    /// Whether it gives first-hand evidence. Never below Tier 2.
    pub primary: bool,
    /// Sources with equal origins are not independent, and count once.
    pub origin: String,
    /// Why it has this tier and this origin.
    pub notes: Vec<String>,
    /// The hash of its text.
    pub snapshot: ContentHash,
    /// Tavily's relevance score, if Tavily found it.
    pub tavily_score: Option<f64>,
    /// The subject whose own site it is on, if its tier comes from that.
    pub first_party: Option<String>,
    /// Its DOI, if it states its own.
    pub doi: Option<String>,
    /// The byte of its text at which each page starts, if it has pages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub page_starts: Vec<usize>,
    /// Whether it is one of the user's own documents.
    #[serde(default)]
    pub local: bool,
    /// The corpus file that holds it.
    pub file: Option<String>,
    /// The journal or conference in which it appeared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub venue: Option<String>,
    /// What a reader should know before leaning on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    /// Where its headings, lists and tables stand in its text, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub structure: Option<Stored<Structure>>,
    /// The company or body that issued it, by its own account.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub issuer: Option<String>,
    /// The time that it reports on, in its own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
}

impl Source {
    /// A source that is its own origin, with the document's metadata.
    pub fn new(document: &Document, tier: Tier, accessed: NaiveDate) -> Self {
        Self {
            url: document.url.clone(),
            url_canonical: document.url.clone(),
            url_punycode: document.url.clone(),
            title: document.title.clone(),
            publisher: None,
            author: document.author.clone(),
            published: document.published,
            accessed,
            tier,
            reliability: tier.reliability(),
            retrieval_tool: String::new(),
            retrieval_query: String::new(),
            sub_questions: Vec::new(),
            primary: false,
            origin: document.url.clone(),
            notes: Vec::new(),
            snapshot: document.snapshot(),
            tavily_score: None,
            first_party: None,
            doi: document.doi.clone(),
            page_starts: document.page_starts.clone(),
            local: false,
            file: document.file.clone(),
            venue: document.venue.clone(),
            flags: document.flags.clone(),
            structure: None,
            issuer: document.issuer.clone(),
            period: document.period.clone(),
        }
    }

    /// What its text and its structure are stored under.
    #[doc(hidden)]
    pub fn hashes(&self) -> Hashes {
        Hashes {
            text: self.snapshot,
            structure: self.structure,
        }
    }

    /// The page, from 1, that holds this byte of its text.
    pub fn page_of(&self, byte: usize) -> Option<usize> {
        self.page_starts
            .iter()
            .rposition(|&start| start <= byte)
            .map(|at| at + 1)
    }

    /// Whether `url` is a real address, not a place in a corpus.
    pub fn has_url(&self) -> bool {
        !self.url.starts_with(Document::LOCAL_SCHEME)
    }
}
