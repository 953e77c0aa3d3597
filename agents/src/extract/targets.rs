//! Chooses the passages that the reader is shown.

use std::ops::Range;

use admiralty_core::PortError;

use crate::context::run::RunContext;
use crate::extract::passage::{Passage, SourcePassages};
use crate::extract::question::Question;
use crate::extract::ranking::Answer;
use crate::language::terms::languages_differ;

/// Statements with this much less merit than the best are not read.
pub(super) const WIDEST_GAP: f32 = 12.0;
/// A text this short is read even if none of its statements was ranked.
const SNIPPET_BYTES: usize = 400;
/// So many of the best statements are read before the reranker's favourite.
const LEADING: usize = 3;
/// A second look is at the passages of so many documents.
const DOCUMENTS_LOOKED_AT: usize = 4;

/// A passage to read, with the best ranked statement in it.
pub(super) struct Target<'a, 'b> {
    pub passage: Passage<'a>,
    pub anchor: Option<&'b Answer<'a>>,
}

impl<'a> Target<'a, '_> {
    fn unranked(passage: Passage<'a>) -> Self {
        Self {
            passage,
            anchor: None,
        }
    }

    /// A row of a table is read as the sentence that is made of it.
    pub(super) fn row(&self) -> Option<&str> {
        let statement = &self.anchor?.candidate.statement;
        self.passage
            .document
            .text
            .snapshot
            .table_at(statement.bytes.start)?;
        Some(
            statement
                .cell
                .as_ref()
                .map_or(&statement.text, |cell| &cell.as_sentence),
        )
    }

    pub(super) fn words(&self) -> &str {
        self.row().unwrap_or(self.passage.words())
    }

    pub(super) fn context(&self) -> String {
        match self.anchor.filter(|_| self.row().is_some()) {
            Some(anchor) if self.passage.document.source.issuer.is_some() => {
                anchor.candidate.context.words()
            }
            _ => self.passage.context(),
        }
    }
}

/// The heads of the documents that the question names, the passages around the best statements, and then
/// the openings of documents that have none.
pub(super) fn first_targets<'a, 'b>(
    run: &RunContext<'_>,
    question: &Question<'_>,
    documents: &'a [SourcePassages<'a>],
    ranked: &'b [Answer<'a>],
) -> Vec<Target<'a, 'b>> {
    let (depth, best) = (
        run.depth.extract,
        ranked.first().map_or(0.0, |best| best.merit),
    );
    let near = ranked
        .iter()
        .filter(|it| !it.candidate.is_foreign && it.merit >= best - WIDEST_GAP);
    // The rules may rank the reranker's favourite too low to be reached.
    let favourite = near
        .clone()
        .filter(|it| it.candidate.statement.cell.is_none())
        .max_by(|a, b| a.relevance.total_cmp(&b.relevance));
    let (leading, rest) = (near.clone().take(LEADING), near.skip(LEADING));
    let anchored = leading.chain(favourite).chain(rest).map(|anchor| Target {
        passage: anchor
            .candidate
            .document
            .around(&anchor.candidate.statement.bytes),
        anchor: Some(anchor),
    });
    let is_worth_opening = |(rank, document): &(usize, &SourcePassages<'_>)| {
        let is_likely = (*rank < 2 && ranked.len() < depth.passages_read)
            || document.text.all().len() <= SNIPPET_BYTES;
        is_likely && !languages_differ(question.text, document.text.all())
    };
    let openings = documents
        .iter()
        .enumerate()
        .take(depth.passages_read)
        .filter(is_worth_opening);
    let openings = openings.filter_map(|(_, document)| document.opening());
    let (mut chosen, mut bytes) = (Vec::<Target<'_, '_>>::new(), 0);
    let heads = documents
        .iter()
        .filter(|it| it.number.is_some())
        .filter_map(SourcePassages::opening);
    for target in heads
        .map(Target::unranked)
        .chain(anchored)
        .chain(openings.map(Target::unranked))
    {
        let at = target.anchor.map_or(target.passage.bytes.start, |it| {
            it.candidate.statement.bytes.start
        });
        let covers = |other: &Target<'_, '_>| {
            other.words() == target.words()
                || (other.row().is_none()
                    && other.passage.is_in(target.passage.document)
                    && other.passage.bytes.contains(&at))
        };
        if chosen.len() < depth.passages_read
            && bytes < depth.bytes_read
            && (target.row().is_some() || !chosen.iter().any(covers))
        {
            bytes += target.words().len();
            chosen.push(target);
        }
    }
    chosen
}

/// Whole passages, chosen by the reranker alone. They hold the answers that share few words with
/// the question, which no shortlist of statements finds.
pub(super) async fn second_targets<'a, 'b>(
    run: &RunContext<'_>,
    question: &Question<'_>,
    documents: &'a [SourcePassages<'a>],
    read: &[(Target<'a, 'b>, f32)],
) -> Result<Vec<(Target<'a, 'b>, f32)>, PortError> {
    let depth = run.depth.extract;
    let is_unread = |passage: &Passage<'_>| {
        !read.iter().any(|(it, _)| {
            it.passage.is_in(passage.document)
                && it.passage.words().contains(passage.words().trim())
        })
    };
    let readable = documents
        .iter()
        .filter(|it| !languages_differ(question.text, it.text.all()));
    let queues = Vec::from_iter(readable.take(DOCUMENTS_LOOKED_AT).map(|document| {
        let passages = prose_of(question, document).into_iter();
        Vec::from_iter(
            passages
                .map(|bytes| Passage { document, bytes })
                .filter(is_unread),
        )
    }));
    // The first document has twice the turns of the second, and three times those of the third.
    let mut pool = Vec::from_iter(queues.into_iter().enumerate().flat_map(|(rank, queue)| {
        let turns = queue.into_iter().enumerate();
        turns.map(move |(turn, passage)| (turn * (rank + 1), passage))
    }));
    pool.sort_by_key(|&(turn, _)| turn);
    pool.truncate(depth.passages_reranked);
    let pool = pool
        .into_iter()
        .map(|(_, passage)| Target::unranked(passage));
    let mut scored = with_relevance(run, question, pool.collect()).await?;
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.truncate(depth.passages_read_again);
    Ok(scored)
}

/// Each of `targets` with the reranker's score.
pub(super) async fn with_relevance<'a, 'b>(
    run: &RunContext<'_>,
    question: &Question<'_>,
    targets: Vec<Target<'a, 'b>>,
) -> Result<Vec<(Target<'a, 'b>, f32)>, PortError> {
    let texts = Vec::from_iter(
        targets
            .iter()
            .map(|it| format!("{}. {}", it.context(), it.words())),
    );
    let texts = Vec::from_iter(texts.iter().map(|text| text.trim_start_matches(['.', ' '])));
    let scores = run.ports.reranker.rerank(question.text, &texts).await?;
    Ok(targets.into_iter().zip(scores).collect())
}

/// The passages of `document` that are no tables: those with a sign that the question asks about, such as
/// `~=`, which no index holds; its head; and then those closest to the question.
fn prose_of(question: &Question<'_>, document: &SourcePassages<'_>) -> Vec<Range<usize>> {
    let (text, all) = (&document.text, document.text.snapshot.passages());
    let signs = Vec::from_iter(question.signs());
    let with_sign = all.iter().filter(|bytes| {
        let words = &text.all()[(*bytes).clone()];
        signs.iter().any(|sign| words.contains(sign))
    });
    let closest = match text.snapshot.is_long() {
        true => document.stretches.clone(),
        false => text.best_passages(question.text, &[], all.len()),
    };
    let mut found = Vec::new();
    for bytes in with_sign.chain(all.first()).chain(&closest) {
        if !found.contains(bytes) && text.snapshot.rows_in(bytes.clone()).next().is_none() {
            found.push(bytes.clone());
        }
    }
    found
}
