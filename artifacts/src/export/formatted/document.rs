//! The report's Markdown as a tree that can hold no raw markup, image or script address.

use std::iter::Peekable;

use admiralty_core::ClaimId;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::mark::{Mark, Section, SentenceMark};
use crate::text::is_web;

#[derive(Debug, Default)]
pub(super) struct Document {
    pub(super) blocks: Vec<Block>,
    /// Each footnote's label and text.
    pub(super) notes: Vec<(String, Vec<Span>)>,
}

#[derive(Debug)]
pub(super) enum Block {
    Heading(usize, Vec<Span>),
    Paragraph(Vec<Span>),
    Notice(Vec<Block>),
    List {
        numbered: bool,
        items: Vec<Vec<Block>>,
    },
    /// Rows of cells, the head first.
    Table(Vec<Vec<Vec<Span>>>),
    /// Where the footnotes are listed.
    Notes,
}

#[derive(Debug)]
pub(super) enum Span {
    Text(String),
    Strong(Vec<Span>),
    Emphasis(Vec<Span>),
    Link(String, Vec<Span>),
    Note(String),
    /// A line, with the claims that it makes.
    Claim(Vec<ClaimId>, Vec<Span>),
    /// Ends the heading of a section, and says which it is.
    Section(Section),
}

type Events<'a> = Peekable<Parser<'a>>;

impl Block {
    /// Whether it is the heading of `section`.
    pub(super) fn opens(&self, section: Section) -> bool {
        matches!(self, Self::Heading(_, spans) if matches!(spans.last(), Some(Span::Section(own)) if *own == section))
    }
}

impl Document {
    pub(super) fn parse(markdown: &str) -> Self {
        let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
        let mut document = Self::default();
        document.blocks =
            document.read_blocks(&mut Parser::new_ext(markdown, options).peekable(), 0);
        document
    }

    pub(super) fn title(&self) -> String {
        let title = self.blocks.iter().find_map(|block| match block {
            Block::Heading(_, spans) => Some(plain(spans)),
            _ => None,
        });
        title.unwrap_or_default()
    }

    /// Reads to the end of the enclosing element.
    fn read_blocks(&mut self, events: &mut Events<'_>, depth: usize) -> Vec<Block> {
        let mut blocks = Vec::new();
        if depth > DEEPEST {
            return vec![Block::Paragraph(vec![flattened(events)])];
        }
        loop {
            let loose = read_spans(events, depth);
            if !loose.is_empty() {
                blocks.push(Block::Paragraph(loose));
            }
            let Some(Event::Start(tag)) = events.next() else {
                return blocks;
            };
            match tag {
                Tag::Heading { level, .. } => {
                    blocks.push(Block::Heading(level as usize, enclosed(events, depth)))
                }
                Tag::BlockQuote(_) => {
                    blocks.push(Block::Notice(self.read_blocks(events, depth + 1)))
                }
                Tag::List(start) => blocks.push(Block::List {
                    numbered: start.is_some(),
                    items: children(events, |events| self.read_blocks(events, depth + 1)),
                }),
                Tag::Table(_) => blocks.push(Block::Table(children(events, |events| {
                    children(events, |events| cell(enclosed(events, depth)))
                }))),
                Tag::FootnoteDefinition(label) => {
                    blocks.extend(self.notes.is_empty().then_some(Block::Notes));
                    let text = children(events, |events| enclosed(events, depth));
                    self.notes
                        .push((label.to_string(), text.into_iter().flatten().collect()));
                }
                _ => blocks.extend(self.read_blocks(events, depth + 1)),
            }
        }
    }
}

/// Nesting past this is kept as plain text, so that no file can exhaust the stack.
const DEEPEST: usize = 16;

fn flattened(events: &mut Events<'_>) -> Span {
    let (mut text, mut open) = (String::new(), 0_usize);
    for event in events {
        match event {
            Event::Start(_) => open += 1,
            Event::End(_) if open == 0 => break,
            Event::End(_) => open -= 1,
            Event::Text(more) | Event::Code(more) => text.push_str(&more),
            _ => {}
        }
    }
    Span::Text(text)
}

fn children<'a, T>(events: &mut Events<'a>, mut read: impl FnMut(&mut Events<'a>) -> T) -> Vec<T> {
    let mut children = Vec::new();
    while let Some(Event::Start(_)) = events.next() {
        children.push(read(events));
    }
    children
}

fn enclosed(events: &mut Events<'_>, depth: usize) -> Vec<Span> {
    if depth > DEEPEST {
        return vec![flattened(events)];
    }
    let spans = read_spans(events, depth + 1);
    // This takes the closing event.
    flattened(events);
    spans
}

fn is_inline(event: &Event<'_>) -> bool {
    match event {
        Event::Start(tag) => matches!(
            tag,
            Tag::Strong | Tag::Emphasis | Tag::Link { .. } | Tag::Image { .. }
        ),
        Event::End(_) => false,
        _ => true,
    }
}

fn read_spans(events: &mut Events<'_>, depth: usize) -> Vec<Span> {
    let (mut spans, mut line_start) = (Vec::new(), 0);
    while let Some(event) = events.next_if(is_inline) {
        match event {
            Event::Text(text) | Event::Code(text) => spans.push(Span::Text(text.to_string())),
            Event::FootnoteReference(label) => spans.push(Span::Note(label.to_string())),
            Event::SoftBreak | Event::HardBreak => {
                spans.push(Span::Text(" ".to_owned()));
                line_start = spans.len();
            }
            Event::InlineHtml(html) => {
                let claims = match Mark::split(&format!(" {html}")) {
                    Some((_, Mark::Claim(id))) => vec![id],
                    Some((_, Mark::Section(section))) => {
                        spans.push(Span::Section(section));
                        continue;
                    }
                    _ => SentenceMark::parse(&html)
                        .filter(|mark| !mark.is_judgement)
                        .map_or_else(Vec::new, |mark| mark.claims),
                };
                if !claims.is_empty() {
                    let line = spans.split_off(line_start);
                    spans.push(Span::Claim(claims, line));
                }
                line_start = spans.len();
            }
            Event::Start(Tag::Strong) => spans.push(Span::Strong(enclosed(events, depth))),
            Event::Start(Tag::Link { dest_url, .. }) if is_web(&dest_url) => {
                spans.push(Span::Link(dest_url.to_string(), enclosed(events, depth)));
            }
            Event::Start(_) => spans.push(Span::Emphasis(enclosed(events, depth))),
            _ => {}
        }
    }
    spans
}

/// A cell names its claim as `*(C001, …)*`.
fn cell(spans: Vec<Span>) -> Vec<Span> {
    let claim = spans.iter().find_map(|span| match span {
        Span::Emphasis(remark) => plain(remark)
            .strip_prefix('(')?
            .split_once(',')?
            .0
            .parse()
            .ok(),
        _ => None,
    });
    match claim {
        Some(id) => vec![Span::Claim(vec![id], spans)],
        None => spans,
    }
}

pub(super) fn plain(spans: &[Span]) -> String {
    super::each(spans, |span| match span {
        Span::Text(text) => text.clone(),
        Span::Note(_) | Span::Section(_) => String::new(),
        Span::Strong(inner)
        | Span::Emphasis(inner)
        | Span::Link(_, inner)
        | Span::Claim(_, inner) => plain(inner),
    })
}
