//! What the writer wrote, and how each sentence of it has fared.

use admiralty_core::SubQuestionId;
use admiralty_core::narrative::{Block, StatementKind};
use serde::{Deserialize, Serialize};

use crate::data::ids::ClaimKey;
use crate::data::passage_id::PassageId;
use crate::data::wording::Wording;

/// A sentence or a cell.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub wording: Wording,
    pub cites: Vec<PassageId>,
    pub kind: StatementKind,
    pub standing: Standing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Standing {
    Unchecked,
    /// With the claims that it makes. Only a statement of fact has any.
    Passed(Vec<ClaimKey>),
    Failed {
        /// Why, for the writer.
        fault: String,
        /// Its claims that are neither supported nor plainly wrong.
        unverified: Vec<String>,
    },
}

/// What one call of the writer gave.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub blocks: Vec<Block<Line>>,
    /// Whether it opens the report, and so says whether the question is answered.
    pub is_opening: bool,
    pub is_answered: bool,
    pub unanswered: Vec<SubQuestionId>,
    /// The headings and labels that were refused.
    pub rejected: usize,
}

/// New sentences in the place of one, or after it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub line: usize,
    pub keeps_it: bool,
    pub new: Vec<Line>,
}

#[derive(Debug, Default)]
pub(crate) struct Manuscript {
    /// Each sentence is its place in `lines`.
    pub blocks: Vec<Block<usize>>,
    /// Every one that was ever written, the replaced ones too.
    pub lines: Vec<Line>,
    /// None until the opening is written.
    pub is_answered: Option<bool>,
    pub unanswered: Vec<SubQuestionId>,
}

impl Line {
    pub(crate) fn claims(&self) -> &[ClaimKey] {
        match &self.standing {
            Standing::Passed(claims) => claims,
            _ => &[],
        }
    }
}

impl Manuscript {
    pub(crate) fn add(&mut self, piece: Piece) {
        let mut file = |line: &Line| {
            self.lines.push(line.clone());
            vec![self.lines.len() - 1]
        };
        let blocks = Vec::from_iter(piece.blocks.iter().map(|block| block.flat_map(&mut file)));
        let at = if piece.is_opening {
            0
        } else {
            self.blocks.len()
        };
        self.blocks.splice(at..at, blocks);
        if piece.is_opening {
            (self.is_answered, self.unanswered) = (Some(piece.is_answered), piece.unanswered);
        }
    }

    pub(crate) fn apply(
        &mut self,
        Edit {
            line,
            keeps_it,
            new,
        }: Edit,
    ) {
        let added = self.lines.len()..self.lines.len() + new.len();
        self.lines.extend(new);
        let replacement = Vec::from_iter(keeps_it.then_some(line).into_iter().chain(added));
        for block in self
            .blocks
            .iter_mut()
            .filter(|block| block.sentences().contains(&&line))
        {
            *block = block.flat_map(|&own| {
                if own == line {
                    replacement.clone()
                } else {
                    vec![own]
                }
            });
        }
    }

    /// The lines that are in it now, in order, each with its number.
    pub(crate) fn current(&self) -> impl Iterator<Item = (usize, &Line)> {
        self.blocks
            .iter()
            .flat_map(Block::sentences)
            .map(|&at| (at, &self.lines[at]))
    }

    /// Whether a report can be made of it. The writer's "nothing here" is an answer too.
    pub(crate) fn is_usable(&self) -> bool {
        self.is_answered == Some(false) || self.lines.iter().any(|line| !line.claims().is_empty())
    }
}
