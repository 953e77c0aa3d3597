use std::ops::Range;

use super::words::{Shape, Token, WordList, gap_before, is_cjk, stem, tokens};

/// Ordinary words that often open a sentence, and that no ending below gives away.
static OPENERS: WordList = WordList::new(
    "today yesterday tomorrow now later earlier last next first second third finally meanwhile instead still even despite \
     several every another people one two three four five six seven eight nine ten new high low long large small \
     overall therefore moreover furthermore nevertheless together like unlike around almost nearly less see read learn \
     watch get find use note data work children women men police sales prices costs results revenue growth officials \
     experts scientists researchers studies evidence patients critics analysts reports total average",
);
const ORDINARY_ENDINGS: [&str; 12] = [
    "ing", "ly", "ed", "tion", "tions", "sion", "ment", "ments", "ity", "ness", "ists", "ous",
];
/// Capitalised, but not what a sentence is about.
static NOT_NAMES: WordList = WordList::new(
    "mr mrs ms dr prof sir monday tuesday wednesday thursday friday saturday sunday inc ltd corp",
);
/// Names of one thing that share no word.
const ALIASES: [&[&str]; 4] = [
    &[
        "us",
        "u s",
        "usa",
        "u s a",
        "united states",
        "america",
        "american",
    ],
    &[
        "uk",
        "u k",
        "united kingdom",
        "britain",
        "great britain",
        "british",
    ],
    &["netherlands", "holland", "dutch"],
    &["france", "french"],
];

/// A proper name: capitalised words, or a title between `《` and `》`.
///
/// Chinese marks no other names, so none is found there but those with a `·` or in Latin letters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    range: Range<usize>,
    words: Vec<String>,
    /// One word that opens a sentence may owe its capital to that alone.
    is_certain: bool,
    /// An acronym or a symbol, such as "WHO" or "IL-6".
    is_code: bool,
}

impl Name {
    /// Where it is written.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Whether both may name one thing: one is part of the other, or its initials.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.words.join(" "), other.words.join(" "));
        self.shortens(other)
            || other.shortens(self)
            || ALIASES
                .iter()
                .any(|names| names.contains(&ours.as_str()) && names.contains(&theirs.as_str()))
    }

    /// Whether they begin and end alike, as two spellings of one long name do.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let initial = |name: &Self| name.words.first().and_then(|word| word.chars().next());
        self.words.len() > 1
            && self.words.last() == other.words.last()
            && initial(self) == initial(other)
    }

    pub(crate) fn is_certain(&self) -> bool {
        self.is_certain
    }

    pub(crate) fn is_code(&self) -> bool {
        self.is_code
    }

    pub(crate) fn words(&self) -> &[String] {
        &self.words
    }

    fn shortens(&self, other: &Self) -> bool {
        let initials: String = other
            .words
            .iter()
            .filter_map(|word| word.chars().next())
            .collect();
        let short = self.words.concat();
        self.words
            .iter()
            .all(|word| other.words.iter().any(|theirs| same_word(word, theirs)))
            || short == other.words.concat()
            || (short.len() > 1 && other.words.len() > 1 && initials.starts_with(&short))
    }
}

/// Whether two words of names match, as "Germany" and "German" do.
pub(crate) fn same_word(a: &str, b: &str) -> bool {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    a == b
        || differ_in_one_vowel(a, b)
        || (is_plain(a)
            && is_plain(b)
            && shared >= 4
            && shared + 1 >= a.len().min(b.len())
            && (shared + 3 >= a.len().max(b.len()) || stem(a) == stem(b)))
}

/// Long names are spelt in more than one way, as "Mohammed" and "Muhammed" are.
fn differ_in_one_vowel(a: &str, b: &str) -> bool {
    let changed: Vec<_> = a.bytes().zip(b.bytes()).filter(|(a, b)| a != b).collect();
    let is_vowel = |letter| b"aeiouy".contains(&letter);
    a.len() == b.len()
        && a.len() >= 8
        && matches!(changed[..], [(a, b)] if is_vowel(a) && is_vowel(b))
}

/// The name that starts at token `at`, and the index of the token after it. `is_date` stops it at a month.
pub(super) fn name_at(
    text: &str,
    all: &[Token],
    at: usize,
    is_date: impl Fn(usize) -> bool,
) -> Option<(Name, usize)> {
    let first = all.get(at)?;
    let gap = gap_before(text, all, at);
    if gap.ends_with('《') || first.shape == Shape::Cjk {
        return chinese_name(text, all, at);
    }
    let is_part = |index: usize| {
        let token = &all[index];
        let written = &text[token.range.clone()];
        let is_acronym = written.len() > 1 && !written.contains(char::is_lowercase);
        let is_initial = written.len() == 1 && text[token.range.end..].starts_with('.');
        token.shape == Shape::Word
            && token.is_capitalised(text)
            && (!token.is_function_word() || is_acronym || is_initial)
            && !NOT_NAMES.has(&token.folded)
            && !is_date(index)
    };
    let opens = at == 0 || gap.contains(['.', '!', '?', ':', '\n', '"', '“', '…', '·', '|']);
    let is_plain = !text[first.range.clone()]
        .chars()
        .skip(1)
        .any(|c| c.is_uppercase() || c.is_ascii_digit());
    let is_ordinary = OPENERS.has(&first.folded)
        || (first.folded.len() > 7
            && ORDINARY_ENDINGS
                .iter()
                .any(|ending| first.folded.ends_with(ending)));
    let leads_a_name = first.folded == "new"
        && all
            .get(at + 1)
            .is_some_and(|next| next.is_capitalised(text));
    if !is_part(at) || (opens && is_plain && is_ordinary && !leads_a_name) {
        return None;
    }
    let mut next = at + 1;
    while let Some(token) = all.get(next) {
        let before = &all[next - 1];
        let goes_on = match gap_before(text, all, next) {
            "-" if token.shape == Shape::Digits => true,
            " " | "-" | "\u{A0}" | "'" | "’" => {
                is_part(next)
                    && !text[before.range.clone()].ends_with("'s")
                    && !text[before.range.clone()].ends_with("’s")
            }
            "." => before.range.len() == 1 && token.range.len() == 1 && is_part(next),
            _ => false,
        };
        if !goes_on {
            break;
        }
        next += 1;
    }
    let words = all[at..next]
        .iter()
        .map(|token| token.folded.clone())
        .collect();
    let is_certain = !(opens && is_plain) || next > at + 1;
    let is_code = all[at..next].iter().any(|token| {
        let written = &text[token.range.clone()];
        written.len() == 1
            || written
                .chars()
                .skip(1)
                .any(|c| c.is_uppercase() || c.is_ascii_digit())
    });
    Some((
        Name {
            range: first.range.start..all[next - 1].range.end,
            words,
            is_certain,
            is_code,
        },
        next,
    ))
}

fn chinese_name(text: &str, all: &[Token], at: usize) -> Option<(Name, usize)> {
    const LONGEST_TITLE: usize = 40;
    let start = all[at].range.start;
    let rest = &text[start..];
    let length = if gap_before(text, all, at).ends_with('《') {
        rest.char_indices()
            .take(LONGEST_TITLE)
            .find(|&(_, c)| c == '》')?
            .0
    } else {
        // With no spaces to bound it, two characters each side of the dot stand for the name.
        let around: Vec<_> = rest.chars().take(5).collect();
        let is_name =
            matches!(around[..], [a, b, '·', c, d] if [a, b, c, d].into_iter().all(is_cjk));
        is_name.then(|| around.iter().map(|c| c.len_utf8()).sum())?
    };
    let parts = tokens(&rest[..length]);
    let words = vec![parts.iter().map(|token| token.folded.as_str()).collect()];
    Some((
        Name {
            range: start..start + length,
            words,
            is_certain: true,
            is_code: false,
        },
        at + parts.len(),
    ))
}

#[cfg(test)]
mod tests {
    use crate::text::Facts;

    fn names(text: &str) -> Vec<&str> {
        Facts::of(text)
            .names()
            .iter()
            .map(|name| &text[name.range()])
            .collect()
    }

    #[test]
    fn one_vowel_inside_a_long_name_is_only_spelling() {
        assert!(super::same_word("mohammed", "muhammed"));
        assert!(!super::same_word("marten", "morten") && !super::same_word("slovakia", "slovenia"));
    }

    #[test]
    fn names_are_runs_of_capitalised_words() {
        assert_eq!(
            names("On Monday Dr. Ada Okafor showed GPT-3 to the WHO in New York."),
            ["Ada Okafor", "GPT-3", "WHO", "New York"]
        );
        assert_eq!(
            names("Researchers met Apple's Tim Cook in March 2020."),
            ["Apple's", "Tim Cook"]
        );
        assert_eq!(names("《满江红》在IMAX上映"), ["满江红", "IMAX"]);
    }

    #[test]
    fn short_forms_agree_and_relatives_do_not() {
        let agree = |a, b| Facts::of(a).names()[0].agrees_with(&Facts::of(b).names()[0]);
        assert!(
            agree("Okafor", "Ada Okafor")
                && agree("WHO", "World Health Organization")
                && agree("U.S.", "America")
        );
        assert!(
            !agree("Ben Okafor", "Ada Okafor")
                && !agree("GPT-3", "GPT-4")
                && !agree("Austria", "Australia")
        );
    }
}
