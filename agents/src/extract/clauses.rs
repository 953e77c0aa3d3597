//! Finds the complete clause at the head of a sentence that is cut off or too long.

use admiralty_evidence::text::{Facts, is_english};

use crate::language::grammar::{
    has_condition, has_finite_verb, is_loose_join, is_whole_clause, opens_setting,
};
use crate::language::phrasebook::is_unspaced;

/// The longest opening of `text` that is a statement in itself.
pub(super) fn leading_clause(text: &str) -> Option<&str> {
    if text.contains(is_unspaced) {
        return text
            .rmatch_indices(['，', '；', ';'])
            .map(|(at, _)| &text[..at])
            .find(|head| is_balanced(head));
    }
    if !is_english(text) {
        return text.rsplit_once("; ").map(|(head, _)| head);
    }
    let dates: Vec<_> = Facts::of(text)
        .dates()
        .iter()
        .map(|date| date.range())
        .collect();
    let ends_in_date = dates
        .iter()
        .any(|date| date.end == text.len() && text[date.clone()].contains(' '));
    let ends_a_clause = |at: usize| {
        let (head, next) = (&text[..at], text[at..].split_whitespace().next());
        let is_marked = head.ends_with([',', ';'])
            || next
                .is_some_and(|word| ["–", "—", "-", "--"].contains(&word) || word.starts_with('('));
        let is_inside_date = dates.iter().any(|date| date.start < at && at < date.end);
        !is_inside_date
            && (is_marked
                || next.map_or(ends_in_date, |word| {
                    is_loose_join(word) || (opens_setting(word) && ends_in_name_or_figure(head))
                }))
    };
    let gaps = [text.len()]
        .into_iter()
        .chain(text.rmatch_indices(' ').map(|(at, _)| at));
    gaps.filter(|&at| ends_a_clause(at) && !has_condition(&text[at..]))
        .map(|at| text[..at].trim_end_matches([',', ';', ' ']))
        .find(|head| is_balanced(head) && is_whole_clause(head) && !ends_in_verb(head))
}

/// After another kind of word, a phrase such as "in cinemas" may be the point of the sentence.
fn ends_in_name_or_figure(head: &str) -> bool {
    let last = head.rsplit(' ').next().unwrap_or_default();
    last.contains(|c: char| c.is_uppercase() || c.is_numeric()) || last.ends_with("illion")
}

/// "The firm announced" wants an object that was cut away.
fn ends_in_verb(head: &str) -> bool {
    head.rsplit_once(' ')
        .is_none_or(|(before, _)| !has_finite_verb(before))
}

/// Whether every bracket and quotation that opens also closes.
pub(super) fn is_balanced(text: &str) -> bool {
    let count = |mark| text.matches(mark).count();
    [
        ('(', ')'),
        ('“', '”'),
        ('《', '》'),
        ('（', '）'),
        ('[', ']'),
    ]
    .into_iter()
    .all(|(open, close)| count(open) == count(close))
        && count('"') % 2 == 0
}
