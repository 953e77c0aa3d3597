use std::ops::Range;

use admiralty_core::{MAX_QUOTE_CHARS, PortError, Stance};
use async_trait::async_trait;

use super::assertion::asserts;
use super::{Judge, Passage, Verdict};
use crate::text::words::{Token, gap_before, tokens};
use crate::text::{Facts, sentences};

/// Counts only a word-for-word match as support, and finds no contradictions. Needs no model.
///
/// Letter case, accents, spacing and punctuation may differ. A match does not count where the
/// source reports it as a rumour, an aim, a question or something denied.
#[derive(Debug, Clone, Copy, Default)]
pub struct VerbatimJudge;

#[async_trait]
impl Judge for VerbatimJudge {
    async fn judge(
        &self,
        claim: &str,
        passages: &[Passage<'_>],
    ) -> Result<Vec<Verdict>, PortError> {
        Ok(passages
            .iter()
            .map(|passage| word_for_word(claim, passage.text).unwrap_or(Verdict::neutral(0.0)))
            .collect())
    }
}

/// Support if the text asserts the claim's very words, neutral if it only mentions them, and `None` if it lacks them.
pub(crate) fn word_for_word(claim: &str, text: &str) -> Option<Verdict> {
    let matches = matches(claim, text);
    if matches.is_empty() {
        return None;
    }
    let (sentences, facts) = (sentences(text), Facts::of(claim));
    let mut verdict = None;
    for found in matches {
        let start = sentences
            .iter()
            .rfind(|s| s.start <= found.start)
            .map_or(found.start, |s| s.start);
        let end = sentences
            .iter()
            .find(|s| s.end >= found.end)
            .map_or(found.end, |s| s.end);
        let (before, whole, after) = (
            &text[start..found.start],
            &text[start..end],
            &text[found.end..end],
        );
        // "$5" is not in "$5 million".
        if facts.adds_figure_to(&Facts::of(whole)) {
            continue;
        }
        if asserts(before, after) {
            let quote = if whole.chars().count() <= MAX_QUOTE_CHARS {
                start..end
            } else {
                found
            };
            return Some(Verdict::new(Stance::Supports, 1.0, text, [quote]));
        }
        verdict = Some(Verdict::neutral(1.0));
    }
    verdict
}

fn matches(claim: &str, text: &str) -> Vec<Range<usize>> {
    let (wanted, all) = (tokens(claim), tokens(text));
    if wanted.is_empty() {
        return Vec::new();
    }
    let signs = |text, tokens: &[Token], index| {
        gap_before(text, tokens, index)
            .matches(['<', '>', '≤', '≥', '%', '+'])
            .collect::<String>()
    };
    let is_match = |at: usize| {
        wanted
            .iter()
            .zip(&all[at..])
            .all(|(a, b)| a.folded == b.folded)
            && (1..wanted.len())
                .all(|index| signs(claim, &wanted, index) == signs(text, &all, at + index))
    };
    (0..(all.len() + 1).saturating_sub(wanted.len()))
        .filter(|&at| is_match(at))
        .map(|at| all[at].range.start..all[at + wanted.len() - 1].range.end)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quote<'a>(claim: &str, text: &'a str) -> Option<&'a str> {
        word_for_word(claim, text)?
            .quotes()
            .first()
            .map(|range| &text[range.clone()])
    }

    #[test]
    fn an_asserted_match_is_quoted_with_its_sentence() {
        let text =
            "Rain fell. Though not on time, the Café\u{A0}bridge opened in May. Crowds came.";
        assert_eq!(
            quote("The cafe bridge opened in May.", text),
            Some("Though not on time, the Café\u{A0}bridge opened in May.")
        );
        assert_eq!(
            quote("大桥已经通车", "记者获悉，大桥已经通车。"),
            Some("记者获悉，大桥已经通车。")
        );
    }

    #[test]
    fn a_mention_is_not_support() {
        for text in [
            "Rumours say that the bridge cost $5.",
            "It is not true that the bridge cost $5.",
            "The mayor denied the bridge cost $5.",
            "We asked whether the bridge cost $5.",
            "The bridge cost $5?",
            "That the bridge cost $5 is a myth.",
            "The bridge cost $5 million.",
            "The bridge cost €5.",
        ] {
            assert_eq!(quote("The bridge cost $5.", text), None, "{text}");
        }
        assert_eq!(quote("大桥已经通车", "网传，大桥已经通车。"), None);
    }
}
