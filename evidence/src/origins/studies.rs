//! Joins papers that share an author or a trial.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use super::{Origin, Reason, Work};

/// A text that names more registrations than this is a review, not a report of those trials.
const MOST_TRIALS: usize = 2;

#[expect(clippy::expect_used, reason = "the pattern is fixed, and tests run it")]
static REGISTRATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)(?:NCT ?\d{8}|ISRCTN ?\d{8}|ACTRN ?\d{14}|ChiCTR[-A-Z]*\d{8,10}|DRKS\d{8}|UMIN\d{9}|EudraCT[ :a-z]*\d{4}-\d{6}-\d{2})")
        .expect("a valid pattern")
});

/// Gives works that stand alone, but overlap, the origin of the most senior of them.
pub(super) fn merge(works: &[Work<'_>], origins: &mut [Origin]) {
    let mut groups = Groups((0..works.len()).collect());
    let mut trials: HashMap<String, usize> = HashMap::new();
    let mut namesakes: HashMap<(String, char), Vec<(String, usize)>> = HashMap::new();
    for (at, work) in works.iter().enumerate() {
        if origins[at].reason != Reason::OwnWork {
            continue;
        }
        for written in work.source.author.iter().flat_map(|line| authors(line)) {
            let Some(Name { family, given }) = Name::parse(&written) else {
                continue;
            };
            let Some(initial) = given.chars().next() else {
                continue;
            };
            let seen = namesakes.entry((family, initial)).or_default();
            match seen
                .iter()
                .find(|(other, _)| is_same_given_name(other, &given))
            {
                Some(&(_, other)) if other != at => {
                    groups.join(at, other);
                    origins[at].reason = Reason::SharedAuthor(written);
                }
                _ => seen.push((given, at)),
            }
        }
        for id in registrations(work.text) {
            let first = *trials.entry(id.clone()).or_insert(at);
            if first != at {
                groups.join(at, first);
                origins[at].reason = Reason::SharedTrial(id);
            }
        }
    }
    for at in 0..origins.len() {
        let leader = groups.leader(at);
        if leader != at {
            origins[at].key = origins[leader].key.clone();
            if origins[at].reason == Reason::OwnWork {
                origins[at].reason = Reason::LinkedStudy(works[leader].source.url.clone());
            }
        }
    }
}

fn registrations(text: &str) -> BTreeSet<String> {
    let mut found: BTreeSet<_> = REGISTRATION
        .find_iter(text)
        .map(|id| id.as_str().to_uppercase().replace(' ', ""))
        .collect();
    if found.len() > MOST_TRIALS {
        found.clear();
    }
    found
}

/// Splits a line of authors. A comma parts two names, unless it follows a lone family name.
fn authors(line: &str) -> Vec<String> {
    let line = line.replace(" et al", "").replace(" and ", ";");
    let mut names: Vec<String> = Vec::new();
    for group in line.split([';', '&', '；', '、', '，']) {
        let mut parts = group
            .split(',')
            .map(str::trim)
            .filter(|part| !part.is_empty());
        while let Some(part) = parts.next() {
            let is_lone_family_name = !part.contains(' ') && part.chars().any(char::is_uppercase);
            names.push(match is_lone_family_name.then(|| parts.next()).flatten() {
                Some(given) => format!("{part}, {given}"),
                None => part.to_owned(),
            });
        }
    }
    names
}

struct Name {
    family: String,
    /// The first given name, or only its initial.
    given: String,
}

impl Name {
    /// Reads "Ada Lovelace", "Lovelace, A.", "Lovelace AK" and names written without spaces.
    fn parse(written: &str) -> Option<Self> {
        let words: Vec<&str> = written
            .split([' ', ',', '.'])
            .filter(|word| !word.is_empty())
            .collect();
        let is_initials =
            |word: &str| word.chars().count() <= 3 && word.chars().all(char::is_uppercase);
        let (family, given) = match words[..] {
            // One word with letter case is a desk or a placeholder: "Staff", "Anonymous".
            [whole] if !whole.chars().any(|c| c.is_lowercase() || c.is_uppercase()) => {
                (whole, whole)
            }
            [first, second, ..] if written.contains(',') => (first, second),
            [first, .., last] if is_initials(last) => (first, last),
            [first, .., last] => (last, first),
            _ => return None,
        };
        let given = if is_initials(given) {
            given.chars().take(1).collect()
        } else {
            given.to_owned()
        };
        Some(Self {
            family: family.to_lowercase(),
            given: given.to_lowercase(),
        })
    }
}

/// Both have the same initial already.
fn is_same_given_name(one: &str, other: &str) -> bool {
    one == other || one.chars().count() == 1 || other.chars().count() == 1
}

/// Disjoint sets, each led by its lowest member.
struct Groups(Vec<usize>);

impl Groups {
    fn leader(&mut self, mut at: usize) -> usize {
        while self.0[at] != at {
            self.0[at] = self.0[self.0[at]];
            at = self.0[at];
        }
        at
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one.max(other)] = one.min(other);
    }
}
