//! What a run's searches found, and the pages that they led to.

use std::collections::HashMap;

use admiralty_core::internal::{USUAL_DAMPING, fuse};
use admiralty_core::{Caveat, Source};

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
}

impl SearchLog {
    pub(crate) fn add_search(&mut self, results: SearchResults) {
        self.searches.push(results);
    }

    pub(crate) fn add_pages(&mut self, pages: Pages) {
        for url in pages.read.keys() {
            self.tried.entry(url.clone()).or_insert(self.fetches.len());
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
