use std::{fmt, str::FromStr};

use crate::ParseError;

const EXPECTED: &str = "a credibility: use a number from 1 to 6";

/// How well a claim is corroborated: the number of a [`Rating`](crate::Rating).
///
/// There is no `Ord`, because 6 is off the scale: a claim that nobody has checked is neither
/// better nor worse than one that was found improbable. Compare with
/// [`is_better_than`](Self::is_better_than), and sort a list by [`number`](Self::number).
///
/// ```
/// use admiralty::Credibility::{Confirmed, Improbable, Unverified};
///
/// assert!(Confirmed.is_better_than(Improbable));
/// assert!(!Improbable.is_better_than(Unverified) && !Unverified.is_better_than(Improbable));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "u8", try_from = "u8")
)]
pub enum Credibility {
    /// 1: enough independent origins agree, and none disagrees.
    Confirmed = 1,
    /// 2: well supported, but short of confirmation.
    ProbablyTrue = 2,
    /// 3: one origin says so, and none disagrees.
    PossiblyTrue = 3,
    /// 4: origins disagree.
    Doubtful = 4,
    /// 5: several origins deny it, and none supports it.
    Improbable = 5,
    /// 6: there is too little evidence to judge.
    Unverified = 6,
}

impl Credibility {
    /// Every credibility, 1 to 6.
    pub const ALL: [Self; 6] = [
        Self::Confirmed,
        Self::ProbablyTrue,
        Self::PossiblyTrue,
        Self::Doubtful,
        Self::Improbable,
        Self::Unverified,
    ];

    /// The number, 1 to 6.
    pub const fn number(self) -> u8 {
        self as u8
    }

    /// What the number stands for, such as `PROBABLY TRUE`.
    pub const fn label(self) -> &'static str {
        match self {
            Self::Confirmed => "CONFIRMED",
            Self::ProbablyTrue => "PROBABLY TRUE",
            Self::PossiblyTrue => "POSSIBLY TRUE",
            Self::Doubtful => "DOUBTFUL",
            Self::Improbable => "IMPROBABLE",
            Self::Unverified => "UNVERIFIED",
        }
    }

    /// Whether the claim should be kept out of the findings until it is checked: grades 4 to 6.
    pub const fn needs_verification(self) -> bool {
        matches!(self, Self::Doubtful | Self::Improbable | Self::Unverified)
    }

    /// Whether both are on the scale of 1 to 5 and this one is nearer to 1.
    pub const fn is_better_than(self, other: Self) -> bool {
        !matches!(other, Self::Unverified) && self.number() < other.number()
    }
}

impl From<Credibility> for u8 {
    fn from(credibility: Credibility) -> Self {
        credibility.number()
    }
}

impl TryFrom<u8> for Credibility {
    type Error = ParseError;

    fn try_from(number: u8) -> Result<Self, ParseError> {
        let found = Self::ALL.into_iter().find(|it| it.number() == number);
        found.ok_or_else(|| ParseError::new(number, EXPECTED))
    }
}

/// Reads the number or the label, in any letter case.
impl FromStr for Credibility {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let name = text.trim();
        Self::ALL
            .into_iter()
            .find(|it| it.to_string() == name || it.label().eq_ignore_ascii_case(name))
            .ok_or_else(|| ParseError::new(text, EXPECTED))
    }
}

/// Prints the number alone.
impl fmt::Display for Credibility {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}
