//! How something changed: a statement for each date, the earliest first.

use admiralty_evidence::text::Date;

use crate::extract::cells::of_row;
use crate::extract::finding::{Finding, in_order};
use crate::extract::question::Question;
use crate::extract::ranking::Answer;
use crate::language::time::has_amount;

/// A timeline's entries are at least this relevant.
const TIMELINE_RELEVANCE: f32 = 0.1;

/// The years of the best table row that the question names, within the years that it asks about.
pub(super) fn row_over_time<'a>(
    question: &Question<'_>,
    ranked: &[Answer<'a>],
    most: usize,
) -> Option<Vec<Finding<'a>>> {
    let asked = Vec::from_iter(question.facts.dates().iter().filter_map(Date::year));
    let span = asked
        .iter()
        .min()
        .zip(asked.iter().max())
        .filter(|(first, last)| first < last);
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
                span.is_none_or(|(first, last)| (first..=last).contains(&year))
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
