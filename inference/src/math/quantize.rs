//! Rounds weights and activations to 8 bits, with a scale for every 64 values.
//!
//! Scales that local keep an outlier from blurring the rest of its row. They are also chosen so
//! that a CPU with no 8-bit dot product can add up a whole block in 16-bit lanes, at about twice the
//! speed of widening each product. Such a lane sums one *half* of a block: the first two of every
//! four values, or the last two. By Cauchy-Schwarz that sum is at most the product of the halves'
//! Euclidean norms, so bounding the norms rules out overflow for every input.

use super::{BLOCK, vectorized};

/// Integer dot-product instructions take this many bytes from each operand for one lane.
pub(super) const QUAD: usize = 4;

/// What is added to an activation's code: x86 multiplies unsigned bytes by signed ones.
pub(super) const ZERO_POINT: u8 = if cfg!(target_arch = "x86_64") { 128 } else { 0 };

const MAX_CODE: f32 = 127.0;

/// Rounding 32 values adds at most √32 / 2 to their norm, and (178 + 2.83)² < 2¹⁵.
const MAX_HALF_NORM: f32 = 178.0;

/// One block of activations.
pub(crate) struct Codes {
    pub(super) rows: Vec<[u8; BLOCK]>,
    pub(super) scales: Vec<f32>,
}

impl Codes {
    pub(super) fn new(values: &[[f32; BLOCK]]) -> Self {
        let mut rows = vec![[0; BLOCK]; values.len()];
        let mut scales = vec![0.0; values.len()];
        vectorized(
            #[inline(always)]
            || {
                for (values, scale) in values.iter().zip(&mut scales) {
                    *scale = least_scale(values);
                }
                for ((values, scale), row) in values.iter().zip(&scales).zip(&mut rows) {
                    round(values, *scale, ZERO_POINT, row);
                }
            },
        );
        Self { rows, scales }
    }
}

/// The weights from 64 inputs to 64 outputs, in the order in which the kernels read them.
#[repr(C, align(64))]
pub(super) struct WeightTile {
    /// Two's-complement codes, by quad of inputs and then by output.
    pub codes: [[[u8; QUAD]; BLOCK]; BLOCK / QUAD],
    /// For each output, the sums of its codes' two halves, with which to cancel [`ZERO_POINT`].
    pub half_sums: [[i16; 2]; BLOCK],
    pub scales: [f32; BLOCK],
}

impl WeightTile {
    /// Takes one row of `values` for each output.
    pub(super) fn new(values: &[[f32; BLOCK]]) -> Self {
        let mut tile = Self {
            codes: [[[0; QUAD]; BLOCK]; BLOCK / QUAD],
            half_sums: [[0; 2]; BLOCK],
            scales: [0.0; BLOCK],
        };
        let mut rows = [[0; BLOCK]; BLOCK];
        vectorized(
            #[inline(always)]
            || {
                for (values, scale) in values.iter().zip(&mut tile.scales) {
                    // AVX2 adds two neighbouring products with saturation, and 255 · 128 < 2¹⁵.
                    let pairs = values.as_chunks().0.iter().map(|[a, b]| a + b);
                    *scale = least_scale(values).max(largest_magnitude(pairs) / MAX_CODE);
                }
                for ((values, scale), row) in values.iter().zip(&tile.scales).zip(&mut rows) {
                    round(values, *scale, 0, row);
                }
                for (step, quads) in tile.codes.iter_mut().enumerate() {
                    for (quad, row) in quads.iter_mut().zip(&rows) {
                        *quad = row.as_chunks().0[step];
                    }
                }
                for quads in &tile.codes {
                    let pairs = quads.as_flattened().as_chunks().0;
                    for (sum, [a, b]) in tile.half_sums.as_flattened_mut().iter_mut().zip(pairs) {
                        *sum += i16::from(a.cast_signed()) + i16::from(b.cast_signed());
                    }
                }
            },
        );
        tile
    }
}

/// The finest scale at which every code fits a byte and both halves keep within their norm.
#[inline(always)]
fn least_scale(values: &[f32; BLOCK]) -> f32 {
    let mut squares = [0.0; 2 * QUAD];
    for chunk in values.as_chunks::<{ 2 * QUAD }>().0 {
        for (square, value) in squares.iter_mut().zip(chunk) {
            *square += value * value;
        }
    }
    let [a, b, c, d]: [f32; QUAD] =
        std::array::from_fn(|lane| squares[lane] + squares[lane + QUAD]);
    let half_norm = (a + b).max(c + d).sqrt();
    // The floor keeps the reciprocal finite, and the squares above clear of underflow.
    (largest_magnitude(values.iter().copied()) / MAX_CODE)
        .max(half_norm / MAX_HALF_NORM)
        .max(1e-15)
}

/// Compares bit patterns, which vectorises where a floating-point maximum does not.
#[inline(always)]
fn largest_magnitude(values: impl Iterator<Item = f32>) -> f32 {
    f32::from_bits(values.fold(0, |largest, value| largest.max(value.abs().to_bits())))
}

#[inline(always)]
fn round(values: &[f32; BLOCK], scale: f32, zero_point: u8, codes: &mut [u8; BLOCK]) {
    // Adding 1.5 · 2²³ leaves the nearest integer in the low bits of the mantissa.
    let shift = 12_582_912.0 + f32::from(zero_point);
    let factor = scale.recip();
    for (code, value) in codes.iter_mut().zip(values) {
        *code = (value * factor + shift).to_bits() as u8;
    }
}
