//! The two parts of the CRAAP test that a source's metadata can answer.

use admiralty::Tier;
use chrono::NaiveDate;

use crate::PartialDate;

/// The age at which currency has fallen to one half: three years.
const HALF_SCORE_DAYS: f64 = 3.0 * 365.25;

/// How current a source is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Currency {
    /// The source has no date, so it is neither fresh nor stale.
    Undated,
    /// The whole of its date is before the oldest one asked for.
    TooOld,
    /// Its score, which is 1 on the day it appears, 1/2 at three years and 1/3 at six.
    Scored(f64),
}

impl Currency {
    /// The score from 0 to 1: zero when too old, `None` when undated.
    pub const fn score(self) -> Option<f64> {
        match self {
            Self::Undated => None,
            Self::TooOld => Some(0.0),
            Self::Scored(score) => Some(score),
        }
    }
}

/// Scores a source's age on `today`, and holds it against the oldest date asked for.
///
/// A partial date is aged from the middle of the days it could mean up to today. A date in the
/// future, such as that of a journal's next issue, counts as today.
///
/// ```
/// use admiralty_gates::{Currency, currency};
///
/// let today = "2026-06-01".parse()?;
/// let since = Some("2024".parse()?);
/// assert_eq!(currency(Some("2023-12".parse()?), since, today), Currency::TooOld);
/// assert_eq!(currency(Some("2026-06-01".parse()?), since, today).score(), Some(1.0));
/// assert_eq!(currency(None, since, today).score(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn currency(
    published: Option<PartialDate>,
    since: Option<PartialDate>,
    today: NaiveDate,
) -> Currency {
    let Some(published) = published else {
        return Currency::Undated;
    };
    if since.is_some_and(|since| published.is_before(since)) {
        return Currency::TooOld;
    }
    let age_of = |day: NaiveDate| (today - day).num_days().max(0) as f64;
    let age = age_of(published.earliest()).midpoint(age_of(published.latest()));
    Currency::Scored(HALF_SCORE_DAYS / (HALF_SCORE_DAYS + age))
}

/// Scores who stands behind a source, from 0 to 1.
///
/// The tier gives 0.9, 0.7, 0.4 or 0.1. A named author adds 0.1, which orders sources within a
/// tier and never lifts one past the next.
///
/// ```
/// use admiralty::Tier;
/// use admiralty_gates::authority;
///
/// assert!(authority(Tier::One, None) > authority(Tier::Two, Some("Science desk")));
/// ```
pub fn authority(tier: Tier, author: Option<&str>) -> f64 {
    let tenths = match tier {
        Tier::One => 9,
        Tier::Two => 7,
        Tier::Three => 4,
        Tier::Four => 1,
    };
    let is_signed = author.is_some_and(|name| name.chars().any(char::is_alphabetic));
    f64::from(tenths + u8::from(is_signed)) / 10.0
}
