//! BM25 over tantivy's postings, with MaxScore pruning (Turtle and Flood, 1995).
//!
//! Tantivy's own scorer counts deleted documents, and adds a document's terms in an order that
//! depends on its neighbours. Here a score depends only on what the corpus holds now, so that a
//! refreshed index ranks exactly as a new one does.

use std::collections::BTreeSet;

use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::{Postings, SegmentPostings};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocAddress, DocId, DocSet, Searcher, TERMINATED, Term};

// The textbook values.
const K1: f32 = 1.2;
const B: f32 = 0.75;

/// How many neighbouring entries are scored together.
const WINDOW: usize = 512;

pub(crate) struct Bm25 {
    searcher: Searcher,
    field: Field,
    /// One for each segment.
    lengths: Vec<FieldNormReader>,
    /// For each coded length, the frequency at which a term earns half its weight.
    half_points: [f32; 256],
}

/// A term's postings in one segment.
struct Cursor {
    postings: SegmentPostings,
    weight: f32,
    /// More than this term and all the commoner ones can add to a score.
    bound: f32,
}

impl Bm25 {
    pub(crate) fn new(searcher: Searcher, field: Field) -> tantivy::Result<Self> {
        let (mut lengths, mut total) = (Vec::new(), 0);
        for segment in searcher.segment_readers() {
            let length = segment.get_fieldnorms_reader(field)?;
            total += segment
                .doc_ids_alive()
                .map(|doc| u64::from(length.fieldnorm(doc)))
                .sum::<u64>();
            lengths.push(length);
        }
        let mean = total as f32 / searcher.num_docs() as f32;
        let half_points = std::array::from_fn(|code| {
            K1 * (1.0 - B + B * FieldNormReader::id_to_fieldnorm(code as u8) as f32 / mean)
        });
        Ok(Self {
            searcher,
            field,
            lengths,
            half_points,
        })
    }

    /// Offers each document that has any of `terms` and reaches the score that `offer` last returned.
    pub(crate) fn score(
        &self,
        terms: &BTreeSet<String>,
        mut offer: impl FnMut(DocAddress, f32) -> f32,
    ) -> tantivy::Result<()> {
        let mut threshold = 0.0;
        for (ordinal, mut cursors) in self.cursors(terms)?.into_iter().enumerate() {
            let (segment, lengths) = (
                &self.searcher.segment_readers()[ordinal],
                &self.lengths[ordinal],
            );
            let earned = |cursor: &Cursor, doc| {
                let frequency = cursor.postings.term_freq() as f32;
                cursor.weight * frequency
                    / (frequency + self.half_points[usize::from(lengths.fieldnorm_id(doc))])
            };
            let mut scores = [0.0; WINDOW];
            let mut matched = [0_u64; WINDOW / 64];
            loop {
                // A document that has only common terms cannot reach the threshold.
                let rare = cursors.partition_point(|cursor| cursor.bound >= threshold);
                let (rare, common) = cursors.split_at_mut(rare);
                let start = rare
                    .iter()
                    .map(|cursor| cursor.postings.doc())
                    .min()
                    .unwrap_or(TERMINATED);
                if start == TERMINATED {
                    break;
                }
                let end = TERMINATED.min(start + WINDOW as DocId);
                for cursor in rare {
                    let mut doc = cursor.postings.doc();
                    while doc < end {
                        let slot = (doc - start) as usize;
                        scores[slot] += earned(cursor, doc);
                        matched[slot / 64] |= 1 << (slot % 64);
                        doc = cursor.postings.advance();
                    }
                }
                for slot in drain_bits(&mut matched) {
                    let (doc, mut score) =
                        (start + slot as DocId, std::mem::take(&mut scores[slot]));
                    for cursor in &mut *common {
                        if score + cursor.bound < threshold {
                            break;
                        }
                        if cursor.postings.doc() <= doc && cursor.postings.seek(doc) == doc {
                            score += earned(cursor, doc);
                        }
                    }
                    if score >= threshold && !segment.is_deleted(doc) {
                        threshold = offer(DocAddress::new(ordinal as u32, doc), score);
                    }
                }
            }
        }
        Ok(())
    }

    /// For each segment, the terms that it has, rarest first.
    fn cursors(&self, terms: &BTreeSet<String>) -> tantivy::Result<Vec<Vec<Cursor>>> {
        let segments = self.searcher.segment_readers();
        let mut cursors = Vec::from_iter(segments.iter().map(|_| Vec::new()));
        for term in terms {
            let term = Term::from_field_text(self.field, term);
            let (mut found, mut having) = (Vec::new(), 0);
            for (segment, cursors) in segments.iter().zip(&mut cursors) {
                if let Some(postings) = segment
                    .inverted_index(self.field)?
                    .read_postings(&term, IndexRecordOption::WithFreqs)?
                {
                    having += segment.alive_bitset().map_or(postings.doc_freq(), |alive| {
                        postings.doc_freq_given_deletes(alive)
                    });
                    found.push((cursors, postings));
                }
            }
            let lacking = self.searcher.num_docs().saturating_sub(having.into());
            let weight = ((lacking as f32 + 0.5) / (having as f32 + 0.5)).ln_1p();
            found.into_iter().for_each(|(cursors, postings)| {
                cursors.push(Cursor {
                    postings,
                    weight,
                    bound: 0.0,
                })
            });
        }
        for cursors in &mut cursors {
            cursors.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            let mut bound = 0.0;
            for cursor in cursors.iter_mut().rev() {
                // A little over, so that rounding never prunes a tie.
                bound += cursor.weight * 1.001;
                cursor.bound = bound;
            }
        }
        Ok(cursors)
    }
}

/// Clears the set bits, and gives their positions in rising order.
fn drain_bits(words: &mut [u64]) -> impl Iterator<Item = usize> {
    words.iter_mut().enumerate().flat_map(|(number, word)| {
        std::iter::from_fn(move || {
            let bit = (*word != 0).then(|| word.trailing_zeros() as usize)?;
            *word &= *word - 1;
            Some(number * 64 + bit)
        })
    })
}
