//! A sentence, clause or table cell that could be a claim.

use std::ops::Range;

use admiralty_evidence::text::{Facts, sentences};

use crate::language::boilerplate::is_furniture;
use crate::language::grammar::stands_alone;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::Terms;
use crate::language::time::years;

/// A statement is read with this many bytes on either side, to see what it is about.
const SURROUNDING_BYTES: usize = 600;
/// Two sentences that are longer together are too much for one claim.
const PAIR_BYTES: usize = 280;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Statement {
    /// Its words, spaced and ended as a sentence.
    pub text: String,
    pub bytes: Range<usize>,
    /// How far it falls short of a whole, short sentence, in the units of a draft's merit.
    pub roughness: f32,
    pub cell: Option<CellPlace>,
    /// Whether it needs what stands before it, as "It opened in May" does.
    pub leans: bool,
}

impl Statement {
    pub(super) fn new(text: String, bytes: Range<usize>) -> Self {
        Self {
            text,
            bytes,
            roughness: 0.0,
            cell: None,
            leans: false,
        }
    }

    pub(super) fn surroundings<'a>(&self, whole: &'a str) -> &'a str {
        let start = whole.floor_char_boundary(self.bytes.start.saturating_sub(SURROUNDING_BYTES));
        &whole[start..whole.floor_char_boundary(self.bytes.end + SURROUNDING_BYTES)]
    }

    /// It with the sentence before it, if it leans on that one and the two are short.
    pub(super) fn with_antecedent(self, whole: &str) -> Self {
        let from = whole.floor_char_boundary(self.bytes.start.saturating_sub(SURROUNDING_BYTES));
        let before = whole[from..self.bytes.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let start = sentences(before)
            .pop()
            .map(|last| self.bytes.start - before.len() + last.start);
        let Some(start) = start.filter(|&start| self.leans && self.bytes.end - start <= PAIR_BYTES)
        else {
            return self;
        };
        let first = &whole[start..self.bytes.start];
        if !first.starts_with(char::is_uppercase)
            || !first.trim_end().ends_with('.')
            || !stands_alone(first, false)
            || is_furniture(first)
        {
            return self;
        }
        Self::new(spaced(&whole[start..self.bytes.end]), start..self.bytes.end)
    }
}

pub(super) fn spaced(words: &str) -> String {
    Vec::from_iter(words.split_whitespace()).join(" ")
}

/// The place of a cell in its table.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CellPlace {
    /// The first byte of its row.
    pub row: usize,
    /// What the row is called.
    pub label: String,
    pub header: String,
    /// The year that heads its group of rows, in a table that gives one year after another.
    pub group_year: Option<u32>,
    /// As the cell has it.
    pub value: String,
    /// The statement with a verb, since the models that rank it were trained on sentences.
    pub as_sentence: String,
}

impl CellPlace {
    /// How much of its row's name `asked` holds. "Total assets" asks for no "Total current assets".
    pub(crate) fn label_fit(&self, asked: &Terms) -> f32 {
        let plain = self.label.split(['(', '（']).next().unwrap_or_default();
        Terms::of(plain)
            .share_in(asked)
            .max(Terms::of(&self.label).share_in(asked))
    }

    /// Whether its row adds up all of `owner`, as "Total Company" does. Its column then says what it measures.
    pub(super) fn is_total_of(&self, owner: &Terms) -> bool {
        let book = Phrasebook::for_text(&self.label);
        let mut others = self
            .label
            .split(' ')
            .filter(|word| !book.totals.has(word))
            .peekable();
        others.peek().is_some()
            && others.all(|word| {
                book.wholes.has(word)
                    || word.eq_ignore_ascii_case("company")
                    || Terms::of(word).share_in(owner) >= 1.0
            })
    }

    /// How much of its column's name `asked` holds, numbers aside.
    pub(super) fn column_fit(&self, asked: &Terms) -> f32 {
        Terms::of(&self.header.replace(char::is_numeric, " ")).share_in(asked)
    }

    /// The year that its column is of.
    pub(super) fn year(&self) -> Option<u32> {
        years(&Facts::of(&self.header)).first().copied()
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
