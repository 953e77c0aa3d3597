//! Keeps facts out of the words that no source has to support: judgements, headings and labels.

use admiralty_evidence::text::{Facts, is_english};

use crate::language::faithful::{adds_a_number, plain};
use crate::language::grammar::{bare, has_finite_verb, is_verb, is_whole_clause, stands_alone};
use crate::language::phrasebook::{Phrasebook, fits};
use crate::language::terms::Terms;

/// What follows one of these in a judgement is a claim of its own.
const REASONS: [&str; 12] = [
    "; ",
    ": ",
    " because ",
    ", since ",
    ", as ",
    " given that ",
    " now that ",
    ", which ",
    ", after ",
    ", so ",
    ", and ",
    ", but ",
];
/// What a judgement says has happened must have this share of its words from the sources.
const KNOWN_WORDS: f32 = 0.75;
const LONGEST_LABEL_WORDS: usize = 16;

/// Whether `text` advises, weighs, hedges, or speaks of what the sources leave open.
pub(crate) fn reads_as_judgement(text: &str) -> bool {
    fits(&Phrasebook::for_text(text).judgements, text.trim())
}

/// The clauses of a judgement that state facts, and so need support. Only English is parsed.
pub(super) fn facts_in(judgement: &str, known: &str) -> Vec<String> {
    if !is_english(judgement) {
        return Vec::new();
    }
    let order = order_in(judgement);
    if order.is_none() && !reads_as_judgement(judgement) {
        return vec![judgement.to_owned()];
    }
    let is_gap = |words: &str| fits(&Phrasebook::for_text(judgement).gaps, words);
    // After an order, a condition or a gap, "and" adds another of its kind.
    let goes_on = |join| match join {
        ", and " => order.is_some() || is_gap(judgement) || judgement.contains(" if "),
        ", so " => is_gap(judgement),
        _ => false,
    };
    let joins = REASONS.iter().filter(|&&join| !goes_on(join));
    let clauses = joins.fold(vec![judgement], |all, join| {
        all.into_iter().flat_map(|it| it.split(join)).collect()
    });
    let known = Terms::of(known);
    let fact = |clause: &str| {
        let clause = clause.trim_end_matches('.');
        if is_gap(clause) && !clause.contains(" why ") && !clause.contains(" that ") {
            return None;
        }
        if !reads_as_judgement(clause) && order.is_none_or(|order| !clause.contains(order)) {
            let is_condition = clause.split(' ').next().is_some_and(|first| {
                ["if", "unless", "when", "where", "whether"].contains(&&*bare(first))
            });
            return (!is_condition && has_finite_verb(&format!("it {clause}")))
                .then(|| clause.to_owned());
        }
        // "It seems that P" hedges P, and still reports it.
        let reported = clause.split_once(" that ").map_or(clause, |(_, rest)| rest);
        let is_report = !reads_as_judgement(reported) && has_finite_verb(reported);
        let has_amount = Facts::of(reported)
            .figures()
            .iter()
            .any(|figure| !figure.is_label());
        let is_past = reported
            .split(' ')
            .zip(reported.split(' ').skip(1))
            .any(|(before, word)| is_past_tense(before, word));
        let is_new = Terms::of(reported).share_in(&known) < KNOWN_WORDS;
        ((is_report && (has_amount || is_new)) || (is_past && is_new)).then(|| reported.to_owned())
    };
    clauses
        .into_iter()
        .filter_map(fact)
        .map(|clause| clause + ".")
        .collect()
}

/// The words that open `sentence`, after any condition and up to the next, if they tell the reader what to do.
fn order_in(sentence: &str) -> Option<&str> {
    let mut clauses = sentence.trim_end_matches('.').split(", ");
    let main = clauses.find(|clause| !clause.starts_with("If "))?;
    let main = main.split(" if ").next()?;
    (!has_finite_verb(main) && stands_alone(main, true) && !adds_a_number(main, "")).then_some(main)
}

/// Whether `word` is a verb in the past tense, and no participle after `before`.
fn is_past_tense(before: &str, word: &str) -> bool {
    let takes_participle = |word: &str| {
        ["be", "is", "are", "been", "the", "a", "no", "any"].contains(&word) || word.ends_with("'s")
    };
    matches!(word, "was" | "were" | "had")
        || (word.ends_with("ed")
            && !takes_participle(before)
            && has_finite_verb(&format!("{before} {word}")))
}

/// Whether `text` has a figure, a date or a name that `known` lacks.
pub(super) fn brings_a_fact(text: &str, known: &str) -> bool {
    adds_a_number(text, known) || brings_a_name(text, known)
}

/// A capital that only opens a sentence marks no name. Only English is read so.
pub(super) fn brings_a_name(text: &str, known: &str) -> bool {
    let (ours, lower) = (Facts::of(text), known.to_lowercase());
    let is_new = |name: std::ops::Range<usize>| {
        let is_subject = text[name.end..]
            .split_whitespace()
            .next()
            .is_some_and(|next| is_verb(&bare(next)) && has_finite_verb(&format!("it {next}")));
        let opens = text[..name.start].trim_end().is_empty()
            || text[..name.start].trim_end().ends_with(['.', ':']);
        let mut words = text[name].split_whitespace().skip(usize::from(
            opens && (!is_subject || reads_as_judgement(text) || text.ends_with(':')),
        ));
        words.any(|word| !lower.contains(&bare(word).to_lowercase()))
    };
    is_english(text) && ours.names().iter().any(|name| is_new(name.range()))
}

/// Whether `text` only names what follows it, as a heading, a column or a lead-in does.
pub(super) fn is_label(text: &str, known: &str) -> bool {
    let words = Vec::from_iter(text.split_whitespace());
    let is_title_case = words
        .iter()
        .all(|word| word.len() <= 4 || !word.starts_with(char::is_lowercase));
    let asks = words
        .first()
        .is_some_and(|first| Phrasebook::for_text(text).asks.has(first));
    let asserts =
        is_whole_clause(text) && !asks && Terms::of(text).share_in(&Terms::of(known)) < KNOWN_WORDS;
    let is_new = if is_title_case {
        adds_a_number(text, known)
    } else {
        brings_a_fact(text, known)
    };
    text.is_empty()
        || (plain(text).is_some() && words.len() <= LONGEST_LABEL_WORDS && !asserts && !is_new)
}

#[cfg(test)]
mod tests {
    use super::*;

    const KNOWN: &str =
        "The Otter Point ferry carries 120 passengers. The bridge is closed to bicycles.";

    #[test]
    fn advice_brings_no_fact_but_its_reasons_are_checked() {
        let advice = "Choose the ferry if you travel with children.";
        assert!(!brings_a_fact(advice, KNOWN) && facts_in(advice, KNOWN).is_empty());
        assert_eq!(
            facts_in("Choose the ferry, because the bridge is unsafe.", KNOWN),
            ["the bridge is unsafe."]
        );
    }

    #[test]
    fn an_order_or_a_gap_states_no_fact() {
        for words in [
            "Secure a long-term mooring, and test the ramp at low tide.",
            "The sources give no timetable, and no measured crossing time.",
            "The sources do not give the ferry's expected life.",
            "The sources offer no reports of failed crossings, so they cannot settle it.",
            "Choose the ferry if you have a bicycle, carry little, and must arrive by noon.",
        ] {
            assert_eq!(facts_in(words, KNOWN), [""; 0], "{words}");
        }
    }

    #[test]
    fn a_fact_dressed_as_a_judgement_needs_support() {
        for dressed in [
            "The ferry sank last winter.",
            "It seems likely that the captain resigned in disgrace.",
        ] {
            assert_eq!(facts_in(dressed, KNOWN).len(), 1, "{dressed}");
        }
        assert!(brings_a_fact("You should prefer the Skarra ferry.", KNOWN));
        assert!(brings_a_fact(
            "The ferry should carry 150 passengers.",
            KNOWN
        ));
    }

    #[test]
    fn a_heading_may_name_a_subject_and_may_not_assert() {
        for heading in [
            "Recommendation",
            "What the sources leave open",
            "Cost and Comfort",
        ] {
            assert!(is_label(heading, KNOWN), "{heading}");
        }
        for heading in [
            "The ferry sank with all hands",
            "Plans for 2044",
            "See https://a.example",
        ] {
            assert!(!is_label(heading, KNOWN), "{heading}");
        }
    }
}
