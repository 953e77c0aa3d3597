//! Tells headings from paragraphs by their type, and gives each a level.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::labels::{Division, division, is_caption};
use super::page::Page;
use super::paragraphs::{Line, Paragraph};
use crate::prose::weight;

const MOST_LINES: usize = 3;
const MOST_LETTERS: usize = 160;
/// With more text than this on a page, a type is that of its body.
const BODY_BYTES: usize = 400;
const DEEPEST: usize = 6;

/// How much a heading stands out. The earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Prominence {
    division: Option<Division>,
    /// In points, and no less than the body's.
    size: i64,
    /// How many numbers it has, as 2 for "4.1".
    depth: Option<Reverse<usize>>,
    is_bold: bool,
    is_centred: bool,
    is_capitals: bool,
    is_upright: bool,
    /// A heading that returns in section after section, as "Results" may, is under theirs.
    is_rare: bool,
}

/// A heading whose section has not ended.
struct Open {
    prominence: Prominence,
    size: f64,
}

pub(super) struct Outline<'a> {
    pages: &'a [Page],
    body_size: f64,
    /// The size of the body on each page, since a file may bind several documents.
    page_sizes: Vec<f64>,
    is_body_bold: bool,
    /// From the outermost.
    open: Vec<Open>,
    follows_heading: bool,
    /// How often each bold or italic line stands alone.
    repeats: HashMap<String, usize>,
    /// The page of the last paragraph that was no heading.
    page: usize,
}

impl<'a> Outline<'a> {
    pub(super) fn new(pages: &'a [Page], paragraphs: &[Paragraph]) -> Self {
        let lines = Vec::from_iter(paragraphs.iter().flat_map(|paragraph| &paragraph.lines));
        let (body_size, is_bold, _) = commonest_type(&lines);
        let mut page_sizes = vec![body_size; pages.len()];
        for lines in lines.chunk_by(|a, b| a.page == b.page) {
            let (size, is_bold, amount) = commonest_type(lines);
            if !is_bold && amount > BODY_BYTES {
                page_sizes[lines[0].page] = size.max(body_size);
            }
        }
        let mut repeats = HashMap::new();
        for paragraph in paragraphs {
            if let [Line { span, .. }] = &paragraph.lines[..]
                && (span.bold || span.italic)
            {
                *repeats.entry(span.text.trim_end().to_owned()).or_default() += 1;
            }
        }
        // Where there are only tables and their titles, the commonest type is not a body's.
        let has_bold_prose = lines
            .iter()
            .any(|line| line.ends_sentence() && line.span.bold);
        Self {
            pages,
            body_size,
            page_sizes,
            is_body_bold: is_bold && has_bold_prose,
            open: Vec::new(),
            follows_heading: false,
            repeats,
            page: 0,
        }
    }

    /// The level of the next paragraph, if it is a heading.
    pub(super) fn level(&mut self, paragraph: &Paragraph, text: &str) -> Option<u8> {
        let (prominence, size) = (
            self.prominence(paragraph, text),
            paragraph.first().span.size,
        );
        let follows_heading = std::mem::replace(&mut self.follows_heading, prominence.is_some());
        let is_page_top = self.page < paragraph.first().page;
        if prominence.is_none() {
            self.page = paragraph.last().page;
        }
        let prominence = prominence?;
        // A statement is no part of the auditor's report before it, whatever type that is titled in.
        let is_statement = is_page_top
            && pattern!(r"(?i)\bbalance shee|\bstatements? of |^notes to ").is_match(text);
        // A heading straight under one of its kind does not end that one's section.
        let is_subtitle =
            follows_heading && prominence.division.is_none() && prominence.depth.is_none();
        let is_ended = |open: &mut Open| match open.prominence.division {
            None if is_statement && (!follows_heading || open.prominence != prominence) => true,
            Some(Division::Note) if size > 1.25 * open.size => true,
            _ => open.prominence < prominence || open.prominence == prominence && !is_subtitle,
        };
        while self.open.pop_if(is_ended).is_some() {}
        self.open.truncate(DEEPEST - 1);
        self.open.push(Open { prominence, size });
        u8::try_from(self.open.len()).ok()
    }

    pub(super) fn pass_table(&mut self) {
        self.follows_heading = false;
    }

    fn prominence(&self, paragraph: &Paragraph, text: &str) -> Option<Prominence> {
        let (first, lines) = (paragraph.first(), &paragraph.lines);
        let (span, letters) = (&first.span, weight(text));
        if lines.len() > MOST_LINES
            || letters > MOST_LETTERS
            || first.is_bulleted()
            || text.chars().filter(|c| c.is_alphabetic()).count() < 2
            || span.size < 0.78 * self.body_size
        {
            return None;
        }
        let division = division(text);
        let number = pattern!(r"^[0-9]{1,2}(?:\.[0-9]{1,2})*\.? +\p{L}").find(text);
        let depth = number.map(|number| {
            Reverse(
                number
                    .as_str()
                    .split('.')
                    .filter(|part| part.starts_with(char::is_numeric))
                    .count(),
            )
        });
        let is_bold = !self.is_body_bold && lines.iter().all(|line| line.span.bold);
        let is_italic = lines.iter().all(|line| line.span.italic);
        let is_capitals =
            letters > 4 && text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
        let is_large = span.size > 1.12 * self.page_sizes[first.page];
        let is_short = lines.len() == 1 && letters < 80;
        let stands_out = is_large
            || is_bold
            || is_short
                && span.size > 0.94 * self.body_size
                && (is_italic || is_capitals || self.is_underlined(paragraph));
        let is_sentence =
            text.ends_with([',', ';']) || text.ends_with(['.', '。']) && (letters > 50 || !is_bold);
        let is_aside =
            pattern!(r"(?i)^[(\[*/]|\(continued\)|^.{0,20}\bin (?:thousands|millions|billions)\b")
                .is_match(text)
                || text.starts_with(char::is_lowercase) && !is_large && !is_bold
                || is_caption(text);
        let is_heading = match division {
            Some(Division::Note) => stands_out,
            Some(_) => stands_out || is_short && !is_sentence && !first.is_tabular,
            None => stands_out && !is_sentence && (!first.is_tabular || depth.is_some()),
        };
        (is_heading && !is_aside).then(|| Prominence {
            division,
            size: if division.is_some() {
                0
            } else {
                span.size.max(self.body_size).round() as i64
            },
            depth,
            is_bold: is_bold || division.is_some(),
            is_centred: division.is_none() && self.is_centred(paragraph),
            is_capitals: is_capitals && division.is_none() && depth.is_none(),
            is_upright: !is_italic || division.is_some(),
            is_rare: division.is_some()
                || depth.is_some()
                || self
                    .repeats
                    .get(span.text.trim_end())
                    .is_none_or(|&count| count < 3),
        })
    }

    fn is_underlined(&self, paragraph: &Paragraph) -> bool {
        let (span, page) = (&paragraph.first().span, &self.pages[paragraph.first().page]);
        let rules = page
            .ruling
            .level
            .between(span.baseline, span.baseline + 0.3 * span.size);
        rules
            .iter()
            .any(|rule| (rule.start - span.left).abs() + (rule.end - span.right).abs() < span.size)
    }

    fn is_centred(&self, paragraph: &Paragraph) -> bool {
        let width = self.pages[paragraph.first().page].width;
        let mut spans = paragraph.lines.iter().map(|line| &line.span);
        spans.all(|span| (span.middle() - width / 2.0).abs() < 1.5 * span.size)
            && paragraph.last().span.left > 0.18 * width
    }
}

/// The size in which most of the text is set, whether that is bold, and how many bytes it has.
fn commonest_type(lines: &[&Line]) -> (f64, bool, usize) {
    let mut amounts = BTreeMap::<_, usize>::new();
    for line in lines {
        *amounts
            .entry((line.size_class(), line.span.bold))
            .or_default() += line.span.text.len();
    }
    let commonest = amounts.into_iter().max_by_key(|&(_, amount)| amount);
    let ((half_points, is_bold), amount) = commonest.unwrap_or_default();
    (half_points as f64 / 2.0, is_bold, amount)
}
