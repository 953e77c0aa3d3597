//! A document's text with its structure, cut into passages. It may change in any release.

mod cache;
mod passages;

use std::ops::Range;
use std::sync::OnceLock;

use crate::structure::{Row, Structure, Table};
use crate::{BlobStore, ContentHash, Document, PortError, Stored};
pub use cache::Cache;

/// A longer text is read a few passages at a time, and is worth keeping in memory between steps.
const LONG_BYTES: usize = 30_000;

/// The text that quotes are cut from.
#[derive(Debug)]
pub struct Snapshot {
    text: String,
    structure: Structure,
    /// For each heading, the one whose section it is in.
    parents: Vec<Option<usize>>,
    hashes: OnceLock<Hashes>,
    passages: OnceLock<Vec<Range<usize>>>,
}

/// What a snapshot is stored under.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hashes {
    /// Its text's.
    pub text: ContentHash,
    /// Its structure's, if it has any.
    pub structure: Option<Stored<Structure>>,
}

impl Snapshot {
    /// A structure that does not fit the text, as when the text was edited after reading, is dropped.
    pub fn new(text: String, structure: Structure) -> Self {
        let structure = Some(structure).filter(|structure| structure.fits(&text));
        let structure = structure.unwrap_or_default();
        let mut open: Vec<usize> = Vec::new();
        let parents = (0..).zip(&structure.headings).map(|(at, heading)| {
            open.retain(|&above| structure.headings[above].level < heading.level);
            let parent = open.last().copied();
            open.push(at);
            parent
        });
        Self {
            parents: parents.collect(),
            text,
            structure,
            hashes: OnceLock::new(),
            passages: OnceLock::new(),
        }
    }

    /// Takes the text and the structure out of `document`.
    pub fn take_from(document: &mut Document) -> Self {
        let text = std::mem::take(&mut document.text);
        Self::new(text, std::mem::take(&mut document.structure))
    }

    /// Reads back what [`save`](Self::save) kept.
    pub async fn load(blobs: &dyn BlobStore, hashes: Hashes) -> Result<Self, PortError> {
        let structure = match hashes.structure {
            Some(stored) => blobs.load(stored).await?,
            None => Structure::default(),
        };
        let mut snapshot = Self::new(blobs.text(hashes.text).await?, structure);
        snapshot.hashes = hashes.into();
        Ok(snapshot)
    }

    /// Keeps the text and the structure under their [`hashes`](Self::hashes).
    pub async fn save(&self, blobs: &dyn BlobStore) -> Result<(), PortError> {
        blobs.put(self.text.clone().into_bytes()).await?;
        if !self.structure.is_empty() {
            blobs.save(&self.structure).await?;
        }
        Ok(())
    }

    /// What it is stored under.
    pub fn hashes(&self) -> Hashes {
        *self.hashes.get_or_init(|| Hashes {
            text: ContentHash::of(&self.text),
            structure: Some(&self.structure)
                .filter(|structure| !structure.is_empty())
                .and_then(Stored::of),
        })
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where its headings, lists and tables stand.
    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// Whether it is too long to be read whole for each question and claim.
    pub fn is_long(&self) -> bool {
        self.text.len() > LONG_BYTES
    }

    /// Its passages, in order. Together they are the whole text, and there is at least one.
    pub fn passages(&self) -> &[Range<usize>] {
        self.passages.get_or_init(|| passages::cut(self))
    }

    /// The number of the passage that holds this byte.
    pub fn passage_at(&self, byte: usize) -> usize {
        let passages = self.passages();
        passages.partition_point(|it| it.start <= byte).max(1) - 1
    }

    /// The headings of the sections that hold this byte, the outermost first.
    pub fn headings_at(&self, byte: usize) -> Vec<&str> {
        let headings = &self.structure.headings;
        let nearest = headings.partition_point(|it| it.bytes.start <= byte);
        let path = std::iter::successors(nearest.checked_sub(1), |&at| self.parents[at]);
        let mut path = Vec::from_iter(path.map(|at| &self.text[headings[at].bytes.clone()]));
        path.reverse();
        path
    }

    /// The table whose rows, or the labels between them, hold this byte.
    pub fn table_at(&self, byte: usize) -> Option<&Table> {
        let tables = &self.structure.tables;
        let next = tables.partition_point(|table| table.bytes().end <= byte);
        tables.get(next).filter(|table| table.bytes().start <= byte)
    }

    /// The rows that start within `bytes`, each with its table.
    pub fn rows_in(&self, bytes: Range<usize>) -> impl Iterator<Item = (&Table, &Row)> {
        let (tables, Range { start, end }) = (&self.structure.tables, bytes);
        let tables = &tables[tables.partition_point(|table| table.bytes().end <= start)..];
        let rows = tables.iter().flat_map(move |table| {
            let first = table.rows.partition_point(|row| row.bytes.start < start);
            table.rows[first..].iter().map(move |row| (table, row))
        });
        rows.take_while(move |(_, row)| row.bytes.start < end)
    }

    /// What a passage is about beyond its own words: its headings, and its table's caption and unit.
    pub fn context(&self, passage: &Range<usize>) -> Vec<&str> {
        // A passage may open with headings, so its section is that of its end.
        let mut context = self.headings_at(passage.end.saturating_sub(1));
        if let Some(table) = self.table_at(passage.start) {
            context.extend(
                [&table.caption, &table.unit]
                    .into_iter()
                    .flatten()
                    .map(String::as_str),
            );
        }
        context.dedup();
        context
    }
}
