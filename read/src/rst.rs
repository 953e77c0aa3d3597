//! Reduces reStructuredText to the prose that a reader would quote.

mod inline;
mod tables;

use std::collections::HashMap;
use std::mem;
use std::sync::LazyLock;

use admiralty_core::Document;
use chrono::NaiveDate;
use regex::Regex;
use unicode_width::UnicodeWidthStr;

use crate::pattern;
use crate::plain::{rank, rule};
use crate::prose::{Kind, Prose, unwrapped};
use crate::room::Room;
use crate::table::Cell;
use inline::Substitutions;
use tables::is_border;

/// Text that is indented more often than this is read as one paragraph.
const MOST_DEPTH: usize = 32;
/// Directives that hold code, or instructions to the program that sets the text.
const NOT_PROSE: &str = "autosummary code code-block contents currentmodule default-role doctest graphviz highlight image \
    include index literalinclude meta module parsed-literal productionlist raw role sectnum sourcecode tabularcolumns \
    testcode testoutput testsetup toctree";

static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:[-*+•]|(\(?(?:[0-9]{1,3}|#|[a-zA-Z]|[ivx]+|[IVX]+)[.)]))(?: +|$)")
});
static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^:([^:`]+):(?: +|$)"));
/// As at the top of an email or a Python Enhancement Proposal.
static HEADER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([A-Za-z][\w-]*):(?: +|$)"));
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\.\. +([\w:.+-]+?) ?::(?: +|$)"));
static NOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\.\. +\[[^\]]+\](?: +|$)"));

pub(crate) fn read(source: &str, room: &Room) -> Document {
    let source = source.replace('\t', "        ");
    let lines = Vec::from_iter(source.trim_start_matches('\n').lines().map(str::trim_end));
    let mut writer = Writer {
        room,
        substitutions: Substitutions::of(&source),
        prose: Prose::default(),
        underlines: Vec::new(),
        fields: HashMap::new(),
        caption: None,
        depth: 0,
    };
    let top = Vec::from_iter(lines.iter().take_while(|line| !line.is_empty()));
    let has_headers = top.len() > 1
        && top
            .iter()
            .all(|line| line.starts_with(' ') || HEADER.is_match(line));
    let mut rest = &lines[..];
    while let Some(found) = rest
        .first()
        .and_then(|line| HEADER.captures(line))
        .filter(|_| has_headers)
    {
        rest = &rest[writer.field(&found[1], found[0].len(), rest)..];
    }
    writer.blocks(rest);

    let mut field = |names: &[&str]| names.iter().find_map(|name| writer.fields.remove(*name));
    let (title, author, date) = (
        field(&["title"]),
        field(&["author", "authors"]),
        field(&["date", "created"]),
    );
    let mut document = writer.prose.into_titled();
    document.title = title.or(document.title);
    document.author = author;
    document.published = date.and_then(|date| {
        let dashed = NaiveDate::parse_from_str(&date, "%d-%b-%Y");
        dashed.map_or(date, |day| day.to_string()).parse().ok()
    });
    document
}

struct Writer<'a> {
    room: &'a Room,
    substitutions: Substitutions,
    prose: Prose,
    /// The marks that underline headings, and whether each is drawn above too.
    underlines: Vec<(char, bool)>,
    /// The fields that stand before the first sentence.
    fields: HashMap<String, String>,
    /// For the next table.
    caption: Option<String>,
    depth: usize,
}

impl Writer<'_> {
    fn blocks(&mut self, mut lines: &[&str]) {
        if self.depth == MOST_DEPTH {
            return self.push(Kind::Paragraph, &lines.join("\n"));
        }
        self.depth += 1;
        let mut count = 0;
        while !lines.is_empty() {
            lines = &lines[self.block(lines, &mut count)..];
        }
        self.depth -= 1;
    }

    /// Writes the block that `lines` start with, and says how many it took. `count` is the number
    /// of the item before it.
    fn block(&mut self, lines: &[&str], count: &mut u32) -> usize {
        let first = lines[0];
        let unbroken = || lines.iter().take_while(|line| !line.is_empty()).count();
        if first.is_empty() {
            return 1;
        }
        if let Some(taken) = self.heading(lines).or_else(|| self.item(lines, count)) {
            return taken;
        }
        *count = 0;
        if first.starts_with(' ') {
            let quoted = indented(lines);
            self.blocks(&quoted);
            quoted.len()
        } else if first == ".." || first.starts_with(".. ") || first.starts_with("__ ") {
            self.explicit(lines)
        } else if first.starts_with("+-") && first.ends_with('+') {
            self.drawn_table(tables::grid(&lines[..unbroken()]));
            unbroken()
        } else if is_border(first, '=') && first.contains(' ') {
            let is_last = |&at: &usize| {
                is_border(lines[at], '=') && lines.get(at + 1).is_none_or(|it| it.is_empty())
            };
            let end = (1..lines.len())
                .find(is_last)
                .map_or(lines.len(), |at| at + 1);
            self.drawn_table(tables::simple(&lines[..end]));
            end
        } else if let Some(found) = FIELD.captures(first) {
            self.field(&found[1], found[0].len(), lines)
        } else if first.starts_with(">>>") {
            unbroken()
        } else if first == "|" || first.starts_with("| ") {
            let line = hanging(lines, 1);
            self.push(Kind::Paragraph, &line.join("\n"));
            line.len()
        } else if rule(first).is_some() {
            1
        } else {
            self.paragraph(lines)
        }
    }

    fn heading(&mut self, lines: &[&str]) -> Option<usize> {
        let mark = |line: &str, title: &str| {
            let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
            let is_long = line.len() >= title.trim().width().min(4);
            (is_long && !title.is_empty() && line.chars().all(|c| c == mark)).then_some(mark)
        };
        let (title, underline) = match *lines {
            [over, title, under, ..] if over == under && mark(over, title).is_some() => {
                (title, (mark(over, title)?, true))
            }
            [title, under, ..] if !title.starts_with(' ') => (title, (mark(under, title)?, false)),
            _ => return None,
        };
        let level = rank(&mut self.underlines, underline);
        self.push(Kind::Heading(level), title);
        Some(2 + usize::from(underline.1))
    }

    fn item(&mut self, lines: &[&str], count: &mut u32) -> Option<usize> {
        let found = ITEM.captures(lines[0])?;
        // "A. Smith wrote" starts a paragraph if its next line is not indented.
        let stands_apart =
            |next: &&str| next.is_empty() || next.starts_with(' ') || ITEM.is_match(next);
        if found.get(1).is_some() && !lines.get(1).is_none_or(stands_apart) {
            return None;
        }
        let typed = found.get(1).map_or("", |it| it.as_str());
        *count = typed
            .trim_matches(['(', ')', '.'])
            .parse()
            .unwrap_or(count.saturating_add(1));
        let (body, first) = (hanging(lines, found[0].len()), self.prose.0.len());
        self.blocks(&body);
        if let Some(block) = self.prose.0.get_mut(first) {
            block.make_item(&typed.replace('#', &count.to_string()));
        }
        Some(body.len())
    }

    fn paragraph(&mut self, lines: &[&str]) -> usize {
        let end = lines
            .iter()
            .take_while(|it| !it.is_empty() && !it.starts_with(' '))
            .count();
        let text = lines[..end].join("\n");
        let Some(lead_in) = text.strip_suffix("::") else {
            self.push(Kind::Paragraph, &text);
            return end;
        };
        let colon = if lead_in.ends_with(|c: char| !c.is_whitespace()) {
            ":"
        } else {
            ""
        };
        self.push(Kind::Paragraph, &[lead_in, colon].concat());
        end + indented(&lines[end..]).len()
    }

    fn field(&mut self, name: &str, start: usize, lines: &[&str]) -> usize {
        /// A document's own fields come right after its title.
        const MOST_BLOCKS_ABOVE: usize = 20;
        let body = hanging(lines, start);
        let value = self.line(&body);
        if !value.is_empty() {
            self.prose
                .push(Kind::Paragraph, &format!("{name}: {value}"));
            if self.depth < 2 && self.prose.0.len() <= MOST_BLOCKS_ABOVE {
                self.fields.entry(name.to_lowercase()).or_insert(value);
            }
        }
        body.len()
    }

    /// A directive, a footnote, or a comment or link target, which shows nothing.
    fn explicit(&mut self, lines: &[&str]) -> usize {
        let directive = DIRECTIVE.captures(lines[0]);
        let note = NOTE.find(lines[0]).map(|it| it.end());
        let start = directive.as_ref().map(|it| it[0].len()).or(note);
        if lines[0] == ".." && lines.get(1).is_some_and(|it| it.is_empty()) {
            return 1;
        }
        let body = hanging(lines, start.unwrap_or(0));
        match directive {
            Some(found) => self.directive(&found[1].to_lowercase(), &body),
            None if note.is_some() => self.blocks(&body),
            None => {}
        }
        body.len()
    }

    fn directive(&mut self, name: &str, body: &[&str]) {
        let head = 1 + body[1..].iter().take_while(|it| !it.is_empty()).count();
        let (opening, content) = body.split_at(head);
        let (argument, options) =
            opening.split_at(opening.iter().take_while(|it| !FIELD.is_match(it)).count());
        let option = |key: &str| {
            options
                .iter()
                .find_map(|it| it.strip_prefix(key))
                .map(str::trim)
        };
        match name {
            _ if NOT_PROSE.split(' ').any(|it| it == name) => {}
            "table" | "list-table" | "csv-table" => {
                let caption = self.line(argument);
                self.prose.push(Kind::Paragraph, &caption);
                self.caption = Some(caption).filter(|it| !it.is_empty());
                let headers = option(":header-rows:")
                    .and_then(|it| it.parse().ok())
                    .unwrap_or(0);
                match name {
                    "list-table" => self.list_table(content, headers),
                    "csv-table" => self.csv_table(option(":header:"), content, headers),
                    _ => self.blocks(content),
                }
                self.caption = None;
            }
            "math" => self
                .prose
                .push(Kind::Paragraph, &[argument, content].concat().join("\n")),
            "figure" | "container" | "only" | "class" | "rst-class" => self.blocks(content),
            "versionadded" | "versionchanged" | "deprecated" => {
                let what = name.trim_start_matches("version");
                let said = format!(
                    "{}{} in version {}",
                    what[..1].to_uppercase(),
                    &what[1..],
                    argument[0]
                );
                self.push(Kind::Paragraph, &said);
                self.blocks(&[&argument[1..], content].concat());
            }
            _ => self.blocks(&[argument, content].concat()),
        }
    }

    fn list_table(&mut self, lines: &[&str], headers: usize) {
        let rows = items(lines).into_iter().enumerate().map(|(at, row)| {
            Vec::from_iter(
                items(&row)
                    .iter()
                    .map(|it| Cell::new(self.line(it), at < headers)),
            )
        });
        let rows = Vec::from_iter(rows);
        self.prose.push_table(self.caption.take(), &rows, self.room);
    }

    fn csv_table(&mut self, header: Option<&str>, lines: &[&str], headers: usize) {
        // The format allows a space before a quoted cell, and CSV readers do not.
        let text = Vec::from_iter(header.iter().chain(lines).copied())
            .join("\n")
            .replace(", \"", ",\"");
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let rows = reader
            .into_records()
            .flatten()
            .enumerate()
            .map(|(at, row)| {
                let is_header = at < headers + usize::from(header.is_some());
                Vec::from_iter(row.iter().map(|it| Cell::new(it.to_owned(), is_header)))
            });
        self.drawn_table(rows.collect());
    }

    fn drawn_table(&mut self, mut rows: Vec<Vec<Cell>>) {
        let caption = self.caption.take();
        for cell in rows.iter_mut().flatten() {
            cell.text = self.line(&Vec::from_iter(cell.text.trim().lines()));
        }
        self.prose.push_table(caption, &rows, self.room);
    }

    /// A field's or a cell's blocks on one line. A dash or "1." alone is no list there.
    fn line(&mut self, lines: &[&str]) -> String {
        if lines.iter().skip(1).all(|line| line.is_empty()) {
            return unwrapped(&self.substitutions.plain(lines.first().unwrap_or(&"")));
        }
        let outside = mem::take(&mut self.prose);
        self.blocks(lines);
        mem::replace(&mut self.prose, outside).line()
    }

    fn push(&mut self, kind: Kind, text: &str) {
        self.prose.push(kind, &self.substitutions.plain(text));
    }
}

/// The blank and indented lines at the start, without the indent that they share.
fn indented<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let inside = lines
        .iter()
        .take_while(|it| it.is_empty() || it.starts_with(' '));
    let indents = inside.clone().filter_map(|line| line.find(|c| c != ' '));
    let indent = indents.min().unwrap_or(0);
    inside
        .map(|line| line.get(indent..).unwrap_or_default())
        .collect()
}

/// The first line from the byte `start`, and the lines indented under it.
fn hanging<'a>(lines: &[&'a str], start: usize) -> Vec<&'a str> {
    [vec![&lines[0][start..]], indented(&lines[1..])].concat()
}

/// The bodies of a list's items.
fn items<'a>(lines: &[&'a str]) -> Vec<Vec<&'a str>> {
    let body = |at: usize| Some(hanging(&lines[at..], ITEM.find(lines[at])?.end()));
    (0..lines.len()).filter_map(body).collect()
}
