//! The numbers that a program, not the author, puts before the items of a list.

/// How a count is written.
#[derive(Clone, Copy, Default)]
pub(crate) enum Numerals {
    #[default]
    Decimal,
    LowerLetters,
    UpperLetters,
    LowerRoman,
    UpperRoman,
}

const ROMAN: [(i64, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

impl Numerals {
    /// By how they write one, which is how HTML and OpenDocument name them.
    pub(crate) fn starting_with(one: &str) -> Self {
        match one {
            "a" => Self::LowerLetters,
            "A" => Self::UpperLetters,
            "i" => Self::LowerRoman,
            "I" => Self::UpperRoman,
            _ => Self::Decimal,
        }
    }

    pub(crate) fn write(self, count: i64) -> String {
        match (self, count) {
            (Self::UpperLetters, _) => Self::LowerLetters.write(count).to_uppercase(),
            (Self::UpperRoman, _) => Self::LowerRoman.write(count).to_uppercase(),
            // After z come aa and bb, as in Word.
            (Self::LowerLetters, 1..=780) => {
                let letter = char::from(b'a' + ((count - 1) % 26) as u8);
                letter.to_string().repeat((count as usize).div_ceil(26))
            }
            (Self::LowerRoman, 1..4000) => {
                let (mut written, mut left) = (String::new(), count);
                for (value, letters) in ROMAN {
                    written += &letters.repeat((left / value) as usize);
                    left %= value;
                }
                written
            }
            _ => count.to_string(),
        }
    }
}
