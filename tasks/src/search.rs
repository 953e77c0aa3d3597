use admiralty_agents::FoundPassage;
use admiralty_core::internal::fuse;
use admiralty_core::{Caveat, PartialDate, Reliability, Source, Tier};
use admiralty_evidence::text::{sentences, terms};
use serde::Serialize;

use crate::{Inquiry, TaskError};

const RESULTS: usize = 10;
/// How many of the retrievers' results the reranker sees.
const CANDIDATES: usize = 20;
/// How many passages of a long document it sees.
const PASSAGES: usize = 6;
/// How many of a passage's sentences it sees.
const EXCERPT_SENTENCES: usize = 3;
const EXCERPT_BYTES: usize = 1_000;
/// Keeps either ranking's first place from deciding alone.
const RANK_DAMPING: f64 = 5.0;

/// The best documents for a query.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SearchResults {
    /// The query, as given.
    pub query: String,
    /// At most ten, best first.
    pub results: Vec<SearchResult>,
    /// What the searches set aside.
    pub caveats: Vec<Caveat>,
}

/// A graded document.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SearchResult {
    /// Its URL.
    pub url: String,
    /// Its title.
    pub title: Option<String>,
    /// When it was published.
    pub published_date: Option<PartialDate>,
    /// Its tier.
    pub domain_tier: Tier,
    /// Its reliability.
    pub admiralty_reliability: Reliability,
    /// The sentences that share most words with the query.
    pub excerpt: String,
    /// The passage that matches best.
    pub passage: String,
    /// The headings above it, and its table's caption and unit.
    pub context: Vec<String>,
    /// The page on which it starts, from 1, if the document has pages.
    pub page: Option<usize>,
}

impl Inquiry {
    /// Ranks documents by the retrievers' order and the reranker's together.
    pub async fn search(&self, query: &str) -> Result<SearchResults, TaskError> {
        let (plan, found) = self.gather(query, CANDIDATES).await?;
        let run = self.context(&plan)?;
        let mut candidates = Vec::new();
        for source in found.sources().into_iter().take(CANDIDATES) {
            let passages = found.passages(&run, source, query, PASSAGES).await?;
            candidates.extend(
                passages
                    .into_iter()
                    .map(|passage| result(source.clone(), query, passage)),
            );
        }
        let in_context = |result: &SearchResult| {
            let headings = result
                .context
                .iter()
                .filter(|&words| Some(words) != result.title.as_ref());
            let parts = result.title.iter().chain(headings).chain([&result.excerpt]);
            Vec::from_iter(parts.map(String::as_str)).join(" ")
        };
        let passages: Vec<_> = candidates.iter().map(in_context).collect();
        let passages: Vec<_> = passages.iter().map(String::as_str).collect();
        let scores = self.ports.reranker.rerank(query, &passages).await?;
        let scored = Vec::from_iter(candidates.iter().zip(scores));
        let documents = scored.chunk_by(|(a, _), (b, _)| (&a.url, &a.title) == (&b.url, &b.title));
        let best = documents
            .filter_map(|own| own.iter().copied().rev().max_by(|a, b| a.1.total_cmp(&b.1)));

        let retrieved: Vec<_> = best.enumerate().collect();
        let mut reranked = retrieved.clone();
        reranked.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
        let ranked = fuse([retrieved, reranked], RANK_DAMPING, |&(place, _)| place);
        Ok(SearchResults {
            query: query.to_owned(),
            results: ranked
                .into_iter()
                .take(RESULTS)
                .map(|(_, (result, _))| result.clone())
                .collect(),
            caveats: found.caveats(),
        })
    }
}

fn result(source: Source, query: &str, passage: FoundPassage) -> SearchResult {
    SearchResult {
        url: source.url,
        title: source.title,
        published_date: source.published,
        domain_tier: source.tier,
        admiralty_reliability: source.reliability,
        excerpt: excerpt(query, &passage.text),
        passage: passage.text,
        context: passage.context,
        page: passage.page,
    }
}

fn excerpt(query: &str, text: &str) -> String {
    let wanted = terms(query);
    let mut ranges = sentences(text);
    ranges.sort_by_cached_key(|range| {
        let held = terms(&text[range.clone()]);
        wanted.iter().filter(|term| !held.contains(term)).count()
    });
    ranges.truncate(EXCERPT_SENTENCES);
    ranges.sort_by_key(|range| range.start);
    let mut excerpt = ranges
        .into_iter()
        .map(|range| &text[range])
        .collect::<Vec<_>>()
        .join(" ");
    excerpt.truncate(excerpt.floor_char_boundary(EXCERPT_BYTES));
    excerpt
}
