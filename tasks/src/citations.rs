//! Ties each sentence of a report to the addresses that it cites.
//!
//! `blocks` parts the body from the references, `inline` takes the citations out of a block,
//! `foreign` makes sentences of the blocks, and `own` and `exported` read our own reports.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($source:expr) => {{
        #[allow(clippy::expect_used, reason = "the pattern is a constant")]
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a valid pattern"));
        &*PATTERN
    }};
}

mod author_year;
mod blocks;
mod exported;
mod factual;
mod foreign;
mod inline;
mod links;
mod own;
mod references;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use admiralty_agents::Wording;
use serde::Serialize;

use crate::TaskError;
use admiralty_core::Limits;
use references::UNLISTED;

/// A sentence of a report, or a reference that no sentence cites.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Statement {
    /// The sentence, without markup or citation marks. `None` for a bare reference.
    pub claim: Option<String>,
    /// What it cites, in order and each once.
    pub urls: Vec<String>,
    /// Whether it states a figure, a date or a name that could be checked.
    #[serde(skip)]
    pub is_factual: bool,
    /// Its citation marks that match no reference.
    #[serde(skip)]
    pub unlisted: Vec<String>,
    /// What is checked: the sentence with its heading, or each cell of a row.
    #[serde(skip)]
    pub(crate) wordings: Vec<Wording>,
}

impl Statement {
    fn new(claim: Option<&str>, mut urls: Vec<String>) -> Self {
        let mut seen = HashSet::new();
        urls.retain(|url| seen.insert(url.clone()));
        let unlisted = urls.extract_if(.., |url| url.starts_with(UNLISTED));
        let text = claim.map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
        Self {
            unlisted: unlisted
                .map(|mark| mark[UNLISTED.len()..].to_owned())
                .collect(),
            urls,
            is_factual: claim.is_some_and(factual::is_factual),
            wordings: Vec::from_iter(text.clone().map(|text| Wording {
                text,
                ..Wording::default()
            })),
            claim: text,
        }
    }

    pub(crate) fn cites(&self) -> bool {
        !self.urls.is_empty() || !self.unlisted.is_empty()
    }
}

/// The sentences of a report in order, then the references that none of them cites.
///
/// ```
/// let found = admiralty_tasks::statements("It opened in 2024.[1]\n\n[1] https://a.example/");
/// assert_eq!(found[0].claim.as_deref(), Some("It opened in 2024."));
/// assert_eq!(found[0].urls, ["https://a.example/"]);
/// ```
///
/// A report that is too large for [`statements_within`] at the default limits has none.
pub fn statements(markdown: &str) -> Vec<Statement> {
    statements_within(markdown, &Limits::default()).unwrap_or_default()
}

/// The same within `limits`.
///
/// # Errors
///
/// If its citations, written out beside each sentence, would be larger than `page_bytes`.
pub fn statements_within(markdown: &str, limits: &Limits) -> Result<Vec<Statement>, TaskError> {
    let text = markdown
        .replace('\u{FEFF}', "")
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let read_unmarked = if exported::is_exported(&text) {
        exported::read
    } else {
        foreign::read
    };
    let (mut found, listed) = own::read(&text)
        .or_else(|| read_unmarked(&text, limits.page_bytes as usize))
        .ok_or(TaskError::TooManyCitations(limits.page_bytes))?;
    let mut seen: HashSet<_> = found.iter().flat_map(|it| it.urls.clone()).collect();
    for mut urls in listed {
        urls.retain(|url| !url.starts_with(UNLISTED) && seen.insert(url.clone()));
        if !urls.is_empty() {
            found.push(Statement::new(None, urls));
        }
    }
    Ok(found)
}
