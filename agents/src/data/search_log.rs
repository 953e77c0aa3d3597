//! What a run's searches found, and the pages that they led to.

use std::collections::HashMap;

use admiralty_core::internal::{USUAL_DAMPING, fuse};
use admiralty_core::{Caveat, ContentHash, Source};

use crate::data::ids::source_key;
use crate::data::search::{Lead, Pages, SearchResults};
use crate::data::source_text::Matches;

/// Why a run has no source, if that is because nothing could be reached.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Outage {
    /// Every search failed.
    Searches(Caveat),
    /// No page that they pointed to could be reached.
    Pages(Caveat),
}

#[derive(Debug, Default)]
pub(crate) struct SearchLog {
    searches: Vec<SearchResults>,
    fetches: Vec<Pages>,
    /// For each lead that has been tried, the first of `fetches` that has it.
    tried: HashMap<String, usize>,
    /// Every source and every lead once, in the order in which they came, which gives them their numbers.
    pub met: Numbered<Source>,
    pub leads: Numbered<Lead>,
}

/// Things with numbers from 1, each of which stands for one address and text.
#[derive(Debug)]
pub(crate) struct Numbered<T> {
    all: Vec<T>,
    numbers: HashMap<(String, ContentHash), usize>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            numbers: HashMap::new(),
        }
    }
}

impl<T: Clone> Numbered<T> {
    pub(crate) fn add(&mut self, source: &Source, item: &T) -> usize {
        *self
            .numbers
            .entry((source.url.clone(), source.snapshot))
            .or_insert_with(|| {
                self.all.push(item.clone());
                self.all.len()
            })
    }

    pub(crate) fn get(&self, number: usize) -> Option<&T> {
        self.all.get(number.checked_sub(1)?)
    }

    pub(crate) fn number_of(&self, source: &Source) -> Option<usize> {
        self.numbers
            .get(&(source.url.clone(), source.snapshot))
            .copied()
    }
}

impl SearchLog {
    pub(crate) fn add_search(&mut self, results: SearchResults) {
        for source in &results.sources {
            self.met.add(source, source);
        }
        for lead in &results.leads {
            self.leads.add(&lead.source, lead);
        }
        self.searches.push(results);
    }

    pub(crate) fn add_pages(&mut self, pages: Pages) {
        for url in pages.read.keys() {
            self.tried.entry(url.clone()).or_insert(self.fetches.len());
        }
        for source in pages.read.values().flatten() {
            self.met.add(source, source);
        }
        self.fetches.push(pages);
    }

    /// In the order in which they were laid out.
    pub(crate) fn searches(&self) -> &[SearchResults] {
        &self.searches
    }

    pub(crate) fn fetches(&self) -> &[Pages] {
        &self.fetches
    }

    /// The call that tried to fetch `lead`.
    pub(crate) fn fetch_of(&self, lead: &Lead) -> Option<&Pages> {
        self.fetches
            .get(*self.tried.get(&lead.source.url_canonical)?)
    }

    /// Every source, best first.
    pub(crate) fn sources(&self) -> Vec<&Source> {
        self.sources_of(&self.searches)
    }

    /// The sources of `searches`, with the pages that their leads led to, as one list without
    /// duplicates, best first.
    pub(crate) fn sources_of<'a>(
        &'a self,
        searches: impl IntoIterator<Item = &'a SearchResults>,
    ) -> Vec<&'a Source> {
        let page = |lead: &Lead| {
            self.fetch_of(lead)?
                .read
                .get(&lead.source.url_canonical)?
                .as_ref()
        };
        let lists = searches.into_iter().map(|found| {
            found
                .sources
                .iter()
                .chain(found.leads.iter().filter_map(page))
        });
        fuse(lists, USUAL_DAMPING, |&source| source_key(source))
    }

    pub(crate) fn caveats(&self) -> impl Iterator<Item = &Caveat> {
        let searched = self.searches.iter().flat_map(|found| &found.caveats);
        searched.chain(self.fetches.iter().flat_map(|pages| &pages.caveats))
    }

    /// Tells "the services were down" from "nothing was found".
    pub(crate) fn outage(&self) -> Option<Outage> {
        let has_source = |found: &SearchResults| !found.sources.is_empty() && !found.is_inherited;
        let is_read = |pages: &Pages| pages.read.values().any(Option::is_some);
        if self.searches.iter().any(has_source) || self.fetches.iter().any(is_read) {
            return None;
        }
        let mut made = self.searches.iter().filter(|found| found.service.is_some());
        if let Some(first) = made
            .clone()
            .next()
            .filter(|_| made.all(|found| found.has_failed))
        {
            return first.caveats.first().cloned().map(Outage::Searches);
        }
        let is_unanswered = self.fetches.iter().all(|pages| !pages.was_answered);
        let first = self.fetches.first().filter(|_| is_unanswered)?;
        first.caveats.first().cloned().map(Outage::Pages)
    }
}

/// The passages that `searches` matched in `sources`. The searches take turns, each giving its best.
pub(crate) fn matches_in<'a>(
    searches: impl IntoIterator<Item = &'a SearchResults> + Clone,
    sources: impl IntoIterator<Item = &'a Source>,
) -> Matches {
    let mut matches = Matches::default();
    for source in sources {
        let lists = searches
            .clone()
            .into_iter()
            .map(|found| found.matches.of(source).iter().copied());
        matches.add(source, &fuse(lists, USUAL_DAMPING, |&start| start));
    }
    matches
}
