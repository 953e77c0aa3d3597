//! The names by which a model refers to sources and passages: `S3`, `S3.12`, `S3.12-15`.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A wider range is cut short.
const WIDEST_RANGE: usize = 40;

/// Both numbers count from 1: the sources in the order in which the run met them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PassageId {
    pub source: usize,
    pub passage: usize,
}

impl PassageId {
    /// The passages that `text` names, in order and each once. Anything else in it is passed over.
    pub(crate) fn all_in(text: &str) -> Vec<Self> {
        let mut found = Vec::new();
        let range = |word: &str| {
            let (first, last) = word.split_once(['-', '–']).unwrap_or((word, word));
            let (source, first) = first.split_once('.')?;
            let (source, first) = (
                numbered('S', source)?,
                first.trim_end_matches('.').parse::<usize>().ok()?,
            );
            let last = last
                .trim_end_matches('.')
                .rsplit('.')
                .next()?
                .parse::<usize>()
                .ok()?;
            Some(
                (first.max(1)..=last)
                    .take(WIDEST_RANGE)
                    .map(move |passage| Self { source, passage }),
            )
        };
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !".-–".contains(c));
        for id in words.filter_map(range).flatten() {
            found.extend((!found.contains(&id)).then_some(id));
        }
        found
    }
}

/// The number of `S3` or `L3`, whose letter is given.
pub(crate) fn numbered(letter: char, id: &str) -> Option<usize> {
    let id = id
        .trim()
        .strip_prefix([letter, letter.to_ascii_lowercase()])?;
    id.parse().ok().filter(|&number| number > 0)
}

impl fmt::Display for PassageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "S{}.{}", self.source, self.passage)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_spelt_out_and_junk_is_passed_over() {
        let ids = PassageId::all_in("J: s2.1, S3.4-5; S3.5–S3.6, S9, https://a.example/S0.1");
        assert_eq!(
            Vec::from_iter(ids.iter().map(ToString::to_string)),
            ["S2.1", "S3.4", "S3.5", "S3.6"]
        );
        assert_eq!(PassageId::all_in("S1.1-99999999999").len(), WIDEST_RANGE);
    }
}
