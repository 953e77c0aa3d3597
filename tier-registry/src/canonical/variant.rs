//! Other renderings of one page: AMP, mobile, PDF and abstract views.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::{CanonicalUrl, work};
use crate::host;

/// On a host, the start of a path, and what replaces both.
const MOVES: &[(&str, &str, &str)] = &[
    (
        "ncbi.nlm.nih.gov",
        "/pmc/articles/",
        "pmc.ncbi.nlm.nih.gov/articles/",
    ),
    ("ncbi.nlm.nih.gov", "/pubmed/", "pubmed.ncbi.nlm.nih.gov/"),
    (
        "sciencedirect.com",
        "/science/article/abs/",
        "sciencedirect.com/science/article/",
    ),
    ("openreview.net", "/pdf", "openreview.net/forum"),
    ("old.reddit.com", "", "reddit.com"),
];

#[rustfmt::skip]
const UNSAFE_IN_PATH: &AsciiSet = &CONTROLS
    .add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?')
    .add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

/// The main address of the page, without a scheme, unless `url` is that already.
pub(super) fn main_form(url: &CanonicalUrl) -> Option<String> {
    let (host, path) = (url.host(), url.path());
    if matches!(host, "doi.org" | "dx.doi.org") {
        return Some(doi_form(path)).filter(|main| main != url.punycode());
    }
    if (host::is_within(host, "arxiv.org") || host == "ar5iv.org")
        && let Some(id) = work::arxiv_id_in_path(path)
    {
        return Some(["arxiv.org/abs/", id].concat()).filter(|main| main != url.punycode());
    }
    for (old_host, old_start, new_start) in MOVES {
        if host == *old_host
            && let Some(rest) = path.strip_prefix(old_start)
        {
            return Some([new_start, rest, url.tail()].concat());
        }
    }
    // As in `en.m.wikipedia.org`.
    if host.contains(".m.")
        && let Some((language, rest)) = url.punycode().split_once(".m.")
        && host.len() - language.len() - ".m.".len() >= host::site(host).len()
    {
        return Some(format!("{language}.{rest}"));
    }
    Some([url.authority(), &main_path(path)?, url.tail()].concat())
}

/// DOIs ignore letter case, and links escape them in many ways.
fn doi_form(path: &str) -> String {
    let doi = percent_decode_str(path)
        .decode_utf8_lossy()
        .to_ascii_lowercase();
    match work::arxiv_id_in_doi(doi.trim_start_matches('/')) {
        Some(id) => format!("arxiv.org/abs/{id}"),
        None => format!("doi.org{}", utf8_percent_encode(&doi, UNSAFE_IN_PATH)),
    }
}

fn main_path(path: &str) -> Option<String> {
    if let Some((view, doi)) = path
        .strip_prefix("/doi/")
        .and_then(|rest| rest.split_once('/'))
        && work::is_view(view)
    {
        return Some(format!("/doi/{doi}"));
    }
    if path.contains(';')
        && let Some((page, _session)) = path.split_once(";jsessionid=")
    {
        return Some(page.to_owned());
    }
    if let Some(folder) = path
        .strip_suffix("/index.html")
        .or_else(|| path.strip_suffix("/index.htm"))
    {
        return Some(folder.to_owned());
    }
    path.contains("amp").then(|| without_amp(path))?
}

/// `amp` is also a word, so it goes only from a path that ends in an article's slug or number.
fn without_amp(path: &str) -> Option<String> {
    let plain = if let Some(page) = path
        .strip_suffix("/amp")
        .or_else(|| path.strip_suffix(".amp"))
    {
        page.to_owned()
    } else if let Some(page) = path.strip_suffix(".amp.html") {
        format!("{page}.html")
    } else {
        let (before, after) = path.split_once("/amp/")?;
        (before.matches('/').count() <= 1).then(|| format!("{before}/{after}"))?
    };
    let slug = plain.rsplit('/').next()?;
    let is_article =
        slug.matches('-').count() >= 2 || slug.bytes().filter(u8::is_ascii_digit).count() >= 4;
    is_article.then_some(plain)
}
