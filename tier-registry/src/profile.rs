//! The kinds of research that select an allow list and a block list.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};

/// A kind of research. It selects the hosts to search first and the hosts to leave out.
///
/// ```
/// use admiralty_tier_registry::Profile;
///
/// assert_eq!("Current Affairs".parse(), Ok(Profile::CurrentAffairs));
/// assert_eq!(Profile::CurrentAffairs.to_string(), "current-affairs");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Profile {
    /// Journals, preprints and research bodies.
    Academic,
    /// Official documentation, standards and engineering research.
    Technical,
    /// The established press, governments and statistics.
    CurrentAffairs,
    /// The best of each of the others.
    #[default]
    Mixed,
}

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = &[
        Self::Academic,
        Self::Technical,
        Self::CurrentAffairs,
        Self::Mixed,
    ];

    /// The name as it is printed and serialised, such as `current-affairs`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Academic => "academic",
            Self::Technical => "technical",
            Self::CurrentAffairs => "current-affairs",
            Self::Mixed => "mixed",
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Profile {
    type Err = ParseProfileError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim().replace([' ', '_'], "-");
        Self::ALL
            .iter()
            .copied()
            .find(|profile| profile.as_str().eq_ignore_ascii_case(&name))
            .ok_or_else(|| ParseProfileError(text.to_owned()))
    }
}

impl<'de> Deserialize<'de> for Profile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

/// The text names no [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown profile {0:?}: use academic, technical, current-affairs or mixed")]
pub struct ParseProfileError(String);
