//! Joins the lines of a table's body into rows, and finds the labels that group them.

use super::cells::{Content, Line, content};
use super::grid::Grid;
use super::{Entry, add_word};
use crate::pdf::page::{Page, Row, Span};
use crate::pdf::words::Vocabulary;

/// One or more lines, with their text in columns.
struct Record<'a> {
    cells: Vec<String>,
    /// Where its label starts.
    left: f64,
    /// The last line of its label.
    label: Option<Span>,
    /// Its last line.
    row: &'a Row,
    /// In ems from the line before it.
    drop: f64,
    is_ruled_above: bool,
}

impl Record<'_> {
    fn has_values(&self) -> bool {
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

pub(super) fn entries(
    lines: &[Line],
    grid: &Grid,
    page: &Page,
    vocabulary: &Vocabulary,
) -> Vec<Entry> {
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
    grouped(records, spacing.pitch)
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
            return !(line.is_ruled_above && self.is_ruled
                || record.has_figures() && line.has_figures());
        };
        let Some(above) = &record.label else {
            return !record.has_figures() && !line.is_ruled_above;
        };
        let starts_small = label.text.starts_with(char::is_lowercase);
        if record.has_values() {
            let is_partial = line.cells.iter().any(String::is_empty);
            let is_rest =
                !line.has_figures() && !label.text.ends_with(':') && label.bold == above.bold;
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

/// A first cell that is left empty beside a second label is the one above, said once for its rows.
fn repeat_merged_labels(records: &mut [Record], grid: &Grid) {
    if grid.0.len() < 3
        || grid.0[1].holds_figures()
        || records.first().is_none_or(|first| first.label.is_none())
    {
        return;
    }
    for index in 1..records.len() {
        let (above, record) = (&records[index - 1], &records[index]);
        if record.label.is_none() && !record.cells[1].is_empty() && !above.cells[1].is_empty() {
            records[index].cells[0] = above.cells[0].clone();
        }
    }
}

/// A label whose rows may not have ended.
struct Group {
    name: String,
    left: f64,
    is_bold: bool,
    /// Whether its first row is indented, once that is met.
    indents: Option<bool>,
}

fn grouped(records: Vec<Record>, pitch: f64) -> Vec<Entry> {
    let (mut entries, mut open) = (Vec::new(), Vec::<Group>::new());
    for mut record in records {
        let slack = 0.3 * record.row.size;
        let is_bold = record.label.as_ref().is_some_and(|label| label.bold);
        let is_label = !record.has_values();
        let is_total = pattern!(r"(?i)^(?:sub-?)?total\b").is_match(&record.cells[0]);
        while open
            .pop_if(|group| {
                let is_indented = record.left > group.left + slack;
                let is_outside = record.left < group.left - slack;
                match group.indents {
                    None => is_label && (is_outside || !is_indented && is_bold == group.is_bold),
                    Some(true) => !is_indented,
                    Some(false) => {
                        is_outside
                            || is_label && !is_indented && (is_bold || !group.is_bold)
                            || !is_label && record.drop > 1.7 * pitch
                    }
                }
            })
            .is_some()
        {}
        if let Some(group) = open.last_mut() {
            group
                .indents
                .get_or_insert(record.left > group.left + slack);
        }
        if is_label {
            let text = record.cells.swap_remove(0);
            let name = text.trim_end_matches([':', '：']).to_owned();
            open.push(Group {
                name,
                left: record.left,
                is_bold,
                indents: None,
            });
            entries.push(Entry::Label(text));
        } else {
            let group = open.last().map(|group| group.name.clone());
            // A total ends its group, and all the groups around it whose rows are not indented.
            if is_total || record.label.is_none() {
                open.pop();
                open.retain(|group| group.indents == Some(true));
            }
            entries.push(Entry::Record {
                group,
                cells: record.cells,
            });
        }
    }
    entries
}
