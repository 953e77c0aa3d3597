//! A query's key words: how the indexes are asked, and how near a work is to the topic.

use admiralty_core::Document;

use super::work::Work;
use crate::Hit;
use crate::services::keywords::{Keywords, folded};

/// How many of the weightiest words a work must hold.
const NEEDED: usize = 3;
/// Words that start alike for this long are taken for forms of one word.
const STEM_CHARS: usize = 5;

pub(super) struct Words {
    keywords: Keywords,
    /// Letters and digits, with a space where the word had anything else.
    needed: Vec<String>,
    others: Vec<String>,
}

impl Words {
    /// None if `text` has no word.
    pub(super) fn of(text: &str) -> Option<Self> {
        let keywords = Keywords::of(text);
        let searches = keywords.searches();
        let words = |search: &String| -> Vec<_> {
            search
                .split(' ')
                .map(folded)
                .filter(|word| !word.is_empty())
                .collect()
        };
        let needed = searches
            .iter()
            .map(words)
            .find(|words| words.len() <= NEEDED)?;
        let mut others = words(searches.first()?);
        others.retain(|word| !needed.contains(word));
        (!needed.is_empty()).then_some(Self {
            keywords,
            needed,
            others,
        })
    }

    pub(super) fn plain(&self) -> String {
        [self.needed.as_slice(), &self.others].concat().join(" ")
    }

    /// All of the weightiest words and any of the others, each after `field`.
    pub(super) fn boolean(&self, field: &str) -> String {
        let term = |word: &String| {
            let quote = if word.contains(' ') { "\"" } else { "" };
            format!("{field}{quote}{word}{quote}")
        };
        let mut terms: Vec<_> = self.needed.iter().map(term).collect();
        if !self.others.is_empty() {
            let others: Vec<_> = self.others.iter().map(term).collect();
            terms.push(format!("({})", others.join(" OR ")));
        }
        terms.join(" AND ")
    }

    /// The share of the words that the work's title and abstract hold.
    pub(super) fn relevance(&self, work: &Work) -> f64 {
        let gist = format!(" {}", folded(&work.gist()));
        let is_held = |word: &&String| {
            let stem: String = word.chars().take(STEM_CHARS).collect();
            // Some scripts put no space before a word.
            gist.contains(&if stem.is_ascii() {
                format!(" {stem}")
            } else {
                stem
            })
        };
        let held = self
            .needed
            .iter()
            .chain(&self.others)
            .filter(is_held)
            .count();
        held as f64 / (self.needed.len() + self.others.len()) as f64
    }

    pub(super) fn is_topic_of(&self, work: &Work) -> bool {
        self.relevance(work) >= 0.5
    }

    /// The nearest first. Ties keep their order.
    pub(super) fn rank(&self, works: Vec<Work>) -> Vec<Work> {
        let gists: Vec<Hit> = works
            .iter()
            .map(|work| Document::new("", work.gist()).into())
            .collect();
        let mut works: Vec<_> = works.into_iter().map(Some).collect();
        let place = |hit| gists.iter().position(|gist| std::ptr::eq(gist, hit));
        let ranked = self.keywords.rank(gists.iter().collect());
        ranked
            .into_iter()
            .filter_map(|hit| works[place(hit)?].take())
            .collect()
    }
}
