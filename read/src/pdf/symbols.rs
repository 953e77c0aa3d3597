//! Fonts of signs, whose codes pass for letters or for private characters: 50 µg as "50 mg".

use std::sync::LazyLock;

use super::code_table;

static SYMBOL: LazyLock<Vec<(String, f64)>> = LazyLock::new(|| code_table::standard("Symbol"));
static DINGBATS: LazyLock<Vec<(String, f64)>> =
    LazyLock::new(|| code_table::standard("ZapfDingbats"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signs {
    Symbol,
    Dingbats,
    Wingdings,
}

impl Signs {
    /// By a font's name, in lower case and without a subset's prefix.
    pub(super) fn of(name: &str) -> Option<Self> {
        let family = name.split([',', '-']).next()?.replace(' ', "");
        match &*family {
            "symbol" | "symbolmt" | "symbolstd" | "symbolps" | "standardsyml"
            | "standardsymbolsps" => Some(Self::Symbol),
            "zapfdingbats" | "zapfdingbatsitc" | "itczapfdingbats" | "dingbats" => {
                Some(Self::Dingbats)
            }
            "wingdings" => Some(Self::Wingdings),
            _ => None,
        }
    }

    /// The text and the width of each code, if it is one of the standard fonts.
    pub(super) fn codes(self) -> &'static [(String, f64)] {
        match self {
            Self::Symbol => &SYMBOL,
            Self::Dingbats => &DINGBATS,
            Self::Wingdings => &[],
        }
    }

    fn sign(self, code: u8) -> Option<char> {
        Some(match (self, code) {
            (_, b' ') => ' ',
            (Self::Wingdings, 0x6F..=0x72 | 0xA8) => '☐',
            (Self::Wingdings, 0x78 | 0xFD | 0xFE) => '☒',
            (Self::Wingdings, 0xFB) => '✗',
            (Self::Wingdings, 0xFC) => '✓',
            (Self::Wingdings, 0xDF | 0xE7) => '←',
            (Self::Wingdings, 0xE0 | 0xE8) => '→',
            (Self::Wingdings, 0xE1 | 0xE9) => '↑',
            (Self::Wingdings, 0xE2 | 0xEA) => '↓',
            // The rest are pictures, which serve as bullets.
            (Self::Wingdings, _) => '•',
            (Self::Symbol, 0xD2 | 0xE2) => '®',
            (Self::Symbol, 0xD3 | 0xE3) => '©',
            (Self::Symbol, 0xD4 | 0xE4) => '™',
            _ => (self.codes().get(usize::from(code))?.0.chars().next())
                .filter(|c| !c.is_control())?,
        })
    }
}

/// What a glyph of this width shows, when its font says `said`. `None` if that cannot be known.
pub(super) fn shown(said: char, signs: Option<Signs>, width: f64) -> Option<char> {
    let code = u32::from(said) as u8;
    match (said, signs) {
        // Windows keeps a font of signs at these codes.
        ('\u{F020}'..='\u{F0FF}', Some(signs)) => signs.sign(code),
        // The bullets of Symbol and Wingdings.
        ('\u{F0B7}' | '\u{F0A7}', None) => Some('•'),
        // Printer drivers drop a font's name, but its widths give it away.
        ('\u{F020}'..='\u{F0FF}', None) => {
            let (_, standard) = SYMBOL.get(usize::from(code))?;
            Signs::Symbol
                .sign(code)
                .filter(|_| (standard - width).abs() < 0.003)
        }
        // Adobe's old-style figures and small capitals.
        ('\u{F721}'..='\u{F7FF}', _) => Some(char::from(code)),
        ('\u{F6D9}' | '\u{F8E9}', _) => Some('©'),
        ('\u{F6DA}' | '\u{F8E8}', _) => Some('®'),
        ('\u{F6DB}' | '\u{F8EA}', _) => Some('™'),
        // The pieces of tall brackets, which say nothing.
        ('\u{F8E5}'..='\u{F8FE}', _) => Some(said),
        ('\u{E000}'..='\u{F8FF}', _) => None,
        // A character that the font lacks is its code, misread as Latin-1.
        ('!'..='~' | '¡'..='ÿ', Some(signs))
            if !signs.codes().iter().any(|(text, _)| text.starts_with(said)) =>
        {
            signs.sign(code)
        }
        _ => Some(said),
    }
}

/// Linotype's fonts for mathematics, common in journals, number their glyphs and keep them at the
/// codes of digits. One that is not known must not pass for its digit.
pub(super) fn numbered(name: &str) -> Option<&'static str> {
    Some(match name.strip_prefix('H')?.parse::<u32>().ok()? {
        9251 => "α",
        9252 => "β",
        9253 => "γ",
        9262 => "µ",
        11001 => "+",
        11002 => "−",
        11003 => "×",
        11005 => "=",
        11006 => "±",
        11011 => "∼",
        11021 => "<",
        11022 => ">",
        11034 => "°",
        11349 => "≤",
        11350 => "≥",
        9000.. => "\u{FFFD}",
        _ => return None,
    })
}
