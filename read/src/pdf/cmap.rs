//! Character maps: which text, or which glyph, a code stands for.

use std::collections::BTreeMap;

use super::syntax::{Operand, Operations};

/// Values for ranges of codes, kept unexpanded because a range can claim billions.
pub(super) struct Ranges<T>(BTreeMap<u32, (u32, T)>);

impl<T> Default for Ranges<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Ranges<T> {
    pub(super) fn insert(&mut self, first: u32, last: u32, value: T) {
        self.0.insert(first, (last, value));
    }

    /// The value of the range that holds `code`, and how far into the range it is.
    pub(super) fn get(&self, code: u32) -> Option<(&T, u32)> {
        let (first, (last, value)) = self.0.range(..=code).next_back()?;
        (code <= *last).then(|| (value, code - first))
    }
}

#[derive(Default)]
pub(super) struct CMap {
    /// The ranges of first bytes that are a code by themselves.
    single_bytes: Ranges<()>,
    texts: Ranges<Vec<u16>>,
    glyphs: Ranges<u32>,
}

impl CMap {
    pub(super) fn parse(data: &[u8]) -> Self {
        let mut map = Self::default();
        for (operator, operands) in Operations(data) {
            let is_range = operator.ends_with(b"range");
            let mut operands = operands.iter();
            while let Some(Operand::Text(low)) = operands.next() {
                let first = code(low);
                let last = match is_range.then(|| operands.next()) {
                    Some(Some(Operand::Text(high))) => code(high),
                    _ => first,
                };
                if operator == b"endcodespacerange" {
                    if low.len() == 1 {
                        map.single_bytes.insert(first, last, ());
                    }
                    continue;
                }
                match operands.next() {
                    Some(Operand::Text(text)) => map.texts.insert(first, last, units(text)),
                    Some(Operand::Number(glyph)) => map.glyphs.insert(first, last, *glyph as u32),
                    Some(Operand::Open) => {
                        let mut code = first;
                        while let Some(Operand::Text(text)) = operands.next() {
                            map.texts.insert(code, code, units(text));
                            code = code.saturating_add(1);
                        }
                    }
                    _ => {}
                }
            }
        }
        map
    }

    pub(super) fn is_single_byte(&self, first: u8) -> bool {
        self.single_bytes.get(first.into()).is_some()
    }

    pub(super) fn text(&self, code: u32) -> Option<String> {
        let (units, offset) = self.texts.get(code)?;
        let mut units = units.clone();
        if let Some(last) = units.last_mut() {
            *last = last.wrapping_add(offset as u16);
        }
        String::from_utf16(&units).ok()
    }

    pub(super) fn glyph(&self, code: u32) -> Option<u32> {
        self.glyphs
            .get(code)
            .map(|(first, offset)| first.saturating_add(offset))
    }
}

pub(super) fn code(bytes: &[u8]) -> u32 {
    bytes
        .iter()
        .fold(0, |code, &byte| code << 8 | u32::from(byte))
}

fn units(text: &[u8]) -> Vec<u16> {
    // A glyph stands for a few letters at most; more would multiply the size of the text.
    text.chunks(2)
        .take(16)
        .map(|unit| code(unit) as u16)
        .collect()
}
