//! Finds texts that repeat other texts, through the runs of words that they share.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use unicode_segmentation::UnicodeSegmentation;

use super::Work;

/// Words in a run. Each Chinese character counts as a word.
const RUN_WORDS: usize = 4;
/// A text is a copy when this share of its runs stands in one other text.
const COPIED_SHARE: f64 = 0.6;
/// Two short texts on one fact share a few runs by chance, so they must be equal to be copies.
const FEWEST_RUNS: usize = 12;
/// A run lists only its most senior holders, so that boilerplate costs no more than other text.
const HOLDERS_PER_RUN: usize = 8;

/// For each of `works`, which come most senior first, the work that it repeats.
///
/// An excerpt repeats the whole text whichever is senior. A long text that quotes a short one
/// repeats nothing.
pub(super) fn find(works: &[Work<'_>]) -> Vec<Option<usize>> {
    if works.len() < 2 {
        return vec![None; works.len()];
    }
    let runs: Vec<_> = works.iter().map(|work| runs(work.text)).collect();
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
    for (at, own) in runs.iter().enumerate() {
        for &run in own {
            let listed = holders.entry(run).or_default();
            if listed.len() < HOLDERS_PER_RUN {
                listed.push(at);
            }
        }
    }
    let is_copy = |at: usize, shared: usize| shared as f64 >= COPIED_SHARE * runs[at].len() as f64;
    runs.iter()
        .enumerate()
        .map(|(at, own)| {
            let mut shared = BTreeMap::new();
            for &other in own
                .iter()
                .flat_map(|run| &holders[run])
                .filter(|&&other| other != at)
            {
                *shared.entry(other).or_insert(0) += 1;
            }
            shared
                .into_iter()
                .filter(|&(other, count)| {
                    is_copy(at, count) && (other < at || !is_copy(other, count))
                })
                .find(|&(other, _)| own.len() >= FEWEST_RUNS || *own == runs[other])
                .map(|(other, _)| other)
        })
        .collect()
}

/// The distinct runs of words in `text`, hashed and sorted.
fn runs(text: &str) -> Vec<u64> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.unicode_words().collect();
    let mut runs: Vec<_> = words
        .windows(words.len().clamp(1, RUN_WORDS))
        .map(|run| hasher.hash_one(run))
        .collect();
    runs.sort_unstable();
    runs.dedup();
    runs
}
