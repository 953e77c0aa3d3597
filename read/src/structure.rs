//! Joins blocks into a document's text, and records where each kind of block stands in it.

use std::sync::Arc;

use admiralty_core::Document;
use admiralty_core::structure::{Cell, Heading, Row, Table};

use crate::prose::{Kind, Prose};

impl Prose {
    /// The blocks with blank lines between them. A page on which no block starts gets the start of
    /// the next; the caller adds any such pages at the end.
    pub(crate) fn into_document(self, url: &str) -> Document {
        let mut document = Document::new(url, "");
        let Document {
            text,
            structure,
            page_starts,
            ..
        } = &mut document;
        let mut open_table = None;
        for block in self.0 {
            if !text.is_empty() {
                text.push_str("\n\n");
            }
            let start = text.len();
            text.push_str(&block.text);
            let bytes = start..text.len();
            for (page, offset) in block.page_starts {
                page_starts.resize(page_starts.len().max(page + 1), start + offset);
            }
            match (block.kind, block.cells) {
                (_, Some(row)) => {
                    if !open_table.is_some_and(|open| Arc::ptr_eq(&open, &row.head)) {
                        let mut table = Table::default();
                        table.caption.clone_from(&row.head.caption);
                        table.headers.clone_from(&row.head.headers);
                        structure.tables.push(table);
                    }
                    open_table = Some(row.head);
                    let placed = |cell: Cell| {
                        Cell::new(
                            cell.column,
                            start + cell.bytes.start..start + cell.bytes.end,
                        )
                    };
                    let mut placed = Row::new(bytes, row.cells.into_iter().map(placed).collect());
                    placed.group = row.group;
                    if let Some(table) = structure.tables.last_mut() {
                        table.rows.push(placed);
                    }
                }
                (Kind::Heading(level), _) => structure.headings.push(Heading::new(level, bytes)),
                (Kind::ListItem, _) => structure.list_items.push(bytes),
                _ => {}
            }
        }
        crate::caption::describe_tables(text, structure);
        document
    }
}
