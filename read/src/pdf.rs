//! Reads a PDF as a person would: column by column, without what stands in the margins.
//!
//! A PDF holds only glyphs and their places. `content` finds those, `page` gathers them into spans,
//! `margins` drops running heads, `columns` orders the rest, `tables` and `paragraphs` group it,
//! and `words` joins the lines.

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
mod columns;
mod content;
mod direction;
mod encoding;
mod file;
mod font;
mod headings;
mod layout;
mod line_numbers;
mod margins;
mod metadata;
mod page;
mod paragraphs;
mod rules;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;
mod words;

use admiralty_core::Document;

use super::ReadError;
use content::Interpreter;
use file::File;
use page::Page;

/// A page that is mostly image and has fewer bytes of text than this bears only a stamp.
const STAMP_BYTES: usize = 100;

pub(super) fn read(bytes: &[u8]) -> Result<Document, ReadError> {
    let file = File::open(bytes)?;
    let mut interpreter = Interpreter::new(&file);
    let mut fault = None;
    let mut pages: Vec<Page> = (file.objects.page_iter())
        .map(|id| {
            interpreter.page(id).unwrap_or_else(|error| {
                fault.get_or_insert(error);
                Page::default()
            })
        })
        .collect();
    let first = pages
        .first()
        .ok_or_else(|| ReadError::Damaged("it has no pages".to_owned()))?;

    let mut document = Document::new("", "");
    metadata::fill(&mut document, &file, first);
    margins::strip(&mut pages);
    check_legible(&pages, fault)?;
    layout::fill(&mut document, &pages);
    Ok(document)
}

/// Where the link annotations lead, in page order.
pub(super) fn links(bytes: &[u8]) -> Result<Vec<String>, ReadError> {
    let file = File::open(bytes)?;
    let pages = file.objects.page_iter();
    let pages = pages.filter_map(|id| file.objects.get_dictionary(id).ok());
    let annotations = pages.flat_map(|page| file.array(page, b"Annots"));
    let urls = annotations.filter_map(|annotation| {
        let action = file.dictionary(file.resolve(annotation).as_dict().ok()?, b"A")?;
        let url = file.get(action, b"URI")?.as_str().ok()?;
        Some(String::from_utf8_lossy(url).into_owned())
    });
    Ok(urls.collect())
}

/// Says why, if the pages hold no text worth the name.
fn check_legible(pages: &[Page], fault: Option<ReadError>) -> Result<(), ReadError> {
    let amount = |page: &Page| page.spans.iter().map(|span| span.text.len()).sum::<usize>();
    let is_picture = |page: &Page| page.pictured > 0.5 && amount(page) < STAMP_BYTES;
    let text: usize = pages
        .iter()
        .filter(|page| !is_picture(page))
        .map(amount)
        .sum();
    if pages.iter().map(|page| page.unknown).sum::<usize>() > text {
        let cause = "its fonts do not say which characters they draw";
        return Err(ReadError::Damaged(cause.to_owned()));
    }
    match fault {
        _ if text > 0 => Ok(()),
        Some(fault) => Err(fault),
        None if pages.iter().any(|page| page.pictured > 0.0) => Err(ReadError::Scanned),
        None => Err(ReadError::Empty),
    }
}
