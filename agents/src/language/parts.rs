//! Splits a question that asks several things.

use std::collections::BTreeSet;

use admiralty_evidence::text;

use crate::depth::MOST_SUBJECTS;
use crate::language::phrasebook::{Phrasebook, is_unspaced};
use crate::language::question::{capitalised, names_in, subject, without_marks};

/// The questions that `question` holds, each able to stand alone. A comparison is kept, and
/// followed by a question on each of its sides.
pub(crate) fn split_question(question: &str, book: &Phrasebook) -> Vec<String> {
    let clauses: Vec<_> = sentences(question)
        .into_iter()
        .flat_map(|sentence| clauses(sentence, book))
        .collect();
    let subject = subject(clauses.first().map_or(question, String::as_str), book);
    let with_article = format!("the {subject}");
    let subject = if question.contains(&with_article) {
        &with_article
    } else {
        &subject
    };
    let mut parts: Vec<String> = Vec::new();
    for (at, clause) in clauses.iter().enumerate() {
        let whole = match (clauses.len(), at) {
            (1, _) => question.to_owned(),
            (_, 0) => as_question(clause),
            _ => as_question(&with_subject(clause, subject, book)),
        };
        for part in [whole].into_iter().chain(sides(clause, book)) {
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
    }
    if parts.is_empty() {
        vec![question.to_owned()]
    } else {
        parts
    }
}

/// Cuts after each question mark. A statement stays with the question that it leads up to, and a
/// closing instruction with the question before it.
fn sentences(question: &str) -> Vec<&str> {
    let mut ends: Vec<_> = question
        .match_indices(['?', '？'])
        .map(|(at, mark)| at + mark.len())
        .collect();
    ends.retain(|&end| {
        question[..end].ends_with('？') || question[end..].starts_with(' ') || end == question.len()
    });
    ends.pop();
    ends.push(question.len());
    let starts = [0].into_iter().chain(ends.clone());
    starts
        .zip(ends)
        .map(|(start, end)| question[start..end].trim())
        .filter(|part| part.contains(char::is_alphanumeric))
        .collect()
}

/// Cuts where a second question is joined on: "When did it open, and what did it cost?"
fn clauses(sentence: &str, book: &Phrasebook) -> Vec<String> {
    if sentence.contains(is_unspaced) {
        let pieces: Vec<_> = sentence.split(['，', '；']).collect();
        return if pieces.iter().all(|piece| book.asks.count_in(piece) > 0) {
            let unjoined = |piece: &str| {
                book.joins
                    .iter()
                    .find_map(|word| piece.strip_prefix(word))
                    .unwrap_or(piece)
                    .to_owned()
            };
            pieces.into_iter().map(unjoined).collect()
        } else {
            vec![sentence.to_owned()]
        };
    }
    let words: Vec<_> = sentence.split(' ').collect();
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, pair) in words.windows(2).enumerate() {
        let [word, next] = pair else { continue };
        let is_join = book.joins.has(word);
        // Without a joining word, only a list of questions is cut: ", which" may open a relative clause.
        let is_listed = word.ends_with(';')
            || (word.ends_with(',') && book.asks.has(words[start]) && !next.starts_with("whi"));
        let end = if is_join { at } else { at + 1 };
        // "When and where did it open?" is one question.
        if (is_join || is_listed) && book.asks.has(next) && end >= start + 3 && words.len() > at + 2
        {
            found.push(words[start..end].join(" "));
            start = at + 1;
        }
    }
    found.push(words[start..].join(" "));
    found
}

/// Puts the subject in place of a pronoun, or in front of a clause that does not name it.
fn with_subject(clause: &str, subject: &str, book: &Phrasebook) -> String {
    let (clause, subject_terms) = (without_marks(clause), text::terms(subject));
    if text::terms(clause)
        .iter()
        .any(|term| subject_terms.contains(term))
    {
        return clause.to_owned();
    }
    if clause.contains(is_unspaced) {
        return match book.pronouns.iter().find(|word| clause.contains(word)) {
            Some(word) => clause.replacen(word, subject, 1),
            None => format!("{subject}：{clause}"),
        };
    }
    let mut words: Vec<_> = clause.split(' ').collect();
    let has_own_name = words
        .iter()
        .skip(1)
        .any(|word| word.contains(char::is_uppercase));
    match words.iter_mut().find(|word| book.pronouns.has(word)) {
        Some(pronoun) => *pronoun = subject,
        None if has_own_name => {}
        None => return format!("{subject}: {clause}"),
    }
    words.join(" ")
}

fn as_question(clause: &str) -> String {
    let mark = if clause.contains(is_unspaced) {
        '？'
    } else {
        '?'
    };
    format!("{}{mark}", capitalised(without_marks(clause)))
}

/// A question on each of the things that `clause` compares.
fn sides(clause: &str, book: &Phrasebook) -> Vec<String> {
    let (sides, criterion) = comparison(clause, book);
    let about = |side: &String| match criterion {
        Some(criterion) => format!("{side} ({criterion})"),
        None => side.clone(),
    };
    sides
        .iter()
        .map(|side| book.side_question.replace("{subject}", &about(side)))
        .collect()
}

/// The things that `clause` compares, if it does, and on what.
pub(super) fn comparison<'a>(clause: &'a str, book: &Phrasebook) -> (Vec<String>, Option<&'a str>) {
    let Some(found) = book
        .comparisons
        .iter()
        .find_map(|pattern| pattern.0.captures(without_marks(clause)))
    else {
        return (Vec::new(), None);
    };
    let group = |name| found.name(name).map(|text| text.as_str());
    let listed = ["sides", "other"]
        .into_iter()
        .filter_map(group)
        .flat_map(|list| book.list_separator.0.split(list));
    let sides: Vec<_> = listed
        .map(str::trim)
        .filter(|side| !side.is_empty())
        .collect();
    if sides.len() < 2 {
        return (Vec::new(), None);
    }
    (
        with_shared_noun(&sides),
        group("on").or_else(|| group("also")),
    )
}

/// In "type 1 and type 2 diabetes", the last side's noun belongs to each.
fn with_shared_noun(sides: &[&str]) -> Vec<String> {
    let last: Vec<_> = sides
        .last()
        .map(|side| side.split(' ').collect())
        .unwrap_or_default();
    let whole = |side: &&str| {
        let mut words: Vec<_> = side.split(' ').collect();
        if words.len() > 1
            && words.first() == last.first()
            && !matches!(words[0], "the" | "a" | "an")
        {
            words.extend(last.iter().skip(words.len()));
        }
        words.join(" ")
    };
    sides.iter().map(whole).collect()
}

/// The things that `question` compares, or else the names in it.
pub(crate) fn subjects(question: &str, book: &Phrasebook) -> Vec<String> {
    let (mut subjects, _) = comparison(question, book);
    if subjects.is_empty() {
        let names = names_in(question, book);
        subjects.extend(
            names
                .iter()
                .flat_map(|name| book.list_separator.0.split(name))
                .map(str::to_owned),
        );
    }
    let mut seen = BTreeSet::new();
    subjects.retain(|name| seen.insert(name.to_lowercase()));
    subjects.truncate(MOST_SUBJECTS);
    subjects
}

/// Whether `question` sets things against each other.
pub(crate) fn compares(question: &str) -> bool {
    !comparison(question, Phrasebook::for_text(question))
        .0
        .is_empty()
}
