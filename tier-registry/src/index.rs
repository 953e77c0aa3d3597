//! Finds the most specific pattern for a URL, in time that does not depend on how many there are.

use rustc_hash::FxHashMap;

use crate::{CanonicalUrl, PatternError, host};

/// A host with an optional port and path, in canonical form. It covers all that lies under it.
///
/// A path segment `*` matches any segment, and `name-*` any that starts with `name-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern(CanonicalUrl);

impl Pattern {
    /// Reads a pattern as a user types it: `example.com/docs`, `*.gov`, `.gov` or a whole URL.
    pub(crate) fn parse(text: &str) -> Result<Self, PatternError> {
        let bare = text
            .trim()
            .trim_start_matches(['*', '.'])
            .trim_end_matches("/*");
        let is_top_level = !bare.is_empty() && bare.chars().all(char::is_alphabetic);
        let parsed = if is_top_level {
            format!("https://{bare}").parse()
        } else {
            bare.parse()
        };
        parsed.map(Self).map_err(|cause| PatternError {
            pattern: text.to_owned(),
            cause,
        })
    }

    pub(crate) fn url(&self) -> &CanonicalUrl {
        &self.0
    }

    pub(crate) fn text(&self) -> String {
        [self.0.authority(), self.0.path()].concat()
    }
}

/// A value, and how much of the URL its pattern named.
pub(crate) struct Match<'a, T> {
    pub(crate) value: &'a T,
    pub(crate) host_len: usize,
    pub(crate) path_depth: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Index<T> {
    hosts: FxHashMap<Box<str>, Node<T>>,
}

#[derive(Clone, Debug)]
struct Node<T> {
    value: Option<T>,
    children: FxHashMap<Box<str>, Node<T>>,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self {
            hosts: FxHashMap::default(),
        }
    }
}

impl<T> Default for Node<T> {
    fn default() -> Self {
        Self {
            value: None,
            children: FxHashMap::default(),
        }
    }
}

impl<T> Index<T> {
    /// The place for the value of a pattern, which must be in canonical form.
    pub(crate) fn slot(&mut self, pattern: &str) -> &mut Option<T> {
        let mut parts = pattern.split('/');
        let host = self
            .hosts
            .entry(parts.next().unwrap_or_default().into())
            .or_default();
        let node = parts.fold(host, |node, segment| {
            node.children
                .entry(segment.to_ascii_lowercase().into())
                .or_default()
        });
        &mut node.value
    }

    pub(crate) fn find(&self, url: &CanonicalUrl) -> Option<Match<'_, T>> {
        let with_port =
            Some(url.authority()).filter(|authority| authority.len() > url.host().len());
        with_port
            .and_then(|authority| self.find_at(authority, url.path()))
            .or_else(|| self.find_host(url.host(), url.path()))
    }

    /// As [`find`](Self::find), or else the match for the host that the URL leads to.
    pub(crate) fn find_through(
        &self,
        url: &CanonicalUrl,
        behind: Option<&str>,
    ) -> Option<Match<'_, T>> {
        self.find(url).or_else(|| self.find_host(behind?, ""))
    }

    /// The longest host wins, then the deepest path.
    pub(crate) fn find_host(&self, host: &str, path: &str) -> Option<Match<'_, T>> {
        if self.hosts.is_empty() {
            return None;
        }
        host::suffixes(host).find_map(|suffix| self.find_at(suffix, path))
    }

    fn find_at(&self, host: &str, path: &str) -> Option<Match<'_, T>> {
        let node = self.hosts.get(host)?;
        let (value, path_depth) = if node.children.is_empty() {
            (node.value.as_ref()?, 0)
        } else {
            node.deepest(&path.to_ascii_lowercase())?
        };
        Some(Match {
            value,
            host_len: host.len(),
            path_depth,
        })
    }
}

impl<T> Node<T> {
    fn deepest(&self, path: &str) -> Option<(&T, usize)> {
        let own = self.value.as_ref().map(|value| (value, 0));
        let Some(path) = path.strip_prefix('/').filter(|_| !self.children.is_empty()) else {
            return own;
        };
        let (segment, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        let named = self.children.get(segment).or_else(|| {
            self.children
                .get([segment.split_once('-')?.0, "-*"].concat().as_str())
        });
        // Of equals `max_by_key` takes the last, so a named segment beats the wildcard.
        [self.children.get("*"), named]
            .into_iter()
            .filter_map(|child| child?.deepest(rest))
            .max_by_key(|&(_, depth)| depth)
            .map(|(value, depth)| (value, depth + 1))
            .or(own)
    }
}
