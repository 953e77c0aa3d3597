//! Picks the sentences of a text that the models will read.

use std::ops::Range;

use admiralty_core::MAX_QUOTE_CHARS;

use crate::TextIndex;
use crate::index::distinct_terms;

/// How many sentences the reranker sees.
const CANDIDATES: usize = 6;
const MAX_WINDOW_SENTENCES: usize = 5;
/// Up to this many, a sentence joins the window even if it brings no new term.
const USUAL_WINDOW_SENTENCES: usize = 3;
const MAX_WINDOW_CHARS: usize = 900;
/// In bytes, which follow a model's tokens more closely than characters do.
const MAX_WHOLE_BYTES: usize = 800;
/// The share of the claim's terms that a further sentence must add to be quoted.
const LEAST_QUOTED_GAIN: f32 = 0.12;
/// The reranker's logit for a passage on another subject.
const IRRELEVANT: f32 = -10.0;

/// A sentence, or a quotable part of a very long one.
#[derive(Debug, Clone)]
pub(super) struct Sentence {
    pub(super) range: Range<usize>,
    /// Which of the claim's terms it holds.
    terms: Vec<usize>,
    /// Their share of the claim, with those that are rare in this text counting for more.
    pub(super) overlap: f32,
    /// The reranker's logit, for the few sentences that it has seen.
    pub(super) relevance: Option<f32>,
}

#[derive(Debug, Clone)]
pub(super) struct Shortlist {
    pub(super) sentences: Vec<Sentence>,
    /// One for each of the claim's terms; they sum to 1.
    weights: Vec<f32>,
}

impl Shortlist {
    pub(super) fn new(claim: &str, text: &str) -> Self {
        let ranges = crate::text::sentences(text)
            .into_iter()
            .flat_map(|range| quotable_parts(text, range));
        let index = TextIndex::of_sentences(text, ranges);
        let terms = distinct_terms(claim);
        let count = index.sentences().len() as f32;
        let rarity = |term: &String| {
            1.0 + ((count + 1.0) / (index.holders(term).len() as f32 + 1.0)).ln() / 2.0
        };
        let total: f32 = terms.iter().map(rarity).sum();
        let weights: Vec<_> = terms.iter().map(|term| rarity(term) / total).collect();
        let blank = |range: &Range<usize>| Sentence {
            range: range.clone(),
            terms: Vec::new(),
            overlap: 0.0,
            relevance: None,
        };
        let mut sentences: Vec<_> = index.sentences().iter().map(blank).collect();
        for (number, term) in terms.iter().enumerate() {
            for &holder in index.holders(term) {
                sentences[holder].terms.push(number);
                sentences[holder].overlap += weights[number];
            }
        }
        Self { sentences, weights }
    }

    /// Drops the sentences that must not serve as evidence.
    pub(super) fn set_aside(&mut self, is_unfit: impl Fn(Range<usize>) -> bool) {
        self.sentences
            .retain(|sentence| !is_unfit(sentence.range.clone()));
    }

    pub(super) fn words<'a>(&self, text: &'a str, index: usize) -> &'a str {
        &text[self.sentences[index].range.clone()]
    }

    /// The sentences closest to the claim. Those that share nothing with it are offered only if all do.
    pub(super) fn candidates(&self) -> Vec<usize> {
        let any_overlaps = self.sentences.iter().any(|sentence| sentence.overlap > 0.0);
        self.best_by(CANDIDATES, |sentence| {
            Some(sentence.overlap).filter(|&overlap| overlap > 0.0 || !any_overlaps)
        })
    }

    /// The sentences with the highest scores, the earlier first among equals.
    pub(super) fn best_by(
        &self,
        count: usize,
        score: impl Fn(&Sentence) -> Option<f32>,
    ) -> Vec<usize> {
        let mut scored: Vec<_> = self
            .sentences
            .iter()
            .enumerate()
            .filter_map(|(index, s)| Some((index, score(s)?)))
            .collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored
            .into_iter()
            .take(count)
            .map(|(index, _)| index)
            .collect()
    }

    /// The best sentence, then those that add most of what it lacks.
    pub(super) fn window(&self, text: &str) -> Vec<usize> {
        let size = |index: usize| self.words(text, index).chars().count();
        let mut chosen = self.best_by(1, |sentence| {
            Some(sentence.relevance? + 6.0 * sentence.overlap)
        });
        while !chosen.is_empty() && chosen.len() < MAX_WINDOW_SENTENCES {
            let room = MAX_WINDOW_CHARS - chosen.iter().map(|&index| size(index)).sum::<usize>();
            let gain = |sentence: &Sentence| {
                let is_new = |term: &&usize| {
                    !chosen
                        .iter()
                        .any(|&index| self.sentences[index].terms.contains(term))
                };
                let new: f32 = sentence
                    .terms
                    .iter()
                    .filter(is_new)
                    .map(|&term| self.weights[term])
                    .sum();
                let is_backing = chosen.len() < USUAL_WINDOW_SENTENCES
                    && sentence.relevance.is_some()
                    && sentence.overlap > 0.0;
                (new > 0.0 || is_backing).then(|| {
                    new + 0.3 * sentence.overlap + 0.02 * sentence.relevance.unwrap_or(IRRELEVANT)
                })
            };
            match self
                .best_by(usize::MAX, gain)
                .into_iter()
                .find(|index| !chosen.contains(index) && size(*index) <= room)
            {
                Some(next) => chosen.push(next),
                None => break,
            }
        }
        chosen
    }

    /// The window's sentences in the text's order, or all of a short text, where every sentence is context.
    pub(super) fn excerpt(&self, text: &str, window: &[usize]) -> String {
        match text.len() <= MAX_WHOLE_BYTES {
            true => self.in_order(text, &Vec::from_iter(0..self.sentences.len())),
            false => self.in_order(text, window),
        }
    }

    /// These sentences, in the text's order.
    pub(super) fn in_order(&self, text: &str, chosen: &[usize]) -> String {
        let mut excerpt = String::new();
        for index in (0..self.sentences.len()).filter(|index| chosen.contains(index)) {
            excerpt.push_str(self.words(text, index));
            let is_broken = text[self.sentences[index].range.end..]
                .trim_start()
                .starts_with(['.', '…', '·', '|']);
            excerpt.push_str(if is_broken { " ... " } else { " " });
        }
        excerpt.trim_end().to_owned()
    }

    /// Whether a sentence is only a field, such as "Title: Tides", that `claim` does not speak of.
    pub(super) fn is_other_field(&self, claim: &str, text: &str, index: usize) -> bool {
        let words = self.words(text, index);
        let label = words
            .split(' ')
            .next()
            .and_then(|first| first.strip_suffix(':'));
        words.ends_with(char::is_alphanumeric)
            && label.is_some_and(|label| !claim.to_lowercase().contains(&label.to_lowercase()))
    }

    /// Whether a sentence breaks off, as those of a search snippet do.
    pub(super) fn is_cut_off(&self, text: &str, index: usize) -> bool {
        let (words, rest) = (
            self.words(text, index),
            text[self.sentences[index].range.end..].trim_start(),
        );
        let is_ellipsis = rest.starts_with("...") || rest.starts_with('…');
        words.ends_with('…')
            || words.ends_with("...")
            || (words.ends_with(char::is_alphabetic) && is_ellipsis)
    }

    /// The window's first sentence, and each later one that adds a fair share of the claim.
    pub(super) fn needed(&self, window: &[usize]) -> Vec<usize> {
        let mut needed = Vec::new();
        for &index in window {
            let before = self.coverage(&needed);
            needed.push(index);
            if needed.len() > 1 && self.coverage(&needed) - before < LEAST_QUOTED_GAIN {
                needed.pop();
            }
        }
        needed
    }

    /// The share of the claim's terms that these sentences hold between them.
    pub(super) fn coverage(&self, window: &[usize]) -> f32 {
        let is_held = |term: &usize| {
            window
                .iter()
                .any(|&index| self.sentences[index].terms.contains(term))
        };
        (0..self.weights.len()).filter(is_held).count() as f32 / self.weights.len().max(1) as f32
    }
}

/// Cuts a sentence that is too long to quote, at clause ends where it can.
fn quotable_parts(text: &str, mut rest: Range<usize>) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    while let Some((limit, _)) = text[rest.clone()].char_indices().nth(MAX_QUOTE_CHARS) {
        let head = &text[rest.start..rest.start + limit];
        let after = |mark: &&str| {
            head.rfind(mark)
                .map(|at| at + mark.len())
                .filter(|&end| end > limit / 2)
        };
        let length = ["; ", "；", ", ", "，", " "]
            .iter()
            .find_map(after)
            .unwrap_or(limit);
        parts.push(rest.start..rest.start + head[..length].trim_end().len());
        rest.start += length;
    }
    parts.push(rest);
    parts
}
