//! Turns a block into plain text, and notes where its citations stood.

use pulldown_cmark::{Event, Options, Parser};
use regex::Captures;

use super::author_year::without_author_years;
use super::links::{self, Link};
use super::references::{References, UNLISTED};

/// These enclose a citation's index while the markup is read. They are punctuation, so emphasis
/// closes before them as it did before the bracket.
const OPEN: char = '\u{2E04}';
const CLOSE: char = '\u{2E05}';
const RAISED_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

pub(super) struct Passage {
    pub(super) text: String,
    /// Each with the offset of the end of the words that it follows.
    pub(super) citations: Vec<(usize, Vec<String>)>,
}

impl Passage {
    pub(super) fn of(markdown: &str, references: &References) -> Self {
        let mut cited = Vec::new();
        let mut hold = |urls| {
            cited.push(urls);
            format!("{OPEN}{}{CLOSE}", cited.len() - 1)
        };
        let markdown = markdown
            .replace([OPEN, CLOSE], "")
            .replace("]<sup>,</sup>", "]")
            .replace("<sup>,</sup>[", "[");
        let linked = without_author_years(
            &without_links(&markdown, references, &mut hold),
            references,
            &mut hold,
        );
        // CommonMark leaves bold unread between Chinese punctuation and a letter.
        let marked = plain(&without_marks(&linked, references, &mut hold)).replace("**", "");
        // Brackets and commas that held only citations go with them.
        let groups = pattern!(
            r"[(（\[]\s*(?:(?i:sources?|see|see also|via|来源)[:：]?\s*)?(?:⸄\d+⸅[\s,;，、]*)+[)）\]]|(?:(?:Sources?|来源)[:：]\s*)?⸄\d+⸅(?:[ ,;，、]*⸄\d+⸅)*"
        );
        let (mut text, mut citations, mut at) = (String::new(), Vec::new(), 0);
        for group in groups.find_iter(&marked) {
            text.push_str(&marked[at..group.start()]);
            at = group.end();
            let end = text.trim_end().len();
            if !marked[at..].starts_with(char::is_alphanumeric) {
                text.truncate(end);
            } else if text.ends_with(['.', ',']) {
                text.push(' ');
            }
            if text.ends_with('.') && marked[at..].starts_with('.') {
                at += 1;
            }
            let indexes = pattern!(r"\d+").find_iter(group.as_str());
            let urls = indexes.filter_map(|it| cited.get(it.as_str().parse::<usize>().ok()?));
            citations.push((end, urls.flatten().cloned().collect()));
        }
        text.push_str(&marked[at..]);
        Self { text, citations }
    }
}

/// Inline Markdown as it reads.
pub(super) fn plain(markdown: &str) -> String {
    // A leading mark keeps each line from being read as a list, a heading or a block of HTML.
    const GUARD: &str = "\u{2E06}";
    let guarded = format!("{GUARD}{}", markdown.replace('\n', &format!("\n{GUARD}")));
    let mut text = String::new();
    for event in Parser::new_ext(&guarded, Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Text(words) | Event::Code(words) => text.push_str(&words),
            Event::SoftBreak | Event::HardBreak => text.push('\n'),
            Event::InlineHtml(tag) if tag.starts_with("<br") => text.push(' '),
            Event::InlineHtml(tag) if &*tag == "<sup>" => text.push('^'),
            _ => {}
        }
    }
    text.replace(GUARD, "")
}

fn without_links(
    markdown: &str,
    references: &References,
    hold: &mut impl FnMut(Vec<String>) -> String,
) -> String {
    let (mut text, mut at, mut follows_citation) = (String::new(), 0, false);
    for link in links::find(markdown) {
        let between = &markdown[at..link.span.start];
        text.push_str(between);
        follows_citation &= between.chars().all(|c| " ,;".contains(c));
        at = link.span.end;
        let number = pattern!(r"^(?:<sup>|[\s\\\[(^【])*(\d{1,3})(?:</sup>|[\s\\\])】])*$");
        let number = number.captures(link.label);
        follows_citation = number.is_some()
            || is_citation(
                &link,
                &markdown[..link.span.start],
                &markdown[at..],
                follows_citation,
            );
        if !follows_citation && !link.is_image {
            text.push_str(link.label);
        }
        let listed = || references.get(&number?[1]);
        if let Some(urls) = link.url.map(|url| vec![url]).or_else(listed) {
            text.push_str(&hold(urls));
        }
    }
    text + &markdown[at..]
}

/// Whether a link's text only names its source, and so is no part of the sentence.
fn is_citation(link: &Link, before: &str, after: &str, follows_citation: bool) -> bool {
    let (before, after) = (before.trim_end(), after.trim_start_matches(' '));
    let is_name = pattern!(r"(?i)^\s*(|https?://.*|sources?|link|ref|来源)\s*$");
    let is_host = pattern!(r"^[a-z\d-]+(\.[a-z\d-]+)+$").is_match(link.label);
    let closes = after.is_empty() || after.starts_with([')', '）', '[', '\n']);
    let is_listed = after.starts_with([',', ';']) && after[1..].trim_start().starts_with('[');
    let stands_apart = follows_citation
        || before.ends_with(['(', '（', '.', '。', '!', '?'])
        || before.ends_with("Source:")
        || before.is_empty() && !link.label.ends_with(['.', '。']);
    is_name.is_match(link.label)
        || (closes || is_listed) && stands_apart
        || is_host && (closes || after.starts_with('.'))
}

fn without_marks(
    markdown: &str,
    references: &References,
    hold: &mut impl FnMut(Vec<String>) -> String,
) -> String {
    let marks = pattern!(
        r"(?x) `[^`\n]+`
        | (?:<sup>)? \\?[\[【［] (?<list>\^?[0-9][0-9\s,，;、^–—-]*) (?:†[^\[\]【】]*)? \\?[\]】］] (?:</sup>)?
        | \[\^ (?<note>[^\]\s]+) \]
        | \[ (?<words>[^\[\]]+) \] (?:\[ (?<label>[^\[\]0-9^][^\[\]]*)? \])?
        | <sup> (?<held>(?:⸄\d+⸅[\s,]*)+) </sup>
        | <sup> (?<raised>[0-9][0-9\s,–-]*) </sup>
        | \^ (?<carets>[0-9][0-9,–-]*) \^
        | (?<small>[⁰¹²³⁴-⁹]+(?:[,˒⁻][⁰¹²³⁴-⁹]+)*)"
    );
    let replaced = marks.replace_all(markdown, |found: &Captures| {
        let part = |name| found.name(name).map(|it| it.as_str());
        let before = &markdown[..found.get(0).map_or(0, |it| it.start())];
        let mut kept = "";
        let urls = if let Some(list) = part("list") {
            references.numbered(list, false)
        } else if let Some(note) = part("note") {
            Some(
                references
                    .get(note)
                    .unwrap_or_else(|| vec![format!("{UNLISTED}[^{note}]")]),
            )
        } else if let Some(words) = part("words") {
            kept = words;
            references.get(part("label").unwrap_or(words))
        } else if let Some(held) = part("held") {
            return held.to_owned();
        } else {
            let raised = part("raised").or(part("carets")).or(part("small"));
            raised
                .filter(|_| !takes_power(before))
                .and_then(|list| references.numbered(&lowered(list), true))
        };
        urls.map_or_else(|| found[0].to_owned(), |urls| kept.to_owned() + &hold(urls))
    });
    replaced.into_owned()
}

/// Whether raised digits after this are a power, as in 10⁶ or km². After a year they are not.
pub(super) fn takes_power(before: &str) -> bool {
    let word = before.chars().rev().take(4);
    let word = word.take_while(|c| c.is_ascii_alphanumeric() || *c == '⁻');
    (1..=2).contains(&word.count())
}

fn lowered(list: &str) -> String {
    let lower = |c| match (c, RAISED_DIGITS.chars().zip('0'..='9').find(|it| it.0 == c)) {
        (_, Some((_, digit))) => digit,
        ('⁻', _) => '-',
        ('˒', _) => ',',
        _ => c,
    };
    list.chars().map(lower).collect()
}
