//! Lays merged cells out in columns, and undoes what was only done to line figures up.

use std::borrow::Cow;
use std::mem;

use admiralty_core::text::CURRENCY_SIGNS;

use super::content::Content;
use super::{LABEL_BYTES, is_figure};
use crate::room::Room;

/// A cell as its file gives it.
#[derive(Clone, Default)]
pub(crate) struct Cell {
    pub(crate) text: String,
    /// Its author marked it as a header, or made it bold.
    pub(crate) stands_out: bool,
    /// How many more columns it covers.
    pub(crate) more_columns: usize,
    /// How many more rows it covers. Those rows have no cell in its place.
    pub(crate) more_rows: usize,
}

impl Cell {
    pub(crate) fn new(text: String, stands_out: bool) -> Self {
        Self {
            text,
            stands_out,
            ..Self::default()
        }
    }
}

/// One place in the grid, with the text of the cell that covers it.
#[derive(Clone, Default)]
pub(super) struct Slot<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) stands_out: bool,
    pub(super) from_left: bool,
    /// How many rows higher its cell starts.
    pub(super) rows_above: usize,
    rows_below: usize,
}

impl Slot<'_> {
    /// Whether words start here.
    pub(super) fn is_own(&self) -> bool {
        !self.text.is_empty() && !self.from_left && self.rows_above == 0
    }
}

/// A row of the grid. It may be shorter than the others.
#[derive(Clone)]
pub(super) struct Line<'a> {
    /// Its place among the file's rows.
    pub(super) number: usize,
    pub(super) slots: Vec<Slot<'a>>,
}

impl Line<'_> {
    pub(super) fn unmerged(number: usize, cells: Vec<String>) -> Self {
        let slot = |text: String| Slot {
            text: text.into(),
            ..Slot::default()
        };
        let slots = cells.into_iter().map(slot).collect();
        Self { number, slots }
    }

    pub(super) fn text(&self, column: usize) -> &str {
        self.slots.get(column).map_or("", |slot| &slot.text)
    }

    /// The words that start in it after the first column, with their columns.
    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, &str)> {
        let slots = self.slots.iter().enumerate().skip(1);
        slots.filter_map(|(column, slot)| slot.is_own().then_some((column, &*slot.text)))
    }

    /// Whether its only words start in the first column.
    pub(super) fn is_label(&self) -> bool {
        let mut rest = self.slots.iter().skip(1);
        rest.all(|slot| slot.text.is_empty() || slot.from_left)
    }

    /// Dashes count only where there are no words, since a row of units has them too.
    pub(super) fn has_values(&self) -> bool {
        let has = |wanted| self.entries().any(|(_, text)| Content::of(text) == wanted);
        has(Content::Value) || has(Content::NoValue) && !has(Content::Words)
    }

    pub(super) fn has_spans(&self) -> bool {
        let mut slots = self.slots.iter();
        slots.any(|slot| slot.from_left && !slot.text.is_empty())
    }

    /// Whether all of it but perhaps the corner is set as headers.
    pub(super) fn stands_out(&self) -> bool {
        let is_set = |slot: &Slot| slot.stands_out || slot.text.is_empty();
        !self.is_label() && self.slots.iter().skip(1).all(is_set)
    }
}

pub(super) fn width(lines: &[Line]) -> usize {
    lines.iter().map(|line| line.slots.len()).max().unwrap_or(0)
}

/// The rows that say something, in the columns that do.
pub(super) fn lines<'a>(table: &'a [Vec<Cell>], room: &Room) -> Vec<Line<'a>> {
    let mut lines = laid_out(table, room);
    lines.retain(|line| line.slots.iter().any(Slot::is_own));
    // A pivot table gives a row to headers that only stand beside the rows below.
    lines.dedup_by(|below, above| {
        let is_said_below = |slot: &Slot| {
            slot.rows_below >= below.number - above.number && slot.text.len() <= LABEL_BYTES
        };
        let mut own = above.slots.iter().filter(|slot| slot.is_own());
        let only_opens = own.all(is_said_below);
        if only_opens {
            mem::swap(above, below);
        }
        only_opens
    });
    let mut tied = vec![false; width(&lines)];
    for line in &mut lines {
        rejoin_signs(&mut line.slots, &mut tied);
    }
    close_up(&mut lines, &tied);
    lines
}

fn laid_out<'a>(table: &'a [Vec<Cell>], room: &Room) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::with_capacity(table.len());
    for (number, cells) in table.iter().enumerate() {
        let above = lines.last().map_or(&[][..], |line| &line.slots);
        let reach = above.iter().rposition(|slot| slot.rows_below > 0);
        let carried = |slot: &Slot<'a>| {
            Some(Slot {
                rows_below: slot.rows_below.checked_sub(1)?,
                rows_above: slot.rows_above + 1,
                ..slot.clone()
            })
        };
        let above = &above[..reach.map_or(0, |last| last + 1)];
        let covered = above.len() + cells.iter().map(|cell| cell.more_columns).sum::<usize>();
        if !room.take(covered.saturating_mul(size_of::<Slot>())) {
            return Vec::new();
        }
        let mut slots = Vec::from_iter(above.iter().map(|it| carried(it).unwrap_or_default()));
        let mut column = 0;
        for cell in cells {
            while slots.get(column).is_some_and(|slot| slot.rows_above > 0) {
                column += 1;
            }
            let end = column + 1 + cell.more_columns;
            slots.resize(end.max(slots.len()), Slot::default());
            slots[column..end].fill(Slot {
                text: cell.text.trim().into(),
                stands_out: cell.stands_out,
                from_left: true,
                rows_above: 0,
                rows_below: cell.more_rows,
            });
            slots[column].from_left = false;
            column = end;
        }
        lines.push(Line { number, slots });
    }
    lines
}

/// Filings set "$", "%" and ")" in cells of their own. Marks each column that a cell or a figure
/// ties to the one before it.
fn rejoin_signs(slots: &mut [Slot], tied: &mut [bool]) {
    let is_opening = |text: &str| {
        let sign = text.trim_matches(['(', ' ']);
        text == "(" || sign.chars().count() <= 3 && sign.ends_with(CURRENCY_SIGNS)
    };
    let is_closing = |text: &str| text.chars().all(|c| ")% ".contains(c));
    let is_value = |text: &str| matches!(Content::of(text), Content::Value | Content::NoValue);
    let mut last: Option<usize> = None;
    for column in 0..slots.len() {
        tied[column] |= slots[column].from_left;
        if !slots[column].is_own() {
            continue;
        }
        let Some(before) = last.replace(column).filter(|&before| before > 0) else {
            continue;
        };
        let (left, right) = (&*slots[before].text, &*slots[column].text);
        let (kept, emptied) = if is_opening(left) && is_value(right) {
            (column, before)
        } else if is_closing(right) && (is_value(left) || left.starts_with('(') && is_figure(left))
        {
            (before, column)
        } else {
            continue;
        };
        slots[kept].text = format!("{left}{right}").into();
        slots[emptied].text = Cow::default();
        tied[before + 1..=column].fill(true);
        last = Some(kept);
    }
}

/// Drops empty columns, and makes one of tied columns that no row uses both of.
fn close_up(lines: &mut [Line], tied: &[bool]) {
    let mut users = vec![Vec::new(); tied.len()];
    for (row, line) in lines.iter().enumerate() {
        for (slot, users) in line.slots.iter().zip(&mut users) {
            users.extend(slot.is_own().then_some(row));
        }
    }
    // A row header of a pivot table starts in a row that is gone.
    let is_carried = |column| {
        let mut slots = lines.iter().filter_map(|line| line.slots.get(column));
        slots.any(|slot: &Slot| !slot.from_left && !slot.text.is_empty())
    };
    let mut last_used = vec![0; lines.len()];
    let (mut places, mut count, mut is_tied) = (Vec::new(), 0, false);
    for (column, users) in users.iter().enumerate() {
        is_tied &= tied[column];
        if users.is_empty() && !is_carried(column) {
            places.push(None);
            continue;
        }
        let clashes = users.is_empty() || users.iter().any(|&row| last_used[row] == count);
        count += usize::from(count < 2 || !is_tied || clashes);
        users.iter().for_each(|&row| last_used[row] = count);
        places.push(Some(count - 1));
        is_tied = true;
    }
    for line in lines {
        for (slot, place) in mem::take(&mut line.slots).into_iter().zip(&places) {
            match place.map(|place| line.slots.get_mut(place)) {
                Some(None) => line.slots.push(slot),
                Some(Some(held)) if slot.is_own() || held.text.is_empty() => *held = slot,
                _ => {}
            }
        }
    }
}
