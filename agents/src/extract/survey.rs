//! Breadth for an open question: the main finding of each relevant source.

use admiralty_core::PortError;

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
pub(super) fn main_finding<'a>(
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
    Some(Finding::point(passage.document, best))
}
