//! One attention head's queries and keys, and the products between them.

use std::ops::Range;

use crate::math::{BLOCK, Block, Floats, STRIP, Strided, add_product};

/// One head's share of a block of queries and keys.
pub(super) struct Head<'a> {
    pub queries: &'a Block,
    pub keys: &'a Block,
    pub block: usize,
    pub features: Range<usize>,
}

/// A block transposed, so that its rows are columns, and cut into strips for [`add_product`].
pub(super) struct Strips(Floats);

impl Strips {
    pub(super) fn transpose(block: &Block) -> Self {
        let mut values = Floats::zeros(block.len().next_multiple_of(STRIP) * BLOCK);
        let strips = values.as_chunks_mut::<STRIP>().0.as_chunks_mut::<BLOCK>().0;
        for (strip, rows) in strips.iter_mut().zip(block.chunks(STRIP)) {
            for (column, row) in (0..STRIP).zip(rows) {
                for (feature, value) in strip.iter_mut().zip(row) {
                    feature[column] = *value;
                }
            }
        }
        Self(values)
    }

    /// Takes the dot products, over `features`, of the rows of `left` with the given `columns`,
    /// which begin at the start of a strip. For each strip, only the `needed_rows` are computed.
    pub(super) fn multiply(
        &self,
        left: &Block,
        features: &Range<usize>,
        columns: Range<usize>,
        needed_rows: impl Fn(Range<usize>) -> Range<usize>,
    ) -> Strided<Floats> {
        // An odd number of cache lines a row spreads a column over all the cache's sets.
        let stride = (columns.len().div_ceil(STRIP) | 1) * STRIP;
        let mut values = Floats::zeros(left.len() * stride);
        for column in columns.clone().step_by(STRIP) {
            let rows = needed_rows(column..column + STRIP);
            if rows.is_empty() {
                continue;
            }
            add_product(
                [rows.len(), features.len()],
                Strided {
                    values: &left[rows.start..].as_flattened()[features.start..],
                    stride: BLOCK,
                },
                Strided {
                    values: &self.0[column * BLOCK + features.start * STRIP..],
                    stride: STRIP,
                },
                Strided {
                    values: &mut values[rows.start * stride + column - columns.start..],
                    stride,
                },
            );
        }
        Strided { values, stride }
    }
}
