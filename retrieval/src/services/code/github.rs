//! GitHub: the READMEs of the best few repositories, and a scored table of more.

pub(super) mod api;
mod ecosystems;
mod experts;
mod rate_limit;
mod score;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, PoisonError};

use admiralty_core::{Caveat, Cost, Document, Kind, PortError, Profile, Ranking, Tier};
use async_trait::async_trait;
use futures::future::{join_all, try_join_all};

use self::api::{GitHubApi, PAGE, Repository};
use self::ecosystems::Ecosystems;
pub use self::experts::{Experts, ExpertsError};
use self::score::Candidate;
use super::memo::Memo;
use super::{read_markdown, wording};
use crate::services::Endpoint;
use crate::services::scope::{Scope, not_offered, today};
use crate::{Hit, Method, Query, Retriever, Topic};

/// Each is searched apart, so that the famous do not crowd out the young.
const STAR_BANDS: [&str; 3] = ["stars:>=5000", "stars:500..4999", "stars:50..499"];
const ANY_STARS: &str = "stars:>=50";
const FOUND_A_SEARCH: usize = 10;
const READMES: usize = 3;
const MOST_ROWS: usize = 15;
const PAGES_AN_EXPERT: usize = 3;
/// What the table needs, which READMEs must leave: two tries at its words, then the bands.
const SEARCHES_FOR_TABLE: usize = 2 + STAR_BANDS.len();
const CALLS_FOR_TABLE: usize = 2 * MOST_ROWS;

/// Finds and ranks repositories, for questions that ask which software to use.
#[derive(Debug)]
pub struct GitHub {
    api: GitHubApi,
    ecosystems: Ecosystems,
    experts: Experts,
    found: Memo<Vec<Repository>>,
    readmes: Memo<Option<Document>>,
    /// What was done without, and the first cause.
    skipped: Mutex<BTreeMap<String, String>>,
}

impl GitHub {
    /// Neither service needs a key, though one for GitHub raises its allowances.
    ///
    /// # Errors
    ///
    /// If an endpoint has a base URL that is not an http or https URL, or a key that cannot be sent.
    pub fn new(github: Endpoint, ecosystems: Endpoint) -> Result<Self, PortError> {
        Ok(Self {
            api: GitHubApi::new(&github)?,
            ecosystems: Ecosystems::new(&ecosystems)?,
            experts: Experts::default(),
            found: Memo::default(),
            readmes: Memo::default(),
            skipped: Mutex::default(),
        })
    }

    /// Counts their stars in the table. Without any, that weight is shared out.
    #[must_use]
    pub fn with_experts(self, experts: Experts) -> Self {
        Self { experts, ..self }
    }

    /// Leaves `reserve` searches for later.
    async fn find(
        &self,
        words: &str,
        stars: &str,
        reserve: usize,
    ) -> Result<Vec<Repository>, PortError> {
        let q = format!("{words} {stars} archived:false");
        let ask = async {
            self.api.searches.spare(reserve)?;
            self.api.search(&q, FOUND_A_SEARCH).await
        };
        self.found.get(&q, ask).await
    }

    /// The longest search for `text` that finds something, and what it finds.
    async fn matches(
        &self,
        text: &str,
        reserve: usize,
    ) -> Result<Option<(String, Vec<Repository>)>, PortError> {
        for words in wording::searches(text) {
            let found = self.find(&words, ANY_STARS, reserve).await?;
            if !found.is_empty() {
                return Ok(Some((words, found)));
            }
        }
        Ok(None)
    }

    async fn readme(&self, repository: &Repository) -> Result<Option<Hit>, PortError> {
        let ask = async {
            self.api.calls.spare(CALLS_FOR_TABLE)?;
            match self.api.readme(&repository.full_name).await? {
                Some(markdown) => read_markdown(markdown, repository.url()).await,
                None => Ok(None),
            }
        };
        Ok(self
            .readmes
            .get(&repository.full_name, ask)
            .await?
            .map(|mut document| {
                document.title = Some(repository.full_name.clone());
                let mut hit = Hit::from(document);
                hit.best_tier = Some(Tier::Three);
                hit.note = Some("the repository's README".to_owned());
                hit
            }))
    }

    /// What each expert who could be asked has starred. All get a first page before any gets a second.
    async fn experts_stars(&self, question: &str) -> Vec<HashSet<String>> {
        let mut stars: BTreeMap<&str, HashSet<String>> = BTreeMap::new();
        let mut unfinished = self.experts.on(question);
        for page in 1..=PAGES_AN_EXPERT {
            let pages = unfinished.iter().map(|&handle| async move {
                self.api.calls.spare(MOST_ROWS)?;
                self.api.starred(handle, page).await
            });
            let pages = join_all(pages).await;
            for (handle, names) in std::mem::take(&mut unfinished).into_iter().zip(pages) {
                if let Some(names) = self.or_skip(&format!("stars of the expert {handle}"), names) {
                    unfinished.extend((names.len() >= PAGE).then_some(handle));
                    stars.entry(handle).or_default().extend(names);
                }
            }
        }
        stars.into_values().collect()
    }

    async fn candidates(&self, question: &str) -> Result<Vec<Candidate>, PortError> {
        let Some((words, mut found)) = self.matches(question, 0).await? else {
            return Ok(Vec::new());
        };
        // A search that came back short has already found all that the bands hold.
        if found.len() >= FOUND_A_SEARCH {
            let bands = join_all(STAR_BANDS.map(|band| self.find(&words, band, 0))).await;
            found.extend(
                bands
                    .into_iter()
                    .filter_map(|band| self.or_skip("a star band of the repository table", band))
                    .flatten(),
            );
        }
        let mut seen = HashSet::new();
        found.retain(|it| seen.insert(it.full_name.clone()));
        let stars = self.experts_stars(question).await;
        // Known for only some, a component would favour those by chance. So it is all or none.
        let dependents = try_join_all(found.iter().map(|it| self.ecosystems.dependents(it))).await;
        let mut dependents = self
            .or_skip("dependents in the repository table", dependents)
            .into_iter()
            .flatten();
        let candidates = found.into_iter().map(|repository| Candidate {
            experts: (!stars.is_empty()).then(|| {
                stars
                    .iter()
                    .filter(|it| it.contains(&repository.full_name))
                    .count()
            }),
            dependents: dependents.next().flatten(),
            contributors: None,
            repository,
        });
        Ok(candidates.collect())
    }

    fn or_skip<T>(&self, name: &str, result: Result<T, PortError>) -> Option<T> {
        let note = |error: PortError| {
            let mut skipped = self.skipped.lock().unwrap_or_else(PoisonError::into_inner);
            skipped.entry(name.to_owned()).or_insert(error.to_string());
        };
        result.map_err(note).ok()
    }
}

#[async_trait]
impl Retriever for GitHub {
    fn name(&self) -> &str {
        "github"
    }

    fn caveats(&self) -> Vec<Caveat> {
        let skipped = self
            .skipped
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        skipped
            .into_iter()
            .map(|(name, cause)| Caveat::Skipped { name, cause })
            .collect()
    }

    fn fits(&self, topic: &Topic<'_>) -> bool {
        topic.kind == Kind::Factual && self.ranks(topic)
    }

    fn ranks(&self, topic: &Topic<'_>) -> bool {
        wording::asks_for_software(topic.text, topic.profile == Profile::Technical)
    }

    fn cost(&self, _method: &Method) -> Cost {
        Cost::FREE
    }

    async fn rank(&self, query: &Query) -> Result<Vec<Ranking>, PortError> {
        let (mut candidates, today) = (self.candidates(&query.text).await?, today());
        score::shortlist(&mut candidates, query.limit.min(MOST_ROWS), today);
        if candidates.is_empty() {
            return Ok(Vec::new());
        }
        let counts = try_join_all(
            candidates
                .iter()
                .map(|it| self.api.contributors(&it.repository.full_name)),
        )
        .await;
        let counts = self.or_skip("contributors in the repository table", counts);
        for (candidate, count) in candidates.iter_mut().zip(counts.into_iter().flatten()) {
            candidate.contributors = count;
        }
        Ok(vec![score::table(&candidates, today)])
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        if !self.offers(&query.method) {
            return Err(not_offered(self.name()));
        }
        let scope = Scope::of(query);
        if query.is_repeat || scope.is_empty() {
            return Ok(Vec::new());
        }
        let Some((_, found)) = self.matches(&query.text, SEARCHES_FOR_TABLE).await? else {
            return Ok(Vec::new());
        };
        let best = &found[..found.len().min(READMES).min(query.limit)];
        let readmes = join_all(best.iter().map(|it| self.readme(it))).await;
        if let Some(Err(error)) = readmes
            .first()
            .filter(|_| readmes.iter().all(Result::is_err))
        {
            return Err(error.clone());
        }
        let hits = best.iter().zip(readmes).filter_map(|(it, readme)| {
            self.or_skip(&format!("the README of {}", it.full_name), readme)?
        });
        Ok(scope.sift(hits))
    }
}
