use std::collections::HashMap;
use std::ops::Range;

use crate::text::{sentences, terms};

/// The credit for a term that is not in a sentence but next to it.
const NEARBY: f32 = 0.6;

/// How much of a claim's wording stands together somewhere in a text, from 0 to 1.
///
/// To try many claims against one text, build a [`TextIndex`] once.
pub fn closeness(claim: &str, text: &str) -> f32 {
    TextIndex::new(text).closeness(claim)
}

/// A text's sentences, by the terms in them.
#[derive(Debug, Clone)]
pub struct TextIndex {
    sentences: Vec<Range<usize>>,
    /// The sentences that hold each term, in order.
    postings: HashMap<String, Vec<usize>>,
}

impl TextIndex {
    /// Reads a text once.
    pub fn new(text: &str) -> Self {
        Self::of_sentences(text, sentences(text))
    }

    pub(crate) fn of_sentences(
        text: &str,
        sentences: impl IntoIterator<Item = Range<usize>>,
    ) -> Self {
        let sentences: Vec<_> = sentences.into_iter().collect();
        let mut postings: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, range) in sentences.iter().enumerate() {
            for term in distinct_terms(&text[range.clone()]) {
                postings.entry(term).or_default().push(index);
            }
        }
        Self {
            sentences,
            postings,
        }
    }

    /// The share of the claim's terms in the best sentence, with part credit for those in its neighbours.
    pub fn closeness(&self, claim: &str) -> f32 {
        let terms = distinct_terms(claim);
        let mut scores: HashMap<usize, f32> = HashMap::new();
        for term in &terms {
            let holders = self.holders(term);
            let mut near: Vec<_> = holders
                .iter()
                .flat_map(|&at| [at.saturating_sub(1), at, at + 1])
                .collect();
            near.sort_unstable();
            near.dedup();
            for at in near {
                *scores.entry(at).or_default() += if holders.binary_search(&at).is_ok() {
                    1.0
                } else {
                    NEARBY
                };
            }
        }
        scores.into_values().fold(0.0, f32::max) / terms.len().max(1) as f32
    }

    pub(crate) fn sentences(&self) -> &[Range<usize>] {
        &self.sentences
    }

    pub(crate) fn holders(&self, term: &str) -> &[usize] {
        self.postings.get(term).map_or(&[], Vec::as_slice)
    }
}

pub(crate) fn distinct_terms(text: &str) -> Vec<String> {
    let mut terms = terms(text);
    terms.sort_unstable();
    terms.dedup();
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_count_for_more_when_they_stand_together() {
        let score = |text| closeness("The bridge opened", text);
        assert_eq!(score("Rain fell. A bridge opens."), 1.0);
        assert_eq!(score("See the bridge. It opened."), 0.8);
        assert_eq!(
            score("See the bridge. Rain fell. Snow fell. Hail fell. A shop opened."),
            0.5
        );
        assert_eq!((score(""), closeness("", "Rain fell.")), (0.0, 0.0));
    }
}
