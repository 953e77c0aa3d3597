//! The stream filters that `lopdf` lacks or gets wrong.

use pdf_extract::filters::png::{FilterType, decode_row};

/// How a filter's output was made easier to compress.
pub(super) struct Prediction {
    pub(super) predictor: usize,
    pub(super) colours: usize,
    pub(super) bits: usize,
    pub(super) columns: usize,
}

impl Prediction {
    pub(super) fn undo(&self, mut data: Vec<u8>) -> Vec<u8> {
        let pixel_bits = self.colours.saturating_mul(self.bits).max(1);
        let row_bytes = pixel_bits.saturating_mul(self.columns).div_ceil(8);
        if row_bytes == 0 || row_bytes > data.len() {
            return data;
        }
        let step = pixel_bits.div_ceil(8);
        match self.predictor {
            2 if self.bits == 8 => {
                for row in data.chunks_mut(row_bytes) {
                    decode_row(FilterType::Sub, step, &[], row);
                }
                data
            }
            10.. => png_rows(&mut data, row_bytes, step),
            _ => data,
        }
    }
}

fn png_rows(data: &mut [u8], row_bytes: usize, step: usize) -> Vec<u8> {
    let mut rows = Vec::with_capacity(data.len());
    let mut above = &*vec![0; row_bytes];
    for row in data.chunks_exact_mut(row_bytes + 1) {
        let (kind, row) = row.split_at_mut(1);
        match FilterType::try_from(kind[0]) {
            // `lopdf` halves only the byte above.
            Ok(FilterType::Avg) => {
                for at in 0..row_bytes {
                    let left = at.checked_sub(step).map_or(0, |left| row[left]);
                    row[at] = row[at].wrapping_add(left.midpoint(above[at]));
                }
            }
            Ok(kind) => decode_row(kind, step, above, row),
            Err(()) => break,
        }
        rows.extend_from_slice(row);
        above = row;
    }
    rows
}

/// Stops once the output is longer than `limit`.
pub(super) fn run_lengths(mut data: &[u8], limit: usize) -> Vec<u8> {
    let mut plain = Vec::new();
    while plain.len() <= limit
        && let Some(&length) = data.split_off_first()
    {
        let length = usize::from(length);
        match (length, data.first()) {
            (..=127, _) => plain.extend(data.split_off(..=length).unwrap_or_default()),
            (129.., Some(&byte)) => {
                plain.resize(plain.len() + 257 - length, byte);
                data = &data[1..];
            }
            _ => break,
        }
    }
    plain
}
