//! Splits a sentence into the claims that it makes.
//!
//! "Because" and "so" split nothing, since the link is itself a claim.

use crate::language::grammar::{bare, has_finite_verb, is_verb};
use crate::language::terms::Terms;

/// Where a sentence may join two statements.
const JOINS: [&str; 12] = [
    "; ",
    ", and ",
    ", but ",
    ", while ",
    ", whereas ",
    ", though ",
    ", although ",
    ", yet ",
    ", which ",
    " but ",
    "；",
    "，而",
];
const RELATIVE: &str = ", which ";
const LEAST_TERMS: usize = 2;
const LONGEST_SUBJECT_WORDS: usize = 7;
/// So many words before "which" stand for what it means.
const ANTECEDENT_WORDS: usize = 3;

/// Each has a subject of its own. There is one if the sentence cannot be split.
pub(crate) fn claims_in(sentence: &str) -> Vec<String> {
    let sentence = sentence.trim();
    let (mut claims, mut start, mut join) = (Vec::<String>::new(), 0, "");
    let cuts = sentence.char_indices().filter_map(|(at, _)| {
        Some((
            at,
            *JOINS
                .iter()
                .find(|join| sentence[at..].starts_with(**join))?,
        ))
    });
    let mut add = |words: &str, join: &str| {
        let claim = claims
            .last()
            .map_or(words.to_owned(), |before| with_subject(words, join, before));
        claims.push(format!("{}.", claim.trim_end_matches(['.', '。'])));
    };
    for (at, next) in cuts {
        let Some(before) = sentence.get(start..at) else {
            continue;
        };
        let after = &sentence[at + next.len()..];
        let is_in_brackets =
            sentence[..at].matches('(').count() > sentence[..at].matches(')').count();
        // "A, B, and C" is a list.
        let is_clause = !next.starts_with([',', ' '])
            || (has_finite_verb(before) && has_finite_verb(&format!("it {after}")));
        if is_clause
            && !is_in_brackets
            && [before, after]
                .iter()
                .all(|words| Terms::of(words).iter().count() >= LEAST_TERMS)
        {
            add(before, join);
            (start, join) = (at + next.len(), next);
        }
    }
    if start == 0 {
        return vec![sentence.to_owned()];
    }
    add(&sentence[start..], join);
    claims
}

fn with_subject(words: &str, join: &str, before: &str) -> String {
    let first = bare(words.split_whitespace().next().unwrap_or_default());
    if join == RELATIVE {
        let all = Vec::from_iter(before.trim_end_matches('.').split_whitespace());
        return format!(
            "{} {words}",
            all[all.len().saturating_sub(ANTECEDENT_WORDS)..].join(" ")
        );
    }
    match subject_of(before) {
        Some(subject) if is_verb(&first) => format!("{subject} {words}"),
        _ => with_antecedent(words, before),
    }
}

/// `sentence` with the subject of the one `before` it in the place of an opening "It" or "Its".
pub(crate) fn with_antecedent(sentence: &str, before: &str) -> String {
    let (first, rest) = sentence.split_once(' ').unwrap_or_default();
    match (&*first.to_lowercase(), subject_of(before)) {
        ("it" | "they" | "he" | "she", Some(subject)) => format!("{subject} {rest}"),
        ("its" | "their" | "his" | "her", Some(subject)) => format!("{subject}'s {rest}"),
        _ => sentence.to_owned(),
    }
}

/// The words between any opening phrase and the first verb.
fn subject_of(sentence: &str) -> Option<String> {
    let words = Vec::from_iter(sentence.split_whitespace());
    let verb = (1..words.len()).find(|&at| has_finite_verb(&words[at - 1..=at].join(" ")))?;
    let start = words[..verb - 1]
        .iter()
        .rposition(|word| word.ends_with(','))
        .map_or(0, |at| at + 1);
    (verb - start <= LONGEST_SUBJECT_WORDS).then(|| {
        words[start..verb]
            .join(" ")
            .trim_end_matches(',')
            .to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_claim_keeps_its_subject() {
        assert_eq!(
            claims_in(
                "In May, the Orm lock opened to barges, and cost 40 million crowns; its gates are steel."
            ),
            [
                "In May, the Orm lock opened to barges.",
                "the Orm lock cost 40 million crowns.",
                "the Orm lock's gates are steel."
            ]
        );
    }

    #[test]
    fn lists_brackets_and_causes_stay_whole() {
        for sentence in [
            "The lock takes barges, ferries, and small yachts.",
            "The lock opened late (two years; three floods) in May.",
            "The lock shut because the gates failed.",
        ] {
            assert_eq!(claims_in(sentence), [sentence]);
        }
    }
}
