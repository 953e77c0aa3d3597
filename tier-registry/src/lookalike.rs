//! Hosts that are made to be mistaken for others.

use rustc_hash::FxHashMap;
use unicode_security::{MixedScript, skeleton};

use crate::host;

/// Shorter names collide by chance: `cem.ch` does not imitate `cern.ch`.
const MIN_NAME_FOR_LETTER_SWAPS: usize = 6;

/// The listed hosts, by their outline.
#[derive(Clone, Debug, Default)]
pub(crate) struct Originals(FxHashMap<String, Box<str>>);

impl Originals {
    pub(crate) fn insert(&mut self, host: &str) {
        if host.contains('.') {
            self.0.entry(outline(host)).or_insert_with(|| host.into());
        }
    }

    /// The listed host that `host` spells with other characters, such as `0ecd.org`.
    ///
    /// `latin` is the host as it reads: itself, or its [`Homograph`].
    pub(crate) fn misspelt_by(&self, host: &str, latin: &str) -> Option<&str> {
        if self.0.is_empty() {
            return None;
        }
        let original = host::suffixes(&outline(latin)).find_map(|suffix| self.0.get(suffix))?;
        let name = original.split('.').next()?;
        let is_deliberate = host != latin
            || name.len() >= MIN_NAME_FOR_LETTER_SWAPS
            || host::site(host).contains(['0', '1']);
        (is_deliberate && !host::is_within(host, original)).then_some(original)
    }

    /// The listed host that `host` wears as a subdomain, as in `nature.com.evil.example`.
    pub(crate) fn worn_by(&self, host: &str) -> Option<&str> {
        if self.0.is_empty() || host.bytes().filter(|&b| b == b'.').count() < 2 {
            return None;
        }
        // Stop before the public suffix: `nature.com.br` is somebody's honest name.
        let front = crate::host::before_suffix(host)?;
        let outline = outline(front);
        let mut heads = std::iter::successors(Some(outline.as_str()), |head| {
            Some(head.rsplit_once('.')?.0)
        });
        heads.find_map(|head| self.ending(head))
    }

    /// The listed host that `text` ends in.
    pub(crate) fn named_in(&self, text: &str) -> Option<&str> {
        self.ending(&outline(text))
    }

    fn ending(&self, outline: &str) -> Option<&str> {
        // `web.dev.example.com` is a staging server.
        if outline.ends_with(".dev") {
            return None;
        }
        host::suffixes(outline)
            .find_map(|suffix| self.0.get(suffix))
            .map(AsRef::as_ref)
    }
}

/// Writes alike the ASCII characters that read alike.
fn outline(host: &str) -> String {
    let mut outline = String::with_capacity(host.len() + 8);
    for c in host.chars() {
        match c {
            'm' => outline.push_str("rn"),
            'w' => outline.push_str("vv"),
            '0' => outline.push('o'),
            '1' => outline.push('l'),
            _ => outline.push(c),
        }
    }
    outline
}

/// The Latin name that an international host reads as.
pub(crate) struct Homograph {
    pub(crate) latin: String,
    /// Whether a label mixes scripts and yet reads as Latin, which no honest name does.
    pub(crate) is_disguised: bool,
}

impl Homograph {
    pub(crate) fn of(punycode_host: &str) -> Self {
        let (unicode, _) = idna::domain_to_unicode(punycode_host);
        let mut is_disguised = false;
        let labels: Vec<String> = unicode
            .split('.')
            .map(|label| {
                let latin = as_latin(label);
                is_disguised |= latin.is_ascii() && !label.is_single_script();
                latin
            })
            .collect();
        Self {
            latin: labels.join("."),
            is_disguised,
        }
    }
}

/// Replaces each character outside ASCII by its confusable skeleton (UTS 39), without accents.
fn as_latin(label: &str) -> String {
    let mut latin = String::with_capacity(label.len());
    for c in label.chars() {
        match c {
            _ if c.is_ascii() => latin.push(c),
            'ӏ' => latin.push('l'),
            _ => latin.extend(
                skeleton(c.encode_utf8(&mut [0; 4]))
                    .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
                    .map(small_capital_as_letter),
            ),
        }
    }
    latin
}

/// Skeletons keep small capitals apart from letters. A reader of a host name does not.
fn small_capital_as_letter(c: char) -> char {
    match c {
        'ʙ' => 'b',
        'ꞓ' | 'ᴇ' => 'e',
        'ɢ' => 'g',
        'ʜ' => 'h',
        'ĸ' => 'k',
        'ʟ' => 'l',
        'ʍ' => 'm',
        'π' | 'ᴎ' | 'ɴ' => 'n',
        'ʀ' => 'r',
        'ᴛ' => 't',
        _ => c.to_ascii_lowercase(),
    }
}
