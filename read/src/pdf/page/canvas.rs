//! Gathers the glyphs and lines that are drawn into a page.

use unicode_normalization::UnicodeNormalization;

use super::{Page, Span, rows};
use crate::pdf::direction::{in_reading_order, is_right_to_left, reads_leftwards};
use crate::pdf::rules::{self, Point, Ruling};

/// The most spans, and the most rules, that a page keeps. Only maps and plots have more.
const MARK_LIMIT: usize = 20_000;

pub(in crate::pdf) struct Glyph<'a> {
    pub(in crate::pdf) text: Option<&'a str>,
    pub(in crate::pdf) origin: Point,
    /// One em in the direction of writing.
    pub(in crate::pdf) em: Point,
    /// In ems.
    pub(in crate::pdf) width: f64,
    pub(in crate::pdf) size: f64,
    pub(in crate::pdf) bold: bool,
    pub(in crate::pdf) italic: bool,
}

#[derive(Default)]
pub(in crate::pdf) struct Canvas {
    size: Point,
    /// By the number of quarter turns that make them level.
    spans: [Vec<Span>; 4],
    strokes: Vec<(Point, Point)>,
    /// The opposite corners of filled shapes.
    boxes: Vec<(Point, Point)>,
    last: Option<Span>,
    image_area: f64,
    unknown: usize,
}

impl Canvas {
    pub(in crate::pdf) fn new(width: f64, height: f64) -> Self {
        Self {
            size: (width, height),
            ..Self::default()
        }
    }

    pub(in crate::pdf) fn image(&mut self, area: f64) {
        self.image_area += area;
    }

    pub(in crate::pdf) fn stroke(&mut self, from: Point, to: Point) {
        if (to.0 - from.0).hypot(to.1 - from.1) > 4.0 && self.strokes.len() < MARK_LIMIT {
            self.strokes.push((from, to));
        }
    }

    pub(in crate::pdf) fn fill(&mut self, path: &[(Point, Point)]) {
        let room = MARK_LIMIT - self.boxes.len();
        self.boxes.extend(rules::boxes(path).take(room));
    }

    pub(in crate::pdf) fn glyph(&mut self, glyph: &Glyph) {
        let quarters = glyph.em.1.atan2(glyph.em.0) / std::f64::consts::FRAC_PI_2;
        let is_on_page = (-1.0..=self.size.0).contains(&glyph.origin.0)
            && (0.0..=self.size.1).contains(&glyph.origin.1);
        // Slanting text is a watermark or a label.
        if !(is_on_page && glyph.size.is_normal() && (quarters - quarters.round()).abs() < 0.1) {
            return;
        }
        let Some(text) = glyph.text else {
            self.unknown += 1;
            return;
        };
        let turns = quarters.round().rem_euclid(4.0) as usize;
        let (left, baseline) = self.turned(glyph.origin, turns);
        let right = left + glyph.width * glyph.em.0.hypot(glyph.em.1);
        let next = Span {
            text: plain(text),
            left,
            right,
            baseline,
            size: glyph.size,
            bold: glyph.bold,
            italic: glyph.italic,
            gaps: Vec::new(),
        };
        if next.text.is_empty()
            || self
                .last
                .as_ref()
                .is_some_and(|last| is_overprint(last, &next))
        {
            return;
        }
        let spans = &mut self.spans[turns];
        let has_room = spans.len() < MARK_LIMIT;
        let open = spans.last_mut().filter(|span| span.is_continued_by(&next));
        match (open, next.text.trim().is_empty()) {
            (Some(span), true) if !span.text.ends_with(' ') => span.text.push(' '),
            (Some(span), false) => {
                // Some writers draw a space and then step back over it.
                if span.text.ends_with(' ') && (next.left - span.right).abs() < 0.03 * span.size {
                    span.text.pop();
                }
                span.append(&next);
            }
            (None, false) if has_room => spans.push(next.clone()),
            _ => {}
        }
        self.last = Some(next);
    }

    fn turned(&self, (x, y): Point, turns: usize) -> Point {
        match turns {
            0 => (x, y),
            1 => (y, self.size.0 - x),
            2 => (self.size.0 - x, self.size.1 - y),
            _ => (self.size.1 - y, x),
        }
    }

    /// The spans that are not level once the page is turned, each shrunk to its middle.
    fn turned_labels(&self, page_turns: usize) -> Vec<Span> {
        let (width, height) = self.size;
        let label = |turns: usize, span: &Span| {
            let (along, across) = (span.middle(), span.baseline - 0.3 * span.size);
            let drawn = match turns {
                0 => (along, across),
                1 => (width - across, along),
                2 => (width - along, height - across),
                _ => (across, height - along),
            };
            let (x, y) = self.turned(drawn, page_turns);
            Span {
                left: x,
                right: x,
                baseline: y + 0.3 * span.size,
                ..span.clone()
            }
        };
        let others = (0..4).filter(|&turns| turns != page_turns);
        others
            .flat_map(|turns| self.spans[turns].iter().map(move |span| label(turns, span)))
            .collect()
    }

    /// The page, turned so that most of its text is level.
    pub(in crate::pdf) fn finish(mut self) -> Page {
        let amount = |turns: &usize| {
            self.spans[*turns]
                .iter()
                .map(|span| span.text.len())
                .sum::<usize>()
        };
        let turns = (0..4).rev().max_by_key(amount).unwrap_or(0);
        let turned =
            |&(from, to): &(Point, Point)| (self.turned(from, turns), self.turned(to, turns));
        let ruling = Ruling::new(
            self.strokes.iter().map(turned),
            self.boxes.iter().map(turned),
        );

        let mut spans: Vec<Span> = Vec::new();
        for mut row in rows(std::mem::take(&mut self.spans[turns])) {
            row.spans.dedup_by(|next, span| is_overprint(span, next));
            // Parts of a line need not be drawn in order.
            row.spans.dedup_by(|next, span| {
                let joins = span.is_continued_by(next);
                if joins {
                    span.append(next);
                }
                joins
            });
            for span in &row.spans {
                spans.extend(span.split(|gap| {
                    let walls = ruling.upright.between(gap.left, gap.right);
                    walls.iter().any(|wall| {
                        wall.passes(span.baseline) && wall.passes(span.baseline - 0.6 * span.size)
                    })
                }));
            }
        }
        let is_leftwards = reads_leftwards(spans.iter().map(|span| &*span.text));
        for span in spans.iter_mut().filter(|span| !span.text.is_ascii()) {
            let text = match span.text.contains(is_right_to_left) {
                true => in_reading_order(&span.text, is_leftwards).nfc().collect(),
                false => String::from_iter(span.text.nfc()),
            };
            if text != span.text {
                (span.text, span.gaps) = (text, Vec::new());
            }
        }
        let turned_labels = self.turned_labels(turns);
        let (width, height) = if turns % 2 == 0 {
            self.size
        } else {
            (self.size.1, self.size.0)
        };
        Page {
            width,
            height,
            spans,
            ruling,
            turned_labels,
            reads_leftwards: is_leftwards,
            pictured: self.image_area / (self.size.0 * self.size.1),
            unknown: self.unknown,
            sideways: self.spans.into_iter().flatten().collect(),
        }
    }
}

/// Whether the same text is drawn again, for a shadow or to look bold.
fn is_overprint(first: &Span, second: &Span) -> bool {
    first.text == second.text
        && (first.left - second.left).abs() < (0.3 * first.width()).min(0.2 * first.size)
        && (first.baseline - second.baseline).abs() < 0.2 * first.size
}

fn plain(text: &str) -> String {
    let mut plain = String::new();
    for c in text.chars() {
        match c {
            // Ligatures, and the radicals that some writers put for the characters they look like.
            '\u{FB00}'..='\u{FB06}' | '\u{2F00}'..='\u{2FDF}' => plain.extend(c.nfkc()),
            // The shapes that Arabic and Hebrew letters take in a word.
            '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' => plain.extend(c.nfkc()),
            '\u{E000}'..='\u{F8FF}' | '\u{F0000}'.. | '\u{200B}' | '\u{FEFF}' => {}
            '\u{AD}' | '\u{2010}' | '\u{2011}' => plain.push('-'),
            _ if c.is_whitespace() => plain.push(' '),
            _ => plain.push(c),
        }
    }
    // The letters of a ligature are in reading order, and its line is yet to be reversed.
    if plain.chars().all(is_right_to_left) {
        return plain.chars().rev().collect();
    }
    plain
}
