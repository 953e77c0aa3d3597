//! What every reader of marked-up text reduces it to.

use std::sync::{Arc, LazyLock};

use admiralty_core::{Document, structure};
use regex::Regex;

use super::pattern;

/// Headings under which nothing is the page's own word.
static BACK_MATTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^[\d.\s]*(references( and notes)?|notes and references|bibliography|(works|literature) cited|citations|further reading|external links|see also|related (articles|posts|stories|content|news)|(reader |user )?comments?|responses|leave a (reply|comment)|einzelnachweise|literatur(verzeichnis)?|weblinks|kommentare|(notes et )?références|bibliographie|commentaires|referencias|referências|bibliograf[ií]a|comentarios|comentários|commenti|примечания|литература|комментарии|参考文献|参考资料|參考文獻|(网友)?评论|脚注|コメント|참고 ?문헌|댓글)[\s\d():：]*$",
    )
});

/// Paragraphs, headings, list items and table rows, each on one line.
#[derive(Default)]
pub(super) struct Prose(pub(super) Vec<Block>);

#[derive(Clone)]
pub(super) struct Block {
    pub(super) text: String,
    pub(super) kind: Kind,
    /// The part of its [`weight`] that is the text of links.
    pub(super) linked: usize,
    /// Its table and cells, if it is a row.
    pub(super) cells: Option<RowCells>,
    /// The pages, from 0, that start in it, each with its first byte in `text`.
    pub(super) page_starts: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Paragraph,
    /// With its level, from 1.
    Heading(u8),
    ListItem,
    Row,
}

/// What the rows of one table share. Rows are in the same table if they hold the same `Arc`.
#[derive(Default)]
pub(crate) struct Head {
    /// The caption that the file itself ties to the table.
    pub(crate) caption: Option<String>,
    pub(crate) headers: Vec<String>,
}

/// A row's table, and where its cells stand in its block's text.
#[derive(Clone)]
pub(crate) struct RowCells {
    pub(crate) head: Arc<Head>,
    /// The label over the rows that it belongs with.
    pub(crate) group: Option<String>,
    pub(crate) cells: Vec<structure::Cell>,
}

impl Block {
    /// `None` if it is blank.
    pub(super) fn new(kind: Kind, text: &str, linked: usize) -> Option<Self> {
        let text = unwrapped(text).trim().to_owned();
        (!text.is_empty()).then_some(Self {
            text,
            kind,
            linked,
            cells: None,
            page_starts: Vec::new(),
        })
    }

    /// Makes a paragraph an item of a list, after its number if it has one.
    pub(super) fn make_item(&mut self, number: &str) {
        if self.kind == Kind::Paragraph {
            self.kind = Kind::ListItem;
        }
        if !number.is_empty() && self.kind != Kind::Row {
            self.text = format!("{number} {}", self.text);
        }
    }

    pub(super) fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    pub(super) fn weight(&self) -> usize {
        weight(&self.text)
    }

    /// Whether it is little else than links, as an entry in a menu is.
    pub(super) fn is_link(&self) -> bool {
        let share = if self.is_sentence() { 95 } else { 70 };
        self.kind != Kind::Row && self.linked > 0 && self.linked * 100 >= self.weight() * share
    }

    pub(super) fn is_sentence(&self) -> bool {
        let text = self
            .text
            .trim_end_matches(['"', '\'', '”', '’', '»', ')', '」']);
        text.ends_with(['.', '!', '?', '。', '！', '？', '।', '؟'])
    }
}

impl Prose {
    /// Adds a block without links, unless it is blank.
    pub(super) fn push(&mut self, kind: Kind, text: &str) {
        self.0.extend(Block::new(kind, text, 0));
    }

    /// As [`push`](Self::push). With a number, which is empty for a bullet, it is an item of a list.
    pub(super) fn push_item(&mut self, kind: Kind, text: &str, number: Option<&str>) {
        if let Some(mut block) = Block::new(kind, text, 0) {
            if let Some(number) = number {
                block.make_item(number);
            }
            self.0.push(block);
        }
    }

    /// A document with no URL yet, titled by its first heading.
    pub(super) fn into_titled(self) -> Document {
        let title = self.first_heading();
        let mut document = self.into_document("");
        document.title = title;
        document
    }

    /// The blocks on one line, as in a table's cell.
    pub(super) fn line(&self) -> String {
        unwrapped(&self.text())
    }

    pub(super) fn first_heading(&self) -> Option<String> {
        let heading = self.0.iter().find(|block| block.is_heading())?;
        Some(heading.text.clone())
    }

    /// The blocks, with blank lines between them.
    pub(super) fn text(&self) -> String {
        Vec::from_iter(self.0.iter().map(|block| &*block.text)).join("\n\n")
    }

    /// Drops reference lists, readers' comments and the like, and headings over nothing.
    pub(super) fn drop_back_matter(&mut self) {
        let (mut dropping, mut begun) = (None, false);
        self.0.retain(|block| {
            if let Kind::Heading(level) = block.kind {
                dropping = dropping.filter(|&dropped| dropped < level);
                if begun && dropping.is_none() && BACK_MATTER.is_match(&block.text) {
                    dropping = Some(level);
                }
            }
            begun |= block.is_sentence();
            dropping.is_none()
        });
        let last = self.0.iter().rposition(|block| !block.is_heading());
        self.0.truncate(last.map_or(0, |last| last + 1));
    }
}

/// How much a text says, in letters. A Chinese character says as much as three.
pub(super) fn weight(text: &str) -> usize {
    let letters = text.chars().filter(|c| c.is_alphanumeric());
    letters
        .map(|c| if is_chinese_or_japanese(c) { 3 } else { 1 })
        .sum()
}

/// Whether text after a line break goes on with the sentence before it.
pub(super) fn runs_on(text: &str) -> bool {
    text.trim_start().starts_with(char::is_lowercase)
}

/// Whether raised text is a power, which needs a mark: 10⁶ would else be quoted as 106.
pub(super) fn is_power(raised: &str) -> bool {
    let digits = raised.trim().trim_start_matches(['-', '−', '–', '+']);
    digits.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether the script of `c` writes no spaces between words.
pub(super) fn is_unspaced(c: char) -> bool {
    let is_thai_or_lao = matches!(u32::from(c), 0xE00..=0xEFF);
    is_thai_or_lao || is_chinese_or_japanese(c)
}

fn is_chinese_or_japanese(c: char) -> bool {
    matches!(
        u32::from(c),
        0x2E80..=0x30FF | 0x31F0..=0x9FFF | 0xF900..=0xFAFF | 0xFF01..=0xFF9F | 0x20000..=0x3FFFF
    )
}

/// Soft hyphens, zero-width spaces and the tag characters, in which text can be hidden.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}'
    )
}

/// Joins lines with a space, or with nothing in the scripts that have no spaces.
pub(super) fn unwrapped(block: &str) -> String {
    let mut joined = String::with_capacity(block.len());
    for line in block.lines() {
        let words = line.split([' ', '\t', '\r', '\u{C}', '\u{A0}']);
        let words = words.filter(|word| !word.chars().all(is_invisible));
        for (position, word) in words.enumerate() {
            let glued =
                position == 0 && joined.ends_with(is_unspaced) && word.starts_with(is_unspaced);
            if !joined.is_empty() && !glued {
                joined.push(' ');
            }
            joined.extend(word.split(is_invisible));
        }
    }
    joined
}
