//! A source's text as the steps read it: whole if it is short, and else a few passages at a time.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use admiralty_core::snapshot::{Cache, Hashes, Snapshot};
use admiralty_core::{BlobStore, ContentHash, PortError, Source};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use crate::language::abbreviations::Abbreviations;
use crate::language::boilerplate::{back_matter, own_words};
use crate::language::terms::Terms;

/// The passages that searches matched in each long source, by their first bytes, the best first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Matches(BTreeMap<ContentHash, Vec<usize>>);

impl Matches {
    /// Adds `starts` after those that the source has.
    pub(crate) fn add(&mut self, source: &Source, starts: &[usize]) {
        for start in starts {
            let known = self.0.entry(source.snapshot).or_default();
            known.extend((!known.contains(start)).then_some(start));
        }
    }

    pub(crate) fn of(&self, source: &Source) -> &[usize] {
        self.0.get(&source.snapshot).map_or(&[], Vec::as_slice)
    }
}

/// Saves and loads sources' texts, and keeps the long ones in memory between steps.
#[derive(Default)]
pub(crate) struct Texts {
    /// Locked while a text is saved or loaded, so that steps that run together do it once.
    long: Mutex<Cache<Hashes, Arc<SourceText>>>,
}

impl Texts {
    pub(crate) async fn save(
        &self,
        blobs: &dyn BlobStore,
        snapshot: Arc<Snapshot>,
    ) -> Result<(), PortError> {
        if !snapshot.is_long() {
            return snapshot.save(blobs).await;
        }
        let (cache, hashes) = (self.long.lock().await, snapshot.hashes());
        let is_known = cache.get(&hashes).is_some();
        let mut is_stored = is_known && blobs.renew(hashes.text).await?;
        if let Some(structure) = hashes.structure.filter(|_| is_stored) {
            is_stored = blobs.renew(structure.hash()).await?;
        }
        if !is_stored {
            snapshot.save(blobs).await?;
        }
        if !is_known {
            let bytes = snapshot.text().len();
            cache.insert(hashes, Arc::new(SourceText::new(snapshot)), bytes);
        }
        Ok(())
    }

    pub(crate) async fn load(
        &self,
        blobs: &dyn BlobStore,
        source: &Source,
    ) -> Result<Arc<SourceText>, PortError> {
        let (cache, hashes) = (self.long.lock().await, source.hashes());
        if let Some(text) = cache.get(&hashes) {
            return Ok(text);
        }
        let text = Arc::new(SourceText::new(Arc::new(
            Snapshot::load(blobs, hashes).await?,
        )));
        if text.snapshot.is_long() {
            cache.insert(hashes, Arc::clone(&text), text.all().len());
        }
        Ok(text)
    }
}

/// A snapshot, with what has been worked out about it.
pub(crate) struct SourceText {
    pub snapshot: Arc<Snapshot>,
    back_matter: OnceLock<Vec<Range<usize>>>,
    abbreviations: OnceLock<Abbreviations>,
    /// The passages that hold each term.
    postings: OnceLock<HashMap<String, Vec<usize>>>,
    /// In lower case, the labels of the rows that its tables add up to a total.
    pub part_names: OnceLock<HashSet<String>>,
}

impl SourceText {
    pub(crate) fn new(snapshot: Arc<Snapshot>) -> Self {
        Self {
            snapshot,
            back_matter: OnceLock::new(),
            abbreviations: OnceLock::new(),
            postings: OnceLock::new(),
            part_names: OnceLock::new(),
        }
    }

    pub(crate) fn all(&self) -> &str {
        self.snapshot.text()
    }

    /// The start of the line that holds this byte, up to it.
    pub(crate) fn line_before(&self, byte: usize) -> &str {
        let before = &self.all()[..byte];
        before.rsplit_once('\n').map_or(before, |(_, line)| line)
    }

    pub(crate) fn abbreviations(&self) -> &Abbreviations {
        self.abbreviations
            .get_or_init(|| Abbreviations::of(self.all()))
    }

    /// What to read for `query`: a short text up to its back matter, or a long one's best passages.
    pub(crate) fn stretches(
        &self,
        query: &str,
        matches: &[usize],
        most: usize,
    ) -> Vec<Range<usize>> {
        if self.snapshot.is_long() {
            self.best_passages(query, matches, most)
        } else {
            std::iter::once(0..own_words(self.all()).len()).collect()
        }
    }

    /// The same as one text.
    pub(crate) fn excerpt(&self, query: &str, matches: &[usize], most: usize) -> SourceExcerpt {
        self.joined(self.stretches(query, matches, most))
    }

    pub(crate) fn joined(&self, stretches: Vec<Range<usize>>) -> SourceExcerpt {
        let texts = Vec::from_iter(stretches.iter().map(|bytes| &self.all()[bytes.clone()]));
        SourceExcerpt {
            text: texts.join(SourceExcerpt::GAP),
            stretches,
        }
    }

    /// The passages that hold the bytes `matches`, or with none, those closest to `query`.
    pub(crate) fn best_passages(
        &self,
        query: &str,
        matches: &[usize],
        most: usize,
    ) -> Vec<Range<usize>> {
        let numbers = match matches {
            [] => self.rank(query),
            _ => matches
                .iter()
                .map(|&at| self.snapshot.passage_at(at))
                .collect(),
        };
        let back_matter = self.back_matter.get_or_init(|| back_matter(&self.snapshot));
        let own_part = |number: usize| {
            let passage = &self.snapshot.passages()[number];
            let next = back_matter.iter().find(|it| it.end > passage.start);
            let end = next.map_or(passage.end, |next| next.start.min(passage.end));
            (passage.start < end).then_some(passage.start..end)
        };
        let mut seen = HashSet::new();
        let numbers = numbers.into_iter().filter(|&number| seen.insert(number));
        numbers.filter_map(own_part).take(most).collect()
    }

    /// The passages by the terms of `query` that they hold, the rarer counting for more.
    fn rank(&self, query: &str) -> Vec<usize> {
        let passages = self.snapshot.passages();
        let postings = self.postings.get_or_init(|| {
            let mut postings = HashMap::<_, Vec<_>>::new();
            for (number, bytes) in passages.iter().enumerate() {
                let context = self.snapshot.context(bytes).join("\n");
                for term in Terms::of(&format!("{context}\n{}", &self.all()[bytes.clone()])).iter()
                {
                    postings.entry(term.to_owned()).or_default().push(number);
                }
            }
            postings
        });
        let mut scores = vec![0.0; passages.len()];
        for holders in Terms::of(query)
            .iter()
            .filter_map(|term| postings.get(term))
        {
            let weight = (passages.len() as f32 / holders.len() as f32).ln_1p();
            holders.iter().for_each(|&number| scores[number] += weight);
        }
        let mut numbers = Vec::from_iter(0..passages.len());
        numbers.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        numbers
    }
}

/// Stretches of a snapshot as one text, for a reader that takes a single text.
pub(crate) struct SourceExcerpt {
    pub text: String,
    pub stretches: Vec<Range<usize>>,
}

impl SourceExcerpt {
    pub(crate) const GAP: &str = "\n\n";

    /// Where these bytes of it stand in the snapshot. What runs on into the next stretch is cut off.
    pub(crate) fn place(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let mut start = bytes.start;
        for stretch in &self.stretches {
            if start < stretch.len() {
                let start = stretch.start + start;
                return Some(start..stretch.end.min(start + bytes.len()));
            }
            start = start.checked_sub(stretch.len() + Self::GAP.len())?;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use admiralty_core::structure::Structure;

    use super::*;

    fn long_text() -> SourceText {
        let filler = "The harbour was quiet on that day.\n\n".repeat(1_000);
        let text = format!(
            "{filler}The crane lifts 40 tonnes.\n\n{filler}References\n\nOn the crane that lifts, by Orm."
        );
        SourceText::new(Arc::new(Snapshot::new(text, Structure::default())))
    }

    #[test]
    fn a_long_text_gives_its_best_passages_and_quotes_find_their_way_back() {
        let text = long_text();
        let excerpt = text.excerpt("What does the crane lift?", &[], 3);
        assert!(excerpt.text.len() < 4_000 && !excerpt.text.contains("Orm"));
        let at = excerpt.text.find("The crane").unwrap();
        let placed = excerpt.place(&(at..at + 26)).unwrap();
        assert_eq!(&text.all()[placed], "The crane lifts 40 tonnes.");
    }

    #[test]
    fn the_passages_that_an_index_matched_are_read_in_its_order() {
        let text = long_text();
        let passages = text.snapshot.passages();
        let matches = [passages[5].start, passages[2].start, passages[5].start + 9];
        assert_eq!(
            text.stretches("crane", &matches, 9),
            [passages[5].clone(), passages[2].clone()]
        );
    }
}
