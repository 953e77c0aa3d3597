//! Reduces Markdown to the prose that a reader would quote.

use std::mem;
use std::sync::Arc;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::prose::{Block, Kind, Prose, runs_on, unwrapped, weight};
use super::table;

/// What a line break within a paragraph means.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum LineBreaks {
    /// Nothing, as in the Markdown that people write.
    #[default]
    Wrapping,
    /// A new block, unless a sentence plainly goes on, as in the Markdown made of a page.
    Kept,
}

pub(super) fn prose(markdown: &str, line_breaks: LineBreaks) -> Prose {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let mut writer = Writer {
        line_breaks,
        ..Writer::default()
    };
    Parser::new_ext(markdown, options).for_each(|event| writer.take(event));
    writer.prose
}

#[derive(Default)]
struct Writer {
    line_breaks: LineBreaks,
    prose: Prose,
    /// The paragraph or cell so far, with its line breaks.
    block: String,
    /// How many elements that are not prose we are inside.
    muted: usize,
    /// Where in `block` the open link starts, and whether it points within the page.
    link: Option<(usize, bool)>,
    linked: usize,
    in_table: bool,
    head: Arc<table::Head>,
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

            Event::Text(text) | Event::Code(text) => self.words(&text),
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.link = Some((self.block.len(), dest_url.contains('#')));
            }
            Event::End(TagEnd::Link) => self.end_link(),
            Event::Start(Tag::Table(_)) | Event::End(TagEnd::Table) => {
                self.end_block();
                self.in_table = !self.in_table;
            }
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
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}

            Event::End(TagEnd::TableCell) => {
                self.cells.push(unwrapped(&mem::take(&mut self.block)));
            }
            Event::End(TagEnd::TableHead) => {
                self.head = table::Head::new(None, &mem::take(&mut self.cells))
            }
            Event::End(TagEnd::TableRow) => {
                self.linked = 0;
                self.prose
                    .0
                    .extend(self.head.row(None, &mem::take(&mut self.cells)));
            }
            Event::End(TagEnd::Heading(level)) => self.end_as(Kind::Heading(level as u8)),
            Event::End(TagEnd::Item) => self.end_as(Kind::ListItem),
            Event::Start(_) | Event::End(_) | Event::Rule => self.end_block(),
            _ => {}
        }
    }

    fn words(&mut self, text: &str) {
        let is_new_line = self.line_breaks == LineBreaks::Kept && self.block.ends_with('\n');
        if is_new_line && !self.in_table && (self.link.is_some() || !runs_on(text)) {
            self.end_block();
            self.link = self.link.map(|(_, to_fragment)| (0, to_fragment));
        }
        self.block.push_str(text);
    }

    fn end_link(&mut self) {
        let Some((start, to_fragment)) = self.link.take() else {
            return;
        };
        let text = self.block.get(start..).unwrap_or_default();
        let is_note_mark =
            text.starts_with('[') && text.ends_with(']') || matches!(text, "¶" | "#");
        if to_fragment && is_note_mark {
            self.block.truncate(start);
        } else {
            self.linked += weight(text);
        }
    }

    fn end_block(&mut self) {
        self.end_as(Kind::Paragraph);
    }

    fn end_as(&mut self, kind: Kind) {
        let (text, linked) = (mem::take(&mut self.block), mem::take(&mut self.linked));
        self.prose.0.extend(Block::new(kind, &text, linked));
    }
}
