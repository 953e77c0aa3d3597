//! Questions about the labels of a host name.

/// The host, then each of its parents: `a.b.c`, `b.c`, `c`.
pub(crate) fn suffixes(host: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(host), |host| {
        host.bytes()
            .position(|b| b == b'.')
            .map(|dot| &host[dot + 1..])
    })
}

/// Whether `host` is `parent` or lies under it.
pub(crate) fn is_within(host: &str, parent: &str) -> bool {
    host.strip_suffix(parent)
        .is_some_and(|front| front.is_empty() || front.ends_with('.'))
}

/// The registrable domain, or the whole of a host that has none, such as an IP address.
pub(crate) fn site(host: &str) -> &str {
    if host.parse::<std::net::Ipv4Addr>().is_ok() {
        return host;
    }
    let Some(front) = before_suffix(host) else {
        return host;
    };
    &host[front.rfind('.').map_or(0, |dot| dot + 1)..]
}

/// The labels in front of the public suffix, if there are any.
// The whole suffix list is inlined wherever it is called, and takes a minute to optimise.
#[inline(never)]
pub(crate) fn before_suffix(host: &str) -> Option<&str> {
    host.strip_suffix(psl::suffix_str(host)?)?.strip_suffix('.')
}
