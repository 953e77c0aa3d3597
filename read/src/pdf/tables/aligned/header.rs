//! Tells which lines at the top of a table are its header.

use std::ops::Range;

use super::{Block, END_DROP, MOST_HEADER_LINES, count, is_data, values};
use crate::pdf::labels::is_caption;
use crate::pdf::rules::Rule;
use crate::pdf::tables::cells::{Cell, Content, Line};
use crate::pdf::tables::grid::Grid;
use crate::pdf::tables::{Table, headers};

/// What the lines of a header have shown so far.
#[derive(Default)]
struct Band {
    /// The most cells that one of them has beside the stub.
    width: usize,
    has_stub: bool,
    has_periods: bool,
    /// Whether the last is bold and has several cells.
    is_bold: bool,
}

fn is_mostly_periods(cells: &[Cell]) -> bool {
    !cells.iter().any(Cell::is_figure) && 2 * count(cells, Content::Period) >= cells.len().max(1)
}

impl Block<'_> {
    /// The table whose first line of several cells is `start`, if that line is of its header.
    pub(super) fn with_header(&self, floor: usize, start: usize) -> Option<(Range<usize>, Table)> {
        let near = &self.lines[start..self.lines.len().min(start + MOST_HEADER_LINES)];
        let labelled = |line: &&Line| is_data(line) && line.cells[0].content != Content::Amount;
        let sample = near
            .iter()
            .find(labelled)
            .or(near.iter().find(|line| is_data(line)))
            .or(near
                .iter()
                .take(4)
                .rev()
                .max_by_key(|line| line.cells.len()))?;

        let values_start = near
            .iter()
            .filter(labelled)
            .map(|line| line.cells[1].span.left)
            .fold(sample.cells[1].span.left, f64::min);
        let end = self.header_end(start, sample, values_start);
        let body = end..self.body_end(end);
        let grid = Grid::of(&self.lines[body.clone()]);
        let top = self.header_start(floor, start, &grid)?;
        // A header of one cell is found from the first row, and labels may stand between the two.
        let is_label = |&index: &usize| {
            let in_stub =
                |cell: &Cell| cell.span.left < grid.0[0].right && !cell.span.text.starts_with('(');
            end == start
                && self.lines[index].cells.first().is_some_and(in_stub)
                && self.drop_before(index) > 0.8
        };
        let end = end - (top..end).rev().take_while(is_label).count();
        let (header, body) = (top..end, end..body.end);
        if header.is_empty() || !self.is_header(header.clone(), body.clone(), &grid) {
            return None;
        }
        Some((header.start..body.end, self.table(header, body)?))
    }

    /// Where the lines end that could be a header. `sample` is a full row of the body.
    fn header_end(&self, start: usize, sample: &Line, values_start: f64) -> usize {
        let (mut end, mut band) = (start, Band::default());
        for index in start..self.lines.len().min(start + MOST_HEADER_LINES) {
            let line = &self.lines[index];
            let is_left_of_values =
                |cell: &Cell| cell.span.right < values_start - 3.0 * line.row.size;
            let is_label = matches!(&line.cells[..], [only] if is_left_of_values(only))
                && self.is_ruled_above(index);
            let values = values(
                line,
                if is_label {
                    values_start
                } else {
                    sample.cells[0].span.right
                },
            );
            let stub = line
                .cells
                .first()
                .filter(|_| values.len() < line.cells.len());
            let has_figures =
                is_data(line) || count(values, Content::Amount) == line.cells.len().max(1);
            if self.drop_before(index) > END_DROP && index > start
                || has_figures && !self.is_numbered_header(index, stub)
            {
                break;
            }
            if !values.is_empty() {
                if index > end + 2
                    || index > start && self.starts_body(index, values, &band, sample.cells.len())
                {
                    break;
                }
                band.width = band.width.max(values.len());
                band.has_stub |= stub.is_some();
                band.has_periods |= is_mostly_periods(values);
                band.is_bold = line.is_bold() && line.cells.len() > 1;
                end = index + 1;
            } else if let Some(Cell { span, .. }) = stub {
                if span.right > values_start + 3.0 * span.size {
                    break;
                }
                // The stub's header may hang lower than the others.
                let is_remark = span.text.starts_with('(') && span.text.ends_with(')');
                end += usize::from(index == end && (is_remark || self.drop_before(index) < 0.8));
            }
        }
        end
    }

    /// Whether a line of words is the first row under `band`, in a table of `width` columns.
    fn starts_body(&self, index: usize, values: &[Cell], band: &Band, width: usize) -> bool {
        let line = &self.lines[index];
        let is_first_dated = is_mostly_periods(values) && !band.has_stub && !band.has_periods;
        if line.is_bold() || is_first_dated {
            return false;
        }
        let is_remark =
            |cell: &Cell| cell.span.text.starts_with('(') || cell.content == Content::Period;
        if band.is_bold && band.has_stub && band.width + 1 >= width && !values.iter().all(is_remark)
        {
            return true;
        }
        let is_labelled =
            values.len() < line.cells.len() && !line.cells[0].span.text.starts_with('(');
        let is_ruled = self.is_ruled_above(index);
        let is_last_before_rule = !is_ruled
            && self.is_ruled_above(index + 1)
            && self.lines.get(index + 1).is_some_and(is_data);
        let could_be_whole = band.has_stub || band.has_periods || band.is_bold || is_ruled;
        let has_price = values
            .iter()
            .any(|cell| pattern!(r"\p{Sc}[1-9]").is_match(&cell.span.text));
        is_labelled
            && !is_last_before_rule
            && (could_be_whole && values.len() <= band.width
                || band.has_stub && is_ruled
                || has_price)
    }

    /// Whether a line of plain numbers, such as "1 2 3" or "5% 10%", names the columns.
    fn is_numbered_header(&self, index: usize, stub: Option<&Cell>) -> bool {
        let line = &self.lines[index];
        let values = &line.cells[usize::from(stub.is_some())..];
        let is_plain = |cell: &Cell| {
            pattern!(r"^(?:[0-9]{1,3}|[-+−]?[0-9.]+%|[\p{L} ]+)$").is_match(&cell.span.text)
        };
        let numbers = values.iter().map(|cell| cell.span.text.parse::<u32>().ok());
        let counts_up =
            numbers.is_sorted_by(|a, b| a.is_some() && a.and_then(|a| a.checked_add(1)) == *b);
        stub.is_none_or(|stub| stub.span.text.starts_with('(') || counts_up)
            && line.is_bold()
            && values.len() > 1
            && values.iter().all(is_plain)
            && self
                .lines
                .get(index + 1)
                .is_some_and(|next| !next.is_bold() && next.cells.len() > values.len())
    }

    /// Takes in the lines of one cell above `start` that stand over the columns of values.
    fn header_start(&self, floor: usize, start: usize, grid: &Grid) -> Option<usize> {
        let [stub, first, ..] = &grid.0[..] else {
            return None;
        };
        let last = grid.0.last()?;
        let mut top = start;
        for index in (floor..start).rev().take(MOST_HEADER_LINES) {
            let line = &self.lines[index];
            if self.drop_before(index + 1) > 2.6 || top - index > 3 {
                break;
            }
            let span = match &line.cells[..] {
                [] => continue,
                [only] => &only.span,
                _ => break,
            };
            let is_centred =
                (span.middle() - stub.left.midpoint(last.right)).abs() < 1.5 * span.size;
            if span.right < first.left && (span.left < stub.right || is_centred) {
                let is_close = index + 1 == top
                    && self.drop_before(top) < 1.4
                    && span.size < 1.05 * self.lines[top].row.size;
                if is_close && headers::date_lead_in(&span.text).is_some() {
                    top = index;
                }
                continue;
            }
            let rules = self
                .page
                .ruling
                .level
                .between(span.baseline, self.lines[index + 1].row.baseline);
            let has_own_rule = rules
                .iter()
                .any(|rule| rule.passes(span.middle()) && !rule.passes(stub.middle()));
            let is_centred_on = |rule: &Rule| {
                rule.passes(stub.middle())
                    && (rule.start.midpoint(rule.end) - span.middle()).abs() < span.size
            };
            let is_title = (is_centred || rules.iter().any(is_centred_on)) && !has_own_rule
                || span.size > 1.3 * self.lines[start].row.size;
            if span.left < stub.right.min(first.left - 3.0 * span.size)
                || span.left > last.right
                || is_title
                || is_caption(&span.text)
            {
                break;
            }
            top = index;
        }
        Some(top)
    }

    /// Whether something sets the lines apart from the body. Being first is not enough.
    fn is_header(&self, header: Range<usize>, body: Range<usize>, grid: &Grid) -> bool {
        let lines = &self.lines[header];
        let cells = || lines.iter().flat_map(|line| &line.cells);
        let mut records = body
            .clone()
            .filter(|&line| self.lines[line].cells.len() > 1);
        let Some(first) = records.next() else {
            return false;
        };
        let is_bold = lines.iter().all(Line::is_bold) && !self.lines[first].is_bold();
        // Where every row is ruled, a rule says nothing.
        let is_parted = |line: usize| {
            let (below, x) = (&self.lines[line], grid.0[grid.0.len() - 1].middle());
            self.is_ruled_above(line)
                || self
                    .page
                    .is_ruled(self.lines[line - 1].row, below.row, x, x)
        };
        let is_underlined = (is_parted(body.start) || self.lines[body.start - 1].cells.is_empty())
            && records.any(|line| !is_parted(line));
        let is_over_figures = |cell: &Cell| {
            grid.covered(&cell.span).any(|column| {
                column > 0 && grid.0[column].holds_figures()
                    || cell.content == Content::Words && grid.0[column].holds_only_periods()
            })
        };
        // In a list of names and values, the values are of all kinds.
        let is_list = grid.0.len() == 2
            && lines.len() == 1
            && lines[0].cells[1..]
                .iter()
                .all(|cell| cell.content == Content::Words)
            && (grid.0[1].has_words() || lines[0].cells[0].span.text.ends_with(':'));
        let is_dated = lines.iter().any(|line| {
            count(&line.cells, Content::Period) > 1 && is_mostly_periods(&line.cells[1..])
        }) && count(&self.lines[first].cells, Content::Period) == 0;
        let is_short = cells().all(|cell| cell.span.text.chars().count() < 120);
        is_short
            && (is_bold || is_underlined || is_dated || cells().any(is_over_figures) && !is_list)
    }
}
