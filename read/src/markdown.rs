//! Reduces Markdown to the prose that a reader would quote.

use std::mem;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::prose::{Block, Kind, Prose, runs_on, unwrapped, weight};
use super::room::Room;
use super::table::Cell;
use super::{formula, html, pattern};

/// The HTML that is read whole, whatever Markdown makes of its inside.
static WHOLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)<(/?)(?:table|math)[\s>]"));

/// What a line break within a paragraph means.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum LineBreaks {
    /// Nothing, as in the Markdown that people write.
    #[default]
    Wrapping,
    /// A new block, unless a sentence plainly goes on, as in the Markdown made of a page.
    Kept,
}

pub(super) fn prose(markdown: &str, line_breaks: LineBreaks, room: &Room) -> Prose {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let mut writer = Writer {
        line_breaks,
        ..Writer::default()
    };
    let (mut read_to, mut has_unclosed) = (0, false);
    for (event, source) in Parser::new_ext(markdown, options)
        .into_offset_iter()
        .take_while(|_| crate::allowance::check_time().is_ok())
    {
        let is_block = event == Event::Start(Tag::HtmlBlock);
        let is_formula = matches!(&event, Event::InlineHtml(tag) if tag.starts_with("<math"));
        let is_leaf = !matches!(event, Event::Start(_) | Event::End(_));
        if source.start < read_to && (is_leaf || is_block) {
            continue;
        }
        if !is_block && !is_formula {
            writer.take(event, &markdown[source], room);
            continue;
        }
        // One search in vain is enough.
        let end = (!has_unclosed)
            .then(|| html_end(markdown, &source))
            .flatten();
        has_unclosed = end.is_none();
        read_to = end.unwrap_or(source.end);
        // Markup that is nested too deeply is left out.
        let shown = html::whole(&markdown[source.start..read_to], room).unwrap_or_default();
        if is_block {
            writer.end_block();
            writer.prose.0.extend(shown.0);
        } else {
            formula::append(&mut writer.block, &shown.line());
        }
    }
    writer.prose
}

/// Where the tables and formulas that open in `source` are closed. Markdown ends HTML at a blank line.
fn html_end(markdown: &str, source: &Range<usize>) -> Option<usize> {
    if !WHOLE.is_match(&markdown[source.clone()]) {
        return Some(source.end);
    }
    let (mut open, mut end) = (0_usize, source.end);
    for tag in WHOLE.find_iter(&markdown[source.start..]) {
        if open == 0 && source.start + tag.start() >= source.end {
            break;
        }
        let closes = tag.as_str().starts_with("</");
        open = if closes {
            open.saturating_sub(1)
        } else {
            open + 1
        };
        end = end.max(source.start + tag.end());
    }
    (open == 0).then_some(end)
}

/// pandas, which converts many spreadsheets, writes "Unnamed: 2" and "NaN" for empty cells.
fn without_fillers(mut rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let is_unnamed = |cell: &Cell| cell.stands_out && cell.text.starts_with("Unnamed: ");
    if rows.iter().flatten().any(is_unnamed) {
        let fillers = rows
            .iter_mut()
            .flatten()
            .filter(|it| is_unnamed(it) || it.text == "NaN");
        fillers.for_each(|cell| cell.text.clear());
    }
    rows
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
    /// Where in `block` the open `<del>` starts.
    struck: Option<usize>,
    /// For each open list that is numbered, the number of its last item.
    lists: Vec<Option<u64>>,
    /// The number of the item that the next block opens, which is empty for a bullet.
    item: Option<String>,
    /// The rows of the open table.
    rows: Vec<Vec<Cell>>,
}

impl Writer {
    fn take(&mut self, event: Event, source: &str, room: &Room) {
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
            Event::SoftBreak | Event::HardBreak => self.block.push('\n'),
            Event::InlineHtml(tag) => self.tag(&tag),
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}

            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                let text = unwrapped(&mem::take(&mut self.block));
                let cell = Cell::new(text, self.rows.len() == 1);
                (self.linked, self.struck) = (0, None);
                if let Some(row) = self.rows.last_mut() {
                    row.push(cell);
                }
            }
            Event::End(TagEnd::Table) => {
                self.prose
                    .push_table(None, &without_fillers(mem::take(&mut self.rows)), room)
            }
            Event::Start(Tag::List(start)) => {
                self.end_block();
                self.lists.push(start.map(|_| 0));
            }
            Event::End(TagEnd::List(_)) => _ = self.lists.pop(),
            Event::Start(Tag::Item) => self.start_item(source),
            Event::End(TagEnd::Heading(level)) => self.end_as(Kind::Heading(level as u8)),
            Event::End(TagEnd::Item) => {
                self.end_block();
                self.item = None;
            }
            Event::Start(_) | Event::End(_) | Event::Rule => self.end_block(),
            _ => {}
        }
    }

    fn tag(&mut self, tag: &str) {
        let name = tag.split(['<', '>', '/', ' ']).find(|it| !it.is_empty());
        let name = name.unwrap_or_default().to_ascii_lowercase();
        match (&*name, tag.starts_with("</")) {
            ("br" | "p" | "li" | "div" | "td" | "th", _) => self.block.push('\n'),
            // Without a mark, 10<sup>6</sup> would be quoted as 106.
            ("sup", false) => self.block.push('^'),
            ("del" | "s" | "strike", false) => self.struck = Some(self.block.len()),
            ("del" | "s" | "strike", true) => {
                let start = self.struck.take().unwrap_or(usize::MAX);
                self.block.truncate(self.block.floor_char_boundary(start));
            }
            _ => {}
        }
    }

    /// An item keeps the number that was typed, unless all are typed alike for Markdown to count.
    fn start_item(&mut self, source: &str) {
        let digits = source.trim_start().split(['.', ')']).next();
        self.item = Some(match self.lists.last_mut() {
            Some(Some(last)) => {
                let typed = digits.and_then(|it| it.parse().ok()).unwrap_or(0);
                *last = typed.max(*last + u64::from(*last > 0));
                format!("{last}.")
            }
            _ => String::new(),
        });
    }

    fn words(&mut self, text: &str) {
        let is_new_line = self.line_breaks == LineBreaks::Kept && self.block.ends_with('\n');
        if is_new_line && self.rows.is_empty() && (self.link.is_some() || !runs_on(text)) {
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
        self.struck = None;
        if let Some(mut block) = Block::new(kind, &text, linked) {
            if let Some(number) = self.item.take() {
                block.make_item(&number);
            }
            self.prose.0.push(block);
        }
    }
}
