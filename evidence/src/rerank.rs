use admiralty_core::{Caveat, ModelUse, PortError};
use async_trait::async_trait;

use crate::index::distinct_terms;

/// Scores how well passages answer a query.
#[async_trait]
pub trait Reranker: Send + Sync {
    /// One score from 0 to 1 for each passage, in order. No score depends on the other passages.
    async fn rerank(&self, query: &str, passages: &[&str]) -> Result<Vec<f32>, PortError>;

    /// The models that it has used so far.
    fn models(&self) -> Vec<ModelUse> {
        Vec::new()
    }

    /// What it has had to do without so far.
    fn caveats(&self) -> Vec<Caveat> {
        Vec::new()
    }
}

/// Scores a passage by the share of the query's terms that it holds. Needs no model.
#[derive(Debug, Clone, Copy, Default)]
pub struct LexicalReranker;

#[async_trait]
impl Reranker for LexicalReranker {
    async fn rerank(&self, query: &str, passages: &[&str]) -> Result<Vec<f32>, PortError> {
        let wanted = distinct_terms(query);
        Ok(passages
            .iter()
            .map(|passage| share_of_terms(&wanted, passage))
            .collect())
    }
}

pub(crate) fn share_of_terms(wanted: &[String], passage: &str) -> f32 {
    let held = distinct_terms(passage);
    wanted
        .iter()
        .filter(|term| held.binary_search(term).is_ok())
        .count() as f32
        / wanted.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_score_is_the_share_of_terms() {
        let scores = LexicalReranker
            .rerank(
                "When did the bridge open?",
                &["Bridges opened.", "A bridge.", ""],
            )
            .await;
        assert_eq!(scores, Ok(vec![1.0, 0.5, 0.0]));
    }
}
