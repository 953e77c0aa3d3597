//! The DOI or arXiv id that an address shows.

use std::fmt;

use percent_encoding::percent_decode_str;

use super::CanonicalUrl;

/// Names a scholarly work, whichever host carries it and in whichever version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum WorkId {
    /// A DOI in lower case, such as `10.1038/s41586-021-03819-2`. Prints with `doi:` before it.
    Doi(String),
    /// An arXiv id without its version, such as `1706.03762`. Prints with `arxiv:` before it.
    Arxiv(String),
}

impl fmt::Display for WorkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Doi(doi) => write!(f, "doi:{doi}"),
            Self::Arxiv(id) => write!(f, "arxiv:{id}"),
        }
    }
}

pub(super) fn identify(url: &CanonicalUrl) -> Option<WorkId> {
    let path = url.path();
    let arxiv = |id: &str| WorkId::Arxiv(id.to_owned());
    match url.host() {
        "arxiv.org" | "alphaxiv.org" => arxiv_id_in_path(path).map(arxiv),
        "huggingface.co" => arxiv_id(path.strip_prefix("/papers/")?).map(arxiv),
        "doi.org" => decoded_doi(path.strip_prefix('/')?),
        "journals.plos.org" => decoded_doi(&url.parameter("id")?),
        "nature.com" => {
            let name = path.strip_prefix("/articles/")?.split('/').next()?;
            decoded_doi(&["10.1038/", without_view(name)].concat())
        }
        "biorxiv.org" | "medrxiv.org" => decoded_doi(doi_in_path(path)?.split('v').next()?),
        _ => decoded_doi(without_view(doi_in_path(path)?)),
    }
}

fn doi_in_path(path: &str) -> Option<&str> {
    if !path.contains("/10.") {
        return None;
    }
    path.match_indices('/')
        .map(|(slash, _)| &path[slash + 1..])
        .find(|rest| starts_with_doi(rest))
}

fn decoded_doi(text: &str) -> Option<WorkId> {
    starts_with_doi(text).then(|| {
        WorkId::Doi(
            percent_decode_str(text)
                .decode_utf8_lossy()
                .to_ascii_lowercase(),
        )
    })
}

pub(super) fn starts_with_doi(text: &str) -> bool {
    let Some(rest) = text.strip_prefix("10.") else {
        return false;
    };
    let (registrant, rest) = split_digits(rest);
    let suffix = rest.strip_prefix('/').or_else(|| rest.strip_prefix("%2F"));
    (4..=9).contains(&registrant.len()) && suffix.is_some_and(|suffix| !suffix.is_empty())
}

/// Whether a path segment names a way to show a paper.
pub(super) fn is_view(segment: &str) -> bool {
    matches!(
        segment,
        "abs"
            | "abstract"
            | "full"
            | "fullHtml"
            | "html"
            | "meta"
            | "pdf"
            | "epdf"
            | "pdfdirect"
            | "epub"
    )
}

fn without_view(doi: &str) -> &str {
    let doi = doi
        .rsplit_once('/')
        .filter(|(_, last)| is_view(last))
        .map_or(doi, |(doi, _)| doi);
    doi.strip_suffix(".pdf").unwrap_or(doi)
}

pub(super) fn arxiv_id_in_path(path: &str) -> Option<&str> {
    let (view, rest) = path.strip_prefix('/')?.split_once('/')?;
    is_view(view).then(|| arxiv_id(rest))?
}

pub(super) fn arxiv_id_in_doi(doi: &str) -> Option<&str> {
    arxiv_id(doi.strip_prefix("10.48550/arxiv.")?)
}

/// Reads `1706.03762` or `hep-th/9711200`, with any version and `.pdf` after it.
fn arxiv_id(text: &str) -> Option<&str> {
    let text = text.strip_suffix(".pdf").unwrap_or(text);
    let id = match text
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .strip_suffix('v')
    {
        Some(unversioned) => unversioned,
        None => text,
    };
    let is_number = |text: &str, lengths: &[usize]| {
        lengths.contains(&text.len()) && split_digits(text).1.is_empty()
    };
    let is_valid = match id.split_once('/') {
        Some((archive, number)) => {
            archive.starts_with(|c: char| c.is_ascii_lowercase())
                && archive
                    .bytes()
                    .all(|b| b.is_ascii_alphabetic() || b == b'-' || b == b'.')
                && is_number(number, &[7])
        }
        None => id
            .split_once('.')
            .is_some_and(|(month, number)| is_number(month, &[4]) && is_number(number, &[4, 5])),
    };
    is_valid.then_some(id)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
