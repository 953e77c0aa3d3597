use chrono::{Months, NaiveDate};
use statrs::distribution::{Binomial, DiscreteCDF};

use crate::{Gate, Interval, Measure, Outcome, PartialDate};

/// The gate on the median publication date.
///
/// Undated sources are counted and left out. Of two middle dates the older is the median, and a
/// partial date is too old only when the whole of it is.
///
/// ```
/// use admiralty_gates::{Freshness, Status};
///
/// let dates = ["2019", "2024", "2025-02-11", "n.d."].map(|text| text.parse().ok());
/// let outcome = Freshness::since("2024-06".parse()?).evaluate(dates);
/// assert_eq!(outcome.status(), Status::Passed);
/// # Ok::<(), admiralty_gates::DateError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Freshness {
    cutoff: PartialDate,
}

impl Freshness {
    /// A gate that passes when the median is not before `cutoff`.
    pub const fn since(cutoff: PartialDate) -> Self {
        Self { cutoff }
    }

    /// A gate that passes when the median is at most `years` old on `today`.
    pub fn within_years(years: u32, today: NaiveDate) -> Self {
        let cutoff = today.checked_sub_months(Months::new(years.saturating_mul(12)));
        // Going no further back than any date that can be read keeps the outcome readable too.
        let cutoff = cutoff.max(NaiveDate::from_ymd_opt(1000, 1, 1));
        Self::since(cutoff.unwrap_or(today).into())
    }

    /// Takes each source's date, or `None` where it has none. With no date it is not measurable.
    pub fn evaluate(self, dates: impl IntoIterator<Item = Option<PartialDate>>) -> Outcome {
        let all: Vec<Option<PartialDate>> = dates.into_iter().collect();
        let mut known: Vec<PartialDate> = all.iter().flatten().copied().collect();
        // The last day decides whether a date is too old, so it has to decide the order as well.
        known.sort_unstable_by_key(|&date| (date.latest(), date));
        let median = known.get(known.len().saturating_sub(1) / 2).copied();
        let measure = Measure::MedianDate {
            median,
            cutoff: self.cutoff,
            interval: median_interval(&known),
            dated: known.len(),
            undated: all.len() - known.len(),
        };
        Outcome::new(
            Gate::Freshness,
            median.map(|date| !date.is_before(self.cutoff)),
            measure,
        )
    }
}

/// The narrowest pair of order statistics that holds the true median 95% of the time, whatever
/// the distribution. Under six dates even the oldest and the newest do not.
fn median_interval(sorted: &[PartialDate]) -> Option<Interval<PartialDate>> {
    let below_median = Binomial::new(0.5, sorted.len() as u64).ok()?;
    let skipped = (0..sorted.len())
        .take_while(|&k| below_median.cdf(k as u64) <= 0.025)
        .last()?;
    Some(Interval::new(
        *sorted.get(skipped)?,
        *sorted.iter().nth_back(skipped)?,
    ))
}
