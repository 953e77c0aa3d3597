use std::ops::Range;

use admiralty_core::{Caveat, ModelUse, PortError};
use async_trait::async_trait;

/// Marks the words of a passage that answer a question.
#[async_trait]
pub trait AnswerReader: Send + Sync {
    /// Whether it can read this question: its language, and its model can be had.
    async fn can_read(&self, question: &str) -> bool;

    /// The likeliest answer in each passage, in order; none depends on the others.
    ///
    /// A passage that does not answer still has a span, with a low score. Only a blank text has none.
    async fn read(
        &self,
        question: &str,
        passages: &[ContextPassage<'_>],
    ) -> Result<Vec<Option<AnswerSpan>>, PortError>;

    /// The models that it has used so far.
    fn models(&self) -> Vec<ModelUse> {
        Vec::new()
    }

    /// What it has had to do without so far.
    fn caveats(&self) -> Vec<Caveat> {
        Vec::new()
    }
}

/// A text to find an answer in, with what tells its subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContextPassage<'a> {
    /// Read before the text, and never part of an answer: a title, headings. May be empty.
    pub context: &'a str,
    /// Where the answer may lie.
    pub text: &'a str,
}

impl<'a> ContextPassage<'a> {
    /// A `text` that is read after its `context`.
    pub fn new(context: &'a str, text: &'a str) -> Self {
        Self { context, text }
    }
}

/// The words of a passage that are likeliest to answer.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct AnswerSpan {
    /// Their place in the passage's `text`, on character boundaries and without outer white space.
    pub bytes: Range<usize>,
    /// The span's logits less those for "no answer". Below zero, no answer is the likelier.
    pub score: f32,
}

impl AnswerSpan {
    /// The answer at `bytes` of a passage's text.
    pub fn new(bytes: Range<usize>, score: f32) -> Self {
        Self { bytes, score }
    }
}
