//! Finds the titles, tables and notes on a spreadsheet's sheet.

use std::collections::{BTreeMap, BTreeSet};

use crate::prose::{Kind, Prose};
use crate::room::Room;
use crate::table::{Cell, is_figure, is_value};

/// How often tables are parted by rows and then by columns.
const MOST_CUTS: usize = 2;

/// A cell that is not empty, and where it starts.
pub(crate) struct Placed {
    pub(crate) row: usize,
    pub(crate) column: usize,
    pub(crate) cell: Cell,
}

/// Writes a sheet under its name. Its cells are in reading order.
pub(crate) fn write(name: &str, cells: &[Placed], prose: &mut Prose, room: &Room) {
    if !cells.is_empty() {
        prose.push(Kind::Heading(1), name);
        write_area(&Vec::from_iter(cells), MOST_CUTS, prose, room);
    }
}

fn write_area(cells: &[&Placed], cuts: usize, prose: &mut Prose, room: &Room) {
    let rows = Vec::from_iter(cells.chunk_by(|a, b| a.row == b.row));
    for stacked in one_under_another(&rows) {
        let edges = if cuts > 0 { edges(stacked) } else { Vec::new() };
        if edges.is_empty() {
            write_table(stacked, prose, room);
            continue;
        }
        let mut parts = vec![Vec::new(); edges.len() + 1];
        for &placed in stacked.iter().copied().flatten() {
            parts[edges.partition_point(|&edge| edge <= placed.column)].push(placed);
        }
        for part in parts {
            write_area(&part, cuts - 1, prose, room);
        }
    }
}

type Row<'a> = &'a [&'a Placed];

/// A blank row parts two tables only where new headers follow it. Statements space out their
/// sections too.
fn one_under_another<'a>(rows: &'a [Row<'a>]) -> Vec<&'a [Row<'a>]> {
    let has_values = |row: &Row| row.iter().any(|it| is_value(&it.cell.text));
    let extent = |row: &Row| (row[0].column, row[row.len() - 1].column);
    let (mut tables, mut start, mut at) = (Vec::new(), 0, 0);
    // The open table's last row of several cells, the row after its stretch, and how many it has.
    let (mut last, mut end, mut count) = (None::<&Row>, 0, 0);
    for stretch in rows.chunk_by(|a, b| b[0].row <= a[0].row + 1 + a[0].cell.more_rows) {
        let wide = Vec::from_iter(stretch.iter().filter(|row| row.len() > 1));
        if let (Some(first), Some(last)) = (wide.first(), last) {
            let is_moved = extent(first) != extent(last);
            let is_marked = first.iter().all(|it| it.cell.stands_out);
            let is_new = !has_values(first) && (is_marked || is_moved || has_values(last));
            let is_apart = extent(first).0 > extent(last).1 || extent(first).1 < extent(last).0;
            let has_body =
                count > 1 || has_values(last) || wide.get(1).is_some_and(|it| !has_values(it));
            if is_apart || is_new && has_body && (wide.len() > 1 || is_marked) {
                tables.push(&rows[start..end]);
                (start, count) = (end, 0);
            }
        }
        at += stretch.len();
        if let Some(&row) = wide.last() {
            (last, end, count) = (Some(row), at, count + wide.len());
        }
    }
    tables.push(&rows[start..]);
    tables
}

/// The columns at which a table starts beside another: after a blank one, with labels of its own.
fn edges(rows: &[Row]) -> Vec<usize> {
    let mut columns = BTreeMap::<usize, (usize, usize)>::new();
    for placed in rows.iter().filter(|row| row.len() > 1).copied().flatten() {
        let (words, figures) = columns.entry(placed.column).or_default();
        *(if is_figure(&placed.cell.text) {
            figures
        } else {
            words
        }) += 1;
    }
    let columns = Vec::from_iter(columns);
    let runs = columns
        .chunk_by(|a, b| a.0 + 1 == b.0)
        .filter(|run| run.len() > 1);
    // Labels may be figures too, such as years, under the same header as the first table's.
    let header = |column: usize| {
        let first = rows.iter().find(|row| row.len() > 1)?;
        let at = first.binary_search_by_key(&column, |it| it.column).ok()?;
        Some(&first[at].cell.text)
    };
    let starts = runs.skip(1).map(|run| run[0]);
    let labelled = starts.filter(|&(column, (words, figures))| {
        words > figures || header(column).is_some() && header(column) == header(columns[0].0)
    });
    labelled.map(|(column, _)| column).collect()
}

fn write_table(rows: &[Row], prose: &mut Prose, room: &Room) {
    let wide = rows.iter().filter(|row| row.len() > 1);
    let left = wide.map(|row| row[0].column).min().unwrap_or(usize::MAX);
    let is_note = |row: &&Row| row.len() == 1 && row[0].column <= left;
    let (titles, rest) = rows.split_at(rows.iter().take_while(is_note).count());
    let (table, notes) = rest.split_at(rest.len() - rest.iter().rev().take_while(is_note).count());
    for title in titles {
        prose.push(Kind::Paragraph, &title[0].cell.text);
    }
    prose.push_table(None, &dense(&table.concat(), room), room);
    for note in notes {
        prose.push(Kind::Paragraph, &note[0].cell.text);
    }
}

/// Rows of cells with empty ones in the gaps, in only the rows and columns in which one starts.
pub(crate) fn dense(cells: &[&Placed], room: &Room) -> Vec<Vec<Cell>> {
    let columns = Vec::from_iter(BTreeSet::from_iter(cells.iter().map(|it| it.column)));
    let rows = Vec::from_iter(cells.chunk_by(|a, b| a.row == b.row));
    // For each column, the first row that no cell from above covers.
    let mut free_from = vec![0; columns.len()];
    let mut table = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        let (mut written, mut next) = (Vec::new(), 0);
        for Placed { row, column, cell } in *row {
            let start = columns.partition_point(|it| it < column);
            if start < next || free_from[start] > number {
                continue;
            }
            let end = columns.partition_point(|&it| it <= column.saturating_add(cell.more_columns));
            let bottom = rows.partition_point(|it| it[0].row <= row.saturating_add(cell.more_rows));
            let gaps = free_from[next..start].iter().filter(|&&it| it <= number);
            written.extend(gaps.map(|_| Cell::default()));
            written.push(Cell {
                more_columns: end - start - 1,
                more_rows: bottom.saturating_sub(number + 1),
                ..cell.clone()
            });
            free_from[start..end].fill(bottom);
            next = end;
        }
        // The gaps cost memory that the file's size does not show.
        if !room.take(next.saturating_sub(row.len()) * size_of::<usize>()) {
            break;
        }
        table.push(written);
    }
    table
}
