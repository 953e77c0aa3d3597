//! Writes the values of a form's fields beside their labels. They are no part of a page's contents.

use pdf_extract::{Dictionary, Object, Transform, decode_text_string};

use super::file::File;
use super::marks::{Area, Mark, Marks};
use super::page::Glyph;

/// Each field is compared with every mark on its page.
pub(super) const FIELD_LIMIT: usize = 1000;
const VALUE_LIMIT: usize = 20_000;
const PASSWORD: usize = 1 << 13;
const PUSH_BUTTON: usize = 1 << 16;
/// In points, where there is no label to go by.
const USUAL_SIZE: f64 = 10.0;
/// In ems.
const LETTER_WIDTH: f64 = 0.5;
const WORD_SPACE: f64 = 0.25;
/// How far above a field its label can stand, in ems.
const LABEL_RISE: f64 = 1.2;

pub(super) struct Field {
    area: Area,
    /// Empty if it was not filled in.
    pub(super) value: String,
    is_box: bool,
}

impl Field {
    /// `None` for a button, a signature or a password.
    pub(super) fn of(file: &File, widget: &Dictionary, to_page: &Transform) -> Option<Self> {
        let entry = |key: &[u8]| file.inherited(widget, key);
        let flags = entry(b"Ff").and_then(|it| file.number(it)).unwrap_or(0.0) as usize;
        let kind = entry(b"FT")?.as_name().ok()?;
        let value = entry(b"V").unwrap_or(&Object::Null);
        let value = match kind {
            b"Tx" if flags & PASSWORD == 0 => text(file, value),
            b"Ch" => choices(file, value, entry(b"Opt")),
            b"Btn" if flags & PUSH_BUTTON == 0 => String::from(if is_on(file, widget, value) {
                '☒'
            } else {
                '☐'
            }),
            _ => return None,
        };
        Some(Self {
            area: Area::of_annotation(file, widget, to_page)?,
            value,
            is_box: kind == b"Btn",
        })
    }

    /// Whether the two share a line.
    fn is_beside(&self, other: &Self) -> bool {
        (self.area.top..self.area.bottom).contains(&other.area.top.midpoint(other.area.bottom))
    }
}

fn text(file: &File, value: &Object) -> String {
    let long = || decode_text_string(&Object::string_literal(file.data(value).ok()?)).ok();
    // The decoder drops line breaks, and would join the words around them.
    let text = match file.resolve(value) {
        Object::String(bytes, _) if !bytes.starts_with(b"\xFE\xFF") => {
            let spaced = bytes.iter().map(|&byte| byte.max(b' '));
            decode_text_string(&Object::string_literal(Vec::from_iter(spaced))).ok()
        }
        other => decode_text_string(other).ok().or_else(long),
    };
    let text = text.unwrap_or_default();
    Vec::from_iter(text[..text.floor_char_boundary(VALUE_LIMIT)].split_whitespace()).join(" ")
}

/// A list may store a code, and show other words for it.
fn choices(file: &File, value: &Object, options: Option<&Object>) -> String {
    let options = options
        .and_then(|it| it.as_array().ok())
        .map_or(&[][..], Vec::as_slice);
    let shown = |chosen: &Object| {
        let code = file.resolve(chosen).as_str().ok();
        let shown =
            options
                .iter()
                .find_map(|option| match &file.resolve(option).as_array().ok()?[..] {
                    [stored, shown] if file.resolve(stored).as_str().ok() == code => Some(shown),
                    _ => None,
                });
        text(file, shown.unwrap_or(chosen))
    };
    let chosen = (value.as_array()).map_or(std::slice::from_ref(value), Vec::as_slice);
    Vec::from_iter(chosen.iter().take(FIELD_LIMIT).map(shown)).join(", ")
}

/// The buttons of a group share one value, which names the state of the one that is on.
fn is_on(file: &File, widget: &Dictionary, value: &Object) -> bool {
    let states = file
        .dictionary(widget, b"AP")
        .and_then(|it| file.dictionary(it, b"N"));
    match (file.name(widget, b"AS"), value.as_name().or(value.as_str())) {
        (b"", Ok(value)) => !matches!(value, b"Off" | b"") && states.is_none_or(|it| it.has(value)),
        (state, _) => !matches!(state, b"Off" | b""),
    }
}

pub(super) fn fill(marks: &mut Marks, fields: &[Field]) {
    let filled = || fields.iter().filter(|field| !field.value.is_empty());
    // The blanks and boxes that were printed to be filled in by hand.
    marks.0.retain(|mark| {
        let is_over = |field: &Field| {
            let (x, y) = mark.centre();
            field.area.contains((x, y)) || field.area.contains((x, mark.baseline()))
        };
        !(mark.has(|c| matches!(c, '_' | '☐' | '□' | '❑' | '○')) && filled().any(is_over))
    });
    let values = filled().map(|field| written(field, fields, &marks.0));
    let mut values: Vec<(Option<usize>, Mark)> = values.collect();
    values.sort_by_key(|(label, _)| std::cmp::Reverse(*label));
    for (label, value) in values {
        marks
            .0
            .insert(label.map_or(marks.0.len(), |label| label + 1), value);
    }
}

/// A field's value, and the mark that ends its label if it is to follow that. In a grid it stays in
/// its place, which tells its column.
fn written(field: &Field, fields: &[Field], marks: &[Mark]) -> (Option<usize>, Mark) {
    let area = field.area;
    let inked = || (0..marks.len()).filter(|&at| marks[at].is_level() && !marks[at].is_space());
    let distance = |mark: &Mark| (area.left - mark.right()).max(mark.left() - area.right);
    let by_distance = |a: &usize, b: &usize| distance(&marks[*a]).total_cmp(&distance(&marks[*b]));
    let is_in_line = |&at: &usize| {
        let centre = marks[at].centre();
        (area.top..area.bottom).contains(&centre.1) && !area.contains(centre)
    };
    let line: Vec<usize> = inked().filter(is_in_line).collect();
    let in_line = || line.iter().copied();
    let others = || fields.iter().filter(|other| !std::ptr::eq(*other, field));
    let is_parted =
        |from: f64, to: f64| in_line().any(|at| (from..to).contains(&marks[at].centre().0));
    let is_in_row = others()
        .filter(|other| field.is_beside(other))
        .any(|other| {
            !is_parted(
                area.right.min(other.area.right),
                area.left.max(other.area.left),
            )
        });
    let is_in_column = others().any(|other| {
        let gap = (other.area.top - area.bottom).max(area.top - other.area.bottom);
        (other.area.left - area.left).abs() < 2.0 && gap < 0.5 * USUAL_SIZE
    });

    let before = in_line()
        .filter(|&at| marks[at].centre().0 < area.left)
        .min_by(by_distance);
    let label = match (before.filter(|_| !is_in_row), field.is_box) {
        (_, true) => None,
        (None, _) if !is_in_column => label_above(area, marks),
        (before, _) => before,
    };
    let neighbour = label
        .or_else(|| in_line().min_by(by_distance))
        .map(|at| &marks[at]);
    let size = neighbour.map_or(USUAL_SIZE, |mark| mark.glyph.size);
    let middle = area.top.midpoint(area.bottom).min(area.top + size);
    let baseline = neighbour.map_or(middle + 0.3 * size, Mark::baseline);
    let (left, text) = match label.map(|at| &marks[at]) {
        Some(end) if end.has(|c| c.is_alphanumeric() || c == ')') => {
            (end.right(), format!(": {}", field.value))
        }
        Some(end) => (end.right() + WORD_SPACE * size, field.value.clone()),
        None => (area.left, field.value.clone()),
    };
    let room = ((area.right - left) / size - WORD_SPACE).max(LETTER_WIDTH);
    let width = match field.is_box {
        true => room,
        false => room.min(LETTER_WIDTH * text.chars().count() as f64),
    };
    let glyph = Glyph::plain((left, baseline), size, width);
    let text = Some(text);
    (label, Mark { text, glyph })
}

/// The end of the text that starts just over a field's left end, and is no wider than the field.
fn label_above(area: Area, marks: &[Mark]) -> Option<usize> {
    let is_above = |mark: &Mark| {
        let size = mark.glyph.size;
        (-size..LABEL_RISE * size).contains(&(area.top - mark.baseline()))
            && (mark.left() - area.left).abs() < 1.5 * size
            && !mark.is_space()
    };
    let start = marks.iter().rposition(is_above)?;
    let run = marks[start..].chunk_by(Mark::is_followed_by).next()?;
    let end = run.iter().rposition(|mark| !mark.is_space())?;
    (run[end].right() < area.right).then_some(start + end)
}
