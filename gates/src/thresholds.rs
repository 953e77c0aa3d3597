use std::num::NonZeroU32;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{
    Corroboration, Coverage, Freshness, Groundedness, Outcome, PartialDate, Share, SourceCount,
    SourceQuality,
};

/// The settings of all six gates, as a configuration file gives them.
///
/// A key that is left out keeps its default. An unknown key or a value out of range is an error.
///
/// ```
/// use admiralty_gates::Thresholds;
///
/// let thresholds: Thresholds = toml::from_str("coverage = 1\nfreshness_years = 10")?;
/// assert_eq!(thresholds.groundedness.threshold().get(), 0.95);
/// assert!(toml::from_str::<Thresholds>("coverage = 90").is_err());
/// # Ok::<(), toml::de::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Thresholds {
    /// The least share of claims with an accepted quote.
    pub groundedness: Groundedness,
    /// The least share of cited sources in Tier 1/2.
    pub source_quality: SourceQuality,
    /// The least share of sub-questions with a Tier 1/2 source.
    pub coverage: Coverage,
    /// The least share of claims with enough origins.
    pub corroboration: Corroboration,
    /// The greatest median age, where [`Inputs::since`] is not given. By default 3.
    pub freshness_years: NonZeroU32,
    /// The least number of cited sources, in place of [`Inputs::source_floor`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_count: Option<usize>,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            groundedness: Groundedness::default(),
            source_quality: SourceQuality::default(),
            coverage: Coverage::default(),
            corroboration: Corroboration::default(),
            freshness_years: NonZeroU32::MIN.saturating_add(2),
            source_count: None,
        }
    }
}

impl Thresholds {
    /// Evaluates every gate, in the order of [`Gate`](crate::Gate).
    pub fn evaluate(&self, inputs: &Inputs) -> Vec<Outcome> {
        let freshness = match inputs.since {
            Some(since) => Freshness::since(since),
            None => Freshness::within_years(self.freshness_years.get(), inputs.today),
        };
        let source_count = SourceCount::new(self.source_count.unwrap_or(inputs.source_floor));
        vec![
            self.groundedness.evaluate(inputs.grounded_claims),
            self.source_quality.evaluate(inputs.trusted_sources),
            self.coverage.evaluate(inputs.covered_sub_questions),
            self.corroboration.evaluate(inputs.corroborated_claims),
            freshness.evaluate(inputs.dates.iter().copied()),
            source_count.evaluate(inputs.trusted_sources.total()),
        ]
    }
}

/// What the gates need to know about a report. Start from [`Inputs::new`] and set the fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inputs {
    /// Claims with an accepted quote, of all claims.
    pub grounded_claims: Share,
    /// Tier 1/2 sources, of all cited sources. Its total is the source count.
    pub trusted_sources: Share,
    /// Sub-questions with a Tier 1/2 source, of all sub-questions.
    pub covered_sub_questions: Share,
    /// Claims that are [corroborated](admiralty::Cascade::is_corroborated), of all claims.
    pub corroborated_claims: Share,
    /// Each cited source's publication date, or `None` where it has none.
    pub dates: Vec<Option<PartialDate>>,
    /// The day from which ages are reckoned.
    pub today: NaiveDate,
    /// The oldest date that the reader asked for.
    pub since: Option<PartialDate>,
    /// The number of sources that a report of this length should cite.
    pub source_floor: usize,
}

impl Inputs {
    /// An empty report, written `today`.
    pub fn new(today: NaiveDate) -> Self {
        Self {
            grounded_claims: Share::default(),
            trusted_sources: Share::default(),
            covered_sub_questions: Share::default(),
            corroborated_claims: Share::default(),
            dates: Vec::new(),
            today,
            since: None,
            source_floor: 0,
        }
    }
}
