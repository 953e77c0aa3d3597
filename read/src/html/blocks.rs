//! Cuts a page into paragraphs, headings and table rows.

use std::mem;
use std::str::FromStr;

use dom_query::{Document as Dom, NodeRef};

use super::mathml;
use crate::numbering::Numerals;
use crate::prose::{Block, Kind, is_power, runs_on, unwrapped, weight};
use crate::room::Room;
use crate::symbols::Font;
use crate::table::{self, Cell, MOST_COLUMNS};

pub(super) const BLOCKS: &str = "address article aside blockquote body caption center dd details dialog div dl dt fieldset \
    figcaption figure footer form header hgroup hr legend li main menu nav ol p pre section summary table tbody td \
    tfoot th thead tr ul";
/// Controls, and text that its author took back.
pub(super) const LEFT_OUT: [&str; 7] = [
    "button", "select", "textarea", "del", "s", "strike", "title",
];
/// A table with a cell of more letters than this, and no headers, lays out a page.
const LONGEST_CELL: usize = 600;

/// A block, and where it stands.
pub(super) struct Placed<'a> {
    pub(super) block: Block,
    /// Its weightiest run of text.
    pub(super) anchor: NodeRef<'a>,
    /// The paragraph, item or table that holds it.
    pub(super) holder: NodeRef<'a>,
    /// If it opens an item of a list, the item's number, which is empty for a bullet.
    item: Option<String>,
}

impl Placed<'_> {
    /// The block with the number that a browser would put before it.
    pub(super) fn listed(&self) -> Block {
        let mut block = self.block.clone();
        if let Some(number) = &self.item {
            block.make_item(number);
        }
        block
    }
}

pub(super) fn of<'a>(dom: &'a Dom, room: &'a Room) -> Vec<Placed<'a>> {
    let mut writer = Writer::new(room);
    if let Some(body) = dom.body() {
        writer.element(body, Context::new(body));
    }
    writer.blocks
}

#[derive(Clone, Copy)]
struct Context<'a> {
    holder: NodeRef<'a>,
    kind: Kind,
    in_link: bool,
    preformatted: bool,
    font: Font,
}

impl<'a> Context<'a> {
    fn new(holder: NodeRef<'a>) -> Self {
        Self {
            holder,
            kind: Kind::Paragraph,
            in_link: false,
            preformatted: false,
            font: Font::Text,
        }
    }
}

struct Writer<'a> {
    room: &'a Room,
    blocks: Vec<Placed<'a>>,
    text: String,
    linked: usize,
    anchor: Option<((bool, usize), NodeRef<'a>)>,
    /// The `<br>`s since the last text.
    breaks: usize,
}

impl<'a> Writer<'a> {
    fn new(room: &'a Room) -> Self {
        Self {
            room,
            blocks: Vec::new(),
            text: String::new(),
            linked: 0,
            anchor: None,
            breaks: 0,
        }
    }

    fn element(&mut self, node: NodeRef<'a>, outer: Context<'a>) {
        let name = node.node_name().unwrap_or_default();
        let mut inner = outer;
        inner.font = font(&node).unwrap_or(outer.font);
        match str::as_bytes(&name) {
            _ if LEFT_OUT.contains(&&*name) => return,
            _ if name.ends_with("math") && mathml::local_name(&node) == "math" => {
                return self.formula(node);
            }
            b"br" => return self.breaks += 1,
            b"sup" | b"a" if is_note_mark(&node, &name) => return,
            b"sup" if is_power(&node.text()) => self.text.push('^'),
            b"a" => {
                inner.in_link |= node
                    .attr("href")
                    .is_some_and(|to| !to.starts_with('#') || outer.kind == Kind::Paragraph)
            }
            b"pre" => inner.preformatted = true,
            &[b'h', level @ b'1'..=b'6'] => inner.kind = Kind::Heading(level - b'0'),
            b"table" => {
                self.end_block(outer);
                if self.data_table(node) {
                    return;
                }
            }
            _ => {}
        }
        let is_block = inner.kind != outer.kind || BLOCKS.split(' ').any(|block| block == &*name);
        if is_block {
            self.end_block(outer);
            inner.holder = node;
        }
        let mut count = Count::of(&node);
        for child in node.children_it(false) {
            if child.is_text() {
                self.words(child, inner);
            } else if child.has_name("li") {
                self.end_block(inner);
                let first = self.blocks.len();
                self.element(child, inner);
                let number = count.as_mut().map(|count| count.next(&child));
                if let Some(placed) = self.blocks.get_mut(first) {
                    placed.item.get_or_insert(number.unwrap_or_default());
                }
            } else {
                self.element(child, inner);
            }
        }
        if is_block {
            self.end_block(inner);
        }
    }

    fn formula(&mut self, node: NodeRef<'a>) {
        let first_text = node.descendants_it().find(NodeRef::is_text);
        self.anchor = self.anchor.or(first_text.map(|text| ((false, 0), text)));
        crate::formula::append(&mut self.text, &mathml::text(&node));
    }

    fn words(&mut self, node: NodeRef<'a>, context: Context<'a>) {
        let text = context.font.shown(&node.text().replace('\r', ""));
        let separator = if context.preformatted { "\n\n" } else { "\0" };
        for (position, part) in text.split(separator).enumerate() {
            if !part.trim().is_empty() {
                match mem::take(&mut self.breaks) {
                    _ if position > 0 => self.end_block(context),
                    0 => {}
                    1 if runs_on(part) || context.kind != Kind::Paragraph => self.text.push('\n'),
                    _ => self.end_block(context),
                }
                let weight = weight(part);
                self.linked += if context.in_link { weight } else { 0 };
                let rank = (!context.in_link && weight > 0, weight);
                if self.anchor.is_none_or(|(best, _)| rank > best) {
                    self.anchor = Some((rank, node));
                }
            }
            self.text.push_str(part);
        }
    }

    fn end_block(&mut self, context: Context<'a>) {
        let (text, linked) = (mem::take(&mut self.text), mem::take(&mut self.linked));
        if let (Some((_, anchor)), Some(block)) =
            (self.anchor.take(), Block::new(context.kind, &text, linked))
        {
            self.blocks.push(Placed {
                block,
                anchor,
                holder: context.holder,
                item: None,
            });
        }
    }

    /// Writes a table's rows under its headers, unless it only lays out the page.
    fn data_table(&mut self, table: NodeRef<'a>) -> bool {
        let parts = table.element_children();
        let rows = parts.iter().flat_map(NodeRef::element_children);
        let rows = Vec::from_iter(
            rows.filter(|row| row.has_name("tr"))
                .map(|row| row.element_children()),
        );
        let has_headers = rows.iter().flatten().any(|cell| cell.has_name("th"));
        let is_page_part =
            |node: NodeRef| ["table", "h1", "h2"].iter().any(|name| node.has_name(name));
        if table
            .attr("role")
            .is_some_and(|role| &*role == "presentation")
            || rows.iter().all(|row| row.len() < 2)
            || !has_headers && (rows.len() < 2 || table.descendants_it().any(is_page_part))
        {
            return false;
        }
        let contents = rows
            .iter()
            .map(|row| Vec::from_iter(row.iter().map(|&cell| self.inside(cell))));
        let contents = Vec::from_iter(contents);
        let is_long = |cell: &Vec<Placed>| {
            cell.iter().map(|it| it.block.weight()).sum::<usize>() > LONGEST_CELL
        };
        if !has_headers && contents.iter().flatten().any(is_long) {
            return false;
        }

        let before = self.blocks.len();
        for caption in parts.iter().filter(|part| part.has_name("caption")) {
            self.element(*caption, Context::new(table));
        }
        let caption = Some(line(&self.blocks[before..])).filter(|it| !it.is_empty());
        // A caption is kept or dropped with its rows.
        for placed in &mut self.blocks[before..] {
            (placed.block.kind, placed.holder) = (Kind::Row, table);
        }
        let cells = rows.iter().zip(&contents).map(|(row, contents)| {
            Vec::from_iter(
                row.iter()
                    .zip(contents)
                    .map(|(node, blocks)| cell(node, blocks)),
            )
        });
        for (row, mut block) in table::blocks(caption, &Vec::from_iter(cells), self.room) {
            let inside = contents[row].iter().flatten();
            block.linked = inside.clone().map(|placed| placed.block.linked).sum();
            if let Some(weightiest) = inside.max_by_key(|placed| placed.block.weight()) {
                self.blocks.push(Placed {
                    block,
                    anchor: weightiest.anchor,
                    holder: table,
                    item: None,
                });
            }
        }
        true
    }

    fn inside(&self, cell: NodeRef<'a>) -> Vec<Placed<'a>> {
        let mut writer = Self::new(self.room);
        writer.element(cell, Context::new(cell));
        writer.blocks
    }
}

/// How far an ordered list has counted.
struct Count {
    next: i64,
    step: i64,
    numerals: Numerals,
}

impl Count {
    fn of(list: &NodeRef) -> Option<Self> {
        if !list.has_name("ol") {
            return None;
        }
        let (first, step) = if list.has_attr("reversed") {
            (list.element_children().len() as i64, -1)
        } else {
            (1, 1)
        };
        Some(Self {
            next: number(list, "start").unwrap_or(first),
            step,
            numerals: Numerals::starting_with(&list.attr("type").unwrap_or_default()),
        })
    }

    fn next(&mut self, item: &NodeRef) -> String {
        let count = number(item, "value").unwrap_or(self.next);
        self.next = count.saturating_add(self.step);
        self.numerals.write(count) + "."
    }
}

/// The font that an element itself names, as pages saved from Word do for Greek letters.
fn font(node: &NodeRef) -> Option<Font> {
    let style = node.attr("style").unwrap_or_default();
    let mut declarations = style.split(';').filter_map(|it| it.split_once(':'));
    let family = declarations.find(|(property, _)| property.trim() == "font-family");
    let face = node.attr("face");
    let names = family.map(|(_, names)| names).or(face.as_deref())?;
    names.split(',').next().map(Font::named)
}

fn number<T: FromStr>(node: &NodeRef, attribute: &str) -> Option<T> {
    node.attr(attribute)?.trim().parse().ok()
}

fn line(blocks: &[Placed]) -> String {
    unwrapped(&Vec::from_iter(blocks.iter().map(|it| it.listed().text)).join("\n"))
}

fn cell(node: &NodeRef, blocks: &[Placed]) -> Cell {
    let more = |span| number::<usize>(node, span).unwrap_or(1).saturating_sub(1);
    let is_bold = |placed: &Placed| {
        let mut wrappers = placed.anchor.ancestors_it(Some(3));
        wrappers.any(|it| it.has_name("b") || it.has_name("strong"))
    };
    Cell {
        text: line(blocks),
        stands_out: node.has_name("th")
            || node.ancestors_it(Some(2)).any(|it| it.has_name("thead"))
            || !blocks.is_empty() && blocks.iter().all(is_bold),
        more_columns: more("colspan").min(MOST_COLUMNS),
        more_rows: more("rowspan"),
    }
}

/// Whether an element only points to a footnote or to its own heading.
fn is_note_mark(node: &NodeRef, name: &str) -> bool {
    let text = node.text();
    let text = text.trim();
    let is_link = |it: NodeRef| it.has_name("a");
    if name == "sup" {
        return text.starts_with('[')
            || node.descendants_it().any(is_link)
            || node
                .parent()
                .is_some_and(|parent| is_link(parent) && parent.text().trim() == text);
    }
    let is_local = node.attr("href").is_some_and(|to| to.starts_with('#'));
    is_local && (matches!(text, "¶" | "#" | "§" | "↩") || text.starts_with('[') && text.len() < 8)
}
