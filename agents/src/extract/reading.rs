//! Has the reader say which statements answer, and whether any does.

use admiralty_core::PortError;
use admiralty_evidence::text::Facts;
use admiralty_evidence::{AnswerReader, AnswerSpan, ContextPassage, is_mere_mention};

use crate::context::run::RunContext;
use crate::extract::finding::{FAIRLY_SURE, FULLY_SURE, Finding, NAMED_CELL, SURE_ENOUGH};
use crate::extract::passage::SourcePassages;
use crate::extract::question::Question;
use crate::extract::ranking::{Answer, log_odds};
use crate::extract::rivals::{
    drop_other_figures, drop_other_rows, favour_agreement, newest_first, without_doubtful_rivals,
};
use crate::extract::select::ANSWER_RELEVANCE;
use crate::extract::statement::Statement;
use crate::extract::targets::{Target, first_targets, second_targets, with_relevance};
use crate::language::phrasebook::Phrasebook;
use crate::language::time::years;

/// A passage that leads all others by these log-odds needs only this sureness.
const CLEAR_LEAD: f32 = 1.0;
const SURE_IF_LEADING: f32 = -2.0;
/// The reranker adds this much for each point of log-odds above the usual. A passage on the subject
/// may still hold no answer, so its help has a limit.
const RELEVANCE_WEIGHT: f32 = 1.25;
const USUAL_LOG_ODDS: f32 = 2.5;
const MOST_HELP: f32 = 3.0;
/// Beside a sure answer, a later figure of the same running count needs only this much.
const SURE_AS_AN_UPDATE: f32 = -6.0;
/// What sureness adds to a statement's merit, up to [`FULLY_SURE`].
const SURENESS_MERIT: f32 = 0.8;
/// A statement that the reader finds beside a ranked one has this much less merit than that.
const BESIDE: f32 = 3.0;
/// A cell that is to count as a [`NAMED_CELL`] must also hold this share of the question's words.
const CELL_COVERAGE: f32 = 0.6;
/// A span is this much less sure if it is no date where one is asked for, or no name or figure.
const WRONG_KIND: f32 = 4.0;

/// The statements that answer `question`, the best first. `ranked` says where to read first.
pub(super) async fn read_answers<'a>(
    run: &RunContext<'_>,
    reader: &dyn AnswerReader,
    question: &Question<'_>,
    documents: &'a [SourcePassages<'a>],
    ranked: &[Answer<'a>],
    may_look_again: bool,
) -> Result<Vec<Finding<'a>>, PortError> {
    let first = first_targets(run, question, documents, ranked);
    let first = with_relevance(run, question, first).await?;
    let mut found = Vec::new();
    for (target, relevance) in &first {
        found.extend(read_target(reader, question, target, *relevance, ranked).await?);
    }
    if may_look_again && !found.iter().any(|it| it.sureness >= FAIRLY_SURE) {
        let best_read = first
            .iter()
            .map(|it| log_odds(it.1))
            .fold(f32::MIN, f32::max);
        let top = ranked.first().map_or(0.0, |best| best.merit);
        for (target, relevance) in second_targets(run, question, documents, &first).await? {
            let leads = log_odds(relevance) >= best_read + CLEAR_LEAD;
            let read = read_target(reader, question, &target, relevance, ranked).await?;
            let Some(finding) = read.and_then(|it| admitted(it, leads, top)) else {
                continue;
            };
            let is_outdone = |it: &Finding<'_>| {
                finding.sureness >= FAIRLY_SURE && (SURE_ENOUGH..FAIRLY_SURE).contains(&it.sureness)
            };
            found.retain(|it| !it.is_same(&finding) && !is_outdone(it));
            found.push(finding);
        }
    }
    found.retain(|it| it.sureness >= SURE_AS_AN_UPDATE);
    let (mut sure, unsure): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| it.sureness >= SURE_ENOUGH);
    // The reader knows one language, so in another the rules decide.
    let is_answer = |it: &&Answer<'_>| {
        it.candidate.is_foreign
            && it.relevance >= ANSWER_RELEVANCE
            && it.candidate.offer.fullness > 0.0
    };
    let foreign = ranked.iter().filter(is_answer);
    sure.extend(foreign.map(|it| {
        Finding::new(
            it.candidate.document,
            it.candidate.statement.clone(),
            it.merit,
        )
    }));
    sure.retain(|it| run.may_speak_on(it.document.source, &it.statement.text, true));
    sure.retain(|it| !question.is_too_late_for(it.document.source));
    // An announcement may be earlier, but then it says of when it speaks.
    sure.retain(|it| {
        !question.is_after(it.document.source) || !Facts::of(&it.statement.text).dates().is_empty()
    });
    if question.is_yes_or_no() {
        sure = sure
            .into_iter()
            .filter_map(|it| asserted(question, it))
            .collect();
    }
    favour_agreement(&mut sure);
    sure.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    drop_other_rows(question, &mut sure);
    drop_other_figures(&mut sure);
    Ok(without_doubtful_rivals(newest_first(
        question, sure, unsure,
    )))
}

/// A finding of the second look, with a merit to set beside the `top` one of the first. More passages are more chances
/// of a wrong answer, so the reader must be surer, unless this one `leads` those read before in relevance.
fn admitted(mut finding: Finding<'_>, leads: bool, top: f32) -> Option<Finding<'_>> {
    let bar = match leads {
        true => SURE_IF_LEADING,
        false => FAIRLY_SURE,
    };
    (finding.sureness >= bar).then(|| {
        finding.sureness = finding.sureness.max(SURE_ENOUGH);
        finding.merit = top - finding.statement.roughness + sureness_merit(finding.sureness);
        finding
    })
}

/// What the reader marks in `target`, however unsure it is.
async fn read_target<'a>(
    reader: &dyn AnswerReader,
    question: &Question<'_>,
    target: &Target<'a, '_>,
    relevance: f32,
    ranked: &[Answer<'a>],
) -> Result<Option<Finding<'a>>, PortError> {
    let document = target.passage.document;
    let nearest = target
        .anchor
        .map_or(target.words(), |it| &it.candidate.statement.text);
    let asked = question.as_put_to(document.source, target.words());
    let asked = document.text.abbreviations().as_in(nearest, &asked);
    let Some(span) = read_one(reader, &asked, &target.context(), target.words()).await? else {
        return Ok(None);
    };
    let relevance = relevance.max(target.anchor.map_or(0.0, |anchor| anchor.relevance));
    let sureness =
        span.score + MOST_HELP.min(RELEVANCE_WEIGHT * (log_odds(relevance) - USUAL_LOG_ODDS));
    Ok(finding(
        question,
        target,
        &span,
        (sureness, relevance),
        ranked,
    ))
}

fn sureness_merit(sureness: f32) -> f32 {
    SURENESS_MERIT * sureness.min(FULLY_SURE)
}

/// An aim or a forecast does not say yes or no. A study that asks the question answers it in its conclusion.
fn asserted<'a>(question: &Question<'_>, mut finding: Finding<'a>) -> Option<Finding<'a>> {
    let (statement, book) = (&finding.statement, Phrasebook::for_text(question.text));
    if is_mere_mention(&statement.text, question.text.trim_end_matches('?')) {
        let passage = finding.document.around(&statement.bytes);
        let later = passage
            .statements()
            .filter(|it| it.bytes.start > statement.bytes.start);
        let conclusion = later
            .filter(|it| book.conclusions.count_in(&it.text) > 0)
            .last();
        finding.statement = conclusion.filter(|_| statement.text.contains("whether"))?;
        (finding.span, finding.is_titled) = (None, true);
    }
    Some(finding)
}

pub(super) async fn read_one(
    reader: &dyn AnswerReader,
    asked: &str,
    context: &str,
    text: &str,
) -> Result<Option<AnswerSpan>, PortError> {
    let span = reader
        .read(asked, &[ContextPassage::new(context, text)])
        .await?
        .pop()
        .flatten();
    Ok(span.filter(|span| text.get(span.bytes.clone()).is_some()))
}

/// The statement that holds `span`, unless it gives the figure of another year.
fn finding<'a>(
    question: &Question<'_>,
    target: &Target<'a, '_>,
    span: &AnswerSpan,
    (mut sureness, relevance): (f32, f32),
    ranked: &[Answer<'a>],
) -> Option<Finding<'a>> {
    let (document, words) = (target.passage.document, &target.words()[span.bytes.clone()]);
    let statement = match target
        .anchor
        .map(|anchor| &anchor.candidate)
        .filter(|_| target.row().is_some())
    {
        // The reader takes any figure of the right year, so a row must have a word of the question.
        Some(row) if row.label_fit == Some(0.0) && row.coverage < CELL_COVERAGE => return None,
        Some(row) if row.statement.cell.is_some() && question.asks_why() => return None,
        Some(row) => {
            // A firm's total is no answer about one of its brands.
            let is_of_another = document.source.issuer.is_some()
                && question.names_more_than(&format!("{}. {}", row.passage(), document.title()));
            let fit = row
                .label_fit
                .filter(|_| row.coverage >= CELL_COVERAGE && !is_of_another);
            sureness = sureness.max(fit.map_or(f32::MIN, |fit| NAMED_CELL * (2.0 * fit - 1.0)));
            row.statement.clone()
        }
        None => {
            sureness -= WRONG_KIND
                * f32::from(!question.could_be_answered_by(words, &target.passage.in_context()));
            target.passage.statement_at(&span.bytes)?
        }
    };
    let is_figure = statement.cell.is_some() || !Facts::of(words).figures().is_empty();
    if is_figure && is_of_another_year(question, document, &statement, words) {
        return None;
    }
    let mut finding = Finding::new(document, statement, 0.0);
    let is_own = |it: &&Answer<'a>| {
        finding.is_same(&Finding::new(
            it.candidate.document,
            it.candidate.statement.clone(),
            0.0,
        ))
    };
    let beside = target
        .anchor
        .map_or(log_odds(relevance) + 2.0 * BESIDE, |anchor| anchor.merit)
        - BESIDE
        - finding.statement.roughness;
    let merit = ranked
        .iter()
        .find(is_own)
        .map_or(beside, |own| own.merit.max(beside));
    finding.merit = merit + sureness_merit(sureness);
    (finding.span, finding.sureness) = (Some(words.to_owned()), sureness);
    Some(finding)
}

/// Whether the figure `span` in `statement` is of a year that was not asked for. It takes its year from its own
/// clause, or else from its heading: what follows a comma is often the year that it is compared with.
fn is_of_another_year(
    question: &Question<'_>,
    document: &SourcePassages<'_>,
    statement: &Statement,
    span: &str,
) -> bool {
    let (text, start) = (&statement.text, statement.bytes.start);
    let verdict = |words: &str| {
        let facts = Facts::of(words);
        (!years(&facts).is_empty()).then(|| question.is_of_another_year(&facts))
    };
    let own = verdict(text);
    if own == Some(false) || statement.cell.is_some() {
        return own == Some(true);
    }
    let after = text.find(span).map_or(text.len(), |at| at + span.len());
    let clause = text[after..]
        .find(", ")
        .map_or(&**text, |at| &text[..after + at]);
    let before = document.text.line_before(start);
    let heading = document.text.snapshot.headings_at(start).pop();
    verdict(clause)
        .or_else(|| verdict(before).filter(|&is_other| !is_other && own.is_none()))
        .or_else(|| verdict(heading?))
        .or(own)
        .unwrap_or(false)
}
