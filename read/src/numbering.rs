//! The numbers that a program, not the author, puts before the items of a list.

/// How a count is written.
#[derive(Clone, Copy, Default)]
pub(crate) enum Numerals {
    #[default]
    Decimal,
    TwoDigits,
    Chinese,
    LowerLetters,
    UpperLetters,
    LowerRoman,
    UpperRoman,
}

/// How the items at one depth of a list are numbered.
#[derive(Clone, Default)]
pub(crate) struct Level {
    pub(crate) numerals: Numerals,
    pub(crate) start: i64,
    /// As `%1.%2`, where `%1` is the count at the first depth. Empty for a bullet.
    pub(crate) template: String,
    /// Whether the counts of outer depths are written in digits too, as in "1.01" under "Article I".
    pub(crate) is_legal: bool,
}

pub(crate) const MOST_LEVELS: usize = 9;
pub(crate) type Levels = [Level; MOST_LEVELS];
/// A number is said for every item, so a longer template is cut.
const TEMPLATE_BYTES: usize = 64;

/// How far a list has counted at each depth.
#[derive(Clone, Default)]
pub(crate) struct Counter([Option<i64>; MOST_LEVELS]);

impl Counter {
    /// Counts an item, which may `restart` the count, and gives its number.
    pub(crate) fn next(&mut self, levels: &Levels, depth: usize, restart: Option<i64>) -> String {
        let depth = depth.min(MOST_LEVELS - 1);
        let own = &levels[depth];
        let following = self.0[depth].map(|count| count.saturating_add(1));
        self.0[depth] = restart.or(following);
        self.0[depth + 1..].fill(None);
        let mut number =
            own.template[..own.template.floor_char_boundary(TEMPLATE_BYTES)].to_owned();
        for (at, level) in levels.iter().enumerate().take(depth + 1) {
            let count = *self.0[at].get_or_insert(level.start);
            let is_in_digits = own.is_legal && at < depth;
            let numerals = if is_in_digits {
                Numerals::Decimal
            } else {
                level.numerals
            };
            number = number.replace(&format!("%{}", at + 1), &numerals.write(count));
        }
        number.trim().to_owned()
    }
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
            (Self::TwoDigits, _) => format!("{count:02}"),
            (Self::Chinese, 1..100) => {
                let digit = |digit: i64| "〇一二三四五六七八九".chars().nth(digit as usize);
                let tens = digit(count / 10).filter(|_| count >= 20);
                let ones = digit(count % 10).filter(|_| count % 10 > 0);
                [tens, (count >= 10).then_some('十'), ones]
                    .iter()
                    .flatten()
                    .collect()
            }
            _ => count.to_string(),
        }
    }
}
