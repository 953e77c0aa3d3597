use std::{fmt, str::FromStr};

use crate::{ParseError, Tier};

/// How far a source can be relied on: the letter of a [`Rating`](crate::Rating).
///
/// There is no `Ord`, because F means that the source has no record, not that it is worse than E.
///
/// ```
/// use admiralty::Reliability;
///
/// let reliability: Reliability = "b".parse()?;
/// assert_eq!(reliability.label(), "USUALLY RELIABLE");
/// # Ok::<(), admiralty::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Reliability {
    /// Completely reliable.
    A,
    /// Usually reliable.
    B,
    /// Fairly reliable.
    C,
    /// Not usually reliable.
    D,
    /// Unreliable.
    E,
    /// Cannot be judged.
    F,
}

impl Reliability {
    /// Every letter, A to F.
    pub const ALL: [Self; 6] = [Self::A, Self::B, Self::C, Self::D, Self::E, Self::F];

    /// The capital letter.
    pub const fn letter(self) -> char {
        (b'A' + self as u8) as char
    }

    /// What the letter stands for, such as `USUALLY RELIABLE`.
    pub const fn label(self) -> &'static str {
        match self {
            Self::A => "COMPLETELY RELIABLE",
            Self::B => "USUALLY RELIABLE",
            Self::C => "FAIRLY RELIABLE",
            Self::D => "NOT USUALLY RELIABLE",
            Self::E => "UNRELIABLE",
            Self::F => "CANNOT BE JUDGED",
        }
    }

    /// The tier that this letter falls in.
    pub const fn tier(self) -> Tier {
        match self {
            Self::A => Tier::One,
            Self::B => Tier::Two,
            Self::C => Tier::Three,
            Self::D | Self::E | Self::F => Tier::Four,
        }
    }
}

/// Reads the letter, in either case.
impl FromStr for Reliability {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let letter = text.trim().to_ascii_uppercase();
        let found = Self::ALL.into_iter().find(|it| it.to_string() == letter);
        found.ok_or_else(|| ParseError::new(text, "a reliability: use a letter from A to F"))
    }
}

/// Prints the letter alone.
impl fmt::Display for Reliability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}
