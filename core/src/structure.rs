//! Where a document's headings, lists and tables stand in its text.
//!
//! The text stays one string, from which quotes are cut. Every place here is a range of its bytes.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The parts of a text that are more than plain paragraphs. Each list is in the order of the text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Structure {
    /// Its headings.
    pub headings: Vec<Heading>,
    /// The items of its lists.
    pub list_items: Vec<Range<usize>>,
    /// Its tables.
    pub tables: Vec<Table>,
    /// The pages, from 1, whose text was recognised from a picture and may hold misread characters.
    pub ocr_pages: Vec<usize>,
}

impl Structure {
    /// Whether it says nothing about the text.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether all its places are in `text`, and in order.
    pub(crate) fn fits(&self, text: &str) -> bool {
        let rows = || self.tables.iter().flat_map(|table| &table.rows);
        let cells = rows().flat_map(|row| &row.cells);
        self.tables.iter().all(|table| !table.rows.is_empty())
            && are_in_order(text, self.headings.iter().map(|heading| &heading.bytes))
            && are_in_order(text, &self.list_items)
            && are_in_order(text, rows().map(|row| &row.bytes))
            && are_in_order(text, cells.map(|cell| &cell.bytes))
    }
}

fn are_in_order<'a>(text: &str, places: impl IntoIterator<Item = &'a Range<usize>>) -> bool {
    let mut end = 0;
    places.into_iter().all(|bytes| {
        std::mem::replace(&mut end, bytes.end) <= bytes.start && text.get(bytes.clone()).is_some()
    })
}

/// A heading. Its section lasts until the next one of the same or a lower level.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Heading {
    /// From 1, for the outermost.
    pub level: u8,
    /// Where its words stand.
    pub bytes: Range<usize>,
}

impl Heading {
    /// Places a heading.
    pub fn new(level: u8, bytes: Range<usize>) -> Self {
        Self { level, bytes }
    }
}

/// A table. In the text each row is a paragraph that repeats the headers: `Gate: North; Height: 4 m.`
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// What it is called, or the words that introduce it.
    pub caption: Option<String>,
    /// The scale or currency of its figures, as the document words it: "in millions, except per share".
    pub unit: Option<String>,
    /// One for each column, with stacked headers joined. Empty where a column has none.
    pub headers: Vec<String>,
    /// The rows under the headers.
    pub rows: Vec<Row>,
}

impl Table {
    /// Where it stands, from its first row to its last.
    pub fn bytes(&self) -> Range<usize> {
        let ends = self.rows.first().zip(self.rows.last());
        ends.map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)
    }
}

/// One row of a [`Table`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// Where it stands, with its headers.
    pub bytes: Range<usize>,
    /// The label over the rows that it belongs with, such as "Current assets".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Its cells that are not empty, from left to right.
    pub cells: Vec<Cell>,
}

impl Row {
    /// Places a row that is in no group.
    pub fn new(bytes: Range<usize>, cells: Vec<Cell>) -> Self {
        Self {
            bytes,
            group: None,
            cells,
        }
    }
}

/// One cell of a [`Row`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
// A large spreadsheet has millions, so they are stored without field names.
#[serde(from = "[usize; 3]", into = "[usize; 3]")]
#[non_exhaustive]
pub struct Cell {
    /// From 0. It indexes [`Table::headers`].
    pub column: usize,
    /// Where its own words stand, without its header.
    pub bytes: Range<usize>,
}

impl Cell {
    /// Places a cell.
    pub fn new(column: usize, bytes: Range<usize>) -> Self {
        Self { column, bytes }
    }
}

impl From<[usize; 3]> for Cell {
    fn from([column, start, length]: [usize; 3]) -> Self {
        Self::new(column, start..start.saturating_add(length))
    }
}

impl From<Cell> for [usize; 3] {
    fn from(cell: Cell) -> Self {
        [cell.column, cell.bytes.start, cell.bytes.len()]
    }
}
