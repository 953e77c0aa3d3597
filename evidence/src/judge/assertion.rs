//! Tells what a sentence asserts from what it only mentions.

use crate::index::distinct_terms;
use crate::text::Facts;
use crate::text::words::{WordList, has_word_of, tokens};

/// Anywhere before a statement, these mark it as hearsay.
static HEARSAY: WordList = WordList::new(
    "rumor rumors rumour rumours rumored rumoured myth myths misconception hoax falsely wrongly allegedly supposedly \
     purportedly unconfirmed unverified speculation hypothetically",
);
/// These govern the rest of their clause.
static NOT_ASSERTING: WordList = WordList::new(
    "if whether unless suppose imagine assuming deny denies denied denying dispute disputes disputed doubt doubts doubted \
     doubtful refute refutes refuted reject rejects rejected dismissed debunked untrue false unlikely unclear alleged \
     alleges allege allegation allegations claim claims claimed claiming speculate speculated speculates hypothesis \
     hypothesize hypothesized hypothesise hypothesised hope hopes hoped hoping aim aims aimed goal wish wishes fear fears \
     feared",
);
/// After a statement, these take it back.
static RETRACTING: WordList =
    WordList::new("false untrue myth hoax debunked unfounded baseless rumor rumour rumors rumours");
static CHINESE_NOT_ASSERTING: WordList = WordList::new(
    "传闻 传言 谣言 据传 网传 谣传 否认 辟谣 如果 假如 假设 是否 希望 旨在 声称 猜测 并非 没有证据",
);
static CHINESE_RETRACTING: WordList = WordList::new("不实 谣言 不属实 假消息 系误读");

/// Phrases that make a whole sentence an aim, a supposition or hearsay.
const NON_ASSERTIONS: &str = "whether|hypothesized|hypothesised|hypothesize|hypothesise|the hypothesis that|aim to|aims to|aimed to|\
    sought to|hope to|hopes to|hoped to|hoping to|the claim|claims that|claimed that|denied that|denies that";
/// What follows these is only alleged. "Claims" is a noun unless a clause comes next.
static ALLEGING: WordList = WordList::new(
    "alleges alleged allege alleging accuses accused accusing blames blamed blaming claims claimed claiming contends contended",
);
/// What follows these and "to" is yet to come.
static FORETELLING: WordList = WordList::new(
    "expected projected forecast predicted anticipated plans planning intends proposes",
);
/// A claim with one of these looks ahead itself.
static LOOKING_AHEAD: WordList = WordList::new(
    "will would could may might should likely expect expects forecasts projects predicts plan planned due",
);
/// A cue governs a claim if this share of the words that the two have in common comes after it.
const GOVERNED: f32 = 0.6;
static CHINESE_NON_ASSERTIONS: WordList = WordList::new("传闻 传言 谣言 据传 网传 谣传 是否");

/// Whether a sentence only asks, supposes, foretells or passes on hearsay, where `claim` does not.
pub fn is_mere_mention(sentence: &str, claim: &str) -> bool {
    let has_cue = |text: &str| {
        let words: Vec<_> = tokens(text).into_iter().map(|token| token.folded).collect();
        let spaced = format!(" {} ", words.join(" "));
        is_question(text)
            || words.iter().any(|word| HEARSAY.has(word))
            || NON_ASSERTIONS
                .split('|')
                .any(|phrase| spaced.contains(&format!(" {phrase} ")))
            || CHINESE_NON_ASSERTIONS.occurs_in(text)
    };
    (has_cue(sentence) || is_governed(sentence, claim))
        && !has_cue(claim)
        && !has_word_of(&ALLEGING, claim)
}

/// Whether `sentence` has the claim's words mostly after a verb that alleges or foretells.
fn is_governed(sentence: &str, claim: &str) -> bool {
    let words = tokens(sentence);
    let looks_ahead = || has_word_of(&FORETELLING, claim) || has_word_of(&LOOKING_AHEAD, claim);
    let wanted = distinct_terms(claim);
    let shared = |text: &str| {
        distinct_terms(text)
            .iter()
            .filter(|term| wanted.contains(term))
            .count() as f32
    };
    words.windows(2).any(|pair| {
        let (cue, next) = (&pair[0], &pair[1]);
        let share = || shared(&sentence[cue.range.end..]) / shared(sentence).max(1.0);
        if FORETELLING.has(&cue.folded) && next.folded == "to" {
            // The subject stands before the cue, so only the verb after it shows what is foretold.
            let clause = sentence[next.range.end..]
                .split([',', ';'])
                .next()
                .unwrap_or_default();
            return !looks_ahead() && shared(clause) >= 2.0 && share() >= 1.0 - GOVERNED;
        }
        let is_noun =
            cue.folded == "claims" && !opens_a_clause(&next.folded, next.is_function_word());
        ALLEGING.has(&cue.folded) && !is_noun && share() >= GOVERNED
    })
}

/// Whether `word` may be the first of a clause's subject, as a verb or a preposition is not.
fn opens_a_clause(word: &str, is_function_word: bool) -> bool {
    match is_function_word {
        true => matches!(
            word,
            "the" | "a" | "an" | "it" | "its" | "he" | "his" | "she" | "her" | "they" | "their"
        ),
        false => !word.ends_with("ed") && !matches!(word, "rose" | "fell" | "grew"),
    }
}

fn is_question(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')'])
        .ends_with(['?', '？'])
}

/// Whether a sentence asserts the words that stand between `before` and `after`, and does not
/// report them as a rumour, an aim, a question or something denied.
pub(super) fn asserts(before: &str, after: &str) -> bool {
    let clause = before
        .rsplit([',', ';', '，', '；', '—'])
        .next()
        .unwrap_or_default();
    let clause = [" but ", " and ", "但"]
        .iter()
        .fold(clause, |clause, joint| {
            clause.rsplit(joint).next().unwrap_or_default()
        });
    let last_clause = before
        .trim_end()
        .trim_end_matches(['，', '：'])
        .rsplit(['，', '；'])
        .next()
        .unwrap_or_default();
    !(is_question(after)
        || has_word_of(&HEARSAY, before)
        || has_word_of(&NOT_ASSERTING, clause)
        || Facts::of(clause).is_negated()
        || has_word_of(&RETRACTING, after)
        || CHINESE_NOT_ASSERTING.occurs_in(last_clause)
        || CHINESE_RETRACTING.occurs_in(after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allegations_and_forecasts_are_evidence_only_of_themselves() {
        let suit = "The petition, lodged in May, claims faulty valves sank the ferry.";
        assert!(is_mere_mention(suit, "Faulty valves sank the ferry."));
        assert!(!is_mere_mention(
            suit,
            "A petition alleges faulty valves sank the ferry."
        ));
        assert!(!is_mere_mention(suit, "The petition was lodged in May."));
        let forecast = "The new lock is expected to halve waiting times.";
        assert!(is_mere_mention(
            forecast,
            "The new lock halves waiting times."
        ));
        assert!(!is_mere_mention(
            forecast,
            "The new lock should halve waiting times."
        ));
        assert!(!is_mere_mention(
            "Jobless claims rose to 200,000 in May.",
            "Applications rose to 200,000 in May."
        ));
    }
}
