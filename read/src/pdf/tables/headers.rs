//! Works out which columns each cell of a header stands over.

use std::ops::Range;

use super::cells::{Cell, Content, Line, content, is_year};
use super::grid::{Column, Grid};
use crate::pdf::page::{Page, Span};
use crate::pdf::rules::Rule;
use crate::table::MOST_COLUMNS;

/// For each line from the top, its words over each column. A header over nothing gets a column.
pub(super) fn tiers(lines: &[Line], grid: &mut Grid, page: &Page) -> Vec<Vec<String>> {
    if let Some(fullest) = lines.iter().max_by_key(|line| line.cells.len()) {
        add_empty_columns(fullest, grid);
    }
    let mut stack = Stack {
        grid: grid.clone(),
        below: vec![None; grid.0.len()],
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
            stack.put(cell, columns.clone());
            for header in &mut tier[columns] {
                super::add_word(header, &cell.span.text);
            }
        }
        tiers.push(tier);
    }
    tiers.reverse();
    tiers
}

/// How many bytes at the start of `words` are a date without its year: "Years ended June 30".
pub(super) fn date_lead_in(words: &str) -> Option<usize> {
    let lead_in = pattern!(
        r"(?ix)^(?: (?:[\w-]+\ ){0,5} (?:ended|ending|as\ of|as\ at|at)\ )? (?:[0-9]{1,2}\ )?
          (?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec) (?:\p{L}*\.?\ [0-9]{1,2}|uary|ruary|ch|il|e|y|ust|t?ember|ober)? ,? (?:\ |$)"
    );
    let found = lead_in
        .find(words)
        .filter(|found| found.as_str().contains(char::is_numeric))?;
    (content(words) != Content::Period).then_some(found.end())
}

/// Moves such a date from over the labels to the years that it is said of.
pub(super) fn complete_dates(tiers: &mut Vec<Vec<String>>) {
    let Some(years) = tiers
        .iter()
        .position(|tier| tier[1..].iter().any(|words| is_year(words)))
    else {
        return;
    };
    let is_free = |column: usize| {
        column > 0
            && is_year(&tiers[years][column])
            && tiers[..years].iter().all(|tier| tier[column].is_empty())
    };
    let free = Vec::from_iter((0..tiers[years].len()).map(is_free));
    let lead_in = tiers
        .iter_mut()
        .find_map(|tier| Some((date_lead_in(&tier[0])?, &mut tier[0])));
    if let Some((end, stub)) = lead_in.filter(|_| free.contains(&true)) {
        let words = String::from_iter(stub.drain(..end));
        let over = |&is_free: &bool| {
            if is_free {
                words.trim_end().to_owned()
            } else {
                String::new()
            }
        };
        tiers.insert(years, free.iter().map(over).collect());
    }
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
        if under.is_empty() && under.start > 0 && is_taken && grid.0.len() < MOST_COLUMNS {
            grid.0.insert(under.start, Column::under(&cell.span));
        }
    }
}

/// A header cell with its columns.
#[derive(Clone)]
struct Placed {
    cell: Cell,
    columns: Range<usize>,
}

/// The lines of a header that are placed so far, from the bottom up.
struct Stack {
    /// Each column is as wide as its own headers.
    grid: Grid,
    /// The uppermost cell over each column.
    below: Vec<Option<Placed>>,
}

/// Whether two spans are centred on each other, or flush at one end.
fn are_in_line(span: &Span, other: &Span) -> bool {
    let offsets = [
        span.left - other.left,
        span.middle() - other.middle(),
        span.right - other.right,
    ];
    offsets.iter().any(|offset| offset.abs() < 0.6 * span.size)
}

impl Stack {
    fn put(&mut self, cell: &Cell, columns: Range<usize>) {
        let span = &cell.span;
        let is_own = |column| column == columns.start;
        if columns.len() == 1
            && self.grid.under(span).all(is_own)
            && is_own(self.grid.nearest(span))
        {
            self.grid.0[columns.start].widen(span.left, span.right);
        }
        self.below[columns.clone()].fill(Some(Placed {
            cell: cell.clone(),
            columns,
        }));
    }

    fn words(&self, column: usize) -> Option<&str> {
        self.below[column]
            .as_ref()
            .map(|below| &*below.cell.span.text)
    }

    fn is_period(&self, column: usize) -> bool {
        self.below[column]
            .as_ref()
            .is_some_and(|below| below.cell.content == Content::Period)
    }

    /// The columns of each cell of a line, given the rules just under it.
    fn covers(&self, cells: &[Cell], rules: &[Rule]) -> Vec<Range<usize>> {
        let count = self.below.len();
        let is_stub = |cell: &&Cell| {
            let span = &cell.span;
            span.middle() < self.grid.0[0].right
                || span.right < self.grid.0[1].left && self.grid.nearest(span) == 0
        };
        let stubs = match cells {
            // It is said of the whole table.
            [only]
                if super::is_unit(&only.span.text)
                    && count > 2
                    && self.grid.covered(&only.span).len() > 1 =>
            {
                1
            }
            _ if cells.len() == count => 1,
            _ => cells.iter().take_while(is_stub).count(),
        };
        let values = &cells[stubs..];
        let covers = if values.len() + 1 == count {
            (1..count).map(|column| column..column + 1).collect()
        } else {
            let mut covers = self.shares(values, rules);
            if let Some((first, rounds)) = self.rounds(values, rules) {
                covers.splice(first..first + rounds.len(), rounds);
            }
            covers
        };
        std::iter::repeat_n(0..1, stubs).chain(covers).collect()
    }

    /// The columns of values that a span stands over.
    fn covered(&self, span: &Span) -> Range<usize> {
        let covered = self.grid.covered(span);
        covered.start.max(1)..covered.end.max(2)
    }

    /// Where the headers below come round once for each cell over them, gives each cell a round.
    /// Also gives the place of the first such cell.
    fn rounds(&self, cells: &[Cell], rules: &[Rule]) -> Option<(usize, Vec<Range<usize>>)> {
        let columns = 1..self.below.len();
        let recurs = |&column: &usize| {
            self.words(column).is_some()
                && columns
                    .clone()
                    .any(|other| other != column && self.words(other) == self.words(column))
        };
        let (start, end) = (
            columns.clone().find(recurs)?,
            columns.clone().rfind(recurs)? + 1,
        );
        let first = cells
            .iter()
            .position(|cell| self.covered(&cell.span).end > start)?;
        let cells = &cells[first..];
        let cells = &cells[..cells.partition_point(|cell| self.covered(&cell.span).start < end)];
        let width = (end - start)
            .checked_div(cells.len())
            .filter(|width| width * cells.len() == end - start)?;
        let round = |index: usize| start + index * width..start + (index + 1) * width;
        let comes_round = cells.len() > 1
            && width > 1
            && (start + width..end).all(|column| self.words(column) == self.words(column - width));
        let is_in_place = |(index, cell): (usize, &Cell)| {
            self.covered(&cell.span)
                .any(|column| round(index).contains(&column))
        };
        // The first line of one column's header comes round too, unless it is flush left over the round.
        let is_first_line = |cell: &Cell| {
            let is_flush = |below: &Placed| {
                (cell.span.left - below.cell.span.left).abs() < 0.5
                    && below.columns.start.abs_diff(start).is_multiple_of(width)
            };
            self.wraps_into(cell, rules)
                .is_some_and(|below| !is_flush(below))
        };
        let spans_rounds = comes_round
            && cells.iter().enumerate().all(is_in_place)
            && !cells.iter().all(is_first_line);
        spans_rounds.then(|| (first, (0..cells.len()).map(round).collect()))
    }

    /// The cell below that holds the rest of this one's words.
    fn wraps_into(&self, cell: &Cell, rules: &[Rule]) -> Option<&Placed> {
        let span = &cell.span;
        let mut below = self.below[self.covered(span)].iter().flatten();
        let below = below.find(|below| are_in_line(span, &below.cell.span))?;
        let covered = self.covered(span);
        let is_within = below.columns.start <= covered.start && covered.end <= below.columns.end;
        let could_span = is_year(&span.text)
            || below.columns.len() == 1 && below.cell.content == Content::Period;
        let is_wider = !is_within && below.columns.len() == 1;
        (!could_span && !is_wider && !rules.iter().any(|rule| rule.passes(span.middle())))
            .then_some(below)
    }

    fn shares(&self, cells: &[Cell], rules: &[Rule]) -> Vec<Range<usize>> {
        let mut covers = Vec::from_iter(cells.iter().map(|cell| self.covered(&cell.span)));
        for (index, cell) in cells.iter().enumerate() {
            let own = covers[index].clone();
            let start = covers[..index].last().map_or(1, |left| left.end);
            let end = covers
                .get(index + 1)
                .map_or(self.below.len(), |right| right.start);
            let free = start.min(own.start)..end.max(own.end);
            let rule = self.underline(&cell.span, cells, rules);
            covers[index] = (rule.and_then(|rule| self.over_rule(&rule, &cell.span, free.clone())))
                .or_else(|| Some(self.wraps_into(cell, rules)?.columns.clone()))
                .unwrap_or_else(|| self.widened(&cell.span, own, free, cells.len() == 1));
        }
        covers
    }

    /// The rule that is under one of `cells` alone. It may be drawn in a piece for each column.
    fn underline(&self, span: &Span, cells: &[Cell], rules: &[Rule]) -> Option<Rule> {
        let others = || {
            cells
                .iter()
                .map(|cell| cell.span.middle())
                .filter(|&middle| middle != span.middle())
        };
        let is_free = |rule: &&Rule| {
            !others()
                .chain([self.grid.0[0].middle()])
                .any(|middle| rule.passes(middle))
        };
        let pieces = Vec::from_iter(rules.iter().filter(is_free).take(MOST_COLUMNS));
        let lines = pieces.chunk_by(|a, b| a.at == b.at && b.start - a.end < 1.5 * span.size);
        let runs = lines.flat_map(|line| {
            let from = move |(index, first): (usize, &&Rule)| {
                let first = **first;
                line[index..].iter().map(move |last| Rule {
                    end: last.end,
                    ..first
                })
            };
            line.iter().enumerate().flat_map(from)
        });
        let centred =
            runs.filter(|run| (run.start.midpoint(run.end) - span.middle()).abs() < span.size);
        let longest = centred.max_by(|a, b| (a.end - a.start).total_cmp(&(b.end - b.start)));
        longest.or_else(|| {
            pieces
                .iter()
                .find(|rule| rule.passes(span.middle()))
                .map(|rule| **rule)
        })
    }

    fn over_rule(&self, rule: &Rule, span: &Span, free: Range<usize>) -> Option<Range<usize>> {
        let mut columns = free.filter(|&column| rule.passes(self.grid.0[column].middle()));
        let first = columns.next()?;
        let columns = first..columns.next_back().unwrap_or(first) + 1;
        // A rule may run under all the headers, and then says nothing of this one.
        let is_flush = (span.left - rule.start).min(rule.end - span.right) < span.size
            && self.below[first].is_some();
        let is_centred = (span.middle() - rule.start.midpoint(rule.end)).abs() < 2.0 * span.size;
        (columns.len() == 1 || is_centred || is_flush).then_some(columns)
    }

    /// Gives a cell that stands over other headers the widest run of columns that it is centred on.
    fn widened(
        &self,
        span: &Span,
        own: Range<usize>,
        mut free: Range<usize>,
        is_alone: bool,
    ) -> Range<usize> {
        if own.len() == 1 && self.below[own.start].is_none() {
            return own;
        }
        let is_period = |&column: &usize| self.is_period(column);
        if !is_year(&span.text) && own.clone().all(|column| self.is_period(column)) {
            let start = own.start - (free.start..own.start).rev().take_while(is_period).count();
            let periods = start..own.end + (own.end..free.end).take_while(is_period).count();
            if is_alone
                && pattern!(r"(?i)\b(?:end(?:ed|ing)|as (?:of|at)|years?|quarters?)\b")
                    .is_match(&span.text)
            {
                return periods;
            }
            free = if own.len() == 1 { periods } else { free };
        }
        let middle = |column: usize| {
            let own = self.below[column]
                .as_ref()
                .filter(|below| below.columns.len() == 1);
            own.map_or(self.grid.0[column].middle(), |below| {
                below.cell.span.middle()
            })
        };
        // It may be centred on the figures or on their headers.
        let offset = |run: &Range<usize>| {
            let of_figures = self.grid.0[run.start]
                .left
                .midpoint(self.grid.0[run.end - 1].right);
            let of_headers = middle(run.start).midpoint(middle(run.end - 1));
            (of_figures - span.middle())
                .abs()
                .min((of_headers - span.middle()).abs())
        };
        let runs = || {
            (free.start..=own.start)
                .flat_map(|start| (own.end..=free.end).map(move |end| start..end))
        };
        let least = runs().map(|run| offset(&run)).fold(f64::MAX, f64::min);
        let centred = runs().filter(|run| offset(run) < least + 1.2 * span.size);
        centred.max_by_key(Range::len).unwrap_or(own)
    }
}
