use std::fmt;
use std::path::Path;

use rayon::prelude::*;

use crate::config::Config;
use crate::encoder::{Encoder, Wanted};
use crate::math::{BLOCK, Block};
use crate::tensors::Tensors;
use crate::{Precision, Result};

/// A sentence encoder: gives texts of like meaning vectors with a high dot product.
pub struct Embedder {
    encoder: Encoder,
}

impl Embedder {
    /// Loads a mean-pooling model in [`Precision::Int8`], from a folder such as
    /// [`PairClassifier::load`](crate::PairClassifier::load) takes, and on the same terms.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let config = Config::read(folder)?;
        let encoder = Encoder::load(folder, &config, &Tensors::open(folder)?, Precision::Int8)?;
        Ok(Self { encoder })
    }

    /// Returns a unit vector for each text. A text past the tokenizer's limit (128 tokens for
    /// [`Model::MultilingualEmbedder`](crate::Model::MultilingualEmbedder)) loses its end.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.encoder.run(
            texts.par_iter().map(|&text| (text, None)),
            Wanted::AllTokens,
            mean_direction,
        )
    }
}

fn mean_direction(states: &[Block]) -> Vec<f32> {
    let column_sum = |block: &Block, column: usize| block.iter().map(|row| row[column]).sum();
    let sums: Vec<f32> = states
        .iter()
        .flat_map(|block| (0..BLOCK).map(move |column| column_sum(block, column)))
        .collect();
    let length = sums
        .iter()
        .map(|sum| sum * sum)
        .sum::<f32>()
        .sqrt()
        .max(f32::MIN_POSITIVE);
    sums.into_iter().map(|sum| sum / length).collect()
}

impl fmt::Debug for Embedder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Embedder").finish_non_exhaustive()
    }
}
