//! Follows a page's drawing operations, to learn where each character lands.
//!
//! `pdf-extract`'s own interpreter misplaces the text of forms, skips the `'` and `"` operators,
//! misreads ranges of widths, and gives up a page over a colour or a font.

use std::collections::HashMap;
use std::rc::Rc;

use pdf_extract::{Dictionary, Object, ObjectId, Transform, decode_text_string};

use super::ReadError;
use super::file::File;
use super::font::Font;
use super::form::{self, FIELD_LIMIT, Field};
use super::marks::{Marks, place};
use super::page::{Canvas, Glyph, Page};
use super::scan::Scan;
use super::struck::Strikes;
use super::syntax::{Operand, Operations};

const FORM_DEPTH: usize = 12;
const ACTUAL_TEXT_LIMIT: usize = 1024;
const SAVED_STATES: usize = 1024;
const LETTER_PAPER: [f64; 4] = [0.0, 0.0, 612.0, 792.0];
/// Enough for a scan in strips of one row each.
const IMAGE_LIMIT: usize = 10_000;
/// The flags of an annotation that a viewer does not show.
const UNSEEN: usize = 1 << 1 | 1 << 5;
/// The rendering mode of text that is neither filled nor stroked.
const INVISIBLE: f64 = 3.0;

/// A page's text, and what else is known of it.
#[derive(Default)]
pub(super) struct Drawn<'a> {
    pub(super) page: Page,
    pub(super) scan: Scan<'a>,
    /// Its text lies unseen over a picture, where a scanner's own recognition puts it.
    pub(super) is_recognised: bool,
    pub(super) is_damaged: bool,
}

#[derive(Clone)]
struct State {
    to_page: Transform,
    font: Option<Rc<Font>>,
    size: f64,
    character_spacing: f64,
    word_spacing: f64,
    stretch: f64,
    leading: f64,
    rise: f64,
    is_invisible: bool,
    pen_width: f64,
}

pub(super) struct Interpreter<'a> {
    file: &'a File,
    /// By the address of their dictionary, since not every font has an object number.
    fonts: HashMap<*const Dictionary, Rc<Font>>,
    /// The forms being drawn, so that one that draws itself is noticed.
    forms: Vec<*const Object>,
    canvas: Canvas,
    marks: Marks,
    invisible_marks: usize,
    strikes: Strikes,
    scan: Scan<'a>,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        Self {
            file,
            fonts: HashMap::new(),
            forms: Vec::new(),
            canvas: Canvas::default(),
            marks: Marks::default(),
            invisible_marks: 0,
            strikes: Strikes::default(),
            scan: Scan::default(),
        }
    }

    pub(super) fn page(&mut self, id: ObjectId) -> Result<Drawn<'a>, ReadError> {
        let file = self.file;
        let page = file
            .objects
            .get_dictionary(id)
            .map_err(|error| ReadError::Damaged(error.to_string()))?;
        let (content, is_damaged) = file.contents(id)?;
        let (size, to_page) = frame(file, page);
        let fields = self.annotations(page, &to_page);
        (self.canvas, self.invisible_marks) = (Canvas::new(size.0, size.1), 0);
        self.scan = Scan {
            size,
            images: Vec::new(),
        };
        let resources = file
            .inherited(page, b"Resources")
            .and_then(|resources| resources.as_dict().ok());
        self.run(&content, resources, State::new(to_page));

        let mut marks = std::mem::take(&mut self.marks);
        let is_unseen = 2 * self.invisible_marks > marks.0.len();
        std::mem::take(&mut self.strikes).apply(&mut marks);
        form::fill(&mut marks, &fields);
        marks.draw(&mut self.canvas);
        let page = std::mem::take(&mut self.canvas).finish();
        Ok(Drawn {
            is_recognised: is_unseen && page.pictured > 0.5,
            page,
            scan: std::mem::take(&mut self.scan),
            is_damaged,
        })
    }

    /// Notes what is struck out, and returns the fields of a form.
    fn annotations(&mut self, page: &'a Dictionary, to_page: &Transform) -> Vec<Field> {
        let (file, mut fields, mut strikes) = (self.file, Vec::new(), Strikes::default());
        let is_seen = |it: &&Dictionary| file.count(it, b"F").unwrap_or(0) & UNSEEN == 0;
        for annotation in file.annotations(page).filter(is_seen) {
            match file.name(annotation, b"Subtype") {
                b"StrikeOut" => strikes.annotation(file, annotation, to_page),
                b"Widget" if fields.len() < FIELD_LIMIT => {
                    fields.extend(Field::of(file, annotation, to_page).map(|mut field| {
                        field.value = self.formatted(annotation).unwrap_or(field.value);
                        field
                    }));
                }
                _ => {}
            }
        }
        self.strikes = strikes;
        fields
    }

    /// What a field shows, if a script formats it: 0.15 may be shown as 15%.
    fn formatted(&mut self, widget: &'a Dictionary) -> Option<String> {
        let file = self.file;
        let mut field = [Some(widget), file.dictionary(widget, b"Parent")]
            .into_iter()
            .flatten();
        field.find(|it| {
            file.dictionary(it, b"AA")
                .is_some_and(|actions| actions.has(b"F"))
        })?;
        let appearance = file.get(file.dictionary(widget, b"AP")?, b"N")?;
        let form = file.dictionary(file.objects.catalog().ok()?, b"AcroForm");
        let resources = form.and_then(|form| file.dictionary(form, b"DR"));
        self.draw(appearance, resources, State::new(Transform::identity()));
        let marks = std::mem::take(&mut self.marks).0.into_iter();
        let shown: String = marks.map(|mark| mark.text).collect::<Option<_>>()?;
        Some(shown.trim().to_owned()).filter(|shown| !shown.is_empty())
    }

    fn run(&mut self, content: &[u8], resources: Option<&'a Dictionary>, mut state: State) {
        let file = self.file;
        let resource = |kind: &[u8], operands: &[Operand]| match operands.first()? {
            Operand::Name(name) => file.get(file.dictionary(resources?, kind)?, name),
            _ => None,
        };
        let (mut saved, mut marked) = (Vec::new(), Vec::new());
        let (mut line, mut cursor) = (Transform::identity(), Transform::identity());
        let (mut pen, mut path) = ((0.0, 0.0), Vec::new());
        for (operator, operands) in
            Operations(content).take_while(|_| crate::allowance::check_time().is_ok())
        {
            let numbers: Vec<f64> = operands
                .iter()
                .filter_map(|operand| {
                    if let Operand::Number(number) = operand {
                        Some(*number)
                    } else {
                        None
                    }
                })
                .collect();
            let moved = |x, y| line.pre_transform(&Transform::create_translation(x, y));
            let new_line = match (operator, &numbers[..]) {
                (b"BT", _) => Some(Transform::identity()),
                (b"Tm", _) => matrix(&numbers),
                (b"Td" | b"TD", &[x, y]) => Some(moved(x, y)),
                (b"T*" | b"'" | b"\"", _) => Some(moved(0.0, -state.leading)),
                _ => None,
            };
            if let Some(start) = new_line {
                (line, cursor) = (start, start);
            }
            match operator {
                b"f" | b"F" | b"f*" => self.strikes.path(&path, 0.0),
                b"S" | b"s" | b"B" | b"B*" | b"b" | b"b*" => {
                    let scale = state.to_page.determinant().abs().sqrt();
                    self.strikes.path(&path, state.pen_width * scale);
                }
                _ => {}
            }
            match (operator, &numbers[..]) {
                (b"BMC" | b"BDC", _) if marked.len() < SAVED_STATES => {
                    let named = resource(b"Properties", operands.get(1..).unwrap_or_default());
                    marked.push((self.marks.0.len(), actual_text(file, &operands, named)));
                }
                (b"EMC", _) => {
                    if let Some((start, Some(actual))) = marked.pop() {
                        self.marks.replace(start, &actual);
                    }
                }
                (b"w", &[width]) => state.pen_width = width,
                (b"Tr", &[mode]) => state.is_invisible = mode == INVISIBLE,
                (b"q", _) if saved.len() < SAVED_STATES => saved.push(state.clone()),
                (b"Q", _) => state = saved.pop().unwrap_or(state),
                (b"cm", _) => state.transform(&numbers),
                (b"Tc", &[spacing]) => state.character_spacing = spacing,
                (b"Tw", &[spacing]) => state.word_spacing = spacing,
                (b"Tz", &[percent]) => state.stretch = percent / 100.0,
                (b"TL", &[leading]) => state.leading = leading,
                (b"TD", &[_, y]) => state.leading = -y,
                (b"Ts", &[rise]) => state.rise = rise,
                (b"Tf", &[size]) => {
                    state.size = size;
                    state.font = resource(b"Font", &operands).and_then(|font| self.font(font));
                }
                (b"Tj" | b"TJ" | b"'", _) => self.show(&operands, &state, &mut cursor),
                (b"\"", &[word, character]) => {
                    (state.word_spacing, state.character_spacing) = (word, character);
                    self.show(&operands[2..], &state, &mut cursor);
                }
                (b"m", &[x, y]) => pen = state.place(x, y),
                (b"l", &[x, y]) => {
                    path.push((pen, state.place(x, y)));
                    pen = state.place(x, y);
                }
                (b"re", &[x, y, width, height]) => {
                    let (right, top) = (x + width, y + height);
                    let corners = [(x, y), (right, y), (right, top), (x, top), (x, y)]
                        .map(|(x, y)| state.place(x, y));
                    path.extend(corners.windows(2).map(|side| (side[0], side[1])));
                }
                (b"n", _) => path.clear(),
                (b"f" | b"F" | b"f*", _) => self.canvas.fill(&std::mem::take(&mut path)),
                (b"S" | b"s" | b"B" | b"B*" | b"b" | b"b*", _) => {
                    path.drain(..)
                        .for_each(|(from, to)| self.canvas.stroke(from, to));
                }
                (b"ID", _) => self.canvas.image(state.to_page.determinant().abs()),
                (b"Do", _) => {
                    if let Some(object) = resource(b"XObject", &operands) {
                        self.draw(object, resources, state.clone());
                    }
                }
                _ => {}
            }
        }
    }

    fn font(&mut self, font: &'a Object) -> Option<Rc<Font>> {
        let font = font.as_dict().ok()?;
        Some(
            self.fonts
                .entry(font)
                .or_insert_with(|| Rc::new(Font::load(self.file, font)))
                .clone(),
        )
    }

    /// Draws an image or a form. One that cannot be read is left out.
    fn draw(&mut self, object: &'a Object, resources: Option<&'a Dictionary>, mut state: State) {
        let (file, Ok(stream)) = (self.file, object.as_stream()) else {
            return;
        };
        if file.name(&stream.dict, b"Subtype") == b"Image" {
            self.canvas.image(state.to_page.determinant().abs());
            if self.scan.images.len() < IMAGE_LIMIT {
                self.scan.images.push((stream, state.to_page));
            }
        } else if self.forms.len() < FORM_DEPTH
            && !self.forms.contains(&std::ptr::from_ref(object))
            && let Ok(content) = file.data(object)
        {
            state.transform(&file.numbers(file.array(&stream.dict, b"Matrix")));
            self.forms.push(object);
            self.run(
                &content,
                file.dictionary(&stream.dict, b"Resources").or(resources),
                state,
            );
            self.forms.pop();
        }
    }

    fn show(&mut self, operands: &[Operand], state: &State, cursor: &mut Transform) {
        let Some(font) = &state.font else { return };
        let space = cursor.post_transform(&state.to_page);
        // The direction of writing in text space. A vertical shift is positive upwards.
        let (along, shift) = if font.vertical {
            ((0.0, -1.0), 1.0)
        } else {
            ((state.stretch, 0.0), -1.0)
        };
        let step = (
            along.0 * space.m11 + along.1 * space.m21,
            along.0 * space.m12 + along.1 * space.m22,
        );
        let size = (state.size * space.determinant() / space.m11.hypot(space.m12)).abs();
        let mut distance = 0.0;
        for operand in operands {
            match operand {
                Operand::Number(thousandths) => {
                    distance += shift * thousandths / 1000.0 * state.size
                }
                Operand::Text(bytes) => {
                    let mut bytes = bytes.as_slice();
                    while let Some(character) = font.next(&mut bytes) {
                        self.invisible_marks += usize::from(state.is_invisible);
                        self.marks.push(
                            character.text,
                            Glyph {
                                text: None,
                                origin: (
                                    space.m31 + distance * step.0 + state.rise * space.m21,
                                    space.m32 + distance * step.1 + state.rise * space.m22,
                                ),
                                em: (step.0 * state.size, step.1 * state.size),
                                width: character.width,
                                size,
                                bold: font.bold,
                                italic: font.italic,
                            },
                        );
                        distance += character.width * state.size + state.character_spacing;
                        if character.takes_word_spacing {
                            distance += state.word_spacing;
                        }
                    }
                }
                _ => {}
            }
        }
        *cursor = cursor.pre_transform(&Transform::create_translation(
            along.0 * distance,
            along.1 * distance,
        ));
    }
}

impl State {
    fn new(to_page: Transform) -> Self {
        Self {
            to_page,
            font: None,
            size: 0.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
            is_invisible: false,
            pen_width: 1.0,
        }
    }

    fn transform(&mut self, numbers: &[f64]) {
        if let Some(matrix) = matrix(numbers) {
            self.to_page = self.to_page.pre_transform(&matrix);
        }
    }

    fn place(&self, x: f64, y: f64) -> (f64, f64) {
        place(&self.to_page, x, y)
    }
}

/// The size of a page as it is shown, and what takes its coordinates to points from its top left.
fn frame(file: &File, page: &Dictionary) -> ((f64, f64), Transform) {
    let corners = |key: &[u8]| {
        let corners = file.numbers(file.inherited(page, key)?.as_array().ok()?);
        let corners: [f64; 4] = corners.try_into().ok()?;
        (corners[0] != corners[2] && corners[1] != corners[3]).then_some(corners)
    };
    let stated = corners(b"CropBox").or_else(|| corners(b"MediaBox"));
    let [x0, y0, x1, y1] = stated.unwrap_or(LETTER_PAPER);
    let mut size = ((x1 - x0).abs(), (y1 - y0).abs());
    let mut to_page = Transform::row_major(1.0, 0.0, 0.0, -1.0, -x0.min(x1), y0.max(y1));
    let degrees = file
        .inherited(page, b"Rotate")
        .and_then(|it| file.number(it));
    for _ in 0..(degrees.unwrap_or(0.0) as i64 / 90).rem_euclid(4) {
        to_page = to_page.post_transform(&Transform::row_major(0.0, 1.0, -1.0, 0.0, size.1, 0.0));
        size = (size.1, size.0);
    }
    (size, to_page)
}

/// What marked content stands for, from the properties among its operands or those that they name.
fn actual_text(file: &File, operands: &[Operand], named: Option<&Object>) -> Option<String> {
    let inline = operands.windows(2).find_map(|pair| match pair {
        [Operand::Name(key), Operand::Text(text)] if key == b"ActualText" => Some(&text[..]),
        _ => None,
    });
    let text = inline.or_else(|| {
        file.get(named?.as_dict().ok()?, b"ActualText")?
            .as_str()
            .ok()
    })?;
    decode_text_string(&Object::string_literal(
        &text[..text.len().min(ACTUAL_TEXT_LIMIT)],
    ))
    .ok()
}

fn matrix(numbers: &[f64]) -> Option<Transform> {
    numbers.try_into().ok().map(Transform::from_row_major_array)
}
