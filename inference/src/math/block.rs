use std::ops::{Deref, DerefMut};

use super::Strided;

/// The number of features in a [`Block`].
pub(crate) const BLOCK: usize = 64;

const CACHE_LINE: usize = 64;

/// Numbers that start on a cache line, so that no vector load straddles two.
pub(crate) struct Floats {
    storage: Vec<f32>,
    start: usize,
}

impl Floats {
    pub(crate) fn zeros(length: usize) -> Self {
        let mut storage = vec![0.0; length + CACHE_LINE / size_of::<f32>()];
        let start = storage.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<f32>();
        storage.truncate(start + length);
        Self { storage, start }
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.storage[self.start..]
    }
}

impl DerefMut for Floats {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.start..]
    }
}

/// 64 adjacent columns of a matrix, row by row.
pub(crate) struct Block(Floats);

impl Block {
    pub(crate) fn zeros(rows: usize) -> Self {
        Self(Floats::zeros(rows * BLOCK))
    }

    /// Cuts a matrix into blocks. `read_row` fills in one whole row, which starts as zeros.
    pub(crate) fn split(
        rows: usize,
        columns: usize,
        mut read_row: impl FnMut(usize, &mut [f32]),
    ) -> Vec<Self> {
        let mut blocks: Vec<_> = (0..columns / BLOCK).map(|_| Self::zeros(rows)).collect();
        let mut values = vec![0.0; columns];
        for row in 0..rows {
            values.fill(0.0);
            read_row(row, &mut values);
            for (block, part) in blocks.iter_mut().zip(values.as_chunks().0) {
                block[row] = *part;
            }
        }
        blocks
    }

    pub(crate) fn from_rows(rows: &[[f32; BLOCK]]) -> Self {
        let mut block = Self::zeros(rows.len());
        block.copy_from_slice(rows);
        block
    }

    pub(crate) fn columns_from(&self, column: usize) -> Strided<&[f32]> {
        Strided {
            values: &self.0[column..],
            stride: BLOCK,
        }
    }
}

impl Deref for Block {
    type Target = [[f32; BLOCK]];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.0.as_chunks().0
    }
}

impl DerefMut for Block {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0.as_chunks_mut().0
    }
}
