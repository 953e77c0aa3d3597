//! What several Admiralty crates need and no user does. It may change in any release.

pub mod exhibits;
pub mod file_names;
#[cfg(feature = "_http")]
pub mod http;
pub mod meter;
pub mod shared;

use std::collections::BTreeMap;
use std::net::IpAddr;

/// A shorter key is a stand-in such as `test`, and hiding it would garble ordinary words.
pub const SHORTEST_KEY: usize = 8;

/// A service's words, made fit for a message.
pub fn one_line(text: &str) -> String {
    const MOST_CHARS: usize = 200;
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(MOST_CHARS).collect()
}

/// Whether `host`, as a URL writes it, is this machine whatever DNS says.
pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

/// Whether `c` lies in the Unicode blocks from Hiragana to the common Chinese characters.
pub fn is_in_cjk_blocks(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9FFF}')
}

/// The `damping` that the authors of reciprocal rank fusion advise.
pub const USUAL_DAMPING: f64 = 60.0;

/// Reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009). A tie goes to the lesser key.
///
/// The more `damping`, the less one ranking's first place decides alone.
pub fn fuse<T, K: Ord>(
    rankings: impl IntoIterator<Item = impl IntoIterator<Item = T>>,
    damping: f64,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    let mut fused = BTreeMap::new();
    for (rank, item) in rankings
        .into_iter()
        .flat_map(|ranking| ranking.into_iter().enumerate())
    {
        fused.entry(key(&item)).or_insert((0.0, item)).0 += 1.0 / (damping + rank as f64);
    }
    let mut ranked: Vec<_> = fused.into_values().collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, item)| item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_second_places_beat_one_first() {
        assert_eq!(
            fuse([['c', 'b'], ['a', 'b']], USUAL_DAMPING, |&item| item),
            ['b', 'a', 'c']
        );
    }

    #[test]
    fn only_this_machine_is_loopback() {
        assert!(
            ["LocalHost", "127.0.0.2", "[::1]"]
                .into_iter()
                .all(is_loopback)
        );
        assert!(
            !["localhost.example", "127.0.0.1.example", "10.0.0.1", ""]
                .into_iter()
                .any(is_loopback)
        );
    }
}
