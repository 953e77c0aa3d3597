//! DeBERTa's disentangled attention, which scores tokens against the distance between them.

use std::ops::Range;
use std::sync::Arc;

use super::head::{Head, Strips};
use super::norm::LayerNorm;
use crate::Result;
use crate::config::Config;
use crate::math::{Block, Floats, Linear, Operand, Precision, STRIP, Strided};
use crate::tensors::Tensors;

/// The embeddings of distances, which all layers share.
pub(super) struct RelativePositions {
    embeddings: Vec<Operand>,
    rows: usize,
    buckets: Arc<[usize]>,
}

impl RelativePositions {
    pub(super) fn load(
        tensors: &Tensors,
        name: &str,
        config: &Config,
        precision: Precision,
    ) -> Result<Self> {
        let (rows, width) = (2 * config.position_buckets, config.hidden_size);
        let table = tensors.get(&format!("{name}.rel_embeddings.weight"), &[rows, width])?;
        let mut blocks = Block::split(rows, width, |row, values| table.read(row * width, values));
        LayerNorm::load(tensors, name, config)?.apply(&mut blocks);
        let reach = config.max_tokens() as isize - 1;
        let buckets = (-reach..=reach)
            .map(|distance| bucket(distance, config.position_buckets, reach))
            .collect();
        Ok(Self {
            embeddings: Operand::all(&blocks, precision),
            rows,
            buckets,
        })
    }

    /// Projects the embeddings once for a layer, since they do not depend on the input.
    pub(super) fn project(&self, query: &Linear, key: &Linear, scale: f32) -> PositionScores {
        let project = |linear: &Linear, scale: f32| {
            linear.map_blocks(&self.embeddings, self.rows, |_, mut block| {
                block
                    .as_flattened_mut()
                    .iter_mut()
                    .for_each(|value| *value *= scale);
                Strips::transpose(&block)
            })
        };
        PositionScores {
            as_queries: project(query, scale),
            as_keys: project(key, 1.0),
            buckets: Arc::clone(&self.buckets),
        }
    }
}

/// The embedding for a query that stands `distance` tokens after its key. Near distances have one
/// each, and far ones share them on a logarithmic scale.
fn bucket(distance: isize, buckets: usize, reach: isize) -> usize {
    let near = (buckets / 2) as f32;
    let mut magnitude = distance.abs() as f32;
    if magnitude > near {
        magnitude =
            near + ((magnitude / near).ln() / (reach as f32 / near).ln() * (near - 1.0)).ceil();
    }
    (buckets.saturating_add_signed(distance.signum() * magnitude as isize)).min(2 * buckets - 1)
}

/// One layer's projections of the distance embeddings, by block of features.
pub(super) struct PositionScores {
    as_queries: Vec<Strips>,
    as_keys: Vec<Strips>,
    /// The embedding for each distance, in rising order, with distance zero in the middle.
    buckets: Arc<[usize]>,
}

impl PositionScores {
    pub(super) fn add_to(&self, scores: &mut Strided<Floats>, head: &Head<'_>) {
        let (queries, keys) = (head.queries.len(), head.keys.len());
        // Query `q` and key `k` use the embedding `buckets[q + last_key - k]`.
        let (middle, last_key) = (self.buckets.len() / 2, keys - 1);
        let buckets = &self.buckets[middle - last_key..middle + queries];
        let used = buckets[0] / STRIP * STRIP..buckets[buckets.len() - 1] + 1;

        // A token meets only half of the distances, so each strip is needed for a band of rows.
        let places = |strip: Range<usize>| {
            [strip.start, strip.end].map(|bound| buckets.partition_point(|&bucket| bucket < bound))
        };
        let by_query = self.as_keys[head.block].multiply(
            head.queries,
            &head.features,
            used.clone(),
            |strip| {
                let [first, end] = places(strip);
                first.saturating_sub(last_key)..end.min(queries)
            },
        );
        let by_key = self.as_queries[head.block].multiply(
            head.keys,
            &head.features,
            used.clone(),
            |strip| {
                let [first, end] = places(strip);
                keys.saturating_sub(end)..(queries + last_key - first).min(keys)
            },
        );

        let rows = scores
            .values
            .chunks_exact_mut(scores.stride)
            .zip(by_query.values.chunks_exact(by_query.stride));
        for (query, (scores, query_terms)) in rows.enumerate() {
            let buckets = buckets[query..query + keys].iter().rev();
            for ((score, bucket), key_terms) in scores
                .iter_mut()
                .zip(buckets)
                .zip(by_key.values.chunks_exact(by_key.stride))
            {
                let column = bucket - used.start;
                *score += query_terms[column] + key_terms[column];
            }
        }
    }
}
