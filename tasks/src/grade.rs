use admiralty_core::{Reliability, Tier};
use admiralty_tier_registry::{OverlayFlag, Registry, UrlError};
use serde::Serialize;

/// A URL's tier, and why it has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GradedUrl {
    /// The URL, as given.
    pub url: String,
    /// Its canonical form, without the scheme.
    pub url_canonical: String,
    /// Whether the registry has an entry for it.
    pub known: bool,
    /// Its tier.
    pub domain_tier: Tier,
    /// Its reliability.
    pub admiralty_reliability: Reliability,
    /// Who publishes it.
    pub publisher: String,
    /// The host that it imitates.
    pub lookalike_of: Option<String>,
    /// What the ratings overlay says of it.
    pub overlay: Option<OverlayFlag>,
    /// The grade and its reason, in a line.
    pub reason: String,
}

/// Grades one URL, or a bare host.
pub fn grade_url(registry: &Registry, url: &str) -> Result<GradedUrl, UrlError> {
    let grading = registry.grade(url)?;
    Ok(GradedUrl {
        url: url.to_owned(),
        url_canonical: grading.canonical().unicode().to_owned(),
        known: grading.known(),
        domain_tier: grading.tier(),
        admiralty_reliability: grading.reliability(),
        publisher: grading.publisher().to_owned(),
        lookalike_of: grading.lookalike_of().map(str::to_owned),
        overlay: grading.overlay_flag(),
        reason: grading.to_string(),
    })
}
