//! A subject's own site.

use admiralty_core::{FirstParty, Source, Tier};
use admiralty_tier_registry::{Grading, HostFilter, PatternError, Registry};

/// The parts of a site where other people write.
const OPEN_PLACES: &str = "forum|forums|community|discuss|discussions|discourse|users|answers|issues|pull|merge_requests|comments";

#[derive(Debug)]
pub(crate) struct OwnSite {
    pub name: String,
    why: String,
    /// Admits every page but the site's.
    elsewhere: HostFilter,
}

impl OwnSite {
    pub(crate) fn new(party: &FirstParty, registry: &Registry) -> Result<Self, PatternError> {
        let elsewhere = HostFilter::from_lists(&[], &[&party.site])?;
        let named_by_address = || {
            let grading = registry.grade(&party.site).ok()?;
            let address = grading.canonical().unicode();
            let name = match address
                .rsplit_once('/')
                .filter(|_| grading.hosts_others_work())
            {
                Some((_, last)) => last,
                None => grading.publisher().split('.').next()?,
            };
            Some(name.to_owned())
        };
        let name = party.name.clone().or_else(named_by_address);
        Ok(Self {
            name: name.unwrap_or_else(|| party.site.clone()),
            why: party.directory.clone().unwrap_or("the user".to_owned()),
            elsewhere,
        })
    }

    pub(crate) fn holds(&self, grading: &Grading) -> bool {
        let mut parts = grading.canonical().punycode().split(['.', '/']);
        !self.elsewhere.admits(grading)
            && !parts.any(|part| OPEN_PLACES.split('|').any(|open| open == part))
    }

    pub(crate) fn raise(&self, source: &mut Source) {
        (source.tier, source.reliability) = (Tier::Two, Tier::Two.reliability());
        (source.primary, source.first_party) = (true, Some(self.name.clone()));
        source.notes = vec![format!(
            "Tier 2 for this run, as {} names it the own site of {}: it counts only on that subject's own acts, products and prices",
            self.why, self.name
        )];
    }
}
