//! The amounts in a source's sentences and table cells that bear on a claim.

use std::ops::Range;

use admiralty_core::structure::Table;
use admiralty_core::text::CURRENCY_SIGNS;
use admiralty_evidence::is_mere_mention;
use admiralty_evidence::text::{Facts, Figure, sentences};

use crate::extract::cells::of_row;
use crate::extract::statement::CellPlace;
use crate::language::terms::Terms;
use crate::verify::witness::Witness;

/// The closest rows and sentences that are read. With more, some sum would match any figure by chance.
const ROWS: usize = 4;
const SENTENCES: usize = 4;
/// The share of a row's name that the claim must hold, and of the claim that a sentence must.
const LEAST_LABEL_FIT: f32 = 0.5;
const LEAST_SHARED: f32 = 0.2;
const SCALES: [(&str, &str); 5] = [
    ("billion", " billion"),
    ("million", " million"),
    ("thousand", " thousand"),
    ("'000", " thousand"),
    ("000s", " thousand"),
];
const CURRENCIES: [(&str, &str); 6] = [
    ("$", "$"),
    ("dollar", "$"),
    ("usd", "$"),
    ("€", "€"),
    ("euro", "€"),
    ("£", "£"),
];

pub(super) struct Quantity {
    pub figure: Figure,
    /// With its currency and scale.
    pub written: String,
    /// A sentence that states it.
    pub sentence: String,
    /// Which witness has it, and where.
    pub witness: usize,
    pub bytes: Range<usize>,
    pub year: Option<u32>,
    pub cell: Option<CellPlace>,
}

pub(super) fn quantities(claim: &str, witnesses: &[&Witness<'_>]) -> Vec<Quantity> {
    let wanted = Terms::of(claim);
    let (mut rows, mut prose) = (Vec::new(), Vec::new());
    for (at, witness) in witnesses.iter().enumerate() {
        let (snapshot, text) = (&witness.text.snapshot, witness.text.all());
        for stretch in &witness.excerpt.stretches {
            for (table, row) in snapshot.rows_in(stretch.clone()) {
                let cells = of_row(text, table, row).into_iter();
                let cells = Vec::from_iter(
                    cells.filter_map(|it| of_cell(claim, table, it.cell?, at, it.bytes)),
                );
                let fit = cells
                    .first()
                    .and_then(|first| first.cell.as_ref())
                    .map_or(0.0, |cell| cell.label_fit(&wanted));
                let shared = wanted.share_in(&Terms::of(&text[row.bytes.clone()]));
                rows.extend((fit >= LEAST_LABEL_FIT).then_some((fit + shared, cells)));
            }
            for bytes in sentences(&text[stretch.clone()]) {
                let bytes = stretch.start + bytes.start..stretch.start + bytes.end;
                let words = &text[bytes.clone()];
                if words.contains(char::is_numeric) && !is_in_cells(witness, bytes.start) {
                    let shared = wanted.share_in(&Terms::of(words));
                    let is_evidence = shared >= LEAST_SHARED && !is_mere_mention(words, claim);
                    prose.extend(is_evidence.then(|| (shared, of_sentence(words, at, bytes))));
                }
            }
        }
    }
    let best = |mut found: Vec<(f32, Vec<Quantity>)>, most| {
        found.retain(|(_, quantities)| !quantities.is_empty());
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found
            .into_iter()
            .take(most)
            .flat_map(|(_, quantities)| quantities)
    };
    best(rows, ROWS).chain(best(prose, SENTENCES)).collect()
}

/// Whether this byte is in a row of figures under a label, whose columns a model would mix up.
pub(super) fn is_in_cells(witness: &Witness<'_>, byte: usize) -> bool {
    let Some(table) = witness.text.snapshot.table_at(byte) else {
        return false;
    };
    let row = table.rows.iter().find(|row| row.bytes.contains(&byte));
    let statements = row
        .map(|row| of_row(witness.text.all(), table, row))
        .unwrap_or_default();
    let mut cells = statements.iter().filter_map(|it| it.cell.as_ref());
    statements.len() > 1 && cells.all(|cell| cell.value.split_whitespace().count() <= 3)
}

fn of_sentence(words: &str, witness: usize, bytes: Range<usize>) -> Vec<Quantity> {
    let facts = Facts::of(words);
    let quantity = |figure: &Figure| {
        let distance = |at: Range<usize>| {
            at.start
                .abs_diff(figure.range().end)
                .min(at.end.abs_diff(figure.range().start))
        };
        Quantity {
            figure: figure.clone(),
            written: written(words, figure).to_owned(),
            sentence: words.to_owned(),
            witness,
            bytes: bytes.clone(),
            year: facts
                .dates()
                .iter()
                .min_by_key(|date| distance(date.range()))
                .and_then(|date| date.year()),
            cell: None,
        }
    };
    facts
        .figures()
        .iter()
        .filter(|figure| !figure.is_label())
        .map(quantity)
        .collect()
}

/// `figure` as `text` has it, with any currency sign before it.
pub(super) fn written<'a>(text: &'a str, figure: &Figure) -> &'a str {
    let Range { start, end } = figure.range();
    &text[text[..start].trim_end_matches(CURRENCY_SIGNS).len()..end]
}

fn of_cell(
    claim: &str,
    table: &Table,
    cell: CellPlace,
    witness: usize,
    bytes: Range<usize>,
) -> Option<Quantity> {
    let unit = table
        .unit
        .as_ref()
        .or(table.headers.first())
        .map(|unit| unit.to_lowercase())
        .unwrap_or_default();
    let named = |table: &[(&str, &'static str)]| {
        table
            .iter()
            .find(|(word, _)| unit.contains(word))
            .map_or("", |it| it.1)
    };
    let number = cell.value.replace(['(', ')', ' '], "");
    let sign = if cell.value.contains('(') { "-" } else { "" };
    // A claim that is another table's cell names its scale apart from its figure, as this table does.
    let is_scaled_apart = table.unit.is_some()
        && claim
            .rsplit_once('(')
            .is_some_and(|(_, note)| note.to_lowercase().contains(named(&SCALES).trim()));
    let has_own_unit = number.contains(|c: char| c == '%' || c.is_alphabetic())
        || cell.label.to_lowercase().contains("per share");
    let (written, sentence) = if has_own_unit || is_scaled_apart {
        (cell.value.clone(), cell.as_sentence.clone())
    } else {
        let currency = if number.starts_with(char::is_numeric) {
            named(&CURRENCIES)
        } else {
            ""
        };
        let written = format!("{sign}{currency}{number}{}", named(&SCALES));
        let (name, _) = cell.as_sentence.rsplit_once(" was ")?;
        let sentence = format!("{name} was {written}.");
        (written, sentence)
    };
    Some(Quantity {
        figure: Facts::of(&format!("is {written}"))
            .figures()
            .first()?
            .clone(),
        year: Facts::of(&cell.header)
            .dates()
            .iter()
            .find_map(|date| date.year()),
        written,
        sentence,
        witness,
        bytes,
        cell: Some(cell),
    })
}
