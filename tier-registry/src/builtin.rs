//! Reads the data files that are compiled into the crate. `docs/reference/registry.md` gives their format.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use admiralty::Tier;
use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};

use crate::entry::{Entry, Layer, owner_key};
use crate::{Category, Profile, host};

const FILES: &[&str] = &[
    include_str!("../data/scholarly.txt"),
    include_str!("../data/government.txt"),
    include_str!("../data/universities.txt"),
    include_str!("../data/institutes.txt"),
    include_str!("../data/documentation.txt"),
    include_str!("../data/press.txt"),
    include_str!("../data/trade-press.txt"),
    include_str!("../data/analysts.txt"),
    include_str!("../data/reference.txt"),
    include_str!("../data/companies.txt"),
    include_str!("../data/platforms.txt"),
];
const LISTS: &str = include_str!("../data/profiles.txt");

pub(crate) static LAYER: LazyLock<Layer> = LazyLock::new(|| {
    let mut layer = Layer::default();
    // A test proves that every line parses and that no pattern comes twice.
    for (patterns, entry) in entries().flatten() {
        for pattern in patterns.split(' ') {
            layer.insert(pattern.trim_start_matches("*."), &entry);
        }
    }
    layer
});

pub(crate) fn is_university(host: &str) -> bool {
    let found = LAYER.index.find_host(host, "");
    found.is_some_and(|found| found.value.category == Some(Category::University))
}

/// The hosts of a profile's `allow` or `block` list, in the order of the file.
pub(crate) fn list(kind: &'static str, profile: Profile) -> impl Iterator<Item = &'static str> {
    rows(LISTS)
        .filter(move |(heading, _)| {
            let mut words = heading.split(' ');
            words.next() == Some(kind) && words.any(|name| name == profile.as_str())
        })
        .flat_map(|(_, line)| line.split(' '))
}

/// Each line of a data file, with the `[heading]` that it stands under.
fn rows(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut heading = "";
    let lines = file
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.filter_map(move |line| match line.strip_prefix('[') {
        Some(rest) => {
            heading = rest.trim_end_matches(']');
            None
        }
        None => Some((heading, line)),
    })
}

/// Each entry with its patterns, or else the line that could not be read.
fn entries() -> impl Iterator<Item = Result<(&'static str, Arc<Entry>), &'static str>> {
    let mut current = ("", None);
    FILES
        .iter()
        .flat_map(|file| rows(file))
        .map(move |(heading, line)| {
            if current.0 != heading {
                current = (heading, Heading::parse(heading));
            }
            current
                .1
                .as_ref()
                .and_then(|heading| heading.entry(line))
                .ok_or(line)
        })
}

/// `[tier category profile…]`
struct Heading {
    tier: Tier,
    category: Category,
    profiles: Arc<[Profile]>,
}

impl Heading {
    fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        Some(Self {
            tier: Tier::try_from(words.next()?.parse::<u8>().ok()?).ok()?,
            category: Category::deserialize(StrDeserializer::<NameError>::new(words.next()?))
                .ok()?,
            profiles: words.map(|name| name.parse().ok()).collect::<Option<_>>()?,
        })
    }

    /// `pattern… | publisher | owner`. The owner defaults to the site of the first pattern.
    fn entry(&self, line: &'static str) -> Option<(&'static str, Arc<Entry>)> {
        let mut columns = line.split('|').map(str::trim);
        let (patterns, publisher) = (columns.next()?, columns.next()?);
        let home = patterns.split([' ', '/']).next()?;
        let is_suffix = home.starts_with("*.");
        let owner = match columns.next() {
            Some(name) => Some(Cow::Owned(owner_key(name))),
            None => (!is_suffix).then(|| Cow::Borrowed(host::site(home))),
        };
        let entry = Entry {
            tier: self.tier,
            category: Some(self.category),
            home: home.trim_start_matches("*.").into(),
            publisher: (!is_suffix).then_some(publisher.into()),
            owner,
            profiles: Arc::clone(&self.profiles),
        };
        columns
            .next()
            .is_none()
            .then(|| (patterns, Arc::new(entry)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::index::Pattern;

    fn all_patterns() -> impl Iterator<Item = &'static str> {
        let lines = entries().map(|entry| entry.unwrap().0);
        lines
            .flat_map(|line| line.split(' '))
            .map(|pattern| pattern.trim_start_matches("*."))
    }

    #[test]
    fn every_line_is_an_entry() {
        assert_eq!(
            entries().filter_map(Result::err).collect::<Vec<_>>(),
            [""; 0]
        );
        assert!(entries().count() >= 2_000);
    }

    #[test]
    fn no_pattern_comes_twice() {
        let mut seen = HashSet::new();
        assert_eq!(
            all_patterns()
                .filter(|pattern| !seen.insert(*pattern))
                .collect::<Vec<_>>(),
            [""; 0]
        );
    }

    /// Any other spelling would never match.
    #[test]
    fn every_pattern_is_canonical() {
        let is_canonical =
            |text: &str| Pattern::parse(text).is_ok_and(|pattern| pattern.text() == text);
        assert_eq!(
            all_patterns()
                .filter(|text| !is_canonical(text))
                .collect::<Vec<_>>(),
            [""; 0]
        );
    }

    /// An owner that is named by its host must be that host's own key, or the two would count twice.
    #[test]
    fn owners_agree() {
        let registry = crate::Registry::builtin();
        let owners = entries().filter_map(|entry| entry.ok()?.1.owner.clone());
        let strays: HashSet<_> = owners
            .filter(|owner| {
                registry
                    .grade(owner)
                    .is_ok_and(|site| site.owner() != owner)
            })
            .collect();
        assert_eq!(strays, HashSet::new());
    }

    #[test]
    fn no_listed_host_is_lost_from_a_profile() {
        let registry = crate::Registry::builtin();
        for &profile in Profile::ALL {
            assert_eq!(
                list("allow", profile).collect::<Vec<_>>(),
                registry.allow_list(profile)
            );
            assert_eq!(
                list("block", profile).collect::<Vec<_>>(),
                registry.block_list(profile)
            );
        }
    }
}
