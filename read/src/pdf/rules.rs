//! The lines and shaded boxes of a page, which part a table's rows and columns.

pub(super) type Point = (f64, f64);

/// A filled box up to this many points thick is a line.
const THICKEST_LINE: f64 = 3.0;
/// Lines that end within this many points of each other meet.
pub(super) const TOUCH: f64 = 2.0;

/// A level line at the height `at`, or an upright one at that distance from the left.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rule {
    pub(super) at: f64,
    pub(super) start: f64,
    pub(super) end: f64,
}

impl Rule {
    pub(super) fn passes(&self, place: f64) -> bool {
        (self.start..=self.end).contains(&place)
    }
}

/// Rules of one direction, in order.
#[derive(Default)]
pub(super) struct Rules(Vec<Rule>);

impl Rules {
    /// Joins the pieces in which a rule was drawn.
    fn new(mut rules: Vec<Rule>) -> Self {
        rules.sort_by(|a, b| a.at.total_cmp(&b.at));
        rules
            .chunk_by_mut(|a, b| b.at - a.at < 0.3)
            .for_each(|line| {
                let at = line[0].at;
                for rule in line.iter_mut().filter(|rule| rule.at - at < 1.0) {
                    rule.at = at;
                }
            });
        rules.sort_by(|a, b| a.at.total_cmp(&b.at).then(a.start.total_cmp(&b.start)));
        rules.dedup_by(|next, rule| {
            let touches = next.at == rule.at && next.start < rule.end + TOUCH;
            if touches {
                rule.end = rule.end.max(next.end);
            }
            touches
        });
        Self(rules)
    }

    pub(super) fn all(&self) -> &[Rule] {
        &self.0
    }

    /// Those whose `at` is above `from` and below `to`.
    pub(super) fn between(&self, from: f64, to: f64) -> &[Rule] {
        let rest = &self.0[self.0.partition_point(|rule| rule.at <= from)..];
        &rest[..rest.partition_point(|rule| rule.at < to)]
    }
}

#[derive(Default)]
pub(super) struct Ruling {
    pub(super) level: Rules,
    pub(super) upright: Rules,
    /// The top and bottom edges of shaded boxes.
    pub(super) shading: Rules,
}

impl Ruling {
    /// From the ends of stroked lines, and the opposite corners of filled boxes.
    pub(super) fn new(
        strokes: impl Iterator<Item = (Point, Point)>,
        boxes: impl Iterator<Item = (Point, Point)>,
    ) -> Self {
        let (mut level, mut upright, mut shading) = (Vec::new(), Vec::new(), Vec::new());
        let marks = (strokes.map(|ends| (ends, false))).chain(boxes.map(|ends| (ends, true)));
        for ((from, to), is_filled) in marks {
            let (left, right) = (from.0.min(to.0), from.0.max(to.0));
            let (top, bottom) = (from.1.min(to.1), from.1.max(to.1));
            let rule = |at, start, end| Rule { at, start, end };
            let thickest = if is_filled { THICKEST_LINE } else { 1.0 };
            match (right - left > thickest, bottom - top > thickest) {
                (true, false) => level.push(rule(top.midpoint(bottom), left, right)),
                (false, true) => upright.push(rule(left.midpoint(right), top, bottom)),
                (true, true) if is_filled => {
                    shading.extend([top, bottom].map(|at| rule(at, left, right)));
                }
                _ => {}
            }
        }
        Self {
            level: Rules::new(level),
            upright: Rules::new(upright),
            shading: Rules::new(shading),
        }
    }
}

/// The opposite corners of each shape that a path's lines draw.
pub(super) fn boxes(path: &[(Point, Point)]) -> impl Iterator<Item = (Point, Point)> {
    let mut rest = path;
    std::iter::from_fn(move || {
        let start = rest.first()?.0;
        let joined = rest.windows(2);
        let joined = joined.take_while(|pair| pair[0].1 == pair[1].0 && pair[0].1 != start);
        let shape = rest.split_off(..=joined.count())?;
        Some(shape.iter().fold((start, start), |(low, high), &(_, to)| {
            (
                (low.0.min(to.0), low.1.min(to.1)),
                (high.0.max(to.0), high.1.max(to.1)),
            )
        }))
    })
}
