//! Papers: found in three indexes, filled in from two more, and read where an open copy exists.

mod arxiv;
mod copies;
mod crossref;
mod europe_pmc;
mod failures;
mod jats;
mod memo;
mod openalex;
mod reading_list;
mod retractions;
mod semantic_scholar;
#[cfg(test)]
mod tests;
mod unpaywall;
mod words;
mod work;

use std::fmt;
use std::sync::Arc;

use admiralty_core::{Caveat, Cost, Document, Kind, PortError, Profile, Ranking};
use async_trait::async_trait;
use futures::future::{OptionFuture, join_all};
use futures::join;

use self::arxiv::Arxiv;
use self::crossref::Crossref;
use self::europe_pmc::EuropePmc;
use self::failures::Failures;
use self::memo::Once;
use self::openalex::OpenAlex;
pub use self::retractions::RetractionIndex;
use self::semantic_scholar::SemanticScholar;
use self::unpaywall::Unpaywall;
use self::words::Words;
use self::work::{Work, interleaved, merged};
use super::Endpoint;
use super::scope::{Scope, not_offered, today};
use crate::{Fetcher, Hit, Method, Query, Retriever, Topic};

const NAME: &str = "scholar";
/// How many works each index is asked for, in one page.
const PAGE: usize = 25;
/// The best works, whose citations and references are followed.
const SEEDS: usize = 2;
/// How many works are read in full, on a sub-question's first search and on later ones.
const FULL_TEXTS: (usize, usize) = (3, 1);
/// The most works that are filled in and ranked for a reading list.
const CANDIDATES: usize = 100;

/// Searches the scholarly literature. It needs no key.
///
/// It remembers every answer, so that it asks for no id twice: make a new one for each run.
pub struct Scholar {
    openalex: OpenAlex,
    arxiv: Arxiv,
    europe_pmc: EuropePmc,
    semantic_scholar: SemanticScholar,
    crossref: Crossref,
    unpaywall: Option<Unpaywall>,
    fetcher: Option<Arc<dyn Fetcher>>,
    fetched: Once<Option<Document>>,
    failures: Failures,
}

impl fmt::Debug for Scholar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scholar").finish_non_exhaustive()
    }
}

impl Scholar {
    /// Calls `openalex`, `arxiv`, `europe-pmc`, `semantic-scholar` and `crossref` at their
    /// endpoints, and `unpaywall` if its contact is an e-mail address.
    ///
    /// # Errors
    ///
    /// If a base URL is not an http or https URL, or a key cannot be sent.
    pub fn new(endpoint_of: &dyn Fn(&str) -> Endpoint) -> Result<Self, PortError> {
        Ok(Self {
            openalex: OpenAlex::new(&endpoint_of(openalex::NAME))?,
            arxiv: Arxiv::new(&endpoint_of(arxiv::NAME))?,
            europe_pmc: EuropePmc::new(&endpoint_of(europe_pmc::NAME))?,
            semantic_scholar: SemanticScholar::new(&endpoint_of(semantic_scholar::NAME))?,
            crossref: Crossref::new(&endpoint_of(crossref::NAME))?,
            unpaywall: Unpaywall::new(&endpoint_of(unpaywall::NAME))?,
            fetcher: None,
            fetched: Once::default(),
            failures: Failures::default(),
        })
    }

    /// Reads open copies with `fetcher`. Without one, only Europe PMC's are read.
    #[must_use]
    pub fn with_fetcher(self, fetcher: Arc<dyn Fetcher>) -> Self {
        let fetcher = Some(fetcher);
        Self { fetcher, ..self }
    }

    /// One list from each index that answers. An index that is scarce or busy is spared, unless
    /// the others leave the search with nothing.
    async fn discover(&self, words: &Words, query: &Query) -> Result<Vec<Vec<Work>>, PortError> {
        let since = query.since.map(|since| since.earliest());
        let openalex = || self.openalex.search(words, since, None);
        let arxiv = || self.arxiv.search(words, since);
        let can_spend = !query.is_repeat || self.openalex.has_key;
        let (mut from_openalex, mut from_arxiv, from_europe_pmc) = join!(
            OptionFuture::from(can_spend.then(openalex)),
            async {
                let _place = self.arxiv.place_in_queue()?;
                Some(arxiv().await)
            },
            self.europe_pmc.search(words, since),
        );
        let openalex_stands_in = matches!(from_openalex, Some(Ok(_)));
        if from_arxiv.is_none() && !openalex_stands_in && (can_spend || from_europe_pmc.is_err()) {
            from_arxiv = Some(arxiv().await);
        }
        if from_openalex.is_none() && from_europe_pmc.is_err() {
            from_openalex = Some(openalex().await);
        }

        let answers = [
            (openalex::NAME, from_openalex),
            (europe_pmc::NAME, Some(from_europe_pmc)),
            (arxiv::NAME, from_arxiv),
        ];
        let (mut lists, mut causes) = (Vec::new(), Vec::new());
        for (service, answer) in answers {
            let Some(answer) = answer else { continue };
            causes.extend(answer.as_ref().err().map(ToString::to_string));
            lists.extend(self.failures.note(service, answer));
        }
        if lists.is_empty() {
            return Err(PortError::Transient(causes.join("; ")));
        }
        Ok(lists)
    }

    /// What cites the best of `works`, what they cite and what is like them, if it is on the topic.
    async fn expand(&self, works: &[Work], words: &Words) -> Vec<Work> {
        let sound = || works.iter().filter(|work| !work.is_retracted);
        let seeds: Vec<_> = sound()
            .filter(|work| work.openalex.is_some())
            .take(SEEDS)
            .collect();
        let ids = seeds.iter().filter_map(|seed| seed.openalex.as_deref());
        let references = interleaved(seeds.iter().map(|seed| seed.references.clone()));
        let alike = sound().find_map(semantic_scholar::id);
        let (citing, cited, alike) = join!(
            join_all(ids.map(|id| self.openalex.citing(id))),
            self.openalex.works(&references),
            OptionFuture::from(alike.map(|id| self.semantic_scholar.alike(id))),
        );
        let answers = (citing.into_iter().chain([cited]))
            .map(|answer| (openalex::NAME, answer))
            .chain(alike.map(|answer| (semantic_scholar::NAME, answer)));
        let lists = answers.filter_map(|(service, answer)| self.failures.note(service, answer));
        let mut found = interleaved(lists);
        found.retain(|work| words.is_topic_of(work));
        found
    }

    /// The best `most` works that are in `scope`, each once, with all that is known of them.
    async fn gather(
        &self,
        mut lists: Vec<Vec<Work>>,
        words: &Words,
        query: &Query,
        most: usize,
    ) -> Vec<Work> {
        let scope = Scope::of(query);
        let best = |works: Vec<Work>| {
            let mut works = words.rank(merged(works));
            works.retain(|work| scope.wanted(work.hit()).next().is_some());
            works.truncate(most);
            works
        };
        if !query.is_repeat {
            let found = best(interleaved(lists.clone()));
            lists.push(self.expand(&found, words).await);
        }
        let mut works = best(interleaved(lists));
        let (papers, records) = join!(
            self.semantic_scholar.records(&works),
            self.crossref.records(&works)
        );
        let records = (self.failures.note(crossref::NAME, records).into_iter())
            .chain(self.failures.note(semantic_scholar::NAME, papers));
        for record in records.flatten() {
            if let Some(work) = works.iter_mut().find(|work| work.shares_an_id(&record)) {
                work.absorb(record);
            }
        }
        best(works)
    }
}

#[async_trait]
impl Retriever for Scholar {
    fn name(&self) -> &str {
        NAME
    }

    fn caveats(&self) -> Vec<Caveat> {
        self.failures.caveats()
    }

    fn fits(&self, topic: &Topic<'_>) -> bool {
        topic.profile != Profile::CurrentAffairs && topic.kind != Kind::Recency
    }

    fn ranks(&self, topic: &Topic<'_>) -> bool {
        matches!(topic.profile, Profile::Academic | Profile::Mixed)
    }

    async fn rank(&self, query: &Query) -> Result<Vec<Ranking>, PortError> {
        let Some(words) = Words::of(&query.text).filter(|_| query.limit > 0) else {
            return Ok(Vec::new());
        };
        // What a field stands on is older than what a question asks about.
        let mut query = query.clone();
        query.since = None;
        query.is_repeat = false;

        let today = today();
        let (from, to) = reading_list::emerging_dates(today);
        let (lists, recent) = join!(
            self.discover(&words, &query),
            self.openalex.search(&words, Some(from), Some(to))
        );
        let mut lists = lists?;
        lists.extend(self.failures.note(openalex::NAME, recent));
        let mut works = self.gather(lists, &words, &query, CANDIDATES).await;
        works.retain(|work| !work.is_retracted && words.is_topic_of(work));
        let h_indexes = self.openalex.h_indexes(&works).await;
        let h_indexes = self
            .failures
            .note(openalex::NAME, h_indexes)
            .unwrap_or_default();
        Ok(reading_list::tracks(
            &works,
            &h_indexes,
            &words,
            today,
            query.limit,
        ))
    }

    fn cost(&self, _method: &Method) -> Cost {
        Cost::FREE
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        if query.method != Method::Search {
            return Err(not_offered(NAME));
        }
        let Some(words) = Words::of(&query.text).filter(|_| query.limit > 0) else {
            return Ok(Vec::new());
        };
        let lists = self.discover(&words, query).await?;
        // Some turn out to have no text, or to be versions of others.
        let most = query.limit.saturating_mul(2).min(CANDIDATES);
        let works = self.gather(lists, &words, query, most).await;

        let scope = Scope::of(query);
        let in_full = if query.is_repeat {
            FULL_TEXTS.1
        } else {
            FULL_TEXTS.0
        };
        let read = (works.iter().enumerate())
            .map(|(place, work)| self.read(work, place < in_full, &scope));
        Ok(scope.sift(join_all(read).await.into_iter().flatten()))
    }
}
