//! The searcher: sends one query to one retriever, and grades what comes back.

use std::collections::BTreeMap;

use admiralty_core::{
    Caveat, ContentHash, PortError, Source, Strategy, SubQuestion, SubQuestionId,
};
use admiralty_retrieval::{Query, Retriever};
use serde::{Deserialize, Serialize};

use crate::Desk;

/// The results asked for by a single search.
const RESULTS: usize = 10;
/// No search goes on past this many results.
const DEEPEST_SEARCH: usize = 200;
/// The usual constant of reciprocal rank fusion. It keeps one list's first place from deciding.
const RANK_DAMPING: f64 = 60.0;

/// One query, made for one sub-question.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Search {
    /// Whom it is for.
    pub sub_question: SubQuestionId,
    /// The words to send.
    pub query: String,
    /// The most results wanted.
    pub limit: usize,
}

impl Search {
    /// The searches that the plan lists for a sub-question.
    pub fn planned(part: &SubQuestion) -> impl Iterator<Item = Self> {
        part.queries
            .iter()
            .map(|query| Self::new(part, query.clone()))
    }

    pub(crate) fn new(part: &SubQuestion, query: String) -> Self {
        let limit = if part.strategy == Strategy::Broad {
            3 * RESULTS
        } else {
            RESULTS
        };
        Self {
            sub_question: part.id,
            query,
            limit,
        }
    }
}

/// What one search gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Found {
    /// The retriever's name.
    pub service: String,
    /// The sources that may be cited, best first. Their texts are in the blob store.
    pub sources: Vec<Source>,
    /// What was set aside, or why the search failed.
    pub caveats: Vec<Caveat>,
}

impl Found {
    /// Why the first of `searches` failed, if they all did.
    pub fn outage(searches: &[Self]) -> Option<&Caveat> {
        let failures: Option<Vec<_>> = searches.iter().map(Self::failure).collect();
        failures?.first().copied()
    }

    pub(crate) fn failure(&self) -> Option<&Caveat> {
        self.caveats
            .iter()
            .find(|caveat| matches!(caveat, Caveat::SearchFailed { .. }))
    }
}

/// Asks `retriever` for `limit` documents. Its failure is a caveat, not an error.
///
/// A local retriever costs nothing, so it is asked for more while few results are in Tier 1/2.
///
/// # Errors
///
/// If the blob store fails.
pub async fn search(
    desk: &Desk<'_>,
    retriever: &dyn Retriever,
    words: &str,
    limit: usize,
) -> Result<Found, PortError> {
    let lacks_trust = |sources: &[Source], _: &str| {
        sources
            .iter()
            .filter(|source| source.tier.is_trusted())
            .count()
            * 3
            < limit
    };
    search_while(desk, retriever, words, limit, lacks_trust).await
}

/// Searches a local retriever more deeply while `wants_more` says so of the sources found and the
/// text of the last.
pub(crate) async fn search_while(
    desk: &Desk<'_>,
    retriever: &dyn Retriever,
    words: &str,
    limit: usize,
    wants_more: impl Fn(&[Source], &str) -> bool,
) -> Result<Found, PortError> {
    let mut query = Query::new(words, limit);
    query.since = desk.plan.options.since;
    query.exclude = desk.filter.block_list().to_vec();
    loop {
        let mut found = Found {
            service: retriever.name().to_owned(),
            sources: Vec::new(),
            caveats: Vec::new(),
        };
        let mut hits = retriever.search(&query).await.unwrap_or_else(|error| {
            found.caveats.push(Caveat::SearchFailed {
                service: found.service.clone(),
                cause: error.to_string(),
            });
            Vec::new()
        });
        hits.truncate(query.limit);
        let has_more =
            retriever.is_local() && hits.len() == query.limit && query.limit < DEEPEST_SEARCH;
        let mut texts = Vec::new();
        for hit in hits {
            if let Some(mut source) =
                desk.admit(&hit.document, retriever.is_local(), &mut found.caveats)
            {
                source.retrieval_tool.clone_from(&found.service);
                source.retrieval_query = words.to_owned();
                found.sources.push(source);
                texts.push(hit.document.text);
            }
        }
        if has_more
            && texts
                .last()
                .is_some_and(|last| wants_more(&found.sources, last))
        {
            query.limit = DEEPEST_SEARCH.min(query.limit * 3);
            continue;
        }
        for text in texts {
            desk.ports.blobs.put(text.into_bytes()).await?;
        }
        return Ok(found);
    }
}

/// The sources of several searches as one list without duplicates, best first.
pub fn merge<'a>(searches: impl IntoIterator<Item = &'a Found>) -> Vec<Source> {
    let mut fused: BTreeMap<SourceKey<'_>, (f64, &Source)> = BTreeMap::new();
    for (rank, source) in searches
        .into_iter()
        .flat_map(|found| found.sources.iter().enumerate())
    {
        fused.entry(key(source)).or_insert((0.0, source)).0 += 1.0 / (RANK_DAMPING + rank as f64);
    }
    let mut ranked: Vec<_> = fused.into_values().collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked
        .into_iter()
        .map(|(_, source)| source.clone())
        .collect()
}

/// Two texts at one address are both kept, as they may differ in the very fact at issue.
pub(crate) type SourceKey<'a> = (&'a str, ContentHash);

pub(crate) fn key(source: &Source) -> SourceKey<'_> {
    (&source.url_canonical, source.snapshot)
}
