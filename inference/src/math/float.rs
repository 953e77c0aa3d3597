//! The f32 matrix product, a narrow strip of columns at a time.
//!
//! Attention multiplies thousands of small matrices, and needs only a diagonal band of some. A
//! general routine would spend as long on packing them as on the arithmetic.

use std::array::from_fn;

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

/// The number of columns that [`add_product`] computes.
pub(crate) const STRIP: usize = 16;

/// With two vectors a row, six rows of sums and their operands just fit AVX2's registers.
const TILE_ROWS: usize = 6;

/// A matrix whose rows start `stride` values apart.
#[derive(Clone, Copy)]
pub(crate) struct Strided<T> {
    pub values: T,
    pub stride: usize,
}

/// Adds `left` (`rows` by `depth`) times `right` (`depth` by [`STRIP`]) to `out`.
pub(crate) fn add_product(
    [rows, depth]: [usize; 2],
    left: Strided<&[f32]>,
    right: Strided<&[f32]>,
    out: Strided<&mut [f32]>,
) {
    Product {
        rows,
        depth,
        left,
        right,
        out,
    }
    .dispatch();
}

struct Product<'a> {
    rows: usize,
    depth: usize,
    left: Strided<&'a [f32]>,
    right: Strided<&'a [f32]>,
    out: Strided<&'a mut [f32]>,
}

impl SimdOp for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(mut self, isa: I) {
        match isa.f32().len() {
            16 => self.add_rows::<I, 1>(isa),
            8 => self.add_rows::<I, 2>(isa),
            _ => self.add_rows::<I, 4>(isa),
        }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn add_rows<I: Isa, const VECTORS: usize>(&mut self, isa: I) {
        let mut row = 0;
        while row < self.rows {
            row += match self.rows - row {
                1 => self.add_tile::<I, 1, VECTORS>(isa, row),
                2 | 3 => self.add_tile::<I, 2, VECTORS>(isa, row),
                4 | 5 | 8 => self.add_tile::<I, 4, VECTORS>(isa, row),
                _ => self.add_tile::<I, TILE_ROWS, VECTORS>(isa, row),
            };
        }
    }

    /// Returns the number of rows done.
    #[inline(always)]
    fn add_tile<I: Isa, const ROWS: usize, const VECTORS: usize>(
        &mut self,
        isa: I,
        first: usize,
    ) -> usize {
        let ops = isa.f32();
        let Self {
            depth,
            left,
            right,
            out,
            ..
        } = self;
        let depth = *depth;
        let left: [&[f32]; ROWS] = from_fn(
            #[inline(always)]
            |row| &left.values[(first + row) * left.stride..][..depth],
        );
        let mut sums = [[ops.zero(); VECTORS]; ROWS];
        for step in 0..depth {
            let columns = ops.load_many::<VECTORS>(&right.values[step * right.stride..][..STRIP]);
            for (sums, row) in sums.iter_mut().zip(left) {
                let factor = ops.splat(row[step]);
                for (sum, column) in sums.iter_mut().zip(columns) {
                    *sum = ops.mul_add(factor, column, *sum);
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            let out = &mut out.values[(first + row) * out.stride..][..STRIP];
            for (out, sum) in out.chunks_exact_mut(ops.len()).zip(sums) {
                ops.store(ops.add(ops.load(out), sum), out);
            }
        }
        ROWS
    }
}
