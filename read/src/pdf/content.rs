//! Follows a page's drawing operations, to learn where each character lands.
//!
//! `pdf-extract`'s own interpreter misplaces the text of forms, skips the `'` and `"` operators,
//! misreads ranges of widths, and gives up a page over a colour or a font.

use std::collections::HashMap;
use std::rc::Rc;

use pdf_extract::{Dictionary, Object, ObjectId, Transform};

use super::ReadError;
use super::file::File;
use super::font::Font;
use super::page::{Canvas, Glyph, Page};
use super::syntax::{Operand, Operations};

const FORM_DEPTH: usize = 12;
const SAVED_STATES: usize = 1024;
const LETTER_PAPER: [f64; 4] = [0.0, 0.0, 612.0, 792.0];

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
}

pub(super) struct Interpreter<'a> {
    file: &'a File,
    /// By the address of their dictionary, since not every font has an object number.
    fonts: HashMap<*const Dictionary, Rc<Font>>,
    /// The forms being drawn, so that one that draws itself is noticed.
    forms: Vec<*const Object>,
    canvas: Canvas,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        Self {
            file,
            fonts: HashMap::new(),
            forms: Vec::new(),
            canvas: Canvas::default(),
        }
    }

    pub(super) fn page(&mut self, id: ObjectId) -> Result<Page, ReadError> {
        let file = self.file;
        let page = file
            .objects
            .get_dictionary(id)
            .map_err(|error| ReadError::Damaged(error.to_string()))?;
        let mut content = Vec::new();
        for stream in file.objects.get_page_contents(id) {
            content.extend(file.data(&stream.into())?);
            content.push(b'\n');
        }
        let frame = |key: &[u8]| {
            let corners: [f64; 4] = file
                .numbers(file.inherited(page, key)?.as_array().ok()?)
                .try_into()
                .ok()?;
            (corners[0] != corners[2] && corners[1] != corners[3]).then_some(corners)
        };
        let [x0, y0, x1, y1] = frame(b"CropBox")
            .or_else(|| frame(b"MediaBox"))
            .unwrap_or(LETTER_PAPER);
        self.canvas = Canvas::new((x1 - x0).abs(), (y1 - y0).abs());
        let state = State {
            to_page: Transform::row_major(1.0, 0.0, 0.0, -1.0, -x0.min(x1), y0.max(y1)),
            font: None,
            size: 0.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
        };
        let resources = file
            .inherited(page, b"Resources")
            .and_then(|resources| resources.as_dict().ok());
        self.run(&content, resources, state);
        Ok(std::mem::take(&mut self.canvas).finish())
    }

    fn run(&mut self, content: &[u8], resources: Option<&'a Dictionary>, mut state: State) {
        let file = self.file;
        let resource = |kind: &[u8], operands: &[Operand]| match operands.first()? {
            Operand::Name(name) => file.get(file.dictionary(resources?, kind)?, name),
            _ => None,
        };
        let mut saved = Vec::new();
        let (mut line, mut cursor) = (Transform::identity(), Transform::identity());
        let (mut pen, mut path) = ((0.0, 0.0), Vec::new());
        for (operator, operands) in Operations(content) {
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
            match (operator, &numbers[..]) {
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
                        self.canvas.glyph(&Glyph {
                            text: character.text.as_deref(),
                            origin: (
                                space.m31 + distance * step.0 + state.rise * space.m21,
                                space.m32 + distance * step.1 + state.rise * space.m22,
                            ),
                            em: (step.0 * state.size, step.1 * state.size),
                            width: character.width,
                            size,
                            bold: font.bold,
                            italic: font.italic,
                        });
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
    fn transform(&mut self, numbers: &[f64]) {
        if let Some(matrix) = matrix(numbers) {
            self.to_page = self.to_page.pre_transform(&matrix);
        }
    }

    fn place(&self, x: f64, y: f64) -> (f64, f64) {
        let to = &self.to_page;
        (
            x * to.m11 + y * to.m21 + to.m31,
            x * to.m12 + y * to.m22 + to.m32,
        )
    }
}

fn matrix(numbers: &[f64]) -> Option<Transform> {
    numbers.try_into().ok().map(Transform::from_row_major_array)
}
