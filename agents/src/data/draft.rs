use std::ops::Range;

use admiralty_core::{Source, SubQuestionId};
use serde::{Deserialize, Serialize};

use crate::data::ids::ClaimKey;
use crate::data::source_text::SourceText;

/// A statement quoted from a source, proposed as a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub(crate) text: String,
    pub(crate) sub_question: SubQuestionId,
    pub(crate) source: Source,
    /// The statement exactly as the source has it.
    pub(crate) quote: String,
    /// The first byte of `quote` in the source, if that is known.
    #[serde(default)]
    pub(crate) at: Option<usize>,
    /// The reranker's score, from 0 to 1.
    pub(crate) relevance: f32,
    /// Whether it speaks to what is asked of the question's subject, and not only of the subject.
    pub(crate) is_to_the_point: bool,
    /// How well it answers, in the units of the reranker's log-odds.
    pub(crate) merit: f32,
    /// Whether a language model worded it.
    pub(crate) is_by_model: bool,
    /// Whether its wording must stay on this machine.
    pub(crate) is_secret: bool,
    /// The claim that it stands in for, if it finds Tier 1/2 support.
    pub(crate) replaces: Option<ClaimKey>,
    pub(crate) bearing: Bearing,
}

/// What a draft is to the question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Bearing {
    /// No reader has seen it, so its relevance decides whether it answers.
    Unread,
    /// It answers, or links the question to what does.
    Answer,
    /// It was the answer until a later report updated it.
    Superseded,
    /// It is on the subject, and no answer.
    Related,
}

impl Draft {
    /// A draft that is taken to answer, with no merit yet.
    pub(crate) fn new(
        text: String,
        sub_question: SubQuestionId,
        source: &Source,
        quote: &str,
    ) -> Self {
        Self {
            text,
            sub_question,
            source: source.clone(),
            quote: quote.to_owned(),
            at: None,
            relevance: 1.0,
            is_to_the_point: true,
            merit: 0.0,
            is_by_model: false,
            is_secret: false,
            replaces: None,
            bearing: Bearing::Unread,
        }
    }

    /// Where its quote stands in its source's text.
    pub(crate) fn place(&self, text: &SourceText) -> Option<Range<usize>> {
        let at = self.at.filter(|&at| {
            text.all()
                .get(at..)
                .is_some_and(|rest| rest.starts_with(&self.quote))
        });
        let start = at.or_else(|| text.all().find(&self.quote))?;
        Some(start..start + self.quote.len())
    }
}
