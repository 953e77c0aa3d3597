//! Finds the tables whose cells are told apart only by how they line up.

use std::ops::Range;

use super::cells::{Cell, Content, Line, join_justified};
use super::grid::Grid;
use super::{Entry, Table, headers, records};
use crate::pdf::page::{Page, Row};
use crate::pdf::paragraphs::is_caption;
use crate::pdf::rules::Rule;
use crate::pdf::words::Vocabulary;

/// A drop of this many ems ends a table.
const END_DROP: f64 = 4.2;
const MOST_HEADER_LINES: usize = 12;
const MOST_WALLS: usize = 500;
/// How many lines in a row may hold nothing but a label.
const MOST_LABEL_LINES: usize = 7;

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
        if line.cells.len() < 2 || line.is_list_item() {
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

fn is_mostly_periods(cells: &[Cell]) -> bool {
    !cells.iter().any(Cell::is_figure) && 2 * count(cells, Content::Period) >= cells.len().max(1)
}

/// Whether a line has figures beside its first cell. A bold header may have a few among its words.
fn is_data(line: &Line) -> bool {
    let rest = line.cells.get(1..).unwrap_or_default();
    let figures = rest.iter().filter(|cell| cell.is_figure()).count();
    figures > 0 && !(line.is_bold() && rest.len() > 2 * figures)
}

impl Block<'_> {
    fn drop_before(&self, line: usize) -> f64 {
        self.lines[line - 1].row.drop_to(self.lines[line].row)
    }

    /// Whether a rule lies over the last cell of a line.
    fn is_ruled_above(&self, line: usize) -> bool {
        let Some([above, below]) = self.lines.get(line - 1..=line) else {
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

    /// The table whose first line of several cells is `start`, if that line is of its header.
    fn with_header(&self, floor: usize, start: usize) -> Option<(Range<usize>, Table)> {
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
        let stub_end = sample.cells[0].span.right;
        let values_start = near
            .iter()
            .filter(labelled)
            .map(|line| line.cells[1].span.left)
            .fold(sample.cells[1].span.left, f64::min);
        let end = self.header_end(start, stub_end, values_start, sample.cells.len());
        let body = end..self.body_end(end);
        let grid = Grid::of(&self.lines[body.clone()]);
        let header = self.header_start(floor, start, &grid)?..end;
        if header.is_empty() || !self.is_header(header.clone(), body.clone(), &grid) {
            return None;
        }
        Some((header.start..body.end, self.table(header, body)?))
    }

    /// Where the lines end that could be a header.
    fn header_end(&self, start: usize, stub_end: f64, values_start: f64, width: usize) -> usize {
        let (mut end, mut widest, mut has_stub, mut could_end) = (start, 0, false, false);
        let is_price = |cell: &Cell| pattern!(r"\p{Sc}[1-9]").is_match(&cell.span.text);
        for (index, line) in self
            .lines
            .iter()
            .enumerate()
            .skip(start)
            .take(MOST_HEADER_LINES)
        {
            let is_label = matches!(&line.cells[..], [only] if only.span.right < values_start - 3.0 * line.row.size && self.is_ruled_above(index));
            let values = values(line, if is_label { values_start } else { stub_end });
            let stub = line
                .cells
                .first()
                .filter(|_| values.len() < line.cells.len());
            if index > start && self.drop_before(index) > END_DROP
                || (is_data(line) || count(values, Content::Amount) == line.cells.len().max(1))
                    && !self.is_numbered_header(index, stub)
            {
                break;
            }
            if values.is_empty() {
                if stub.is_some_and(|stub| stub.span.right > values_start + 3.0 * line.row.size) {
                    break;
                }
                // The stub's header may hang lower than the others.
                if index == end
                    && index > start
                    && (self.drop_before(index) < 0.8
                        || stub.is_some_and(|stub| {
                            stub.span.text.starts_with('(') && stub.span.text.ends_with(')')
                        }))
                {
                    end += 1;
                }
                continue;
            }
            let is_labelled = stub.is_some_and(|stub| !stub.span.text.starts_with('('));
            let is_ruled = index > start && self.is_ruled_above(index);
            let is_last_before_rule = !is_ruled
                && self.is_ruled_above(index + 1)
                && self.lines.get(index + 1).is_some_and(is_data);
            let is_body = is_labelled
                && !line.is_bold()
                && (values.len() <= widest && (could_end || is_ruled)
                    || has_stub && is_ruled
                    || values.iter().any(is_price))
                && !is_last_before_rule
                && !(is_mostly_periods(values)
                    && count(values, Content::Words) == 0
                    && values.len() > 1
                    && !could_end);
            let is_remark =
                |cell: &Cell| cell.span.text.starts_with('(') || cell.content == Content::Period;
            let is_plainer = has_stub
                && widest + 1 >= width
                && self.lines[end - 1].is_bold()
                && !line.is_bold()
                && !values.iter().all(is_remark);
            if is_body || is_plainer || index > end + 2 {
                break;
            }
            widest = widest.max(values.len());
            has_stub |= stub.is_some();
            could_end |=
                has_stub || line.is_bold() && values.len() > 1 || is_mostly_periods(values);
            end = index + 1;
        }
        end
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
            grid.covered(&cell.span)
                .any(|column| column > 0 && grid.0[column].holds_figures())
        };
        // In a list of names and values, the values are of all kinds.
        let is_list = grid.0.len() == 2
            && lines.len() == 1
            && lines[0].cells[1..]
                .iter()
                .all(|cell| cell.content == Content::Words)
            && (grid.0[1].has_words() || lines[0].cells[0].span.text.ends_with(':'));
        let is_dated = lines.iter().any(|line| {
            count(&line.cells, Content::Period) > 1 && count(&line.cells[1..], Content::Words) == 0
        }) && count(&self.lines[first].cells, Content::Period) == 0;
        let is_short = cells().all(|cell| cell.span.text.chars().count() < 120);
        is_short
            && (is_bold || is_underlined || is_dated || cells().any(is_over_figures) && !is_list)
    }

    /// Where the body that begins at `start` ends: at a gap, at prose, or at another header.
    fn body_end(&self, start: usize) -> usize {
        let (mut grid, mut end) = (Grid::default(), start);
        for (index, line) in self.lines.iter().enumerate().skip(start) {
            let drop = if index > 0 {
                self.drop_before(index)
            } else {
                0.0
            };
            if drop > END_DROP && (index > start || line.cells.len() < 2 && drop > 2.0 * END_DROP)
                || index > end + MOST_LABEL_LINES
                || line.is_list_item()
                    && !(index == end
                        && drop < 1.5
                        && grid.0.len() > 2
                        && grid.under(&line.cells[1].span).len() < 2)
            {
                break;
            }
            let [stub, first, ..] = &grid.0[..] else {
                if line.cells.len() > 1 {
                    grid.add(line);
                    end = index + 1;
                } else if line
                    .cells
                    .first()
                    .is_some_and(|cell| cell.span.width() > 45.0 * line.row.size)
                {
                    break;
                }
                continue;
            };
            let values = values(line, stub.right.min(first.left - line.row.size));
            match (&line.cells[..], values) {
                ([], _) => end += usize::from(index == end),
                ([label], []) => {
                    let span = &label.span;
                    let reach = if first.holds_figures() {
                        first.right
                    } else {
                        first.left + span.size
                    };
                    if span.right > reach && !self.is_long_label(index, &grid)
                        || span.size > 1.15 * self.lines[end - 1].row.size
                            && !self.lines.get(index + 1).is_some_and(is_data)
                    {
                        break;
                    }
                    let is_rest =
                        span.text.starts_with(char::is_lowercase) && drop < 1.5 || drop < 0.8;
                    end += usize::from(index == end && is_rest);
                }
                ([only], _)
                    if only.span.right < first.left
                        && first.holds_figures()
                        && !only.is_figure()
                        && self.lines.get(index + 1).is_some_and(|next| {
                            next.cells
                                .first()
                                .is_some_and(|cell| cell.span.left < stub.right)
                        }) => {}
                _ if self.starts_header(index, values, &grid) => break,
                ([only], _) => {
                    if drop > 2.0 && !only.is_figure()
                        || grid.under(&only.span).len() != 1 && !only.is_figure()
                    {
                        break;
                    }
                    end = index + 1;
                }
                _ => {
                    let cells = grid.parted(line);
                    let astride = cells
                        .iter()
                        .filter(|cell| grid.covered(&cell.span).len() > 1);
                    if 2 * astride.count() >= cells.len() && !(is_data(line) && drop < 2.0) {
                        break;
                    }
                    grid.add(line);
                    end = index + 1;
                }
            }
        }
        end
    }

    /// Whether a line that reaches over the columns is no sentence, and has more of their figures
    /// under it.
    fn is_long_label(&self, index: usize, grid: &Grid) -> bool {
        let line = &self.lines[index];
        let is_in_column = |cell: &Cell| {
            let under = grid.under(&cell.span);
            under.len() == 1 && under.start > 0
        };
        let is_row = |next: &Line| is_data(next) && next.cells[1..].iter().all(is_in_column);
        let is_sentence = !line.is_bold() && line.cells[0].span.text.ends_with(['.', ':']);
        !is_sentence
            && self.lines.get(index + 1).is_some_and(is_row)
            && self.drop_before(index + 1) < 2.5
    }

    /// Whether a line in the midst of figures names the columns anew.
    fn starts_header(&self, index: usize, values: &[Cell], grid: &Grid) -> bool {
        let line = &self.lines[index];
        let is_over_figures = |cell: &&Cell| {
            grid.covered(&cell.span)
                .any(|column| column > 0 && grid.0[column].holds_figures())
        };
        let over_figures = values.iter().filter(is_over_figures).count();
        let has_stub = values.len() < line.cells.len();
        let drop = self.drop_before(index);
        let is_set_off = line.is_bold() && !self.lines[index - 1].is_bold();
        if over_figures == 0 {
            return is_set_off && drop > 2.0 && !is_data(line);
        }
        let is_unit = |cell: &Cell| cell.span.text.starts_with(char::is_lowercase) && drop < 1.3;
        !values.iter().any(|cell| cell.content == Content::Amount)
            && 2 * count(values, Content::Nil) < values.len()
            && !values.iter().all(is_unit)
            && (!has_stub
                || is_set_off
                || line.is_bold() && drop > 2.0
                || drop > 2.8
                || count(values, Content::Period) == values.len() && over_figures > 1
                || line.cells[0].span.text.starts_with('('))
    }

    fn table(&self, header: Range<usize>, body: Range<usize>) -> Option<Table> {
        let (header, body) = (&self.lines[header], &self.lines[body]);
        let mut grid = Grid::of(body);
        if grid.0.len() < 2 {
            return None;
        }
        let mut tiers = headers::tiers(header, &mut grid, self.page);
        headers::complete_dates(&mut tiers);
        let entries = records::entries(body, &grid, self.page, self.vocabulary);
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

/// Listings, the labels of a diagram and the wide spaces of justified text  line up too.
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
