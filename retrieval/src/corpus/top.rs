use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tantivy::DocAddress;

/// Where a document stands in its corpus. Unlike its address, this is the same in every index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    /// The file's rank by name.
    pub(super) file: usize,
    pub(super) line: u64,
}

/// The best documents so far. Of two with one score, the earlier in the corpus is better.
pub(super) struct Top {
    limit: usize,
    /// The worst is on top. Scores are positive, and so sort as their bits do.
    kept: BinaryHeap<(Reverse<u32>, Place, DocAddress)>,
}

impl Top {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            limit,
            kept: BinaryHeap::new(),
        }
    }

    pub(super) fn offer(&mut self, score: f32, place: Place, address: DocAddress) {
        self.kept.push((Reverse(score.to_bits()), place, address));
        if self.kept.len() > self.limit {
            self.kept.pop();
        }
    }

    /// The score below which an offer is in vain.
    pub(super) fn threshold(&self) -> f32 {
        match self.kept.peek() {
            _ if self.kept.len() < self.limit => 0.0,
            Some((Reverse(worst), ..)) => f32::from_bits(*worst),
            None => f32::INFINITY,
        }
    }

    pub(super) fn into_ranking(self) -> Vec<DocAddress> {
        self.kept
            .into_sorted_vec()
            .into_iter()
            .map(|(.., address)| address)
            .collect()
    }
}
