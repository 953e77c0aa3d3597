//! What the registry holds about a publisher, and a set of such entries.

use std::borrow::Cow;
use std::sync::Arc;

use admiralty::Tier;

use crate::index::Index;
use crate::lookalike::Originals;
use crate::{CanonicalUrl, Category, Profile};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) tier: Tier,
    /// Only a user's entry can lack one.
    pub(crate) category: Option<Category>,
    /// The publisher's main host.
    pub(crate) home: Cow<'static, str>,
    /// `None` where each site under the entry is its own publisher, as under `gov`.
    pub(crate) publisher: Option<Cow<'static, str>>,
    /// `None` where each site under the entry is its own owner.
    pub(crate) owner: Option<Cow<'static, str>>,
    pub(crate) profiles: Arc<[Profile]>,
}

impl Entry {
    /// The publisher's host if `url` is a DOI, which takes on all that is said of that host.
    pub(crate) fn host_behind(&self, url: &CanonicalUrl) -> Option<&str> {
        (url.host() == "doi.org").then_some(&self.home)
    }
}

/// The entries from one source: ours, or a user's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub(crate) index: Index<Arc<Entry>>,
    pub(crate) originals: Originals,
}

impl Layer {
    /// Lists `entry` under a canonical pattern, and says whether the pattern is new.
    pub(crate) fn insert(&mut self, pattern: &str, entry: &Arc<Entry>) -> bool {
        self.originals
            .insert(pattern.split(['/', ':']).next().unwrap_or(pattern));
        self.index
            .slot(pattern)
            .replace(Arc::clone(entry))
            .is_none()
    }
}

/// One key for the ways to write an owner's name: `Springer Nature` gives `springer-nature`.
pub(crate) fn owner_key(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !(c.is_alphanumeric() || c == '.'));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}
