use serde::{Deserialize, Serialize};

use crate::{ContentHash, PartialDate, Tier};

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
        }
    }

    /// The hash of the text, under which the store keeps it.
    pub fn snapshot(&self) -> ContentHash {
        ContentHash::of(&self.text)
    }
}
