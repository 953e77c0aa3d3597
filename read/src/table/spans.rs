//! Works out which columns a header covered before its merged cell was saved as one cell and
//! some empty ones.

use std::collections::HashSet;
use std::ops::Range;

use super::content::{Content, is_bracketed, is_scale};
use super::grid::Line;
use super::label;

/// Stacked headers as one.
pub(super) fn joined<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let mut parts = Vec::from_iter(parts.filter(|part| !part.is_empty()).map(label));
    parts.dedup();
    let mut joined = String::new();
    for part in parts {
        if !joined.is_empty() {
            let runs_on = joined.ends_with([',', ':']) || is_bracketed(part);
            joined.push_str(if runs_on { " " } else { ", " });
        }
        joined.push_str(part);
    }
    joined
}

/// The header rows, with each header in every column that it covers.
pub(super) fn restored<'s>(band: &'s [Line], columns: usize) -> Vec<Vec<&'s str>> {
    let texts = |line: &'s Line| Vec::from_iter((0..columns).map(|column| line.text(column)));
    let mut rows = Vec::from_iter(band.iter().map(texts));
    for (number, line) in band.iter().enumerate().rev() {
        if line.has_spans() {
            continue;
        }
        let (above, below) = rows.split_at_mut(number + 1);
        let entries = Vec::from_iter(line.entries());
        if let [(_, unit)] = entries[..]
            && is_scale(unit)
            && above.iter().chain(&*below).any(|row| is_dated(&row[1..]))
        {
            above[number][1..].fill(unit);
        } else if !below.is_empty() {
            spread(&mut above[number], &entries, below);
        }
    }
    rows
}

fn is_dated(row: &[&str]) -> bool {
    row.iter().all(|text| Content::of(text) == Content::Period)
}

fn spread<'s>(row: &mut [&'s str], entries: &[(usize, &'s str)], below: &[Vec<&str>]) {
    let under = |column: usize| below.iter().map(move |row| row[column]);
    let keys = Vec::from_iter((0..row.len()).map(|column| joined(under(column))));
    let dated = Vec::from_iter(
        (0..row.len()).map(|column| under(column).any(|it| Content::of(it) == Content::Period)),
    );

    // "Amount, Share, Amount, Share" under two years says where each starts, wherever it stands.
    let cycles = stretches(&keys, |_| false);
    if entries.len() > 1
        && cycles.len() == entries.len()
        && cycles.windows(2).all(|it| it[0].len() == it[1].len())
        && entries.iter().all(|&(column, _)| !keys[column].is_empty())
    {
        for (cycle, (_, text)) in cycles.into_iter().zip(entries) {
            row[cycle].fill(text);
        }
        return;
    }
    if entries.len() > 1 && entries.windows(2).all(|it| it[0].0 + 1 == it[1].0) {
        return;
    }

    // What heads a run of years does not head the "Change" beside them.
    let runs_of_dates = dated[1..].chunk_by(PartialEq::eq).filter(|run| run[0]);
    let has_one_run = runs_of_dates.count() == 1;
    for stretch in stretches(&keys, |at| has_one_run && dated[at] != dated[at - 1]) {
        let Some(first) = stretch.clone().find(|&column| !row[column].is_empty()) else {
            continue;
        };
        let is_alone = row[first + 1..stretch.end].iter().all(|it| it.is_empty());
        // Where the first column has a header too, the gap after it may be its own.
        let may_reach_left = keys[0].is_empty()
            || is_bracketed(&keys[0])
            || Content::of(row[first]) == Content::Period;
        let is_centred = is_alone && may_reach_left && first + 1 < stretch.end;
        let start = if dated[first] || is_centred {
            stretch.start
        } else {
            first
        };
        let mut header = row[first];
        for text in &mut row[start..stretch.end] {
            header = if text.is_empty() { header } else { *text };
            *text = header;
        }
    }
}

/// The runs of headed columns after the first in which no header comes twice.
fn stretches(keys: &[String], breaks_at: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    let mut seen = HashSet::new();
    let headed = keys.iter().enumerate().skip(1);
    for (column, key) in headed.filter(|(_, key)| !key.is_empty()) {
        match stretches.last_mut() {
            Some(open) if open.end == column && !seen.contains(key) && !breaks_at(column) => {
                open.end += 1;
            }
            _ => {
                stretches.push(column..column + 1);
                seen.clear();
            }
        }
        seen.insert(key);
    }
    stretches
}
