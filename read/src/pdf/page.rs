//! A page's text as spans and rows. Positions are points from the top left, as the page is read.

mod canvas;

pub(super) use canvas::{Canvas, Glyph};

use super::direction::{is_right_to_left, reads_leftwards};
use super::rules::Ruling;
use crate::prose::is_unspaced;

/// A gap of this many ems parts two words.
const WORD_GAP: f64 = 0.13;
/// A gap of this many ems may part two columns or cells.
const SPAN_GAP: f64 = 0.8;

/// Text on one baseline. It ends in a space if one was drawn there.
#[derive(Debug, Clone)]
pub(super) struct Span {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
    /// Whether all its letters are bold.
    pub(super) bold: bool,
    pub(super) italic: bool,
    pub(super) gaps: Vec<Gap>,
}

/// The white between two words of a span.
#[derive(Debug, Clone)]
pub(super) struct Gap {
    /// Where the second word starts in the text.
    pub(super) byte: usize,
    pub(super) left: f64,
    pub(super) right: f64,
}

#[derive(Default)]
pub(super) struct Page {
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) spans: Vec<Span>,
    pub(super) ruling: Ruling,
    /// Whether most of it is Hebrew or Arabic.
    pub(super) reads_leftwards: bool,
    /// Text that runs across the rest, such as a stamp in the margin.
    pub(super) sideways: Vec<Span>,
    /// The same text, as points on the page. A narrow cell may have its words set on end.
    pub(super) turned_labels: Vec<Span>,
    /// The share of the page that images cover.
    pub(super) pictured: f64,
    /// How many glyphs stand for no known character.
    pub(super) unknown: usize,
}

impl Page {
    /// Whether a rule or the edge of some shading lies between two rows, from `left` to `right`.
    pub(super) fn is_ruled(&self, above: &Row, below: &Row, left: f64, right: f64) -> bool {
        [&self.ruling.level, &self.ruling.shading]
            .into_iter()
            .flat_map(|rules| rules.between(above.baseline, below.baseline - 0.4 * below.size))
            .any(|rule| rule.start <= left && rule.end >= right)
    }
}

impl Gap {
    pub(super) fn width(&self) -> f64 {
        self.right - self.left
    }
}

impl Span {
    pub(super) fn width(&self) -> f64 {
        self.right - self.left
    }

    pub(super) fn middle(&self) -> f64 {
        self.left.midpoint(self.right)
    }

    /// Its parts, when it is cut at the gaps that `is_cut` picks.
    pub(super) fn split(&self, mut is_cut: impl FnMut(&Gap) -> bool) -> Vec<Self> {
        let (mut parts, mut byte, mut left) = (Vec::new(), 0, self.left);
        let mut gaps = Vec::new();
        for gap in self.gaps.iter().map(Some).chain([None]) {
            let (end, right) =
                gap.map_or((self.text.len(), self.right), |gap| (gap.byte, gap.left));
            let Some(text) = self.text.get(byte..end) else {
                continue;
            };
            match gap {
                Some(gap) if !is_cut(gap) => gaps.push(Gap {
                    byte: end - byte,
                    ..*gap
                }),
                _ => {
                    parts.push(Self {
                        text: text.to_owned(),
                        left,
                        right,
                        gaps: std::mem::take(&mut gaps),
                        ..*self
                    });
                    (byte, left) = (end, gap.map_or(right, |gap| gap.right));
                }
            }
        }
        parts
    }

    /// Adds what follows on the same line.
    fn append(&mut self, next: &Self) {
        let gap = (next.left - self.right) / self.size.max(next.size);
        let rise = (self.baseline - next.baseline) / self.size;
        let is_superscript = next.size < 0.9 * self.size && rise > 0.2;
        let (last, first) = (self.text.chars().next_back(), next.text.chars().next());
        // Justified Chinese and Japanese are spread between any two characters.
        let unspaced = last.is_some_and(is_unspaced) && first.is_some_and(is_unspaced);
        if gap > if unspaced { SPAN_GAP } else { WORD_GAP } && last != Some(' ') {
            self.text.push(' ');
        }
        if gap > WORD_GAP && !is_superscript {
            self.gaps.push(Gap {
                byte: self.text.len(),
                left: self.right,
                right: next.left,
            });
        }
        if !is_superscript {
            let moved = |gap: &Gap| Gap {
                byte: self.text.len() + gap.byte,
                ..*gap
            };
            self.gaps.extend(next.gaps.iter().map(moved));
        }
        // TeX draws an accent and its letter one over the other.
        match (last.and_then(combining), first.and_then(combining)) {
            (Some(accent), None) if gap < -0.2 => {
                self.text.pop();
                self.text.push_str(&next.text.replace('ı', "i"));
                self.text.push(accent);
            }
            (None, Some(accent)) if gap < -0.2 => self.text.push(accent),
            _ if is_superscript => self.text.extend(next.text.chars().map(superscript)),
            _ => self.text.push_str(&next.text),
        }
        if next.text.contains(char::is_alphanumeric) && !is_superscript {
            self.bold &= next.bold;
            self.italic &= next.italic;
            // What came before may be a note's mark, a bullet or small capitals.
            let before = self.text.strip_suffix(&next.text).unwrap_or_default();
            if next.size > self.size && !before.contains(char::is_lowercase) {
                if rise < -0.2 && before.len() < 5 && before.starts_with(char::is_numeric) {
                    self.gaps.clear();
                    let mark = before.trim_end();
                    self.text = format!(
                        "{} {}",
                        mark.chars().map(superscript).collect::<String>(),
                        next.text
                    );
                }
                (self.size, self.baseline) = (next.size, next.baseline);
            }
        }
        self.right = self.right.max(next.right);
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        let em = self.size.max(next.size);
        let gap = (next.left - self.right) / em;
        // Hebrew and Arabic may be drawn leftwards. `finish` joins them by their places.
        let steps_back = gap < -0.2
            && next.width() > 0.0
            && next.left < self.left + 0.01 * em
            && (self.text.starts_with(is_right_to_left) || next.text.starts_with(is_right_to_left));
        !steps_back
            && (next.baseline - self.baseline).abs() < 0.55 * em
            && em < 2.2 * self.size.min(next.size)
            && next.left > self.left - 0.3 * em
            && (-1.0..SPAN_GAP).contains(&gap)
    }
}

/// The spans that stand side by side, from left to right. Never empty.
#[derive(Debug, Clone)]
pub(super) struct Row {
    pub(super) spans: Vec<Span>,
    pub(super) baseline: f64,
    pub(super) size: f64,
}

impl Row {
    /// The distance from this baseline down to another row's, in ems of the smaller type.
    pub(super) fn drop_to(&self, below: &Self) -> f64 {
        (below.baseline - self.baseline) / self.size.min(below.size)
    }

    /// The whole row as one span, in the size of its longest part.
    pub(super) fn joined(&self) -> Span {
        let mut line = self.spans[0].clone();
        self.spans[1..].iter().for_each(|span| line.append(span));
        if self.spans.len() > 1 && reads_leftwards([&*line.text]) {
            let parts = self.spans.iter().rev().map(|span| span.text.trim_end());
            (line.text, line.gaps) = (Vec::from_iter(parts).join(" "), Vec::new());
        }
        Span {
            baseline: self.baseline,
            size: self.size,
            ..line
        }
    }
}

/// Sorts spans into rows, from top to bottom.
pub(super) fn rows(mut spans: Vec<Span>) -> Vec<Row> {
    spans.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<(Row, f64)> = Vec::new();
    for span in spans {
        match rows.last_mut() {
            Some((row, widest))
                if span.baseline - row.baseline
                    < 0.5 * row.size.max(span.size).min(1.5 * row.size.min(span.size)) =>
            {
                if span.width() > *widest {
                    (row.baseline, row.size, *widest) = (span.baseline, span.size, span.width());
                }
                row.spans.push(span);
            }
            _ => {
                let width = span.width();
                rows.push((
                    Row {
                        baseline: span.baseline,
                        size: span.size,
                        spans: vec![span],
                    },
                    width,
                ));
            }
        }
    }
    let in_order = |(mut row, _): (Row, f64)| {
        row.spans.sort_by(|a, b| a.left.total_cmp(&b.left));
        row
    };
    rows.into_iter().map(in_order).collect()
}

fn combining(accent: char) -> Option<char> {
    let place = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛".chars().position(|known| known == accent)?;
    "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30A}\u{30B}\u{30C}\u{327}\u{328}"
        .chars()
        .nth(place)
}

/// Raised digits stay raised, or a note's mark would change the number before it.
fn superscript(c: char) -> char {
    let place = "0123456789+-−".chars().position(|known| known == c);
    place
        .and_then(|place| "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻".chars().nth(place))
        .unwrap_or(c)
}
