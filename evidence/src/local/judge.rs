use std::sync::Arc;

use admiralty_core::{Caveat, ModelUse, PortError};
use admiralty_inference::Model;
use async_trait::async_trait;
use futures::future::try_join_all;

use super::pool::ModelPool;
use super::reading::{Reading, read};
use super::scoring::Weights;
use crate::{Judge, Passage, Verdict};

pub(super) struct LocalJudge {
    pub(super) pool: Arc<ModelPool>,
    pub(super) has_second_opinion: bool,
}

impl LocalJudge {
    const MODELS: [Model; 6] = [
        Model::EnglishNli,
        Model::LargeEnglishNli,
        Model::MultilingualNli,
        Model::EnglishReranker,
        Model::MultilingualReranker,
        Model::MultilingualEmbedder,
    ];
}

fn weigh(reading: Reading, text: &str) -> Verdict {
    match reading {
        Reading::Settled(verdict) => verdict,
        Reading::Open { signals, quotes } => match Weights::FITTED.decide(&signals) {
            (Some(stance), confidence) => Verdict::new(stance, confidence, text, quotes),
            (None, confidence) => Verdict::neutral(confidence),
        },
    }
}

#[async_trait]
impl Judge for LocalJudge {
    async fn judge(
        &self,
        claim: &str,
        passages: &[Passage<'_>],
    ) -> Result<Vec<Verdict>, PortError> {
        let readings = try_join_all(
            passages
                .iter()
                .map(|passage| read(&self.pool, claim, passage, false)),
        )
        .await?;
        Ok(readings
            .into_iter()
            .zip(passages)
            .map(|(reading, passage)| weigh(reading, passage.text))
            .collect())
    }

    async fn reconsider(
        &self,
        claim: &str,
        passage: &Passage<'_>,
    ) -> Result<Option<Verdict>, PortError> {
        if !self.has_second_opinion {
            return Ok(None);
        }
        // The first reading's scores are remembered, so only the larger model runs.
        let reading = read(&self.pool, claim, passage, true).await?;
        let is_reconsidered =
            matches!(&reading, Reading::Open { signals, .. } if signals.second_opinion.is_some());
        Ok(is_reconsidered.then(|| weigh(reading, passage.text)))
    }

    fn models(&self) -> Vec<ModelUse> {
        self.pool.loaded(&Self::MODELS)
    }

    fn caveats(&self) -> Vec<Caveat> {
        self.pool.caveats(&Self::MODELS)
    }
}
