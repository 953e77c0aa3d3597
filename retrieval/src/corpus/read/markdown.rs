//! Reduces Markdown to the prose that a reader would quote.

use std::mem;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::corpus::script::Script;

#[derive(Default)]
pub(super) struct Prose {
    /// Paragraphs, headings, list items and table rows, each on one line, with blank lines between.
    pub(super) text: String,
    pub(super) first_heading: Option<String>,
}

pub(super) fn prose(markdown: &str) -> Prose {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let mut writer = Writer::default();
    Parser::new_ext(markdown, options).for_each(|event| writer.take(event));
    writer.prose
}

#[derive(Default)]
struct Writer {
    prose: Prose,
    /// The paragraph or cell so far, with its line breaks.
    block: String,
    /// How many elements that are not prose we are inside.
    muted: usize,
    headers: Vec<String>,
    cells: Vec<String>,
}

impl Writer {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(Tag::Image { .. } | Tag::Strikethrough) => self.muted += 1,
            Event::Start(Tag::CodeBlock(_)) => {
                self.end_block();
                self.muted += 1;
            }
            Event::End(TagEnd::Image | TagEnd::Strikethrough | TagEnd::CodeBlock) => {
                self.muted -= 1
            }
            _ if self.muted > 0 => {}

            Event::Text(text) | Event::Code(text) => self.block.push_str(&text),
            Event::SoftBreak | Event::HardBreak => self.block.push('\n'),
            Event::InlineHtml(tag) => match tag
                .trim_matches(['<', '>', '/', ' '])
                .to_ascii_lowercase()
                .as_str()
            {
                "br" => self.block.push('\n'),
                // Without a mark, 10<sup>6</sup> would be quoted as 106.
                "sup" if !tag.starts_with("</") => self.block.push('^'),
                _ => {}
            },
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}

            Event::End(TagEnd::TableCell) => {
                self.cells.push(unwrapped(&mem::take(&mut self.block)))
            }
            Event::End(TagEnd::TableHead) => self.headers = mem::take(&mut self.cells),
            Event::End(TagEnd::TableRow) => self.end_row(),
            Event::End(TagEnd::Heading(_)) => {
                if self.prose.first_heading.is_none() {
                    self.prose.first_heading =
                        Some(unwrapped(&self.block)).filter(|heading| !heading.is_empty());
                }
                self.end_block();
            }
            Event::Start(_) | Event::End(_) | Event::Rule => self.end_block(),
            _ => {}
        }
    }

    /// Writes a row as `Header: cell; Header: cell`, which can be quoted alone.
    fn end_row(&mut self) {
        let filled = self
            .headers
            .iter()
            .zip(self.cells.drain(..))
            .filter(|(_, cell)| !cell.is_empty());
        let labelled = filled.map(|(header, cell)| {
            if header.is_empty() {
                cell
            } else {
                format!("{header}: {cell}")
            }
        });
        self.block = Vec::from_iter(labelled).join("; ");
        self.end_block();
    }

    fn end_block(&mut self) {
        let block = unwrapped(&mem::take(&mut self.block));
        if !block.is_empty() && !self.prose.text.is_empty() {
            self.prose.text.push_str("\n\n");
        }
        self.prose.text.push_str(&block);
    }
}

/// Joins lines with a space, or with nothing in the scripts that have no spaces.
fn unwrapped(block: &str) -> String {
    let unspaced = |c: Option<char>| {
        c.is_some_and(|c| {
            Script::of_char(c) == Some(Script::Han)
                || matches!(c, '\u{3000}'..='\u{303F}' | '\u{FF01}'..='\u{FF5E}')
        })
    };
    let mut joined = String::with_capacity(block.len());
    for line in block.lines() {
        for (position, word) in line.split_ascii_whitespace().enumerate() {
            let glued = position == 0
                && unspaced(joined.chars().next_back())
                && unspaced(word.chars().next());
            if !joined.is_empty() && !glued {
                joined.push(' ');
            }
            joined.push_str(word);
        }
    }
    joined
}
