//! Extractive question answering: marks the words of a text that answer a question.

mod span;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use crate::config::Config;
use crate::encoder::{Network, Wanted};
use crate::math::{Linear, Operand};
use crate::model::CONFIG_FILE;
use crate::tensors::Tensors;
use crate::tokenizer::{BytePairs, Piece};
use crate::{Error, Precision, Result};
use span::{Logits, best_span, windows};

/// The length of the inputs that the model was trained on.
const WINDOW_TOKENS: usize = 384;
const QUESTION_TOKENS: usize = 64;
const CONTEXT_TOKENS: usize = 64;

type ScoredSpan = (Range<usize>, f32);

/// A RoBERTa model with a span head. Not a stable interface.
pub struct SpanReader {
    tokenizer: BytePairs,
    network: Network,
    head: Linear,
}

impl SpanReader {
    /// Loads `config.json`, `vocab.json`, `merges.txt` and `model.safetensors` from `folder`.
    pub fn load(folder: impl AsRef<Path>, precision: Precision) -> Result<Self> {
        let folder = folder.as_ref();
        let config = Config::read(folder)?;
        if config.max_tokens() < WINDOW_TOKENS {
            return Err(Error::invalid(
                &folder.join(CONFIG_FILE),
                format!("a reader must take {WINDOW_TOKENS} tokens"),
            ));
        }
        let tensors = Tensors::open(folder)?;
        let head = tensors.linear("qa_outputs", [2, config.hidden_size], Precision::F32)?;
        let (tokenizer, network) = rayon::join(
            || BytePairs::load(folder),
            || Network::load(&config, &tensors, precision),
        );
        Ok(Self {
            tokenizer: tokenizer?,
            network: network?,
            head,
        })
    }

    /// For each context and text, the bytes of the text that best answer, and their score.
    ///
    /// The score is the span's logits less those for "no answer". A blank text has no span.
    pub fn read(
        &self,
        question: &str,
        passages: &[(&str, &str)],
    ) -> Result<Vec<Option<ScoredSpan>>> {
        let question = self.question_ids(question)?;
        passages
            .par_iter()
            .with_max_len(1)
            .map(|&(context, text)| self.read_passage(&question, context, text))
            .collect()
    }

    fn read_passage(
        &self,
        question: &[u32],
        context: &str,
        text: &str,
    ) -> Result<Option<(Range<usize>, f32)>> {
        let context = self.context_ids(context)?;
        let pieces = self.tokenizer.split(text, !context.is_empty())?;
        let opening = [question, &context].concat();
        let room = WINDOW_TOKENS - opening.len() - 1;
        let mut spans = Vec::new();
        for window in windows(pieces.len(), room) {
            let window = &pieces[window];
            let logits = self.logits(&self.window_ids(&opening, window))?;
            spans.extend(best_span(window, &logits[opening.len()..], logits[0]));
        }
        Ok(spans.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)))
    }

    /// A long question keeps its end, since background comes before what is asked.
    fn question_ids(&self, question: &str) -> Result<Vec<u32>> {
        let pieces = self.tokenizer.split(question, false)?;
        let kept = &pieces[pieces.len().saturating_sub(QUESTION_TOKENS)..];
        let mut ids = vec![self.tokenizer.start_id];
        ids.extend(kept.iter().map(|piece| piece.id));
        ids.extend([self.tokenizer.separator_id; 2]);
        Ok(ids)
    }

    /// A long context keeps both ends: the title and the nearest heading.
    fn context_ids(&self, context: &str) -> Result<Vec<u32>> {
        let mut pieces = self.tokenizer.split(context, false)?;
        if pieces.len() > CONTEXT_TOKENS {
            pieces.drain(CONTEXT_TOKENS / 2..pieces.len() - CONTEXT_TOKENS / 2);
        }
        Ok(pieces.iter().map(|piece| piece.id).collect())
    }

    fn window_ids(&self, opening: &[u32], window: &[Piece]) -> Vec<u32> {
        let mut ids = opening.to_vec();
        ids.extend(window.iter().map(|piece| piece.id));
        ids.push(self.tokenizer.separator_id);
        ids
    }

    fn logits(&self, ids: &[u32]) -> Result<Vec<Logits>> {
        let segments = vec![0; ids.len()];
        let states = self.network.run(ids, &segments, Wanted::AllTokens)?;
        let states = Operand::all(&states, Precision::F32);
        let outputs = self.head.block(0, &states, ids.len());
        let logits = outputs
            .iter()
            .map(|&[start, end, ..]| Logits { start, end });
        Ok(logits.collect())
    }
}

impl fmt::Debug for SpanReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpanReader").finish_non_exhaustive()
    }
}
