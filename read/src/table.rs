//! Writes table rows so that each can be quoted alone.

mod body;
mod content;
mod grid;
mod headers;
mod spans;

use std::sync::Arc;

use admiralty_core::structure;

use crate::prose::{Block, Head, Kind, Prose, RowCells, unwrapped};
use crate::room::Room;
pub(crate) use body::{blocks, records};
pub(crate) use content::is_value;
pub(crate) use grid::Cell;

impl Prose {
    /// Adds a table's rows.
    pub(crate) fn push_table(&mut self, caption: Option<String>, rows: &[Vec<Cell>], room: &Room) {
        let blocks = blocks(caption, rows, room).into_iter();
        self.0.extend(blocks.map(|(_, block)| block));
    }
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
        self.joined(group, cells, "; ")
    }

    fn joined(
        self: &Arc<Self>,
        group: Option<&str>,
        cells: &[impl AsRef<str>],
        separator: &str,
    ) -> Option<Block> {
        let (mut text, mut placed) = (String::new(), Vec::new());
        for (column, cell) in cells.iter().enumerate() {
            let cell = unwrapped(cell.as_ref());
            let cell = cell.trim();
            if cell.is_empty() {
                continue;
            }
            if !text.is_empty() {
                text.push_str(separator);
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
        // A large table has millions of these.
        text.shrink_to_fit();
        placed.shrink_to_fit();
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
