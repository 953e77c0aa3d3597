//! What a report shows other than in sentences: a comparison's table, a chart's points, and the rows around a quoted cell.

use std::ops::Range;

use admiralty_core::internal::exhibits::{Point, TableExcerpt};
use admiralty_core::narrative::{Block, Statement, StatementKind};
use admiralty_core::snapshot::Snapshot;
use admiralty_core::structure::Row;
use admiralty_core::{Claim, PartialDate, Report};
use admiralty_evidence::text::{Date, Facts};

use crate::language::parts::all_sides;
use crate::language::repeats::without_lead_in;
use crate::language::terms::Terms;

const LEAST_POINTS: usize = 3;
/// So many words after an amount, or else before it, say what it counts.
const NAMING_WORDS: usize = 4;
const ROWS_AROUND: usize = 3;
const MOST_COLUMNS: usize = 12;
const CELL_BYTES: usize = 120;

/// A row for each side of a comparison, with what the summary says of it. None unless two sides have something.
pub(super) fn comparison(report: &Report) -> Option<Block> {
    let row = |name: String, question: &str| {
        let is_its = |claim: &&Claim| {
            report
                .plan
                .sub_question(claim.sub_question)
                .is_some_and(|part| part.text == question)
        };
        let own = report.summary().into_iter().filter(is_its);
        let cell = Vec::from_iter(
            own.map(|claim| Statement::new(&claim.text, StatementKind::Fact, vec![claim.id])),
        );
        (!cell.is_empty()).then(|| (name, vec![cell]))
    };
    let rows = Vec::from_iter(
        all_sides(&report.plan.question)
            .into_iter()
            .filter_map(|side| row(side.name, &side.question)),
    );
    (rows.len() > 1).then(|| Block::Table {
        columns: vec![String::new(); 2],
        rows,
    })
}

/// A claim's one date and first amount.
struct Reading {
    date: PartialDate,
    value: f64,
    label: String,
    unit: Option<&'static str>,
    /// The words beside the amount.
    name: Terms,
}

fn reading(claim: &str) -> Option<Reading> {
    let words = without_lead_in(claim);
    let facts = Facts::of(words);
    // A cell's row and column may hold numbers of their own, as "52 weeks" does.
    let value_at = words.rfind(": ").unwrap_or(0);
    let amount = facts
        .figures()
        .iter()
        .find(|it| it.range().start >= value_at && !it.is_label() && !it.is_ordinal())?;
    let spelt = |date: &Date| {
        let parts = [date.month(), date.day()]
            .into_iter()
            .map_while(|part| Some(format!("-{:02}", part?)));
        format!("{}{}", date.year()?, String::from_iter(parts))
            .parse::<PartialDate>()
            .ok()
    };
    let as_of = claim
        .split_once("As of ")
        .and_then(|(_, rest)| rest.split([']', ';']).next()?.parse().ok());
    let date = match (as_of, facts.dates()) {
        (Some(date), _) => date,
        (None, [date]) => spelt(date)?,
        _ => return None,
    };
    let (before, after) = (&words[..amount.range().start], &words[amount.range().end..]);
    let beside = after
        .split_whitespace()
        .take(NAMING_WORDS)
        .chain(before.split_whitespace().rev().take(NAMING_WORDS));
    let name = Terms::of(
        &Vec::from_iter(beside.filter(|word| !word.contains(char::is_numeric))).join(" "),
    );
    Some(Reading {
        date,
        value: amount.value(),
        label: words[amount.range()].to_owned(),
        unit: amount.unit(),
        name,
    })
}

/// Marks each run of sound claims that give one quantity at three or more dates.
pub(super) fn mark_series(report: &mut Report) {
    let sound = report
        .claims
        .iter()
        .enumerate()
        .filter(|(_, claim)| !claim.credibility.needs_verification());
    let mut all: Vec<Vec<(usize, Reading)>> = Vec::new();
    for (at, new) in sound.filter_map(|(at, claim)| Some((at, reading(&claim.text)?))) {
        let is_alike = |old: &Reading| {
            old.unit == new.unit
                && old
                    .name
                    .share_in(&new.name)
                    .max(new.name.share_in(&old.name))
                    >= 0.5
        };
        match all
            .iter_mut()
            .find(|series| series.iter().any(|(_, old)| is_alike(old)))
        {
            Some(series) => series.push((at, new)),
            None => all.push(vec![(at, new)]),
        }
    }
    // Two values for one date are of two things, or in dispute.
    let is_one_line = |series: &Vec<(usize, Reading)>| {
        series.iter().all(|(_, a)| {
            series
                .iter()
                .all(|(_, b)| a.date != b.date || a.value == b.value)
        })
    };
    all.retain(is_one_line);
    for (series, mut points) in (1..).zip(all) {
        points.sort_by_key(|(_, it)| it.date.earliest());
        points.dedup_by_key(|(_, it)| it.date);
        let enough = points.len() >= LEAST_POINTS;
        for (
            at,
            Reading {
                date, value, label, ..
            },
        ) in points.into_iter().filter(|_| enough)
        {
            report.claims[at].point = Some(Point {
                series,
                date,
                value,
                label,
            });
        }
    }
}

/// The rows around `quote`, if it stands in a table. The cell that `claim` gives is marked.
pub(super) fn table_around(
    snapshot: &Snapshot,
    quote: &Range<usize>,
    claim: &str,
) -> Option<TableExcerpt> {
    let (table, text) = (snapshot.table_at(quote.start)?, snapshot.text());
    let at = table
        .rows
        .iter()
        .position(|row| row.bytes.contains(&quote.start))?;
    let first = at.saturating_sub(ROWS_AROUND);
    let quoted = Vec::from_iter(
        table.rows[at]
            .cells
            .iter()
            .filter(|cell| quote.contains(&cell.bytes.start)),
    );
    let given = quoted
        .iter()
        .rev()
        .find(|cell| claim.contains(text[cell.bytes.clone()].trim_matches(['$', '(', ')', ' '])));
    let marked = Vec::from_iter(
        given
            .map_or(&quoted[..], std::slice::from_ref)
            .iter()
            .map(|cell| cell.column),
    );
    let shown = table
        .rows
        .iter()
        .skip(first)
        .take(at - first + ROWS_AROUND + 1);
    let mut columns = Vec::from_iter(
        shown
            .clone()
            .flat_map(|row| &row.cells)
            .map(|cell| cell.column)
            .filter(|column| *column < MOST_COLUMNS || marked.first() == Some(column)),
    );
    columns.sort_unstable();
    columns.dedup();
    let short = |words: &str| words[..words.floor_char_boundary(CELL_BYTES)].to_owned();
    let cell = |row: &Row, column| {
        row.cells
            .iter()
            .find(|cell| cell.column == column)
            .map_or(String::new(), |cell| short(&text[cell.bytes.clone()]))
    };
    let headers = columns
        .iter()
        .map(|&column| {
            table
                .headers
                .get(column)
                .map_or(String::new(), |header| short(header))
        })
        .collect();
    let rows = shown.map(|row| columns.iter().map(|&column| cell(row, column)).collect());
    Some(TableExcerpt {
        caption: Vec::from_iter(
            [&table.caption, &table.unit]
                .into_iter()
                .flatten()
                .map(|words| short(words)),
        )
        .join(" · "),
        rows: [headers].into_iter().chain(rows).collect(),
        marked: marked
            .iter()
            .filter_map(|column| Some([at - first + 1, columns.binary_search(column).ok()?]))
            .collect(),
    })
}

#[cfg(test)]
mod tests {
    use admiralty_core::{ClaimId, Credibility, Options, Plan, SubQuestionId};

    use super::*;

    fn values(texts: &[&str]) -> Vec<Option<f64>> {
        let mut report = Report::new(
            Plan::new("How did it change?", Options::default()),
            chrono::NaiveDate::MIN,
        );
        for (number, text) in (1..).zip(texts) {
            let mut claim = Claim::new(ClaimId::new(number), *text, SubQuestionId::new(1));
            claim.credibility = Credibility::PossiblyTrue;
            report.claims.push(claim);
        }
        mark_series(&mut report);
        report
            .claims
            .iter()
            .map(|claim| Some(claim.point.as_ref()?.value))
            .collect()
    }

    #[test]
    fn a_cells_value_is_charted_and_not_a_number_in_its_header() {
        let texts = [
            "Fares, 52 weeks ended May 3, 2021: 410.",
            "Fares, 52 weeks ended May 2, 2022: 475.",
            "Fares, 52 weeks ended May 1, 2023: 520.",
        ];
        assert_eq!(values(&texts), [Some(410.0), Some(475.0), Some(520.0)]);
    }

    #[test]
    fn three_dated_values_of_one_quantity_make_a_series() {
        let mut texts = vec![
            "The ferry carried 120 passengers in 2021.",
            "[As of 2022-05-01] The ferry has carried 150 passengers.",
            "The pier cost $9 million in 2020.",
        ];
        assert_eq!(values(&texts), [None; 3]);
        texts.push("In 2023 the ferry carried 190 passengers.");
        assert_eq!(
            values(&texts),
            [Some(120.0), Some(150.0), None, Some(190.0)]
        );
        texts.push("In 2023 the hovercraft carried 70 passengers.");
        assert_eq!(values(&texts), [None; 5]);
    }
}
