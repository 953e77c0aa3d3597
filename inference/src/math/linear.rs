//! A dense layer, in either precision.

use rayon::prelude::*;

use super::quantize::{Codes, WeightTile};
use super::{BLOCK, Block, STRIP, Strided, float, int8};

/// The number format of a model's dense layers. Everything else is always 32-bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// 8-bit weights and activations: several times as fast and as small, with slightly noisy logits.
    #[default]
    Int8,
    /// 32-bit floating point, which reproduces PyTorch.
    F32,
}

/// A block of activations, ready for layers of one precision.
pub(crate) enum Operand {
    Int8(Codes),
    F32(Block),
}

impl Operand {
    pub(crate) fn new(block: &Block, precision: Precision) -> Self {
        match precision {
            Precision::Int8 => Self::Int8(Codes::new(block)),
            Precision::F32 => Self::F32(Block::from_rows(block)),
        }
    }

    pub(crate) fn all(blocks: &[Block], precision: Precision) -> Vec<Self> {
        blocks
            .iter()
            .map(|block| Self::new(block, precision))
            .collect()
    }
}

pub(crate) struct Linear {
    blocks: Vec<OutputBlock>,
}

struct OutputBlock {
    bias: [f32; BLOCK],
    weights: Weights,
}

/// One tile for each block of inputs.
enum Weights {
    Int8(Vec<WeightTile>),
    /// A tile's rows are inputs.
    F32(Vec<Block>),
}

impl Linear {
    /// `read_weights` gives the weights of one output. Outputs are padded with zeros to whole blocks.
    pub(crate) fn new(
        inputs: usize,
        bias: &[f32],
        precision: Precision,
        read_weights: impl Fn(usize, &mut [f32]) + Sync,
    ) -> Self {
        let build = |(index, biases): (usize, &[f32])| {
            let tiles = Block::split(BLOCK, inputs, |output, row| {
                if output < biases.len() {
                    read_weights(index * BLOCK + output, row);
                }
            });
            let weights = match precision {
                Precision::Int8 => {
                    Weights::Int8(tiles.iter().map(|tile| WeightTile::new(tile)).collect())
                }
                Precision::F32 => Weights::F32(tiles.iter().map(transposed).collect()),
            };
            let mut bias = [0.0; BLOCK];
            bias[..biases.len()].copy_from_slice(biases);
            OutputBlock { bias, weights }
        };
        Self {
            blocks: bias.par_chunks(BLOCK).enumerate().map(build).collect(),
        }
    }

    /// Computes every block of outputs for the first `rows` rows, and passes each through `finish`.
    pub(crate) fn map_blocks<T: Send>(
        &self,
        input: &[Operand],
        rows: usize,
        finish: impl Fn(usize, Block) -> T + Sync,
    ) -> Vec<T> {
        (0..self.blocks.len())
            .into_par_iter()
            .with_max_len(1)
            .map(|index| finish(index, self.block(index, input, rows)))
            .collect()
    }

    /// Computes one block of outputs for the first `rows` rows.
    pub(crate) fn block(&self, index: usize, input: &[Operand], rows: usize) -> Block {
        let OutputBlock { bias, weights } = &self.blocks[index];
        let mut out = Block::zeros(rows);
        out.fill(*bias);
        for (at, operand) in input.iter().enumerate() {
            match (operand, weights) {
                (Operand::Int8(codes), Weights::Int8(tiles)) => {
                    let upcoming = tiles.get(at + 1).or_else(|| self.first_tile(index + 1));
                    int8::add_product(codes, &tiles[at], upcoming.unwrap_or(&tiles[at]), &mut out);
                }
                (Operand::F32(values), Weights::F32(tiles)) => {
                    for column in (0..BLOCK).step_by(STRIP) {
                        let out = Strided {
                            values: &mut out.as_flattened_mut()[column..],
                            stride: BLOCK,
                        };
                        float::add_product(
                            [rows, BLOCK],
                            values.columns_from(0),
                            tiles[at].columns_from(column),
                            out,
                        );
                    }
                }
                _ => unreachable!("a model prepares its operands in the precision of its layers"),
            }
        }
        out
    }

    fn first_tile(&self, index: usize) -> Option<&WeightTile> {
        match &self.blocks.get(index)?.weights {
            Weights::Int8(tiles) => tiles.first(),
            Weights::F32(_) => None,
        }
    }
}

fn transposed(tile: &Block) -> Block {
    let mut result = Block::zeros(BLOCK);
    for (input, row) in result.iter_mut().enumerate() {
        *row = std::array::from_fn(|output| tile[output][input]);
    }
    result
}
