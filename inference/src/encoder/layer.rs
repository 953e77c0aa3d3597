use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::attention::Attention;
use super::norm::LayerNorm;
use super::relative::RelativePositions;
use crate::Result;
use crate::config::Config;
use crate::math::{Block, Linear, Operand, Precision};
use crate::tensors::Tensors;

/// Self-attention, then a feed-forward network.
pub(super) struct Layer {
    attention: Attention,
    attention_output: Residual,
    expansion: Linear,
    output: Residual,
    precision: Precision,
}

impl Layer {
    pub(super) fn load(
        tensors: &Tensors,
        name: &str,
        config: &Config,
        relative: Option<&RelativePositions>,
        precision: Precision,
    ) -> Result<Self> {
        let (hidden, expanded) = (config.hidden_size, config.intermediate_size);
        let residual = |part: &str, inputs| -> Result<_> {
            let owner = format!("{name}.{part}");
            Ok(Residual {
                dense: tensors.linear(&format!("{owner}.dense"), [hidden, inputs], precision)?,
                norm: LayerNorm::load(tensors, &owner, config)?,
            })
        };
        Ok(Self {
            attention: Attention::load(
                tensors,
                &format!("{name}.attention.self"),
                config,
                relative,
                precision,
            )?,
            attention_output: residual("attention.output", hidden)?,
            expansion: tensors.linear(
                &format!("{name}.intermediate.dense"),
                [expanded, hidden],
                precision,
            )?,
            output: residual("output", expanded)?,
            precision,
        })
    }

    /// Returns the next states of the first `rows` tokens.
    pub(super) fn apply(&self, states: &[Block], rows: usize) -> Vec<Block> {
        let context = self.attention.apply(states, rows);
        let states = self.attention_output.apply(&context, states, rows);
        let input = Operand::all(&states, self.precision);
        let expanded = self.expansion.map_blocks(&input, rows, |_, mut block| {
            Gelu {}.map_mut(block.as_flattened_mut());
            Operand::new(&block, self.precision)
        });
        self.output.apply(&expanded, &states, rows)
    }
}

/// A dense layer whose output is added to the earlier states and normalised.
struct Residual {
    dense: Linear,
    norm: LayerNorm,
}

impl Residual {
    fn apply(&self, input: &[Operand], earlier: &[Block], rows: usize) -> Vec<Block> {
        let mut states = self.dense.map_blocks(input, rows, |index, mut block| {
            for (sum, value) in block
                .as_flattened_mut()
                .iter_mut()
                .zip(earlier[index].as_flattened())
            {
                *sum += value;
            }
            block
        });
        self.norm.apply(&mut states);
        states
    }
}
