//! Normalises the spelling of a host, path and query.

use url::Url;

use super::CanonicalUrl;
use crate::{UrlError, host};

const MAX_HOST_LEN: usize = 253;

pub(super) fn tidy(url: &Url) -> Result<CanonicalUrl, UrlError> {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    if !(host.starts_with('[') || is_host_name(host)) {
        return Err(UrlError::Malformed("invalid host name".to_owned()));
    }

    let mut ascii = String::with_capacity(url.as_str().len());
    ascii.push_str(without_device_labels(host));
    let host_end = ascii.len();
    // The scheme is dropped, so the default port of either scheme goes with it.
    if let Some(port) = url.port().filter(|port| !matches!(port, 80 | 443)) {
        ascii.push(':');
        ascii.push_str(&port.to_string());
    }
    let path_start = ascii.len();
    push_path(&mut ascii, url.path());
    let path_end = ascii.len();
    if let Some(query) = url.query() {
        push_query(&mut ascii, query);
    }
    // Single-page sites keep the page's address in the fragment.
    if let Some(route) = url
        .fragment()
        .filter(|f| f.len() > 1 && f.starts_with(['/', '!']))
    {
        ascii.push('#');
        ascii.push_str(route);
    }

    let (host, rest) = ascii.split_at(host_end);
    let unicode = host
        .contains("xn--")
        .then(|| idna::domain_to_unicode(host).0 + rest);
    Ok(CanonicalUrl {
        ascii,
        host_end,
        path_start,
        path_end,
        unicode,
        work: None,
    })
}

/// The URL standard also allows commas, quotes and empty labels, which are only ever typos.
fn is_host_name(host: &str) -> bool {
    let mut previous = b'.';
    let is_well_formed = host.bytes().all(|b| {
        let is_separator = b == b'.' && previous != b'.';
        previous = b;
        b.is_ascii_alphanumeric() || b == b'-' || b == b'_' || is_separator
    });
    is_well_formed && (1..=MAX_HOST_LEN).contains(&host.len())
}

/// Drops `www.`, `m.` and the like, but never the name itself, as in `amp.dev` or `m.github.io`.
fn without_device_labels(mut host: &str) -> &str {
    while let Some((label, rest)) = host.split_once('.') {
        let is_droppable = match label {
            "www" => rest.contains('.'),
            "www1" | "www2" | "www3" | "m" | "mobile" | "amp" | "wap" => host::site(host) != host,
            _ => false,
        };
        if !is_droppable {
            break;
        }
        host = rest;
    }
    host
}

fn push_path(out: &mut String, path: &str) {
    let path = path.trim_end_matches('/');
    if !path.contains('%') && !path.contains("//") {
        return out.push_str(path);
    }
    for segment in path.split('/').filter(|segment| !segment.is_empty()) {
        out.push('/');
        push_escaped(out, segment);
    }
}

fn push_query(out: &mut String, query: &str) {
    let mut escaped = String::with_capacity(query.len());
    push_escaped(&mut escaped, query);
    let mut pairs: Vec<&str> = escaped
        .split('&')
        .filter(|pair| !pair.is_empty() && !is_tracking(pair))
        .collect();
    // Stable, because the order of one key's values can matter.
    pairs.sort_by(|a, b| a.split('=').next().cmp(&b.split('=').next()));
    for (position, pair) in pairs.iter().enumerate() {
        out.push(if position == 0 { '?' } else { '&' });
        out.push_str(pair);
    }
}

/// Decodes needless escapes, writes the others in upper case, and escapes a stray `%`.
fn push_escaped(out: &mut String, text: &str) {
    let mut pieces = text.split('%');
    out.push_str(pieces.next().unwrap_or_default());
    for piece in pieces {
        let hex = piece
            .get(..2)
            .filter(|hex| hex.bytes().all(|b| b.is_ascii_hexdigit()));
        let Some(byte) = hex.and_then(|hex| u8::from_str_radix(hex, 16).ok()) else {
            out.push_str("%25");
            out.push_str(piece);
            continue;
        };
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
            out.push(char::from(byte));
        } else {
            out.push_str(percent_encoding::percent_encode_byte(byte));
        }
        out.push_str(&piece[2..]);
    }
}

/// Whether a query pair says how the reader arrived or what device they use, not which page it is.
fn is_tracking(pair: &str) -> bool {
    const PREFIXES: &[&str] = &[
        "utm_",
        "mc_",
        "pk_",
        "mtm_",
        "hsa_",
        "_hs",
        "__hs",
        "_x_tr_",
        "gad_",
        "guce_",
        "__cf_chl_",
    ];
    #[rustfmt::skip]
    const KEYS: &[&str] = &[
        "fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid",
        "ttclid", "igshid", "igsh", "srsltid", "mkt_tok", "_ga", "_gl", "ref_src", "ref_url",
        "cmpid", "ncid", "ocid", "smid", "smtyp", "s_cid", "sr_share", "spm", "xtor", "wt.mc_id",
        "at_medium", "at_campaign", "guccounter", "trk", "hsctatracking", "vero_id", "oly_enc_id",
        "oly_anon_id", "jsessionid", "phpsessid", "amp", "_amp", "amp_js_v", "amp_gsa", "usqp",
    ];
    const PAIRS: &[&str] = &[
        "outputtype=amp",
        "output=amp",
        "format=amp",
        "via%3dihub",
        "via=ihub",
    ];

    let pair = pair.to_ascii_lowercase();
    let key = pair.split('=').next().unwrap_or_default();
    KEYS.contains(&key)
        || PAIRS.contains(&pair.as_str())
        || PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}
