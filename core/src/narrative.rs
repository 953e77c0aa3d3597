//! The body of a report that a language model wrote, as it stands after checking.

use serde::{Deserialize, Serialize};

use crate::ClaimId;

/// One part of a written report. `S` is a sentence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Block<S = Statement> {
    /// Opens a section.
    Heading(String),
    /// Opens a part of a section.
    Subheading(String),
    /// A run of sentences.
    Paragraph(Vec<S>),
    /// Items in no order, each a run of sentences.
    Bullets(Vec<Vec<S>>),
    /// Numbered items.
    Steps(Vec<Vec<S>>),
    /// Subjects against criteria.
    Table {
        /// The first stands over the rows' labels.
        columns: Vec<String>,
        /// Each row's label and cells. A cell whose words failed their check is empty.
        rows: Vec<(String, Vec<Vec<S>>)>,
    },
}

impl<S> Block<S> {
    /// Its sentences, in order.
    pub fn sentences(&self) -> Vec<&S> {
        match self {
            Self::Heading(_) | Self::Subheading(_) => Vec::new(),
            Self::Paragraph(sentences) => sentences.iter().collect(),
            Self::Bullets(items) | Self::Steps(items) => items.iter().flatten().collect(),
            Self::Table { rows, .. } => {
                rows.iter().flat_map(|(_, cells)| cells).flatten().collect()
            }
        }
    }

    /// The same with each sentence replaced by any number. An item or a row with none left is dropped.
    #[doc(hidden)]
    pub fn flat_map<T>(&self, mut replace: impl FnMut(&S) -> Vec<T>) -> Block<T> {
        let mut run = |sentences: &Vec<S>| Vec::from_iter(sentences.iter().flat_map(&mut replace));
        match self {
            Self::Heading(text) => Block::Heading(text.clone()),
            Self::Subheading(text) => Block::Subheading(text.clone()),
            Self::Paragraph(sentences) => Block::Paragraph(run(sentences)),
            Self::Bullets(items) => {
                Block::Bullets(items.iter().map(run).filter(|it| !it.is_empty()).collect())
            }
            Self::Steps(items) => {
                Block::Steps(items.iter().map(run).filter(|it| !it.is_empty()).collect())
            }
            Self::Table { columns, rows } => {
                let rows = rows.iter().map(|(label, cells)| {
                    (label.clone(), Vec::from_iter(cells.iter().map(&mut run)))
                });
                let rows = rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
                Block::Table {
                    columns: columns.clone(),
                    rows: rows.collect(),
                }
            }
        }
    }
}

/// The blocks of the first section, which gives the answer.
pub fn opening<S>(blocks: &[Block<S>]) -> &[Block<S>] {
    let next = blocks
        .iter()
        .skip(1)
        .position(|block| matches!(block, Block::Heading(_)));
    &blocks[..next.map_or(blocks.len(), |at| at + 1)]
}

/// A sentence or a cell.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Statement {
    /// Its words.
    pub text: String,
    /// What it is.
    pub kind: StatementKind,
    /// The claims that it makes or, for a judgement, those that it rests on.
    pub claims: Vec<ClaimId>,
}

impl Statement {
    /// Ties some words to their claims.
    pub fn new(text: impl Into<String>, kind: StatementKind, claims: Vec<ClaimId>) -> Self {
        Self {
            text: text.into(),
            kind,
            claims,
        }
    }
}

/// What a [`Statement`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StatementKind {
    /// Its sources assert it. It has the grade of its weakest claim.
    Fact,
    /// The writer's own recommendation, explanation, or note of what is left open. It has no grade.
    Judgement,
    /// Words that introduce a list, and state nothing.
    LeadIn,
}
