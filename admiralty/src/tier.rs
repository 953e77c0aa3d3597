use std::{fmt, str::FromStr};

use crate::{ParseError, Reliability};

const EXPECTED: &str = "a tier: use 1, 2, 3 or 4";

/// How much checking stands behind what a source publishes.
///
/// Tiers sort by number, so the best of several is their `min`.
///
/// ```
/// use admiralty::{Reliability, Tier};
///
/// let tier: Tier = "2".parse()?;
/// assert!(tier.is_trusted());
/// assert_eq!(tier.reliability(), Reliability::B);
/// assert_eq!(tier.min(Tier::Four), tier);
/// # Ok::<(), admiralty::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "u8", try_from = "u8")
)]
pub enum Tier {
    /// Peer-reviewed work, preprint servers, governments and official statistics.
    One = 1,
    /// Universities, laboratories, official documentation, established press and analysts.
    Two = 2,
    /// Trade press, encyclopaedias and edited blogs.
    Three = 3,
    /// Social media, forums, open publishing, and any source that is not known.
    Four = 4,
}

impl Tier {
    /// Every tier, best first.
    pub const ALL: [Self; 4] = [Self::One, Self::Two, Self::Three, Self::Four];

    /// The tier's number, 1 to 4.
    pub const fn number(self) -> u8 {
        self as u8
    }

    /// Whether evidence of this tier counts toward a grade: Tier 1 and Tier 2 do.
    pub const fn is_trusted(self) -> bool {
        matches!(self, Self::One | Self::Two)
    }

    /// The usual letter for this tier, A to D.
    ///
    /// E and F also fall in Tier 4, but take more than the tier to tell: a record of being
    /// wrong, or no record at all.
    pub const fn reliability(self) -> Reliability {
        match self {
            Self::One => Reliability::A,
            Self::Two => Reliability::B,
            Self::Three => Reliability::C,
            Self::Four => Reliability::D,
        }
    }
}

impl From<Tier> for u8 {
    fn from(tier: Tier) -> Self {
        tier.number()
    }
}

impl TryFrom<u8> for Tier {
    type Error = ParseError;

    fn try_from(number: u8) -> Result<Self, ParseError> {
        let found = Self::ALL.into_iter().find(|tier| tier.number() == number);
        found.ok_or_else(|| ParseError::new(number, EXPECTED))
    }
}

/// Reads `2` or `Tier 2`, in any letter case.
impl FromStr for Tier {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let lower = text.trim().to_ascii_lowercase();
        let digit = lower.strip_prefix("tier").unwrap_or(&lower).trim_start();
        let found = Self::ALL.into_iter().find(|tier| tier.to_string() == digit);
        found.ok_or_else(|| ParseError::new(text, EXPECTED))
    }
}

/// Prints the number alone.
impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}
