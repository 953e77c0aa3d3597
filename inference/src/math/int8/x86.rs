//! Kernels for AVX2, AVX-VNNI and AVX-512 VNNI.

// Every method is one or two intrinsics under the contract stated on `Lanes`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;

use super::{Kernel, Lanes, Product};
use crate::math::quantize::{QUAD, ZERO_POINT};

const MINUS_ZERO_POINT: i16 = -(ZERO_POINT as i16);

pub(super) fn kernels() -> impl Iterator<Item = Kernel> {
    let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    let has_avx512 = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni");
    let kernels: [(bool, Kernel); 3] = [
        (has_avx512, avx512_vnni),
        (has_avx2 && is_x86_feature_detected!("avxvnni"), avx_vnni),
        (has_avx2, avx2),
    ];
    kernels
        .into_iter()
        .filter_map(|(usable, kernel)| usable.then_some(kernel))
}

#[target_feature(enable = "avx512bw,avx512vnni")]
unsafe fn avx512_vnni(product: Product<'_>) {
    product.run::<Zmm, 6, 4>();
}

#[target_feature(enable = "avx2,fma,avxvnni")]
unsafe fn avx_vnni(product: Product<'_>) {
    product.run::<Ymm<true>, 6, 2>();
}

#[target_feature(enable = "avx2,fma")]
unsafe fn avx2(product: Product<'_>) {
    product.run::<Ymm<false>, 6, 2>();
}

/// Without `VNNI`, a lane is two 16-bit sums. They may wrap on the way, but the quantiser has made
/// sure that they end in range.
#[derive(Clone, Copy)]
struct Ymm<const VNNI: bool>(__m256i);

impl<const VNNI: bool> Lanes for Ymm<VNNI> {
    const COUNT: usize = 8;

    #[inline(always)]
    unsafe fn start(half_sums: &[[i16; 2]]) -> Self {
        let sums = _mm256_loadu_si256(half_sums.as_ptr().cast());
        let factor = _mm256_set1_epi16(MINUS_ZERO_POINT);
        Self(if VNNI {
            _mm256_madd_epi16(sums, factor)
        } else {
            _mm256_mullo_epi16(sums, factor)
        })
    }

    #[inline(always)]
    unsafe fn load(quads: &[[u8; QUAD]]) -> Self {
        Self(_mm256_loadu_si256(quads.as_ptr().cast()))
    }

    #[inline(always)]
    unsafe fn splat(quad: [u8; QUAD]) -> Self {
        Self(_mm256_set1_epi32(i32::from_ne_bytes(quad)))
    }

    #[inline(always)]
    unsafe fn add_dot(self, activations: Self, weights: Self) -> Self {
        Self(if VNNI {
            _mm256_dpbusd_avx_epi32(self.0, activations.0, weights.0)
        } else {
            _mm256_add_epi16(self.0, _mm256_maddubs_epi16(activations.0, weights.0))
        })
    }

    #[inline(always)]
    unsafe fn finish(self, activation_scale: f32, weight_scales: &[f32], out: &mut [f32]) {
        let sums = if VNNI {
            self.0
        } else {
            _mm256_madd_epi16(self.0, _mm256_set1_epi16(1))
        };
        let scaled = _mm256_mul_ps(
            _mm256_cvtepi32_ps(sums),
            _mm256_loadu_ps(weight_scales.as_ptr()),
        );
        let total = _mm256_fmadd_ps(
            scaled,
            _mm256_set1_ps(activation_scale),
            _mm256_loadu_ps(out.as_ptr()),
        );
        _mm256_storeu_ps(out.as_mut_ptr(), total);
    }

    #[inline(always)]
    unsafe fn prefetch(address: *const u8) {
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
}

#[derive(Clone, Copy)]
struct Zmm(__m512i);

impl Lanes for Zmm {
    const COUNT: usize = 16;

    #[inline(always)]
    unsafe fn start(half_sums: &[[i16; 2]]) -> Self {
        let sums = _mm512_loadu_si512(half_sums.as_ptr().cast());
        Self(_mm512_madd_epi16(sums, _mm512_set1_epi16(MINUS_ZERO_POINT)))
    }

    #[inline(always)]
    unsafe fn load(quads: &[[u8; QUAD]]) -> Self {
        Self(_mm512_loadu_si512(quads.as_ptr().cast()))
    }

    #[inline(always)]
    unsafe fn splat(quad: [u8; QUAD]) -> Self {
        Self(_mm512_set1_epi32(i32::from_ne_bytes(quad)))
    }

    #[inline(always)]
    unsafe fn add_dot(self, activations: Self, weights: Self) -> Self {
        Self(_mm512_dpbusd_epi32(self.0, activations.0, weights.0))
    }

    #[inline(always)]
    unsafe fn finish(self, activation_scale: f32, weight_scales: &[f32], out: &mut [f32]) {
        let scaled = _mm512_mul_ps(
            _mm512_cvtepi32_ps(self.0),
            _mm512_loadu_ps(weight_scales.as_ptr()),
        );
        let total = _mm512_fmadd_ps(
            scaled,
            _mm512_set1_ps(activation_scale),
            _mm512_loadu_ps(out.as_ptr()),
        );
        _mm512_storeu_ps(out.as_mut_ptr(), total);
    }

    #[inline(always)]
    unsafe fn prefetch(address: *const u8) {
        Ymm::<true>::prefetch(address);
    }
}
