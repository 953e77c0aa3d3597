//! Writes table rows so that each can be quoted alone.

use std::sync::Arc;

use admiralty_core::structure;

use crate::prose::{Block, Kind, unwrapped};

/// What the rows of one table share. Rows are in the same table if they hold the same `Arc`.
#[derive(Default)]
pub(crate) struct Head {
    /// The caption that the file itself ties to the table.
    pub(crate) caption: Option<String>,
    pub(crate) headers: Vec<String>,
}

/// A row's table, and where its cells stand in its block's text.
#[derive(Clone)]
pub(crate) struct RowCells {
    pub(crate) head: Arc<Head>,
    /// The label over the rows that it belongs with.
    pub(crate) group: Option<String>,
    pub(crate) cells: Vec<structure::Cell>,
}

impl Head {
    pub(crate) fn new(caption: Option<String>, headers: &[impl AsRef<str>]) -> Arc<Self> {
        let tidy = |header: &str| {
            let header = unwrapped(label(header));
            header.trim_end_matches([':', '：']).to_owned()
        };
        let headers = headers.iter().map(|header| tidy(header.as_ref())).collect();
        Arc::new(Self { caption, headers })
    }

    /// Joins a row's cells to their headers, as `Header: cell; Header: cell.`
    ///
    /// Empty cells are left out, so a row of them gives none. A cell without a header stands alone.
    pub(crate) fn row(
        self: &Arc<Self>,
        group: Option<&str>,
        cells: &[impl AsRef<str>],
    ) -> Option<Block> {
        let (mut text, mut placed) = (String::new(), Vec::new());
        for (column, cell) in cells.iter().enumerate() {
            let cell = unwrapped(cell.as_ref());
            let cell = cell.trim();
            if cell.is_empty() {
                continue;
            }
            if !text.is_empty() {
                text.push_str("; ");
            }
            if let Some(header) = self.headers.get(column).filter(|it| !it.is_empty()) {
                text.extend([header, ": "]);
            }
            let bytes = text.len()..text.len() + cell.len();
            placed.push(structure::Cell::new(column, bytes));
            text.push_str(cell);
        }
        if !text.ends_with(['.', '!', '?', '。', '！', '？']) {
            text.push('.');
        }
        (!placed.is_empty()).then(|| Block {
            text,
            kind: Kind::Row,
            linked: 0,
            cells: Some(RowCells {
                head: Arc::clone(self),
                group: group.map(str::to_owned),
                cells: placed,
            }),
            page_starts: Vec::new(),
        })
    }
}

/// The text of a row alone.
pub(super) fn row(headers: &[impl AsRef<str>], cells: &[impl AsRef<str>]) -> String {
    let row = Head::new(None, headers).row(None, cells);
    row.map(|row| row.text).unwrap_or_default()
}

/// A header is said again in every row, so a longer one is cut.
const LABEL_BYTES: usize = 200;
/// A cell may claim to span any number of columns.
pub(super) const MOST_COLUMNS: usize = 100;

pub(super) fn label(text: &str) -> &str {
    &text[..text.floor_char_boundary(LABEL_BYTES)]
}

/// Whether a cell holds a figure, perhaps with a sign or a short unit.
pub(super) fn is_figure(cell: &str) -> bool {
    let letters = cell.chars().filter(|c| c.is_alphabetic()).count();
    let first = cell.chars().find(|c| c.is_alphanumeric());
    letters <= 2 && first.is_some_and(char::is_numeric)
}

#[derive(Default)]
pub(super) struct Cell {
    pub(super) text: String,
    /// Its author marked it as a header, or made it bold.
    pub(super) stands_out: bool,
    /// How many more columns it covers.
    pub(super) more_columns: usize,
    /// How many more rows it covers. Those rows have no cell in its place.
    pub(super) more_rows: usize,
}

/// The cell that covers a place in the grid, and where that cell starts.
#[derive(Clone, Copy)]
struct Slot<'a> {
    cell: &'a Cell,
    row: usize,
    column: usize,
}

/// One quotable line for each row of a table with merged cells. Header rows give empty ones.
pub(super) fn rows(table: &[Vec<Cell>]) -> Vec<String> {
    let grid = grid(table);
    let is_banner = |row: &Vec<Cell>| row.len() == 1;
    let first = table.iter().take_while(|row| is_banner(row)).count();
    let body = first + header_rows(&table[first..]);
    let width = grid.iter().map(Vec::len).max().unwrap_or(0);
    let headers = Vec::from_iter((0..width).map(|column| {
        let above = grid[first..body].iter().filter_map(|row| *row.get(column)?);
        let mut parts = Vec::from_iter(above.map(|slot| &*slot.cell.text));
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        label(&parts.join(", ")).to_owned()
    }));

    let lines = grid.iter().enumerate().map(|(number, slots)| {
        let cells = Vec::from_iter(slots.iter().enumerate().map(|(column, slot)| match slot {
            Some(slot) if slot.column == column && slot.row == number => &*slot.cell.text,
            Some(slot) if slot.column == column && slot.row >= body => label(&slot.cell.text),
            _ => "",
        }));
        match (&table[number][..], &cells[..]) {
            _ if (first..body).contains(&number) => String::new(),
            ([], _) => String::new(),
            ([only], _) if only.more_columns > 0 || number < first => only.text.clone(),
            (_, [name, value]) if first == body && !value.is_empty() => row(&[name], &[value]),
            _ => row(&headers, &cells),
        }
    });
    lines.collect()
}

fn grid(table: &[Vec<Cell>]) -> Vec<Vec<Option<Slot<'_>>>> {
    let mut grid: Vec<Vec<Option<Slot>>> = Vec::with_capacity(table.len());
    for (row, cells) in table.iter().enumerate() {
        let above = grid.last().into_iter().flatten();
        let reaches_here = |slot: &Slot| row - slot.row <= slot.cell.more_rows;
        let mut slots = Vec::from_iter(above.map(|slot| slot.filter(reaches_here)));
        while slots.last().is_some_and(Option::is_none) {
            slots.pop();
        }
        let mut column = 0;
        for cell in cells {
            while slots.get(column).is_some_and(Option::is_some) {
                column += 1;
            }
            let end = column + 1 + cell.more_columns.min(MOST_COLUMNS.saturating_sub(column));
            slots.resize(end.max(slots.len()), None);
            slots[column..end].fill(Some(Slot { cell, row, column }));
            column = end;
        }
        grid.push(slots);
    }
    grid
}

/// How many rows at the top are headers. Where none is marked, the first is one if it holds
/// words, unless the table is a list of names and values.
fn header_rows(table: &[Vec<Cell>]) -> usize {
    let is_marked = |row: &&Vec<Cell>| {
        let is_set = |cell: &Cell| cell.stands_out || cell.text.is_empty();
        row.len() > 1 && row.iter().all(is_set) && row.iter().skip(1).any(|cell| cell.stands_out)
    };
    let marked = table.iter().take_while(is_marked).count();
    let [first, rest @ ..] = table else { return 0 };
    if rest.iter().flatten().all(|cell| cell.text.is_empty()) {
        return 0;
    }
    if marked > 0 {
        return if marked < table.len() { marked } else { 1 };
    }
    let is_year = |text: &str| matches!(text.parse(), Ok(1800..=2200));
    let is_name = |cell: &Cell| {
        cell.text.len() < LABEL_BYTES && (is_year(&cell.text) || !is_figure(&cell.text))
    };
    let heads_figures = |name: &Cell| {
        let mut values = rest.iter().filter_map(|row| row.get(1));
        !name.text.is_empty() && !is_year(&name.text) && values.all(|cell| is_figure(&cell.text))
    };
    usize::from(match &first[..] {
        [name, value] => !name.stands_out && is_name(value) && heads_figures(value),
        cells => cells.iter().all(is_name),
    })
}
