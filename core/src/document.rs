use serde::{Deserialize, Serialize};

use crate::structure::Structure;
use crate::{Caveat, ContentHash, PartialDate, Tier};

/// A text that a retriever found, before any grading.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    /// Its URL as given, or `corpus:<relative path>[#L<line>]` for a local one that has none.
    pub url: String,
    /// Its text, from which quotes are taken. A blank line ends a paragraph.
    pub text: String,
    /// Its title.
    pub title: Option<String>,
    /// Its authors, as one line.
    pub author: Option<String>,
    /// When it was published.
    pub published: Option<PartialDate>,
    /// The tier that the user gave it. Heeded only when a local retriever found it.
    pub tier: Option<Tier>,
    /// Its DOI, if it states its own.
    pub doi: Option<String>,
    /// The byte of `text` at which each page starts, if it has pages.
    #[serde(default)]
    pub page_starts: Vec<usize>,
    /// The corpus file that holds it.
    pub file: Option<String>,
    /// The journal or conference in which it appeared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub venue: Option<String>,
    /// What a reader should know before leaning on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    /// Where its headings, lists and tables stand in `text`.
    #[serde(default, skip_serializing_if = "Structure::is_empty")]
    pub structure: Structure,
    /// The company or body that issued it, by its own account.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub issuer: Option<String>,
    /// The time that it reports on, in its own words: "fiscal year ended June 30, 2023".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
    /// What its reader had to leave out, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omissions: Vec<String>,
}

/// Something about a paper that lessens its word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Flag {
    /// Only its abstract was read.
    AbstractOnly,
    /// It has not been peer-reviewed.
    Preprint,
    /// It has been retracted, and is never cited.
    Retracted,
}

impl Document {
    /// What starts the `url` of a local document that has no URL of its own.
    pub const LOCAL_SCHEME: &str = "corpus:";

    /// A document with no metadata.
    pub fn new(url: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            text: text.into(),
            title: None,
            author: None,
            published: None,
            tier: None,
            doi: None,
            page_starts: Vec::new(),
            file: None,
            venue: None,
            flags: Vec::new(),
            structure: Structure::default(),
            issuer: None,
            period: None,
            omissions: Vec::new(),
        }
    }

    /// Its [`omissions`](Self::omissions), for a report that calls it `name`.
    #[doc(hidden)]
    pub fn omission_caveats(&self, name: &str) -> impl Iterator<Item = Caveat> {
        self.omissions.iter().map(|cause| Caveat::PartlyRead {
            name: name.to_owned(),
            cause: cause.clone(),
        })
    }

    /// The hash of the text, under which the store keeps it.
    pub fn snapshot(&self) -> ContentHash {
        ContentHash::of(&self.text)
    }
}
