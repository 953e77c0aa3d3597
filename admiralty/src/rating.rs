use std::{fmt, str::FromStr};

use crate::{Credibility, ParseError, Reliability};

/// A source's reliability beside a claim's credibility, such as `B2`.
///
/// The two are judged apart, so every pair is valid: `E1` is a poor source saying something
/// that others confirm.
///
/// ```
/// use admiralty::{Credibility, Rating, Reliability};
///
/// let rating: Rating = "b2".parse()?;
/// assert_eq!(rating, Rating::new(Reliability::B, Credibility::ProbablyTrue));
/// assert_eq!(rating.to_string(), "B2");
/// # Ok::<(), admiralty::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rating {
    reliability: Reliability,
    credibility: Credibility,
}

impl Rating {
    /// Pairs a letter with a number.
    pub const fn new(reliability: Reliability, credibility: Credibility) -> Self {
        Self {
            reliability,
            credibility,
        }
    }

    /// The letter, which rates the source.
    pub const fn reliability(self) -> Reliability {
        self.reliability
    }

    /// The number, which rates the claim.
    pub const fn credibility(self) -> Credibility {
        self.credibility
    }
}

/// Reads `B2`, `b2`, `B 2`, `B-2` or `B/2`.
impl FromStr for Rating {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let read = || {
            let (letter, rest) = text.trim().split_at_checked(1)?;
            let number = rest.strip_prefix(['-', '/']).unwrap_or(rest);
            Some(Self::new(letter.parse().ok()?, number.parse().ok()?))
        };
        read().ok_or_else(|| ParseError::new(text, "a rating: use A to F, then 1 to 6, as in B2"))
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.reliability, self.credibility))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Rating {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Rating {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}
