//! Archives, proxies and redirects, which stand for the page that they carry.
//!
//! Only services known by name are believed. Anyone can put `nature.com` into a URL of their own.

use super::CanonicalUrl;
use crate::{builtin, host};

/// The address that `url` wraps, if it wraps one.
pub(super) fn target(url: &CanonicalUrl) -> Option<String> {
    let (host, path) = (url.host(), url.path());
    let with_tail = |inner: &str| format!("{inner}{}", url.tail());
    let parameter = |name| url.parameter(name).map(String::from);
    match host {
        "web.archive.org" | "wayback.archive.org" => {
            Some(with_tail(after_timestamp(path.strip_prefix("/web")?)?))
        }
        "archive.today" | "archive.ph" | "archive.is" | "archive.md" | "archive.li"
        | "archive.vn" | "archive.fo" => Some(with_tail(after_timestamp(path)?)),
        "webarchive.nationalarchives.gov.uk" => Some(with_tail(after_timestamp(
            path.strip_prefix("/ukgwa").unwrap_or(path),
        )?)),
        "webarchive.loc.gov" | "wayback.archive-it.org" => {
            let (_collection, rest) = path.split_at(path.get(1..)?.find('/')? + 1);
            Some(with_tail(after_timestamp(rest)?))
        }
        "r.jina.ai" | "12ft.io" => Some(with_tail(path.strip_prefix('/')?)),
        "webcache.googleusercontent.com" => {
            let query = parameter("q")?;
            let cached = query.strip_prefix("cache:")?.split(' ').next()?;
            let after_id = cached
                .split_once(':')
                .filter(|(id, _)| id.len() == 12 && !id.contains('.'));
            Some(after_id.map_or(cached, |(_, inner)| inner).to_owned())
        }
        "google.com" if path == "/url" => parameter("url").or_else(|| parameter("q")),
        "google.com" => Some(with_tail(after_amp_flags(path.strip_prefix("/amp/")?))),
        "translate.google.com" | "l.facebook.com" | "lm.facebook.com" => parameter("u"),
        "link.zhihu.com" => parameter("target"),
        "duckduckgo.com" => parameter("uddg"),
        "out.reddit.com" => parameter("url"),
        _ if host.ends_with(".safelinks.protection.outlook.com") => parameter("url"),
        _ if host::is_within(host, "cdn.ampproject.org") => {
            let inner = path
                .strip_prefix("/c/")
                .or_else(|| path.strip_prefix("/v/"))?;
            Some(with_tail(after_amp_flags(inner)))
        }
        _ => match host.strip_suffix(".translate.goog") {
            Some(label) => Some(with_tail(&format!(
                "{}{path}",
                label.replace('-', ".").replace("..", "-")
            ))),
            None => library_proxy_target(url),
        },
    }
}

/// `/20200101id_/https:/example.com` gives `https:/example.com`. The timestamp is optional.
fn after_timestamp(path: &str) -> Option<&str> {
    let path = path.strip_prefix('/')?;
    Some(
        path.split_once('/')
            .filter(|(first, _)| is_stamp(first))
            .map_or(path, |(_, rest)| rest),
    )
}

/// Never true of a host, or that host's own path could pose as the archived address.
fn is_stamp(segment: &str) -> bool {
    let has_year = segment.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let is_dotted_date = segment
        .bytes()
        .all(|b| b.is_ascii_digit() || b == b'.' || b == b'-');
    let is_one_word = segment
        .bytes()
        .all(|b| b.is_ascii_alphanumeric() || b == b'_' || b == b'*');
    matches!(segment, "*" | "+" | "2" | "newest" | "oldest" | "latest")
        || has_year && (is_dotted_date || is_one_word)
}

fn after_amp_flags(path: &str) -> &str {
    path.strip_prefix("s/").unwrap_or(path)
}

/// Reads `www-nature-com.ezproxy.example.edu/…` and `ezproxy.example.edu/login?url=…`.
fn library_proxy_target(url: &CanonicalUrl) -> Option<String> {
    let host = url.host();
    let proxy = match host.strip_suffix(".idm.oclc.org") {
        Some(front) => &host[front.rfind('.').map_or(0, |dot| dot + 1)..],
        None if !host.contains("prox") => return None,
        None => host::suffixes(host)
            .find(|suffix| suffix.split('.').next().is_some_and(is_proxy_label))
            .filter(|proxy| builtin::is_university(proxy))?,
    };
    if url.path() == "/login" {
        return url
            .parameter("url")
            .or_else(|| url.parameter("qurl"))
            .map(String::from);
    }
    let front = host.strip_suffix(proxy)?.strip_suffix('.')?;
    let inner = if front.contains('.') {
        front.to_owned()
    } else {
        front.replace('-', ".")
    };
    Some(format!("{inner}{}{}", url.path(), url.tail()))
}

fn is_proxy_label(label: &str) -> bool {
    let name = label.trim_end_matches(|c: char| c.is_ascii_digit());
    matches!(name, "proxy" | "libproxy" | "libezproxy" | "ezp-prod") || name.starts_with("ezproxy")
}
