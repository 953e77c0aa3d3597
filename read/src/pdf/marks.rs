//! A page's glyphs in the order of drawing, held until what replaces or strikes them out is known.

use pdf_extract::{Dictionary, Transform};

use super::file::File;
use super::page::{Canvas, Glyph};

/// Far more than the smallest print puts on a page.
const MARK_LIMIT: usize = 500_000;
/// A gap of this many ems parts two runs of text.
const RUN_GAP: f64 = 0.8;

pub(super) struct Mark {
    /// `None` if its font does not say.
    pub(super) text: Option<String>,
    /// Its place and type, without its text.
    pub(super) glyph: Glyph<'static>,
}

/// An upright rectangle on the page.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) right: f64,
    pub(super) bottom: f64,
}

impl Area {
    /// What lies around a list of x and y.
    pub(super) fn around(coordinates: &[f64], to_page: &Transform) -> Option<Self> {
        let points = coordinates.chunks_exact(2);
        Self::holding(points.map(|point| place(to_page, point[0], point[1])))
    }

    pub(super) fn holding(points: impl Iterator<Item = (f64, f64)>) -> Option<Self> {
        let areas = points.map(|(x, y)| Self {
            left: x,
            top: y,
            right: x,
            bottom: y,
        });
        areas.reduce(|all, next| Self {
            left: all.left.min(next.left),
            top: all.top.min(next.top),
            right: all.right.max(next.right),
            bottom: all.bottom.max(next.bottom),
        })
    }

    pub(super) fn of_annotation(
        file: &File,
        annotation: &Dictionary,
        to_page: &Transform,
    ) -> Option<Self> {
        Self::around(&file.numbers(file.array(annotation, b"Rect")), to_page)
    }

    pub(super) fn contains(&self, (x, y): (f64, f64)) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }
}

pub(super) fn place(to: &Transform, x: f64, y: f64) -> (f64, f64) {
    (
        x * to.m11 + y * to.m21 + to.m31,
        x * to.m12 + y * to.m22 + to.m32,
    )
}

impl Glyph<'_> {
    /// A level one in ordinary type, as yet without text.
    pub(super) fn plain(origin: (f64, f64), size: f64, width: f64) -> Self {
        Self {
            text: None,
            origin,
            em: (size, 0.0),
            width,
            size,
            bold: false,
            italic: false,
        }
    }
}

impl Mark {
    pub(super) fn left(&self) -> f64 {
        self.glyph.origin.0
    }

    pub(super) fn right(&self) -> f64 {
        self.left() + self.glyph.width * self.glyph.em.0
    }

    pub(super) fn baseline(&self) -> f64 {
        self.glyph.origin.1
    }

    /// The middle of a small letter in its place.
    pub(super) fn centre(&self) -> (f64, f64) {
        (
            self.left().midpoint(self.right()),
            self.baseline() - 0.3 * self.glyph.size,
        )
    }

    pub(super) fn is_level(&self) -> bool {
        self.glyph.em.1.abs() < 0.05 * self.glyph.em.0
    }

    pub(super) fn has(&self, wanted: impl Fn(char) -> bool) -> bool {
        self.text.as_ref().is_some_and(|text| text.contains(wanted))
    }

    pub(super) fn is_space(&self) -> bool {
        self.text
            .as_ref()
            .is_some_and(|text| text.trim().is_empty())
    }

    pub(super) fn is_followed_by(&self, next: &Self) -> bool {
        let size = self.glyph.size;
        (next.baseline() - self.baseline()).abs() < 0.5 * size
            && (-0.5 * size..RUN_GAP * size).contains(&(next.left() - self.right()))
    }

    pub(super) fn stretch_to(&mut self, right: f64) {
        self.glyph.width = ((right - self.left()) / self.glyph.em.0).max(self.glyph.width);
    }
}

#[derive(Default)]
pub(super) struct Marks(pub(super) Vec<Mark>);

impl Marks {
    pub(super) fn push(&mut self, text: Option<String>, glyph: Glyph<'static>) {
        if self.0.len() < MARK_LIMIT {
            self.0.push(Mark { text, glyph });
        }
    }

    /// Puts what the file says that they stand for in place of the marks from `start` on.
    pub(super) fn replace(&mut self, start: usize, actual: &str) {
        let actual = actual.replace(|c: char| c.is_control() || c == '\u{FEFF}', "");
        let Some([first, rest @ ..]) = self.0.get_mut(start..) else {
            return;
        };
        let last = rest.last().unwrap_or(first);
        let (right, drop) = (last.right(), last.baseline() - first.baseline());
        // Several lines would lose their places, and a hyphen that stands for nothing joins a word.
        let is_one_line = drop.abs() < 0.6 * first.glyph.size && first.is_level();
        if !actual.trim().is_empty() && (is_one_line || rest.is_empty()) {
            first.text = Some(actual);
            if is_one_line {
                first.stretch_to(right);
            }
            self.0.truncate(start + 1);
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let is_beside_digit = |at: usize| {
            let before = self.0[..at].iter().rev().take(2).find(|it| !it.is_space());
            let (mark, after) = (&self.0[at], self.0.get(at + 1));
            let is_digit = |mark: &&Mark| mark.has(char::is_numeric);
            before
                .filter(is_digit)
                .is_some_and(|before| before.is_followed_by(mark))
                || after
                    .filter(is_digit)
                    .is_some_and(|after| mark.is_followed_by(after))
        };
        for (at, mark) in self.0.iter().enumerate() {
            // It may be a sign or a unit's prefix, so the figure must not look whole without it.
            let stand_in = || is_beside_digit(at).then_some("\u{FFFD}");
            canvas.glyph(&Glyph {
                text: mark.text.as_deref().or_else(stand_in),
                ..mark.glyph
            });
        }
    }
}
