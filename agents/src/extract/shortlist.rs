//! Picks, by their words alone, the statements that are worth the reranker's time.

use std::collections::{BTreeMap, BTreeSet};

use admiralty_evidence::text::Facts;

use crate::depth::ExtractDepth;
use crate::extract::context::StatementContext;
use crate::extract::passage::SourcePassages;
use crate::extract::question::{Offer, Question};
use crate::extract::statement::Statement;
use crate::extract::statements::statements;
use crate::language::phrasebook::{Phrasebook, is_unspaced};
use crate::language::terms::{Terms, languages_differ, scripts_differ};

/// A statement and its document's title hold at least this share of the question's words.
const LEAST_SHARED_WORDS: f32 = 0.3;
/// Words cannot be compared across languages, so there every statement is taken to cover this much.
const COVERAGE_ACROSS_LANGUAGES: f32 = 0.5;
/// A first statement that starts within this many bytes opens its document.
const OPENING_BYTES: usize = 300;
/// What an opening gets for a word that only the title holds.
const TITLE_CREDIT: f32 = 0.6;
/// What any statement gets for a word that only its headings or its issuer hold.
const CONTEXT_CREDIT: f32 = 0.7;
/// What it is worth to a cell that the question holds the whole name of its row.
const LABEL_PROMISE: f32 = 0.3;
/// What offering the kind of answer wanted is worth, beside covering the whole question.
const OFFER_PROMISE: f32 = 0.25;
const FRESHNESS_PROMISE: f32 = 0.2;
/// A statement this many days older than the newest has half its freshness.
const STALE_DAYS: f32 = 120.0;
const UNDATED_FRESHNESS: f32 = 0.5;

/// A statement that may answer the question.
pub(super) struct Candidate<'a> {
    pub document: &'a SourcePassages<'a>,
    /// Its document's place in the search results, from 0.
    pub rank: usize,
    pub statement: Statement,
    pub context: StatementContext<'a>,
    /// For a cell, how much of its row's name the question holds.
    pub label_fit: Option<f32>,
    pub facts: Facts,
    pub offer: Offer,
    /// The share of the question's words that it holds, the rarer ones counting for more.
    pub coverage: f32,
    pub is_to_the_point: bool,
    /// Whether its document is in another language than the question.
    pub is_foreign: bool,
    /// From 1 for the newest candidate towards 0. Counting back from the newest, and not from today,
    /// lets it work on an old corpus too.
    pub freshness: f32,
    /// The document's title, if this is its opening, which is read with it.
    title: Option<&'a str>,
}

impl Candidate<'_> {
    /// What the reranker reads.
    pub(super) fn passage(&self) -> String {
        let context = self.context.words();
        let in_table = self
            .document
            .source
            .title
            .as_deref()
            .filter(|_| self.statement.cell.is_some() && self.document.source.issuer.is_none());
        let said = self
            .statement
            .cell
            .as_ref()
            .map_or(&self.statement.text, |cell| &cell.as_sentence);
        let leant_on = self
            .document
            .source
            .title
            .as_deref()
            .filter(|_| self.statement.leans);
        let context = [
            self.title.or(in_table).or(leant_on).unwrap_or_default(),
            &context,
            said,
        ];
        Vec::from_iter(context.into_iter().filter(|words| !words.is_empty())).join(". ")
    }

    fn promise(&self) -> f32 {
        self.coverage - self.statement.roughness / 20.0
            + OFFER_PROMISE * self.offer.fullness
            + self
                .label_fit
                .map_or(0.0, |fit| LABEL_PROMISE * (fit - 0.5))
            + 0.5 / (self.rank as f32 + 3.0)
    }
}

/// At most `most` candidates from `documents`, which come best first. Each holds a word of `focus`.
pub(super) fn shortlist<'a>(
    question: &Question<'_>,
    focus: Option<&Terms>,
    documents: &'a [SourcePassages<'a>],
    most: usize,
    depth: &ExtractDepth,
) -> Vec<Candidate<'a>> {
    let mut candidates = candidates(question, focus, documents);
    keep_best_columns(question, &mut candidates);
    measure_freshness(&mut candidates);
    let promise = |candidate: &Candidate<'_>| {
        candidate.promise() + FRESHNESS_PROMISE * question.hurry * candidate.freshness
    };
    candidates.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
    let (mut chosen, mut listed) = (Vec::<Candidate<'_>>::new(), Vec::new());
    let mut waiting = Vec::new();
    for candidate in candidates {
        let is_trusted = candidate.document.source.tier.is_trusted();
        let siblings: Vec<_> = chosen
            .iter()
            .filter(|other| other.rank == candidate.rank)
            .collect();
        let weak_documents = listed
            .iter()
            .filter(|&&is_trusted: &&bool| !is_trusted)
            .count();
        let has_room = match siblings.len() {
            0 => {
                listed.len() < depth.documents
                    && (is_trusted || weak_documents < depth.weak_documents)
            }
            count => count < depth.statements_per_document,
        };
        let is_new = siblings
            .iter()
            .all(|other| other.statement.text != candidate.statement.text);
        if chosen.len() < most && has_room && is_new {
            listed.extend(siblings.is_empty().then_some(is_trusted));
            chosen.push(candidate);
        } else if is_new && !siblings.is_empty() {
            waiting.push(candidate);
        }
    }
    // One long table of like rows must not take every place.
    let table = |it: &Candidate<'_>| {
        Some((
            it.rank,
            it.document
                .text
                .snapshot
                .table_at(it.statement.bytes.start)?
                .rows
                .first()?
                .bytes
                .start,
        ))
    };
    let mut taken = BTreeMap::new();
    let (first, later): (Vec<_>, Vec<_>) = waiting.into_iter().partition(|it| {
        table(it).is_none_or(|table| {
            let count = taken.entry(table).or_insert(0);
            *count += 1;
            *count <= depth.statements_per_document
        })
    });
    for candidate in first.into_iter().chain(later) {
        let is_same = |other: &Candidate<'_>| {
            other.rank == candidate.rank && other.statement.text == candidate.statement.text
        };
        if chosen.len() < most && !chosen.iter().any(is_same) {
            chosen.push(candidate);
        }
    }
    chosen
}

/// The cells that give one figure for several years.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Series {
    /// Years head the columns, so they are in the row that starts at this byte.
    Row(usize),
    /// Years head groups of rows, so they are in the rows of this name.
    Label(String),
}

/// Where a question names a column, the other cells of the row are no answer to it.
fn keep_best_columns(question: &Question<'_>, candidates: &mut Vec<Candidate<'_>>) {
    let place = |candidate: &Candidate<'_>| {
        let cell = candidate.statement.cell.as_ref()?;
        Some(((candidate.rank, cell.row), cell.header_fit(&question.terms)))
    };
    let mut best = BTreeMap::new();
    for (row, fit) in candidates.iter().filter_map(place) {
        let best = best.entry(row).or_insert(fit);
        *best = fit.max(*best);
    }
    candidates.retain(|candidate| place(candidate).is_none_or(|(row, fit)| fit > best[&row] - 0.5));

    // With no year asked for, the newest is meant.
    let dated = |candidate: &Candidate<'_>| {
        let cell = candidate
            .statement
            .cell
            .as_ref()
            .filter(|_| question.facts.dates().is_empty())?;
        let (series, year) = match cell.year() {
            Some(year) => (Series::Row(cell.row), year),
            None => (Series::Label(cell.label.clone()), cell.group_year?),
        };
        Some(((candidate.rank, series), year))
    };
    let mut newest = BTreeMap::new();
    for (row, year) in candidates.iter().filter_map(dated) {
        let newest = newest.entry(row).or_insert(year);
        *newest = year.max(*newest);
    }
    candidates.retain(|candidate| dated(candidate).is_none_or(|(row, year)| year == newest[&row]));
}

fn measure_freshness(candidates: &mut [Candidate<'_>]) {
    let day = |candidate: &Candidate<'_>| {
        candidate
            .document
            .source
            .published
            .map(|date| date.earliest())
    };
    let newest = candidates.iter().filter_map(day).max();
    for candidate in candidates {
        if let Some((day, newest)) = day(candidate).zip(newest) {
            candidate.freshness = STALE_DAYS / (STALE_DAYS + (newest - day).num_days() as f32);
        }
    }
}

fn candidates<'a>(
    question: &Question<'_>,
    focus: Option<&Terms>,
    documents: &'a [SourcePassages<'a>],
) -> Vec<Candidate<'a>> {
    let all: Vec<_> = documents
        .iter()
        .enumerate()
        .flat_map(|(rank, document)| {
            let has_issuer = document.source.issuer.is_some();
            let found = statements(&document.text.snapshot, &document.stretches, has_issuer);
            let spelt_out = document.text.abbreviations().spelt_out_in(question.text);
            let found = found
                .into_iter()
                .filter(|found| question.has_reader || !found.leans);
            found.map(move |found| {
                let context =
                    StatementContext::of(document.source, &document.text, &found, &spelt_out)
                        .numbered(document.number.as_deref());
                (
                    rank,
                    [Terms::of(&found.text), Terms::of(&context.words())],
                    found,
                    context,
                )
            })
        })
        .collect();
    let holders = |term| {
        all.iter()
            .filter(|(_, terms, ..)| terms.iter().any(|terms| terms.has(term)))
            .count()
    };
    // A word that no statement holds tells none from another.
    let held = question
        .terms
        .iter()
        .map(|term| (term, holders(term)))
        .filter(|&(_, count)| count > 0);
    let weights: Vec<_> = held
        .map(|(term, count)| (term, (2.0 + all.len() as f32 / count as f32).ln()))
        .collect();
    let total = weights
        .iter()
        .map(|(_, weight)| weight)
        .sum::<f32>()
        .max(f32::MIN_POSITIVE);
    let titles: Vec<_> = documents
        .iter()
        .map(|document| Terms::of(document.source.title.as_deref().unwrap_or_default()))
        .collect();

    let owners = documents.iter().map(|document| {
        document
            .source
            .issuer
            .as_ref()
            .or(document.source.title.as_ref())
    });
    let owners = Vec::from_iter(owners.map(|owner| Terms::of(owner.map_or("", String::as_str))));

    let numbers = Vec::from_iter(
        documents
            .iter()
            .map(|it| Terms::of(it.number.as_deref().unwrap_or_default())),
    );

    // Many of a Chinese question's pairs of characters straddle two words, and match nothing.
    let least_shared = LEAST_SHARED_WORDS
        / if question.text.contains(is_unspaced) {
            2.0
        } else {
            1.0
        };
    let is_foreign: Vec<_> = documents
        .iter()
        .map(|document| languages_differ(question.text, document.text.all()))
        .collect();
    let mut opened = BTreeSet::new();
    let candidate = |(rank, [terms, around], statement, context): (
        usize,
        [Terms; 2],
        Statement,
        StatementContext<'a>,
    )| {
        let document = &documents[rank];
        // A round-up may open on another story than its title's.
        let is_opening = opened.insert(rank)
            && statement.bytes.start < OPENING_BYTES
            && titles[rank].share_in(&terms) > 0.0;
        let title = document.source.title.as_deref().filter(|_| is_opening);
        let credit = |term| match (terms.has(term), titles[rank].has(term)) {
            (true, _) => 1.0,
            // A firm's own tables never name it.
            _ if statement.cell.is_some() && owners[rank].has(term) => 1.0,
            _ if numbers[rank].has(term) => 1.0,
            _ if around.has(term) => CONTEXT_CREDIT,
            (false, true) if is_opening || statement.leans => TITLE_CREDIT,
            _ => 0.0,
        };
        let shared = question
            .terms
            .iter()
            .filter(|term| terms.has(term) || around.has(term) || titles[rank].has(term))
            .count();
        // In one script, two languages still share their names.
        let coverage =
            if is_foreign[rank] && (shared > 0 || scripts_differ(question.text, &statement.text)) {
                COVERAGE_ACROSS_LANGUAGES
            } else if (shared as f32) < least_shared * question.terms.iter().count() as f32 {
                return None;
            } else {
                weights
                    .iter()
                    .map(|&(term, weight)| credit(term) * weight / total)
                    .sum()
            };
        if focus.is_some_and(|focus| focus.share_in(&terms) == 0.0) {
            return None;
        }
        let facts = Facts::of(&statement.text);
        let offer = question.offer(&statement.text, &facts);
        Some(Candidate {
            document,
            rank,
            label_fit: statement.cell.as_ref().map(|cell| {
                match Phrasebook::for_text(question.text).totals.has(&cell.label) {
                    // Only what stands around a bare "Total" says of what.
                    true => cell.label_fit(&question.terms) * coverage.powi(3),
                    false if cell.is_total_of(&owners[rank]) => cell
                        .label_fit(&question.terms)
                        .max(cell.column_fit(&question.terms)),
                    false => cell.label_fit(&question.terms),
                }
            }),
            statement,
            context,
            facts,
            offer,
            coverage,
            is_to_the_point: is_foreign[rank]
                || question.is_met_by(&terms)
                || (is_opening && question.is_met_by(&titles[rank])),
            is_foreign: is_foreign[rank],
            freshness: UNDATED_FRESHNESS,
            title,
        })
    };
    all.into_iter().filter_map(candidate).collect()
}
