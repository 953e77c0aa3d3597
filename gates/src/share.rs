use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Interval;

/// The standard normal quantile that leaves 2.5% in each tail.
const Z: f64 = 1.959_963_984_540_054;

/// A number that cannot be a share or a threshold.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RangeError {
    /// A part larger than its whole.
    #[error("{count} of {total} is more than the whole")]
    Share {
        /// The part.
        count: usize,
        /// The whole.
        total: usize,
    },
    /// A threshold outside 0 to 1.
    #[error("a threshold is a share from 0 to 1, such as 0.95, not {0}")]
    Threshold(f64),
}

/// So many out of so many, kept as counts.
///
/// ```
/// use admiralty_gates::Share;
///
/// let share: Share = [true, true, false].into_iter().collect();
/// assert_eq!(share, Share::new(2, 3)?);
/// assert_eq!(Share::default().ratio(), None);
/// # Ok::<(), admiralty_gates::RangeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "UncheckedShare")]
pub struct Share {
    count: usize,
    total: usize,
}

impl Share {
    /// `count` out of `total`.
    ///
    /// # Errors
    ///
    /// When `count` exceeds `total`.
    pub const fn new(count: usize, total: usize) -> Result<Self, RangeError> {
        if count > total {
            return Err(RangeError::Share { count, total });
        }
        Ok(Self { count, total })
    }

    /// How many qualify.
    pub const fn count(self) -> usize {
        self.count
    }

    /// How many there are.
    pub const fn total(self) -> usize {
        self.total
    }

    /// The share from 0 to 1, or `None` of nothing.
    pub fn ratio(self) -> Option<f64> {
        (self.total > 0).then(|| self.count as f64 / self.total as f64)
    }

    /// The 95% Wilson score interval, widened to four decimals, or `None` of nothing.
    pub fn interval(self) -> Option<Interval<f64>> {
        let ratio = self.ratio()?;
        let total = self.total as f64;
        let weight = Z * Z / total;
        let centre = (ratio + weight / 2.0) / (1.0 + weight);
        let margin = Z * ((ratio * (1.0 - ratio) + weight / 4.0) / total).sqrt() / (1.0 + weight);
        // Short decimals survive any JSON reader, so a stored outcome equals a recomputed one.
        let low = ((centre - margin) * 1e4).floor() / 1e4;
        let high = ((centre + margin) * 1e4).ceil() / 1e4;
        Some(Interval::new(low.max(0.0), high.min(1.0)))
    }

    /// Whether the share reaches a threshold, or `None` of nothing.
    pub(crate) fn reaches(self, threshold: Threshold) -> Option<bool> {
        // Dividing rounds once, to the same float as the decimal that the fraction equals.
        // Multiplying the threshold by the total would round twice: 0.07 * 100 exceeds 7.
        self.ratio().map(|ratio| ratio >= threshold.0)
    }
}

/// Counts the items that are `true`.
impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(items: I) -> Self {
        items
            .into_iter()
            .fold(Self::default(), |share, qualifies| Self {
                count: share.count + usize::from(qualifies),
                total: share.total + 1,
            })
    }
}

/// Prints `2 of 3 (66.6%)`, rounding down so that a near miss never looks like a pass.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.count, self.total)?;
        match (self.count as u128 * 1000).checked_div(self.total as u128) {
            Some(permille) => write!(f, " ({}%)", permille as f64 / 10.0),
            None => Ok(()),
        }
    }
}

#[derive(Deserialize)]
struct UncheckedShare {
    count: usize,
    total: usize,
}

impl TryFrom<UncheckedShare> for Share {
    type Error = RangeError;

    fn try_from(share: UncheckedShare) -> Result<Self, RangeError> {
        Self::new(share.count, share.total)
    }
}

/// The least share that passes a gate, from 0 to 1. A share exactly at it passes.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub struct Threshold(pub(crate) f64);

impl Threshold {
    /// Checks the range.
    ///
    /// # Errors
    ///
    /// When `share` is not from 0 to 1.
    pub fn new(share: f64) -> Result<Self, RangeError> {
        if (0.0..=1.0).contains(&share) {
            Ok(Self(share))
        } else {
            Err(RangeError::Threshold(share))
        }
    }

    /// The threshold from 0 to 1.
    pub const fn get(self) -> f64 {
        self.0
    }
}

// The range check keeps NaN out.
impl Eq for Threshold {}

impl TryFrom<f64> for Threshold {
    type Error = RangeError;

    fn try_from(share: f64) -> Result<Self, RangeError> {
        Self::new(share)
    }
}

impl From<Threshold> for f64 {
    fn from(threshold: Threshold) -> Self {
        threshold.0
    }
}

/// Prints a percentage, such as `95%`.
impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", (self.0 * 1e8).round() / 1e6)
    }
}
