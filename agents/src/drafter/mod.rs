//! The drafter: reads a sub-question's sources, and quotes the statements that answer it.

mod answers;
mod clauses;
mod grammar;
mod statements;

use admiralty_core::{Kind, PortError, Source, SubQuestion, SubQuestionId};
use admiralty_evidence::TextIndex;
use serde::{Deserialize, Serialize};

use crate::Desk;
use crate::searcher::key;
use crate::terms::{Terms, scripts_differ};
use answers::Question;
use statements::{Statement, statements};

/// The documents of one sub-question that the reranker sees.
const DOCUMENTS_IN: usize = 10;
/// The documents from which its drafts may come.
const DOCUMENTS_OUT: usize = 7;
/// The statements of one document that the reranker sees.
const STATEMENTS_PER_DOCUMENT: usize = 6;

/// A statement quoted from a source, proposed as a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub(crate) text: String,
    pub(crate) sub_question: SubQuestionId,
    pub(crate) source: Source,
    /// The statement exactly as the source has it.
    pub(crate) quote: String,
    /// The reranker's score, from 0 to 1.
    pub(crate) relevance: f32,
    /// How well it answers, in the units of the reranker's log-odds.
    pub(crate) merit: f32,
}

impl Draft {
    /// The claim's wording.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it was found.
    pub fn source(&self) -> &Source {
        &self.source
    }
}

/// A source that has been read for one sub-question.
struct Reading<'a> {
    source: &'a Source,
    text: String,
}

/// Drafts from `sources`, which come best first. The best drafts come first too.
///
/// A sub-question that is not factual and depends on another narrows that one: its drafts must
/// bear on the other's question, and hold a word of its own focus.
///
/// # Errors
///
/// If the reranker or the blob store fails.
pub async fn draft(
    desk: &Desk<'_>,
    sub_question: SubQuestionId,
    sources: &[Source],
) -> Result<Vec<Draft>, PortError> {
    let find = |id| desk.plan.sub_questions.iter().find(|part| part.id == id);
    let part = find(sub_question)
        .ok_or_else(|| PortError::Permanent(format!("the plan has no {sub_question}")))?;
    let narrowed = part
        .depends_on
        .first()
        .and_then(|&id| find(id))
        .filter(|_| part.kind != Kind::Factual);
    let asked = &narrowed.unwrap_or(part).text;
    let focus = narrowed.map(|_| Terms::of(&part.focus));

    let readings = read_nearest(desk, asked, sources).await?;
    let shortlist = shortlist(
        asked,
        focus.as_ref(),
        &readings,
        if narrowed.is_some() { 12 } else { 40 },
    );
    let texts: Vec<_> = shortlist
        .iter()
        .map(|(_, statement)| statement.text.as_str())
        .collect();
    let scores = desk.ports.reranker.rerank(asked, &texts).await?;

    let question = Question::new(asked, part.kind, desk.today);
    let mut drafts = question.rank(part, shortlist.into_iter().zip(scores));
    keep_best_documents(&mut drafts);
    Ok(drafts)
}

/// The retriever ranks whole documents, so its order is weighed with how closely the question's
/// words stand together in each.
async fn read_nearest<'a>(
    desk: &Desk<'_>,
    asked: &str,
    sources: &'a [Source],
) -> Result<Vec<Reading<'a>>, PortError> {
    let mut readings = Vec::new();
    for (rank, source) in sources.iter().enumerate() {
        let text = desk.ports.blobs.text(source.snapshot).await?;
        let closeness = if scripts_differ(asked, &text) {
            0.5
        } else {
            TextIndex::new(&text).closeness(asked)
        };
        readings.push((
            closeness + 1.0 / (rank as f32 + 3.0),
            Reading { source, text },
        ));
    }
    readings.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(readings
        .into_iter()
        .take(DOCUMENTS_IN)
        .map(|(_, reading)| reading)
        .collect())
}

/// The statements that share the most, and the rarest, of the question's words.
fn shortlist<'a>(
    asked: &str,
    focus: Option<&Terms>,
    readings: &'a [Reading<'a>],
    most: usize,
) -> Vec<(&'a Reading<'a>, Statement)> {
    let all: Vec<_> = readings
        .iter()
        .flat_map(|reading| {
            statements(&reading.text)
                .into_iter()
                .map(move |found| (reading, Terms::of(&found.text), found))
        })
        .collect();
    let wanted = Terms::of(asked);
    let rarity = |term| {
        (1.0 + all.len() as f32
            / (1 + all.iter().filter(|(_, terms, _)| terms.has(term)).count()) as f32)
            .ln()
    };
    let weights: Vec<_> = wanted.iter().map(|term| (term, rarity(term))).collect();

    let mut scored: Vec<_> = all
        .into_iter()
        .filter(|(_, terms, _)| focus.is_none_or(|focus| focus.iter().any(|term| terms.has(term))))
        .map(|(reading, terms, statement)| {
            let shared: f32 = weights
                .iter()
                .filter(|(term, _)| terms.has(term))
                .map(|(_, weight)| weight)
                .sum();
            let is_foreign = scripts_differ(asked, &statement.text);
            (
                if is_foreign {
                    weights.iter().map(|(_, weight)| weight / 2.0).sum()
                } else {
                    shared
                },
                reading,
                statement,
            )
        })
        .filter(|&(score, ..)| score > 0.0)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut chosen: Vec<(&Reading<'_>, Statement)> = Vec::new();
    for (_, reading, statement) in scored {
        let from_same = chosen
            .iter()
            .filter(|(other, _)| std::ptr::eq(*other, reading));
        if chosen.len() < most
            && from_same.clone().count() < STATEMENTS_PER_DOCUMENT
            && from_same
                .clone()
                .all(|(_, other)| other.text != statement.text)
        {
            chosen.push((reading, statement));
        }
    }
    chosen
}

fn keep_best_documents(drafts: &mut Vec<Draft>) {
    let mut best: Vec<Source> = Vec::new();
    drafts.retain(|draft| {
        let is_known = best.iter().any(|source| key(source) == key(&draft.source));
        let has_room = best.len() < DOCUMENTS_OUT;
        if !is_known && has_room {
            best.push(draft.source.clone());
        }
        is_known || has_room
    });
}

fn to_draft(
    part: &SubQuestion,
    reading: &Reading<'_>,
    statement: Statement,
    relevance: f32,
    merit: f32,
) -> Draft {
    Draft {
        quote: reading.text[statement.bytes].to_owned(),
        text: statement.text,
        sub_question: part.id,
        source: reading.source.clone(),
        relevance,
        merit,
    }
}
