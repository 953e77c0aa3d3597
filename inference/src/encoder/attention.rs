//! Multi-head self-attention.

use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use super::head::{Head, Strips};
use super::relative::{PositionScores, RelativePositions};
use crate::Result;
use crate::config::Config;
use crate::math::{BLOCK, Block, Floats, Linear, Operand, Precision, STRIP, Strided, add_product};
use crate::tensors::Tensors;

pub(super) struct Attention {
    query: Linear,
    key: Linear,
    value: Linear,
    positions: Option<PositionScores>,
    head_size: usize,
    scale: f32,
    precision: Precision,
}

impl Attention {
    pub(super) fn load(
        tensors: &Tensors,
        name: &str,
        config: &Config,
        relative: Option<&RelativePositions>,
        precision: Precision,
    ) -> Result<Self> {
        // DeBERTa's score has three terms: content with content, and each content with position.
        let (suffix, terms) = if relative.is_some() {
            ("_proj", 3)
        } else {
            ("", 1)
        };
        let linear = |part| {
            tensors.linear(
                &format!("{name}.{part}{suffix}"),
                [config.hidden_size; 2],
                precision,
            )
        };
        let (query, key, value) = (linear("query")?, linear("key")?, linear("value")?);
        let head_size = config.head_size();
        let scale = ((terms * head_size) as f32).sqrt().recip();
        let positions = relative.map(|relative| relative.project(&query, &key, scale));
        Ok(Self {
            query,
            key,
            value,
            positions,
            head_size,
            scale,
            precision,
        })
    }

    /// Returns what each of the first `rows` tokens gathers from all tokens.
    pub(super) fn apply(&self, states: &[Block], rows: usize) -> Vec<Operand> {
        let tokens = states[0].len();
        let input = Operand::all(states, self.precision);
        self.query.map_blocks(&input, rows, |block, mut queries| {
            queries
                .as_flattened_mut()
                .iter_mut()
                .for_each(|value| *value *= self.scale);
            let keys = self.key.block(block, &input, tokens);
            let values = self.value.block(block, &input, tokens);
            let key_strips = Strips::transpose(&keys);
            let mut context = Block::zeros(rows);
            for start in (0..BLOCK).step_by(self.head_size) {
                let head = Head {
                    queries: &queries,
                    keys: &keys,
                    block,
                    features: start..start + self.head_size,
                };
                let weights = self.weights(&head, &key_strips);
                for column in head.features.step_by(STRIP) {
                    let weights = Strided {
                        values: &weights.values[..],
                        stride: weights.stride,
                    };
                    let out = Strided {
                        values: &mut context.as_flattened_mut()[column..],
                        stride: BLOCK,
                    };
                    add_product([rows, tokens], weights, values.columns_from(column), out);
                }
            }
            Operand::new(&context, self.precision)
        })
    }

    /// The share of its attention that each query gives to each key.
    fn weights(&self, head: &Head<'_>, key_strips: &Strips) -> Strided<Floats> {
        let (rows, tokens) = (head.queries.len(), head.keys.len());
        let mut scores = key_strips.multiply(head.queries, &head.features, 0..tokens, |_| 0..rows);
        if let Some(positions) = &self.positions {
            positions.add_to(&mut scores, head);
        }
        for row in scores.values.chunks_exact_mut(scores.stride) {
            Softmax::new_mut(&mut row[..tokens]).dispatch();
        }
        scores
    }
}
