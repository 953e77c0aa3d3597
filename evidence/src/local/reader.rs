//! The reader that runs the English question-answering model.

use std::sync::Arc;

use admiralty_core::{Caveat, ModelUse, PortError};
use admiralty_inference::Model;
use async_trait::async_trait;

use super::pool::ModelPool;
use crate::text::is_english;
use crate::{AnswerReader, AnswerSpan, ContextPassage};

pub(super) struct LocalReader(pub(super) Arc<ModelPool>);

#[async_trait]
impl AnswerReader for LocalReader {
    async fn can_read(&self, question: &str) -> bool {
        is_english(question) && self.0.reader().await.is_ok()
    }

    async fn read(
        &self,
        question: &str,
        passages: &[ContextPassage<'_>],
    ) -> Result<Vec<Option<AnswerSpan>>, PortError> {
        let passages = passages
            .iter()
            .map(|passage| (as_sentence(passage.context), passage.text.to_owned()));
        self.0.spans(question.to_owned(), passages.collect()).await
    }

    fn models(&self) -> Vec<ModelUse> {
        self.0.loaded(&[Model::EnglishReader])
    }

    fn caveats(&self) -> Vec<Caveat> {
        self.0.caveats(&[Model::EnglishReader])
    }
}

/// Without a stop, a title would run into the text's first sentence.
fn as_sentence(context: &str) -> String {
    let context = context.trim();
    if context.is_empty() || context.ends_with(['?', '.', '!', ':']) {
        context.to_owned()
    } else {
        format!("{context}.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_context_gets_the_stop_that_it_lacks() {
        assert_eq!(as_sentence("Ashby bridge"), "Ashby bridge.");
        assert_eq!(as_sentence("Costs:"), "Costs:");
        assert_eq!(as_sentence(" "), "");
    }
}
