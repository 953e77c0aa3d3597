//! A report's reference list, and what the marks in its text point to.

use std::cell::Cell;
use std::collections::HashMap;

use super::links;

/// Opens a mark that matches no entry, where it stands among addresses.
pub(super) const UNLISTED: &str = "unlisted:";
/// The start of an entry, in which its first author and its year are sought.
const OPENING_BYTES: usize = 400;
/// A wider range is no citation.
const WIDEST_RANGE: u32 = 100;
/// An unlisted number above this is a year or an amount.
const HIGHEST_UNLISTED: u32 = 999;
/// What one mark can cite through one entry, which keeps the output linear.
const MOST_ADDRESSES: usize = 20;

#[derive(Default)]
pub(super) struct References {
    entries: Vec<Vec<String>>,
    by_label: HashMap<String, usize>,
    /// The start of each entry, by its first word.
    openings: HashMap<String, Vec<(usize, String)>>,
    /// The bytes of the addresses and headings that the report says once and its sentences repeat, and the most that there may be.
    repeated: Cell<usize>,
    pub(super) most_repeated: Option<usize>,
}

impl References {
    /// Adds an entry. One without a label is known by its place, unless another claims that.
    pub(super) fn push(&mut self, label: Option<&str>, text: &str) {
        let place = self.entries.len();
        match label {
            Some(label) => drop(self.by_label.insert(label.to_lowercase(), place)),
            None if self.by_label.len() == place => {
                self.by_label
                    .entry((place + 1).to_string())
                    .or_insert(place);
            }
            None => {}
        }
        // A page's note is linked to by its id, and may also show a number.
        if let Some(shown) = pattern!(r"^\[\^[^\]]+\]:\s*\\?\[(\d+)").captures(text) {
            self.by_label.entry(shown[1].to_owned()).or_insert(place);
        }
        let mut urls = links::addresses(text);
        if urls.is_empty() {
            urls.extend(identified(text));
        }
        let opening = text[..text.floor_char_boundary(OPENING_BYTES)]
            .trim_start_matches(|c: char| !c.is_alphabetic());
        self.openings
            .entry(first_word(opening))
            .or_default()
            .push((place, opening.to_owned()));
        self.entries.push(urls);
    }

    /// Adds a further line of the last entry.
    pub(super) fn extend_last(&mut self, text: &str) {
        if let Some(urls) = self.entries.last_mut() {
            urls.extend(links::addresses(text));
        }
    }

    /// Counts so many more repeated bytes, and says whether they are within the limit.
    pub(super) fn repeat(&self, bytes: usize) -> bool {
        self.repeated.update(|all| all.saturating_add(bytes));
        self.most_repeated
            .is_none_or(|most| self.repeated.get() <= most)
    }

    fn addresses(&self, place: usize) -> Vec<String> {
        let urls = self.entries[place].iter().take(MOST_ADDRESSES);
        urls.take_while(|url| self.repeat(url.len() + size_of::<String>()))
            .cloned()
            .collect()
    }

    pub(super) fn awaits_address(&self) -> bool {
        self.entries.last().is_some_and(Vec::is_empty)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn get(&self, label: &str) -> Option<Vec<String>> {
        Some(self.addresses(*self.by_label.get(&label.to_lowercase())?))
    }

    /// The entry whose first author is `name`, and which gives `year`.
    pub(super) fn by_author(&self, name: &str, year: &str) -> Option<Vec<String>> {
        let mut entries = self.openings.get(&first_word(name))?.iter();
        let (place, _) = entries.find(|(_, opening)| opening.contains(year))?;
        Some(self.addresses(*place))
    }

    /// What a list such as `1, 3-5` cites, or `None` if it is not a citation.
    pub(super) fn numbered(&self, list: &str, must_be_listed: bool) -> Option<Vec<String>> {
        let mut urls = Vec::new();
        for part in list.split([',', '，', ';', '、']) {
            let number = |text: &str| text.trim().trim_start_matches('^').parse::<u32>().ok();
            let (first, last) = part.split_once(['-', '–', '—']).unwrap_or((part, part));
            let (first, last) = (number(first)?, number(last)?);
            let may_dangle = !must_be_listed && (1..=HIGHEST_UNLISTED).contains(&first);
            if last < first || !may_dangle && self.get(&first.to_string()).is_none() {
                return None;
            }
            let numbers = first..=last.min(first.saturating_add(WIDEST_RANGE - 1));
            urls.extend(numbers.filter_map(|it| self.get(&it.to_string())).flatten());
            urls.extend(
                self.get(&first.to_string())
                    .is_none()
                    .then(|| format!("{UNLISTED}[{first}]")),
            );
        }
        Some(urls)
    }

    pub(super) fn into_addresses(self) -> impl Iterator<Item = Vec<String>> {
        self.entries.into_iter()
    }
}

fn first_word(text: &str) -> String {
    text.split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

/// The address of a work that is named by its DOI or arXiv id alone.
fn identified(text: &str) -> Option<String> {
    let doi = pattern!(r"\b10\.\d{4,9}/\S*[^\s.,;]").find(text);
    let arxiv = || pattern!(r"(?i)arxiv:\s?(\d{4}\.\d{4,5})").captures(text);
    doi.map(|doi| format!("https://doi.org/{}", doi.as_str()))
        .or_else(|| arxiv().map(|id| format!("https://arxiv.org/abs/{}", &id[1])))
}
