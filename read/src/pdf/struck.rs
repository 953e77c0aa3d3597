//! Leaves out text that is struck out, by a line through it or by an annotation.

use pdf_extract::{Dictionary, Transform};

use super::file::File;
use super::marks::{Area, Mark, Marks};
use super::rules::Point;

/// The most lines and annotated stretches that a page keeps. Only maps and plots have more.
const LINE_LIMIT: usize = 20_000;
const ANNOTATED_LIMIT: usize = 500;
/// A glyph with more lines than this at its height is in a drawing.
const MOST_LINES_THROUGH: usize = 64;
/// In ems above the baseline. Underlines are below, and overlines above.
const STRIKE_HEIGHT: std::ops::Range<f64> = 0.15..0.5;
/// In ems. A highlighter's line is thicker.
const THICKEST: f64 = 0.2;
/// How far a strike may reach past its text, in ems. A rule or a chart's grid reaches further.
const OVERHANG: f64 = 0.7;
const WORD_SPACE: f64 = 0.25;

#[derive(Default)]
pub(super) struct Strikes {
    lines: Vec<Area>,
    annotated: Vec<Area>,
}

impl Strikes {
    /// Notes a painted path, if it is one level line. A thin filled rectangle is such a line.
    pub(super) fn path(&mut self, sides: &[(Point, Point)], pen_width: f64) {
        let corners = sides.iter().flat_map(|&(from, to)| [from, to]);
        if let Some(mut line) = Area::holding(corners)
            && line.right - line.left > 2.0 * (line.bottom - line.top + pen_width)
            && self.lines.len() < LINE_LIMIT
        {
            line.top -= pen_width / 2.0;
            line.bottom += pen_width / 2.0;
            self.lines.push(line);
        }
    }

    pub(super) fn annotation(&mut self, file: &File, annotation: &Dictionary, to_page: &Transform) {
        let corners = file.numbers(file.array(annotation, b"QuadPoints"));
        let stretches = corners
            .chunks_exact(8)
            .filter_map(|it| Area::around(it, to_page));
        let whole = Area::of_annotation(file, annotation, to_page).filter(|_| corners.is_empty());
        let room = ANNOTATED_LIMIT - self.annotated.len();
        self.annotated.extend(stretches.chain(whole).take(room));
    }

    pub(super) fn apply(mut self, marks: &mut Marks) {
        let is_annotated = |mark: &Mark| self.annotated.iter().any(|it| it.contains(mark.centre()));
        let mut is_struck: Vec<bool> = marks.0.iter().map(is_annotated).collect();
        for (line, crossed) in self.crossed(&marks.0) {
            if is_strike(line, crossed.iter().map(|&at| &marks.0[at])) {
                crossed.into_iter().for_each(|at| is_struck[at] = true);
            }
        }
        if !is_struck.contains(&true) {
            return;
        }
        let mut kept: Vec<Mark> = Vec::new();
        for (mark, is_struck) in std::mem::take(&mut marks.0).into_iter().zip(is_struck) {
            if !is_struck {
                kept.push(mark);
            // A hole in a line would be taken for the gap between two cells.
            } else if let Some(before) = kept.iter_mut().rev().take(3).find(|it| !it.is_space())
                && before.is_followed_by(&mark)
            {
                before.stretch_to(mark.right() - WORD_SPACE * mark.glyph.size);
            }
        }
        marks.0 = kept;
    }

    /// Each line, with the marks that it passes through at the height of a strike.
    fn crossed(&mut self, marks: &[Mark]) -> impl Iterator<Item = (&Area, Vec<usize>)> {
        let height = |line: &Area| line.top.midpoint(line.bottom);
        self.lines.sort_by(|a, b| height(a).total_cmp(&height(b)));
        let mut crossed = vec![Vec::new(); self.lines.len()];
        for (at, mark) in marks.iter().enumerate().filter(|(_, mark)| mark.is_level()) {
            let rise = |line: &Area| (mark.baseline() - height(line)) / mark.glyph.size;
            let first = self
                .lines
                .partition_point(|line| rise(line) >= STRIKE_HEIGHT.end);
            let near = self.lines[first..].iter().zip(&mut crossed[first..]);
            let near = near.take_while(|(line, _)| rise(line) > STRIKE_HEIGHT.start);
            for (line, crossed) in near.take(MOST_LINES_THROUGH) {
                if (line.left..line.right).contains(&mark.centre().0)
                    && line.bottom - line.top < THICKEST * mark.glyph.size
                {
                    crossed.push(at);
                }
            }
        }
        self.lines.iter().zip(crossed)
    }
}

/// Whether a line is as long as the text that it crosses, and has text under nearly all of it.
fn is_strike<'a>(line: &Area, crossed: impl Iterator<Item = &'a Mark>) -> bool {
    let (mut left, mut right, mut covered, mut size) = (f64::MAX, f64::MIN, 0.0, 0.0_f64);
    for mark in crossed {
        (left, right) = (left.min(mark.left()), right.max(mark.right()));
        covered += mark.right() - mark.left();
        size = size.max(mark.glyph.size);
    }
    (left - line.left).max(line.right - right) < OVERHANG * size
        && covered > 0.6 * (line.right - line.left)
}
