//! The kernel for 64-bit Arm with the dot-product extension.

// Every method is one or two intrinsics under the contract stated on `Lanes`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use super::{Kernel, Lanes, Product};
use crate::math::quantize::QUAD;

pub(super) fn kernels() -> impl Iterator<Item = Kernel> {
    is_aarch64_feature_detected!("dotprod")
        .then_some(dotprod as Kernel)
        .into_iter()
}

#[target_feature(enable = "dotprod")]
unsafe fn dotprod(product: Product<'_>) {
    product.run::<Neon, 6, 4>();
}

/// Stands in for `vdotq_s32`, which stable Rust lacks.
#[inline]
#[target_feature(enable = "dotprod")]
unsafe fn sdot(mut sums: int32x4_t, left: int32x4_t, right: int32x4_t) -> int32x4_t {
    asm!(
        "sdot {sums:v}.4s, {left:v}.16b, {right:v}.16b",
        sums = inout(vreg) sums,
        left = in(vreg) left,
        right = in(vreg) right,
        options(pure, nomem, nostack, preserves_flags),
    );
    sums
}

#[derive(Clone, Copy)]
struct Neon(int32x4_t);

impl Lanes for Neon {
    const COUNT: usize = 4;

    #[inline(always)]
    unsafe fn start(_: &[[i16; 2]]) -> Self {
        Self(vdupq_n_s32(0))
    }

    #[inline(always)]
    unsafe fn load(quads: &[[u8; QUAD]]) -> Self {
        Self(vreinterpretq_s32_u8(vld1q_u8(quads.as_ptr().cast())))
    }

    #[inline(always)]
    unsafe fn splat(quad: [u8; QUAD]) -> Self {
        Self(vdupq_n_s32(i32::from_ne_bytes(quad)))
    }

    #[inline(always)]
    unsafe fn add_dot(self, activations: Self, weights: Self) -> Self {
        Self(sdot(self.0, activations.0, weights.0))
    }

    #[inline(always)]
    unsafe fn finish(self, activation_scale: f32, weight_scales: &[f32], out: &mut [f32]) {
        let scaled = vmulq_f32(vcvtq_f32_s32(self.0), vld1q_f32(weight_scales.as_ptr()));
        let total = vfmaq_n_f32(vld1q_f32(out.as_ptr()), scaled, activation_scale);
        vst1q_f32(out.as_mut_ptr(), total);
    }
}
