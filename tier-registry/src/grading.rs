//! The verdict on one URL, and why.

use std::fmt;
use std::sync::Arc;

use admiralty::{Reliability, Tier};

use crate::canonical::Address;
use crate::entry::Entry;
use crate::{CanonicalUrl, Category, OverlayFlag, Profile, host};

/// Why a URL has its tier, before any overlay.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A built-in entry covers it.
    Listed(Category),
    /// It lies in a part of a listed site that is held to a lower standard, such as its forum.
    Section(Category),
    /// One of the user's own entries covers it.
    UserEntry,
    /// The host imitates this one.
    Lookalike(String),
    /// It is a DOI of an unlisted publisher, or a link that does not show where it leads.
    Unresolved,
    /// No entry covers it.
    Unknown,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(category) => category.fmt(f),
            Self::Section(category) => write!(f, "{category} on a listed site"),
            Self::UserEntry => f.write_str("listed in the user's registry"),
            Self::Lookalike(original) => write!(f, "look-alike of {original}"),
            Self::Unresolved => Category::Redirect.fmt(f),
            Self::Unknown => f.write_str("not in the registry"),
        }
    }
}

/// The tier, publisher and canonical form of one URL.
///
/// It prints as one line, such as `Tier 1 (A): Nature Portfolio, journal or scholarly publisher`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grading {
    pub(crate) address: Address,
    pub(crate) entry: Option<Arc<Entry>>,
    /// Before the overlay.
    pub(crate) listed_tier: Tier,
    pub(crate) reason: Reason,
    pub(crate) overlay_flag: Option<OverlayFlag>,
}

impl Grading {
    /// The tier, after any overlay. An unknown host or a look-alike is Tier 4.
    pub fn tier(&self) -> Tier {
        self.overlay_flag
            .map_or(self.listed_tier, |flag| flag.apply(self.listed_tier))
    }

    /// A to D by tier; E for a look-alike or a Tier 4 source with a bad record; F if unknown.
    pub fn reliability(&self) -> Reliability {
        let is_rated_low = self
            .overlay_flag
            .is_some_and(|flag| flag != OverlayFlag::Mixed);
        match self.reason {
            Reason::Unknown | Reason::Unresolved => Reliability::F,
            Reason::Lookalike(_) | Reason::Listed(Category::Unreliable) => Reliability::E,
            _ if is_rated_low && self.listed_tier == Tier::Four => Reliability::E,
            _ => self.tier().reliability(),
        }
    }

    /// Whether the registry knows who publishes the page.
    pub fn known(&self) -> bool {
        matches!(
            self.reason,
            Reason::Listed(_) | Reason::Section(_) | Reason::UserEntry
        )
    }

    /// The publisher's name, or else the registrable domain in punycode.
    pub fn publisher(&self) -> &str {
        self.entry
            .as_ref()
            .and_then(|entry| entry.publisher.as_deref())
            .unwrap_or_else(|| self.site())
    }

    /// A key that sources under one owner share: a group's name such as `news-corp`, or else the
    /// registrable domain of the publisher's main host.
    pub fn owner(&self) -> &str {
        self.entry
            .as_ref()
            .and_then(|entry| entry.owner.as_deref())
            .unwrap_or_else(|| self.site())
    }

    /// What kind of source the page is, if that is known.
    pub fn category(&self) -> Option<Category> {
        match self.reason {
            Reason::Section(section) => Some(section),
            _ => self.entry.as_ref()?.category,
        }
    }

    /// Whether the host carries other people's work, as journals, preprint servers and platforms
    /// do. Two works there can be independent although [`owner`](Self::owner) is the same.
    pub fn hosts_others_work(&self) -> bool {
        self.category().is_some_and(Category::hosts_others_work)
    }

    /// Whether the publisher's entry is meant for this kind of research.
    pub fn suits(&self, profile: Profile) -> bool {
        self.entry.as_ref().is_some_and(|entry| {
            entry.profiles.contains(&profile)
                || profile == Profile::Mixed && !entry.profiles.is_empty()
        })
    }

    /// The host that this one imitates. Such a page should never be cited.
    pub fn lookalike_of(&self) -> Option<&str> {
        match &self.reason {
            Reason::Lookalike(original) => Some(original),
            _ => None,
        }
    }

    /// Why the URL has its tier, before any overlay.
    pub fn reason(&self) -> &Reason {
        &self.reason
    }

    /// What the overlay holds against the host.
    pub fn overlay_flag(&self) -> Option<OverlayFlag> {
        self.overlay_flag
    }

    /// The canonical form of the URL. For an archived or proxied page, it is the original's.
    pub fn canonical(&self) -> &CanonicalUrl {
        &self.address.url
    }

    /// The host of the archive, proxy or redirect that the URL was wrapped in.
    pub fn via(&self) -> Option<&str> {
        self.address.via.as_deref()
    }

    fn site(&self) -> &str {
        host::site(self.canonical().host())
    }
}

impl fmt::Display for Grading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tier, letter) = (self.tier().number(), self.reliability());
        write!(
            f,
            "Tier {tier} ({letter}): {}, {}",
            self.publisher(),
            self.reason
        )?;
        if let Some(via) = self.via() {
            write!(f, "; by way of {via}")?;
        }
        self.overlay_flag
            .map_or(Ok(()), |flag| write!(f, "; {flag}"))
    }
}
