use std::sync::Arc;

use admiralty_core::{Caveat, ModelUse, PortError};
use admiralty_inference::Model;
use async_trait::async_trait;
use futures::future::try_join_all;

use super::pool::ModelPool;
use super::reading::{Reading, read};
use super::scoring::Weights;
use crate::{Judge, Passage, Verdict};

pub(super) struct LocalJudge(pub(super) Arc<ModelPool>);

impl LocalJudge {
    const MODELS: [Model; 5] = [
        Model::EnglishNli,
        Model::MultilingualNli,
        Model::EnglishReranker,
        Model::MultilingualReranker,
        Model::MultilingualEmbedder,
    ];

    async fn verdict(&self, claim: &str, passage: &Passage<'_>) -> Result<Verdict, PortError> {
        Ok(match read(&self.0, claim, passage).await? {
            Reading::Settled(verdict) => verdict,
            Reading::Open { signals, quotes } => match Weights::FITTED.decide(&signals) {
                (Some(stance), confidence) => {
                    Verdict::new(stance, confidence, passage.text, quotes)
                }
                (None, confidence) => Verdict::neutral(confidence),
            },
        })
    }
}

#[async_trait]
impl Judge for LocalJudge {
    async fn judge(
        &self,
        claim: &str,
        passages: &[Passage<'_>],
    ) -> Result<Vec<Verdict>, PortError> {
        try_join_all(passages.iter().map(|passage| self.verdict(claim, passage))).await
    }

    fn models(&self) -> Vec<ModelUse> {
        self.0.loaded(&Self::MODELS)
    }

    fn caveats(&self) -> Vec<Caveat> {
        self.0.caveats(&Self::MODELS)
    }
}
