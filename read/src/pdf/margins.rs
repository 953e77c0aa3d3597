//! Drops running heads, footers and page numbers.

use std::collections::HashMap;

use super::page::{Page, Row, Span, rows};

/// The share of the page's height, at the top and at the bottom, in which they are looked for.
const MARGIN: f64 = 0.17;
const MOST_ROWS: usize = 4;
/// How many ems, from baseline to baseline, set them off from the text.
const CLEARANCE: f64 = 1.55;
/// Running heads change with the chapter and alternate between facing pages, so only near pages
/// are compared.
const NEAR_PAGES: usize = 4;

pub(super) fn strip(pages: &mut [Page]) {
    let mut places: HashMap<String, Vec<(usize, f64)>> = HashMap::new();
    for (number, page) in pages.iter().enumerate() {
        for span in page
            .spans
            .iter()
            .filter(|span| is_in_margin(span, page.height))
        {
            places
                .entry(wording(span))
                .or_default()
                .push((number, span.baseline));
        }
    }
    for (number, page) in pages.iter_mut().enumerate() {
        let recurs = |span: &Span| {
            let places = places.get(&wording(span)).map_or(&[][..], Vec::as_slice);
            places[places.partition_point(|(other, _)| other + NEAR_PAGES < number)..]
                .iter()
                .take_while(|(other, _)| *other <= number + NEAR_PAGES)
                .any(|(other, baseline)| *other != number && (baseline - span.baseline).abs() < 3.0)
        };
        let height = page.height;
        let is_furniture = |row: &&Row| {
            let is_figures = row.spans.len() > 2
                && row
                    .spans
                    .iter()
                    .filter(|span| !span.text.contains(char::is_alphabetic))
                    .count()
                    > 1;
            let is_caption = super::paragraphs::is_caption(&row.spans[0].text);
            !is_figures
                && !is_caption
                && row.spans.iter().all(|span| {
                    is_in_margin(span, height) && (recurs(span) || is_page_number(&span.text))
                })
        };
        let mut rows = rows(std::mem::take(&mut page.spans));
        // First from the bottom, then from the top.
        for _ in 0..2 {
            rows.reverse();
            let candidates = rows.iter().take(MOST_ROWS).take_while(is_furniture).count();
            let is_clear = |&count: &usize| {
                rows.get(count)
                    .is_none_or(|text| rows[count - 1].drop_to(text).abs() > CLEARANCE)
            };
            let count = (1..=candidates).rev().find(is_clear).unwrap_or(0);
            rows.drain(..count);
        }
        page.spans = rows.into_iter().flat_map(|row| row.spans).collect();
    }
}

fn is_in_margin(span: &Span, height: f64) -> bool {
    !(MARGIN..=1.0 - MARGIN).contains(&(span.baseline / height))
}

/// The text without what changes from page to page.
fn wording(span: &Span) -> String {
    span.text.chars().filter(|c| c.is_alphabetic()).collect()
}

fn is_page_number(text: &str) -> bool {
    pattern!(
        r"(?i)^[-–— ]*(?:page |p\. ?)?(?:[0-9]{1,5}|[ivx]{1,6})(?: ?(?:/|of) ?[0-9]+)?[-–— ]*$"
    )
    .is_match(text)
}
