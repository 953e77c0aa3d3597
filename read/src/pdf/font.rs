//! Turns the bytes of a string into characters with widths.

use std::borrow::Cow;

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_16BE};
use pdf_extract::{Dictionary, Object};

use super::cmap::{self, CMap, Ranges};
use super::encoding;
use super::file::File;
use super::symbols::{self, Signs};

pub(super) struct Font {
    codes: Codes,
    to_unicode: CMap,
    signs: Option<Signs>,
    /// In ems, by glyph.
    widths: Ranges<f64>,
    default_width: f64,
    pub(super) bold: bool,
    pub(super) italic: bool,
    /// Whether it writes downwards.
    pub(super) vertical: bool,
}

enum Codes {
    /// One byte each, with its text and standard width.
    Simple(Vec<(String, f64)>),
    /// Two bytes each, unless the map says otherwise.
    Mapped(CMap),
    /// Text in an East Asian character set.
    Charset(&'static Encoding),
}

pub(super) struct Character {
    /// `None` if the font does not say.
    pub(super) text: Option<String>,
    /// In ems.
    pub(super) width: f64,
    pub(super) takes_word_spacing: bool,
}

impl Font {
    pub(super) fn load(file: &File, font: &Dictionary) -> Self {
        let map = |key| {
            CMap::parse(
                &file
                    .get(font, key)
                    .and_then(|map| file.data(map).ok())
                    .unwrap_or_default(),
            )
        };
        let number = |of, key: &[u8]| file.number(file.get(of, key)?);
        let descendant = file
            .array(font, b"DescendantFonts")
            .first()
            .and_then(|first| file.resolve(first).as_dict().ok());
        let descriptor = file.dictionary(descendant.unwrap_or(font), b"FontDescriptor");
        let encoding = String::from_utf8_lossy(file.name(font, b"Encoding"));
        let name = String::from_utf8_lossy(file.name(font, b"BaseFont")).to_lowercase();
        let name = name.rsplit('+').next().unwrap_or_default();
        let signs = Signs::of(name);

        let (codes, widths, default_width) = if let Some(descendant) = descendant {
            let codes =
                charset(&encoding).map_or_else(|| Codes::Mapped(map(b"Encoding")), Codes::Charset);
            let default = number(descendant, b"DW").unwrap_or(1000.0) / 1000.0;
            (
                codes,
                glyph_widths(file, file.array(descendant, b"W")),
                default,
            )
        } else {
            let unit = file
                .numbers(file.array(font, b"FontMatrix"))
                .first()
                .map_or(0.001, |unit| unit.abs());
            let mut widths = Ranges::default();
            let first = number(font, b"FirstChar").unwrap_or(0.0) as u32;
            for (code, width) in (first..256).zip(file.numbers(file.array(font, b"Widths"))) {
                widths.insert(code, code, width * unit);
            }
            (
                Codes::Simple(encoding::codes(file, font, signs)),
                widths,
                0.5,
            )
        };
        let weight = descriptor.and_then(|descriptor| number(descriptor, b"FontWeight"));
        Self {
            codes,
            to_unicode: map(b"ToUnicode"),
            signs,
            widths,
            default_width,
            bold: weight.is_some_and(|weight| weight >= 600.0)
                || ["bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx"]
                    .iter()
                    .any(|mark| name.contains(mark)),
            italic: ["ital", "oblique", "cmti", "sfti"]
                .iter()
                .any(|mark| name.contains(mark)),
            vertical: encoding.ends_with("-V"),
        }
    }

    /// Takes the next character off the front of `bytes`.
    pub(super) fn next(&self, bytes: &mut &[u8]) -> Option<Character> {
        let first = *bytes.first()?;
        let length = match &self.codes {
            Codes::Simple(_) => 1,
            Codes::Mapped(map) if map.is_single_byte(first) => 1,
            Codes::Charset(set) if *set == UTF_16BE => {
                2 + 2 * usize::from(matches!(first, 0xD8..=0xDB))
            }
            Codes::Charset(set)
                if first < 0x80 || *set == SHIFT_JIS && matches!(first, 0xA1..=0xDF) =>
            {
                1
            }
            _ => 2,
        };
        let raw = bytes.split_off(..length)?;
        let code = cmap::code(raw);
        let stated = |glyph| self.widths.get(glyph).map(|(width, _)| *width);
        let (text, width) = match &self.codes {
            Codes::Simple(codes) => {
                let known = codes.get(usize::from(first));
                let standard = known.map(|known| known.1).filter(|&width| width > 0.0);
                (
                    known.map(|known| Cow::from(&known.0)),
                    stated(code).or(standard),
                )
            }
            Codes::Mapped(map) => (None, stated(map.glyph(code).unwrap_or(code))),
            Codes::Charset(set) => {
                let text = set.decode_without_bom_handling(raw).0.into_owned();
                (Some(text.into()), (code < 0x100).then_some(0.5))
            }
        };
        let width = width.unwrap_or(self.default_width);
        let shown = |said: &str| -> Option<String> {
            let is_text = |&c: &char| c != '\u{FFFD}' && (!c.is_control() || c.is_whitespace());
            let shown = |said| symbols::shown(said, self.signs, width).filter(is_text);
            said.chars().map(shown).collect()
        };
        Some(Character {
            text: match self.to_unicode.text(code) {
                // The font's own code for a private character is no letter either.
                Some(said) if said.contains(|c| matches!(c, '\u{E000}'..='\u{F8FF}')) => {
                    shown(&said)
                }
                said => said.and_then(|said| shown(&said)).or_else(|| shown(&text?)),
            },
            width: if self.vertical { 1.0 } else { width },
            takes_word_spacing: raw == b" ",
        })
    }
}

/// The character set behind one of the predefined character maps.
fn charset(map: &str) -> Option<&'static Encoding> {
    let sets = [
        ("UCS2", UTF_16BE),
        ("UTF16", UTF_16BE),
        ("RKSJ", SHIFT_JIS),
        ("GB", GBK),
        ("B5", BIG5),
        ("KSC", EUC_KR),
        ("EUC", EUC_JP),
    ];
    sets.into_iter()
        .find(|(mark, _)| map.contains(mark))
        .map(|(_, set)| set)
}

/// Reads a list of `first [width ...]` and `first last width`.
fn glyph_widths(file: &File, list: &[Object]) -> Ranges<f64> {
    let mut widths = Ranges::default();
    let mut items = list.iter();
    while let (Some(first), Some(next)) = (
        items.next().and_then(|first| file.number(first)),
        items.next(),
    ) {
        if let Ok(each) = file.resolve(next).as_array() {
            for (glyph, width) in (first as u32..=u32::MAX).zip(file.numbers(each)) {
                widths.insert(glyph, glyph, width / 1000.0);
            }
        } else if let (Some(last), Some(width)) = (
            file.number(next),
            items.next().and_then(|width| file.number(width)),
        ) {
            widths.insert(first as u32, last as u32, width / 1000.0);
        }
    }
    widths
}
