//! The 8-bit matrix product: one loop, over a few primitives for each instruction set.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod arm;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(test)]
mod tests;

use super::BLOCK;
use super::quantize::{Codes, QUAD, WeightTile};

/// Adds the product of the first `out.len()` rows of `input` and `weights` to `out`.
/// Meanwhile it draws `upcoming` into the cache, since weights are read from main memory.
pub(super) fn add_product(
    input: &Codes,
    weights: &WeightTile,
    upcoming: &WeightTile,
    out: &mut [[f32; BLOCK]],
) {
    let kernel = kernels().next().unwrap_or(portable::KERNEL);
    // SAFETY: `kernels` offers only what this CPU can run.
    unsafe {
        kernel(Product {
            input,
            weights,
            upcoming,
            out,
        })
    }
}

type Kernel = unsafe fn(Product<'_>);

/// The vector kernels that this CPU can run, fastest first.
fn kernels() -> impl Iterator<Item = Kernel> {
    cfg_select! {
        target_arch = "x86_64" => x86::kernels(),
        target_arch = "aarch64" => arm::kernels(),
        _ => std::iter::empty(),
    }
}

/// A vector with one lane of four bytes for each of `COUNT` outputs.
///
/// # Safety
/// The methods need the implementation's CPU features. Their slices hold at least `COUNT` items.
trait Lanes: Copy {
    const COUNT: usize;

    /// The sums to start from, which cancel the activations' zero point.
    unsafe fn start(half_sums: &[[i16; 2]]) -> Self;
    unsafe fn load(quads: &[[u8; QUAD]]) -> Self;
    unsafe fn splat(quad: [u8; QUAD]) -> Self;
    unsafe fn add_dot(self, activations: Self, weights: Self) -> Self;
    /// Adds each lane's sum, times both scales, to `out`.
    unsafe fn finish(self, activation_scale: f32, weight_scales: &[f32], out: &mut [f32]);

    #[inline(always)]
    unsafe fn prefetch(_address: *const u8) {}
}

struct Product<'a> {
    input: &'a Codes,
    weights: &'a WeightTile,
    upcoming: &'a WeightTile,
    out: &'a mut [[f32; BLOCK]],
}

impl Product<'_> {
    /// Keeps `ROWS` by `VECTORS` sums in registers.
    ///
    /// # Safety
    /// The CPU has the features that `L` needs.
    #[inline(always)]
    unsafe fn run<L: Lanes, const ROWS: usize, const VECTORS: usize>(mut self) {
        const { assert!(BLOCK.is_multiple_of(L::COUNT * VECTORS)) };
        const CACHE_LINE: usize = 64;
        let lines = size_of::<WeightTile>() / CACHE_LINE;
        let lines_a_tile = lines.div_ceil(self.out.len().div_ceil(ROWS).max(1));
        let mut upcoming = (0..lines).map(|line| {
            std::ptr::from_ref(self.upcoming)
                .cast::<u8>()
                .wrapping_add(line * CACHE_LINE)
        });

        let mut row = 0;
        while row < self.out.len() {
            // SAFETY: the caller vouches for the CPU.
            unsafe {
                for line in upcoming.by_ref().take(lines_a_tile) {
                    L::prefetch(line);
                }
                row += match self.out.len() - row {
                    left if left >= ROWS => self.add_rows::<L, ROWS, VECTORS>(row),
                    1 => self.add_rows::<L, 1, VECTORS>(row),
                    3 | 5 => self.add_rows::<L, 3, VECTORS>(row),
                    _ => self.add_rows::<L, 2, VECTORS>(row),
                };
            }
        }
    }

    /// Returns the number of rows done.
    #[inline(always)]
    unsafe fn add_rows<L: Lanes, const ROWS: usize, const VECTORS: usize>(
        &mut self,
        first: usize,
    ) -> usize {
        let codes = &self.input.rows[first..][..ROWS];
        let scales = &self.input.scales[first..][..ROWS];
        let out = &mut self.out[first..][..ROWS];
        let weights = self.weights;
        for group in 0..BLOCK / (L::COUNT * VECTORS) {
            let column = |vector: usize| (group * VECTORS + vector) * L::COUNT;
            // SAFETY: the caller vouches for the CPU, and `run` checks that the columns fit.
            unsafe {
                let mut starts = [L::splat([0; QUAD]); VECTORS];
                for (vector, start) in starts.iter_mut().enumerate() {
                    *start = L::start(&weights.half_sums[column(vector)..]);
                }
                let mut sums = [starts; ROWS];
                for (step, quads) in weights.codes.iter().enumerate() {
                    let mut loaded = starts;
                    for (vector, loaded) in loaded.iter_mut().enumerate() {
                        *loaded = L::load(&quads[column(vector)..]);
                    }
                    for (sums, codes) in sums.iter_mut().zip(codes) {
                        let activations = L::splat(codes.as_chunks().0[step]);
                        for (sum, loaded) in sums.iter_mut().zip(loaded) {
                            *sum = sum.add_dot(activations, loaded);
                        }
                    }
                }
                for row in 0..ROWS {
                    for (vector, sum) in sums[row].into_iter().enumerate() {
                        sum.finish(
                            scales[row],
                            &weights.scales[column(vector)..],
                            &mut out[row][column(vector)..],
                        );
                    }
                }
            }
        }
        ROWS
    }
}
