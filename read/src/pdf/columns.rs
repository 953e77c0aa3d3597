//! Cuts a page into blocks of one column each, in reading order.

use std::collections::BTreeMap;
use std::ops::Range;

use super::page::{Page, Row, Span, rows};
use super::tables::has_amount;
use crate::prose::is_unspaced;

/// The width in ems from which a span is a line of prose rather than a cell or a label.
const PROSE_WIDTH: f64 = 9.0;
/// A drop of this many ems may end a stretch of columns.
const SECTION_DROP: f64 = 2.0;
const MOST_CUTS: usize = 24;
/// A strip through fewer rows than this may be a table's.
const SHORT_STRIP: usize = 14;

/// A white strip at `x` that runs through some rows.
struct Gutter {
    x: f64,
    rows: Range<usize>,
}

pub(super) fn blocks(page: &Page, spans: Vec<Span>) -> Vec<Vec<Row>> {
    let mut blocks = Vec::new();
    cut(page, rows(spans), MOST_CUTS, &mut blocks);
    blocks
}

/// Reads what is above the longest gutter, then each side of it, and what is below it.
fn cut(page: &Page, mut above: Vec<Row>, cuts_left: usize, blocks: &mut Vec<Vec<Row>>) {
    let Some(gutter) = (cuts_left > 0)
        .then(|| longest_gutter(page, &above))
        .flatten()
    else {
        blocks.extend((!above.is_empty()).then_some(above));
        return;
    };
    let below = above.split_off(gutter.rows.end);
    let beside = above.drain(gutter.rows.start..).flat_map(|row| row.spans);
    let (first, second) = beside.partition(|span| (span.left < gutter.x) != page.reads_leftwards);
    for part in [above, rows(first), rows(second), below] {
        cut(page, part, cuts_left - 1, blocks);
    }
}

fn longest_gutter(page: &Page, rows: &[Row]) -> Option<Gutter> {
    let mut edges = BTreeMap::new();
    for span in rows.iter().flat_map(|row| &row.spans) {
        edges.insert(span.left.floor() as i64, span.size);
    }
    let mut best: Option<Gutter> = None;
    for (edge, em) in edges {
        let x = edge as f64 - 0.5;
        let is_clear = |row: &Row| !row.spans.iter().any(|span| span.left < x && x < span.right);
        let mut start = 0;
        // A rule across the strip is a table's, or ends the columns.
        for run in rows.chunk_by(|a, b| {
            is_clear(a)
                && is_clear(b)
                && (is_running_text(a, b) || !page.is_ruled(a, b, x - 3.0 * em, x + 3.0 * em))
        }) {
            let to_beat = best.as_ref().map_or(2, |best| best.rows.len());
            if run.len() > to_beat && !is_river(rows, start..start + run.len()) {
                let kept = without_loose_ends(run);
                let kept = start + kept.start..start + kept.end;
                if kept.len() > to_beat
                    && parts_columns(&rows[kept.clone()], x)
                    && !is_in_table(rows, kept.clone(), x)
                {
                    best = Some(Gutter { x, rows: kept });
                }
            }
            start += run.len();
        }
    }
    best
}

/// Whether two rows of prose leave no room for a rule. One that lies there is not to be seen.
fn is_running_text(above: &Row, below: &Row) -> bool {
    above.drop_to(below) < 1.15 && above.spans.iter().chain(&below.spans).all(is_prose)
}

/// Whether the strip is only the wide spaces of a few loose lines in the midst of text.
fn is_river(rows: &[Row], run: Range<usize>) -> bool {
    let is_close = |below: usize| {
        (1..rows.len()).contains(&below) && rows[below - 1].drop_to(&rows[below]) < 1.5
    };
    run.len() < 6 && (is_close(run.start) || is_close(run.end))
}

/// Whether a short strip runs through a table's header, or through one of its rows that wraps.
fn is_in_table(rows: &[Row], run: Range<usize>, x: f64) -> bool {
    let has_cells = |row: &Row| row.spans.iter().filter(|span| !is_prose(span)).count() > 1;
    let is_across = |row: &Row| {
        let last = &row.spans[row.spans.len() - 1];
        row.spans[0].left < x
            && x < last.right
            && has_amount(row)
            && row.spans.iter().filter(|span| is_prose(span)).count() < 2
    };
    let under = rows[run.end - 1..]
        .windows(2)
        .take(4)
        .take_while(|pair| pair[0].drop_to(&pair[1]) < 3.0);
    let (has_figures_under, run) = (under.map(|pair| &pair[1]).any(is_across), &rows[run]);
    run.len() < SHORT_STRIP
        && (has_figures_under
            || run.iter().any(has_cells) && run.iter().any(|row| row.spans.len() > 3))
}

/// Leaves out names, headings and tables that stand apart, above or below the columns.
fn without_loose_ends(run: &[Row]) -> Range<usize> {
    let sections = || run.chunk_by(|a, b| a.drop_to(b) < SECTION_DROP);
    let is_loose = |section: &&[Row]| !section.iter().flat_map(|row| &row.spans).any(is_prose);
    let mut start: usize = sections().take_while(is_loose).map(<[Row]>::len).sum();
    let end = run.len()
        - sections()
            .rev()
            .take_while(is_loose)
            .map(<[Row]>::len)
            .sum::<usize>();
    // The columns' own headings stand apart too, but close by.
    if (1..end).contains(&start)
        && run[start - 1].drop_to(&run[start]) < 1.5 * SECTION_DROP
        && run[start - 1].spans.len() <= 2
    {
        start -= 1;
    }
    start..end.max(start)
}

/// Whether there is prose on both sides of `x`, rather than the cells of a table.
fn parts_columns(rows: &[Row], x: f64) -> bool {
    let (mut left, mut right) = (Side::default(), Side::default());
    let (mut paired, mut cells) = (0, 0);
    for row in rows {
        let (before, after) = row
            .spans
            .split_at(row.spans.partition_point(|span| span.left < x));
        left.add(before);
        right.add(after);
        if let (Some(before), Some(after)) = (before.last(), after.first())
            && (before.baseline - after.baseline).abs() < 0.5
        {
            paired += 1;
            cells += usize::from(!is_prose(before) || !is_prose(after));
        }
    }
    let are_entries = left.is_entries() && right.is_entries();
    let is_table = paired * 5 >= rows.len() * 4 && (cells * 3 > paired * 2 || are_entries)
        || start_together(rows, x)
        || left.is_cells(paired)
        || right.is_cells(paired);
    left.prose.min(right.prose) >= 1 && left.prose.max(right.prose) >= 3 && !is_table
}

/// Whether every few lines both sides pause and start anew, as wrapped cells do.
fn start_together(rows: &[Row], x: f64) -> bool {
    let drops = || {
        rows.windows(2)
            .map(|pair| (pair[0].drop_to(&pair[1]), &pair[1]))
    };
    let leading = drops().map(|(drop, _)| drop).fold(f64::MAX, f64::min);
    let starts = Vec::from_iter(drops().filter(|(drop, _)| *drop > 1.2 * leading));
    let is_shared = |row: &Row| {
        let (first, second) = (&row.spans[0], row.spans.iter().find(|span| span.left > x));
        first.left < x
            && is_fresh(first)
            && second.is_some_and(|second| {
                is_fresh(second) && (first.baseline - second.baseline).abs() < 0.5
            })
    };
    starts.len() > 1
        && 7 * starts.len() > rows.len()
        && starts.iter().all(|(_, row)| is_shared(row))
}

fn is_fresh(span: &Span) -> bool {
    span.text
        .starts_with(|c: char| c.is_uppercase() || c.is_numeric())
}

/// How many lines of each kind stand on one side of a gutter.
#[derive(Default)]
struct Side {
    lines: usize,
    prose: usize,
    /// Those that start with a capital or a digit.
    fresh: usize,
    /// Those that have several parts and end in a figure.
    figures: usize,
}

impl Side {
    fn add(&mut self, spans: &[Span]) {
        let (Some(first), Some(last)) = (spans.first(), spans.last()) else {
            return;
        };
        self.lines += 1;
        self.prose += usize::from(spans.iter().any(is_prose));
        self.fresh += usize::from(is_fresh(first));
        self.figures += usize::from(spans.len() > 1 && !last.text.contains(char::is_alphabetic));
    }

    /// Whether each line says something new, where the lines of prose would run on.
    fn is_entries(&self) -> bool {
        self.fresh == self.lines
    }

    /// Whether it holds short things that are level with the lines on the other side.
    fn is_cells(&self, paired: usize) -> bool {
        3 * self.prose < self.lines
            && 3 * (paired + self.figures) >= 2 * self.lines
            && 2 * paired >= self.lines
    }
}

fn is_prose(span: &Span) -> bool {
    span.width() >= PROSE_WIDTH * span.size
        && (span.text.trim_end().contains(' ') || span.text.contains(is_unspaced))
        && !span.text.contains("....")
}
