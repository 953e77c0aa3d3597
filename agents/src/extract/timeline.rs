//! How something changed: a statement for each date, the earliest first.

use crate::extract::cells::of_row;
use crate::extract::finding::{Finding, in_order};
use crate::extract::question::Question;
use crate::extract::ranking::{Answer, log_odds};
use crate::extract::shortlist::Candidate;
use crate::language::time::{has_amount, years};

/// A timeline's entries are at least this relevant.
const TIMELINE_RELEVANCE: f32 = 0.1;
/// A sentence that gives a series is within these log-odds of the most relevant statement.
const NEAR_THE_BEST: f32 = 2.0;

/// The first and last year of `question`, if it has two.
fn years_asked(question: &Question<'_>) -> Option<(u32, u32)> {
    let asked = years(&question.facts);
    let (&first, &last) = asked.iter().min().zip(asked.iter().max())?;
    (first < last).then_some((first, last))
}

/// The most relevant sentence that gives an amount for both the first and the last year asked about.
pub(super) fn series_in_prose<'a>(
    question: &Question<'_>,
    ranked: &[Answer<'a>],
) -> Option<Vec<Finding<'a>>> {
    let (first, last) = years_asked(question)?;
    let is_series = |it: &&Answer<'a>| {
        let facts = &it.candidate.facts;
        let given = years(facts);
        let amounts = facts
            .figures()
            .iter()
            .filter(|it| it.unit().is_some_and(|unit| unit != "%"));
        given.contains(&first) && given.contains(&last) && amounts.count() > 1
    };
    let odds = |it: &Answer<'_>| log_odds(it.relevance);
    let least = ranked.iter().map(odds).fold(f32::MIN, f32::max) - NEAR_THE_BEST;
    let best = ranked
        .iter()
        .filter(|it| it.relevance >= TIMELINE_RELEVANCE && odds(it) >= least)
        .filter(is_series)
        .max_by(|a, b| a.relevance.total_cmp(&b.relevance))?;
    let Candidate {
        document,
        statement,
        ..
    } = &best.candidate;
    Some(vec![Finding::new(document, statement.clone(), best.merit)])
}

/// The years of the best table row that the question names, within the years that it asks about.
pub(super) fn row_over_time<'a>(
    question: &Question<'_>,
    ranked: &[Answer<'a>],
    most: usize,
) -> Option<Vec<Finding<'a>>> {
    let span = years_asked(question);
    let mut named = ranked
        .iter()
        .filter(|it| it.relevance >= TIMELINE_RELEVANCE && it.candidate.label_fit >= Some(1.0));
    named.find_map(|best| {
        let (document, bytes) = (
            best.candidate.document,
            best.candidate.statement.bytes.clone(),
        );
        let snapshot = &document.text.snapshot;
        let (table, row) = snapshot.rows_in(bytes).next()?;
        let dated = of_row(snapshot.text(), table, row)
            .into_iter()
            .filter_map(|it| Some((it.cell.as_ref()?.year()?, it)));
        let mut cells =
            Vec::from_iter(dated.filter(|(year, _)| {
                span.is_none_or(|(first, last)| (first..=last).contains(year))
            }));
        cells.sort_by_key(|&(year, _)| year);
        let is_series = cells.len() > 1 && cells.windows(2).all(|pair| pair[0].0 < pair[1].0);
        let latest = cells.split_off(cells.len().saturating_sub(most));
        is_series.then(|| {
            in_order(
                latest
                    .into_iter()
                    .map(|(_, it)| Finding::new(document, it, 0.0)),
                best.merit,
            )
        })
    })
}

/// The best statement of each day, the earliest first. None if they are all of one day.
pub(super) fn timeline<'a>(ranked: &[Answer<'a>], most: usize) -> Vec<Finding<'a>> {
    let day = |it: &Answer<'_>| {
        it.candidate
            .document
            .source
            .published
            .map(|date| date.earliest())
    };
    let relevant = ranked.iter().filter(|it| {
        day(it).is_some() && it.relevance >= TIMELINE_RELEVANCE && it.candidate.is_to_the_point
    });
    let (counted, others): (Vec<_>, Vec<_>) =
        relevant.partition(|it| has_amount(&it.candidate.statement.text));
    let mut entries: Vec<&Answer<'a>> = Vec::new();
    for entry in if counted.len() > 1 { counted } else { others } {
        if entries.len() < most && entries.iter().all(|other| day(other) != day(entry)) {
            entries.push(entry);
        }
    }
    let Some(top) = entries
        .first()
        .map(|best| best.merit)
        .filter(|_| entries.len() > 1)
    else {
        return Vec::new();
    };
    entries.sort_by_key(|it| day(it));
    let dated = |it: &Answer<'a>| Finding {
        is_dated: true,
        ..Finding::new(it.candidate.document, it.candidate.statement.clone(), 0.0)
    };
    in_order(entries.into_iter().map(dated), top)
}
