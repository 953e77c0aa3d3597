use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{PartialDate, Share, Threshold};

/// Names a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Gate {
    /// See [`Groundedness`](crate::Groundedness).
    Groundedness,
    /// See [`SourceQuality`](crate::SourceQuality).
    SourceQuality,
    /// See [`Coverage`](crate::Coverage).
    Coverage,
    /// See [`Corroboration`](crate::Corroboration).
    Corroboration,
    /// See [`Freshness`](crate::Freshness).
    Freshness,
    /// See [`SourceCount`](crate::SourceCount).
    SourceCount,
}

impl Gate {
    /// What to do when this gate fails.
    pub const fn remedy(self) -> Remedy {
        match self {
            Self::Groundedness => Remedy::SearchUngrounded,
            Self::SourceQuality => Remedy::UseReserveList,
            Self::Coverage => Remedy::AddFollowUp,
            Self::Corroboration => Remedy::SearchUncorroborated,
            Self::Freshness => Remedy::AddRecency,
            Self::SourceCount => Remedy::Widen,
        }
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Groundedness => "groundedness",
            Self::SourceQuality => "source quality",
            Self::Coverage => "coverage",
            Self::Corroboration => "corroboration",
            Self::Freshness => "freshness",
            Self::SourceCount => "source count",
        })
    }
}

/// A gate's verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The measure reaches the threshold.
    Passed,
    /// The measure falls short.
    Failed,
    /// There was nothing to measure, which is not a pass.
    NotMeasurable,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::NotMeasurable => "not measurable",
        })
    }
}

/// What to do about a failed gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remedy {
    /// Search again for the claims that have no accepted quote.
    SearchUngrounded,
    /// Widen the search to the plan's reserve list of sources.
    UseReserveList,
    /// Add a follow-up to each sub-question that has no Tier 1/2 source.
    AddFollowUp,
    /// Search again for the claims that have too few origins.
    SearchUncorroborated,
    /// Add a sub-question about recent developments.
    AddRecency,
    /// Widen the search.
    Widen,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::SearchUngrounded => "search again for the claims without a quote",
            Self::UseReserveList => "widen the search to the reserve list",
            Self::AddFollowUp => "add a follow-up sub-question",
            Self::SearchUncorroborated => "search again for the claims with too few origins",
            Self::AddRecency => "add a recency sub-question",
            Self::Widen => "widen the search",
        })
    }
}

/// A 95% confidence interval, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interval<T> {
    low: T,
    high: T,
}

impl<T: Copy> Interval<T> {
    pub(crate) const fn new(low: T, high: T) -> Self {
        Self { low, high }
    }

    /// The lower end.
    pub const fn low(self) -> T {
        self.low
    }

    /// The upper end.
    pub const fn high(self) -> T {
        self.high
    }
}

/// What a gate measured, and what it held that against.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// For groundedness, source quality, coverage and corroboration.
    #[non_exhaustive]
    Share {
        /// The counts.
        share: Share,
        /// The least share that passes.
        threshold: Threshold,
        /// The share's interval, unless it is a share of nothing.
        interval: Option<Interval<f64>>,
    },
    /// For freshness.
    #[non_exhaustive]
    MedianDate {
        /// The median publication date, if any source has a date.
        median: Option<PartialDate>,
        /// The oldest median that passes.
        cutoff: PartialDate,
        /// The median's interval, which takes at least six dates.
        interval: Option<Interval<PartialDate>>,
        /// Sources with a date.
        dated: usize,
        /// Sources without one.
        undated: usize,
    },
    /// For the source count, which is exact and so has no interval.
    #[non_exhaustive]
    Count {
        /// Sources cited.
        count: usize,
        /// The least count that passes.
        floor: usize,
    },
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Share {
                share,
                threshold,
                interval,
            } => {
                write!(f, "{share}")?;
                if let Some(Interval { low, high }) = interval {
                    write!(
                        f,
                        ", 95% interval {:.1}% to {:.1}%",
                        low * 100.0,
                        high * 100.0
                    )?;
                }
                write!(f, ", needs {threshold}")
            }
            Self::MedianDate {
                median,
                cutoff,
                interval,
                dated,
                undated,
            } => {
                if let Some(median) = median {
                    write!(f, "median {median}, ")?;
                }
                write!(f, "{dated} dated and {undated} undated")?;
                if let Some(Interval { low, high }) = interval {
                    write!(f, ", 95% interval {low} to {high}")?;
                }
                write!(f, ", needs {cutoff} or later")
            }
            Self::Count { count, floor } => write!(f, "{count} cited, needs {floor}"),
        }
    }
}

/// One gate's verdict, with the figures behind it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    gate: Gate,
    status: Status,
    measure: Measure,
}

impl Outcome {
    pub(crate) const fn new(gate: Gate, passed: Option<bool>, measure: Measure) -> Self {
        let status = match passed {
            Some(true) => Status::Passed,
            Some(false) => Status::Failed,
            None => Status::NotMeasurable,
        };
        Self {
            gate,
            status,
            measure,
        }
    }

    /// Which gate this is.
    pub const fn gate(&self) -> Gate {
        self.gate
    }

    /// The verdict. It rests on the measured value; the interval only informs.
    pub const fn status(&self) -> Status {
        self.status
    }

    /// The counts, threshold and interval.
    pub const fn measure(&self) -> Measure {
        self.measure
    }

    /// What to do next, if the gate failed.
    pub fn remedy(&self) -> Option<Remedy> {
        (self.status == Status::Failed).then(|| self.gate.remedy())
    }
}

/// Prints the gate, the verdict and the figures on one line.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}", self.gate, self.status, self.measure)
    }
}
