//! Turns the pages' spans into a document's text and structure.

use admiralty_core::Document;

use super::headings::Outline;
use super::labels::is_caption;
use super::page::Page;
use super::paragraphs::{self, Paragraph};
use super::tables::Written;
use super::words::Vocabulary;
use crate::prose::{Block, Kind, Prose};

/// How many notes and repeated titles may stand between two parts of a table.
const MOST_INTERRUPTIONS: usize = 4;

/// Sets the text, the structure and the page starts of `document`.
pub(super) fn fill(document: &mut Document, pages: &[Page]) {
    let read = Prose(blocks(pages)).into_document("");
    document.text = read.text;
    document.structure.headings = read.structure.headings;
    document.structure.list_items = read.structure.list_items;
    document.structure.tables = read.structure.tables;
    document.page_starts = read.page_starts;
    document
        .page_starts
        .resize(pages.len(), document.text.len());
}

/// The last table, for as long as another could be the rest of it.
struct OpenTable {
    written: Written,
    page: usize,
    /// Its place among the blocks.
    start: usize,
    end: usize,
}

fn blocks(pages: &[Page]) -> Vec<Block> {
    let vocabulary = Vocabulary::of(pages);
    let paragraphs = paragraphs::of(pages, &vocabulary);
    let mut outline = Outline::new(pages, &paragraphs);
    let (mut blocks, mut open) = (Vec::new(), None::<OpenTable>);
    for mut paragraph in paragraphs {
        let page = paragraph.first().page;
        let Some(table) = paragraph.lines[0].table.take() else {
            let block = text_block(&paragraph, &mut outline, &vocabulary);
            open = open.filter(|open| open.is_only_interrupted_by(&block, page, &blocks));
            blocks.push(block);
            continue;
        };
        outline.pass_table();
        let before = open.take().filter(|open| page <= open.page + 1);
        let first = blocks.len();
        let start = before.as_ref().map_or(first, |before| before.start);
        let mut written = before.map(|before| before.written);
        for table in table.unfolded() {
            written = Some(table.write(written, &vocabulary, &mut blocks));
        }
        if let Some(block) = blocks.get_mut(first) {
            block.page_starts.push((page, 0));
        }
        open = written.map(|written| OpenTable {
            written,
            page,
            start,
            end: blocks.len(),
        });
    }
    blocks
}

impl OpenTable {
    /// Whether `block` is a note under it, or its title said again on the next page.
    fn is_only_interrupted_by(&self, block: &Block, page: usize, blocks: &[Block]) -> bool {
        let mut titles = blocks[..self.start].iter().rev().take(MOST_INTERRUPTIONS);
        let is_note = page == self.page
            && !block.is_heading()
            && !is_caption(&block.text)
            && pattern!(r"^(?:[*†‡⁰¹²³⁴-⁹]|\(.\)|Notes?\b|Source|See )").is_match(&block.text);
        let is_title = pattern!(r"(?i)\bcont(?:inued|'d|’d|d?\.)").is_match(&block.text)
            && block.text.len() < 200
            || page > self.page && titles.any(|title| title.text == block.text);
        blocks.len() < self.end + MOST_INTERRUPTIONS && (is_note || is_title)
    }
}

fn text_block(paragraph: &Paragraph, outline: &mut Outline, vocabulary: &Vocabulary) -> Block {
    let (mut text, mut page_starts, mut previous) = (String::new(), Vec::new(), "");
    for line in &paragraph.lines {
        vocabulary.prepare(&mut text, previous, &line.span.text);
        if page_starts.last().is_none_or(|&(page, _)| page < line.page) {
            page_starts.push((line.page, text.len()));
        }
        text.push_str(line.span.text.trim_end());
        previous = &line.span.text;
    }
    let kind = match outline.level(paragraph, &text) {
        Some(level) => Kind::Heading(level),
        None if paragraph.first().is_bulleted() || paragraph.first().is_numbered() => {
            Kind::ListItem
        }
        None => Kind::Paragraph,
    };
    if matches!(kind, Kind::Heading(_)) && page_starts.len() == 1 {
        text = vocabulary.mended(&text);
    }
    Block {
        text,
        kind,
        linked: 0,
        cells: None,
        page_starts,
    }
}
