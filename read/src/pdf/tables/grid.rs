//! The columns of a table that has no rules between them.

use std::ops::Range;

use super::cells::{Cell, Content, Line, wide_gaps};
use crate::pdf::page::Span;
use crate::table::MOST_COLUMNS;

/// Stretches that are nearer than this many ems, and never both filled, are one column.
const NEAR: f64 = 2.0;

#[derive(Clone)]
pub(super) struct Column {
    pub(super) left: f64,
    pub(super) right: f64,
    amounts: usize,
    /// The cells that are no figures, and how many of those are periods.
    words: usize,
    periods: usize,
}

impl Column {
    pub(super) fn under(span: &Span) -> Self {
        Self {
            left: span.left,
            right: span.right,
            amounts: 0,
            words: 0,
            periods: 0,
        }
    }

    pub(super) fn middle(&self) -> f64 {
        self.left.midpoint(self.right)
    }

    pub(super) fn holds_figures(&self) -> bool {
        self.amounts > 2 * self.words - self.periods
    }

    pub(super) fn holds_only_periods(&self) -> bool {
        self.periods > 2 && self.periods == self.words + self.amounts
    }

    pub(super) fn has_words(&self) -> bool {
        self.words > 0
    }

    pub(super) fn widen(&mut self, left: f64, right: f64) {
        (self.left, self.right) = (self.left.min(left), self.right.max(right));
    }

    /// Below zero where they overlap.
    fn distance(&self, span: &Span) -> f64 {
        self.left.max(span.left) - self.right.min(span.right)
    }
}

/// From left to right. The first is the stub, which holds the rows' labels.
#[derive(Clone, Default)]
pub(super) struct Grid(pub(super) Vec<Column>);

impl Grid {
    /// The fullest lines go first, so that a merged cell does not merge its columns.
    pub(super) fn of(lines: &[Line]) -> Self {
        let mut fullest = Vec::from_iter(lines.iter().filter(|line| line.cells.len() > 1));
        fullest.sort_by_key(|line| std::cmp::Reverse(line.cells.len()));
        let mut grid = Self::default();
        fullest.iter().for_each(|line| grid.add(line));
        let mut are_both_filled = vec![false; grid.0.len()];
        for line in &fullest {
            for pair in line.cells.windows(2) {
                let (left, right) = (grid.nearest(&pair[0].span), grid.nearest(&pair[1].span));
                are_both_filled[left] |= right == left + 1;
            }
        }
        let near = NEAR * lines.first().map_or(0.0, |line| line.row.size);
        let mut after_merge = false;
        for left in (0..grid.0.len().saturating_sub(1)).rev() {
            let (first, second) = (&grid.0[left], grid.0[left + 1].clone());
            let is_dashes = left > 0 && first.amounts + first.words == 0;
            let is_one = second.left - first.right < if is_dashes { 2.0 * near } else { near };
            after_merge = !after_merge
                && !are_both_filled[left]
                && is_one
                && (left > 0 || second.amounts == 0);
            if after_merge {
                grid.0.remove(left + 1);
                let column = &mut grid.0[left];
                column.widen(second.left, second.right);
                column.amounts += second.amounts;
                column.words += second.words;
                column.periods += second.periods;
            }
        }
        grid
    }

    pub(super) fn add(&mut self, line: &Line) {
        let mut taken = 0.0;
        for cell in &line.cells {
            // A figure that stands under another row's long label has a column of its own.
            if let Some(stub) = self.0.first_mut()
                && cell.content == Content::Amount
                && stub.left < taken
                && cell.span.left < stub.right
            {
                stub.right = taken;
            }
            taken = cell.span.right;
            let under = self.under(&cell.span);
            if under.is_empty() && self.0.len() < MOST_COLUMNS {
                self.0.insert(under.start, Column::under(&cell.span));
            } else if under.len() != 1 {
                continue;
            }
            let column = &mut self.0[under.start];
            column.widen(cell.span.left, cell.span.right);
            column.amounts += usize::from(cell.content == Content::Amount);
            column.words += usize::from(!cell.is_figure());
            column.periods += usize::from(cell.content == Content::Period);
        }
    }

    /// The columns that a span overlaps. If none, the range starts where one would be added.
    pub(super) fn under(&self, span: &Span) -> Range<usize> {
        let start = self.0.partition_point(|column| column.right <= span.left);
        let end = self.0.partition_point(|column| column.left < span.right);
        start..end.max(start)
    }

    pub(super) fn nearest(&self, span: &Span) -> usize {
        let under = self.under(span);
        let around = under.start.saturating_sub(1)..self.0.len().min(under.end + 1);
        let distance = |&column: &usize| self.0[column].distance(span);
        around
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(0)
    }

    /// The columns that a span stands well over, or else the nearest.
    pub(super) fn covered(&self, span: &Span) -> Range<usize> {
        let is_covered = |&column: &usize| {
            let column = &self.0[column];
            -column.distance(span) > (0.6 * span.size).min(0.5 * (column.right - column.left))
        };
        let mut covered = self.under(span).filter(is_covered);
        let first = covered.next().unwrap_or_else(|| self.nearest(span));
        first..covered.next_back().unwrap_or(first) + 1
    }

    /// A line's cells, with those parted that were set too close to be seen as two.
    pub(super) fn parted(&self, line: &Line) -> Vec<Cell> {
        let parts = |cell: &Cell| {
            let span = &cell.span;
            if self.under(span).len() < 2 {
                return vec![cell.clone()];
            }
            let is_wide = wide_gaps(span);
            let parts = span.split(|gap| {
                let next = self.0.partition_point(|column| column.middle() < gap.left);
                let starts_column = self.0.get(next).is_some_and(|column| {
                    !column.holds_figures() && (column.left - gap.right).abs() < 0.3
                });
                next > 0 && next < self.0.len() && (starts_column || is_wide(gap))
            });
            parts.into_iter().map(Cell::new).collect()
        };
        line.cells.iter().flat_map(parts).collect()
    }
}
