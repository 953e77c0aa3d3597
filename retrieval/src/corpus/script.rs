//! Which writing system a text is in. Words match only within one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Indexes hold these numbers, so a change needs a new index version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Script {
    Latin,
    Greek,
    Cyrillic,
    Hebrew,
    Arabic,
    Indic,
    /// Thai, Lao, Burmese and Khmer.
    SoutheastAsian,
    Hangul,
    /// Chinese characters, and the kana that Japanese mixes with them.
    Han,
    Other,
}

impl Script {
    /// `None` for anything but a letter.
    pub(super) fn of_char(c: char) -> Option<Self> {
        c.is_alphabetic().then_some(match u32::from(c) {
            0..=0x2FF | 0x1D00..=0x1EFF | 0x2070..=0x218F | 0xFB00..=0xFB06 | 0xFF21..=0xFF5A => {
                Self::Latin
            }
            0x370..=0x3FF | 0x1F00..=0x1FFF => Self::Greek,
            0x400..=0x52F => Self::Cyrillic,
            0x590..=0x5FF => Self::Hebrew,
            0x600..=0x8FF | 0xFB50..=0xFEFF => Self::Arabic,
            0x900..=0xDFF => Self::Indic,
            0xE00..=0xEFF | 0x1000..=0x109F | 0x1780..=0x17FF => Self::SoutheastAsian,
            0x1100..=0x11FF | 0x3130..=0x318F | 0xAC00..=0xD7FF => Self::Hangul,
            0x3005..=0x30FF
            | 0x31F0..=0x9FFF
            | 0xF900..=0xFAFF
            | 0xFF66..=0xFF9F
            | 0x20000..=0x3FFFF => Self::Han,
            _ => Self::Other,
        })
    }

    /// Whether spaces fail to mark its words. Korean has them, but joins particles to its nouns.
    pub(super) fn is_unspaced(self) -> bool {
        matches!(self, Self::Han | Self::Hangul | Self::SoutheastAsian)
    }

    /// The script that most of a text is in, if it has any words.
    ///
    /// Every language borrows names and symbols, so a word with a capital counts for little and
    /// a lone letter for nothing: "iPhone Pro Max 售价" is Chinese, and "TNF-α" is not Greek.
    pub(super) fn of_text(text: &str) -> Option<Self> {
        let mut weights = BTreeMap::new();
        let mut letters = text
            .chars()
            .map(|c| (Self::of_char(c), c.is_uppercase()))
            .peekable();
        while let Some((script, mut capital)) = letters.next() {
            let Some(script) = script else { continue };
            let mut length = 1_u64;
            while let Some((_, upper)) = letters.next_if(|(next, _)| *next == Some(script)) {
                length += 1;
                capital |= upper;
            }
            *weights.entry(script).or_insert(0) += match length {
                _ if script.is_unspaced() => 5 * length,
                1 => continue,
                _ if capital => 1,
                _ => 5,
            };
        }
        weights
            .into_iter()
            .max_by_key(|&(_, weight)| weight)
            .map(|(script, _)| script)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn borrowed_names_and_symbols_do_not_change_the_script() {
        for (text, script) in [
            ("iPhone 13 Pro Max 售价", Some(Script::Han)),
            ("What does 内卷 mean to students?", Some(Script::Latin)),
            ("TNF-α", Some(Script::Latin)),
            ("東京タワーの高さ", Some(Script::Han)),
            ("서울의 GDP", Some(Script::Hangul)),
            ("Выручка Tesla Motors выросла", Some(Script::Cyrillic)),
            ("2024, 3.5%", None),
        ] {
            assert_eq!(Script::of_text(text), script, "{text}");
        }
    }
}
