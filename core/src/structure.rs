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
