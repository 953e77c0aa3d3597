//! What a document offers as its own summary: an abstract, a list of highlights or a table of key figures.

use std::ops::Range;

use admiralty_core::structure::Table;
use admiralty_evidence::text::Facts;

use crate::extract::cells::of_row;
use crate::extract::finding::Finding;
use crate::extract::passage::{Passage, SourcePassages};
use crate::extract::question::Question;
use crate::extract::statement::Statement;
use crate::language::phrasebook::Phrasebook;
use crate::language::time::has_amount;

/// An abstract stands under one of the first so many headings, and gives a summary so many points.
const OPENING_HEADINGS: usize = 5;
const ABSTRACT_POINTS: usize = 4;
const MOST_FIGURES: usize = 5;
/// A table with so many of the key figures sums up its report.
const LEAST_KEY_FIGURES: usize = 3;

/// The points of the first kind of summary that `document` has. None if it has none.
pub(super) fn own_summary<'a>(
    question: &Question<'_>,
    document: &'a SourcePassages<'a>,
) -> Vec<Finding<'a>> {
    let book = Phrasebook::for_text(question.text);
    let mut points = from_abstract(book, document);
    if points.is_empty() {
        points = highlights(book, document);
        points.retain(|it| !question.is_of_another_year(&Facts::of(&it.statement.text)));
    }
    if points.is_empty() && document.source.issuer.is_some() {
        let tables = document.text.snapshot.structure().tables.iter();
        let mut figures = tables.map(|table| key_figures(question, document.text.all(), table));
        let first = figures
            .find(|it| it.len() >= LEAST_KEY_FIGURES)
            .into_iter()
            .flatten();
        points.extend(
            first
                .take(MOST_FIGURES)
                .map(|it| Finding::new(document, it, 0.0)),
        );
    }
    points
}

/// The first row of `table` for each key figure, in the year asked about or else the newest.
fn key_figures(question: &Question<'_>, text: &str, table: &Table) -> Vec<Statement> {
    let year = |it: &Statement| {
        let cell = it.cell.as_ref()?;
        let is_wanted =
            !cell.value.contains('%') && !question.is_of_another_year(&Facts::of(&cell.header));
        cell.year().filter(|_| is_wanted)
    };
    let figure = |name: &str| {
        let row = table.rows.iter().find(|row| {
            let label = row.cells.first().map(|cell| &text[cell.bytes.clone()]);
            label.is_some_and(|label| label.to_lowercase().starts_with(name))
        })?;
        let cells = of_row(text, table, row).into_iter().rev();
        cells.filter(|it| year(it).is_some()).max_by_key(year)
    };
    let names = Phrasebook::for_text(question.text).key_figures.iter();
    let mut found = Vec::from_iter(names.filter_map(figure));
    found.sort_by_key(|it| it.bytes.start);
    found
}

/// What the authors say in their abstract: its conclusions, filled up with its first statements.
fn from_abstract<'a>(book: &Phrasebook, document: &'a SourcePassages<'a>) -> Vec<Finding<'a>> {
    let snapshot = &document.text.snapshot;
    let headings = &snapshot.structure().headings;
    let is_abstract = |bytes: &Range<usize>| book.abstracts.has(&snapshot.text()[bytes.clone()]);
    let Some(at) = headings
        .iter()
        .take(OPENING_HEADINGS)
        .position(|it| is_abstract(&it.bytes))
    else {
        return Vec::new();
    };
    let end = headings
        .get(at + 1)
        .map_or(snapshot.text().len(), |next| next.bytes.start);
    let passage = Passage {
        document,
        bytes: headings[at].bytes.end..end,
    };
    let is_sentence =
        |it: &Statement| it.text.ends_with('.') && !it.text.starts_with(char::is_lowercase);
    let mut statements = Vec::from_iter(passage.statements().filter(is_sentence));
    statements.sort_by_key(|it| book.conclusions.count_in(&it.text) == 0);
    statements.truncate(ABSTRACT_POINTS);
    statements.sort_by_key(|it| it.bytes.start);
    statements
        .into_iter()
        .map(|it| Finding::point(document, it))
        .collect()
}

/// The figures in the first list that a firm's report introduces as its highlights.
fn highlights<'a>(book: &Phrasebook, document: &'a SourcePassages<'a>) -> Vec<Finding<'a>> {
    let (text, items) = (
        document.text.all(),
        &document.text.snapshot.structure().list_items,
    );
    let is_introduced = |item: &Range<usize>| {
        let before = text[..item.start].trim_end_matches(|c: char| !c.is_alphanumeric());
        book.highlights
            .count_in(document.text.line_before(before.len()))
            > 0
    };
    let first = items.iter().position(is_introduced);
    let lists = first.map_or(&[][..], |first| &items[first..]);
    let mut lists = lists.chunk_by(|a, b| {
        !text
            .get(a.end..b.start)
            .is_none_or(|gap| gap.contains(char::is_alphabetic))
    });
    let opening = |bytes: &Range<usize>| {
        Passage {
            document,
            bytes: bytes.clone(),
        }
        .statements()
        .next()
    };
    let statements = lists.next().unwrap_or_default().iter().filter_map(opening);
    statements
        .filter(|it| has_amount(&it.text))
        .take(MOST_FIGURES)
        .map(|it| Finding::point(document, it))
        .collect()
}

#[cfg(test)]
mod tests {
    use admiralty_core::Kind;
    use admiralty_core::structure::{Cell, Row};

    use super::*;
    use crate::testing::today;

    #[test]
    fn key_figures_are_of_the_year_asked_about_or_the_newest() {
        let (mut text, mut table) = (String::new(), Table::default());
        table.headers = Vec::from(["", "2030", "2031"].map(str::to_owned));
        for row in [
            ["Revenue", "80", "90"],
            ["Boats", "5", "6"],
            ["Net income", "7", "8"],
        ] {
            let (start, mut cells) = (text.len(), Vec::new());
            for (column, words) in row.into_iter().enumerate() {
                cells.push(Cell::new(column, text.len()..text.len() + words.len()));
                text += &format!("{words}; ");
            }
            table.rows.push(Row::new(start..text.len(), cells));
        }
        let said = |asked| {
            let found = key_figures(&Question::new(asked, Kind::Factual, today()), &text, &table);
            Vec::from_iter(found.into_iter().map(|it| it.text))
        };
        assert_eq!(
            said("Summarise it"),
            ["Revenue, 2031: 90.", "Net income, 2031: 8."]
        );
        assert_eq!(
            said("Summarise 2030"),
            ["Revenue, 2030: 80.", "Net income, 2030: 7."]
        );
    }
}
