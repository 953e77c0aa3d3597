//! Tells what a sentence asserts from what it only mentions.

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
static CHINESE_NON_ASSERTIONS: WordList = WordList::new("传闻 传言 谣言 据传 网传 谣传 是否");

/// Whether a sentence only asks, supposes or passes on hearsay, where `claim` does not.
pub(crate) fn is_mere_mention(sentence: &str, claim: &str) -> bool {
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
    has_cue(sentence) && !has_cue(claim)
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
