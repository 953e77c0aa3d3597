//! Cuts a row into cells, and tells what each one holds.

use crate::pdf::page::{Gap, Row, Span};
use crate::table::is_figure;

/// A gap of this many ems is more than the space between two words.
const WIDE_GAP: f64 = 0.4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Amount,
    /// A year, a quarter or a date.
    Period,
    /// A dash or the like, in the place of an amount.
    Nil,
    Words,
}

pub(super) fn content(text: &str) -> Content {
    let text = text.trim();
    let period = pattern!(
        r"(?:^|[^0-9.,$€£¥(+−-]|[a-z][.,-])(?:19|20)[0-9]{2}(?:$|[^0-9.,%)])|^(?:[QH][1-4]|[1-4][QH]|FY)[ '’]?[0-9]{0,2}$|^[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}$"
    );
    let money = pattern!(r"^\(?[A-Z]{0,3}\p{Sc}[ (]*[0-9][0-9.,]*\)? ?\p{L}*$");
    let nil = pattern!(r"^\p{Sc}? ?(?:[-–—−*.]+|(?i:n[/.]?[am]\.?|nil)) ?%?$");
    if nil.is_match(text) {
        Content::Nil
    } else if text.len() < 50 && period.is_match(text) {
        Content::Period
    } else if is_figure(text) && !pattern!(r"^[0-9]{1,2} ?[-–] ?[0-9]{1,2}$").is_match(text)
        || money.is_match(text)
    {
        Content::Amount
    } else {
        Content::Words
    }
}

/// A row as cells.
pub(super) struct Line<'a> {
    pub(super) row: &'a Row,
    /// From left to right. A row of dots or dashes has none.
    pub(super) cells: Vec<Cell>,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub(super) span: Span,
    pub(super) content: Content,
}

impl Cell {
    pub(super) fn new(mut span: Span) -> Self {
        span.text.truncate(span.text.trim_end().len());
        Self {
            content: content(&span.text),
            span,
        }
    }

    pub(super) fn is_figure(&self) -> bool {
        matches!(self.content, Content::Amount | Content::Nil)
    }
}

impl<'a> Line<'a> {
    pub(super) fn new(row: &'a Row) -> Self {
        let parts = row
            .spans
            .iter()
            .flat_map(|span| span.split(|gap| parts_figures(span, gap)));
        let parts = parts.flat_map(without_leaders).collect();
        let cells = with_signs(parts, row).into_iter().map(Cell::new).collect();
        Self { row, cells }
    }

    pub(super) fn is_bold(&self) -> bool {
        self.cells.iter().all(|cell| cell.span.bold)
    }

    /// Whether it is a bullet or a note's number with its text.
    pub(super) fn is_list_item(&self) -> bool {
        let marker = pattern!(
            r"^(?:\(?(?:[0-9]{1,3}|[a-zA-Z]|[ivx]+)[.)]|\[[0-9]+\]|[⁰¹²³⁴-⁹]+|[^\p{L}\p{N}]{1,3}|o)$"
        );
        matches!(&self.cells[..], [mark, text] if marker.is_match(&mark.span.text) && !text.is_figure())
    }
}

/// Whether the gap is more than a space, which in a typewriter's font is as wide as a letter.
pub(in crate::pdf) fn is_wide(span: &Span, gap: &Gap) -> bool {
    let (width, letter) = (
        gap.right - gap.left,
        span.width() / span.text.trim_end().chars().count() as f64,
    );
    width > WIDE_GAP * span.size && (width - letter).abs() > 0.02 * span.size
}

fn is_currency(text: &str) -> bool {
    pattern!(r"^[A-Z]{0,2}\p{Sc} ?\(?$").is_match(text.trim())
}

/// Whether two figures of a tight table stand on either side of the gap.
fn parts_figures(span: &Span, gap: &Gap) -> bool {
    let Some((before, after)) = span.text.split_at_checked(gap.byte) else {
        return false;
    };
    let is_wordless = |text: &str| !text.contains(char::is_alphabetic);
    if !is_wordless(after) {
        return false;
    }
    let starts_amount = after.starts_with(['$', '£', '¥'])
        && is_wordless(before)
        && before
            .trim_end()
            .ends_with(|c: char| c.is_numeric() || ")%—".contains(c));
    starts_amount || is_wide(span, gap) && !after.starts_with(". ")
}

/// Takes away the dots that lead the eye to a figure, and rules that are typed as dashes.
fn without_leaders(span: Span) -> Vec<Span> {
    let leader = pattern!(r" ?(?:(?:[.·…] ?){4,}|(?:\. ?){2,}$|^[-=_]{4,} ?$)");
    let Some(found) = leader.find(&span.text) else {
        return vec![span];
    };
    // Dots leave no gap to measure from.
    let width = |text: &str| (text.chars().count() as f64 * 0.45 * span.size).min(span.width());
    let (before, after) = (&span.text[..found.start()], &span.text[found.end()..]);
    let parts = [
        (before, span.left, span.left + width(before)),
        (after, span.right - width(after), span.right),
    ];
    let parts = parts
        .into_iter()
        .filter(|(text, ..)| !text.trim().is_empty());
    let part = |(text, left, right): (&str, _, _)| Span {
        text: text.to_owned(),
        left,
        right,
        gaps: Vec::new(),
        ..span
    };
    parts.map(part).collect()
}

/// Joins a figure to the signs that are set apart from it: `$`, `)`, `%` and a note's mark.
fn with_signs(parts: Vec<Span>, row: &Row) -> Vec<Span> {
    let currency_follows = parts
        .last()
        .is_some_and(|last| is_currency(&last.text) && !last.text.contains('$'));
    let is_number = |span: &Span| content(&span.text) != Content::Words;
    let mut cells: Vec<Span> = Vec::new();
    for part in parts {
        let text = part.text.trim();
        let Some(last) = cells.last_mut() else {
            cells.push(part);
            continue;
        };
        let is_near = part.left - last.right < 2.0 * row.size;
        let is_mark = text.len() < 10
            && part.size < 0.85 * last.size
            && last.baseline - part.baseline > 0.15 * row.size;
        let closes = pattern!(r"^(?:[)% ]+|pts?\.?|bps|x)$").is_match(text)
            || currency_follows && is_currency(text);
        if !currency_follows
            && (is_currency(&last.text) || last.text.trim() == "(")
            && is_number(&part)
        {
            *last = Span {
                text: [last.text.trim(), text].concat(),
                left: last.left,
                gaps: Vec::new(),
                ..part
            };
        } else if is_near
            && (is_mark || closes && content(&last.text) != Content::Period && is_number(last))
        {
            last.text = [last.text.trim_end(), text].join(" ");
            last.right = part.right;
        } else {
            cells.push(part);
        }
    }
    for cell in cells
        .iter_mut()
        .filter(|cell| cell.text.trim_end().contains(' ') && is_number(cell))
    {
        cell.text = tightened(&cell.text);
    }
    cells
}

/// A figure without the spaces that line up its signs: "$ (12 )" gives "$(12)".
fn tightened(figure: &str) -> String {
    pattern!(r"([$£¥(]) +|^(€) +| +([)%])")
        .replace_all(figure, "$1$2$3")
        .into_owned()
}
