//! Finds the rows that head a table's columns, at its top and further down.

use std::collections::HashSet;

use super::content::{Content, is_amount, is_bracketed, is_unit, year_in};
use super::grid::{Line, width};
use super::{LABEL_BYTES, is_figure, label, spans};

/// How many rows show what a column holds.
pub(super) const SAMPLE_ROWS: usize = 50;
const MOST_HEADER_ROWS: usize = 6;
/// How far the years of a new band of headers may be from those of the last.
const NEAR_YEARS: u16 = 5;

/// Header rows, from the top.
#[derive(Clone, Default)]
pub(super) struct Band<'a>(pub(super) Vec<Line<'a>>);

impl<'a> Band<'a> {
    /// The headers at the top of `lines`. Two columns of words are names and values, unless the
    /// format is one that `expects_headers`.
    pub(super) fn at_top(lines: &[Line<'a>], expects_headers: bool) -> Self {
        match lines {
            [first, below @ ..] if heads(first, sample(below), expects_headers) => {
                Self::starting(lines)
            }
            _ => Self::default(),
        }
    }

    fn starting(lines: &[Line<'a>]) -> Self {
        let mut band = Self(lines[..1].to_vec());
        while band.0.len() < MOST_HEADER_ROWS && band.goes_on(&lines[band.0.len()..]) {
            band.0.push(lines[band.0.len()].clone());
        }
        band
    }

    fn goes_on(&self, lines: &[Line]) -> bool {
        let (Some(above), [line, below @ ..]) = (self.0.last(), lines) else {
            return false;
        };
        if below.is_empty() || line.entries().any(|(_, text)| is_amount(text)) {
            return false;
        }
        let is_under_span = above.has_spans() && !above.is_label();
        if line.is_label() {
            // A unit may stand between "Years ended" and the years.
            return !self.is_complete(below) && is_all_periods(&below[0]) && !below[0].is_label();
        }
        let is_beside_header = line.slots.iter().any(|slot| slot.rows_above > 0);
        let is_bold_data = line.has_values() && line.slots[0].is_own();
        if is_under_span && !is_bold_data && (line.stands_out() || is_beside_header) {
            return true;
        }
        if line.has_values() {
            // A year with a footnote's mark looks like a value: "20241".
            let has_year = line.entries().any(|(_, text)| year_in(text).is_some());
            return has_year && line.text(0).is_empty() && !self.is_complete(below);
        }
        let corner = line.text(0);
        let is_unlabelled = corner.is_empty() || corner == above.text(0) || is_bracketed(corner);
        let is_marked = line.stands_out() && !below[0].stands_out();
        // "s, m, kg" stands over figures in the first column too.
        let is_units = line.entries().all(|(_, text)| is_unit(text))
            || corner.to_lowercase().trim_end_matches(['s', ':']) == "unit"
            || Content::of(corner) == Content::Words
                && contents(sample(below), 0).all(|it| it != Content::Words);
        is_marked && (line.slots[0].stands_out || corner.is_empty())
            || is_under_span && corner.is_empty()
            || is_over_values(line, sample(below))
                && (is_unlabelled || is_units || !self.is_complete(below))
    }

    /// Whether it tells all the columns of values apart.
    fn is_complete(&self, below: &[Line]) -> bool {
        let mut seen = HashSet::new();
        let mut columns = (1..width(sample(below))).filter(|&it| holds_values(sample(below), it));
        columns.all(|column| {
            let header = spans::joined(self.0.iter().map(|line| line.text(column)));
            !header.is_empty() && !header.ends_with(',') && seen.insert(header)
        })
    }

    /// New headers in the middle of a table, and how many of `lines` they take.
    pub(super) fn renewed(&self, lines: &[Line<'a>]) -> Option<(Self, usize)> {
        let [line, below @ ..] = lines else {
            return None;
        };
        if line.is_label() || line.has_values() || !self.may_give_way_to(line) {
            return None;
        }
        if !is_over_values(line, sample(below)) {
            return None;
        }
        let new = Self::starting(lines);
        let (taken, below) = (new.0.len(), &lines[new.0.len()..]);
        let next = sample(below).iter().find(|line| !line.is_label());
        if !next.is_some_and(Line::has_values) {
            return None;
        }
        if taken > 1 || new.is_complete(below) {
            return Some((new, taken));
        }
        // One row, such as another year or unit, takes the place of its like.
        let shape = |line: &Line| {
            let texts = HashSet::<_>::from_iter(line.entries().map(|(_, text)| text));
            (texts.len(), is_all_periods(line))
        };
        let mut band = self.clone();
        match band.0.iter().rposition(|old| shape(old) == shape(line)) {
            Some(like) => band.0[like] = line.clone(),
            None if band.0.len() < MOST_HEADER_ROWS => band.0.insert(0, line.clone()),
            None => return None,
        }
        Some((band, taken))
    }

    fn may_give_way_to(&self, line: &Line) -> bool {
        let old = || self.0.iter().flat_map(Line::entries);
        let is_near = |year: u16| {
            old().any(|(_, text)| year_in(text).is_some_and(|it| it.abs_diff(year) <= NEAR_YEARS))
        };
        // A count may look like a year.
        let mut figures = line.entries().filter(|(_, text)| is_figure(text));
        let is_repeat = |(column, text)| self.0.iter().any(|old| old.text(column) == text);
        let is_dated = || line.entries().count() > 1 && is_all_periods(line);
        // Under a header such as "Year", an empty first cell may only mean "as above".
        let has_open_corner = self
            .0
            .last()
            .is_none_or(|old| old.text(0).is_empty() || is_bracketed(old.text(0)));
        let is_telling = |(_, text)| is_unit(text) || Content::of(text) == Content::Period;
        (line.text(0).is_empty() && (has_open_corner || line.entries().all(is_telling))
            || line.stands_out()
            || line.entries().all(is_repeat)
            || is_dated() && self.0.iter().any(is_all_periods))
            && figures.all(|(_, text)| year_in(text).is_none_or(is_near))
    }

    /// One header for each column, with the stacked ones joined.
    pub(super) fn headers(&self, columns: usize) -> Vec<String> {
        let rows = spans::restored(&self.0, columns.max(width(&self.0)));
        let header = |column: usize| spans::joined(rows.iter().map(|row| row[column]));
        let columns = 0..rows.first().map_or(columns, Vec::len);
        columns.map(|it| label(&header(it)).to_owned()).collect()
    }
}

pub(super) fn sample<'s, 'a>(lines: &'s [Line<'a>]) -> &'s [Line<'a>] {
    &lines[..lines.len().min(SAMPLE_ROWS)]
}

/// Whether a table's first row is headers. Where it is not marked, each cell counts for or
/// against by how it differs from those below it.
fn heads(first: &Line, below: &[Line], expects_headers: bool) -> bool {
    if below.is_empty() && !expects_headers {
        return false;
    }
    let amounts = first.entries().filter(|(_, text)| is_amount(text)).count();
    if amounts * 2 > first.entries().count() {
        return false;
    }
    if first.stands_out() || is_numbering(first) {
        return true;
    }
    let is_pair = width(below).max(first.slots.len()) == 2 && !expects_headers;
    // "Opened, 1984" is a fact, but "Dues, 2024" over sums of money is not.
    let sums = below.iter().filter(|line| is_amount(line.text(1))).count();
    let is_fact =
        !first.text(0).is_empty() && !is_bracketed(first.text(0)) && sums * 2 <= below.len();
    let (mut unlike, mut like, mut repeated) = (0, 0, false);
    for (column, slot) in first.slots.iter().enumerate() {
        let under = || contents(below, column);
        let is_over_periods = || under().all(|it| it == Content::Period) && under().count() > 0;
        match Content::of(&slot.text) {
            _ if slot.from_left => {}
            Content::Empty if column == 0 => unlike += usize::from(!is_pair),
            Content::Value => like += 1,
            Content::Period if is_over_periods() => like += 1,
            Content::Words if slot.text.len() >= LABEL_BYTES => repeated = true,
            Content::Words
                if is_pair
                    && under().filter(|&it| it == Content::Words).count() * 5 > under().count() => {
            }
            Content::Period if is_pair && is_fact => {}
            Content::Words | Content::Period
                if holds_values(below, column) || is_over_periods() =>
            {
                unlike += 1;
            }
            Content::Words => {
                let is_same = |line: &Line| line.text(column) == slot.text;
                let is_page_header = |line: &Line| line.entries().eq(first.entries());
                repeated |= below.iter().any(|it| is_same(it) && !is_page_header(it));
            }
            _ => {}
        }
    }
    let has_row_headers = first.slots[0].stands_out && !first.text(0).is_empty();
    if is_pair {
        return unlike > like && !has_row_headers;
    }
    unlike > like || like == 0 && !repeated && !has_row_headers
}

/// Whether its columns are numbered 1, 2, 3.
fn is_numbering(line: &Line) -> bool {
    let numbers = line.entries().map(|(_, text)| text.parse::<usize>().ok());
    line.entries().count() > 2
        && Content::of(line.text(0)) != Content::Value
        && numbers
            .zip(1..)
            .all(|(number, place)| number == Some(place))
}

fn contents(lines: &[Line], column: usize) -> impl Iterator<Item = Content> {
    let slots = lines.iter().filter_map(move |line| line.slots.get(column));
    let own = slots.filter(|slot| slot.is_own());
    own.map(|slot| Content::of(&slot.text))
}

/// Whether at least half of a column's cells are values.
fn holds_values(lines: &[Line], column: usize) -> bool {
    let (mut values, mut words) = (0, 0);
    for content in contents(lines, column) {
        values += usize::from(content == Content::Value);
        words += usize::from(content == Content::Words);
    }
    values > 0 && values >= words
}

fn is_over_values(line: &Line, below: &[Line]) -> bool {
    let over = line.entries().filter(|&(at, _)| holds_values(below, at));
    over.count() * 2 > line.entries().count()
}

fn is_all_periods(line: &Line) -> bool {
    line.entries()
        .all(|(_, text)| Content::of(text) == Content::Period)
}
