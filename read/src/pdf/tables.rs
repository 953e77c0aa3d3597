//! Finds tables, and writes each row with its headers. Where a header is in doubt the rows get
//! none, since a figure under the wrong header is worse than one under none.

pub(super) mod aligned;
mod cells;
mod grid;
mod groups;
mod headers;
mod records;
pub(super) mod ruled;

use std::ops::Range;
use std::sync::Arc;

pub(super) use cells::wide_gaps;

use super::direction::reads_leftwards;
use super::page::Row;
use super::words::Vocabulary;
use crate::prose::Head;
use crate::prose::{Block, Kind};

/// Whether a row has a label and an amount, as the rows of a statement do.
pub(super) fn has_amount(row: &Row) -> bool {
    let cells = cells::Line::new(row, &[]).cells;
    cells
        .iter()
        .skip(1)
        .any(|cell| cell.content == cells::Content::Amount)
}

/// Whether a line is a remark on a whole table, such as "(in millions)".
pub(super) fn is_unit(text: &str) -> bool {
    pattern!(r"(?i)^\((?:.*\bin |.*(?:[mb]illion|thousand)|unaudited).*\) ?$").is_match(text)
}

/// A table, or as much of it as stands on one page under one header.
pub(super) struct Table {
    /// For each line of its header, the words over each column.
    tiers: Vec<Vec<String>>,
    /// The stretch of the page's width that each column covers.
    columns: Vec<Range<f64>>,
    entries: Vec<Entry>,
}

enum Entry {
    /// Words alone on their row, such as "Current assets:".
    Label(String),
    Record {
        group: Option<String>,
        cells: Vec<String>,
    },
}

/// A table that is written, and that the next one may go on with.
pub(super) struct Written {
    head: Arc<Head>,
    tiers: Vec<Vec<String>>,
    columns: Vec<Range<f64>>,
    figure_columns: Vec<Option<bool>>,
}

impl Table {
    /// Parts a table into those that stand side by side in it: each has labels of its own, and the
    /// same headers over its figures.
    pub(super) fn unfolded(self) -> Vec<Self> {
        let (count, kinds) = (self.columns.len(), self.figure_columns());
        let is_round = |&width: &usize| {
            let repeats = |tier: &Vec<String>| {
                (width..count)
                    .all(|column| column % width == 0 || tier[column] == tier[column % width])
            };
            let is_labelled = (0..count)
                .step_by(width)
                .all(|first| kinds[first] == Some(false));
            count.is_multiple_of(width)
                && is_labelled
                && kinds.contains(&Some(true))
                && self.tiers.iter().all(repeats)
        };
        let Some(width) = (2..=count / 2)
            .find(is_round)
            .filter(|_| !self.tiers.is_empty())
        else {
            return vec![self];
        };
        let part = |start: usize| {
            let own = start..start + width;
            let entries = self.entries.iter().filter_map(|entry| match entry {
                Entry::Label(label) => (start == 0).then(|| Entry::Label(label.clone())),
                Entry::Record { group, cells } => Some(Entry::Record {
                    group: group.clone().filter(|_| start == 0),
                    cells: cells[own.clone()].to_vec(),
                }),
            });
            Self {
                entries: entries.collect(),
                tiers: self
                    .tiers
                    .iter()
                    .map(|tier| tier[own.clone()].to_vec())
                    .collect(),
                columns: self.columns[own].to_vec(),
            }
        };
        (0..count).step_by(width).map(part).collect()
    }

    /// Adds its rows to `blocks`. `before` is the table that it directly follows, if any.
    pub(super) fn write(
        mut self,
        before: Option<Written>,
        vocabulary: &Vocabulary,
        blocks: &mut Vec<Block>,
    ) -> Written {
        let before = before.filter(|before| self.goes_on_from(before));
        let figure_columns = self.figure_columns();
        let mut headers = vec![String::new(); self.columns.len()];
        for tier in &self.tiers {
            for (header, words) in headers.iter_mut().zip(tier) {
                vocabulary.join(header, words);
            }
        }
        let texts = self.entries.iter().flat_map(|entry| match entry {
            Entry::Label(label) => std::slice::from_ref(label),
            Entry::Record { cells, .. } => cells,
        });
        let is_leftwards = reads_leftwards(texts.map(String::as_str));
        let in_reading_order = |mut cells: Vec<String>| {
            if is_leftwards {
                cells.reverse();
            }
            cells
        };
        let head = Head::new(None, &in_reading_order(headers));
        let head = before
            .map(|before| before.head)
            .filter(|same| same.headers == head.headers)
            .unwrap_or(head);
        blocks.extend(self.entries.into_iter().filter_map(|entry| match entry {
            Entry::Label(label) => Block::new(Kind::Paragraph, &label, 0),
            Entry::Record { group, cells } => head.row(group.as_deref(), &in_reading_order(cells)),
        }));
        Written {
            head,
            tiers: self.tiers,
            columns: self.columns,
            figure_columns,
        }
    }

    /// Whether its columns are those of `before`. If so, it takes the headers that it lacks.
    fn goes_on_from(&mut self, before: &Written) -> bool {
        let Some(places) = self.places_in(&before.columns) else {
            return !self.tiers.is_empty();
        };
        if self.tiers.is_empty() {
            let mut kinds = self.figure_columns().into_iter().zip(&places);
            if kinds.any(|(own, &place)| {
                own.zip(before.figure_columns[place])
                    .is_some_and(|(a, b)| a != b)
            }) {
                return false;
            }
            for entry in &mut self.entries {
                if let Entry::Record { cells, .. } = entry {
                    let mut spread = vec![String::new(); before.columns.len()];
                    for (cell, &place) in cells.drain(..).zip(&places) {
                        spread[place] = cell;
                    }
                    *cells = spread;
                }
            }
            (self.tiers, self.columns) = (before.tiers.clone(), before.columns.clone());
        } else if let ([only], [top, lower @ ..]) = (&self.tiers[..], &before.tiers[..])
            && places.len() == before.columns.len()
            && let (Some(new), Some(old)) = (sole_header(only), sole_header(top))
            && !lower.is_empty()
            && cells::content(new) == cells::content(old)
        {
            // Only the period over the columns is new.
            let renamed = top.iter().map(|words| words.replace(old, new)).collect();
            self.tiers = [&[renamed], lower].concat();
        }
        true
    }

    /// For each column, whether it holds only figures or only words, if it does either.
    fn figure_columns(&self) -> Vec<Option<bool>> {
        let mut counts = vec![(0_usize, 0_usize); self.columns.len()];
        for entry in &self.entries {
            let Entry::Record { cells, .. } = entry else {
                continue;
            };
            for (cell, (amounts, words)) in cells
                .iter()
                .zip(&mut counts)
                .filter(|(cell, _)| !cell.is_empty())
            {
                match cells::content(cell) {
                    cells::Content::Amount => *amounts += 1,
                    cells::Content::Words => *words += 1,
                    _ => {}
                }
            }
        }
        counts
            .into_iter()
            .map(|(amounts, words)| {
                (amounts * words == 0 && amounts + words > 1).then_some(amounts > 0)
            })
            .collect()
    }

    /// The column of `others` that each of its own lines up with.
    fn places_in(&self, others: &[Range<f64>]) -> Option<Vec<usize>> {
        let place = |column: &Range<f64>, shift: f64| {
            let overlaps = |other: &Range<f64>| {
                other.start < column.end + shift && column.start + shift < other.end
            };
            let first = others.iter().position(overlaps)?;
            (!others[first + 1..].iter().any(overlaps)).then_some(first)
        };
        let places = |shift| {
            let places: Vec<usize> = self
                .columns
                .iter()
                .map(|column| place(column, shift))
                .collect::<Option<_>>()?;
            (places.is_sorted_by(|a, b| a < b) && 2 * places.len() > others.len()).then_some(places)
        };
        // Facing pages may have different margins.
        let shift = others.first()?.start - self.columns.first()?.start;
        places(0.0).or_else(|| places(shift).filter(|places| places.len() == others.len()))
    }
}

/// What a line of a header says over the values, if that is one thing.
fn sole_header(tier: &[String]) -> Option<&str> {
    let mut said = tier.iter().skip(1).filter(|words| !words.is_empty());
    let first = said.next()?;
    said.all(|other| other == first).then_some(first)
}

fn add_word(text: &mut String, word: &str) {
    if !text.is_empty() {
        text.push(' ');
    }
    text.push_str(word);
}
