use super::*;
use crate::math::Block;

/// Gives the value at a column, from a random one between -1 and 1.
type Pattern = fn(usize, f32) -> f32;

/// Ordinary values, and the shapes that come closest to saturating or overflowing 16 bits.
const PATTERNS: [Pattern; 9] = [
    |_, noise| noise,
    |_, _| 0.0,
    |_, _| 1.0,
    |_, _| -1.0,
    |_, noise| 1.0 + noise / 50.0,
    |column, _| f32::from(column < 2),
    |column, _| f32::from(column % QUAD == 0 && column < 2 * QUAD),
    |column, _| if column % 2 == 0 { 1.0 } else { -1.0 },
    |column, noise| if column == 5 { 300.0 } else { noise },
];

fn matrix(rows: usize, seed: usize) -> Block {
    let mut block = Block::zeros(rows);
    for (row, values) in block.iter_mut().enumerate() {
        let noise = |column| ((seed + row * BLOCK + column) as f32).powi(2).sin();
        *values =
            std::array::from_fn(|column| PATTERNS[row % PATTERNS.len()](column, noise(column)));
    }
    block
}

fn product(kernel: Kernel, input: &Block, weights: &Block) -> Block {
    let mut out = Block::zeros(input.len());
    out.fill([1.0; BLOCK]);
    let weights = &WeightTile::new(weights);
    // SAFETY: the tests pass only kernels that this CPU can run.
    unsafe {
        kernel(Product {
            input: &Codes::new(input),
            weights,
            upcoming: weights,
            out: &mut out,
        })
    };
    out
}

fn norm(values: &[f32]) -> f32 {
    values.iter().map(|value| value * value).sum::<f32>().sqrt()
}

#[test]
fn every_kernel_agrees_with_the_portable_one() {
    for rows in 1..=19 {
        let (input, weights) = (matrix(rows, rows), matrix(BLOCK, 7 * rows));
        let expected = product(portable::KERNEL, &input, &weights);
        for kernel in kernels() {
            let found = product(kernel, &input, &weights);
            for (found, expected) in found.as_flattened().iter().zip(expected.as_flattened()) {
                assert!(
                    (found - expected).abs() <= 1e-6 * (1.0 + expected.abs()),
                    "{found} {expected}"
                );
            }
        }
    }
}

#[test]
fn the_product_is_close_to_the_exact_one() {
    let (input, weights) = (matrix(PATTERNS.len(), 1), matrix(BLOCK, 2));
    for (row, found) in input
        .iter()
        .zip(&*product(portable::KERNEL, &input, &weights))
    {
        for (column, found) in weights.iter().zip(found) {
            let exact = 1.0 + row.iter().zip(column).map(|(a, b)| a * b).sum::<f32>();
            assert!(
                (found - exact).abs() <= 0.04 * norm(row) * norm(column),
                "{found} {exact}"
            );
        }
    }
}
