//! Works out which columns each cell of a header stands over.

use std::ops::Range;

use super::cells::{Cell, Content, Line, content};
use super::grid::{Column, Grid};
use crate::pdf::page::{Page, Span};
use crate::pdf::rules::Rule;

/// For each line from the top, its words over each column. A header over nothing gets a column.
pub(super) fn tiers(lines: &[Line], grid: &mut Grid, page: &Page) -> Vec<Vec<String>> {
    if let Some(fullest) = lines.iter().max_by_key(|line| line.cells.len()) {
        add_empty_columns(fullest, grid);
    }
    let mut stack = Stack {
        grid: grid.clone(),
        below: vec![String::new(); grid.0.len()],
    };
    let mut tiers = Vec::new();
    for (index, line) in lines.iter().enumerate().rev() {
        let lowest = line.row.baseline + 1.1 * line.row.size;
        let floor = lines.get(index + 1).map_or(lowest, |next| {
            lowest.min(next.row.baseline - 0.4 * next.row.size)
        });
        let cells = stack.grid.parted(line);
        let covers = stack.covers(&cells, page.ruling.level.between(line.row.baseline, floor));
        let mut tier = vec![String::new(); grid.0.len()];
        for (cell, columns) in cells.iter().zip(covers) {
            stack.put(&cell.span, columns.clone());
            for header in &mut tier[columns] {
                super::add_word(header, &cell.span.text);
            }
        }
        tiers.push(tier);
    }
    tiers.reverse();
    tiers
}

fn add_empty_columns(line: &Line, grid: &mut Grid) {
    let values = line
        .cells
        .iter()
        .filter(|cell| cell.span.left > grid.0[0].right);
    if values.count() < grid.0.len() {
        return;
    }
    for cell in &line.cells {
        let (under, nearest) = (grid.under(&cell.span), grid.nearest(&cell.span));
        let is_taken = line
            .cells
            .iter()
            .any(|other| grid.under(&other.span).contains(&nearest));
        if under.is_empty()
            && under.start > 0
            && is_taken
            && grid.0.len() < crate::table::MOST_COLUMNS
        {
            grid.0.insert(under.start, Column::under(&cell.span));
        }
    }
}

/// The lines of a header that are placed so far, from the bottom up.
struct Stack {
    /// Each column is as wide as its own headers.
    grid: Grid,
    /// The uppermost words over each column.
    below: Vec<String>,
}

impl Stack {
    fn put(&mut self, span: &Span, columns: Range<usize>) {
        if columns.len() == 1
            && self.grid.under(span).all(|column| column == columns.start)
            && self.grid.nearest(span) == columns.start
        {
            self.grid.0[columns.start].widen(span.left, span.right);
        }
        self.below[columns].fill(span.text.clone());
    }

    /// The columns of each cell of a line, given the rules just under it.
    fn covers(&self, cells: &[Cell], rules: &[Rule]) -> Vec<Range<usize>> {
        let count = self.below.len();
        let is_stub = |cell: &Cell| {
            let span = &cell.span;
            span.middle() < self.grid.0[0].right
                || span.right < self.grid.0[1].left && self.grid.nearest(span) == 0
        };
        // A lone "(in millions)" is said of the whole table.
        if let [only] = cells
            && count > 2
            && pattern!(r"(?i)^\((?:.*\bin .*|unaudited)\)$").is_match(&only.span.text)
            && self.grid.covered(&only.span).len() > 1
        {
            return std::iter::once(0..1).collect();
        }
        let stubs = if cells.len() == count {
            1
        } else {
            cells.iter().take_while(|cell| is_stub(cell)).count()
        };
        let values = &cells[stubs..];
        let mut covers = Vec::from_iter(values.iter().map(|cell| {
            let covered = self.grid.covered(&cell.span);
            covered.start.max(1)..covered.end.max(2)
        }));
        if let Some(width) = self.even_share(values) {
            covers = Vec::from_iter((1..count).step_by(width).map(|start| start..start + width));
        } else {
            for (index, cell) in values.iter().enumerate() {
                let own = covers[index].clone();
                let start = covers[..index]
                    .last()
                    .map_or(1, |left| left.end)
                    .min(own.start);
                let end = covers
                    .get(index + 1)
                    .map_or(count, |right| right.start)
                    .max(own.end);
                let rule = rules.iter().find(|rule| rule.passes(cell.span.middle()));
                let is_own = |rule: &&Rule| {
                    let over = cells.iter().filter(|cell| rule.passes(cell.span.middle()));
                    over.count() == 1 && !rule.passes(self.grid.0[0].middle())
                };
                covers[index] = (rule
                    .filter(is_own)
                    .and_then(|rule| self.over_rule(rule, &cell.span, start..end)))
                .unwrap_or_else(|| {
                    self.widened(cell, own, start..end, rule.is_some(), values.len() == 1)
                });
            }
        }
        std::iter::repeat_n(0..1, stubs).chain(covers).collect()
    }

    /// How many columns each cell has, if there is one for each, or the headers below come round
    /// once for each cell.
    fn even_share(&self, cells: &[Cell]) -> Option<usize> {
        let below = &self.below[1..];
        let width = below
            .len()
            .checked_div(cells.len())
            .filter(|width| width * cells.len() == below.len())?;
        let mut rounds = below.chunks(width);
        let comes_round = cells.len() > 1
            && rounds.all(|round| round == &below[..width] && !round.contains(&String::new()));
        let is_in_place = |(index, cell): (usize, &Cell)| {
            self.grid
                .covered(&cell.span)
                .any(|column| column.saturating_sub(1) / width == index)
        };
        (width == 1 || comes_round && cells.iter().enumerate().all(is_in_place)).then_some(width)
    }

    fn over_rule(&self, rule: &Rule, span: &Span, free: Range<usize>) -> Option<Range<usize>> {
        let mut columns = free.filter(|&column| rule.passes(self.grid.0[column].middle()));
        let first = columns.next()?;
        let columns = first..columns.next_back().unwrap_or(first) + 1;
        // The last line of one column's header may stand on a rule that runs under all of them.
        let is_astray = (span.middle() - rule.start.midpoint(rule.end)).abs() > 2.0 * span.size
            && self.below[first].is_empty();
        (columns.len() == 1 || !is_astray).then_some(columns)
    }

    /// Gives a cell that stands over other headers the widest run of columns that it is centred on.
    fn widened(
        &self,
        cell: &Cell,
        own: Range<usize>,
        mut free: Range<usize>,
        is_ruled: bool,
        is_alone: bool,
    ) -> Range<usize> {
        let (span, column) = (&cell.span, &self.grid.0[own.start]);
        if self.below[own.clone()].iter().all(String::is_empty) {
            return own;
        }
        let is_period = |column: &usize| content(&self.below[*column]) == Content::Period;
        let offsets = [
            span.left - column.left,
            span.middle() - column.middle(),
            span.right - column.right,
        ];
        let is_in_line = offsets.iter().any(|offset| offset.abs() < span.size);
        let is_year = cell.content == Content::Period && span.text.len() == 4;
        if own.clone().all(|column| is_period(&column)) {
            let start = own.start - (free.start..own.start).rev().take_while(is_period).count();
            let periods = start..own.end + (own.end..free.end).take_while(is_period).count();
            if is_alone
                && pattern!(r"(?i)\b(?:end(?:ed|ing)|as (?:of|at)|years?|quarters?)\b")
                    .is_match(&span.text)
            {
                return periods;
            }
            if own.len() == 1 && is_in_line && !is_ruled {
                free = periods;
            }
        } else if own.len() == 1 && is_in_line && !is_ruled && !is_year {
            return own;
        }
        let offset = |run: &Range<usize>| {
            let middle = self.grid.0[run.start]
                .left
                .midpoint(self.grid.0[run.end - 1].right);
            (middle - span.middle()).abs()
        };
        let runs = || {
            (free.start..=own.start)
                .flat_map(|start| (own.end..=free.end).map(move |end| start..end))
        };
        let least = runs().map(|run| offset(&run)).fold(f64::MAX, f64::min);
        let centred = runs().filter(|run| offset(run) < least + 1.5 * span.size);
        centred.max_by_key(Range::len).unwrap_or(own)
    }
}
