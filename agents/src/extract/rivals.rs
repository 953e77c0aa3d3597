//! Settles between several answers to one question: which leads, and which are left out.

use admiralty_evidence::text::Facts;

use crate::data::draft::Bearing;
use crate::extract::finding::{
    FAIRLY_SURE, FULLY_SURE, Finding, NAMED_CELL, PLAINLY_SURE, SURE_ENOUGH, in_order,
};
use crate::extract::question::Question;
use crate::extract::targets::WIDEST_GAP;
use crate::language::terms::Terms;
use crate::language::time::is_running_figure;

/// For each of up to two other sources whose span has the same words, if the reader is fully sure of it.
const SPANS_AGREE: f32 = 3.0;

/// Sources that give the same answer in words of their own speak for it. A copy adds nothing.
pub(super) fn favour_agreement(findings: &mut [Finding<'_>]) {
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

/// Once the best answer is the very row that was asked for, rows with other words in their names are no answers.
pub(super) fn drop_other_rows(question: &Question<'_>, findings: &mut Vec<Finding<'_>>) {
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
pub(super) fn drop_other_figures(findings: &mut Vec<Finding<'_>>) {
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

/// Where the best answer is a running count, the newest figure leads and supersedes the others.
pub(super) fn newest_first<'a>(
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

/// Beside an answer that leaves no doubt, a doubtful one that says something else only pads.
pub(super) fn without_doubtful_rivals(mut findings: Vec<Finding<'_>>) -> Vec<Finding<'_>> {
    let span = |it: &Finding<'_>| it.span.as_deref().map(Terms::of);
    let plain = findings.first().filter(|it| it.sureness >= PLAINLY_SURE);
    if let Some(answer) = plain.and_then(span) {
        findings.retain(|it| {
            it.sureness >= FAIRLY_SURE
                || it.is_dated
                || span(it).is_none_or(|own| own.share_in(&answer) > 0.0)
        });
    }
    findings
}
