//! Finds the paragraphs, list items and headings of text that has no markup.

use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use crate::pattern;
use crate::prose::{Block, Kind, Prose, is_invisible, is_unspaced, runs_on};

/// Shorter lines were broken on purpose, as in verse or an address.
const NARROWEST_WRAP: usize = 30;
/// Nobody wraps text at more columns than this.
const WIDEST_WRAP: usize = 135;
const WIDEST_HEADING: usize = 70;
const MOST_HEADING_WORDS: usize = 10;
const MOST_CLAUSE_WORDS: usize = 4;

static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\s*(?:([-*+•·‣◦]\s+)|\(?(?:[0-9]{1,3}(?:\.[0-9]+)*|[a-z]|[ivx]+)[.)]\s|\[[0-9]+\]\s)",
    )
});
/// A word, but for a section's number before it or a number or year after it.
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:([0-9]+(?:\.[0-9]+)*)\.?\s+|\p{L}+ [0-9]+[.:]?\s+)?[\p{Lu}\p{Lo}](?:[^0-9:|=@]|\b(?:19|20)[0-9]{2}\b|[QH][1-4])*$|^\p{Lu}\p{L}+ [0-9]{1,2}$",
    )
});

/// With the short lines that stand alone over a text as its headings.
pub(crate) fn prose(text: &str) -> Prose {
    let (mut prose, alone) = blocks(text);
    for at in alone.into_iter().rev() {
        let is_over_text = prose.0.get(at + 1).is_some_and(|next| {
            next.is_sentence() || next.kind != Kind::Paragraph || next.text.width() > WIDEST_HEADING
        });
        let is_item = |at: usize| prose.0.get(at).is_some_and(|it| it.kind == Kind::ListItem);
        let is_in_list = is_item(at) && (is_item(at + 1) || is_item(at.wrapping_sub(1)));
        let is_title = at == 0 && prose.0.iter().any(Block::is_sentence);
        let block = &mut prose.0[at];
        let is_numbered = block.text.starts_with(char::is_numeric);
        let may_head = (is_over_text || is_title)
            && !is_in_list
            && (block.kind == Kind::Paragraph || is_numbered);
        // As in "4. Definitions."
        let is_clause = is_numbered && block.text.split(' ').count() <= MOST_CLAUSE_WORDS;
        let words = block.text.strip_suffix('.').filter(|_| is_clause);
        if let Some(depth) = heading_depth(words.unwrap_or(&block.text)).filter(|_| may_head) {
            block.kind = Kind::Heading(if at == 0 { 1 } else { depth.saturating_add(2) });
        }
    }
    prose
}

/// With only the underlined lines as headings, since a letter's greeting is none.
pub(crate) fn paragraphs(text: &str) -> Prose {
    blocks(text).0
}

/// How many dots a heading's number has.
fn heading_depth(line: &str) -> Option<u8> {
    let is_short = line.width() <= WIDEST_HEADING && line.split(' ').count() <= MOST_HEADING_WORDS;
    if !is_short || is_finished(line) || line.ends_with([',', ';', '，']) {
        return None;
    }
    let number = HEADING.captures(line)?.get(1);
    u8::try_from(number.map_or(0, |it| it.as_str().matches('.').count())).ok()
}

/// The blocks, and which of them are a line between blank ones.
fn blocks(text: &str) -> (Prose, Vec<usize>) {
    let (mut prose, mut alone, mut underlines) = (Prose::default(), Vec::new(), Vec::new());
    let lines = Vec::from_iter(text.lines().map(str::trim_end));
    for stretch in lines.split(|line| line.is_empty()) {
        for part in stretch.split_inclusive(|line| rule(line).is_some()) {
            let underline = part.last().and_then(|line| rule(line));
            let part = &part[..part.len() - usize::from(underline.is_some())];
            match (part, underline) {
                ([title], Some(mark))
                    if !is_columns(title)
                        && title.width() <= WIDEST_WRAP
                        && !title.ends_with('.') =>
                {
                    prose.push(Kind::Heading(rank(&mut underlines, mark)), title);
                }
                _ => {
                    let before = prose.0.len();
                    unwrap(part, &mut prose);
                    // A title may have a subtitle and a date right under it.
                    let most_lines = if before == 0 { 3 } else { 1 };
                    let is_alone = part.len() <= most_lines && prose.0.len() - before == part.len();
                    alone.extend(
                        (is_alone
                            && !part.is_empty()
                            && !part.get(1).is_some_and(|it| runs_on(it)))
                        .then_some(before),
                    );
                }
            }
        }
    }
    (prose, alone)
}

/// The mark that a line is drawn with, if it is nothing else.
pub(crate) fn rule(line: &str) -> Option<char> {
    let line = line.trim();
    let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
    (line.len() > 2 && line.chars().all(|c| c == mark)).then_some(mark)
}

/// A heading's level is the order in which its kind of underline first appeared.
pub(crate) fn rank<T: PartialEq>(seen: &mut Vec<T>, underline: T) -> u8 {
    let place = seen
        .iter()
        .position(|it| *it == underline)
        .unwrap_or_else(|| {
            seen.push(underline);
            seen.len() - 1
        });
    u8::try_from(place + 1).unwrap_or(u8::MAX)
}

fn unwrap(lines: &[&str], prose: &mut Prose) {
    let widths = Vec::from_iter(lines.iter().map(|line| line.width()));
    let margin = widths.iter().copied().filter(|&it| it <= WIDEST_WRAP).max();
    // Whether the next line's first word would hardly have fitted on this one.
    let is_full = |at: usize| {
        let word = lines[at + 1].split_whitespace().next().unwrap_or_default();
        let word = if word.starts_with(is_unspaced) {
            2
        } else {
            word.width()
        };
        (NARROWEST_WRAP..=WIDEST_WRAP).contains(&widths[at])
            && margin.is_some_and(|margin| (widths[at] + 1 + word) * 100 > margin * 85)
    };
    let breaks = 0..lines.len().saturating_sub(1);
    let cut = breaks
        .clone()
        .filter(|&at| is_full(at) && !is_finished(lines[at]));
    let is_verse = lines.len() > 3
        && lines
            .iter()
            .all(|line| line.trim_start().starts_with(char::is_uppercase));
    let has_sentences = lines.iter().any(|line| {
        is_finished(line)
            || [". ", ", ", "; ", "。", "，"]
                .iter()
                .any(|it| line.contains(it))
    });
    let is_wrapped = has_sentences && !is_verse && cut.count() * 3 >= breaks.len();

    let mut paragraph = String::new();
    let mut is_item = false;
    for (at, line) in lines.iter().enumerate() {
        if paragraph.is_empty() {
            is_item = ITEM.is_match(line);
        }
        paragraph.push_str(line.trim_start());
        let goes_on = lines.get(at + 1).is_some_and(|next| {
            let is_cut = widths[at] >= NARROWEST_WRAP && !is_finished(line);
            if ITEM.is_match(next) {
                // "on page\n12. The" is no list.
                return is_wrapped
                    && is_cut
                    && is_full(at)
                    && !is_item
                    && next.starts_with(char::is_numeric)
                    && !next.starts_with('1');
            }
            !is_columns(line)
                && !is_columns(next)
                && (is_wrapped && is_full(at)
                    || is_cut && runs_on(next) && (has_sentences || lines.len() == 2))
        });
        if !goes_on {
            prose.0.extend(block(&paragraph, is_item));
            paragraph.clear();
        } else if !line
            .strip_suffix('-')
            .is_some_and(|it| it.ends_with(char::is_alphanumeric))
        {
            paragraph.push('\n');
        }
    }
}

fn block(text: &str, is_item: bool) -> Option<Block> {
    if is_item {
        let bullet = ITEM.captures(text).and_then(|it| it.get(1));
        // "- 18 degrees" may be a minus.
        let words = &text[bullet.map_or(0, |it| it.end())..];
        let is_sign = text.starts_with(['-', '+']) && words.starts_with(char::is_numeric);
        return Block::new(Kind::ListItem, if is_sign { text } else { words }, 0);
    }
    let mut block = Block::new(Kind::Paragraph, text, 0)?;
    // Only the gaps tell a table's figures apart.
    if !text.contains('\n') && is_columns(text) {
        block.text = text.replace(is_invisible, "");
    }
    Some(block)
}

fn is_columns(line: &str) -> bool {
    let line = line.trim();
    let words = ITEM
        .find(line)
        .map_or(line, |mark| line[mark.end()..].trim_start());
    words.contains('\t') || words.contains("    ") || words.starts_with('|')
}

fn is_finished(line: &str) -> bool {
    let line = line.trim_end_matches(['"', '\'', '”', '’', '»', ')', '」']);
    line.ends_with(['.', '!', '?', ':', '。', '！', '？', '：', '।', '؟'])
}
