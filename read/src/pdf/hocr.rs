//! Makes a page of the words that tesseract found. Of its outputs, only hOCR has each line's
//! baseline and size of type.

use roxmltree::{Document, Node, ParsingOptions};

use super::page::{Canvas, Glyph, Page};
use super::scan::Picture;

/// Out of 100. Specks and photographs come out below this, and print far above it.
const LEGIBLE_LINE: f64 = 45.0;
const LEGIBLE_PAGE: f64 = 60.0;
const SURE_WORD: f64 = 80.0;
const CLEAN_PAGE: f64 = 92.0;
/// A misread word is plain to see, and a misread figure is not. One below this gets a mark.
const DOUBTFUL_FIGURE: f64 = 60.0;
/// The share of an em from the top of "d" to the foot of "p".
const INKED_HEIGHT: f64 = 0.92;
/// The white that type keeps on each side of a word's ink, in ems.
const SIDE_BEARING: f64 = 0.06;
const NARROWEST_SPACE: f64 = 0.2;
/// Sizes are measured from pixels. One within this share of the page's usual size is that size.
const SIZE_ERROR: f64 = 0.22;

/// In pixels.
struct Line {
    baseline: f64,
    size: f64,
    words: Vec<Word>,
}

struct Word {
    text: String,
    left: f64,
    right: f64,
    confidence: f64,
}

/// The lines that one run of tesseract found.
pub(super) struct Recognition(Vec<Line>);

impl Recognition {
    pub(super) fn parse(hocr: &str) -> Self {
        let options = ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        };
        let xml = Document::parse_with_options(hocr, options);
        Self(
            xml.iter()
                .flat_map(Document::descendants)
                .filter_map(line)
                .collect(),
        )
    }

    fn words(&self) -> impl Iterator<Item = &Word> {
        self.0.iter().flat_map(|line| &line.words)
    }

    /// Letters that are upside down still look a little like others.
    pub(super) fn is_upright(&self) -> bool {
        confidence(self.words()) >= SURE_WORD
    }

    /// Whether so little of it is in doubt that another run could not do better.
    pub(super) fn is_clean(&self) -> bool {
        confidence(self.words()) >= CLEAN_PAGE
    }

    pub(super) fn sure_words(&self) -> usize {
        self.words()
            .filter(|word| word.confidence >= SURE_WORD)
            .count()
    }

    /// `None` if it is noise.
    pub(super) fn into_page(self, picture: &Picture) -> Option<Page> {
        (confidence(self.words()) >= LEGIBLE_PAGE).then(|| page(self.0, picture))?
    }
}

fn page(mut lines: Vec<Line>, picture: &Picture) -> Option<Page> {
    lines.retain(|line| confidence(&line.words) >= LEGIBLE_LINE);
    let sizes = lines
        .iter()
        .flat_map(|line| line.words.iter().map(|_| line.size));
    let mut sizes: Vec<f64> = sizes.collect();
    sizes.sort_by(f64::total_cmp);
    let usual = *sizes.get(sizes.len() / 2)?;

    let points = |pixels: f64| pixels / picture.pixels_per_point;
    let place = |(x, y): (usize, usize)| (points(x as f64), points(y as f64));
    let (width, height) = place((picture.bitmap.width, picture.bitmap.height));
    let mut canvas = Canvas::new(width, height);
    for &[from, to] in &picture.rules {
        canvas.stroke(place(from), place(to));
    }
    for line in &lines {
        let is_usual = (line.size / usual - 1.0).abs() < SIZE_ERROR;
        let em = if is_usual { usual } else { line.size };
        for (place, word) in line.words.iter().enumerate() {
            // A word's box can reach over the next word.
            let next = line.words.get(place + 1).map_or(f64::MAX, |next| next.left);
            let width = (word.right - word.left) / em + 2.0 * SIDE_BEARING;
            let width = width
                .min((next - word.left) / em - NARROWEST_SPACE)
                .max(0.0);
            let origin = (points(word.left - SIDE_BEARING * em), points(line.baseline));
            canvas.glyph(&Glyph {
                text: Some(&word.text),
                ..Glyph::plain(origin, points(em), width)
            });
        }
    }
    Some(canvas.finish())
}

fn line(node: Node) -> Option<Line> {
    let [size] = property(node, "x_size")?;
    let [left, _, right, bottom] = property(node, "bbox")?;
    let [slope, offset] = property(node, "baseline")?;
    let mut words: Vec<Word> = node.children().filter_map(word).collect();
    words.sort_by(|a, b| a.left.total_cmp(&b.left));
    (size > 0.0).then_some(Line {
        baseline: bottom + offset + slope * (right - left) / 2.0,
        size: size / INKED_HEIGHT,
        words,
    })
}

fn word(node: Node) -> Option<Word> {
    let [left, _, right, _] = property(node, "bbox")?;
    let [confidence] = property(node, "x_wconf")?;
    let texts = node.descendants().filter(Node::is_text);
    let mut text: String = texts.filter_map(|text| Some(text.text()?.trim())).collect();
    let is_speck = confidence < LEGIBLE_LINE && !text.contains(char::is_alphanumeric);
    if confidence < DOUBTFUL_FIGURE && text.contains(char::is_numeric) {
        text.insert_str(text.trim_end_matches(['.', ',', ';', ':']).len(), "(?)");
    }
    (!text.is_empty() && !is_speck).then_some(Word {
        text,
        left,
        right,
        confidence,
    })
}

/// The numbers after `name` in a title such as `bbox 0 0 90 12; x_wconf 96`.
fn property<const N: usize>(node: Node, name: &str) -> Option<[f64; N]> {
    let mut properties = node.attribute("title")?.split(';');
    let numbers = properties.find_map(|property| property.trim().strip_prefix(name))?;
    let numbers = numbers.split_whitespace().filter_map(|it| it.parse().ok());
    Vec::from_iter(numbers).try_into().ok()
}

/// The mean over their characters.
fn confidence<'a>(words: impl IntoIterator<Item = &'a Word>) -> f64 {
    let (mut sum, mut count) = (0.0, 0.0_f64);
    for word in words {
        let length = word.text.chars().count() as f64;
        (sum, count) = (sum + length * word.confidence, count + length);
    }
    sum / count.max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pdf::image::Bitmap;

    fn spans(words: &[(&str, u8)]) -> Option<Vec<String>> {
        let words = (0..).zip(words).map(|(place, (text, confidence))| {
            let (left, right) = (100 + 50 * place, 140 + 50 * place);
            format!("<b title='bbox {left} 80 {right} 100; x_wconf {confidence}'>{text}</b>")
        });
        let words = String::from_iter(words);
        let hocr = format!("<p title='bbox 100 80 400 100; baseline 0 -4; x_size 20'>{words}</p>");
        let picture = Picture {
            bitmap: Bitmap::new(500, 500, Vec::new())?,
            pixels_per_point: 2.0,
            rules: Vec::new(),
        };
        let page = Recognition::parse(&hocr).into_page(&picture)?;
        Some(page.spans.into_iter().map(|span| span.text).collect())
    }

    #[test]
    fn a_doubtful_figure_is_marked_and_noise_is_dropped() {
        let line = spans(&[("Depth", 96), ("was", 96), ("15.", 40), ("~", 10)]);
        assert_eq!(line.unwrap(), ["Depth was 15(?)."]);
        assert_eq!(spans(&[("ae", 30), ("Sy", 70), ("oo", 20)]), None);
    }
}
