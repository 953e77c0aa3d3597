//! Keeps each run's knowledge in memory from one stage to the next.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use admiralty_core::ContentHash;

use crate::data::knowledge::Knowledge;

/// A run that was dropped, or went on in another process, is forgotten after so many others.
const MOST_RUNS: usize = 64;

/// By the checkpoint that each is the knowledge of.
#[derive(Default)]
pub(crate) struct KnowledgeCache(Mutex<VecDeque<(ContentHash, Knowledge)>>);

impl KnowledgeCache {
    pub(crate) fn keep(&self, checkpoint: ContentHash, knowledge: Knowledge) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.push_front((checkpoint, knowledge));
        kept.truncate(MOST_RUNS);
    }

    pub(crate) fn take(&self, checkpoint: &ContentHash) -> Option<Knowledge> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let at = kept.iter().position(|(known, _)| known == checkpoint)?;
        kept.remove(at).map(|(_, knowledge)| knowledge)
    }
}
