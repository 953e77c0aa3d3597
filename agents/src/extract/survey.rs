//! Breadth for an open question: the main finding of each relevant source or section.

use std::ops::Range;

use admiralty_core::PortError;
use admiralty_evidence::text::Facts;

use crate::context::run::RunContext;
use crate::extract::finding::{Finding, in_order};
use crate::extract::passage::{Passage, SourcePassages};
use crate::extract::question::Question;
use crate::extract::ranking::log_odds;
use crate::extract::statement::Statement;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::Terms;
use crate::language::time::has_amount;

/// A passage is relevant from these log-odds, unless it is this far behind the best.
const LEAST_LOG_ODDS: f32 = -8.0;
const WIDEST_GAP: f32 = 8.0;
/// A survey needs so many relevant sources, and one of them this relevant.
const LEAST_SOURCES: usize = 3;
const BEST_LOG_ODDS: f32 = -4.0;
/// So much of a passage shows what it is about.
const RANKED_BYTES: usize = 800;
/// What a statement is worth beside holding every word of the question.
const CONCLUDES: f32 = 0.35;
const OPENS: f32 = 0.1;
const HAS_FIGURE: f32 = 0.05;
const ROUGHNESS: f32 = 0.04;
/// A summary with fewer points is filled up with the figures that its document opens with.
const LEAST_POINTS: usize = 5;
/// An abstract stands under one of the first so many headings, and gives a summary so many points.
const OPENING_HEADINGS: usize = 5;
const ABSTRACT_POINTS: usize = 4;
/// A rougher statement is no main point.
const TOO_ROUGH: f32 = 5.0;

/// The main finding of each relevant source, in the order of the search. None if there are too few for a survey.
pub(super) async fn survey<'a>(
    run: &RunContext<'_>,
    question: &Question<'_>,
    documents: &'a [SourcePassages<'a>],
) -> Result<Vec<Finding<'a>>, PortError> {
    let depth = run.depth.extract;
    let passages = documents
        .iter()
        .filter_map(|it| it.best_passage(&question.terms));
    let passages = Vec::from_iter(passages.take(depth.survey_passages));
    if passages.len() < LEAST_SOURCES {
        return Ok(Vec::new());
    }
    let texts = Vec::from_iter(passages.iter().map(Passage::in_context));
    let texts = Vec::from_iter(
        texts
            .iter()
            .map(|text| &text[..text.floor_char_boundary(RANKED_BYTES)]),
    );
    let odds = Vec::from_iter(
        run.ports
            .reranker
            .rerank(question.text, &texts)
            .await?
            .into_iter()
            .map(log_odds),
    );
    let best = odds.iter().copied().fold(f32::MIN, f32::max);
    let relevant = passages
        .iter()
        .zip(odds)
        .filter(|&(_, odds)| odds >= LEAST_LOG_ODDS.max(best - WIDEST_GAP));
    let findings = Vec::from_iter(
        relevant
            .filter_map(|(passage, _)| main_finding(question, passage, |_| true))
            .take(depth.survey_findings),
    );
    let is_survey = findings.len() >= LEAST_SOURCES && best >= BEST_LOG_ODDS;
    Ok(if is_survey {
        in_order(findings, best)
    } else {
        Vec::new()
    })
}

/// What a passage has to say for itself: a conclusion before background, and on the question.
fn main_finding<'a>(
    question: &Question<'_>,
    passage: &Passage<'a>,
    is_wanted: impl Fn(&Statement) -> bool,
) -> Option<Finding<'a>> {
    let worth = |at: usize, it: &Statement| {
        let concludes = Phrasebook::for_text(question.text)
            .conclusions
            .count_in(&it.text)
            > 0;
        question.terms.share_in(&Terms::of(&it.text))
            + CONCLUDES * f32::from(concludes)
            + OPENS * f32::from(at == 0)
            + HAS_FIGURE * f32::from(has_amount(&it.text))
            - ROUGHNESS * it.roughness
            - CONCLUDES * f32::from(it.text.starts_with(char::is_lowercase))
    };
    let statements = passage
        .statements()
        .enumerate()
        .filter(|(_, it)| !it.text.ends_with(':') && !it.text.starts_with('(') && is_wanted(it))
        .map(|(at, it)| (worth(at, &it), it));
    let (_, best) = statements.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    Some(Finding {
        is_titled: true,
        ..Finding::new(passage.document, best, 0.0)
    })
}

/// The document that "the proposal for a second quay" means: the one whose title alone has several words of `question`.
pub(super) fn described<'a>(
    question: &Question<'_>,
    documents: &'a [SourcePassages<'a>],
) -> Option<&'a SourcePassages<'a>> {
    let mut fitting = documents.iter().filter(|document| {
        let title = Terms::of(document.title());
        question.terms.iter().filter(|term| title.has(term)).count() > 1
    });
    fitting.next().filter(|_| fitting.next().is_none())
}

/// The main points of `documents`: each one's sections in order, and the documents in turn.
pub(super) fn main_points<'a>(
    question: &Question<'_>,
    documents: &[&'a SourcePassages<'a>],
    most: usize,
) -> Vec<Finding<'a>> {
    let all = Vec::from_iter(documents.iter().map(|it| points_of(question, it, most)));
    let turns = (0..most).flat_map(|turn| {
        all.iter()
            .filter_map(move |points| points.get(turn).cloned())
    });
    in_order(turns.take(most), 0.0)
}

/// The main points of one document, in its own order. A summary has room for `most`.
fn points_of<'a>(
    question: &Question<'_>,
    document: &'a SourcePassages<'a>,
    most: usize,
) -> Vec<Finding<'a>> {
    let is_of_its_year = |it: &Statement| {
        let heading = document.text.snapshot.headings_at(it.bytes.start).pop();
        [&*it.text, heading.unwrap_or_default()]
            .iter()
            .all(|words| !question.is_of_another_year(&Facts::of(words)))
    };
    let sections = sections(document);
    let mut found = Vec::from_iter(
        sections
            .iter()
            .filter_map(|it| main_finding(question, it, is_of_its_year)),
    );
    // The title that it is shown with says what "this proposal" is.
    let book = Phrasebook::for_text(question.text);
    found.retain(|it| {
        it.statement.roughness < TOO_ROUGH || book.conclusions.count_in(&it.statement.text) > 0
    });
    let own_summary = own_summary(book, document);
    if let Some(last) = own_summary.last().filter(|_| most >= LEAST_POINTS) {
        found.retain(|it| it.statement.bytes.start >= last.statement.bytes.end);
        found.splice(..0, own_summary);
    } else if found.len() < LEAST_POINTS && most >= LEAST_POINTS {
        let opening = sections.iter().take(1).flat_map(Passage::statements);
        let figures = opening
            .filter(|it| it.roughness < TOO_ROUGH && has_amount(&it.text) && is_of_its_year(it));
        for figure in figures {
            let figure = Finding {
                is_titled: true,
                ..Finding::new(document, figure, 0.0)
            };
            if found.len() < LEAST_POINTS && !found.iter().any(|it| it.is_same(&figure)) {
                found.push(figure);
            }
        }
    }
    found.sort_by_key(|it| it.statement.bytes.start);
    found
}

/// What the authors say in their abstract: its conclusions, filled up with its first statements.
fn own_summary<'a>(book: &Phrasebook, document: &'a SourcePassages<'a>) -> Vec<Finding<'a>> {
    let snapshot = &document.text.snapshot;
    let headings = &snapshot.structure().headings;
    let is_abstract = |bytes: &Range<usize>| book.abstracts.has(&snapshot.text()[bytes.clone()]);
    let Some(at) = headings
        .iter()
        .take(OPENING_HEADINGS)
        .position(|it| is_abstract(&it.bytes))
    else {
        return Vec::new();
    };
    let end = headings
        .get(at + 1)
        .map_or(snapshot.text().len(), |next| next.bytes.start);
    let passage = Passage {
        document,
        bytes: headings[at].bytes.end..end,
    };
    let is_sentence =
        |it: &Statement| it.text.ends_with('.') && !it.text.starts_with(char::is_lowercase);
    let mut statements = Vec::from_iter(passage.statements().filter(is_sentence));
    statements.sort_by_key(|it| book.conclusions.count_in(&it.text) == 0);
    statements.truncate(ABSTRACT_POINTS);
    statements.sort_by_key(|it| it.bytes.start);
    let titled = |it| Finding {
        is_titled: true,
        ..Finding::new(document, it, 0.0)
    };
    statements.into_iter().map(titled).collect()
}

/// The opening of each main section. In a text with few headings, each paragraph, or else each sentence.
fn sections<'a>(document: &'a SourcePassages<'a>) -> Vec<Passage<'a>> {
    let snapshot = &document.text.snapshot;
    let passage = |bytes| Passage { document, bytes };
    let headings = &snapshot.structure().headings;
    let count_to = |level| headings.iter().filter(|it| it.level <= level).count();
    let level = headings
        .iter()
        .map(|it| it.level)
        .filter(|&level| count_to(level) > 2)
        .min();
    if let Some(level) = level {
        let opening = |start: usize| snapshot.passages()[snapshot.passage_at(start + 2)].clone();
        let main = headings.iter().filter(|it| it.level <= level);
        return main.map(|it| passage(opening(it.bytes.end))).collect();
    }
    let Some(whole) = document.stretches.first().cloned() else {
        return Vec::new();
    };
    let mut start = whole.start;
    let mut paragraphs = Vec::new();
    for paragraph in snapshot.text()[whole.clone()].split_inclusive("\n\n") {
        paragraphs.push(passage(start..start + paragraph.len()));
        start += paragraph.len();
    }
    if paragraphs.len() > 3 {
        return paragraphs;
    }
    passage(whole)
        .statements()
        .map(|it| passage(it.bytes))
        .collect()
}
