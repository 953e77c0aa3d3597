//! A statement that has been found to answer.

use admiralty_core::SubQuestionId;

use crate::context::run::RunContext;
use crate::data::draft::{Bearing, Draft};
use crate::extract::passage::SourcePassages;
use crate::extract::statement::Statement;

/// A span answers from this sureness: the reader's score, and what the reranker adds to it.
pub(super) const SURE_ENOUGH: f32 = 0.0;
/// From these, the reader leaves little doubt, and none.
pub(super) const FAIRLY_SURE: f32 = 4.0;
pub(super) const PLAINLY_SURE: f32 = 8.0;
/// More sureness than this says nothing more.
pub(super) const FULLY_SURE: f32 = 14.0;
/// The reader was trained on prose. A cell whose row the question names in full is this sure without it.
pub(super) const NAMED_CELL: f32 = 14.0;
/// The step in merit between findings that only need to keep their order.
const STEP: f32 = 0.05;

#[derive(Clone)]
pub(super) struct Finding<'a> {
    pub document: &'a SourcePassages<'a>,
    pub statement: Statement,
    pub merit: f32,
    pub bearing: Bearing,
    /// The reader's words, or none if it was chosen without.
    pub span: Option<String>,
    /// How sure the reader and the reranker are that it answers.
    pub sureness: f32,
    /// Whether its claim gives its source's title, and its source's date.
    pub is_titled: bool,
    pub is_dated: bool,
}

impl<'a> Finding<'a> {
    pub(super) fn new(document: &'a SourcePassages<'a>, statement: Statement, merit: f32) -> Self {
        Self {
            document,
            statement,
            merit,
            bearing: Bearing::Answer,
            span: None,
            sureness: 0.0,
            is_titled: false,
            is_dated: false,
        }
    }

    /// A main point, which has no merit of its own and is shown with its source's title.
    pub(super) fn point(document: &'a SourcePassages<'a>, statement: Statement) -> Self {
        Self {
            is_titled: true,
            ..Self::new(document, statement, 0.0)
        }
    }

    pub(super) fn is_same(&self, other: &Finding<'_>) -> bool {
        let (ours, theirs) = (&self.statement, &other.statement);
        self.document.source.url == other.document.source.url
            && ours.bytes.start < theirs.bytes.end
            && theirs.bytes.start < ours.bytes.end
            && ours.cell == theirs.cell
    }

    pub(super) fn draft(&self, run: &RunContext<'_>, part: SubQuestionId, asked: &str) -> Draft {
        let mut context = self.document.context(&self.statement, asked);
        (context.is_titled, context.is_dated) = (self.is_titled, self.is_dated);
        Draft {
            merit: self.merit,
            bearing: self.bearing,
            ..self.document.draft(run, part, &self.statement, &context)
        }
    }
}

/// Gives `findings` merits from `top` down, so that they keep their order, and drops repeats.
pub(super) fn in_order<'a>(
    findings: impl IntoIterator<Item = Finding<'a>>,
    top: f32,
) -> Vec<Finding<'a>> {
    let mut kept: Vec<Finding<'a>> = Vec::new();
    for mut finding in findings {
        if !kept.iter().any(|other| other.is_same(&finding)) {
            finding.merit = top - STEP * kept.len() as f32;
            kept.push(finding);
        }
    }
    kept
}
