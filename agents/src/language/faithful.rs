//! The checks by rule that a model's words must pass before a judge reads them.

use std::ops::Range;

use admiralty_core::{Language, MAX_QUOTE_CHARS};
use admiralty_evidence::text::{Facts, language, terms};

use crate::language::phrasebook::is_unspaced;

/// What a link, an image, a tag or a footnote needs.
const MARKUP: [&str; 7] = ["://", "www.", "](", "![", "[^", "</", "/>"];
/// Words that open a sentence of analysis, and are no names for all their capitals.
const OPENERS: &str = "according together taken overall thus hence therefore meanwhile however likewise similarly given despite \
    compared although though while whereas both neither since because consequently accordingly nevertheless yet still \
    moreover furthermore later earlier today separately";
/// A shorter stretch is found in any text.
const LEAST_QUOTE_LETTERS: usize = 6;

/// `text` on one line, if it is words alone and no longer than a claim may be.
pub(crate) fn plain(text: &str) -> Option<String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let lower = text.to_lowercase();
    let has_tag = lower
        .match_indices('<')
        .any(|(at, _)| lower[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '!'));
    // A weak model may close its JSON inside the string that it is writing.
    let has_stray_brace = text.matches(['{', '}']).next() == Some("}");
    let is_plain = !has_tag && !has_stray_brace && !MARKUP.iter().any(|sign| lower.contains(sign));
    (is_plain && text.contains(char::is_alphanumeric) && text.chars().count() <= MAX_QUOTE_CHARS)
        .then_some(text)
}

/// Whether `text` has a figure or a date that `known` lacks.
pub(crate) fn adds_a_number(text: &str, known: &str) -> bool {
    let (ours, theirs) = (Facts::of(text), Facts::of(known));
    ours.adds_figure_to(&theirs) || ours.adds_date_to(&theirs)
}

/// Whether `text` has a capitalised word, or one with a digit in it, that `known` lacks.
pub(crate) fn adds_a_name(text: &str, known: &str) -> bool {
    let known = known.to_lowercase();
    // A German noun has a capital, so there only a capital within a word marks a name.
    let skipped = usize::from(language(text) == Some(Language::German));
    let words = text.split(|c: char| !c.is_alphanumeric() || is_unspaced(c));
    words
        .filter(|word| !word.is_empty())
        .enumerate()
        .any(|(at, word)| {
            let lower = word.to_lowercase();
            let is_marked = word.chars().skip(skipped).any(char::is_uppercase);
            let may_open = || {
                let is_common = terms(word).is_empty()
                    || OPENERS.split_whitespace().any(|opener| opener == lower);
                is_common
                    || language(text)
                        .is_some_and(|language| language != Language::English && word.len() <= 8)
            };
            is_marked && !known.contains(&lower) && !(at == 0 && may_open())
        })
}

/// Whether `text` has a name, a figure or a date that `known` lacks.
pub(crate) fn adds_a_fact(text: &str, known: &str) -> bool {
    adds_a_number(text, known) || adds_a_name(text, known)
}

/// Where `quote` stands in `text`, whatever a model has made of its spaces, case and punctuation.
pub(crate) fn locate(quote: &str, text: &str) -> Option<Range<usize>> {
    locate_words(quote, text)
        .filter(|range| text[range.clone()].chars().count() >= LEAST_QUOTE_LETTERS)
}

/// The same for a stretch of any length. It neither starts nor ends within a word or a number.
pub(crate) fn locate_words(words: &str, text: &str) -> Option<Range<usize>> {
    let fold = |text: &str| -> Vec<(char, Range<usize>)> {
        let letters = text.char_indices().filter(|(_, c)| c.is_alphanumeric());
        letters
            .map(|(at, c)| (c.to_lowercase().next().unwrap_or(c), at..at + c.len_utf8()))
            .collect()
    };
    let (wanted, held) = (fold(words), fold(text));
    let is_part = |c: char| c.is_ascii_alphanumeric();
    let continues = |mut rest: Box<dyn Iterator<Item = char> + '_>| match (rest.next(), rest.next())
    {
        (Some('.' | ','), Some(next)) => next.is_ascii_digit(),
        (next, _) => next.is_some_and(is_part),
    };
    held.windows(wanted.len().max(1)).find_map(|window| {
        let range = window.first()?.1.start..window.last()?.1.end;
        let is_same = window
            .iter()
            .map(|(c, _)| c)
            .eq(wanted.iter().map(|(c, _)| c));
        let is_cut = || {
            let found = &text[range.clone()];
            (found.starts_with(is_part) && continues(Box::new(text[..range.start].chars().rev())))
                || (found.ends_with(is_part) && continues(Box::new(text[range.end..].chars())))
        };
        (is_same && !is_cut()).then_some(range)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLAIM: &str = "The Velm bridge cost 40 million crowns in 1982, says the Harbour Trust.";

    #[test]
    fn only_words_are_plain() {
        assert_eq!(
            plain(" It is <3 m\n wide. ").as_deref(),
            Some("It is <3 m wide.")
        );
        assert!(plain("What does {} print?").is_some());
        for text in [
            "See https://a.example.",
            "![x](y)",
            "<img src=x>",
            "So[^1].",
            "When did it open?},{",
            "…",
            &"a".repeat(601),
        ] {
            assert_eq!(plain(text), None, "{text}");
        }
    }

    #[test]
    fn a_rewording_may_add_no_fact() {
        for text in [
            "According to the Harbour Trust, the Velm bridge cost 40 million crowns in 1982.",
            "据 Harbour Trust 称，Velm 大桥在1982年耗资4000万克朗。",
        ] {
            assert!(!adds_a_fact(text, CLAIM), "{text}");
        }
        for text in [
            "The Velm bridge cost 45 million crowns in 1982, says the Harbour Trust.",
            "Zorblax built the Velm bridge for 40 million crowns in 1982, says the Harbour Trust.",
        ] {
            assert!(adds_a_fact(text, CLAIM), "{text}");
        }
    }

    #[test]
    fn a_quote_is_found_in_the_sources_own_spelling_and_never_within_a_number() {
        let text = "It’s  the Velm bridge — 1,140.5 m long.";
        assert_eq!(
            locate("it's the velm bridge", text).map(|range| &text[range]),
            Some("It’s  the Velm bridge")
        );
        for words in ["140.5 m", "1,140", "elm bridge", "the Velm tunnel", ""] {
            assert_eq!(locate_words(words, text), None, "{words}");
        }
    }
}
