use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::internal::exhibits::{Point, TableExcerpt};
use crate::{ClaimId, Credibility, SourceId, Stance, SubQuestionId};

/// The most characters in a claim or a quote.
pub const MAX_QUOTE_CHARS: usize = 600;

/// One statement, with the evidence on both sides and its grade.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// Its id.
    pub id: ClaimId,
    /// What it says.
    pub text: String,
    /// The sub-question that it answers.
    pub sub_question: SubQuestionId,
    /// The best source of each origin that asserts it. None is Tier 4.
    pub supporting: Vec<SourceId>,
    /// The best source of each origin that denies it. None is Tier 4.
    pub contradicting: Vec<SourceId>,
    /// Sources left uncounted because their origin is counted already.
    pub echoes: Vec<SourceId>,
    /// At least one quote for each supporting and contradicting source, the best first.
    pub quotes: Vec<Quote>,
    /// Its grade by the cascade.
    pub credibility: Credibility,
    /// Its place in the executive summary, from 1 to 5.
    pub summary_rank: Option<u8>,
    /// How its figures follow from those that are quoted, if code worked them out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub working: Option<String>,
    /// Its place in a chart, if it is one of three or more dated values of one quantity.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
}

impl Claim {
    /// A claim with no evidence yet.
    pub fn new(id: ClaimId, text: impl Into<String>, sub_question: SubQuestionId) -> Self {
        Self {
            id,
            text: text.into(),
            sub_question,
            supporting: Vec::new(),
            contradicting: Vec::new(),
            echoes: Vec::new(),
            quotes: Vec::new(),
            credibility: Credibility::Unverified,
            summary_rank: None,
            working: None,
            point: None,
        }
    }

    /// The sources counted on either side.
    pub fn cited(&self) -> impl Iterator<Item = SourceId> {
        self.supporting.iter().chain(&self.contradicting).copied()
    }
}

/// One unbroken stretch of a source's snapshot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Quote {
    /// Whose words they are.
    pub source: SourceId,
    /// Which side they take.
    pub stance: Stance,
    /// The words.
    pub text: String,
    /// Where they stand in the snapshot, in Unicode scalar values.
    pub chars: Range<usize>,
    /// How sure the judge is of the stance, from 0 to 1.
    pub confidence: f32,
    /// The page on which they start, from 1, if the source has pages.
    pub page: Option<usize>,
    /// Whether they were recognised from a picture of the page, and so may hold misread characters.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ocr: bool,
    /// The rows around them, if they stand in a table.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<TableExcerpt>,
}

impl Quote {
    /// Cuts a quote out of `snapshot`, if `bytes` lies within it and on character boundaries.
    pub fn cut(
        source: SourceId,
        snapshot: &str,
        bytes: Range<usize>,
        stance: Stance,
        confidence: f32,
    ) -> Option<Self> {
        let start = snapshot.get(..bytes.start)?.chars().count();
        let text = snapshot.get(bytes)?.to_owned();
        let chars = start..start + text.chars().count();
        Some(Self {
            source,
            stance,
            text,
            chars,
            confidence,
            page: None,
            ocr: false,
            table: None,
        })
    }
}

/// What a Tier 4 source says on the question: worth knowing, never evidence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signal {
    /// Who says it.
    pub source: SourceId,
    /// One unbroken stretch of that source's snapshot.
    pub quote: String,
}

impl Signal {
    /// Pairs a quote with its source.
    pub fn new(source: SourceId, quote: impl Into<String>) -> Self {
        Self {
            source,
            quote: quote.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_cut_by_bytes_and_placed_by_characters() {
        let cut = |bytes| {
            Quote::cut(
                SourceId::new(1),
                "桥梁 opened.",
                bytes,
                Stance::Supports,
                1.0,
            )
        };
        let quote = cut(7..13).unwrap();
        assert_eq!((quote.text.as_str(), quote.chars), ("opened", 3..9));
        assert_eq!(cut(1..6), None);
        assert_eq!(cut(7..99), None);
    }
}
