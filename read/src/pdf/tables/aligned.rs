//! Finds the tables whose cells are told apart only by how they line up.

mod body;
mod header;

use std::ops::Range;

use super::cells::{Cell, Content, Line, join_justified};
use super::grid::Grid;
use super::{Entry, Table, groups, headers, records};
use crate::pdf::page::{Page, Row};
use crate::pdf::words::Vocabulary;

/// A drop of this many ems ends a table.
const END_DROP: f64 = 4.2;
const MOST_HEADER_LINES: usize = 12;
const MOST_WALLS: usize = 500;

/// The tables among the rows of one block, each with the rows that it takes.
pub(in crate::pdf) fn find(
    rows: &[Row],
    page: &Page,
    vocabulary: &Vocabulary,
) -> Vec<(Range<usize>, Table)> {
    let walls = |row: &Row| {
        let crossing = page
            .ruling
            .upright
            .all()
            .iter()
            .take(MOST_WALLS)
            .filter(|rule| rule.passes(row.baseline));
        Vec::from_iter(crossing.map(|rule| rule.at))
    };
    let mut lines = Vec::from_iter(rows.iter().map(|row| Line::new(row, &walls(row))));
    join_justified(&mut lines);
    let block = Block {
        lines: &lines,
        page,
        vocabulary,
    };
    let mut found: Vec<(Range<usize>, Table)> = Vec::new();
    let mut start = 0;
    while let Some(line) = lines.get(start) {
        if line.cells.len() < 2 || line.is_list_item() || line.is_heading() {
            start += 1;
            continue;
        }
        let floor = found.last().map_or(0, |(rows, _)| rows.end);
        let table = block.with_header(floor, start).or_else(|| {
            let body = start..block.body_end(start);
            // A long stretch that is no table is not tried again from each of its lines.
            start += body.len() / MOST_HEADER_LINES * (MOST_HEADER_LINES / 2);
            Some((body.clone(), block.table(body.start..body.start, body)?))
        });
        start = table.as_ref().map_or(start + 1, |(rows, _)| rows.end);
        found.extend(table);
    }
    found
}

struct Block<'a> {
    lines: &'a [Line<'a>],
    page: &'a Page,
    vocabulary: &'a Vocabulary,
}

/// The cells of a line that stand right of the stub.
fn values<'a>(line: &'a Line, stub_end: f64) -> &'a [Cell] {
    &line.cells[line.cells.partition_point(|cell| cell.span.left < stub_end)..]
}

fn count(cells: &[Cell], content: Content) -> usize {
    cells.iter().filter(|cell| cell.content == content).count()
}

/// Whether a line has figures beside its first cell. A bold header may have a few among its words.
fn is_data(line: &Line) -> bool {
    let rest = line.cells.get(1..).unwrap_or_default();
    let figures = rest.iter().filter(|cell| cell.is_figure()).count();
    figures > 0 && !(line.is_bold() && rest.len() > 2 * figures)
}

impl Block<'_> {
    fn drop_before(&self, line: usize) -> f64 {
        self.lines[line.saturating_sub(1)]
            .row
            .drop_to(self.lines[line].row)
    }

    /// Whether a rule lies over the last cell of a line.
    fn is_ruled_above(&self, line: usize) -> bool {
        let Some([above, below]) = self.lines.get(line.saturating_sub(1)..=line) else {
            return false;
        };
        let cell = below
            .cells
            .get(1..)
            .and_then(<[_]>::last)
            .or(above.cells.last());
        below.cells.is_empty()
            || cell.is_some_and(|cell| {
                let rules = self.page.ruling.level.between(
                    above.row.baseline,
                    below.row.baseline - 0.4 * below.row.size,
                );
                rules.iter().any(|rule| rule.passes(cell.span.middle()))
            })
    }

    fn table(&self, header: Range<usize>, body: Range<usize>) -> Option<Table> {
        let (header, body) = (&self.lines[header], &self.lines[body]);
        let mut grid = Grid::of(body);
        if grid.0.len() < 2 {
            return None;
        }
        let mut tiers = headers::tiers(header, &mut grid, self.page);
        headers::complete_dates(&mut tiers);
        let (records, pitch) = records::read(body, &grid, self.page, self.vocabulary);
        let entries = groups::entries(records, pitch);
        let columns = grid
            .0
            .iter()
            .map(|column| column.left..column.right)
            .collect();
        let table = Table {
            tiers,
            columns,
            entries,
        };
        is_convincing(&table, body, &grid).then_some(table)
    }
}

/// Listings, the labels of a diagram and the wide spaces of justified text line up too.
fn is_convincing(table: &Table, body: &[Line], grid: &Grid) -> bool {
    let filled = table.entries.iter().filter_map(|entry| match entry {
        Entry::Record { cells, .. } => Some(cells.iter().filter(|cell| !cell.is_empty()).count()),
        Entry::Label(_) => None,
    });
    let (records, filled) = filled.fold((0, 0), |(records, all), cells| (records + 1, all + cells));
    let places = records * grid.0.len();
    let figures = grid
        .0
        .iter()
        .skip(1)
        .filter(|column| column.holds_figures())
        .count();
    let em = body[0].row.size;
    let are_apart = grid
        .0
        .windows(2)
        .any(|pair| pair[1].left - pair[0].right > 1.2 * em);
    let is_labelled = body
        .iter()
        .any(|line| is_data(line) && line.cells[0].content != Content::Amount);
    let starts_small = |line: &&Line| {
        let mut letters = line
            .cells
            .iter()
            .flat_map(|cell| cell.span.text.matches(char::is_alphabetic));
        line.cells.len() > 1
            && letters
                .next()
                .is_some_and(|first| first.starts_with(char::is_lowercase))
    };
    let runs_on = 2 * body.iter().filter(starts_small).count() >= records;
    match (table.tiers.is_empty(), figures) {
        (false, 1..) => 4 * filled > places && (records > 1 || is_labelled || grid.0.len() > 2),
        (false, 0) => {
            2 * filled > places
                && are_apart
                && (records > 1 || grid.0.len() > 2)
                && (!runs_on || records > 2 && filled == places)
        }
        (true, 1..) => {
            2 * filled > places && are_apart && (records > 1 || figures > 1 && is_labelled)
        }
        (true, 0) => 4 * filled > 3 * places && are_apart && records > 2 && !runs_on,
    }
}
