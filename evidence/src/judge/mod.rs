mod assertion;
mod verbatim;

use std::ops::Range;

use admiralty_core::{Caveat, Document, MAX_QUOTE_CHARS, ModelUse, PartialDate, PortError, Stance};
use async_trait::async_trait;

pub use assertion::is_mere_mention;
pub use verbatim::VerbatimJudge;
#[cfg(feature = "local-models")]
pub(crate) use verbatim::word_for_word;

/// The fewest characters in a quote, not counting spaces.
const MIN_QUOTE_CHARS: usize = 6;

/// Decides what sources say of a claim.
#[async_trait]
pub trait Judge: Send + Sync {
    /// One verdict for each passage, in order. No verdict depends on the other passages.
    async fn judge(&self, claim: &str, passages: &[Passage<'_>])
    -> Result<Vec<Verdict>, PortError>;

    /// A second opinion on a verdict of [`judge`](Self::judge) that is not [sure](Verdict::SURE), from
    /// a reader that is slower and better. `None` if there is none to give.
    async fn reconsider(
        &self,
        _claim: &str,
        _passage: &Passage<'_>,
    ) -> Result<Option<Verdict>, PortError> {
        Ok(None)
    }

    /// The models that it has used so far.
    fn models(&self) -> Vec<ModelUse> {
        Vec::new()
    }

    /// What it has had to do without so far.
    fn caveats(&self) -> Vec<Caveat> {
        Vec::new()
    }
}

/// A source's whole text, however long. The judge finds the parts that matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passage<'a> {
    /// The text, from which quotes are taken.
    pub text: &'a str,
    /// Its title, which may say what the text is about but is never quoted.
    pub title: Option<&'a str>,
    /// When it was published.
    pub published: Option<PartialDate>,
    /// Who speaks in it, and is meant by its "we".
    pub publisher: Option<&'a str>,
    /// The stretches of `text` that stand under headings, in order.
    #[doc(hidden)]
    pub sections: &'a [Section],
}

/// A stretch of a passage, with the headings above it.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Section {
    /// Its first byte. It lasts until the next.
    pub start: usize,
    /// Where its own heading ends, which is `start` if that is not in the passage.
    pub body: usize,
    /// The outermost first.
    pub headings: Vec<String>,
}

impl<'a> Passage<'a> {
    /// A text with no title or date.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            title: None,
            published: None,
            publisher: None,
            sections: &[],
        }
    }

    pub(crate) fn section_at(&self, byte: usize) -> Option<&'a Section> {
        self.sections.iter().rfind(|section| section.start <= byte)
    }

    pub(crate) fn is_heading(&self, byte: usize) -> bool {
        self.section_at(byte)
            .is_some_and(|section| byte < section.body)
    }
}

impl<'a> From<&'a Document> for Passage<'a> {
    fn from(document: &'a Document) -> Self {
        Self {
            text: &document.text,
            title: document.title.as_deref(),
            published: document.published,
            publisher: document.issuer.as_deref(),
            sections: &[],
        }
    }
}

/// What one passage says of a claim.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    stance: Option<Stance>,
    confidence: f32,
    quotes: Vec<Range<usize>>,
}

impl Verdict {
    /// The confidence from which support is safe to count as corroboration. The errors of several
    /// weaker verdicts on one claim tend to be the same error.
    pub const SURE: f32 = 0.8;

    /// The passage neither asserts the claim nor rules it out.
    pub fn neutral(confidence: f32) -> Self {
        Self {
            stance: None,
            confidence: if confidence.is_nan() {
                0.0
            } else {
                confidence.clamp(0.0, 1.0)
            },
            quotes: Vec::new(),
        }
    }

    /// The passage takes a side, as shown by `quotes`: byte ranges into its `text`, the best first.
    ///
    /// A quote is cut to 600 characters, and dropped if it has fewer than 6 or is not a range of
    /// `text`. With no quote left, the verdict is neutral.
    pub fn new(
        stance: Stance,
        confidence: f32,
        text: &str,
        quotes: impl IntoIterator<Item = Range<usize>>,
    ) -> Self {
        let fit = |range: Range<usize>| {
            let quote = text.get(range.clone())?;
            let quote = quote
                .char_indices()
                .nth(MAX_QUOTE_CHARS)
                .map_or(quote, |(end, _)| &quote[..end]);
            let visible = quote
                .chars()
                .filter(|c| !c.is_whitespace() && !c.is_control())
                .count();
            (visible >= MIN_QUOTE_CHARS).then(|| range.start..range.start + quote.len())
        };
        let quotes: Vec<_> = quotes.into_iter().filter_map(fit).collect();
        if quotes.is_empty() {
            return Self::neutral(0.0);
        }
        Self {
            stance: Some(stance),
            quotes,
            ..Self::neutral(confidence)
        }
    }

    /// The side that the passage takes; `None` if it is neutral.
    pub fn stance(&self) -> Option<Stance> {
        self.stance
    }

    /// How sure the judge is, from 0 to 1.
    pub fn confidence(&self) -> f32 {
        self.confidence
    }

    /// Byte ranges into the passage's text, the best first, of 6 to 600 characters each. Empty only if neutral.
    pub fn quotes(&self) -> &[Range<usize>] {
        &self.quotes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stance_needs_a_usable_quote() {
        let text = "桥".repeat(700);
        let verdict = Verdict::new(
            Stance::Supports,
            7.0,
            &text,
            [0..3, 1..30, 0..text.len(), 3..30],
        );
        assert_eq!(
            (verdict.quotes(), verdict.confidence()),
            (&[0..1800, 3..30][..], 1.0)
        );
        assert_eq!(
            Verdict::new(Stance::Supports, 1.0, &text, [0..3, 0..9999]).stance(),
            None
        );
    }
}
