//! Answers what a reader asks of the sources: a search's best passages, an outline, a section, some words.

use admiralty_core::{PortError, Tier};
use admiralty_evidence::Reranker;
use admiralty_evidence::text::sentences;
use serde::{Deserialize, Serialize};

use crate::data::passage_id::PassageId;
use crate::data::search::SearchResults;
use crate::data::search_log::{SearchLog, matches_in};
use crate::data::source_text::Matches;
use crate::depth::ResearchDepth;
use crate::language::terms::Terms;
use crate::research::shelf::{OpenShelf, ShownPassage, short};

/// So much of a passage is ranked.
const RANKED_BYTES: usize = 900;
/// About so much stands for a passage that is not shown whole.
const GLIMPSE_BYTES: usize = 220;
const OUTLINE_LINES: usize = 60;

/// What a search found, by the numbers of its sources and leads.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Found {
    pub query: String,
    pub sources: Vec<usize>,
    matches: Matches,
    pub unread: Vec<UnreadPage>,
    pub has_failed: bool,
}

/// A page that a search pointed to, and that has not been fetched.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct UnreadPage {
    id: String,
    tier: Tier,
    gist: String,
}

impl Found {
    pub(crate) fn of(
        query: &str,
        searches: &[&SearchResults],
        log: &SearchLog,
        depth: &ResearchDepth,
    ) -> Self {
        let mut sources = log.sources_of(searches.iter().copied());
        sources.sort_by_key(|source| source.tier == Tier::Four);
        sources.truncate(depth.sources);
        let leads = searches
            .iter()
            .flat_map(|found| &found.leads)
            .filter(|lead| log.fetch_of(lead).is_none());
        let unread = leads.filter_map(|lead| {
            Some(UnreadPage {
                id: format!("L{}", log.leads.number_of(&lead.source)?),
                tier: lead.source.tier,
                gist: short(&lead.gist).to_owned(),
            })
        });
        Self {
            query: query.to_owned(),
            matches: matches_in(searches.iter().copied(), sources.iter().copied()),
            sources: sources
                .into_iter()
                .filter_map(|source| log.met.number_of(source))
                .collect(),
            unread: unread.take(depth.leads).collect(),
            has_failed: !searches.is_empty() && searches.iter().all(|found| found.has_failed),
        }
    }

    /// A look for `words` within one source.
    pub(crate) fn within(source: usize, words: &str) -> Self {
        Self {
            query: words.to_owned(),
            sources: vec![source],
            ..Self::default()
        }
    }

    /// Its passages, the best first.
    pub(crate) async fn passages(
        &self,
        shelf: &OpenShelf<'_>,
        reranker: &dyn Reranker,
        depth: &ResearchDepth,
    ) -> Result<Vec<ShownPassage>, PortError> {
        let most = if self.sources.len() == 1 {
            3 * depth.passages
        } else {
            depth.passages
        };
        let (mut passages, mut texts) = (Vec::new(), Vec::new());
        for &number in &self.sources {
            let Some((source, text)) = shelf.get(number) else {
                continue;
            };
            for bytes in text.best_passages(&self.query, self.matches.of(source), most) {
                let id = PassageId {
                    source: number,
                    passage: text.snapshot.passage_at(bytes.start) + 1,
                };
                if let Some(passage) = shelf.passage(id).filter(|passage| !passage.text.is_empty())
                {
                    let words = &passage.text[..passage.text.floor_char_boundary(RANKED_BYTES)];
                    texts.push(format!(
                        "{}. {}. {words}",
                        source.title.as_deref().unwrap_or_default(),
                        passage.under
                    ));
                    passages.push(passage);
                }
            }
        }
        let scores = reranker
            .rerank(
                &self.query,
                &Vec::from_iter(texts.iter().map(String::as_str)),
            )
            .await?;
        let mut scored = Vec::from_iter(passages.into_iter().zip(scores));
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(scored.into_iter().map(|(passage, _)| passage).collect())
    }
}

/// `passage` cut down to the words that are closest to `query`.
pub(crate) fn glimpse(mut passage: ShownPassage, query: &str) -> ShownPassage {
    let (wanted, text) = (Terms::of(query), &passage.text);
    if text.len() > GLIMPSE_BYTES * 3 / 2 {
        let shares = sentences(text).into_iter().map(|bytes| {
            (
                wanted.share_in(&Terms::of(&text[bytes.clone()])),
                bytes.start,
            )
        });
        let start = shares
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
            .map_or(0, |best| best.1);
        let start = text.floor_char_boundary(start.min(text.len() - GLIMPSE_BYTES));
        passage.text = format!(
            "…{}…",
            &text[start..text.floor_char_boundary(start + GLIMPSE_BYTES)]
        );
    }
    passage
}

/// A source's headings, each after the passages that it covers. A long one gives only its outer headings.
pub(crate) fn outline(shelf: &OpenShelf<'_>, number: usize) -> Vec<String> {
    let Some((_, text)) = shelf.get(number) else {
        return vec![format!("There is no S{number}.")];
    };
    let (snapshot, headings) = (&text.snapshot, &text.snapshot.structure().headings);
    let count_to = |level| headings.iter().filter(|it| it.level <= level).count();
    let levels = || headings.iter().map(|it| it.level);
    let deepest = levels()
        .filter(|&level| count_to(level) <= OUTLINE_LINES)
        .max()
        .or(levels().min());
    let listed = Vec::from_iter(headings.iter().filter(|it| Some(it.level) <= deepest));
    let mut starts = Vec::from_iter(
        listed
            .iter()
            .step_by(listed.len().div_ceil(OUTLINE_LINES).max(1))
            .map(|it| (it.bytes.start, &text.all()[it.bytes.clone()])),
    );
    if starts.first().is_none_or(|&(start, _)| start > 0) {
        starts.insert(0, (0, "(opening)"));
    }
    let ends = starts
        .iter()
        .skip(1)
        .map(|&(start, _)| start)
        .chain([text.all().len()]);
    let line = |(&(start, name), end): (&(usize, &str), usize)| {
        let (first, last) = (
            snapshot.passage_at(start) + 1,
            snapshot.passage_at(end.saturating_sub(1)) + 1,
        );
        let range = if last > first {
            format!("-{last}")
        } else {
            String::new()
        };
        format!("S{number}.{first}{range} {}", short(name))
    };
    starts.iter().zip(ends).map(line).collect()
}
