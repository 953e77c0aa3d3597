//! The kernel for CPUs that have no other, and the one that the others are tested against.

use super::{Kernel, Lanes};
use crate::math::quantize::{QUAD, ZERO_POINT};

pub(super) const KERNEL: Kernel = |product| {
    // SAFETY: `Scalar` needs no CPU features.
    unsafe { product.run::<Scalar, 2, 16>() }
};

#[derive(Clone, Copy)]
struct Scalar(i32);

impl Lanes for Scalar {
    const COUNT: usize = 1;

    #[inline(always)]
    unsafe fn start(_: &[[i16; 2]]) -> Self {
        Self(0)
    }

    #[inline(always)]
    unsafe fn load(quads: &[[u8; QUAD]]) -> Self {
        Self(i32::from_ne_bytes(quads[0]))
    }

    #[inline(always)]
    unsafe fn splat(quad: [u8; QUAD]) -> Self {
        Self(i32::from_ne_bytes(
            quad.map(|code| code.wrapping_sub(ZERO_POINT)),
        ))
    }

    #[inline(always)]
    unsafe fn add_dot(self, activations: Self, weights: Self) -> Self {
        let code = |lanes: Self, index: usize| i32::from((lanes.0 >> (8 * index)) as i8);
        Self((0..QUAD).fold(self.0, |sum, index| {
            sum + code(activations, index) * code(weights, index)
        }))
    }

    #[inline(always)]
    unsafe fn finish(self, activation_scale: f32, weight_scales: &[f32], out: &mut [f32]) {
        out[0] += self.0 as f32 * weight_scales[0] * activation_scale;
    }
}
