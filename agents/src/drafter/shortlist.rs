//! Picks, by their words alone, the statements that are worth the reranker's time.

use admiralty_core::Source;
use admiralty_evidence::text::Facts;

use super::question::{Offer, Question};
use super::statements::{Statement, statements};
use crate::terms::{Terms, scripts_differ};

/// The documents of one sub-question that the reranker sees.
const DOCUMENTS_IN: usize = 10;
const STATEMENTS_PER_DOCUMENT: usize = 6;
/// A statement and its document's title hold at least this share of the question's words.
const LEAST_SHARED_WORDS: f32 = 0.3;
/// Words cannot be compared across scripts, so there every statement is taken to cover this much.
const COVERAGE_ACROSS_SCRIPTS: f32 = 0.5;
/// What offering the kind of answer wanted is worth, beside covering the whole question.
const OFFER_PROMISE: f32 = 0.25;

/// A source with its text.
pub(super) struct Reading<'a> {
    pub source: &'a Source,
    pub text: String,
}

/// A statement that may answer the question.
pub(super) struct Lead<'a> {
    pub reading: &'a Reading<'a>,
    /// Its document's place in the search results, from 0.
    pub rank: usize,
    pub statement: Statement,
    pub facts: Facts,
    pub offer: Offer,
    /// The share of the question's words that it holds, the rarer ones counting for more.
    pub coverage: f32,
}

impl Lead<'_> {
    fn promise(&self) -> f32 {
        self.coverage + OFFER_PROMISE * self.offer.fullness + 0.5 / (self.rank as f32 + 3.0)
    }
}

/// At most `most` leads from `readings`, which come best first. Each holds a word of `focus`.
pub(super) fn shortlist<'a>(question: &Question<'_>, focus: Option<&Terms>, readings: &'a [Reading<'a>], most: usize) -> Vec<Lead<'a>> {
    let mut leads = leads(question, focus, readings);
    leads.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    let (mut chosen, mut documents) = (Vec::<Lead<'_>>::new(), 0);
    for lead in leads {
        let siblings: Vec<_> = chosen.iter().filter(|other| other.rank == lead.rank).collect();
        let has_room = if siblings.is_empty() { documents < DOCUMENTS_IN } else { siblings.len() < STATEMENTS_PER_DOCUMENT };
        if chosen.len() < most && has_room && siblings.iter().all(|other| other.statement.text != lead.statement.text) {
            documents += usize::from(siblings.is_empty());
            chosen.push(lead);
        }
    }
    chosen
}

fn leads<'a>(question: &Question<'_>, focus: Option<&Terms>, readings: &'a [Reading<'a>]) -> Vec<Lead<'a>> {
    let all: Vec<_> = readings
        .iter()
        .enumerate()
        .flat_map(|(rank, reading)| statements(&reading.text).into_iter().map(move |found| (rank, Terms::of(&found.text), found)))
        .collect();
    let holders = |term| all.iter().filter(|(_, terms, _)| terms.has(term)).count();
    // A word that no statement holds tells none from another.
    let held = question.terms.iter().map(|term| (term, holders(term))).filter(|&(_, count)| count > 0);
    let weights: Vec<_> = held.map(|(term, count)| (term, (2.0 + all.len() as f32 / count as f32).ln())).collect();
    let total = weights.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
    let titles: Vec<_> = readings.iter().map(|reading| Terms::of(reading.source.title.as_deref().unwrap_or_default())).collect();

    let lead = |(rank, terms, statement): (usize, Terms, Statement)| {
        let coverage = if scripts_differ(question.text, &statement.text) {
            COVERAGE_ACROSS_SCRIPTS
        } else {
            let shared = question.terms.iter().filter(|term| terms.has(term) || titles[rank].has(term)).count();
            let is_on_topic = shared as f32 >= LEAST_SHARED_WORDS * question.terms.iter().count() as f32;
            weights.iter().filter(|(term, _)| is_on_topic && terms.has(term)).map(|(_, weight)| weight / total).sum()
        };
        if coverage == 0.0 || focus.is_some_and(|focus| focus.share_in(&terms) == 0.0) {
            return None;
        }
        let facts = Facts::of(&statement.text);
        Some(Lead { reading: &readings[rank], rank, offer: question.offer(&statement.text, &facts), facts, statement, coverage })
    };
    all.into_iter().filter_map(lead).collect()
}
