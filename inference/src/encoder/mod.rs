//! The transformer encoder that BERT, XLM-RoBERTa and DeBERTa-v3 have in common.

mod attention;
mod embeddings;
mod head;
mod layer;
mod norm;
mod relative;

use std::path::Path;

use rayon::prelude::*;

use crate::Result;
use crate::config::{Config, Family};
use crate::math::{Block, Precision};
use crate::tensors::Tensors;
use crate::tokenizer::Tokenizer;
use embeddings::Embeddings;
use layer::Layer;
use relative::RelativePositions;

/// The tokens whose final states the caller will read.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// Only the first, which spares most of the last layer.
    FirstToken,
    AllTokens,
}

pub(crate) struct Encoder {
    tokenizer: Tokenizer,
    network: Network,
}

impl Encoder {
    pub(crate) fn load(
        folder: &Path,
        config: &Config,
        tensors: &Tensors,
        precision: Precision,
    ) -> Result<Self> {
        let (tokenizer, network) = rayon::join(
            || Tokenizer::load(folder, config),
            || Network::load(config, tensors, precision),
        );
        Ok(Self {
            tokenizer: tokenizer?,
            network: network?,
        })
    }

    /// Runs each text or pair of texts, and reduces its final states with `pool`.
    pub(crate) fn run<'a>(
        &self,
        inputs: impl IndexedParallelIterator<Item = (&'a str, Option<&'a str>)>,
        wanted: Wanted,
        pool: impl Fn(&[Block]) -> Vec<f32> + Sync,
    ) -> Result<Vec<Vec<f32>>> {
        let run_one = |(first, second)| {
            let tokens = self.tokenizer.encode(first, second)?;
            let states = self
                .network
                .run(tokens.get_ids(), tokens.get_type_ids(), wanted)?;
            Ok(pool(&states))
        };
        inputs.with_max_len(1).map(run_one).collect()
    }
}

/// The layers without a tokenizer.
pub(crate) struct Network {
    embeddings: Embeddings,
    layers: Vec<Layer>,
}

impl Network {
    pub(crate) fn load(config: &Config, tensors: &Tensors, precision: Precision) -> Result<Self> {
        // A model that was saved without a head has no prefix.
        let prefix = match config.family {
            _ if tensors.contains("embeddings.word_embeddings.weight") => "",
            Family::Bert => "bert.",
            Family::XlmRoberta => "roberta.",
            Family::Deberta => "deberta.",
        };
        let embeddings = Embeddings::load(tensors, &format!("{prefix}embeddings"), config)?;
        let relative = (config.family == Family::Deberta)
            .then(|| {
                RelativePositions::load(tensors, &format!("{prefix}encoder"), config, precision)
            })
            .transpose()?;
        let load_layer = |depth| {
            Layer::load(
                tensors,
                &format!("{prefix}encoder.layer.{depth}"),
                config,
                relative.as_ref(),
                precision,
            )
        };
        let layers = (0..config.num_hidden_layers)
            .into_par_iter()
            .map(load_layer)
            .collect::<Result<_>>()?;
        Ok(Self { embeddings, layers })
    }

    /// The final states of the tokens with these ids and segments.
    pub(crate) fn run(&self, ids: &[u32], segments: &[u32], wanted: Wanted) -> Result<Vec<Block>> {
        let mut states = self.embeddings.look_up(ids, segments)?;
        for (depth, layer) in (1..).zip(&self.layers) {
            let rows = match wanted {
                Wanted::FirstToken if depth == self.layers.len() => 1,
                _ => ids.len(),
            };
            states = layer.apply(&states, rows);
        }
        Ok(states)
    }
}
