//! Puts a page's images together as one level picture, ready for recognition.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use pdf_extract::{Object, Stream, Transform};

use super::file::File;
use super::image::{self, Bitmap, WHITE};

/// Tesseract is trained for about this many dots an inch.
pub(super) const DPI: f64 = 300.0;
const POINTS_PER_INCH: f64 = 72.0;
/// Some scanners state a page's size in pixels, which makes it a metre long.
const LONGEST_SIDE: f64 = 4200.0;
/// The steepest tilt that is looked for, in steps of a twentieth of a degree.
const TILT_STEPS: i32 = 120;
/// A line of ink of this many pixels is longer than any stroke of a letter.
const RULE_LENGTH: usize = 150;
const RULE_THICKNESS: usize = 7;

/// The images of a page, in the order in which they are drawn.
#[derive(Default)]
pub(super) struct Scan<'a> {
    /// In points.
    pub(super) size: (f64, f64),
    /// Each with what takes its unit square to the page.
    pub(super) images: Vec<(&'a Stream, Transform)>,
}

/// A picture of a page without its rules, which tesseract would read as letters.
pub(super) struct Picture {
    pub(super) bitmap: Bitmap,
    pub(super) pixels_per_point: f64,
    /// The ends of each rule, in pixels.
    pub(super) rules: Vec<[(usize, usize); 2]>,
}

impl Scan<'_> {
    /// `None` if an image cannot be decoded, or the time is up.
    pub(super) fn picture(&self, file: &File, deadline: Instant) -> Option<Picture> {
        let (width, height) = self.size;
        let scale = (DPI / POINTS_PER_INCH).min(LONGEST_SIDE / width.max(height));
        let (width, height) = ((width * scale) as usize, (height * scale) as usize);
        let mut bitmap = Bitmap::new(width, height, Vec::new())?;
        for (image, to_page) in &self.images {
            if Instant::now() > deadline {
                return None;
            }
            // An image's rows run downwards, and its unit square upwards.
            let to_pixels = Transform::row_major(1.0, 0.0, 0.0, -1.0, 0.0, 1.0)
                .post_transform(to_page)
                .post_scale(scale, scale);
            let (colour, opacity) =
                catch_unwind(AssertUnwindSafe(|| layers(file, image))).ok()??;
            paint(&mut bitmap, &colour, opacity.as_ref(), &to_pixels);
        }
        let picture = Picture {
            bitmap,
            pixels_per_point: scale,
            rules: Vec::new(),
        };
        (!self.images.is_empty()).then_some(picture)
    }
}

/// An image and how opaque it is. Compact scans keep the shapes of their letters in the mask.
fn layers(file: &File, image: &Stream) -> Option<(Bitmap, Option<Bitmap>)> {
    let colour = image::decode(file, image)?;
    if matches!(
        file.get(&image.dict, b"ImageMask"),
        Some(Object::Boolean(true))
    ) {
        return Some((Bitmap::new(1, 1, vec![0])?, Some(colour.inverted())));
    }
    let mask = |key: &[u8]| file.get(&image.dict, key)?.as_stream().ok();
    let opacity = match (mask(b"SMask"), mask(b"Mask")) {
        (Some(soft), _) => Some(image::decode(file, soft)?),
        (_, Some(stencil)) => Some(image::decode(file, stencil)?.inverted()),
        _ => None,
    };
    Some((colour, opacity))
}

/// `to_pixels` places the unit square, whose top left is the image's.
fn paint(onto: &mut Bitmap, colour: &Bitmap, opacity: Option<&Bitmap>, to_pixels: &Transform) {
    let Some(back) = to_pixels.inverse() else {
        return;
    };
    let extent = |start: f64, across: f64, down: f64, limit: usize| {
        let low = start + across.min(0.0) + down.min(0.0);
        low as usize..limit.min((low + across.abs() + down.abs()).ceil() as usize)
    };
    let columns = extent(to_pixels.m31, to_pixels.m11, to_pixels.m21, onto.width);
    for row in extent(to_pixels.m32, to_pixels.m12, to_pixels.m22, onto.height) {
        for column in columns.clone() {
            let (x, y) = (column as f64 + 0.5, row as f64 + 0.5);
            let across = x * back.m11 + y * back.m21 + back.m31;
            let down = x * back.m12 + y * back.m22 + back.m32;
            if across.min(down) >= 0.0 && across.max(down) < 1.0 {
                let pixel = &mut onto.pixels[row * onto.width + column];
                let share = opacity.map_or(1.0, |mask| sample(mask, across, down) / 255.0);
                let shade = share * sample(colour, across, down) + (1.0 - share) * *pixel as f64;
                *pixel = (shade + 0.5) as u8;
            }
        }
    }
}

/// The shade at a place in the unit square, from the four pixels around it.
fn sample(bitmap: &Bitmap, across: f64, down: f64) -> f64 {
    let x = (across * bitmap.width as f64 - 0.5).max(0.0);
    let y = (down * bitmap.height as f64 - 0.5).max(0.0);
    let (column, row) = (x as usize, y as usize);
    let top = row * bitmap.width + column;
    let right = usize::from(column + 1 < bitmap.width);
    let bottom = top + usize::from(row + 1 < bitmap.height) * bitmap.width;
    let (x, y, pixels) = (x - column as f64, y - row as f64, &bitmap.pixels[..]);
    (1.0 - y) * ((1.0 - x) * pixels[top] as f64 + x * pixels[top + right] as f64)
        + y * ((1.0 - x) * pixels[bottom] as f64 + x * pixels[bottom + right] as f64)
}

impl Picture {
    /// Undoes the tilt, and takes the rules out.
    pub(super) fn straighten(&mut self) {
        let tilt = self.tilt();
        if tilt != 0.0 {
            self.turn(-tilt, false);
        }
        self.rules = [false, true]
            .map(|upright| self.find_rules(upright))
            .concat();
        let (paper, width) = (self.paper(), self.bitmap.width);
        for &[from, to] in &self.rules {
            // With the grey pixels along its edges.
            for row in from.1 - 1..=to.1 + 1 {
                self.bitmap.pixels[row * width..][from.0 - 1..=to.0 + 1].fill(paper);
            }
        }
    }

    /// Turns it clockwise, and straightens what then lies level.
    pub(super) fn turn_by_quarters(&mut self, quarters: u8) {
        let angle = f64::from(quarters) * std::f64::consts::FRAC_PI_2;
        self.turn(angle, quarters % 2 == 1);
        self.straighten();
    }

    pub(super) fn is_blank(&self) -> bool {
        let (ink, pixels) = (self.ink(), self.bitmap.pixels.iter().step_by(5));
        pixels.filter(|&&pixel| pixel < ink).nth(100).is_none()
    }

    /// Whether it is darker than print makes a page, or has no paper to speak of.
    pub(super) fn is_photograph(&self) -> bool {
        let (paper, pixels) = (self.paper(), self.bitmap.pixels.iter().step_by(211));
        let marked = pixels
            .clone()
            .filter(|pixel| pixel.abs_diff(paper) > WHITE / 8);
        4 * marked.count() > pixels.count()
    }

    fn turn(&mut self, angle: f64, swaps_sides: bool) {
        let old = (self.bitmap.width, self.bitmap.height);
        let (width, height) = if swaps_sides { (old.1, old.0) } else { old };
        let (sin, cos) = angle.sin_cos();
        let to_pixels = Transform::create_translation(-0.5, -0.5)
            .post_scale(old.0 as f64, old.1 as f64)
            .post_transform(&Transform::row_major(cos, sin, -sin, cos, 0.0, 0.0))
            .post_transform(&Transform::create_translation(
                width as f64 / 2.0,
                height as f64 / 2.0,
            ));
        let mut turned = Bitmap {
            width,
            height,
            pixels: vec![self.paper(); width * height],
        };
        paint(&mut turned, &self.bitmap, None, &to_pixels);
        self.bitmap = turned;
    }

    /// The shade of most of the page.
    fn paper(&self) -> u8 {
        let mut shades: Vec<u8> = self.bitmap.pixels.iter().step_by(211).copied().collect();
        shades.sort_unstable();
        *shades.get(shades.len() / 2).unwrap_or(&WHITE)
    }

    /// The shade below which a pixel is ink.
    fn ink(&self) -> u8 {
        self.paper() / 4 * 3
    }

    /// The angle, clockwise, along which the lower edges of the ink gather in the sharpest lines.
    fn tilt(&self) -> f64 {
        let Bitmap {
            width,
            height,
            pixels,
        } = &self.bitmap;
        let ink = self.ink();
        let is_edge = |&at: &usize| pixels[at] < ink && pixels[at + width] >= ink;
        let edges: Vec<usize> = (0..pixels.len() - width)
            .step_by(3)
            .filter(is_edge)
            .collect();
        let edges = edges.iter().step_by(edges.len() / 20_000 + 1);
        let edges = Vec::from_iter(edges.map(|at| ((at % width) as f64, (at / width) as f64)));
        let angle = |step: i32| (f64::from(step) / 20.0).to_radians();
        let sharpness = |&step: &i32| {
            let (slope, mut counts) = (angle(step).tan(), vec![0_u64; height + 2 * width]);
            for (x, y) in &edges {
                counts[(y - x * slope + *width as f64) as usize / 2] += 1;
            }
            let sum: u64 = counts.iter().map(|count| count * count).sum();
            (sum, -step.abs())
        };
        angle(
            (-TILT_STEPS..=TILT_STEPS)
                .max_by_key(sharpness)
                .unwrap_or(0),
        )
    }

    /// Long runs of ink with paper on both sides. None touches the picture's edge.
    fn find_rules(&self, upright: bool) -> Vec<[(usize, usize); 2]> {
        let Bitmap {
            width,
            height,
            pixels,
        } = &self.bitmap;
        let (lines, length, along, across) = match upright {
            true => (*width, *height, *width, 1),
            false => (*height, *width, 1, *width),
        };
        let ink = self.ink();
        let is_ink = |line: usize, at: usize| pixels[line * across + at * along] < ink;
        let mut rules = Vec::new();
        for line in RULE_THICKNESS..lines.saturating_sub(RULE_THICKNESS) {
            let mut start = 1;
            for at in 1..length {
                if at + 1 < length && is_ink(line, at) {
                    continue;
                }
                let is_clear =
                    |side| 2 * (start..at).filter(|&at| is_ink(side, at)).count() < at - start;
                if at - start >= RULE_LENGTH
                    && is_clear(line - RULE_THICKNESS)
                    && is_clear(line + RULE_THICKNESS)
                {
                    let place = |at| if upright { (line, at) } else { (at, line) };
                    rules.push([place(start), place(at - 1)]);
                }
                start = at + 1;
            }
        }
        rules
    }
}
