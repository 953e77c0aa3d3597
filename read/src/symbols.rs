//! Fonts that draw other signs in the places of letters: in Symbol, "m" shows as "μ".

/// What Symbol shows for the codes from 0x20, and from 0xA0.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = " ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ 〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";
/// Programs store a symbol font's codes this far up, among the private characters.
const PRIVATE: u32 = 0xF000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Font {
    #[default]
    Text,
    Symbol,
    Wingdings,
    Wingdings2,
    /// Any other font of pictures.
    Dingbats,
}

impl Font {
    pub(crate) fn named(name: &str) -> Self {
        match &*name.trim_matches([' ', '"', '\'']).to_ascii_lowercase() {
            "symbol" | "symbolmt" | "symbol mt" => Self::Symbol,
            "wingdings" => Self::Wingdings,
            "wingdings 2" => Self::Wingdings2,
            "wingdings 3" | "webdings" => Self::Dingbats,
            _ => Self::Text,
        }
    }

    /// What a reader sees where `text` is set in this font.
    pub(crate) fn shown(self, text: &str) -> String {
        if self == Self::Text {
            return text.to_owned();
        }
        text.chars().map(|c| self.sign(c)).collect()
    }

    /// As [`shown`](Self::shown), for a font that only the private characters are set in.
    pub(crate) fn shown_for_private(self, text: &str) -> String {
        let sign = |c: char| if c < '\u{100}' { c } else { self.sign(c) };
        text.chars().map(sign).collect()
    }

    fn sign(self, c: char) -> char {
        let code = u32::from(c);
        let Ok(code) = u8::try_from(code.checked_sub(PRIVATE).unwrap_or(code)) else {
            return c;
        };
        let nth =
            |signs: &str, first: u8| signs.chars().nth(usize::from(code - first)).unwrap_or(c);
        match (self, code) {
            (Self::Text, _) | (_, ..0x20) => c,
            (_, 0x20 | 0xA0) => ' ',
            (Self::Symbol, 0xA0..) => nth(SYMBOL_HIGH, 0xA0),
            (Self::Symbol, _) => nth(SYMBOL_LOW, 0x20),
            (Self::Wingdings, 0xFC) | (Self::Wingdings2, 0x50) => '✓',
            (Self::Wingdings, 0xFB) | (Self::Wingdings2, 0x4F) => '✗',
            (Self::Wingdings, 0xFE) | (Self::Wingdings2, 0x52) => '☑',
            (Self::Wingdings, 0x78 | 0xFD) | (Self::Wingdings2, 0x51 | 0x53 | 0x54) => '☒',
            (Self::Wingdings, 0x6F..=0x72 | 0xA8) | (Self::Wingdings2, 0xA3) => '☐',
            (Self::Wingdings, 0x4A..=0x4C) => nth("☺😐☹", 0x4A),
            (Self::Wingdings, 0xDF..=0xE2) => nth("←→↑↓", 0xDF),
            (Self::Wingdings, 0xE7..=0xEA) => nth("←→↑↓", 0xE7),
            (Self::Wingdings, 0xEF..=0xF2) => nth("⇦⇨⇧⇩", 0xEF),
            _ => '•',
        }
    }
}
