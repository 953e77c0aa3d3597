//! Joins the lines of a table's body into rows.

use super::add_word;
use super::cells::{Content, Line, content};
use super::grid::Grid;
use crate::pdf::page::{Page, Row, Span};
use crate::pdf::words::Vocabulary;
use crate::table;

/// One or more lines, with their text in columns.
pub(super) struct Record<'a> {
    pub(super) cells: Vec<String>,
    /// Where its label starts.
    pub(super) left: f64,
    /// The last line of its label.
    pub(super) label: Option<Span>,
    /// Its last line.
    pub(super) row: &'a Row,
    /// In ems from the line before it.
    pub(super) drop: f64,
    is_ruled_above: bool,
}

impl Record<'_> {
    pub(super) fn has_values(&self) -> bool {
        self.cells[1..].iter().any(|cell| !cell.is_empty())
    }

    fn has_figures(&self) -> bool {
        self.cells[1..].iter().any(|cell| is_figure(cell))
    }
}

fn is_figure(cell: &str) -> bool {
    !cell.is_empty() && matches!(content(cell), Content::Amount | Content::Nil)
}

/// How the table sets one row off from the next.
struct Spacing {
    /// The usual drop, in ems.
    pitch: f64,
    /// Whether a rule or a change of shade parts the rows.
    is_ruled: bool,
    /// How far a label can reach before it wraps.
    label_end: f64,
    label_start: f64,
}

/// The table's records, and the usual drop from one to the next, in ems.
pub(super) fn read<'a>(
    lines: &[Line<'a>],
    grid: &Grid,
    page: &Page,
    vocabulary: &Vocabulary,
) -> (Vec<Record<'a>>, f64) {
    let mut placed: Vec<Record> = Vec::new();
    for line in lines.iter().filter(|line| !line.cells.is_empty()) {
        placed.push(in_columns(
            line,
            placed.last().map(|above| above.row),
            grid,
            page,
        ));
    }
    let spacing = Spacing::of(&placed, grid);
    let mut records: Vec<Record> = Vec::new();
    for line in placed {
        match records.last_mut() {
            Some(record) if spacing.continues(record, &line) => {
                for (cell, more) in record.cells.iter_mut().zip(&line.cells) {
                    vocabulary.join(cell, more);
                }
                record.row = line.row;
                record.left = record.left.min(line.left);
                record.label = line.label.or(record.label.take());
            }
            _ => records.push(line),
        }
    }
    repeat_merged_labels(&mut records, grid);
    (records, spacing.pitch)
}

fn in_columns<'a>(line: &Line<'a>, above: Option<&Row>, grid: &Grid, page: &Page) -> Record<'a> {
    let (mut cells, mut label) = (vec![String::new(); grid.0.len()], None);
    for cell in grid.parted(line) {
        let covered = grid.covered(&cell.span);
        let is_centred_label =
            line.cells.len() == 1 && !cell.is_figure() && cell.span.right < grid.0[1].left;
        if covered.start == 0 || is_centred_label {
            add_word(&mut cells[0], &cell.span.text);
            label = Some(cell.span);
        } else if cell.is_figure() {
            add_word(&mut cells[grid.nearest(&cell.span)], &cell.span.text);
        } else {
            cells[covered]
                .iter_mut()
                .for_each(|text| add_word(text, &cell.span.text));
        }
    }
    let x = line.cells[0].span.middle();
    Record {
        cells,
        left: label.as_ref().map_or(f64::MAX, |label| label.left),
        label,
        row: line.row,
        drop: above.map_or(0.0, |above| above.drop_to(line.row)),
        is_ruled_above: above.is_some_and(|above| page.is_ruled(above, line.row, x, x)),
    }
}

impl Spacing {
    fn of(lines: &[Record], grid: &Grid) -> Self {
        let has_figures = lines.iter().any(Record::has_figures);
        let starts_row = |line: &Record| match has_figures {
            true => line.has_figures(),
            false => line
                .cells
                .iter()
                .all(|cell| !cell.is_empty() && !cell.starts_with(char::is_lowercase)),
        };
        let pairs = lines
            .windows(2)
            .filter(|pair| starts_row(&pair[1]) && (!has_figures || pair[0].has_figures()));
        let starts = Vec::from_iter(pairs.map(|pair| &pair[1]));
        let mut drops = Vec::from_iter(starts.iter().map(|line| line.drop));
        drops.sort_by(f64::total_cmp);
        let ruled = starts.iter().filter(|line| line.is_ruled_above).count();
        let labels = lines.iter().filter_map(|line| line.label.as_ref());
        let longest = labels
            .map(|label| label.right)
            .fold(grid.0[0].right, f64::max);
        let em = lines.first().map_or(0.0, |line| line.row.size);
        Self {
            pitch: drops
                .get(drops.len().saturating_sub(1) / 2)
                .copied()
                .unwrap_or(1.2),
            is_ruled: ruled > 1 && 4 * ruled >= 3 * starts.len(),
            label_end: longest.max(grid.0[1].left - 5.0 * em),
            label_start: grid.0[0].left,
        }
    }

    /// Whether `line` holds the rest of a record's cells.
    fn continues(&self, record: &Record, line: &Record) -> bool {
        let mut pairs = record.cells.iter().zip(&line.cells).skip(1);
        if line.drop > 1.7 || pairs.any(|(above, cell)| is_figure(above) && is_figure(cell)) {
            return false;
        }
        // Cells that are centred on a taller one stand between its lines.
        if line.drop < 0.85 {
            return true;
        }
        let is_close = !line.is_ruled_above && (self.is_ruled || line.drop < 0.86 * self.pitch);
        let Some(label) = &line.label else {
            let mut filled = record
                .cells
                .iter()
                .zip(&line.cells)
                .filter(|(_, cell)| !cell.is_empty());
            let ends_words =
                filled.all(|(above, _)| above.contains(' ') && content(above) == Content::Words);
            return !(line.is_ruled_above && self.is_ruled
                || record.has_figures() && line.has_figures() && !ends_words);
        };
        let mut pairs = record.cells.iter().zip(&line.cells).skip(1);
        if pairs.any(|(above, cell)| !above.is_empty() && is_figure(cell)) {
            return false;
        }
        let Some(above) = &record.label else {
            return !record.has_figures() && !line.is_ruled_above;
        };
        let starts_small = label.text.starts_with(char::is_lowercase);
        if record.has_values() {
            let is_partial = line.cells.iter().any(String::is_empty);
            let is_rest = !(line.has_figures() && (record.has_figures() || !is_close))
                && !label.text.ends_with(':')
                && label.bold == above.bold;
            return is_rest
                && (is_close && (line.has_values() || self.is_full(above, label))
                    || starts_small
                        && is_partial
                        && !record.cells[0].starts_with(char::is_lowercase));
        }
        let is_open = pattern!(r"(?:[,&–—-]|\b(?:and|or|of|to|for|from|in|on|by|with|the|at))$")
            .is_match(&above.text);
        let could_wrap =
            !line.is_ruled_above && label.bold == above.bold && label.italic == above.italic;
        !above.text.ends_with(':')
            && (starts_small && (could_wrap || self.is_full(above, label))
                || could_wrap
                    && (is_open || self.is_full(above, label) || is_close && self.is_long(above)))
    }

    fn is_long(&self, label: &Span) -> bool {
        label.right > self.label_start.midpoint(self.label_end)
    }

    /// Whether the first word of `next` had no room after `label`.
    fn is_full(&self, label: &Span, next: &Span) -> bool {
        let word = next
            .text
            .split(' ')
            .next()
            .unwrap_or_default()
            .chars()
            .count()
            + 1;
        label.text.contains(' ') && label.right + 0.5 * next.size * word as f64 > self.label_end
    }
}

/// A label that is said once beside several second labels is said in each of their rows. It stands
/// by the first of them, or by their middle.
fn repeat_merged_labels(records: &mut [Record], grid: &Grid) {
    let labels = records
        .iter()
        .filter(|record| record.label.is_some())
        .count();
    if grid.0.len() < 3 || grid.0[1].holds_figures() || labels == 0 {
        return;
    }
    let has_one_label =
        |rows: &[Record]| rows.iter().filter(|row| row.label.is_some()).count() == 1;
    let is_ruled_together = |_: &Record, below: &Record| !below.is_ruled_above;
    let sections: Vec<&mut [Record]> = if records[0].label.is_some() {
        records
            .chunk_by_mut(|_, below| below.label.is_none())
            .collect()
    } else if records.chunk_by(is_ruled_together).all(has_one_label) {
        records.chunk_by_mut(is_ruled_together).collect()
    } else if records.chunks(records.len() / labels).all(has_one_label) {
        let size = records.len() / labels;
        records.chunks_mut(size).collect()
    } else {
        return;
    };
    for section in sections {
        let labelled = section
            .iter()
            .find(|row| row.label.is_some() && !row.cells[1].is_empty());
        let Some(name) = labelled.map(|row| table::label(&row.cells[0]).to_owned()) else {
            continue;
        };
        for row in section
            .iter_mut()
            .filter(|row| row.label.is_none() && !row.cells[1].is_empty())
        {
            row.cells[0].clone_from(&name);
        }
    }
}
