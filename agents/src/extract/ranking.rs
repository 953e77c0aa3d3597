//! Ranks statements as answers. The reranker knows what a statement is about; these rules add
//! whether it gives the kind of thing asked for, on the right occasion, and whether others agree.
//!
//! Every weight is in the units of the reranker's log-odds, which run from about -11 to 11.

use std::collections::BTreeMap;

use admiralty_evidence::text::Facts;
use admiralty_gates::{authority, currency};

use crate::extract::question::Question;
use crate::extract::shortlist::Candidate;
use crate::extract::statement::CellPlace;
use crate::language::grammar::looks_ahead;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::Terms;
use crate::language::time::years;

const GIVES_WHAT_IS_ASKED: f32 = 4.0;
const COVERS_THE_QUESTION: f32 = 4.0;
const MISSES_THE_POINT: f32 = -2.5;
const OTHERS_AGREE: f32 = 3.0;
const IS_OF_ANOTHER_YEAR: f32 = -4.0;
const SOURCE_LACKS_THE_SUBJECT: f32 = -3.0;
const ONLY_LOOKS_AHEAD: f32 = -1.0;
const IS_NEWEST: f32 = 6.0;
const IS_AUTHORITATIVE: f32 = 2.0;
/// From half of this against a cell whose row the question does not name, to half of it in favour.
const NAMES_THE_ROW: f32 = 6.0;
const NAMES_THE_COLUMN: f32 = 1.0;
const IS_OF_AN_UNASKED_PART: f32 = -5.0;
const IS_OF_AN_UNASKED_COLUMN: f32 = -4.0;
const LACKS_ITS_SCALE: f32 = -2.0;
const IS_OF_THE_WHOLE: f32 = 1.0;
/// Log-odds past this say little more, so they count for half.
const CLEARLY_RELEVANT: f32 = 4.0;
/// For each of up to two better statements that give the same answer.
const IS_SAID_ALREADY: f32 = -1.0;

pub(super) struct Answer<'a> {
    pub candidate: Candidate<'a>,
    /// The reranker's score.
    pub relevance: f32,
    pub merit: f32,
    /// Of what it offers, the key that other sources agree with most.
    gist: Option<String>,
}

/// Weighs candidates, each with its reranker score. The best come first.
pub(super) fn rank_answers<'a>(
    question: &Question<'_>,
    scored: impl Iterator<Item = (Candidate<'a>, f32)>,
) -> Vec<Answer<'a>> {
    let mut answers: Vec<_> = scored
        .map(|(candidate, relevance)| Answer {
            merit: log_odds(relevance) + fit(question, &candidate),
            candidate,
            relevance,
            gist: None,
        })
        .collect();
    favour_agreement(&mut answers);
    answers.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let mut said = BTreeMap::new();
    for answer in &mut answers {
        if let Some(gist) = answer.gist.take() {
            let times = said.entry(gist).or_insert(0.0);
            answer.merit += IS_SAID_ALREADY * *times;
            *times = f32::min(*times + 1.0, 2.0);
        }
    }
    answers.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    answers
}

pub(super) fn log_odds(score: f32) -> f32 {
    let score = if score.is_nan() { 0.0 } else { score }.clamp(1e-5, 1.0 - 1e-5);
    let odds = (score / (1.0 - score)).ln();
    odds.min(odds.midpoint(CLEARLY_RELEVANT))
}

/// What one statement is worth, whatever the others say.
fn fit(question: &Question<'_>, candidate: &Candidate<'_>) -> f32 {
    let (source, statement) = (candidate.document.source, &candidate.statement);
    let published = source
        .published
        .map(|date| date.year().to_string())
        .unwrap_or_default();
    let title = source.title.as_deref().unwrap_or_default();
    let around = Facts::of(&format!(
        "{title}\n{published}\n{}\n{}",
        candidate.context.words(),
        statement.surroundings(candidate.document.text.all())
    ));
    let lacks_subject = question.facts.adds_name_to(&around) && !candidate.is_foreign;

    let has_year = !years(&candidate.facts).is_empty();
    let is_of_another_year =
        question.is_of_another_year(if has_year { &candidate.facts } else { &around });

    let is_part_year = |words| {
        Phrasebook::for_text(question.text)
            .part_years
            .count_in(words)
            > 0
    };

    GIVES_WHAT_IS_ASKED * candidate.offer.fullness
        + COVERS_THE_QUESTION * candidate.coverage
        + MISSES_THE_POINT * f32::from(!candidate.is_to_the_point)
        + IS_OF_ANOTHER_YEAR * f32::from(is_of_another_year)
        + SOURCE_LACKS_THE_SUBJECT * f32::from(lacks_subject)
        + ONLY_LOOKS_AHEAD * f32::from(looks_ahead(&statement.text) && !looks_ahead(question.text))
        + IS_NEWEST * question.hurry * candidate.freshness
        + IS_AUTHORITATIVE * authority(source.tier, source.author.as_deref()) as f32
        + currency(source.published, None, question.today)
            .score()
            .unwrap_or_default() as f32
        + candidate
            .label_fit
            .map_or(0.0, |fit| NAMES_THE_ROW * (fit - 0.5))
        + statement.cell.as_ref().map_or(0.0, |cell| {
            NAMES_THE_COLUMN * cell.header_fit(&question.terms).min(1.0)
        })
        + IS_OF_AN_UNASKED_PART
            * f32::from(
                statement
                    .cell
                    .as_ref()
                    .is_some_and(|cell| is_part_year(&cell.header) && !is_part_year(question.text)),
            )
        + IS_OF_AN_UNASKED_COLUMN * f32::from(is_of_an_unasked_column(question, candidate))
        + LACKS_ITS_SCALE * f32::from(lacks_its_scale(candidate))
        + scope(question, candidate)
        - statement.roughness
}

/// In a firm's report, a column that is neither a year nor asked for is a breakdown or a change.
fn is_of_an_unasked_column(question: &Question<'_>, candidate: &Candidate<'_>) -> bool {
    let is_unasked = |cell: &CellPlace| {
        !cell.header.is_empty()
            && cell.year().is_none()
            && Terms::of(&cell.header).share_in(&question.terms) < 0.5
    };
    candidate.document.source.issuer.is_some()
        && candidate.statement.cell.as_ref().is_some_and(is_unasked)
}

/// Whether it is a cell of a firm's report that gives neither a unit of its own nor its table's.
fn lacks_its_scale(candidate: &Candidate<'_>) -> bool {
    let (document, statement) = (candidate.document, &candidate.statement);
    let is_bare = statement
        .cell
        .as_ref()
        .is_some_and(|cell| !cell.value.contains(|c: char| c == '%' || c.is_alphabetic()));
    let table = document.text.snapshot.table_at(statement.bytes.start);
    is_bare && document.source.issuer.is_some() && table.is_some_and(|table| table.unit.is_none())
}

/// A question that names no part of a firm asks about all of it.
fn scope(question: &Question<'_>, candidate: &Candidate<'_>) -> f32 {
    let book = Phrasebook::for_text(question.text);
    let Some(part) = candidate.context.part(book) else {
        return IS_OF_THE_WHOLE * f32::from(candidate.context.is_of_the_whole(book));
    };
    let source = candidate.document.source;
    let owner = [&source.issuer, &source.title].into_iter().flatten();
    let owner = Terms::of(&Vec::from_iter(owner.map(String::as_str)).join(". "));
    let said = Terms::of(&format!(
        "{}. {}",
        candidate.context.part_words(part),
        candidate.statement.text
    ));
    let names = question
        .facts
        .names()
        .iter()
        .map(|name| Terms::of(&question.text[name.range()]));
    let is_named = |name: Terms| name.iter().any(|term| said.has(term) && !owner.has(term));
    let is_asked = book.parts.count_in(question.text) > 0
        || Terms::of(part)
            .iter()
            .any(|term| question.terms.has(term) && !term.starts_with(char::is_numeric))
        || names.into_iter().any(is_named);
    IS_OF_AN_UNASKED_PART * f32::from(!is_asked)
}

/// The answer that the best statements of other sources give too is likelier to be the one meant.
fn favour_agreement(answers: &mut [Answer<'_>]) {
    let best = answers
        .iter()
        .map(|answer| answer.merit)
        .fold(f32::MIN, f32::max);
    // For each key, the voice of each document that offers it. A poor statement's is faint.
    let mut voices: BTreeMap<String, BTreeMap<usize, f32>> = BTreeMap::new();
    for answer in answers.iter() {
        for key in &answer.candidate.offer.keys {
            let voice = voices
                .entry(key.clone())
                .or_default()
                .entry(answer.candidate.rank)
                .or_default();
            *voice = voice.max(((answer.merit - best) / 3.0).exp());
        }
    }
    let most_agreed = |candidate: &Candidate<'_>| {
        let votes = |key| {
            voices[key]
                .iter()
                .filter(|&(&rank, _)| rank != candidate.rank)
                .map(|(_, voice)| voice)
                .sum::<f32>()
        };
        candidate
            .offer
            .keys
            .iter()
            .map(|key| (votes(key), key.clone()))
            .max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let agreed: Vec<_> = answers
        .iter()
        .map(|answer| most_agreed(&answer.candidate))
        .collect();
    let most = agreed
        .iter()
        .flatten()
        .map(|&(votes, _)| votes)
        .fold(1.0, f32::max);
    for (answer, agreed) in answers.iter_mut().zip(agreed) {
        if let Some((votes, key)) = agreed.filter(|&(votes, _)| votes > 0.0) {
            answer.merit += OTHERS_AGREE * votes / most;
            answer.gist = Some(key);
        }
    }
}
