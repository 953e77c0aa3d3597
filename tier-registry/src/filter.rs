//! The allow list and block list of one piece of research.

use std::fmt;

use admiralty::Tier;

use crate::index::{Index, Pattern};
use crate::{Grading, PatternError, Profile, Registry};

/// Which hosts to search first, and which never to read.
///
/// The allow list is a preference: a host on neither list is admitted.
///
/// ```
/// use admiralty_tier_registry::{HostFilter, Profile, Registry};
///
/// let registry = Registry::builtin();
/// let filter = HostFilter::new(&registry, Profile::Academic, &["reddit.com"], &["nature.com"])?;
/// assert!(filter.admits(&registry.grade("https://reddit.com/r/science")?));
/// assert!(!filter.admits(&registry.grade("https://doi.org/10.1038/171737a0")?));
/// assert_eq!(filter.notices()[0].to_string(), "reddit.com is Tier 4: it cannot support a claim");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct HostFilter {
    allow: Vec<String>,
    block: Vec<String>,
    rules: Index<Rule>,
    notices: Vec<DomainNotice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    Allow,
    Block,
}

/// Why a host that the user asked for will not count as they may expect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DomainNotice {
    /// It is searched, but it is below Tier 2.
    BelowTierTwo {
        /// The host, in canonical form.
        host: String,
        /// Its tier.
        tier: Tier,
    },
    /// It is also excluded, and exclusion wins.
    Excluded {
        /// The host, in canonical form.
        host: String,
    },
    /// It imitates another host, so it is left out.
    Lookalike {
        /// The host, in canonical form.
        host: String,
        /// The host that it imitates.
        original: String,
    },
}

impl fmt::Display for DomainNotice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BelowTierTwo {
                host,
                tier: Tier::Three,
            } => {
                write!(f, "{host} is Tier 3: it cannot change a claim's grade")
            }
            Self::BelowTierTwo { host, .. } => {
                write!(f, "{host} is Tier 4: it cannot support a claim")
            }
            Self::Excluded { host } => write!(f, "{host} is also excluded: it is left out"),
            Self::Lookalike { host, original } => {
                write!(f, "{host} is a look-alike of {original}: it is left out")
            }
        }
    }
}

impl HostFilter {
    /// A profile's lists, with `domains` at the head of the allow list and `exclude` at the head
    /// of the block list. `domains` beats the profile's block list, and `exclude` beats everything.
    ///
    /// # Errors
    ///
    /// If an item is not a host, a suffix such as `.gov`, or a host with a path.
    pub fn new<S: AsRef<str>>(
        registry: &Registry,
        profile: Profile,
        domains: &[S],
        exclude: &[S],
    ) -> Result<Self, PatternError> {
        let mut filter = Self::from_lists(&[], exclude)?;
        let excluded = filter.rules.clone();
        let mut wanted = Index::default();
        for pattern in patterns(domains)? {
            let (host, grading) = (pattern.text(), registry.grade_pattern(&pattern));
            if wanted.slot(&host).replace(()).is_some() {
                continue;
            }
            if excluded.find(pattern.url()).is_some() {
                filter.notices.push(DomainNotice::Excluded { host });
            } else if let Some(original) = grading.lookalike_of().map(String::from) {
                filter
                    .notices
                    .push(DomainNotice::Lookalike { host, original });
            } else {
                filter.add(Rule::Allow, &pattern);
                if !grading.tier().is_trusted() {
                    filter.notices.push(DomainNotice::BelowTierTwo {
                        host,
                        tier: grading.tier(),
                    });
                }
            }
        }
        for pattern in patterns(&registry.allow_list(profile))? {
            if excluded.find(pattern.url()).is_none() {
                filter.add(Rule::Allow, &pattern);
            }
        }
        for pattern in patterns(&registry.block_list(profile))? {
            if wanted.find(pattern.url()).is_none() {
                filter.add(Rule::Block, &pattern);
            }
        }
        Ok(filter)
    }

    /// A filter from finished lists, such as those of another filter after a person edited them.
    ///
    /// The most specific item decides, and a host on both lists is blocked.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn from_lists<S: AsRef<str>>(allow: &[S], block: &[S]) -> Result<Self, PatternError> {
        let mut filter = Self {
            allow: Vec::new(),
            block: Vec::new(),
            rules: Index::default(),
            notices: Vec::new(),
        };
        for (rule, list) in [(Rule::Block, block), (Rule::Allow, allow)] {
            patterns(list)?
                .iter()
                .for_each(|pattern| filter.add(rule, pattern));
        }
        Ok(filter)
    }

    /// The hosts to search first, best first.
    pub fn allow_list(&self) -> &[String] {
        &self.allow
    }

    /// The hosts never to read.
    pub fn block_list(&self) -> &[String] {
        &self.block
    }

    /// What the user should be told about the `domains` that they gave.
    pub fn notices(&self) -> &[DomainNotice] {
        &self.notices
    }

    /// Whether the page may be read: it is no look-alike, and it is not blocked, nor is the archive
    /// that it came through or the publisher that its DOI leads to.
    pub fn admits(&self, grading: &Grading) -> bool {
        let url = grading.canonical();
        let behind = grading
            .entry
            .as_ref()
            .and_then(|entry| entry.host_behind(url));
        let page = self.rules.find_through(url, behind);
        let wrapper = grading
            .via()
            .and_then(|host| self.rules.find_host(host, ""));
        grading.lookalike_of().is_none()
            && [page, wrapper]
                .iter()
                .flatten()
                .all(|found| *found.value == Rule::Allow)
    }

    /// The first rule for a pattern stands.
    fn add(&mut self, rule: Rule, pattern: &Pattern) {
        let text = pattern.text();
        let slot = self.rules.slot(&text);
        if slot.is_none() {
            *slot = Some(rule);
            match rule {
                Rule::Allow => self.allow.push(text),
                Rule::Block => self.block.push(text),
            }
        }
    }
}

/// Blank items are skipped, as a trailing comma leaves one.
fn patterns<S: AsRef<str>>(items: &[S]) -> Result<Vec<Pattern>, PatternError> {
    items
        .iter()
        .map(AsRef::as_ref)
        .filter(|item| !item.trim().is_empty())
        .map(Pattern::parse)
        .collect()
}
