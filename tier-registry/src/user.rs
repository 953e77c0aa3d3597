//! Reads a user's own entries from TOML.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use admiralty::Tier;
use serde::Deserialize;

use crate::entry::{Entry, Layer, owner_key};
use crate::index::Pattern;
use crate::{Category, LoadError, Profile, builtin};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<u32>,
    #[serde(default)]
    entry: Vec<Record>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    host: String,
    tier: Tier,
    publisher: Option<String>,
    owner: Option<String>,
    category: Option<Category>,
    #[serde(default)]
    profiles: Vec<Profile>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct UserEntries {
    pub(crate) layer: Layer,
    /// The patterns that name a profile, in the order of the files.
    pub(crate) with_profiles: Vec<Pattern>,
}

impl UserEntries {
    /// Adds a file's entries, which replace those of earlier files for the same pattern.
    pub(crate) fn extend(&mut self, toml_text: &str) -> Result<(), LoadError> {
        let file: File =
            toml::from_str(toml_text).map_err(|error| syntax_error(toml_text, &error))?;
        if let Some(version) = file.version.filter(|&version| version != 1) {
            return Err(LoadError::Version(version));
        }
        let mut seen = HashSet::new();
        for record in file.entry {
            let pattern = Pattern::parse(&record.host)?;
            let text = pattern.text();
            if !seen.insert(text.to_ascii_lowercase()) {
                return Err(LoadError::Duplicate(text));
            }
            let entry = Arc::new(record.into_entry(&pattern));
            self.layer.insert(&text, &entry);
            if !entry.profiles.is_empty() {
                self.with_profiles.push(pattern);
            }
        }
        Ok(())
    }
}

impl Record {
    /// What the record leaves out comes from our entry, so a new tier does not change an owner.
    fn into_entry(self, pattern: &Pattern) -> Entry {
        let url = pattern.url();
        let ours = builtin::LAYER.index.find(url).map(|found| found.value);
        // A publication that a user singles out on a platform is a publisher in its own right.
        let is_tenant = ours.is_some_and(|entry| {
            entry.category == Some(Category::Platform) && entry.home != url.punycode()
        });
        let ours = ours.filter(|_| !is_tenant);
        let tenant = || is_tenant.then(|| Cow::Owned(pattern.text()));
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        Entry {
            tier: self.tier,
            category: self.category.or_else(|| ours?.category),
            home: url.host().to_owned().into(),
            publisher: given(self.publisher)
                .map(Cow::Owned)
                .or_else(|| ours?.publisher.clone())
                .or_else(tenant),
            owner: given(self.owner)
                .map(|name| Cow::Owned(owner_key(&name)))
                .or_else(|| ours?.owner.clone())
                .or_else(tenant),
            profiles: self.profiles.into(),
        }
    }
}

/// One line, where the parser's own message draws the spot over several.
fn syntax_error(text: &str, error: &toml::de::Error) -> LoadError {
    let start = error.span().map_or(0, |span| span.start);
    let line = 1 + text.bytes().take(start).filter(|&b| b == b'\n').count();
    LoadError::Syntax(format!("line {line}: {}", error.message()))
}
