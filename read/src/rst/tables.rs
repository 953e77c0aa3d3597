//! The tables that reStructuredText draws with characters. Their cells still hold markup.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use crate::table::Cell;

/// Stands for the second column of a wide character.
const FILLER: char = '\0';

fn columns_of(line: &str) -> Vec<char> {
    let wide = |c: char| [Some(c), (c.width() == Some(2)).then_some(FILLER)];
    line.chars().flat_map(wide).flatten().collect()
}

fn cut(lines: &[Vec<char>], columns: Range<usize>) -> String {
    let part = |line: &Vec<char>| {
        let shown = line.iter().take(columns.end).skip(columns.start);
        String::from_iter(shown.filter(|&&c| c != FILLER))
            .trim()
            .to_owned()
    };
    Vec::from_iter(lines.iter().map(part)).join("\n")
}

/// A table with `+`, `-` and `|` around every cell.
pub(super) fn grid(lines: &[&str]) -> Vec<Vec<Cell>> {
    let drawn = Vec::from_iter(lines.iter().map(|line| columns_of(line)));
    let at = |y: usize, x: usize| {
        drawn
            .get(y)
            .and_then(|line| line.get(x))
            .copied()
            .unwrap_or(' ')
    };
    let is_level = |y, x| matches!(at(y, x), '-' | '=');
    let is_upright = |y, x| matches!(at(y, x), '|' | '+');
    let (mut xs, mut ys) = (BTreeSet::new(), BTreeSet::new());
    for (y, line) in drawn.iter().enumerate() {
        for x in (0..line.len()).filter(|&x| line[x] == '+') {
            let meets_level = is_level(y, x + 1) || is_level(y, x.wrapping_sub(1));
            if meets_level && (is_upright(y + 1, x) || is_upright(y.wrapping_sub(1), x)) {
                xs.insert(x);
                ys.insert(y);
            }
        }
    }
    let (xs, ys) = (Vec::from_iter(xs), Vec::from_iter(ys));
    let headers_end = lines.iter().skip(1).position(|line| line.starts_with("+="));

    let mut covered = HashSet::new();
    let mut rows = Vec::new();
    for top in 0..ys.len().saturating_sub(1) {
        let mut row = Vec::new();
        for left in (0..xs.len() - 1).take_while(|&left| xs[left] < drawn[ys[top]].len()) {
            if covered.remove(&(top, left)) {
                continue;
            }
            let right = (left + 1..xs.len()).find(|&it| is_upright(ys[top] + 1, xs[it]));
            let bottom = (top + 1..ys.len()).find(|&it| is_level(ys[it], xs[left] + 1));
            let Some((right, bottom)) = right.zip(bottom) else {
                break;
            };
            covered.extend(
                (top..bottom)
                    .flat_map(|y| (left..right).map(move |x| (y, x)))
                    .skip(1),
            );
            row.push(Cell {
                text: cut(&drawn[ys[top] + 1..ys[bottom]], xs[left] + 1..xs[right]),
                stands_out: headers_end.is_some_and(|end| ys[top] <= end),
                more_columns: right - left - 1,
                more_rows: bottom - top - 1,
            });
        }
        rows.push(row);
    }
    rows
}

pub(super) fn is_border(line: &str, mark: char) -> bool {
    line.starts_with(mark) && line.chars().all(|c| c == mark || c == ' ')
}

/// A table whose columns are runs of `=`. `lines` go from its top border to its bottom one.
pub(super) fn simple(lines: &[&str]) -> Vec<Vec<Cell>> {
    let starts = |border: &str| {
        let is_start = |&at: &usize| {
            border.as_bytes()[at] != b' ' && (at == 0 || border.as_bytes()[at - 1] == b' ')
        };
        Vec::from_iter((0..border.len()).filter(is_start))
    };
    let columns = starts(lines[0]);
    let is_rule =
        |line: &str| is_border(line, '=') || is_border(line, '-') && line.starts_with("--");
    let headers_end = (1..lines.len() - 1).find(|&at| is_border(lines[at], '='));
    let mut rows = Vec::new();
    let mut top = 1;
    while top < lines.len() {
        if is_rule(lines[top]) || lines[top].is_empty() {
            top += 1;
            continue;
        }
        // A line with nothing in the first column goes on with the row above.
        let goes_on = |line: &&&str| line.chars().take(columns[1]).all(|c| c == ' ');
        let end = top + 1 + lines[top + 1..].iter().take_while(goes_on).count();
        let drawn = Vec::from_iter(lines[top..end].iter().map(|line| columns_of(line)));
        let mut edges = lines
            .get(end)
            .filter(|it| is_rule(it))
            .map_or_else(|| columns.clone(), |it| starts(it));
        edges.push(usize::MAX);
        let place = |edge: usize| columns.partition_point(|&it| it < edge);
        rows.push(Vec::from_iter(edges.windows(2).map(|edge| Cell {
            text: cut(&drawn, edge[0]..edge[1]),
            stands_out: headers_end.is_some_and(|it| top < it),
            more_columns: (place(edge[1]) - place(edge[0])).saturating_sub(1),
            more_rows: 0,
        })));
        top = end;
    }
    rows
}
