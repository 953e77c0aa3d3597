//! One spelling for each page.
//!
//! Parsing alternates two steps until nothing changes: [`tidy`] normalises the spelling, and
//! [`wrapper`] or [`variant`] may name another address for the same page. The result is a fixed
//! point, so canonicalising it again changes nothing.

mod tidy;
mod variant;
mod work;
mod wrapper;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use url::Url;

use crate::UrlError;
pub use work::WorkId;

const MAX_REWRITES: usize = 16;

/// A URL without its scheme, credentials, tracking parameters and other accidents of spelling.
///
/// It identifies a page. It is not always an address that can be fetched.
///
/// ```
/// use admiralty_tier_registry::CanonicalUrl;
///
/// let url: CanonicalUrl = "https://www.arxiv.org/pdf/1706.03762v7.pdf?utm_source=x".parse()?;
/// assert_eq!(url.unicode(), "arxiv.org/abs/1706.03762");
/// # Ok::<(), admiralty_tier_registry::UrlError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CanonicalUrl {
    ascii: String,
    host_end: usize,
    path_start: usize,
    path_end: usize,
    /// Present only where it differs from `ascii`.
    unicode: Option<String>,
    work: Option<WorkId>,
}

impl CanonicalUrl {
    /// The URL with its host in Unicode.
    pub fn unicode(&self) -> &str {
        self.unicode.as_deref().unwrap_or(&self.ascii)
    }

    /// The URL in ASCII, with its host in punycode.
    pub fn punycode(&self) -> &str {
        &self.ascii
    }

    /// The host in punycode, without `www.` or a port.
    pub fn host(&self) -> &str {
        &self.ascii[..self.host_end]
    }

    /// The scholarly work that the address names, if it shows one.
    pub fn work_id(&self) -> Option<&WorkId> {
        self.work.as_ref()
    }

    /// The host with its port, if it has an unusual one.
    pub(crate) fn authority(&self) -> &str {
        &self.ascii[..self.path_start]
    }

    /// Empty, or segments that each start with a slash.
    pub(crate) fn path(&self) -> &str {
        &self.ascii[self.path_start..self.path_end]
    }

    pub(crate) fn is_international(&self) -> bool {
        self.unicode.is_some()
    }

    /// The query with its question mark, then any fragment.
    fn tail(&self) -> &str {
        &self.ascii[self.path_end..]
    }

    /// The decoded value of a query parameter.
    fn parameter(&self, name: &str) -> Option<Cow<'_, str>> {
        let query = self.tail().strip_prefix('?')?.split('#').next()?;
        url::form_urlencoded::parse(query.as_bytes())
            .find_map(|(key, value)| (key == name).then_some(value))
    }
}

impl fmt::Display for CanonicalUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.unicode())
    }
}

impl FromStr for CanonicalUrl {
    type Err = UrlError;

    fn from_str(text: &str) -> Result<Self, UrlError> {
        Address::parse(text).map(|address| address.url)
    }
}

/// A canonical URL, with what canonicalising removed and grading still needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub(crate) url: CanonicalUrl,
    /// The outermost archive, proxy or redirect.
    pub(crate) via: Option<String>,
    /// A user name that reads like a host, as in `nature.com@evil.example`.
    pub(crate) decoy: Option<String>,
}

impl Address {
    pub(crate) fn parse(text: &str) -> Result<Self, UrlError> {
        let mut parsed = parse_web_url(text)?;
        let mut via = None;
        for _ in 0..MAX_REWRITES {
            let mut url = tidy::tidy(&parsed)?;
            if let Some(target) = wrapper::target(&url).and_then(|text| parse_web_url(&text).ok()) {
                via.get_or_insert_with(|| url.host().to_owned());
                parsed = target;
            } else if let Some(main) = variant::main_form(&url) {
                parsed = parse_absolute(&format!("https://{main}"))?;
            } else {
                url.work = work::identify(&url);
                let user = parsed.username();
                let decoy = user.contains('.').then(|| user.to_ascii_lowercase());
                return Ok(Self { url, via, decoy });
            }
        }
        Err(UrlError::TooDeep)
    }
}

/// Reads an address as people paste it: padded, without a scheme, or as a bare DOI or arXiv id.
fn parse_web_url(text: &str) -> Result<Url, UrlError> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let text = text
        .strip_prefix('<')
        .and_then(|rest| rest.strip_suffix('>'))
        .unwrap_or(text);
    if text.is_empty() {
        return Err(UrlError::Empty);
    }
    let Some((scheme, rest)) = split_scheme(text) else {
        return parse_bare(text);
    };
    let is = |name: &str| scheme.eq_ignore_ascii_case(name);
    if is("https") || is("http") {
        parse_absolute(text)
    } else if is("doi") {
        parse_absolute(&format!("https://doi.org/{}", rest.trim_start()))
    } else if is("arxiv") {
        parse_absolute(&format!("https://arxiv.org/abs/{}", rest.trim_start()))
    } else {
        Err(UrlError::Scheme(scheme.to_owned()))
    }
}

/// Splits off a scheme, which `localhost:8080` and `example.com:8080` do not have.
fn split_scheme(text: &str) -> Option<(&str, &str)> {
    let end = text
        .bytes()
        .position(|b| !(b.is_ascii_alphanumeric() || b == b'+' || b == b'-'))?;
    let rest = text[end..].strip_prefix(':')?;
    let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = after_digits.len() < rest.len()
        && matches!(after_digits.bytes().next(), None | Some(b'/' | b'?' | b'#'));
    (end > 0 && !is_port).then_some((&text[..end], rest))
}

fn parse_bare(text: &str) -> Result<Url, UrlError> {
    if work::starts_with_doi(text) {
        return parse_absolute(&format!("https://doi.org/{text}"));
    }
    let text = text.strip_prefix("//").unwrap_or(text);
    let authority = text.split(['/', '?', '#']).next().unwrap_or(text);
    // Without this, any word, number or file path would pass for a host.
    let is_host = authority.contains([':', '。'])
        || authority.parse::<std::net::Ipv4Addr>().is_ok()
        || authority.trim_matches('.').contains('.') && authority.contains(char::is_alphabetic)
        || authority.eq_ignore_ascii_case("localhost");
    if !is_host {
        return Err(UrlError::Malformed(
            "expected a host such as example.com".to_owned(),
        ));
    }
    parse_absolute(&format!("https://{text}"))
}

fn parse_absolute(text: &str) -> Result<Url, UrlError> {
    Url::parse(text).map_err(|error| UrlError::Malformed(error.to_string()))
}
