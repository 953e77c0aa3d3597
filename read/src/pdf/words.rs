//! Joins lines, and asks the document's own words whether a break at a line's end split one.

use std::collections::HashMap;

use super::page::Page;
use crate::prose::is_unspaced;

#[derive(Default)]
pub(super) struct Vocabulary {
    /// How often each word, and each hyphenated pair, stands whole within a line. In lower case.
    counts: HashMap<String, usize>,
    /// Whether the document is seen to break lines only at real hyphens.
    keeps_words_whole: bool,
    /// Whether a space is drawn at a line's end where a word ends.
    draws_final_spaces: bool,
}

impl Vocabulary {
    pub(super) fn of(pages: &[Page]) -> Self {
        let mut vocabulary = Self::default();
        let mut breaks = Vec::new();
        let (mut lines, mut spaced) = (0, 0);
        for page in pages {
            // Lines that end in a hyphen, until the one below each is met.
            let mut open: Vec<(&str, f64, f64)> = Vec::new();
            for span in &page.spans {
                let mut text = span.text.trim_end();
                lines += 1;
                spaced += usize::from(text.len() < span.text.len());
                if let Some(above) = open
                    .iter()
                    .position(|&(_, left, right)| span.left < right && left < span.right)
                {
                    breaks.push((open.swap_remove(above).0, first_word(text)));
                    text = &text[first_word(text).len()..];
                }
                if let Some(start) = text.strip_suffix('-') {
                    open.push((last_word(start), span.left, span.right));
                    text = &start[..start.len() - last_word(start).len()];
                }
                vocabulary.count(text);
            }
        }
        let (mut split, mut compound) = (0, 0);
        for (head, tail) in breaks
            .into_iter()
            .filter(|(head, tail)| !head.is_empty() && !tail.is_empty())
        {
            split += usize::from(vocabulary.uses(&[head, tail]) > 0);
            compound += usize::from(vocabulary.uses(&[head, "-", tail]) > 0);
        }
        vocabulary.keeps_words_whole = compound > 3 * split + 1;
        vocabulary.draws_final_spaces = spaced * 5 > lines;
        vocabulary
    }

    fn count(&mut self, text: &str) {
        for compound in text
            .to_lowercase()
            .split(|c: char| !c.is_alphabetic() && c != '-')
        {
            let parts: Vec<&str> = compound.split('-').collect();
            let pairs = parts.windows(2).map(|pair| pair.join("-"));
            // Words that open a compound are remembered as `word-`.
            let openers = parts.windows(2).map(|pair| format!("{}-", pair[0]));
            for word in parts
                .iter()
                .map(|&part| part.to_owned())
                .chain(pairs)
                .chain(openers)
            {
                *self.counts.entry(word).or_default() += 1;
            }
        }
    }

    fn uses(&self, parts: &[&str]) -> usize {
        self.counts
            .get(&parts.concat().to_lowercase())
            .copied()
            .unwrap_or(0)
    }

    /// A heading without the gaps that a link's anchor leaves in a word, as in "Balance Shee t".
    pub(super) fn mended(&self, heading: &str) -> String {
        let (mut text, mut previous) = (String::new(), "");
        for word in heading.split(' ') {
            let (head, tail) = (last_word(previous), first_word(word));
            let whole = self.uses(&[head, tail]);
            let is_scrap = tail.len() == 1
                && tail != "a"
                && tail.starts_with(char::is_lowercase)
                && !word.contains('-');
            let is_split = head.len() > 1
                && !tail.is_empty()
                && head.is_ascii()
                && whole > 0
                && (is_scrap || whole > self.uses(&[head]).max(self.uses(&[tail])));
            if !previous.is_empty() && !is_split {
                text.push(' ');
            }
            text.push_str(word);
            previous = word;
        }
        text
    }

    /// Adds a line to `text`.
    pub(super) fn join(&self, text: &mut String, line: &str) {
        let previous = text.clone();
        self.prepare(text, &previous, line);
        text.push_str(line.trim_end());
    }

    /// Readies `text`, which ends with the line `previous`, for the line `next`: adds a space,
    /// takes a hyphen away, or does neither.
    pub(super) fn prepare(&self, text: &mut String, previous: &str, next: &str) {
        let line = previous.trim_end();
        let (Some(last), Some(first)) = (line.chars().next_back(), next.chars().next()) else {
            return;
        };
        let before = &line[..line.len() - last.len_utf8()];
        let is_attached = !before.is_empty() && !before.ends_with(' ');
        let token = line.rsplit(' ').next().unwrap_or(line);
        let is_address = token.contains("://") || token.contains("www.") || token.contains('@');
        let tail = first_word(next);
        let needs_space = match last {
            '-' if is_attached && !is_address && self.is_split(before, next) => {
                text.pop();
                false
            }
            // As in "pre- and post-war".
            '-' if matches!(tail, "and" | "or" | "und" | "oder")
                && next[tail.len()..].starts_with(' ') =>
            {
                true
            }
            '/' if is_address => first.is_uppercase(),
            '-' | '–' | '—' | '/' | '@' => !is_attached,
            '.' | '_' | '=' if is_address => !first.is_lowercase(),
            _ if is_hangul(last) && is_hangul(first) => self.parts_korean_words(previous, tail),
            _ => !(is_unspaced(last) || is_unspaced(first)),
        };
        if needs_space {
            text.push(' ');
        }
    }

    /// Whether the hyphen between `before` and `after` is only the typesetter's.
    fn is_split(&self, before: &str, after: &str) -> bool {
        let (head, tail) = (last_word(before), first_word(after));
        let is_capitals = |word: &str| word.len() > 1 && !word.contains(char::is_lowercase);
        if head.chars().count() < 2
            || tail.is_empty()
            || head.contains(|c| is_unspaced(c) || is_hangul(c))
        {
            return false;
        }
        let (whole, compound) = (self.uses(&[head, tail]), self.uses(&[head, "-", tail]));
        if whole + compound > 0 {
            return whole > compound;
        }
        let fits = if is_capitals(head) {
            is_capitals(tail)
        } else {
            tail.starts_with(char::is_lowercase)
        };
        let is_word = |word: &str| word.chars().count() > 2 && self.uses(&[word]) > 0;
        let are_words =
            is_word(head) && (is_word(tail) || self.uses(&[head, "-"]) > 1 && tail.len() > 4);
        let is_in_chain = (before[..before.len() - head.len()].ends_with('-')
            || after[tail.len()..].starts_with('-'))
            && self.uses(&[head]) > 0;
        fits && !are_words && !is_in_chain && !self.keeps_words_whole
    }

    /// Korean has spaces, but may break a line inside a word without a hyphen.
    fn parts_korean_words(&self, previous: &str, tail: &str) -> bool {
        if self.draws_final_spaces {
            return previous.ends_with(' ');
        }
        self.uses(&[last_word(previous.trim_end()), tail]) == 0
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or(text)
}

fn last_word(text: &str) -> &str {
    text.rsplit(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or(text)
}

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{AC00}'..='\u{D7A3}')
}
