//! Cuts a row into cells, and tells what each one holds.

use crate::pdf::labels::starts_division;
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
        r"(?:^|[^0-9.,$€£¥(+−-]|[a-z][.,-])(?:19|20)[0-9]{2}(?:$|[^0-9.,%)])|^(?:[QH][1-4]|[1-4][QH]|FY)[ '’]?[0-9]{0,2}$|^[0-9]{1,2}(?:/[0-9]{1,2}/|\.[0-9]{1,2}\.(?:19|20))[0-9]{2}$|^(?:1st|2nd|3rd|4th)$"
    );
    let money = pattern!(r"^\(?[A-Z]{0,3}\p{Sc}[ (]*[0-9][0-9.,]*\)? ?\p{L}*$");
    let nil = pattern!(r"^\p{Sc}? ?(?:[-–—−*.]+|(?i:n[/.]?[am]\.?|nil)) ?%?$");
    // A span of years or of thousands names a column more often than it fills one.
    let heads_column =
        pattern!(r"^(?:[0-9]{1,2} ?[-–] ?[0-9]{1,2}|\(?[A-Z]{0,3}\p{Sc}? ?['’]?000['’]?s?\)?)$");
    if nil.is_match(text) {
        Content::Nil
    } else if text.len() < 50 && period.is_match(text) {
        Content::Period
    } else if (is_figure(text) || money.is_match(text)) && !heads_column.is_match(text) {
        Content::Amount
    } else {
        Content::Words
    }
}

pub(super) fn is_year(text: &str) -> bool {
    text.len() == 4 && content(text) == Content::Period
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
    /// `walls` are the places of the upright rules that cross the row.
    pub(super) fn new(row: &'a Row, walls: &[f64]) -> Self {
        let parts = row.spans.iter().flat_map(with_figures_apart);
        let mut parts = Vec::from_iter(parts.flat_map(without_leaders));
        if walls.len() > 1 && parts.len() > walls.len() + 1 {
            // The spaces of a justified cell can be as wide as the gaps between cells.
            parts.dedup_by(|next, part| {
                let room = |span: &Span| walls.partition_point(|&wall| wall < span.left);
                let is_one = room(part) == room(next)
                    && next.left - part.right < 1.5 * row.size
                    && [&part, &next].iter().any(|span| {
                        content(&span.text) == Content::Words && !is_currency(&span.text)
                    });
                if is_one {
                    (part.text, part.right) =
                        ([part.text.trim_end(), &next.text].join(" "), next.right);
                }
                is_one
            });
        }
        let cells = with_signs(parts, row).into_iter().map(Cell::new).collect();
        Self { row, cells }
    }

    pub(super) fn is_bold(&self) -> bool {
        self.cells.iter().all(|cell| cell.span.bold)
    }

    /// Whether it is a heading whose number is set apart, as "Item 2." may be.
    pub(super) fn is_heading(&self) -> bool {
        matches!(&self.cells[..], [number, title] if self.is_bold() && starts_division(&number.span.text) && !title.is_figure() && number.span.text.len() < 12)
    }

    /// Whether it is a bullet or a note's number with its text.
    pub(super) fn is_list_item(&self) -> bool {
        let marker = pattern!(
            r"^(?:\(?(?:[0-9]{1,3}|[a-zA-Z]|[ivx]+)[.)]|\[[0-9]+\]|[⁰¹²³⁴-⁹]+|[^\p{L}\p{N}]{1,3}|o)$"
        );
        matches!(&self.cells[..], [mark, text] if marker.is_match(&mark.span.text) && !text.is_figure())
    }
}

/// Joins the words of loose justified lines, whose spaces are as wide as the gaps between cells.
/// Such a line starts and ends where the whole lines near it do.
pub(super) fn join_justified(lines: &mut [Line]) {
    let is_whole = |span: &&Span| span.width() > 10.0 * span.size && span.gaps.len() > 2;
    for index in 0..lines.len() {
        let near = lines[index.saturating_sub(4)..].iter().take(9);
        let whole = Vec::from_iter(
            near.flat_map(|line| &line.row.spans)
                .filter(is_whole)
                .take(50),
        );
        let cells = &mut lines[index].cells;
        for measure in whole {
            let start = cells.partition_point(|cell| cell.span.left < measure.left - 0.5);
            let end = cells.partition_point(|cell| cell.span.right < measure.right + 0.5);
            let Some(words @ [first, .., last]) = cells.get(start..end) else {
                continue;
            };
            let is_flush =
                first.span.left < measure.left + 0.5 && last.span.right > measure.right - 0.5;
            let is_spaced = words
                .windows(2)
                .all(|pair| pair[1].span.left - pair[0].span.right < 2.0 * measure.size);
            if is_flush
                && is_spaced
                && 2 * words.iter().filter(|word| word.is_figure()).count() < words.len()
            {
                let text = Vec::from_iter(words.iter().map(|word| &*word.span.text)).join(" ");
                let span = Span {
                    text,
                    right: last.span.right,
                    gaps: Vec::new(),
                    ..first.span
                };
                cells.splice(start..end, [Cell::new(span)]);
            }
        }
    }
}

/// Tells the gaps of a span that are more than a space, which in a typewriter's font is as wide as
/// a letter.
pub(in crate::pdf) fn wide_gaps(span: &Span) -> impl Fn(&Gap) -> bool {
    let letter = span.width() / span.text.trim_end().chars().count() as f64;
    move |gap| gap.width() > WIDE_GAP * span.size && (gap.width() - letter).abs() > 0.02 * span.size
}

fn is_currency(text: &str) -> bool {
    pattern!(r"^[A-Z]{0,2}\p{Sc} ?\(?$").is_match(text.trim())
}

/// Parts the figures at the end of a span, which a tight table sets close together.
fn with_figures_apart(span: &Span) -> Vec<Span> {
    let is_wide = wide_gaps(span);
    let words_end = span.text.rfind(char::is_alphabetic);
    // In justified prose every space is wide.
    let word_gaps = span.gaps.iter().filter(|gap| Some(gap.byte) <= words_end);
    let space = word_gaps.map(Gap::width).fold(0.0, f64::max);
    span.split(|gap| {
        let Some((before, after)) = span.text.split_at_checked(gap.byte) else {
            return false;
        };
        let ends_figure = before
            .trim_end()
            .ends_with(|c: char| c.is_numeric() || ")%—".contains(c));
        let starts_amount =
            words_end.is_none() && ends_figure && after.starts_with(['$', '£', '¥']);
        let is_set_off = is_wide(gap)
            && gap.width() > 1.3 * space
            && !after.starts_with(". ")
            && !before.ends_with(", ");
        Some(gap.byte) > words_end && (starts_amount || is_set_off || after.trim_end() == "$")
    })
}

/// Takes away the dots that lead the eye to a figure, and rules that are typed as dashes.
fn without_leaders(span: Span) -> Vec<Span> {
    let leader = pattern!(r" ?(?:(?:[.·…] ?){4,}|(?:\. ?){2,}$|^[-=_]{4,} ?$)");
    let Some(found) = leader
        .find(&span.text)
        .filter(|_| span.text.trim_end() != "...")
    else {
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
            || currency_follows && is_currency(text)
            || text.starts_with(['*', '†']) && part.left - last.right < row.size;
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
    // A sign that is left over is of an empty cell, unless it is a header.
    let is_header = cells.len() > 1
        && !cells
            .iter()
            .any(|cell| content(&cell.text) == Content::Amount);
    cells.retain(|cell| is_header || cell.text.trim() != "$");
    for cell in cells.iter_mut().filter(|cell| {
        cell.text.trim_end().contains(' ')
            && matches!(content(&cell.text), Content::Amount | Content::Nil)
    }) {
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
