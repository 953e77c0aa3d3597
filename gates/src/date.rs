use std::{fmt, str::FromStr};

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{DateError, spelling};

/// A year, a month or a day: a date no more exact than its source gave it.
///
/// It is read from most ways of [spelling a date](Self::from_str), and printed and stored as
/// `2024`, `2024-03` or `2024-03-05`. Dates sort by their first day, the less exact one first.
///
/// ```
/// use admiralty_gates::PartialDate;
///
/// let date: PartialDate = "Feb 2024".parse()?;
/// assert_eq!(date.to_string(), "2024-02");
/// assert_eq!(date.latest().to_string(), "2024-02-29");
/// assert!("03/04/2024".parse::<PartialDate>().is_err());
/// # Ok::<(), admiralty_gates::DateError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartialDate {
    earliest: NaiveDate,
    precision: Precision,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Precision {
    Year,
    Month,
    Day,
}

impl PartialDate {
    /// Builds a date from its known parts. It is `None` for a day without a month, a date that is
    /// not in the calendar, or a year outside 1000 to 9999.
    pub fn new(year: i32, month: Option<u32>, day: Option<u32>) -> Option<Self> {
        let precision = match (month, day) {
            (None, None) => Precision::Year,
            (Some(_), None) => Precision::Month,
            (Some(_), Some(_)) => Precision::Day,
            (None, Some(_)) => return None,
        };
        let earliest = NaiveDate::from_ymd_opt(year, month.unwrap_or(1), day.unwrap_or(1))?;
        (1000..=9999).contains(&year).then_some(Self {
            earliest,
            precision,
        })
    }

    /// The year.
    pub fn year(self) -> i32 {
        self.earliest.year()
    }

    /// The month, from 1, if it is known.
    pub fn month(self) -> Option<u32> {
        (self.precision >= Precision::Month).then(|| self.earliest.month())
    }

    /// The day of the month, from 1, if it is known.
    pub fn day(self) -> Option<u32> {
        (self.precision == Precision::Day).then(|| self.earliest.day())
    }

    /// The first day that this date could mean.
    pub fn earliest(self) -> NaiveDate {
        self.earliest
    }

    /// The last day that this date could mean.
    pub fn latest(self) -> NaiveDate {
        let first = self.earliest;
        let last = match self.precision {
            Precision::Year => NaiveDate::from_ymd_opt(first.year(), 12, 31),
            Precision::Month => first.with_day(first.num_days_in_month().into()),
            Precision::Day => None,
        };
        last.unwrap_or(first)
    }

    /// Whether this date ends before the other begins. `2024` is not before `2024-06`.
    pub fn is_before(self, other: Self) -> bool {
        self.latest() < other.earliest
    }
}

impl From<NaiveDate> for PartialDate {
    fn from(day: NaiveDate) -> Self {
        Self {
            earliest: day,
            precision: Precision::Day,
        }
    }
}

impl FromStr for PartialDate {
    type Err = DateError;

    /// Reads a date with a four-digit year, in any letter case and with any usual separators:
    /// `2024`, `2024-03`, `2024/3/5`, `20240305`, `March 5th, 2024`, `5 Mar 2024`, `Mar 2024`,
    /// `2024年3月5日`. A timestamp gives the day that it shows, in its own time zone.
    ///
    /// `25/12/2024` is read, since it can mean only one day. `03/04/2024` is refused.
    fn from_str(text: &str) -> Result<Self, DateError> {
        spelling::read(text)
    }
}

impl fmt::Display for PartialDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.precision {
            Precision::Year => self.year().to_string(),
            Precision::Month => format!("{}-{:02}", self.year(), self.earliest.month()),
            Precision::Day => self.earliest.to_string(),
        })
    }
}

impl fmt::Debug for PartialDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for PartialDate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads a string, or the number that an unquoted year is in JSON, YAML and TOML.
impl<'de> Deserialize<'de> for PartialDate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DateVisitor)
    }
}

struct DateVisitor;

impl de::Visitor<'_> for DateVisitor {
    type Value = PartialDate;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a year, or a date in quotes such as \"2024-03-05\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<PartialDate, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, year: i64) -> Result<PartialDate, E> {
        self.visit_str(&year.to_string())
    }

    fn visit_u64<E: de::Error>(self, year: u64) -> Result<PartialDate, E> {
        self.visit_str(&year.to_string())
    }
}
