use std::sync::Arc;

use admiralty_core::{Caveat, ModelUse, PortError, Stance, blocking};
use admiralty_inference::Model;
use async_trait::async_trait;
use futures::future::try_join_all;

use super::reading::Reading;
use super::scoring::{odds, sigmoid};
use super::shelf::{Models, Shelf};
use super::shortlist::{CANDIDATES, Shortlist};
use crate::judge::word_for_word;
use crate::text::copies::{Change, change};
use crate::text::{Facts, is_english};
use crate::{Judge, Passage, Verdict};

pub(super) struct LocalJudge(pub(super) Arc<Shelf>);

impl LocalJudge {
    const MODELS: [Model; 5] = [Model::EnglishNli, Model::MultilingualNli, Model::EnglishReranker, Model::MultilingualReranker, Model::MultilingualEmbedder];

    async fn verdict(&self, claim: &str, passage: &Passage<'_>) -> Result<Verdict, PortError> {
        let text = passage.text;
        let owned = (claim.to_owned(), text.to_owned());
        let (verbatim, mut list) = blocking(move || Ok((word_for_word(&owned.0, &owned.1), Shortlist::new(&owned.0, &owned.1)))).await?;
        if let Some(verdict) = verbatim {
            return Ok(verdict);
        }
        let candidates = list.best_by(CANDIDATES, |sentence| Some(sentence.overlap));
        if list.coverage(&candidates) == 0.0 {
            return Ok(Verdict::neutral(1.0));
        }
        let ranges: Vec<_> = list.sentences.iter().map(|sentence| sentence.range.clone()).collect();
        let words = |index: usize| &text[ranges[index].clone()];
        if let Some(&copy) = candidates.iter().find(|&&index| change(claim, words(index)) == Some(Change::Fact)) {
            return Ok(Verdict::new(Stance::Contradicts, 0.95, text, [ranges[copy].clone()]));
        }
        let models = Models::for_english(is_english(claim));
        let pairs: Vec<_> = candidates.iter().map(|&index| (claim, words(index))).collect();
        let logits = self.0.classify(models.reranker, &pairs).await?.unwrap_or_else(|| vec![vec![0.0]; pairs.len()]);
        for (&index, logits) in candidates.iter().zip(&logits) {
            list.sentences[index].relevance = Some(logits[0]);
        }
        let window = list.window(text);
        let mut in_order = window.clone();
        in_order.sort_unstable();
        let premise = in_order.iter().map(|&index| words(index)).collect::<Vec<_>>().join(" ");
        let Some(read) = self.0.classify(models.judge, &[(&premise, claim)]).await? else {
            return Ok(Verdict::neutral(0.0));
        };
        let (ours, theirs) = (Facts::of(claim), Facts::of(&premise));
        let reading = Reading {
            wide: [read[0][0], read[0][1], read[0][2]],
            relevance: logits.iter().map(|logits| logits[0]).fold(f32::MIN, f32::max),
            coverage: list.coverage(&window),
            lacks_fact: ours.adds_figure_to(&theirs) || ours.adds_date_to(&theirs) || ours.adds_name_to(&theirs),
        };
        let quotes = window.iter().map(|&index| ranges[index].clone());
        Ok(match odds(&reading).map(sigmoid) {
            [support, _] if support > 0.5 => Verdict::new(Stance::Supports, support, text, quotes),
            [_, against] if against > 0.5 => Verdict::new(Stance::Contradicts, against, text, quotes),
            [support, against] => Verdict::neutral(1.0 - support.max(against)),
        })
    }
}

#[async_trait]
impl Judge for LocalJudge {
    async fn judge(&self, claim: &str, passages: &[Passage<'_>]) -> Result<Vec<Verdict>, PortError> {
        try_join_all(passages.iter().map(|passage| self.verdict(claim, passage))).await
    }

    fn models(&self) -> Vec<ModelUse> {
        self.0.loaded(&Self::MODELS)
    }

    fn caveats(&self) -> Vec<Caveat> {
        self.0.caveats(&Self::MODELS)
    }
}
