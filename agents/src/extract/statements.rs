//! The sentences and clauses of a text that can stand in a report on their own.

use std::ops::Range;

use admiralty_core::MAX_QUOTE_CHARS;
use admiralty_core::snapshot::Snapshot;
use admiralty_evidence::text::{is_english, sentences};

use crate::extract::cells::of_row;
use crate::extract::clauses::{is_balanced, leading_clause};
use crate::extract::statement::{Statement, spaced};
use crate::language::boilerplate::is_furniture;
use crate::language::grammar::{
    ends_unfinished, has_finite_verb, has_vague_subject, is_connective, is_whole_clause,
    points_elsewhere, stands_alone,
};
use crate::language::phrasebook::is_unspaced;
use crate::language::question::capitalised;

/// So much of a document shows how all of it is written.
const STYLE_BYTES: usize = 30_000;
/// Past this length a statement says more than one thing. A Chinese character counts as three.
const COMFORTABLE_BYTES: usize = 260;
/// What it costs a statement to lean on its neighbours, and to be no sentence.
const LEANING: f32 = 1.0;
const FRAGMENT: f32 = 3.0;

/// What a Chinese sentence that opens with one of these is about stands in an earlier sentence.
const CHINESE_POINTERS: &[&str] = &[
    "他", "她", "它", "这", "那", "此剧", "该", "对此", "因此", "但", "而", "我们", "你", "您",
];

/// How a whole document is written.
#[derive(Clone, Copy)]
struct Style {
    in_english: bool,
    has_capitals: bool,
    /// Whether it is known who its "we" is.
    has_issuer: bool,
}

impl Style {
    fn of(text: &str, has_issuer: bool) -> Self {
        let sample = &text[..text.floor_char_boundary(STYLE_BYTES)];
        Self {
            in_english: is_english(sample),
            has_capitals: sample.contains(char::is_uppercase),
            has_issuer,
        }
    }
}

/// The sentence of `passage` that holds the bytes of `span`, even if it is a rough one.
pub(super) fn statement_at(
    snapshot: &Snapshot,
    passage: &Range<usize>,
    span: &Range<usize>,
) -> Option<Statement> {
    let text = snapshot.text();
    let sentence = sentences_in(text, passage).find(|bytes| bytes.end > span.start)?;
    sentence_with(
        snapshot,
        sentence,
        span,
        Style::of(&text[passage.clone()], false),
    )
}

/// Every sentence of the prose in `passage`, even the rough ones.
pub(super) fn statements_in(snapshot: &Snapshot, passage: &Range<usize>) -> Vec<Statement> {
    let style = Style::of(&snapshot.text()[passage.clone()], false);
    let whole = |sentence: Range<usize>| {
        let middle = sentence.start.midpoint(sentence.end);
        sentence_with(snapshot, sentence, &(middle..middle), style)
    };
    sentences_in(snapshot.text(), passage)
        .filter_map(whole)
        .collect()
}

pub(super) fn sentences_in(
    text: &str,
    passage: &Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let (found, start) = (sentences(&text[passage.clone()]), passage.start);
    found
        .into_iter()
        .map(move |bytes| start + bytes.start..start + bytes.end)
}

fn sentence_with(
    snapshot: &Snapshot,
    sentence: Range<usize>,
    span: &Range<usize>,
    style: Style,
) -> Option<Statement> {
    let headings = &snapshot.structure().headings;
    let heading = headings[..headings.partition_point(|it| it.bytes.start <= span.start)].last();
    if snapshot.table_at(span.start).is_some()
        || heading.is_some_and(|it| it.bytes.contains(&span.start))
    {
        return None;
    }
    let holds_span = |it: &Statement| {
        it.bytes.start <= span.start + 1 && span.end.min(sentence.end) <= it.bytes.end + 1
    };
    let sound = statement(snapshot.text(), sentence.clone(), style);
    sound
        .filter(holds_span)
        .or_else(|| fragment(snapshot.text(), sentence, span))
}

/// As much of `sentence` around `span` as a claim can hold, in whole words.
fn fragment(whole: &str, sentence: Range<usize>, span: &Range<usize>) -> Option<Statement> {
    let mut words = &whole[sentence.clone()];
    if words.len() >= 2 * COMFORTABLE_BYTES {
        let reach = COMFORTABLE_BYTES.saturating_sub(span.len() / 2).min(200);
        let start = whole.floor_char_boundary(span.start.saturating_sub(reach).max(sentence.start));
        let end = whole.floor_char_boundary((span.end + reach).min(sentence.end));
        words = whole.get(start..end)?;
        words = words
            .split_once(' ')
            .filter(|_| start > sentence.start)
            .map_or(words, |(_, rest)| rest);
        words = words
            .rsplit_once(' ')
            .filter(|_| end < sentence.end)
            .map_or(words, |(rest, _)| rest);
    }
    let words = words
        .trim()
        .trim_start_matches(['.', '…', ' ', '-', '•'])
        .trim_end_matches("...")
        .trim_end();
    let is_aside = words.starts_with('(') && words.ends_with(')');
    let is_field = words.split_once(": ").is_some_and(|(label, _)| {
        label.starts_with(char::is_uppercase) && span.start > sentence.start + label.len()
    });
    let is_sound = (words.split_whitespace().count() >= 4 || is_field)
        && !words.ends_with('?')
        && !is_aside
        && !is_furniture(words);
    (is_sound && words.chars().count() < MAX_QUOTE_CHARS).then(|| Statement {
        roughness: FRAGMENT,
        leans: true,
        ..Statement::new(spaced(words), place_of(words, whole))
    })
}

/// The statements in some `stretches` of a text: its sentences, and its tables' rows and cells.
pub(super) fn statements(
    snapshot: &Snapshot,
    stretches: &[Range<usize>],
    has_issuer: bool,
) -> Vec<Statement> {
    let text = snapshot.text();
    let style = Style::of(text, has_issuer);
    let in_prose = |bytes: Range<usize>| {
        let found = sentences(&text[bytes.clone()]).into_iter();
        found
            .flat_map(move |found| {
                run_together(text, bytes.start + found.start..bytes.start + found.end)
            })
            .filter_map(move |range| statement(text, range, style))
    };
    let mut found = Vec::new();
    for stretch in stretches {
        let mut start = stretch.start;
        for (table, row) in snapshot.rows_in(stretch.clone()) {
            found.extend(in_prose(start..row.bytes.start));
            found.extend(of_row(text, table, row));
            // A cell may hold more than a claim can.
            let long = row
                .cells
                .iter()
                .filter(|cell| cell.bytes.len() > MAX_QUOTE_CHARS / 2);
            found.extend(long.flat_map(|cell| in_prose(cell.bytes.clone())));
            start = row.bytes.end.min(stretch.end);
        }
        found.extend(in_prose(start..stretch.end));
    }
    found
}

/// Chinese needs no spaces, so a wide gap in it parts a headline or a caption from what follows.
fn run_together(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let sentence = &text[range.clone()];
    if !sentence.contains(is_unspaced) {
        return vec![range];
    }
    let pieces = sentence
        .split("  ")
        .flat_map(|piece| piece.split('\u{3000}'))
        .map(str::trim);
    pieces
        .filter(|piece| !piece.is_empty())
        .map(|piece| place_of(piece, text))
        .collect()
}

/// Where `part`, which is a slice of `whole`, stands in it.
fn place_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

fn statement(whole: &str, range: Range<usize>, style: Style) -> Option<Statement> {
    let in_english = style.in_english;
    let is_ellipsis = |text: &str| text.starts_with("...") || text.starts_with('…');
    let sentence = without_reference_marks(&whole[range.clone()]);
    let ending = sentence.trim_end_matches(['"', '”', '’', '\'', ')', '）', '」']);
    // A snippet's maker may take the stop in "No. 1" for the end of a sentence.
    let is_before_gap = is_ellipsis(whole[range.end..].trim_start()) || ending.ends_with(" No.");
    let is_ended =
        ending.ends_with(['.', '。', '!', '！']) && !(is_before_gap && ends_unfinished(ending));
    let is_cut = !is_ended && is_before_gap;
    if ending.ends_with(['?', '？', ':', '：'])
        || starts_midway(&whole[..range.start], sentence, style)
    {
        return None;
    }
    let mut words = without_lead_in(sentence).trim_end_matches(';');
    let is_long = words.chars().count() >= MAX_QUOTE_CHARS;
    if is_cut || is_long {
        let end = words
            .char_indices()
            .nth(MAX_QUOTE_CHARS - 1)
            .map_or(words.len(), |(at, _)| at);
        words = leading_clause(&words[..end])?;
    }
    let is_sound = if words.contains(is_unspaced) {
        words.chars().filter(|c| c.is_alphanumeric()).count() >= 8
            && !CHINESE_POINTERS.iter().any(|word| words.starts_with(word))
    } else if in_english {
        let count = words.split_whitespace().count();
        let is_plain_sentence = is_ended
            && (has_finite_verb(words)
                || (count >= 6 && !is_title_case(words) && !ends_unfinished(words)));
        count >= 4 && (is_plain_sentence || is_whole_clause(words))
    } else {
        (is_ended || is_cut) && words.split_whitespace().count() >= 4
    };
    // "Recall:Cucumbers pulled" is a link to another story, run together with its label.
    let is_link = !is_ended
        && words
            .match_indices(':')
            .any(|(at, _)| words[at + 1..].starts_with(char::is_uppercase));
    if !is_sound || is_link || !is_balanced(words) || is_furniture(words) {
        return None;
    }

    let mut text = capitalised(&spaced(words));
    if is_cut || is_long || !is_ended {
        text.push(if words.contains(is_unspaced) {
            '。'
        } else {
            '.'
        });
    }
    let is_headline = !is_ended && !is_cut;
    let lacks_verb = in_english && !has_finite_verb(words);
    let leans =
        in_english && !words.contains(is_unspaced) && !stands_alone(words, style.has_issuer);
    let roughness = LEANING * f32::from(leans)
        + 2.0 * f32::from(is_headline)
        + 2.0 * f32::from(lacks_verb)
        + 3.0 * f32::from(has_vague_subject(words) || points_elsewhere(words))
        + 0.5 * f32::from(is_cut)
        + words.len().saturating_sub(COMFORTABLE_BYTES) as f32 / 100.0;
    Some(Statement {
        roughness,
        leans,
        ..Statement::new(text, place_of(words, whole))
    })
}

fn starts_midway(before: &str, sentence: &str, style: Style) -> bool {
    let first_word = sentence.split(' ').next().unwrap_or_default();
    let follows_gap = ["...", "…"]
        .iter()
        .any(|gap| before.trim_end().ends_with(gap));
    let is_lower_case = first_word.starts_with(char::is_lowercase)
        && !first_word.contains(|c: char| c.is_uppercase() || c.is_numeric());
    let is_small_number = first_word.len() < 4 && first_word.chars().all(|c| c.is_ascii_digit());
    let mut rest = sentence.split(' ').skip(1);
    let is_rest_of_a_rank = rest.next() == Some("in")
        && rest
            .next()
            .is_some_and(|word| word.starts_with(char::is_alphabetic));
    (is_lower_case && (style.has_capitals || follows_gap))
        || (is_small_number && (follows_gap || is_rest_of_a_rank))
}

/// Drops a closing `[12]`.
fn without_reference_marks(mut sentence: &str) -> &str {
    while let Some(rest) = sentence.strip_suffix(']').and_then(|open| {
        open.trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix('[')
    }) {
        sentence = rest.trim_end();
    }
    sentence
}

/// Drops a list mark, a dateline such as "LONDON (AP) —", and a word such as "But".
fn without_lead_in(sentence: &str) -> &str {
    let mut rest = sentence.trim_start_matches([
        '-', '*', '•', '∎', '▶', '►', '>', '–', '—', ',', '，', '、', ' ',
    ]);
    if let Some((number, item)) = rest
        .split_once(". ")
        .filter(|(number, _)| number.len() <= 2)
    {
        rest = if number.parse::<u8>().is_ok() {
            item
        } else {
            rest
        };
    }
    if let Some((place, story)) = [" — ", " – ", " - ", " -- ", "—", " − ", " ‒ "]
        .iter()
        .find_map(|dash| rest.split_once(dash))
    {
        let first = place.split([' ', ',']).next().unwrap_or_default();
        let is_dateline =
            place.ends_with(')') || (first.len() > 2 && first.chars().all(char::is_uppercase));
        if is_dateline
            && place.split(' ').count() <= 5
            && is_title_case(place)
            && story.starts_with(char::is_uppercase)
        {
            rest = story;
        }
    }
    if let Some((place, story)) = rest.split_once(") ").filter(|(place, _)| place.len() < 40) {
        let is_place = place
            .split(" (")
            .next()
            .is_some_and(|town| town.len() > 4 && !town.contains(char::is_lowercase));
        rest = if is_place && story.starts_with(char::is_uppercase) {
            story
        } else {
            rest
        };
    }
    rest.split_once(' ')
        .filter(|(word, _)| is_connective(word))
        .map_or(rest, |(_, after)| after)
        .trim_start()
}

fn is_title_case(text: &str) -> bool {
    let words = || text.split_whitespace();
    words()
        .filter(|word| word.starts_with(char::is_lowercase))
        .count()
        * 3
        < words().count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::boilerplate::own_words;

    fn texts(page: &str) -> Vec<String> {
        let snapshot = Snapshot::new(page.to_owned(), Default::default());
        let own_words = 0..own_words(page).len();
        let found = statements(&snapshot, &[own_words], false);
        for statement in &found {
            let letters = |text: &str| {
                text.to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric(), "")
            };
            assert_eq!(
                letters(&page[statement.bytes.clone()]),
                letters(&statement.text)
            );
        }
        found
            .into_iter()
            .filter(|statement| !statement.leans)
            .map(|statement| statement.text)
            .collect()
    }

    #[test]
    fn sentences_that_need_their_neighbours_do_not_stand_alone() {
        for sentence in [
            "He opened the bridge in May.",
            "In 1982, she opened the bridge.",
            "The bridge is safe for lorries, he said.",
            "Since then, the bridge has closed twice.",
            "In the end it cost a billion euros.",
            "1 in the country, and has carried lorries since 1982.",
            "If the bridge closes, the ferry will return.",
            "More news:Bridge opens in May",
            "This was the first of its kind in Europe.",
            "\"The bridge is perfectly safe for lorries.\"",
            "We think that you will love the bridge.",
            "Is the bridge safe for heavy lorries?",
            "Bridges And Tunnels Of The North",
            "Sign up for more stories about the bridge.",
            "and the bridge was opened in May.",
            "他在五月为大桥举行了通车仪式。",
        ] {
            assert_eq!(texts(sentence), [""; 0], "{sentence}");
        }
    }

    #[test]
    fn lead_ins_and_reference_marks_are_dropped() {
        for sentence in [
            "However, the bridge opened in May.",
            "INVERNESS, Scotland (AP) — The bridge opened in May.",
            "- The bridge  opened in May.[3][4]",
            "But the bridge opened in May.",
            "LONDON (Reuters) The bridge opened in May.",
        ] {
            assert_eq!(texts(sentence), ["The bridge opened in May."], "{sentence}");
        }
    }

    #[test]
    fn a_cut_off_snippet_gives_its_complete_clause() {
        for (snippet, clause) in [
            (
                "May 2, 2021 ... The bridge opened on August 6, 1982, and carries ...",
                "The bridge opened on August 6, 1982.",
            ),
            (
                "The ferry made its last crossing in 1982 when the ...",
                "The ferry made its last crossing in 1982.",
            ),
            (
                "The bridge (a cable-stayed one) cost £17 million, ...",
                "The bridge (a cable-stayed one) cost £17 million.",
            ),
            (
                "大桥于1968年12月正式通车，全长 ...",
                "大桥于1968年12月正式通车。",
            ),
        ] {
            assert_eq!(texts(snippet), [clause]);
        }
        for snippet in [
            "The bridge, a cable-stayed design over the ...",
            "The council will close the bridge, but only if ...",
            "After the bridge opened, the ...",
        ] {
            assert_eq!(texts(snippet), [""; 0], "{snippet}");
        }
    }

    #[test]
    fn a_document_with_no_capitals_still_has_sentences() {
        assert_eq!(
            texts("the bridge opened in 1982."),
            ["The bridge opened in 1982."]
        );
    }

    #[test]
    fn a_reference_list_is_not_evidence() {
        let page = "The bridge opened in May after four years of work.\n\nReferences\n\nThe ferry was cheaper to run.";
        assert_eq!(
            texts(page),
            ["The bridge opened in May after four years of work."]
        );
    }

    #[test]
    fn no_statement_is_longer_than_a_quote_may_be() {
        let found = texts(&format!(
            "The bridge opened in May{}.",
            ", and traffic grew again".repeat(40)
        ));
        assert!((500..=MAX_QUOTE_CHARS).contains(&found[0].chars().count()));
    }
}
