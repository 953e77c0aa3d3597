//! Reads a PDF as a person would: column by column, without what stands in the margins.
//!
//! A PDF holds only glyphs and their places. `content` finds those, `page` gathers them into spans,
//! `margins` drops running heads, `columns` orders the rest, `tables` and `paragraphs` group it,
//! and `words` joins the lines. `ocr` finds the glyphs of a scanned page.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($source:literal) => {
        pattern!(regex::Regex, $source)
    };
    ($kind:ty, $source:literal) => {{
        #[allow(clippy::expect_used, reason = "the pattern is a constant")]
        static PATTERN: std::sync::LazyLock<$kind> =
            std::sync::LazyLock::new(|| <$kind>::new($source).expect("a valid pattern"));
        &*PATTERN
    }};
}

mod cmap;
mod code_table;
mod columns;
mod content;
mod direction;
mod encoding;
mod file;
mod filters;
mod font;
mod form;
#[cfg(test)]
mod glyph_tests;
mod headings;
mod hocr;
mod image;
mod labels;
mod layout;
#[cfg(test)]
mod layout_tests;
mod line_numbers;
mod margins;
mod marks;
mod metadata;
mod ocr;
mod omissions;
mod page;
mod paragraphs;
mod rules;
mod scan;
#[cfg(test)]
mod scan_tests;
mod struck;
mod symbols;
mod syntax;
#[cfg(test)]
mod table_tests;
mod tables;
mod tesseract;
#[cfg(test)]
mod tests;
mod words;

use std::time::{Duration, Instant};

use admiralty_core::Document;

use super::ReadError;
use content::{Drawn, Interpreter};
use file::File;
use omissions::{Cause, Omissions};
use page::Page;
use tesseract::Tesseract;
pub use tesseract::reads_scans;

/// The share of a file's time in which scans are read. The rest is for laying out what was found.
const SCANNING_SHARE: f64 = 0.85;
/// Fewer unknown glyphs than this on a page are bullets and icons.
const UNKNOWN_GLYPHS: usize = 40;

/// Scanned pages that are not reached within `seconds` are left out, and named.
pub(super) fn read_within(bytes: &[u8], seconds: u64) -> Result<Document, ReadError> {
    let allowed = Duration::from_secs(seconds.min(u32::MAX.into())).mul_f64(SCANNING_SHARE);
    let deadline = Instant::now() + allowed;
    read_with(bytes, seconds, || Tesseract::find(deadline))
}

/// As on a machine without tesseract.
#[cfg(test)]
fn read(bytes: &[u8]) -> Result<Document, ReadError> {
    read_with(bytes, 0, || Err(Cause::NoTesseract))
}

fn read_with(
    bytes: &[u8],
    seconds: u64,
    tesseract: impl FnOnce() -> Result<Tesseract, Cause>,
) -> Result<Document, ReadError> {
    let file = File::open(bytes)?;
    let mut interpreter = Interpreter::new(&file);
    let (mut document, mut omissions) = (Document::new("", ""), Omissions::default());
    let (mut pages, mut scans, mut fault) = (Vec::new(), Vec::new(), None);
    let mut ocr_pages = Vec::new();
    for (number, id) in (1..).zip(file.objects.page_iter()) {
        crate::allowance::check_time()?;
        let drawn = interpreter.page(id).unwrap_or_else(|error| {
            fault.get_or_insert(error);
            Drawn {
                is_damaged: true,
                ..Drawn::default()
            }
        });
        if drawn.is_damaged {
            omissions.note(Cause::Damaged, number);
        }
        if drawn.page.unknown > UNKNOWN_GLYPHS.min(amount(&drawn.page)) {
            omissions.note(Cause::UnknownCharacters, number);
        }
        if drawn.is_recognised {
            ocr_pages.push(number);
        } else if ocr::is_scanned(&drawn.page) {
            scans.push((number, drawn.scan));
        }
        pages.push(drawn.page);
    }

    let mut unread = Vec::new();
    for (number, outcome) in ocr::read(&file, &scans, tesseract) {
        match outcome {
            Ok(blank) if blank.spans.is_empty() => {}
            Ok(page) => {
                ocr::merge(&mut pages[number - 1], page);
                ocr_pages.push(number);
            }
            Err(cause) => {
                omissions.note(cause, number);
                unread.push(number);
            }
        }
    }
    ocr_pages.sort_unstable();

    let first = pages
        .first()
        .ok_or_else(|| ReadError::Damaged("it has no pages".to_owned()))?;
    metadata::fill(&mut document, &file, first);
    margins::strip(&mut pages);
    // What is printed on a page that is mostly an unread picture is only a stamp.
    let is_read = |(number, page): &(usize, &Page)| {
        page.pictured < 0.5 || unread.binary_search(number).is_err()
    };
    let text: usize = (1..)
        .zip(&pages)
        .filter(is_read)
        .map(|(_, page)| amount(page))
        .sum();
    if text == 0 {
        return Err(fault.unwrap_or_else(|| why_no_text(&omissions, &pages, seconds)));
    }
    layout::fill(&mut document, &pages);
    document.structure.ocr_pages = ocr_pages;
    document.omissions.extend(omissions.sentences());
    Ok(document)
}

fn amount(page: &Page) -> usize {
    page.spans.iter().map(|span| span.text.len()).sum()
}

fn why_no_text(omissions: &Omissions, pages: &[Page], seconds: u64) -> ReadError {
    let damaged = |cause: &str| ReadError::Damaged(cause.to_owned());
    match omissions.first() {
        Some(Cause::OutOfTime) => ReadError::TimedOut(seconds),
        Some(Cause::TesseractFailed) => ReadError::Io(omissions.sentences().join("; ")),
        Some(Cause::Undecodable) => damaged("its scanned images cannot be decoded"),
        Some(Cause::UnknownCharacters) => {
            damaged("its fonts do not say which characters they draw")
        }
        Some(Cause::Damaged) => damaged("the contents of its pages are corrupt"),
        _ if pages.iter().any(|page| page.pictured > 0.0) => ReadError::Scanned,
        _ => ReadError::Empty,
    }
}

/// Where the link annotations lead, in page order.
pub(super) fn links(bytes: &[u8]) -> Result<Vec<String>, ReadError> {
    let file = File::open(bytes)?;
    let pages = file.objects.page_iter();
    let pages = pages.filter_map(|id| file.objects.get_dictionary(id).ok());
    let annotations = pages.flat_map(|page| file.annotations(page));
    let urls = annotations.filter_map(|annotation| {
        let action = file.dictionary(annotation, b"A")?;
        let url = file.get(action, b"URI")?.as_str().ok()?;
        Some(String::from_utf8_lossy(url).into_owned())
    });
    Ok(urls.collect())
}
