//! Cuts a report into the blocks of its body and its references.
//!
//! It goes by lines, since reference lists are seldom the Markdown that they look like.

use super::author_year::is_author_year;
use super::links;
use super::references::References;

/// Each holds inline Markdown.
pub(super) enum Block {
    Heading(String),
    Prose(String),
    /// One entry of a list.
    Item(String),
    Row(Vec<Cell>),
}

pub(super) struct Cell {
    /// Empty if it has none.
    pub(super) header: String,
    pub(super) source: String,
}

/// The level of a heading that is only a bold or bare line.
const UNMARKED: usize = 7;

pub(super) fn split(text: &str) -> (Vec<Block>, References) {
    let hidden = pattern!(r"(?s)\A---\n[\w-]+:.*?\n---\n|<!--.*?-->");
    let text = hidden.replace_all(text, "");
    let lines = outside_code(&text);
    let closing_list = closing_list(&lines);
    let mut writer = Writer::default();
    for (at, line) in lines.iter().enumerate() {
        if closing_list == Some(at) && writer.references.is_empty() {
            writer.list_level = Some(UNMARKED);
        }
        writer.line(line, lines.get(at + 1).unwrap_or(&""));
    }
    (writer.blocks, writer.references)
}

fn outside_code(text: &str) -> Vec<&str> {
    let mut fence = None;
    let lines = text.lines().map(|line| {
        let line = line.trim_start_matches(['>', ' ', '\t']).trim();
        let mark = pattern!(r"^(```+|~~~+)[^`]*$").captures(line);
        match (fence, mark.and_then(|it| it.get(1))) {
            (None, None) => return line,
            (None, Some(mark)) => fence = Some(mark.as_str()),
            (Some(open), Some(_)) if line.starts_with(open) => fence = None,
            _ => {}
        }
        ""
    });
    lines.collect()
}

/// Where a numbered list of addresses starts that ends a report with `[1]` marks, whatever its
/// heading says.
fn closing_list(lines: &[&str]) -> Option<usize> {
    let written = lines.iter().enumerate().filter(|(_, it)| !it.is_empty());
    let (start, _) = written
        .rev()
        .take_while(|(_, line)| list_number(line).is_some() && line.contains("://"))
        .last()?;
    let is_marked = |line: &&str| pattern!(r"[\[【]\d+\\?[\]】,]([^(]|$)|<sup>|¹").is_match(line);
    lines[..start].iter().any(is_marked).then_some(start)
}

#[derive(Default)]
struct Writer<'a> {
    blocks: Vec<Block>,
    references: References,
    /// The level of the heading over the reference list that is being read.
    list_level: Option<usize>,
    /// The headers of the table that is being read.
    headers: Vec<&'a str>,
    open: Open,
}

/// What the next line may continue.
#[derive(Default, PartialEq)]
enum Open {
    #[default]
    Nothing,
    Prose,
    Reference,
}

impl<'a> Writer<'a> {
    fn line(&mut self, line: &'a str, next: &str) {
        let open = std::mem::take(&mut self.open);
        if !line.contains('|') {
            self.headers.clear();
        }
        if is_rule(line) {
            return;
        }
        let item = pattern!(r"^(?:[-*+•]\s+(?:\[[ xX]\]\s+)?|\d{1,3}\\?[.)]\s+)").find(line);
        let text = &line[item.map_or(0, |it| it.end())..];
        let is_listing = self.list_level.is_some();
        let is_underlined = item.is_none() && pattern!(r"^(={3,}|-{3,})$").is_match(next);
        let level = heading_level(line).or_else(|| {
            let is_title = is_underlined && open == Open::Nothing && !line.ends_with(['.', ']']);
            (is_title && !line.contains("://")).then_some(2)
        });
        if let Some(level) = level {
            let outer = self.list_level.filter(|&outer| outer < level);
            self.list_level = outer.or(names_references(line).then_some(level));
            self.blocks.push(Block::Heading(line.to_owned()));
        } else if let Some((label, rest)) = self.entry(line, text) {
            self.references.push(Some(label), rest);
            self.open = Open::Reference;
        } else if item.is_none() && open == Open::Reference && !is_author_year(line)
            || is_listing && self.references.awaits_address() && line.contains("://")
        {
            self.references.extend_last(line);
            self.open = Open::Reference;
        } else if is_listing && (item.is_some() || line.contains("://") || is_author_year(line)) {
            self.references.push(None, text);
        } else if line.contains('|') && next.contains('|') && is_rule(next) && !next.is_empty() {
            self.headers = cells(line);
            self.blocks.push(Block::Heading(line.to_owned()));
        } else if line.starts_with('|') || !self.headers.is_empty() {
            self.blocks.push(Block::Row(self.row(line)));
        } else {
            match self.blocks.last_mut() {
                Some(Block::Prose(prose) | Block::Item(prose))
                    if open == Open::Prose && item.is_none() =>
                {
                    prose.extend(["\n", text]);
                }
                _ if is_bold(text) && !text.contains("://") => {
                    return self.blocks.push(Block::Heading(text.to_owned()));
                }
                _ if item.is_some() => self.blocks.push(Block::Item(text.to_owned())),
                _ => self.blocks.push(Block::Prose(text.to_owned())),
            }
            self.open = Open::Prose;
        }
    }

    /// The label and text of a line that starts a reference. `text` lacks its list marker.
    fn entry(&self, line: &'a str, text: &'a str) -> Option<(&'a str, &'a str)> {
        let is_listing = self.list_level.is_some();
        let defined = pattern!(r"^\[\^([^\]\s]+)\]:|^\[([^\]]+)\]:\s*<?https?://").captures(text);
        let linked = || pattern!(r"^\[(\d+)\\?\.\s.*\]\(.*\)$").captures(text);
        let bracketed = || {
            let found = pattern!(r"^\**\\?[\[【［]\^?(\d+)\\?[\]】］]").captures(text);
            // Outside a list, "[1](url) found that…" opens a sentence.
            let has_address =
                || pattern!(r"^[^(].*(https?://|corpus:)").is_match(text_after_mark(text));
            found.filter(|_| is_listing || has_address())
        };
        match defined.or_else(linked).or_else(bracketed) {
            Some(found) => Some((found.iter().skip(1).flatten().next()?.as_str(), text)),
            None => Some((list_number(line).filter(|_| is_listing)?, text)),
        }
    }

    fn row(&self, line: &str) -> Vec<Cell> {
        let cell = |(at, source): (usize, &str)| {
            let header = self
                .headers
                .get(at)
                .filter(|header| header.len() <= LONGEST_HEADER);
            Cell {
                header: header.copied().unwrap_or_default().to_owned(),
                source: source.to_owned(),
            }
        };
        cells(line).into_iter().enumerate().map(cell).collect()
    }
}

/// A longer header is not repeated in each row.
const LONGEST_HEADER: usize = 120;

fn text_after_mark(text: &str) -> &str {
    text.split_once([']', '】', '］']).map_or("", |(_, it)| it)
}

fn list_number(line: &str) -> Option<&str> {
    let found = pattern!(r"^\(?(\d{1,4})(?:\\?[.)]\s|[、．]|\.?\s*https?:)").captures(line)?;
    Some(found.get(1)?.as_str())
}

/// Whether a line is blank, a rule or a table's divider.
fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=*_|: ".contains(c))
}

fn is_bold(line: &str) -> bool {
    pattern!(r"^\*\*[^*]*[^*.。!\]]\*\*[:：]?$").is_match(line)
}

fn heading_level(line: &str) -> Option<usize> {
    match pattern!(r"^#{1,6}\s").find(line) {
        Some(marks) => Some(line[..marks.end()].trim_end().len()),
        None => (is_bold(line) || names_references(line)).then_some(UNMARKED),
    }
}

fn names_references(line: &str) -> bool {
    pattern!(
        r"(?i)^[#*_\s]*(?:[\d.]+\s+|[一二三四五六七八九十]+、)?(?:(?:key|main|selected|cited|list of|notes and|sources and|主要)\s*)?(?:references?(?: list)?|sources|citations|bibliography|(?:works|literature|sources) (?:cited|consulted)|(?:foot|end)notes|further reading|quellen(?:verzeichnis)?|literatur(?:verzeichnis)?|einzelnachweise|références|bibliographie|referencias|referências|fuentes|fontes|fonti|bibliograf[ií]a|bronnen|источники|(?:список )?литератур[аы]|参考(?:文献|资料|資料|来源|链接)?|參考(?:文獻|資料)|(?:资料|信息|引用)?来源|出典|참고 ?(?:문헌|자료)|출처)(?: (?:and|&) (?:notes|references|sources|links|further reading))?[*_:：\s]*$"
    )
    .is_match(line)
}

/// A bar in a link's text parts no cells.
fn cells(line: &str) -> Vec<&str> {
    let line = line.strip_prefix('|').unwrap_or(line);
    let links = links::find(line);
    let (mut cells, mut start) = (Vec::new(), 0);
    for (at, _) in line.match_indices('|') {
        let link = links.get(links.partition_point(|link| link.span.end <= at));
        if !line[..at].ends_with('\\') && !link.is_some_and(|link| link.span.contains(&at)) {
            cells.push(line[start..at].trim());
            start = at + 1;
        }
    }
    cells.push(line[start..].trim());
    cells
}
