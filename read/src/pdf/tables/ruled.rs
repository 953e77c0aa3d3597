//! Finds the tables that have rules around their cells.

mod header;

use std::ops::Range;

use super::cells::{Content, Line, content};
use super::{Entry, Table, add_word};
use crate::pdf::page::{Page, Span, rows};
use crate::pdf::rules::{Rule, Rules, TOUCH};
use crate::pdf::words::Vocabulary;
use crate::table::MOST_COLUMNS;

/// A page with more rules than this in one direction is a drawing.
const MOST_RULES: usize = 1_500;
const MOST_TABLES: usize = 40;
/// A box with more lines than this is a frame around prose.
const MOST_CELL_LINES: usize = 45;

/// Takes the text of such tables out of `spans`. Each comes with a span at its top, of its width.
pub(in crate::pdf) fn take(
    spans: &mut Vec<Span>,
    page: &Page,
    vocabulary: &Vocabulary,
) -> Vec<(Span, Table)> {
    let mut tables = Vec::new();
    for lattice in lattices(page).into_iter().take(MOST_TABLES) {
        let inside = Vec::from_iter(spans.iter().filter(|span| lattice.place(span).is_some()));
        if let Some(first) = inside.first()
            && let Some(table) = lattice.table(&inside, page, vocabulary)
        {
            let (left, right) = (lattice.xs[0], lattice.xs[lattice.xs.len() - 1]);
            tables.push((
                Span {
                    left,
                    right,
                    ..(*first).clone()
                },
                table,
            ));
            spans.retain(|span| lattice.place(span).is_none());
        }
    }
    tables
}

/// Where the rules of one table stand. Each list has two or more.
struct Lattice {
    xs: Vec<f64>,
    ys: Vec<f64>,
    /// Those of `ys` that are edges of shading.
    bands: Vec<f64>,
}

/// One for each set of rules that cross one another.
fn lattices(page: &Page) -> Vec<Lattice> {
    let (level, upright) = (page.ruling.level.all(), page.ruling.upright.all());
    if level.len().max(upright.len()) > MOST_RULES {
        return Vec::new();
    }
    let meets =
        |rule: &Rule, other: &Rule| (rule.start - TOUCH..=rule.end + TOUCH).contains(&other.at);
    let (mut loose, mut lattices) = ([level.to_vec(), upright.to_vec()], Vec::new());
    while let Some(seed) = loose[1].pop() {
        let (mut found, mut waiting) = ([Vec::new(), Vec::new()], vec![(1, seed)]);
        while let Some((way, rule)) = waiting.pop() {
            let crossing =
                loose[1 - way].extract_if(.., |other| meets(&rule, other) && meets(other, &rule));
            waiting.extend(crossing.map(|other| (1 - way, other)));
            found[way].push(rule);
        }
        let xs = edges(&found[1], &found[0]);
        let mut ys = edges(&found[0], &found[1]);
        if found[0].len() > 1 && (3..MOST_COLUMNS).contains(&xs.len()) && ys.len() > 1 {
            // A band of shading from side to side needs no rule.
            let inside = page.ruling.shading.between(ys[0], ys[ys.len() - 1]).iter();
            let bands = inside
                .filter(|edge| edge.passes(xs[0] + TOUCH) && edge.passes(xs[xs.len() - 1] - TOUCH));
            let is_new = |at: &f64| {
                ys.get(ys.partition_point(|y| *y < at - 2.0 * TOUCH))
                    .is_none_or(|y| *y > at + 2.0 * TOUCH)
            };
            let bands = Vec::from_iter(bands.map(|edge| edge.at).filter(is_new).take(MOST_RULES));
            ys.extend(&bands);
            ys.sort_by(f64::total_cmp);
            lattices.push(Lattice { xs, ys, bands });
        }
    }
    lattices.sort_by(|a, b| {
        a.ys[0]
            .total_cmp(&b.ys[0])
            .then(a.xs[0].total_cmp(&b.xs[0]))
    });
    lattices
}

/// Where `rules` stand, and where those across them end, since a table may have no frame.
fn edges(rules: &[Rule], across: &[Rule]) -> Vec<f64> {
    let mut edges = Vec::from_iter(rules.iter().map(|rule| rule.at));
    edges.extend(across.iter().map(|rule| rule.start).reduce(f64::min));
    edges.extend(across.iter().map(|rule| rule.end).reduce(f64::max));
    edges.sort_by(f64::total_cmp);
    edges.dedup_by(|next, edge| *next - *edge < 2.0 * TOUCH);
    edges
}

fn is_walled(rules: &Rules, edge: f64, beside: &[f64]) -> bool {
    let near = rules.between(edge - TOUCH, edge + 2.0 * TOUCH);
    near.iter()
        .any(|rule| rule.passes(beside[0].midpoint(beside[1])))
}

/// A cell, which may cover several rows and columns.
#[derive(Default)]
struct Cell {
    rows: Range<usize>,
    columns: Range<usize>,
    spans: Vec<Span>,
    text: String,
    is_bold: bool,
}

impl Lattice {
    /// The row and column in which a span starts.
    fn place(&self, span: &Span) -> Option<(usize, usize)> {
        let slot = |edges: &[f64], at: f64| {
            edges
                .partition_point(|&edge| edge < at)
                .checked_sub(1)
                .filter(|slot| slot + 1 < edges.len())
        };
        let x = span.middle().min(span.left + span.size);
        Some((
            slot(&self.ys, span.baseline - 0.3 * span.size)?,
            slot(&self.xs, x)?,
        ))
    }

    /// The cells, and for each row the cell in each column.
    fn cells(&self, page: &Page) -> (Vec<Cell>, Vec<Vec<usize>>) {
        let (mut cells, mut slots) = (Vec::<Cell>::new(), Vec::<Vec<usize>>::new());
        for (row, ys) in self.ys.windows(2).enumerate() {
            let (mut line, count) = (Vec::new(), self.xs.len() - 1);
            let is_band = self.bands.contains(&ys[0]);
            while line.len() < count {
                let start = line.len();
                let wall = (start + 1..count)
                    .find(|&next| is_walled(&page.ruling.upright, self.xs[next], ys));
                let columns = start..wall.unwrap_or(count);
                let is_open = !is_band && !is_walled(&page.ruling.level, ys[0], &self.xs[start..]);
                let above = slots.last().map(|above| above[start]);
                let cell = above
                    .filter(|&above| is_open && cells[above].columns == columns)
                    .unwrap_or(cells.len());
                line.resize(columns.end, cell);
                match cells.get_mut(cell) {
                    Some(cell) => cell.rows.end = row + 1,
                    None => cells.push(Cell {
                        rows: row..row + 1,
                        columns,
                        ..Cell::default()
                    }),
                }
            }
            slots.push(line);
        }
        (cells, slots)
    }

    fn table(&self, spans: &[&Span], page: &Page, vocabulary: &Vocabulary) -> Option<Table> {
        let (mut cells, slots) = self.cells(page);
        for &span in spans {
            let (row, column) = self.place(span)?;
            cells[slots[row][column]].spans.push(span.clone());
        }
        for label in &page.turned_labels {
            if let Some((row, column)) = self.place(label) {
                let cell = &mut cells[slots[row][column]];
                add_word(&mut cell.text, label.text.trim_end());
                cell.is_bold = label.bold;
            }
        }
        let (mut lines, mut crowded) = (0, 0);
        for cell in cells.iter_mut().filter(|cell| !cell.spans.is_empty()) {
            cell.is_bold = cell
                .spans
                .iter()
                .all(|span| span.bold || span.text.len() < 3)
                && cell.spans.iter().any(|span| span.bold);
            let (count, figures) = cell.read(vocabulary)?;
            lines += count;
            crowded += if figures > 1 { count } else { 0 };
        }
        // A cell of many figures shows that the rules are around groups of cells.
        let filled = cells.iter().filter(|cell| !cell.text.is_empty()).count();
        let is_tall = slots.len() < 4 && lines > 5 * filled;
        if 5 * crowded > lines || 4 * filled < cells.len() || filled < 3 || is_tall {
            return None;
        }
        let is_used = |column: &usize| {
            cells
                .iter()
                .any(|cell| cell.columns.start == *column && !cell.text.is_empty())
        };
        let used = Vec::from_iter((0..self.xs.len() - 1).filter(is_used));
        let in_row = |(row, slots): (usize, &Vec<usize>)| {
            let line = Vec::from_iter(used.iter().map(|&column| &cells[slots[column]]));
            line.iter()
                .any(|cell| cell.rows.start == row && !cell.text.is_empty())
                .then_some(line)
        };
        let grid = Vec::from_iter(slots.iter().enumerate().filter_map(in_row));
        if used.len() < 2 || grid.len() < 2 && used.len() < 3 {
            return None;
        }
        let titles = grid.iter().take_while(|row| banner(row).is_some()).count();
        let is_shaded = |row: &[&Cell]| {
            let (top, bottom) = (self.ys[row[1].rows.start], self.ys[row[1].rows.end]);
            let beside = &self.xs[row[1].columns.start..];
            [top, bottom]
                .iter()
                .all(|&edge| is_walled(&page.ruling.shading, edge, beside))
        };
        let body = titles + header::row_count(&grid[titles..], is_shaded);
        let columns = used
            .iter()
            .map(|&column| self.xs[column]..self.xs[column + 1])
            .collect();
        let entries = entries(grid[..titles].iter().chain(&grid[body..]), titles);
        Some(Table {
            tiers: header::tiers(&grid[titles..body]),
            columns,
            entries,
        })
    }
}

impl Cell {
    /// Sets its text. Gives how many lines and how many figures it has.
    fn read(&mut self, vocabulary: &Vocabulary) -> Option<(usize, usize)> {
        let rows = rows(std::mem::take(&mut self.spans));
        let (mut figures, mut previous) = (0, String::new());
        for row in &rows {
            let mut text = String::new();
            for part in Line::new(row, &[]).cells {
                figures +=
                    usize::from(part.content == Content::Amount && !part.span.text.ends_with('.'));
                add_word(&mut text, &part.span.text);
            }
            vocabulary.prepare(&mut self.text, &previous, &text);
            self.text.push_str(&text);
            let is_spaced = row
                .spans
                .last()
                .is_some_and(|span| span.text.ends_with(' '));
            previous = if is_spaced { text + " " } else { text };
        }
        (rows.len() <= MOST_CELL_LINES).then_some((rows.len(), figures))
    }

    fn is_amount(&self) -> bool {
        content(&self.text) == Content::Amount
    }
}

/// The text of a row that is one cell from side to side.
fn banner<'a>(row: &[&'a Cell]) -> Option<&'a str> {
    row.iter()
        .all(|cell| std::ptr::eq(*cell, row[0]))
        .then_some(&row[0].text)
}

/// A merged cell is said in each of its rows, and in each of its columns unless it is the label.
fn entries<'a>(rows: impl Iterator<Item = &'a Vec<&'a Cell>>, titles: usize) -> Vec<Entry> {
    let mut group = None;
    let entry = |(index, row): (usize, &Vec<&Cell>)| {
        let is_alone = row[0].is_bold && row[1..].iter().all(|cell| cell.text.is_empty());
        if let Some(label) = banner(row).or(is_alone.then_some(&row[0].text)) {
            group = (index >= titles).then(|| label.trim_end_matches(':').to_owned());
            return Entry::Label(label.to_owned());
        }
        let text = |(column, cell): (usize, &&Cell)| match column > 0 && std::ptr::eq(*cell, row[0])
        {
            true => String::new(),
            false => cell.text.clone(),
        };
        Entry::Record {
            group: group.clone(),
            cells: row.iter().enumerate().map(text).collect(),
        }
    };
    rows.enumerate().map(entry).collect()
}
