//! Ratings of factual reporting that a user supplies. They can only lower a tier.

use std::collections::BTreeMap;
use std::fmt;

use admiralty::Tier;
use serde::{Deserialize, Serialize};

use crate::index::{Index, Pattern};
use crate::{CanonicalUrl, LoadError};

/// A poor rating of a host's factual reporting in the overlay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OverlayFlag {
    /// Flagged, with the tier unchanged.
    Mixed,
    /// One tier lower.
    Low,
    /// One tier lower.
    VeryLow,
}

impl OverlayFlag {
    pub(crate) fn apply(self, tier: Tier) -> Tier {
        match self {
            Self::Mixed => tier,
            Self::Low | Self::VeryLow => Tier::try_from(tier.number() + 1).unwrap_or(tier),
        }
    }
}

impl fmt::Display for OverlayFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mixed => "factual reporting rated mixed",
            Self::Low => "factual reporting rated low",
            Self::VeryLow => "factual reporting rated very low",
        })
    }
}

#[derive(Deserialize)]
struct File {
    dataset_version: Version,
    domains: BTreeMap<String, Record>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "dataset_version must be a string or a number")]
enum Version {
    Text(String),
    Number(serde_json::Number),
}

/// `bias` is not read: a tier follows editorial process, never politics.
#[derive(Deserialize)]
struct Record {
    // Required, though it may be null: a misspelt key must not switch the overlay off.
    #[serde(deserialize_with = "Option::deserialize")]
    factual_reporting: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Overlay {
    pub(crate) version: String,
    /// Good ratings are kept too, so that one shields a subdomain from its parent's.
    flags: Index<Option<OverlayFlag>>,
}

impl Overlay {
    pub(crate) fn parse(json_text: &str) -> Result<Self, LoadError> {
        let file: File = serde_json::from_str(json_text.trim_start_matches('\u{feff}'))
            .map_err(|error| LoadError::Syntax(error.to_string()))?;
        let mut flags = Index::default();
        for (host, record) in file.domains {
            let flag = flag_for(
                &host,
                record.factual_reporting.as_deref().unwrap_or_default(),
            )?;
            // Of two spellings of one host, the worse rating stands.
            let slot = flags.slot(&Pattern::parse(&host)?.text());
            *slot = (*slot).max(Some(flag));
        }
        let version = match file.dataset_version {
            Version::Text(text) => text,
            Version::Number(number) => number.to_string(),
        };
        Ok(Self { version, flags })
    }

    pub(crate) fn flag(&self, url: &CanonicalUrl, behind: Option<&str>) -> Option<OverlayFlag> {
        *self.flags.find_through(url, behind)?.value
    }
}

fn flag_for(host: &str, rating: &str) -> Result<Option<OverlayFlag>, LoadError> {
    let letters = rating.replace(|c: char| c.is_whitespace() || "-_/".contains(c), "");
    match letters.to_lowercase().as_str() {
        "veryhigh" | "high" | "mostlyfactual" | "" | "na" | "unrated" | "notrated" => Ok(None),
        "mixed" => Ok(Some(OverlayFlag::Mixed)),
        "low" => Ok(Some(OverlayFlag::Low)),
        "verylow" => Ok(Some(OverlayFlag::VeryLow)),
        _ => Err(LoadError::Rating {
            host: host.to_owned(),
            rating: rating.to_owned(),
        }),
    }
}
