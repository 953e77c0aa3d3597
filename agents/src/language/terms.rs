use std::collections::BTreeSet;

use admiralty_evidence::text;

use crate::language::phrasebook::is_unspaced;

/// The distinct content words of a text.
#[derive(Debug, Clone)]
pub(crate) struct Terms(BTreeSet<String>);

impl Terms {
    pub(crate) fn of(text: &str) -> Self {
        Self(text::terms(text).into_iter().collect())
    }

    pub(crate) fn has(&self, term: &str) -> bool {
        self.0.contains(term)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// The share of these terms that `other` has too.
    pub(crate) fn share_in(&self, other: &Self) -> f32 {
        self.0.intersection(&other.0).count() as f32 / self.0.len().max(1) as f32
    }
}

/// Whether two texts are in languages whose words cannot be compared.
pub(crate) fn languages_differ(question: &str, text: &str) -> bool {
    scripts_differ(question, text)
        || (text::language(question) != text::language(text) && text.contains(char::is_alphabetic))
}

/// Whether two texts are written so differently that shared words say nothing about them.
pub(crate) fn scripts_differ(one: &str, other: &str) -> bool {
    let is_mostly_unspaced = |text: &str| {
        let letters = || text.chars().filter(|c| c.is_alphabetic()).take(500);
        letters().filter(|&c| is_unspaced(c)).count() * 5 > letters().count()
    };
    is_mostly_unspaced(one) != is_mostly_unspaced(other)
}
