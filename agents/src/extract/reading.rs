//! Has the reader say which statements answer, and whether any does.

use admiralty_core::PortError;
use admiralty_evidence::text::Facts;
use admiralty_evidence::{AnswerReader, AnswerSpan, ContextPassage, is_mere_mention};

use crate::context::run::RunContext;
use crate::data::draft::Bearing;
use crate::extract::finding::{Finding, in_order};
use crate::extract::passage::{Passage, SourcePassages};
use crate::extract::question::Question;
use crate::extract::ranking::{Answer, log_odds};
use crate::extract::select::ANSWER_RELEVANCE;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::{Terms, languages_differ};
use crate::language::time::is_running_figure;

/// A span answers from this sureness: the reader's score, and what the reranker adds to it.
pub(super) const SURE_ENOUGH: f32 = 0.0;
/// The reranker adds this much for each point of log-odds above the usual. A passage on the subject
/// may still hold no answer, so its help has a limit.
const RELEVANCE_WEIGHT: f32 = 1.25;
const USUAL_LOG_ODDS: f32 = 2.5;
const MOST_HELP: f32 = 3.0;
/// Beside a sure answer, a later figure of the same running count needs only this much.
const SURE_AS_AN_UPDATE: f32 = -6.0;
/// What sureness adds to a statement's merit, up to a point.
const SURENESS_MERIT: f32 = 0.8;
const FULLY_SURE: f32 = 14.0;
/// A statement that the reader finds beside a ranked one has this much less merit than that.
const BESIDE: f32 = 3.0;
/// Statements with this much less merit than the best are not read.
const WIDEST_GAP: f32 = 12.0;
/// The reader was trained on prose. A cell whose row the question names in full is this sure without it.
const NAMED_CELL: f32 = 14.0;
/// Such a cell must also hold this share of the question's words.
const CELL_COVERAGE: f32 = 0.6;
/// A span is this much less sure if it is no date where one is asked for, or no name or figure.
const WRONG_KIND: f32 = 4.0;
/// A text this short is read even if none of its statements was ranked.
const SNIPPET_BYTES: usize = 400;
/// For each of up to two other sources whose span has the same words, if the reader is fully sure of it.
const SPANS_AGREE: f32 = 3.0;

/// A passage to read, with the best ranked statement in it.
struct Target<'a, 'b> {
    passage: Passage<'a>,
    anchor: Option<&'b Answer<'a>>,
}

impl Target<'_, '_> {
    /// A row of a table is read as the sentence that is made of it.
    fn row(&self) -> Option<&str> {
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

    fn words(&self) -> &str {
        self.row().unwrap_or(self.passage.words())
    }

    fn context(&self) -> String {
        match self.anchor.filter(|_| self.row().is_some()) {
            Some(anchor) if self.passage.document.source.issuer.is_some() => {
                anchor.candidate.context.words()
            }
            _ => self.passage.context(),
        }
    }
}

/// The statements that answer `question`, the best first. `ranked` says where to read.
pub(super) async fn read_answers<'a>(
    run: &RunContext<'_>,
    reader: &dyn AnswerReader,
    question: &Question<'_>,
    documents: &'a [SourcePassages<'a>],
    ranked: &[Answer<'a>],
) -> Result<Vec<Finding<'a>>, PortError> {
    let targets = targets(run, question, documents, ranked);
    let texts = Vec::from_iter(
        targets
            .iter()
            .map(|it| format!("{}. {}", it.context(), it.words())),
    );
    let texts = Vec::from_iter(texts.iter().map(|text| text.trim_start_matches(['.', ' '])));
    let relevances = run.ports.reranker.rerank(question.text, &texts).await?;
    let (mut sure, mut unsure) = (Vec::new(), Vec::new());
    for (target, relevance) in targets.iter().zip(relevances) {
        let nearest = target
            .anchor
            .map_or(target.words(), |it| &it.candidate.statement.text);
        let asked = target
            .passage
            .document
            .text
            .abbreviations()
            .as_in(nearest, question.text);
        let Some(span) = read_one(reader, &asked, &target.context(), target.words()).await? else {
            continue;
        };
        let relevance = relevance.max(target.anchor.map_or(0.0, |anchor| anchor.relevance));
        let sureness =
            span.score + MOST_HELP.min(RELEVANCE_WEIGHT * (log_odds(relevance) - USUAL_LOG_ODDS));
        match finding(question, target, &span, (sureness, relevance), ranked) {
            Some(finding) if finding.sureness >= SURE_ENOUGH => sure.push(finding),
            Some(finding) if finding.sureness >= SURE_AS_AN_UPDATE => unsure.push(finding),
            _ => {}
        }
    }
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
    Ok(newest_first(question, sure, unsure))
}

/// Once the best answer is the very row that was asked for, rows with other words in their names are no answers.
fn drop_other_rows(question: &Question<'_>, findings: &mut Vec<Finding<'_>>) {
    let is_named = |it: &Finding<'_>| {
        let cell = it.statement.cell.as_ref()?;
        Some(cell.label.contains(char::is_alphabetic) && cell.label_fit(&question.terms) >= 1.0)
    };
    if findings.first().and_then(is_named) == Some(true) {
        findings.retain(|it| is_named(it) != Some(false));
    }
}

/// Once the best answer is a cell that the question names, another figure from that report's prose
/// is no answer, unless its sentence names the row.
fn drop_other_figures(findings: &mut Vec<Finding<'_>>) {
    let Some((document, cell)) = findings
        .first()
        .filter(|best| best.sureness >= NAMED_CELL)
        .and_then(|best| Some((best.document, best.statement.cell.clone()?)))
    else {
        return;
    };
    let figure = cell.value.trim_matches(|c: char| !c.is_numeric());
    let row = Terms::of(&cell.label);
    findings.retain(|it| {
        let text = &it.statement.text;
        it.statement.cell.is_some()
            || it.document.source.url != document.source.url
            || text.contains(figure)
            || row.share_in(&Terms::of(text)) >= 1.0
    });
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

/// The heads of the documents that the question names, the passages around the best statements, and then
/// the openings of documents that have none.
fn targets<'a, 'b>(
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
    let anchored = near.map(|anchor| Target {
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
    let unranked = |passage| Target {
        passage,
        anchor: None,
    };
    for target in heads
        .map(unranked)
        .chain(anchored)
        .chain(openings.map(unranked))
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
        Some(row) => {
            let fit = row.label_fit.filter(|_| row.coverage >= CELL_COVERAGE);
            sureness = sureness.max(fit.map_or(f32::MIN, |fit| NAMED_CELL * (2.0 * fit - 1.0)));
            row.statement.clone()
        }
        None => {
            sureness -= WRONG_KIND * f32::from(!question.could_be_answered_by(words));
            target.passage.statement_at(&span.bytes)?
        }
    };
    let is_figure = statement.cell.is_some() || !Facts::of(words).figures().is_empty();
    if is_figure && question.is_of_another_year(&Facts::of(&statement.text)) {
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
    finding.merit = merit + SURENESS_MERIT * sureness.min(FULLY_SURE);
    (finding.span, finding.sureness) = (Some(words.to_owned()), sureness);
    Some(finding)
}

/// Sources that give the same answer in words of their own speak for it. A copy adds nothing.
fn favour_agreement(findings: &mut [Finding<'_>]) {
    let spans = Vec::from_iter(
        findings
            .iter()
            .map(|it| Terms::of(it.span.as_deref().unwrap_or_default())),
    );
    let backing = |(finding, ours): (&Finding<'_>, &Terms)| {
        let agreeing = findings.iter().zip(&spans).filter(|(other, theirs)| {
            other.document.source.url != finding.document.source.url
                && other.statement.text != finding.statement.text
                && ours.share_in(theirs).max(theirs.share_in(ours)) >= 1.0
        });
        let mut voices = Vec::from_iter(agreeing.map(|(other, _)| other));
        voices.sort_by(|a, b| b.sureness.total_cmp(&a.sureness));
        voices.dedup_by(|a, b| a.statement.text == b.statement.text);
        let weight = |it: &&Finding<'_>| (it.sureness / FULLY_SURE).min(1.0);
        voices.iter().take(2).map(weight).sum::<f32>()
    };
    let backings = Vec::from_iter(findings.iter().zip(&spans).map(backing));
    for (finding, backing) in findings.iter_mut().zip(backings) {
        finding.merit += SPANS_AGREE * backing;
    }
}

/// Where the best answer is a running count, the newest figure leads and supersedes the others.
fn newest_first<'a>(
    question: &Question<'_>,
    sure: Vec<Finding<'a>>,
    unsure: Vec<Finding<'a>>,
) -> Vec<Finding<'a>> {
    let day = |it: &Finding<'_>| it.document.source.published.map(|date| date.earliest());
    let amount = |it: &Finding<'_>| Some(Facts::of(it.span.as_deref()?).figures().first()?.value());
    let Some(best) = sure
        .first()
        .filter(|best| amount(best).is_some() && day(best).is_some())
    else {
        return sure;
    };
    let (top, is_trusted) = (best.merit, best.document.source.tier.is_trusted());
    let is_in_series = |it: &&Finding<'_>| {
        amount(it).is_some()
            && day(it).is_some()
            && (it.sureness >= SURE_ENOUGH || it.merit >= top - WIDEST_GAP)
            && (it.document.source.tier.is_trusted() || !is_trusted)
            && (it.is_same(best) || is_running_figure(&it.statement.text))
    };
    let mut series = Vec::from_iter(sure.iter().chain(&unsure).filter(is_in_series).cloned());
    series.sort_by_key(|it| std::cmp::Reverse(day(it)));
    let Some(newest) = series.first().cloned() else {
        return sure;
    };
    let is_outdated = |it: &Finding<'_>| day(it) < day(&newest) && amount(it) != amount(&newest);
    let names_a_day = question
        .facts
        .dates()
        .iter()
        .any(|date| date.month().is_some());
    if names_a_day || !series.iter().any(is_outdated) {
        return sure;
    }
    for finding in &mut series {
        finding.is_dated = true;
        finding.bearing = if is_outdated(finding) {
            Bearing::Superseded
        } else {
            Bearing::Answer
        };
    }
    in_order(series, top)
}
