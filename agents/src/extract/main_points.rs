//! Sums up a document: its own summary, and the main point of each section.

use admiralty_core::structure::Heading;
use admiralty_core::text::CURRENCY_SIGNS;
use admiralty_evidence::text::Facts;

use crate::extract::finding::{Finding, in_order};
use crate::extract::own_summary::own_summary;
use crate::extract::passage::{Passage, SourcePassages};
use crate::extract::question::Question;
use crate::extract::statement::Statement;
use crate::extract::survey::main_finding;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::Terms;
use crate::language::time::has_amount;

/// A summary with fewer points is filled up with the figures that its document opens with.
const LEAST_POINTS: usize = 5;
/// Small print is less than one of so many parts of its text.
const SMALL_PRINT_PARTS: usize = 25;
/// A rougher statement is no main point.
const TOO_ROUGH: f32 = 5.0;

/// The document that "the proposal for a second quay" means: the one whose title alone has several words of `question`.
pub(super) fn described<'a>(
    question: &Question<'_>,
    documents: &'a [SourcePassages<'a>],
) -> Option<&'a SourcePassages<'a>> {
    let mut fitting = documents.iter().filter(|document| {
        let title = Terms::of(document.title());
        question.terms.iter().filter(|term| title.has(term)).count() > 1
    });
    fitting.next().filter(|_| fitting.next().is_none())
}

/// The main points of `documents`: each one's sections in order, and the documents in turn.
pub(super) fn main_points<'a>(
    question: &Question<'_>,
    documents: &[&'a SourcePassages<'a>],
    most: usize,
) -> Vec<Finding<'a>> {
    let all = Vec::from_iter(documents.iter().map(|it| points_of(question, it, most)));
    let turns = (0..most).flat_map(|turn| {
        all.iter()
            .filter_map(move |points| points.get(turn).cloned())
    });
    in_order(turns.take(most), 0.0)
}

/// The main points of one document, in its own order. A summary has room for `most`.
fn points_of<'a>(
    question: &Question<'_>,
    document: &'a SourcePassages<'a>,
    most: usize,
) -> Vec<Finding<'a>> {
    let is_of_its_year = |it: &Statement| {
        let heading = document.text.snapshot.headings_at(it.bytes.start).pop();
        [&*it.text, heading.unwrap_or_default()]
            .iter()
            .all(|words| !question.is_of_another_year(&Facts::of(words)))
    };
    let sections = sections(document);
    let mut found = Vec::from_iter(
        sections
            .iter()
            .filter_map(|it| main_finding(question, it, is_of_its_year)),
    );
    // The title that it is shown with says what "this proposal" is.
    let book = Phrasebook::for_text(question.text);
    found.retain(|it| {
        it.statement.roughness < TOO_ROUGH || book.conclusions.count_in(&it.statement.text) > 0
    });
    // A line without a stop or a figure is a heading or an address that was not seen as one.
    found.retain(|it| {
        let text = &it.statement.text;
        text.contains(['.', '。', '!']) || has_amount(text) || text.starts_with(char::is_lowercase)
    });
    let own_summary = match most >= LEAST_POINTS {
        true => own_summary(question, document),
        false => Vec::new(),
    };
    if let Some(last) = own_summary.last() {
        // The sections of a firm's report open with formalities, so only their figures add anything.
        found.retain(|it| {
            it.statement.bytes.start >= last.statement.bytes.end
                && (document.source.issuer.is_none() || it.statement.text.contains(CURRENCY_SIGNS))
        });
        found.splice(..0, own_summary);
    } else if found.len() < LEAST_POINTS && most >= LEAST_POINTS {
        let opening = sections.iter().take(1).flat_map(Passage::statements);
        let figures = opening
            .filter(|it| it.roughness < TOO_ROUGH && has_amount(&it.text) && is_of_its_year(it));
        for figure in figures {
            let figure = Finding::point(document, figure);
            if found.len() < LEAST_POINTS && !found.iter().any(|it| it.is_same(&figure)) {
                found.push(figure);
            }
        }
    }
    found.sort_by_key(|it| it.statement.bytes.start);
    found
}

/// The headings down to `level` in a text of `length` bytes, and those within a section that is most of it.
/// Short sections at its end, which are thanks and small print, are left out.
fn main_headings(all: &[Heading], level: u8, length: usize) -> impl Iterator<Item = &Heading> {
    let size = move |heading: &Heading| {
        let next = all
            .iter()
            .find(|it| it.bytes.start > heading.bytes.start && it.level <= heading.level);
        next.map_or(length, |next| next.bytes.start) - heading.bytes.start
    };
    let mut is_in_the_bulk = false;
    all.iter().filter(move |it| {
        if it.level > level {
            return is_in_the_bulk && it.level == level + 1;
        }
        is_in_the_bulk = size(it) * 2 > length;
        it.bytes.start * 4 < length * 3 || size(it) * SMALL_PRINT_PARTS >= length
    })
}

/// The opening of each main section. In a text with few headings, each paragraph, or else each sentence.
fn sections<'a>(document: &'a SourcePassages<'a>) -> Vec<Passage<'a>> {
    let snapshot = &document.text.snapshot;
    let passage = |bytes| Passage { document, bytes };
    let headings = &snapshot.structure().headings;
    let count_to = |level| headings.iter().filter(|it| it.level <= level).count();
    let level = headings
        .iter()
        .map(|it| it.level)
        .filter(|&level| count_to(level) > 2)
        .min();
    if let Some(level) = level {
        let opening = |start: usize| snapshot.passages()[snapshot.passage_at(start + 2)].clone();
        let main = main_headings(headings, level, snapshot.text().len());
        return main.map(|it| passage(opening(it.bytes.end))).collect();
    }
    let Some(whole) = document.stretches.first().cloned() else {
        return Vec::new();
    };
    let mut start = whole.start;
    let mut paragraphs = Vec::new();
    for paragraph in snapshot.text()[whole.clone()].split_inclusive("\n\n") {
        paragraphs.push(passage(start..start + paragraph.len()));
        start += paragraph.len();
    }
    if paragraphs.len() > 3 {
        return paragraphs;
    }
    passage(whole)
        .statements()
        .map(|it| passage(it.bytes))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bulk_of_a_text_is_divided_and_its_small_print_left_out() {
        let starts = [
            (1, 0),
            (2, 20),
            (1, 100),
            (2, 110),
            (3, 200),
            (2, 500),
            (1, 980),
        ];
        let all = starts.map(|(level, start)| Heading::new(level, start..start + 5));
        let main = main_headings(&all, 1, 1_000).map(|it| it.bytes.start);
        assert_eq!(Vec::from_iter(main), [0, 100, 110, 500]);
    }
}
