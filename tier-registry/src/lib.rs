//! From a URL to its canonical form, publisher and tier, with the reason.
//!
//! ```
//! let registry = admiralty_tier_registry::Registry::builtin();
//! let paper = registry.grade("https://www.nature.com/articles/171737a0?utm_source=feed")?;
//! assert_eq!((paper.tier().number(), paper.publisher()), (1, "Nature Portfolio"));
//! assert_eq!(paper.canonical().unicode(), "nature.com/articles/171737a0");
//! assert_eq!(registry.grade("nature.com.evil.example")?.lookalike_of(), Some("nature.com"));
//! # Ok::<(), admiralty_tier_registry::UrlError>(())
//! ```
//!
//! A [`Registry`] turns a URL into a [`Grading`]. [`CanonicalUrl`] works on its own, to tell when
//! two links are one page, and a [`HostFilter`] holds the allow and block lists of a [`Profile`].
//!
//! The crate does no I/O: it judges an address, never a page, so a URL always gets the same
//! answer. The price is that a short link, or a DOI of an unlisted publisher, stays unknown until
//! you follow it and grade where it ends.
//!
//! The built-in entries are model-labelled, by editorial process and never by politics. When in
//! doubt the registry grades down: an unknown host is Tier 4. Overrule it with
//! [`Registry::with_entries`].

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

mod builtin;
mod canonical;
mod category;
mod entry;
mod error;
mod filter;
mod grading;
mod host;
mod index;
mod lookalike;
mod overlay;
mod profile;
mod registry;
mod section;
mod user;

pub use admiralty::{Reliability, Tier};
pub use canonical::{CanonicalUrl, WorkId};
pub use category::Category;
pub use error::{LoadError, PatternError, UrlError};
pub use filter::{DomainNotice, HostFilter};
pub use grading::{Grading, Reason};
pub use overlay::OverlayFlag;
pub use profile::{ParseProfileError, Profile};
pub use registry::Registry;
