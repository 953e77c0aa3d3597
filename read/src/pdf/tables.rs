//! Finds tables, and writes each row with its headers. What is doubtful is left as lines, since a
//! figure under the wrong header is worse than one under none.

use std::ops::Range;

use super::page::{Page, Row, Span};
use super::words::Vocabulary;
use crate::table;

/// A drop of this many ems ends a table.
const END_DROP: f64 = 3.5;
const MOST_HEADER_ROWS: usize = 4;

/// How many of `rows` make a table that starts at the first, and its sentences.
pub(super) fn starting(
    rows: &[Row],
    page: &Page,
    vocabulary: &Vocabulary,
) -> Option<(usize, Vec<String>)> {
    let rows = &rows[..extent(rows)];
    let columns = columns(rows)?;
    let (left, right) = (
        columns.first()?.start + rows[0].size,
        columns.last()?.end - rows[0].size,
    );
    let grid: Vec<Vec<String>> = rows
        .iter()
        .map(|row| cells(row, &columns))
        .collect::<Option<_>>()?;
    let is_ruled_above = |row: usize| page.is_ruled(&rows[row - 1], &rows[row], left, right);
    let has_number = |cells: &[String]| cells.iter().any(|cell| is_number(cell));

    let ruled_header = (1..rows.len().min(MOST_HEADER_ROWS + 1))
        .take_while(|&row| row == 1 || !has_number(&grid[row - 1]))
        .find(|&row| is_ruled_above(row));
    let header_rows = ruled_header.unwrap_or(1);
    let mut headers = vec![String::new(); columns.len()];
    grid[..header_rows]
        .iter()
        .for_each(|line| add_line(&mut headers, line, vocabulary));

    let mut records: Vec<Vec<String>> = Vec::new();
    for (row, line) in grid.iter().enumerate().skip(header_rows) {
        match records.last_mut() {
            Some(record) if !is_ruled_above(row) && continues(record, line) => {
                add_line(record, line, vocabulary)
            }
            _ => records.push(line.clone()),
        }
    }

    let is_bold = |row: &Row| row.spans.iter().all(|span| span.bold);
    let is_figures = |column: usize| records.iter().all(|record| is_number(&record[column]));
    let labels = || headers.iter().skip(1);
    // Where every row is ruled, a rule says nothing: the table may have begun on another page.
    let is_underlined = ruled_header.is_some()
        && (records.len() < 2 || !(header_rows + 1..rows.len()).all(is_ruled_above));
    let stands_out = is_underlined || is_bold(&rows[0]) && !is_bold(&rows[1]);
    let is_header = labels().all(|header| !header.is_empty() && header.chars().count() < 80)
        && labels().all(|header| !is_number(header) || stands_out && is_year(header))
        && (headers[0].is_empty() || headers[0].contains(char::is_alphabetic))
        && (stands_out || (1..columns.len()).any(is_figures));
    let enough = if ruled_header.is_some() && columns.len() > 2 {
        1
    } else {
        2
    };
    // The labels of a diagram line up too, but leave holes.
    let filled = records
        .iter()
        .flatten()
        .filter(|cell| !cell.is_empty())
        .count();
    let is_grid = filled * 3 > records.len() * columns.len() * 2
        && headers.windows(2).all(|pair| pair[0] != pair[1]);
    (is_header && is_grid && records.len() >= enough).then(|| {
        (
            rows.len(),
            records
                .iter()
                .map(|record| table::row(&headers, record))
                .collect(),
        )
    })
}

/// How many rows from the first are cut into cells, or are the further lines of such cells.
fn extent(rows: &[Row]) -> usize {
    // Headers of two lines start half a line above those of one.
    let staggered =
        matches!(rows, [first, next, ..] if first.spans.len() == 1 && first.drop_to(next) < 0.8);
    let Some([_, second, ..]) = rows.get(usize::from(staggered)).map(|row| &row.spans[..]) else {
        return 0;
    };
    let mut end = 1;
    for (index, pair) in rows.windows(2).enumerate() {
        let drop = pair[0].drop_to(&pair[1]);
        match &pair[1].spans[..] {
            _ if drop > END_DROP => break,
            [only]
                if only.left < second.left - 3.0 * only.size
                    && only.right > second.right.min(second.left + only.size) =>
            {
                break;
            }
            [only]
                if drop > 1.5
                    || only.right < second.left && !only.text.starts_with(char::is_lowercase) =>
            {
                if index > end + 1 {
                    break;
                }
            }
            [_] if index >= end => {}
            _ => end = index + 2,
        }
    }
    end
}

/// The stretches that the columns cover, going by the rows that have the most cells.
fn columns(rows: &[Row]) -> Option<Vec<Range<f64>>> {
    let count = rows
        .iter()
        .map(|row| row.spans.len())
        .max()
        .filter(|_| rows.len() > 1)?;
    let full = || rows.iter().filter(|row| row.spans.len() == count);
    let columns: Vec<Range<f64>> = (0..count)
        .map(|column| {
            let spans = full().map(|row| &row.spans[column]);
            spans.fold(f64::MAX..f64::MIN, |all, span| {
                all.start.min(span.left)..all.end.max(span.right)
            })
        })
        .collect();
    columns
        .windows(2)
        .all(|pair| pair[0].end < pair[1].start)
        .then_some(columns)
}

/// The text of a row under each column, unless two of its spans claim the same one.
fn cells(row: &Row, columns: &[Range<f64>]) -> Option<Vec<String>> {
    let overlap =
        |span: &Span, column: &Range<f64>| span.right.min(column.end) - span.left.max(column.start);
    let mut cells = vec![String::new(); columns.len()];
    for span in &row.spans {
        let most = columns
            .iter()
            .map(|column| overlap(span, column))
            .fold(f64::MIN, f64::max);
        let text = pattern!(r"(?: ?\.){2,} *$").replace(&span.text, "");
        for (cell, column) in cells.iter_mut().zip(columns) {
            if overlap(span, column) >= most.min(span.size) {
                if !cell.is_empty() {
                    return None;
                }
                cell.push_str(text.trim_end());
            }
        }
    }
    Some(cells)
}

/// Whether a line holds the rest of a record's cells.
fn continues(record: &[String], line: &[String]) -> bool {
    let has_second_figure = record
        .iter()
        .zip(line)
        .any(|(above, cell)| is_number(above) && is_number(cell));
    let is_partial = line.iter().any(String::is_empty);
    !has_second_figure
        && (line[0].is_empty()
            || record[0].is_empty()
            || is_partial && line[0].starts_with(char::is_lowercase))
}

fn add_line(record: &mut [String], line: &[String], vocabulary: &Vocabulary) {
    for (cell, more) in record.iter_mut().zip(line) {
        vocabulary.join(cell, more);
    }
}

fn is_number(cell: &str) -> bool {
    cell.contains(char::is_numeric) && cell.chars().filter(|c| c.is_alphabetic()).count() < 2
}

fn is_year(cell: &str) -> bool {
    pattern!(r"(?:19|20)[0-9]{2}\b|^[QH][1-4]").is_match(cell)
}
