//! The abbreviations that a text defines, as in "Marine, Offshore & Defence (MOD)".

use std::collections::BTreeMap;

/// An abbreviation has this many capitals.
const CAPITALS: std::ops::RangeInclusive<usize> = 2..=6;
/// Its long form starts at most so far before it.
const LONG_FORM_BYTES: usize = 100;

/// Each abbreviation, with the words that its first definition gives.
#[derive(Debug, Default)]
pub(crate) struct Abbreviations(BTreeMap<String, String>);

impl Abbreviations {
    pub(crate) fn of(text: &str) -> Self {
        let mut found = BTreeMap::new();
        for (at, _) in text.match_indices('(') {
            let rest = text[at + 1..].trim_start_matches(['"', '“']);
            let end = rest.find(|c: char| !c.is_ascii_uppercase() && c != '&');
            let (short, after) = rest.split_at(end.unwrap_or(0));
            if after.starts_with([')', '"', '”']) && !found.contains_key(short) {
                let before = &text[text.ceil_char_boundary(at.saturating_sub(LONG_FORM_BYTES))..at];
                found.extend(
                    long_form(before.trim_end(), short)
                        .map(|long| (short.to_owned(), long.to_owned())),
                );
            }
        }
        Self(found)
    }

    /// `question` in the form that `passage` has, where one abbreviates what the other spells out.
    pub(crate) fn as_in(&self, passage: &str, question: &str) -> String {
        let mut question = question.to_owned();
        for (short, long) in &self.0 {
            if let Some(at) = find_words(&question, long) {
                if has_word(passage, short) && find_words(passage, long).is_none() {
                    question.replace_range(at, short);
                }
            } else if has_word(&question, short)
                && !has_word(passage, short)
                && find_words(passage, long).is_some()
            {
                question = question.replacen(short, long, 1);
            }
        }
        question
    }

    /// The abbreviations that `question` spells out, each with its long form.
    pub(crate) fn spelt_out_in(&self, question: &str) -> Vec<(&str, &str)> {
        let all = self.0.iter().map(|(short, long)| (&**short, &**long));
        all.filter(|(_, long)| find_words(question, long).is_some())
            .collect()
    }
}

/// The end of `before` whose words begin with the letters of `short`. Short words may stand between.
fn long_form<'a>(before: &'a str, short: &str) -> Option<&'a str> {
    let mut letters = Vec::from_iter(short.chars().filter(char::is_ascii_uppercase));
    if !CAPITALS.contains(&letters.len()) {
        return None;
    }
    let mut start = before.len() + 1;
    for word in before.rsplit([' ', '-']) {
        start -= word.len() + 1;
        let initial = word.chars().next()?.to_ascii_uppercase();
        if letters.pop_if(|letter| *letter == initial).is_none() && word.len() > 3 {
            return None;
        }
        if letters.is_empty() {
            return Some(&before[start..]);
        }
    }
    None
}

pub(crate) fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '&')
        .any(|own| own == word)
}

/// Where `words` stand in `text`, in any letter case and with "and" or "&".
fn find_words(text: &str, words: &str) -> Option<std::ops::Range<usize>> {
    let (text, words) = (text.to_ascii_lowercase(), words.to_ascii_lowercase());
    let spellings = [words.replace(" & ", " and "), words.replace(" and ", " & ")];
    spellings
        .iter()
        .find_map(|words| text.find(words).map(|at| at..at + words.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_takes_the_form_that_the_passage_has() {
        let defined =
            Abbreviations::of("It runs Ports & Inland Freight (“PIF”) and a ferry (US) from Orm.");
        let long = "What did ports and inland freight earn?";
        assert_eq!(
            defined.spelt_out_in(long),
            [("PIF", "Ports & Inland Freight")]
        );
        assert_eq!(defined.as_in("PIF earned 4.", long), "What did PIF earn?");
        assert_eq!(defined.as_in("The ferry earned 4.", long), long);
        assert_eq!(
            defined.as_in("Ports & Inland Freight earned 4.", "Is PIF big?"),
            "Is Ports & Inland Freight big?"
        );
        assert_eq!(defined.0.len(), 1);
    }
}
