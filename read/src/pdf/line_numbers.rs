//! Drops the numbers beside the lines of bills, pleadings and manuscripts.

use super::page::{Row, Span};
use super::tables::wide_gaps;
use crate::prose::is_unspaced;

/// Fewer numbers than this are no series.
const FEWEST: usize = 4;
/// Ruled paper has at least this many, whether or not there is text beside them.
const FULL_PAGE: usize = 20;

/// A whole number that stands alone.
struct Number {
    value: u32,
    row: usize,
    place: usize,
}

pub(super) fn strip(rows: &mut Vec<Row>) {
    let mut numbers = Vec::new();
    for (row, Row { spans, .. }) in rows.iter().enumerate() {
        let values = spans
            .iter()
            .enumerate()
            .filter_map(|(place, span)| Some((place, value(span)?)));
        numbers.extend(values.map(|(place, value)| Number { value, row, place }));
    }
    let span = |number: &Number| &rows[number.row].spans[number.place];
    numbers.sort_by(|a, b| span(a).left.total_cmp(&span(b).left));
    let mut dropped = Vec::new();
    for column in numbers.chunk_by_mut(|a, b| span(b).left - span(a).left < span(a).size) {
        column.sort_by_key(|number| number.row);
        let Some(step) = step(column) else { continue };
        for series in column.chunk_by(|a, b| b.value == a.value + step) {
            if series.len() >= FEWEST && counts_lines(series, rows) {
                dropped.extend(series.iter().map(|number| (number.row, number.place)));
            }
        }
    }
    dropped.sort_unstable();
    for &(row, place) in dropped.iter().rev() {
        let span = rows[row].spans.remove(place);
        let mut is_first = true;
        let rest = span
            .split(|_| std::mem::take(&mut is_first))
            .into_iter()
            .skip(1);
        rows[row].spans.splice(place..place, rest);
    }
    rows.retain(|row| !row.spans.is_empty());
}

/// The number that a span is, or that opens it and is set off by more than a space.
fn value(span: &Span) -> Option<u32> {
    let end = match span.gaps.first() {
        Some(gap) if wide_gaps(span)(gap) => gap.byte,
        _ => span.text.len(),
    };
    let digits = span.text.get(..end)?.trim_end();
    let is_year = |value: &u32| (1800..2200).contains(value);
    digits
        .parse()
        .ok()
        .filter(|value| digits.len() < 5 && !is_year(value))
}

/// Every line is numbered, or every fifth or tenth.
fn step(column: &[Number]) -> Option<u32> {
    let pairs = |step: u32| {
        column
            .windows(2)
            .filter(|pair| pair[1].value == pair[0].value + step)
            .count()
    };
    [1, 5, 10]
        .into_iter()
        .find(|&step| 2 * pairs(step) >= column.len())
}

/// Whether sentences run on past the numbers, as they do not in a list or a table.
fn counts_lines(series: &[Number], rows: &[Row]) -> bool {
    let (first, last) = (&series[0], &series[series.len() - 1]);
    let counted = (last.value - first.value) as usize;
    let (mut alone, mut running_on, mut tabular) = (0, 0, 0);
    for number in series {
        let spans = &rows[number.row].spans;
        let own = &spans[number.place];
        let is_prose = |span: &&Span| span.width() > 12.0 * span.size;
        let beside = [
            Some(own),
            spans.get(number.place + 1),
            spans[..number.place].last(),
        ];
        let text = beside.into_iter().flatten().find(is_prose).map(|span| {
            span.text
                .trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ')
        });
        alone += usize::from(spans.len() == 1 && own.gaps.is_empty());
        running_on +=
            usize::from(text.is_some_and(|text| {
                text.starts_with(|c: char| c.is_lowercase() || is_unspaced(c))
            }));
        tabular += usize::from(
            spans
                .iter()
                .filter(|span| !is_prose(span) && value(span).is_none())
                .count()
                > 1,
        );
    }
    // A list's items take several lines each, and a chart's axis has no text beside it.
    let is_each_line =
        last.row - first.row <= counted + counted / 3 && 2 * (last.row - first.row) >= counted;
    let is_ruled_paper =
        series.len() >= FULL_PAGE && first.value == 1 && alone > 2 && series.len() == counted + 1;
    is_ruled_paper && 2 * tabular < series.len()
        || is_each_line && 4 * running_on >= series.len() && 4 * tabular < series.len()
}
