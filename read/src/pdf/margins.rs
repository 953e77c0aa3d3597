//! Drops running heads, footers, page numbers and line numbers.

use std::collections::HashMap;

use super::labels::is_caption;
use super::line_numbers;
use super::page::{Page, Row, Span, rows};
use super::tables::has_amount;

/// The share of the page's height, at the top and at the bottom, in which they are looked for.
const MARGIN: f64 = 0.17;
const MOST_ROWS: usize = 4;
/// How many ems, from baseline to baseline, set them off from the text.
const CLEARANCE: f64 = 1.55;
/// Running heads change with the chapter and alternate between facing pages, so only near pages
/// are compared.
const NEAR_PAGES: usize = 4;
/// How many rows may stand between a statement's title and its first figures.
const TITLE_REACH: usize = 12;

/// For each wording in a margin, the pages that have it and its height on them.
struct Recurrences {
    places: HashMap<String, Vec<(usize, f64)>>,
    /// For each page, what its last row says, if that has a number.
    footers: Vec<Option<Footer>>,
}

/// A row's words, and each of its numbers less its page's.
struct Footer(String, Vec<i64>);

impl Footer {
    fn of(page: &Page, number: usize) -> Option<Self> {
        let lowest = page
            .spans
            .iter()
            .map(|span| span.baseline)
            .reduce(f64::max)?;
        let spans = || {
            page.spans
                .iter()
                .filter(move |span| lowest - span.baseline < 0.5 * span.size)
        };
        let numbers = spans().flat_map(|span| span.text.split(|c: char| !c.is_ascii_digit()));
        let offsets = numbers
            .filter_map(|digits| Some(i64::from(digits.parse::<u16>().ok()?) - number as i64));
        let offsets = Vec::from_iter(offsets);
        (1..4)
            .contains(&offsets.len())
            .then(|| Self(spans().map(wording).collect(), offsets))
    }
}

pub(super) fn strip(pages: &mut [Page]) {
    let recurrences = Recurrences::of(pages);
    for (number, page) in pages.iter_mut().enumerate() {
        let mut rows = rows(std::mem::take(&mut page.spans));
        line_numbers::strip(&mut rows);
        if recurrences.has_footer(number)
            && let [.., text, last] = &rows[..]
            && text.drop_to(last) > CLEARANCE
            && !(has_amount(text) && has_amount(last) && text.drop_to(last) < 3.0)
        {
            rows.pop();
        }
        for is_top in [false, true] {
            rows.reverse();
            let is_furniture = |&index: &usize| {
                let row = &rows[index];
                let recurs = |span: &Span| {
                    is_page_number(&span.text) || recurrences.near(span, number).next().is_some()
                };
                row.spans
                    .iter()
                    .all(|span| is_in_margin(span, page.height) && recurs(span))
                    && is_top == (row.baseline < page.height / 2.0)
                    && !is_caption(&row.spans[0].text)
                    && !is_of_table(&rows[index..])
                    && !(is_top && recurrences.is_title(&rows[index..], number))
            };
            let candidates = (0..rows.len().min(MOST_ROWS))
                .take_while(is_furniture)
                .count();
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

impl Recurrences {
    fn of(pages: &[Page]) -> Self {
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
        let footers = pages
            .iter()
            .enumerate()
            .map(|(number, page)| Footer::of(page, number));
        Self {
            places,
            footers: footers.collect(),
        }
    }

    /// Whether a page's last row counts the pages. A web page that is printed has it at any height.
    fn has_footer(&self, page: usize) -> bool {
        let Some(Footer(words, offsets)) = &self.footers[page] else {
            return false;
        };
        let near = self
            .footers
            .iter()
            .enumerate()
            .take(page + NEAR_PAGES)
            .skip(page.saturating_sub(NEAR_PAGES));
        let mut others = near
            .filter(|&(other, _)| other != page)
            .filter_map(|(_, footer)| footer.as_ref());
        others
            .any(|other| other.0 == *words && other.1.iter().any(|offset| offsets.contains(offset)))
    }

    fn places(&self, span: &Span) -> &[(usize, f64)] {
        self.places.get(&wording(span)).map_or(&[], Vec::as_slice)
    }

    /// The pages near `page` that have the same words at the same height.
    fn near(&self, span: &Span, page: usize) -> impl Iterator<Item = usize> {
        let places = self.places(span);
        places[places.partition_point(|(other, _)| other + NEAR_PAGES < page)..]
            .iter()
            .take_while(move |(other, _)| *other <= page + NEAR_PAGES)
            .filter(move |(other, baseline)| {
                *other != page && (baseline - span.baseline).abs() < 3.0
            })
            .map(|&(other, _)| other)
    }

    /// Whether the first of `rows` is a title that a few pages share: it stands over a table,
    /// or is bold and met for the first time.
    fn is_title(&self, rows: &[Row], page: usize) -> bool {
        let [span] = &rows[0].spans[..] else {
            return false;
        };
        let pages = self.footers.len();
        let is_everywhere = pages > NEAR_PAGES && 2 * self.places(span).len() > pages;
        if is_everywhere || is_page_number(&span.text) || !span.text.contains(char::is_alphabetic) {
            return false;
        }
        let is_prose = |row: &&Row| {
            row.spans.len() == 1 && !row.spans[0].bold && row.spans[0].width() > 35.0 * row.size
        };
        let under = &rows[1..rows.len().min(TITLE_REACH)];
        let under = &under[..under.iter().take_while(|row| !is_prose(row)).count()];
        // Figures without a header go on from the last page, under its title.
        let figures = under.iter().position(has_amount);
        let tops_table =
            figures.is_some_and(|first| under[..first].iter().any(|row| row.spans.len() > 1));
        tops_table
            || (span.bold || figures.is_some()) && self.near(span, page).all(|other| other > page)
    }
}

/// Whether the first of `rows` is a table's header or one of its rows.
fn is_of_table(rows: &[Row]) -> bool {
    let row = &rows[0];
    let figures = row
        .spans
        .iter()
        .filter(|span| !span.text.contains(char::is_alphabetic));
    let has_cells = |next: &Row| {
        let short = next
            .spans
            .iter()
            .filter(|span| span.width() < 12.0 * span.size);
        row.drop_to(next).abs() < 3.0
            && next.spans.len() >= row.spans.len()
            && 2 * short.count() >= next.spans.len()
    };
    row.spans.len() > 2 && figures.count() > 1
        || row.spans.len() > 1
            && rows.get(1).is_some_and(|next| {
                has_cells(next)
                    && (has_amount(next) || rows.get(2).is_some_and(|third| third.spans.len() > 1))
            })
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
