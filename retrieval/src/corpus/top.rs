use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use tantivy::DocAddress;

/// The most passages that a search names in one document.
const MATCHES_PER_DOCUMENT: usize = 48;

/// Where a document stands in its corpus. Unlike its address, this is the same in every index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    /// The file's rank by name.
    pub(super) file: usize,
    pub(super) line: u64,
}

/// A document that a search found.
#[derive(Clone)]
pub(super) struct Ranked {
    pub(super) place: Place,
    /// That of any of its passages.
    pub(super) address: DocAddress,
    /// The first bytes of its best passages, the best first.
    pub(super) matches: Vec<usize>,
}

/// The better sorts first. Scores are positive, and so sort as their bits do.
type Score = Reverse<u32>;

/// The documents with the best passages so far. Of two with one score, the earlier in the corpus is better.
pub(super) struct Top {
    limit: usize,
    /// Each by the score of its best passage.
    leaders: BTreeSet<(Score, Place)>,
    passages: HashMap<Place, (DocAddress, BTreeSet<(Score, usize)>)>,
}

impl Top {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            limit,
            leaders: BTreeSet::new(),
            passages: HashMap::new(),
        }
    }

    /// Offers the passage at `address`, which starts at this byte of the document at `place`.
    pub(super) fn offer(&mut self, score: f32, place: Place, address: DocAddress, start: usize) {
        let score = Reverse(score.to_bits());
        let (_, passages) = self
            .passages
            .entry(place)
            .or_insert((address, BTreeSet::new()));
        let best = passages.first().map(|&(best, _)| best);
        passages.insert((score, start));
        if passages.len() > MATCHES_PER_DOCUMENT {
            passages.pop_last();
        }
        if best.is_none_or(|best| score < best) {
            best.map(|best| self.leaders.remove(&(best, place)));
            self.leaders.insert((score, place));
        }
        if self.leaders.len() > self.limit {
            self.leaders.pop_last();
        }
    }

    /// The score below which an offer is in vain.
    pub(super) fn threshold(&self) -> f32 {
        match self.leaders.last() {
            _ if self.leaders.len() < self.limit => 0.0,
            Some((Reverse(worst), _)) => f32::from_bits(*worst),
            None => f32::INFINITY,
        }
    }

    pub(super) fn into_ranking(mut self) -> Vec<Ranked> {
        // Whether a worse passage was offered depends on the order of the index.
        let least = Reverse(self.threshold().to_bits());
        let ranked = self.leaders.iter().filter_map(|&(_, place)| {
            let (address, passages) = self.passages.remove(&place)?;
            let matches = passages
                .into_iter()
                .take_while(|&(score, _)| score <= least);
            Some(Ranked {
                place,
                address,
                matches: matches.map(|(_, start)| start).collect(),
            })
        });
        ranked.collect()
    }
}
