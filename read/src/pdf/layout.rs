//! Turns the pages' spans into a document's text.

use admiralty_core::Document;

use super::page::Page;
use super::paragraphs::{self, Paragraph};
use super::words::Vocabulary;

/// Sets the text, the structure and the page starts of `document`.
pub(super) fn fill(document: &mut Document, pages: &[Page]) {
    let vocabulary = Vocabulary::of(pages);
    write(document, &paragraphs::of(pages, &vocabulary), &vocabulary);
    document
        .page_starts
        .resize(pages.len(), document.text.len());
}

fn write(document: &mut Document, paragraphs: &[Paragraph], vocabulary: &Vocabulary) {
    let Document {
        text, page_starts, ..
    } = document;
    for paragraph in paragraphs {
        if !text.is_empty() {
            text.push_str("\n\n");
        }
        let mut previous = "";
        for line in &paragraph.lines {
            vocabulary.prepare(text, previous, &line.span.text);
            if line.page >= page_starts.len() {
                page_starts.resize(line.page + 1, text.len());
            }
            text.push_str(line.span.text.trim_end());
            previous = &line.span.text;
        }
    }
}
