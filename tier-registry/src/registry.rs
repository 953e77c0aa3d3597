//! The registry: our entries, a user's entries over them, and an overlay over both.

use std::collections::HashSet;
use std::sync::Arc;

use admiralty::Tier;

use crate::canonical::Address;
use crate::entry::Entry;
use crate::index::{Match, Pattern};
use crate::lookalike::Homograph;
use crate::overlay::Overlay;
use crate::user::UserEntries;
use crate::{
    CanonicalUrl, Category, Grading, LoadError, Profile, Reason, UrlError, builtin, section,
};

/// Grades URLs. Clones share their data, so it is cheap to clone and to send between threads.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    user: Arc<UserEntries>,
    overlay: Option<Arc<Overlay>>,
}

impl Registry {
    /// The built-in entries. They are indexed once for the process, on first use.
    pub fn builtin() -> Self {
        Self::default()
    }

    /// Adds a user's entries. They beat all built-in entries and rules for the URLs they cover.
    ///
    /// ```
    /// use admiralty_tier_registry::Registry;
    ///
    /// let registry = Registry::builtin().with_entries(
    ///     r#"
    ///     [[entry]]
    ///     host = "docs.acme.example"  # may have a port and a path
    ///     tier = 2
    ///     publisher = "Acme"          # this and the rest are optional
    ///     owner = "Acme Group"
    ///     category = "documentation"
    ///     profiles = ["technical"]
    ///     "#,
    /// )?;
    /// assert_eq!(registry.grade("docs.acme.example/api")?.owner(), "acme-group");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not of this shape, or names a host twice.
    pub fn with_entries(mut self, toml_text: &str) -> Result<Self, LoadError> {
        Arc::make_mut(&mut self.user).extend(toml_text)?;
        Ok(self)
    }

    /// Sets the overlay of Media Bias/Fact Check ratings, in place of any earlier one.
    ///
    /// `mixed` flags a host; `low` and `very low` also drop it one tier. Nothing ever rises.
    ///
    /// ```
    /// use admiralty_tier_registry::Registry;
    ///
    /// let registry = Registry::builtin().with_overlay(
    ///     r#"{"dataset_version": "2026-01",
    ///         "domains": {"news.example": {"factual_reporting": "mixed", "bias": "center"}}}"#,
    /// )?;
    /// assert!(registry.grade("news.example/story")?.overlay_flag().is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not of this shape, or has a rating that is not on the scale.
    pub fn with_overlay(mut self, json_text: &str) -> Result<Self, LoadError> {
        self.overlay = Some(Arc::new(Overlay::parse(json_text)?));
        Ok(self)
    }

    /// The overlay's `dataset_version`, for a report to name.
    pub fn overlay_version(&self) -> Option<&str> {
        self.overlay
            .as_ref()
            .map(|overlay| overlay.version.as_str())
    }

    /// Grades a URL, a bare host, a DOI or an `arXiv:` id.
    ///
    /// # Errors
    ///
    /// If the text is none of these. An unknown host is not an error.
    pub fn grade(&self, url: &str) -> Result<Grading, UrlError> {
        Address::parse(url).map(|address| self.grade_address(address))
    }

    /// The Tier 1 and 2 hosts to search first, best first, with the user's own at the head.
    pub fn allow_list(&self, profile: Profile) -> Vec<String> {
        let theirs = self.user.with_profiles.iter();
        let theirs = theirs.filter(|pattern| self.grade_pattern(pattern).suits(profile));
        let mut seen = HashSet::new();
        theirs
            .cloned()
            .chain(builtin_patterns("allow", profile))
            .filter(|pattern| self.grade_pattern(pattern).tier().is_trusted())
            .map(|pattern| pattern.text())
            .filter(|host| seen.insert(host.clone()))
            .collect()
    }

    /// The Tier 4 hosts that are not worth reading even as signals, less any that the user raised.
    pub fn block_list(&self, profile: Profile) -> Vec<String> {
        builtin_patterns("block", profile)
            .filter(|pattern| self.grade_pattern(pattern).tier() == Tier::Four)
            .map(|pattern| pattern.text())
            .collect()
    }

    pub(crate) fn grade_pattern(&self, pattern: &Pattern) -> Grading {
        self.grade_address(Address {
            url: pattern.url().clone(),
            via: None,
            decoy: None,
        })
    }

    fn grade_address(&self, address: Address) -> Grading {
        let url = &address.url;
        let ours = builtin::LAYER.index.find(url);
        let behind = ours.as_ref().and_then(|found| found.value.host_behind(url));
        let theirs = self.user.layer.index.find_through(url, behind);
        let is_theirs = theirs.is_some();
        let found = theirs.or(ours);
        let imitated = self.imitated(&address, found.as_ref().map(|found| found.host_len));
        let found = found.filter(|_| imitated.is_none());
        let (listed_tier, reason) = match (&found, imitated) {
            (_, Some(original)) => (Tier::Four, Reason::Lookalike(original)),
            (None, _) => (Tier::Four, Reason::Unknown),
            (Some(found), _) if is_theirs => (found.value.tier, Reason::UserEntry),
            (Some(found), _) => builtin_verdict(url, found),
        };
        Grading {
            entry: found.map(|found| Arc::clone(found.value)),
            listed_tier,
            reason,
            overlay_flag: self
                .overlay
                .as_ref()
                .and_then(|overlay| overlay.flag(url, behind)),
            address,
        }
    }

    /// The host that `address` imitates, given how much of its own host an entry names.
    fn imitated(&self, address: &Address, listed_len: Option<usize>) -> Option<String> {
        let host = address.url.host();
        let originals = [&self.user.layer.originals, &builtin::LAYER.originals];
        let unlisted_part = &host[..host.len().saturating_sub(listed_len.unwrap_or(0))];
        // Even under a listed suffix: `gov` must not vouch for a Cyrillic twin of `nasa.gov`.
        if address.url.is_international() && unlisted_part.contains("xn--") {
            let twin = Homograph::of(host);
            let listed = originals.iter().find_map(|originals| {
                originals.misspelt_by(host, &twin.latin).or_else(|| {
                    listed_len
                        .is_none()
                        .then(|| originals.worn_by(&twin.latin))?
                })
            });
            if let Some(original) = listed
                .map(String::from)
                .or(twin.is_disguised.then_some(twin.latin))
            {
                return Some(original);
            }
        }
        if listed_len.is_some() {
            return None;
        }
        originals.iter().find_map(|originals| {
            originals
                .misspelt_by(host, host)
                .or_else(|| originals.worn_by(host))
                .or_else(|| originals.named_in(address.decoy.as_deref()?))
                .map(String::from)
        })
    }
}

fn builtin_patterns(kind: &'static str, profile: Profile) -> impl Iterator<Item = Pattern> {
    builtin::list(kind, profile).filter_map(|host| Pattern::parse(host).ok())
}

fn builtin_verdict(url: &CanonicalUrl, found: &Match<'_, Arc<Entry>>) -> (Tier, Reason) {
    let tier = found.value.tier;
    let Some(category) = found
        .value
        .category
        .filter(|&category| category != Category::Redirect)
    else {
        return (Tier::Four, Reason::Unresolved);
    };
    let subdomain = &url.host()[..url.host().len().saturating_sub(found.host_len)];
    let segments = url.path().split('/').skip(1 + found.path_depth);
    match section::weakest(category, subdomain, segments) {
        Some((lower, section)) if lower > tier => (lower, Reason::Section(section)),
        _ => (tier, Reason::Listed(category)),
    }
}
