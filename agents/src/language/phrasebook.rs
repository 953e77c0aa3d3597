//! The words and patterns of each language, kept as data in `data/`.

use std::sync::OnceLock;

use admiralty_core::{Kind, Language};
use admiralty_evidence::text;
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer};

/// `data/en.toml` explains each field.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Phrasebook {
    pub asks: Words,
    pub fillers: Words,
    pub name_links: Words,
    pub joins: Words,
    pub pronouns: Words,
    pub comparisons: Vec<Pattern>,
    pub list_separator: Pattern,
    pub side_question: String,
    pub since: Vec<Pattern>,
    pub recent: Words,
    pub wants_figure: Words,
    pub wants_date: Words,
    pub wants_name: Words,
    pub academic: Words,
    pub technical: Words,
    pub current_affairs: Words,
    pub merit: Words,
    pub parts: Words,
    pub wholes: Words,
    pub totals: Words,
    #[serde(default)]
    pub running: Words,
    #[serde(default)]
    pub orders: Words,
    #[serde(default)]
    pub possessives: Words,
    #[serde(default)]
    pub pointers: Words,
    #[serde(default)]
    pub conclusions: Words,
    #[serde(default)]
    pub part_years: Words,
    #[serde(default)]
    pub abstracts: Words,
    #[serde(default)]
    pub highlights: Words,
    #[serde(default)]
    pub key_figures: Words,
    pub unit_wishes: Option<Pattern>,
    pub dated_question: Option<String>,
    pub summaries: Option<Pattern>,
    pub surveys: Option<Pattern>,
    pub timelines: Option<Pattern>,
    pub reasons: Option<Pattern>,
    pub narrow: Option<Pattern>,
    pub after: Option<Pattern>,
    pub sorts: Option<Pattern>,
    pub nested: Option<Pattern>,
    pub judgements: Option<Pattern>,
    pub asides: Option<Pattern>,
    /// The start of a sentence on what the sources lack.
    pub gaps: Option<Pattern>,
    pub causes: Option<Pattern>,
    pub hints_of_cause: Option<Pattern>,
    pub angles: Vec<Angle>,
}

/// A way to look at any subject.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Angle {
    pub kind: Kind,
    pub ask: String,
    pub words: String,
}

impl Phrasebook {
    /// The phrasebook of the language that `question` is in, or else the English one.
    pub(crate) fn for_text(question: &str) -> &'static Self {
        Self::of(text::language(question).unwrap_or_default())
    }

    /// The files are compiled in, and a test reads each.
    fn of(language: Language) -> &'static Self {
        macro_rules! book {
            ($file:literal) => {{
                static BOOK: OnceLock<Phrasebook> = OnceLock::new();
                BOOK.get_or_init(|| {
                    toml::from_str(include_str!(concat!("../../data/", $file)))
                        .expect("a valid phrasebook")
                })
            }};
        }
        match language {
            Language::Chinese => book!("zh.toml"),
            Language::French => book!("fr.toml"),
            Language::German => book!("de.toml"),
            Language::Spanish => book!("es.toml"),
            Language::Japanese => book!("ja.toml"),
            _ => book!("en.toml"),
        }
    }
}

/// Lower-case words and phrases.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct Words(Vec<String>);

impl Words {
    /// Whether `word` is one of them, whatever its case and the punctuation around it.
    pub(crate) fn has(&self, word: &str) -> bool {
        let word = word
            .trim_matches(|c: char| !c.is_alphanumeric() && c != '&')
            .to_lowercase();
        self.0.contains(&word)
    }

    /// How many of them stand in `text` as whole words.
    pub(crate) fn count_in(&self, text: &str) -> usize {
        let text = text.to_lowercase();
        let is_inside_word = |neighbour: Option<char>| {
            neighbour.is_some_and(|c| c.is_alphanumeric() && !is_unspaced(c))
        };
        let stands = |word: &&String| {
            text.match_indices(word.as_str()).any(|(at, _)| {
                word.starts_with(is_unspaced)
                    || !(is_inside_word(text[..at].chars().next_back())
                        || is_inside_word(text[at + word.len()..].chars().next()))
            })
        };
        self.0.iter().filter(stands).count()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// Whether `c` is Chinese or Japanese, which put no spaces between words.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
}

/// A regular expression that ignores letter case.
#[derive(Debug)]
pub(crate) struct Pattern(pub Regex);

/// Whether a phrasebook has `pattern`, and `text` fits it.
pub(crate) fn fits(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern
        .as_ref()
        .is_some_and(|pattern| pattern.0.is_match(text))
}

impl Pattern {
    pub(crate) fn start_in(&self, text: &str) -> Option<usize> {
        self.0.find(text).map(|found| found.start())
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let built = RegexBuilder::new(&String::deserialize(from)?)
            .case_insensitive(true)
            .build();
        built.map(Self).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use admiralty_core::Length;

    use super::*;

    #[test]
    fn every_language_can_fill_the_longest_plan() {
        for &language in Language::ALL {
            assert!(
                Phrasebook::of(language).angles.len()
                    >= *Length::Exhaustive.sub_questions().start(),
                "{language}"
            );
        }
    }

    #[test]
    fn words_are_counted_whole() {
        let words = Words(vec!["war".into(), "this week".into(), "选举".into()]);
        assert_eq!(words.count_in("Who won the award this weekend?"), 0);
        assert_eq!(words.count_in("What happened in the War this week?"), 2);
        assert_eq!(words.count_in("2022选举结果"), 1);
    }

    #[test]
    fn a_question_word_in_mid_sentence_describes_no_subject() {
        let is_nested = |question| fits(&Phrasebook::for_text(question).nested, question);
        assert!(!is_nested(
            "The council rejected which plan to dredge the bay?"
        ));
        assert!(is_nested("Who founded the firm which built the lock?"));
        assert!(is_nested("The engineer who built the lock was born where?"));
    }
}
