use std::fmt;
use std::path::Path;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Gelu, Tanh};

use crate::config::{Config, Family};
use crate::encoder::{Encoder, Wanted};
use crate::math::{Block, Linear, Operand};
use crate::model::CONFIG_FILE;
use crate::tensors::Tensors;
use crate::{Error, Precision, Result};

/// A cross-encoder: reads two texts together and gives a logit for each of its labels.
pub struct PairClassifier {
    encoder: Encoder,
    family: Family,
    pooler: Linear,
    output: Linear,
    labels: Vec<String>,
}

impl PairClassifier {
    /// Loads `config.json`, `tokenizer.json` and `model.safetensors` from `folder`.
    ///
    /// The weights file stays mapped, and must not be changed in place while the model lives.
    pub fn load(folder: impl AsRef<Path>, precision: Precision) -> Result<Self> {
        let folder = folder.as_ref();
        let config = Config::read(folder)?;
        let labels: Vec<String> = config.id2label.values().cloned().collect();
        if labels.is_empty() {
            return Err(Error::invalid(
                &folder.join(CONFIG_FILE),
                "id2label is missing, so this is no classifier",
            ));
        }
        let (pooler, output) = match config.family {
            Family::Bert => ("bert.pooler.dense", "classifier"),
            Family::XlmRoberta => ("classifier.dense", "classifier.out_proj"),
            Family::Deberta => ("pooler.dense", "classifier"),
        };
        let tensors = Tensors::open(folder)?;
        Ok(Self {
            pooler: tensors.linear(pooler, [config.hidden_size; 2], Precision::F32)?,
            output: tensors.linear(output, [labels.len(), config.hidden_size], Precision::F32)?,
            encoder: Encoder::load(folder, &config, &tensors, precision)?,
            family: config.family,
            labels,
        })
    }

    /// The model's names for its logits, in their order.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Returns the logits of each pair: premise and hypothesis, or query and passage.
    ///
    /// A pair past the model's limit (512 tokens for those of [`Model`](crate::Model)) loses the end
    /// of its longer text. A pair's logits do not depend on the other pairs or on the thread count.
    pub fn classify(&self, pairs: &[(&str, &str)]) -> Result<Vec<Vec<f32>>> {
        let inputs = pairs
            .par_iter()
            .map(|&(first, second)| (first, Some(second)));
        self.encoder
            .run(inputs, Wanted::FirstToken, |state| self.logits(state))
    }

    fn logits(&self, state: &[Block]) -> Vec<f32> {
        let pooled =
            self.pooler
                .map_blocks(&Operand::all(state, Precision::F32), 1, |_, mut block| {
                    match self.family {
                        Family::Deberta => Gelu {}.map_mut(&mut block[0]),
                        Family::Bert | Family::XlmRoberta => Tanh {}.map_mut(&mut block[0]),
                    }
                    Operand::F32(block)
                });
        let padded = self.output.map_blocks(&pooled, 1, |_, block| block[0]);
        padded.as_flattened()[..self.labels.len()].to_vec()
    }
}

impl fmt::Debug for PairClassifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PairClassifier")
            .field("labels", &self.labels)
            .finish_non_exhaustive()
    }
}
