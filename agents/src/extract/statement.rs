//! A sentence, clause or table cell that could be a claim.

use std::ops::Range;

use crate::language::terms::Terms;

/// A statement is read with this many bytes on either side, to see what it is about.
const SURROUNDING_BYTES: usize = 600;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Statement {
    /// Its words, spaced and ended as a sentence.
    pub text: String,
    pub bytes: Range<usize>,
    /// How far it falls short of a whole, short sentence, in the units of a draft's merit.
    pub roughness: f32,
    pub cell: Option<CellPlace>,
}

impl Statement {
    pub(super) fn new(text: String, bytes: Range<usize>) -> Self {
        Self {
            text,
            bytes,
            roughness: 0.0,
            cell: None,
        }
    }

    pub(super) fn surroundings<'a>(&self, whole: &'a str) -> &'a str {
        let start = whole.floor_char_boundary(self.bytes.start.saturating_sub(SURROUNDING_BYTES));
        &whole[start..whole.floor_char_boundary(self.bytes.end + SURROUNDING_BYTES)]
    }
}

/// The place of a cell in its table.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct CellPlace {
    /// The first byte of its row.
    pub row: usize,
    /// What the row is called.
    pub label: String,
    pub header: String,
    /// The statement with a verb, since the models that rank it were trained on sentences.
    pub as_sentence: String,
}

impl CellPlace {
    /// How much of its row's name `asked` holds. "Total assets" asks for no "Total current assets".
    pub(super) fn label_fit(&self, asked: &Terms) -> f32 {
        let plain = self.label.split(['(', '（']).next().unwrap_or_default();
        Terms::of(plain)
            .share_in(asked)
            .max(Terms::of(&self.label).share_in(asked))
    }

    /// How well its column's header matches: the terms that `asked` holds, less a little for the others.
    pub(super) fn header_fit(&self, asked: &Terms) -> f32 {
        let header = Terms::of(&self.header);
        header
            .iter()
            .map(|term| if asked.has(term) { 1.0 } else { -0.1 })
            .sum()
    }
}
