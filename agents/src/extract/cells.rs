//! Table rows and cells as statements.

use std::ops::Range;

use admiralty_core::MAX_QUOTE_CHARS;
use admiralty_core::snapshot::Snapshot;
use admiralty_core::structure::{Cell, Row, Table};
use admiralty_core::text::CURRENCY_SIGNS;
use admiralty_evidence::text::Facts;

use crate::extract::statement::{CellPlace, Statement};
use crate::language::phrasebook::{Phrasebook, is_unspaced};
use crate::language::terms::Terms;
use crate::language::time::years;

/// The quote behind `claim`, if that is the statement of a row or cell within `bytes`.
pub(crate) fn cell_saying(
    snapshot: &Snapshot,
    bytes: Range<usize>,
    claim: &str,
) -> Option<Range<usize>> {
    let rows = snapshot.rows_in(bytes);
    let mut statements = rows.flat_map(|(table, row)| of_row(snapshot.text(), table, row));
    statements
        .find(|statement| statement.text == claim)
        .map(|statement| statement.bytes)
}

/// A row of figures under a label gives a statement for each. A row that is a record, with words
/// among its figures, is one statement, since its cells explain each other.
pub(crate) fn of_row(text: &str, table: &Table, row: &Row) -> Vec<Statement> {
    let words = |cell: &Cell| &text[cell.bytes.clone()];
    let labels = row
        .cells
        .iter()
        .take_while(|cell| !is_value(words(cell)))
        .count();
    let is_record = labels == row.cells.len()
        || labels > MOST_LABELS
        || !row
            .cells
            .iter()
            .skip(labels.max(1))
            .all(|cell| is_value(words(cell)));
    let whole = &text[row.bytes.clone()];
    let is_quotable = whole.chars().count() <= MAX_QUOTE_CHARS;
    let has_headers = row
        .cells
        .iter()
        .skip(1)
        .any(|cell| !header(table, cell).is_empty());
    if row.cells.len() < 2 || (is_quotable && (is_record || !has_headers)) {
        let has_value =
            row.cells.len() > 1 || row.cells.iter().any(|cell| !header(table, cell).is_empty());
        let whole = Statement::new(
            with_unit(whole.trim_end_matches('.'), table, ""),
            row.bytes.clone(),
        );
        return Vec::from_iter((has_value && is_quotable && fits(&whole.text)).then_some(whole));
    }

    let (labels, values) = row
        .cells
        .split_at(if is_record { 1 } else { labels.max(1) });
    let label = Vec::from_iter(
        labels
            .iter()
            .map(|cell| label(words(cell), header(table, cell), table)),
    )
    .join(", ");
    let group = row
        .group
        .as_deref()
        .unwrap_or_default()
        .trim_end_matches([':', '：']);
    let group_year = years(&Facts::of(group)).first().copied();
    // "Total assets" says all but its year, and may close a wider group than the one above it.
    let is_named_total = group_year.is_none()
        && Phrasebook::for_text(&label).totals.count_in(&label) > 0
        && label.contains(' ');
    let group = if group.chars().count() > LONGEST_GROUP_CHARS {
        group.rsplit(", ").next().unwrap_or(group)
    } else {
        group
    };
    let name = if group.is_empty()
        || is_named_total
        || Terms::of(group).share_in(&Terms::of(&label)) >= 1.0
    {
        label.clone()
    } else {
        format!("{group} – {label}")
    };
    let statement = |cell: &Cell| {
        let (value, header) = (words(cell), header(table, cell));
        let said = match header {
            "" => format!("{name}: {value}"),
            _ => format!("{name}, {header}: {value}"),
        };
        let bytes = if is_quotable {
            row.bytes.clone()
        } else {
            quote_to(text, row, cell)
        };
        let mut statement = Statement::new(with_unit(&said, table, value), bytes);
        statement.cell = Some(CellPlace {
            row: row.bytes.start,
            label: label.clone(),
            header: header.to_owned(),
            group_year,
            value: value.to_owned(),
            as_sentence: match header {
                _ if said.contains(is_unspaced) => statement.text.clone(),
                "" => with_unit(&format!("{name} was {value}"), table, value),
                _ => with_unit(&format!("{name} in {header} was {value}"), table, value),
            },
        });
        (value.contains(char::is_alphanumeric) && fits(&statement.text)).then_some(statement)
    };
    values.iter().filter_map(statement).collect()
}

/// A row that opens with more words than this is a record.
const MOST_LABELS: usize = 2;
/// Of a longer run of nested groups, only the innermost is said.
const LONGEST_GROUP_CHARS: usize = 60;

fn header<'a>(table: &'a Table, cell: &Cell) -> &'a str {
    table.headers.get(cell.column).map_or("", String::as_str)
}

/// A figure with at most a short unit, or a mark that stands for none.
fn is_value(cell: &str) -> bool {
    let letters = cell.chars().filter(|c| c.is_alphabetic()).count();
    let figure_at = cell.find(|c: char| c.is_numeric());
    match figure_at {
        Some(at) => {
            cell[..at].chars().filter(|c| c.is_alphabetic()).count() <= 3
                && letters <= 8
                && !cell[..at].contains(char::is_lowercase)
        }
        None => {
            letters == 0
                || (letters <= 2 && cell.contains(['/', '.']))
                || cell.eq_ignore_ascii_case("nm")
        }
    }
}

/// A label without words, such as a year, needs its header to say what it is.
fn label(words: &str, header: &str, table: &Table) -> String {
    let is_unit = table
        .unit
        .as_ref()
        .is_some_and(|unit| header.contains(unit));
    let words = words.trim_end_matches([':', '：']);
    if words.contains(char::is_alphabetic) || header.is_empty() || is_unit {
        words.to_owned()
    } else {
        format!("{header} {words}")
    }
}

/// Ends a statement, with the table's unit in the document's own words.
fn with_unit(said: &str, table: &Table, value: &str) -> String {
    let has_own_unit = value.contains(|c: char| c == '%' || c.is_alphabetic());
    // "Shares in thousands" says nothing of the money in the same table.
    let is_for_others = |unit: &str| {
        value.contains(CURRENCY_SIGNS)
            && unit.to_lowercase().starts_with("shares in")
            && !unit.contains([',', ';'])
    };
    match &table.unit {
        Some(unit) if !has_own_unit && !said.contains(unit) && !is_for_others(unit) => {
            format!("{said} ({unit}).")
        }
        _ => format!("{}.", said.trim_end_matches('.')),
    }
}

fn fits(claim: &str) -> bool {
    claim.chars().count() <= MAX_QUOTE_CHARS
}

/// As much of a long row as a quote may hold, up to the end of `cell`.
fn quote_to(text: &str, row: &Row, cell: &Cell) -> Range<usize> {
    let ends = row.cells.iter().map(|cell| cell.bytes.end + "; ".len());
    let mut starts = [row.bytes.start]
        .into_iter()
        .chain(ends)
        .take_while(|&start| start <= cell.bytes.start);
    let start = starts.find(|&start| text.get(start..cell.bytes.end).is_some_and(fits));
    start.unwrap_or(cell.bytes.start)..cell.bytes.end
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A table of one row, written as the readers write it.
    fn said(headers: &[&str], cells: &[&str], unit: Option<&str>) -> Vec<String> {
        let (mut text, mut placed) = (String::new(), Vec::new());
        for (column, (header, cell)) in headers.iter().zip(cells).enumerate() {
            text += if text.is_empty() { "" } else { "; " };
            text += &format!("{header}: ")[..if header.is_empty() {
                0
            } else {
                header.len() + 2
            }];
            placed.push(Cell::new(column, text.len()..text.len() + cell.len()));
            text += cell;
        }
        text.push('.');
        let mut table = Table::default();
        table.headers = headers.iter().map(|&header| header.to_owned()).collect();
        table.unit = unit.map(str::to_owned);
        let statements = of_row(&text, &table, &Row::new(0..text.len(), placed));
        assert!(
            statements
                .iter()
                .all(|statement| fits(&text[statement.bytes.clone()]))
        );
        statements
            .into_iter()
            .map(|statement| statement.text)
            .collect()
    }

    #[test]
    fn a_cell_is_said_with_its_row_column_and_unit() {
        assert_eq!(
            said(
                &["", "2031", "2030", "Change"],
                &["Net loss", "$(1,250)", "—", "12%"],
                Some("in millions")
            ),
            [
                "Net loss, 2031: $(1,250) (in millions).",
                "Net loss, Change: 12%."
            ]
        );
        assert_eq!(
            said(&["Year", "Calls"], &["2031", "410"], None),
            ["Year 2031, Calls: 410."]
        );
    }

    #[test]
    fn a_total_keeps_the_year_that_heads_its_rows() {
        let said = |group: &str| {
            let mut row = Row::new(0..22, vec![Cell::new(0, 0..12), Cell::new(1, 19..21)]);
            row.group = Some(group.to_owned());
            let mut table = Table::default();
            table.headers = vec![String::new(), "All".to_owned()];
            of_row("Total assets; All: 55.", &table, &row)
                .remove(0)
                .text
        };
        assert_eq!(said("2030"), "2030 – Total assets, All: 55.");
        assert_eq!(said("Other assets"), "Total assets, All: 55.");
    }

    #[test]
    fn money_does_not_get_the_unit_of_shares() {
        let row = |cells| said(&["", "2031"], cells, Some("shares in thousands"));
        assert_eq!(row(&["Net income", "$5"]), ["Net income, 2031: $5."]);
        assert_eq!(
            row(&["Options", "5"]),
            ["Options, 2031: 5 (shares in thousands)."]
        );
    }

    #[test]
    fn a_record_is_said_whole_unless_it_is_too_long_to_quote() {
        let headers = ["Date", "Firm", "Staff", "Notice"];
        assert_eq!(
            said(
                &headers,
                &["2031-05-02", "Orm Yards", "106", "Closure"],
                None
            ),
            ["Date: 2031-05-02; Firm: Orm Yards; Staff: 106; Notice: Closure."]
        );
        let long = "It shut. ".repeat(60);
        let statements = said(
            &["Firm", "Story", "Sequel", "Staff"],
            &["Orm Yards", &long, &long, "106"],
            None,
        );
        assert_eq!(statements.last().unwrap(), "Orm Yards, Staff: 106.");
    }
}
