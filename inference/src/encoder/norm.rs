use crate::Result;
use crate::config::Config;
use crate::math::{BLOCK, Block, vectorized};
use crate::tensors::Tensors;

/// Gives each token's features zero mean and unit variance, then a learned gain and bias.
pub(super) struct LayerNorm {
    gain: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub(super) fn load(tensors: &Tensors, owner: &str, config: &Config) -> Result<Self> {
        let values =
            |part| tensors.values(&format!("{owner}.LayerNorm.{part}"), &[config.hidden_size]);
        Ok(Self {
            gain: values("weight")?,
            bias: values("bias")?,
            epsilon: config.layer_norm_eps,
        })
    }

    pub(super) fn apply(&self, states: &mut [Block]) {
        let (gains, biases) = (
            self.gain.as_chunks::<BLOCK>().0,
            self.bias.as_chunks::<BLOCK>().0,
        );
        vectorized(
            #[inline(always)]
            || {
                for row in 0..states[0].len() {
                    let mean = average(states, row, |value| value);
                    let variance = average(states, row, |value| (value - mean) * (value - mean));
                    let factor = (variance + self.epsilon).sqrt().recip();
                    for ((block, gain), bias) in states.iter_mut().zip(gains).zip(biases) {
                        let values = block[row];
                        let mut normalized = [0.0; BLOCK];
                        for at in 0..BLOCK {
                            normalized[at] = (values[at] - mean) * factor * gain[at] + bias[at];
                        }
                        block[row] = normalized;
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn average(states: &[Block], row: usize, term: impl Fn(f32) -> f32) -> f32 {
    const LANES: usize = 16;
    let mut sums = [0.0; LANES];
    for block in states {
        for chunk in block[row].as_chunks::<LANES>().0 {
            for (sum, value) in sums.iter_mut().zip(chunk) {
                *sum += term(*value);
            }
        }
    }
    sums.iter().sum::<f32>() / (states.len() * BLOCK) as f32
}
