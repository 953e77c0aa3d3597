//! The words of a query that are worth searching an encyclopaedia for.

use std::cmp::Reverse;

use admiralty_core::internal::is_in_cjk_blocks;

use crate::Hit;
use crate::services::operators::{cut, plain_words};

/// Words that frame a question, in the languages that can be chosen. An article on the subject
/// need not hold them. Lower-case words of one or two letters go too.
const FRAMING: &str = "a an as at by do if in is it of on to le la el \
    what which when where who whom whose why how does did are was were has have \
    had can could should would will the and for from with without about into than that this these \
    those there their its not any many much between versus compare compared known latest recent \
    quel quelle quels quelles que qui quoi comment pourquoi quand combien est sont les des une dans \
    pour avec sur entre est-ce \
    wie wer wann warum welche welcher welches ist sind der die das den dem ein eine und von für mit \
    qué cuál cuáles cómo cuándo dónde quién cuánto por para con los las del una son";
/// The same for Chinese, which has no spaces to find them by.
const CHINESE_FRAMING: &str =
    "为什么 是什么 有哪些 什么 怎么 如何 多少 哪些 哪个 是否 的 吗 呢 ， 。 、";
/// How many words each search holds, until one finds something.
const SEARCHES: [usize; 3] = [6, 3, 2];
const MAX_SEARCH_CHARS: usize = 300;
/// Words that start alike for this long are taken for forms of one word.
const STEM_CHARS: usize = 5;

/// In the query's order.
pub(in crate::services) struct Keywords(Vec<String>);

impl Keywords {
    pub(in crate::services) fn of(query: &str) -> Self {
        let spaced = CHINESE_FRAMING
            .split(' ')
            .fold(query.replace(is_hiragana, " "), |text, word| {
                text.replace(word, " ")
            });
        let mut words: Vec<String> = Vec::new();
        for word in plain_words(&spaced) {
            let word = word.trim_end_matches(['.', ',', '\'']);
            let word = word.trim_end_matches("'s").trim_end_matches("’s");
            let lower = word.to_lowercase();
            let is_particle = word.len() <= 2 && word.bytes().all(|it| it.is_ascii_lowercase());
            let is_framing = is_particle || FRAMING.split(' ').any(|it| it == lower);
            let is_new = words.iter().all(|other| other.to_lowercase() != lower);
            if is_new && (!is_framing || is_acronym(word)) {
                words.push(word.to_owned());
            }
        }
        if words.is_empty() {
            words.extend(plain_words(query).map(str::to_owned));
        }
        Self(words)
    }

    /// Ever shorter searches. Names are the last to go, and short words the first.
    pub(in crate::services) fn searches(&self) -> Vec<String> {
        let mut by_weight: Vec<_> = self.0.iter().collect();
        by_weight.sort_by_key(|word| Reverse((is_name(word), word.chars().count())));
        let search = |count: usize| {
            let best = &by_weight[..count.min(by_weight.len())];
            let words = self.0.iter().filter(|word| best.contains(word));
            let words: Vec<_> = words.map(String::as_str).collect();
            cut(&words.join(" "), MAX_SEARCH_CHARS).to_owned()
        };
        let mut searches = SEARCHES.map(search).to_vec();
        searches.dedup();
        searches.retain(|search| !search.is_empty());
        searches
    }

    /// `hits` by the keywords that they hold, of which the rarer count for more. Ties keep their order.
    pub(super) fn rank<'a>(&self, hits: Vec<&'a Hit>) -> Vec<&'a Hit> {
        let gist = |Hit { document: it, .. }: &Hit| {
            let title = it.title.as_deref().unwrap_or_default();
            format!("{title} {} {}", it.text, it.url).to_lowercase()
        };
        let mut scored: Vec<_> = hits.into_iter().map(|hit| (0.0, gist(hit), hit)).collect();
        let all = scored.len() as f64;
        for stem in self.0.iter().flat_map(|word| stems(word)) {
            let holding = scored
                .iter_mut()
                .filter(|(_, gist, _)| has_stem(gist, &stem));
            let holding: Vec<_> = holding.collect();
            let weight = (1.0 + all / holding.len() as f64).ln();
            holding.into_iter().for_each(|(score, ..)| *score += weight);
        }
        scored.sort_by(|a, b| f64::total_cmp(&b.0, &a.0));
        scored.into_iter().map(|(.., hit)| hit).collect()
    }
}

/// The start of a word, or each pair of characters in a script without spaces.
fn stems(word: &str) -> Vec<String> {
    let chars: Vec<_> = word.to_lowercase().chars().collect();
    if chars.len() > 2 && chars.iter().any(|&c| is_in_cjk_blocks(c)) {
        chars.windows(2).map(String::from_iter).collect()
    } else {
        vec![chars.iter().take(STEM_CHARS).collect()]
    }
}

fn has_stem(text: &str, stem: &str) -> bool {
    let starts_word = |at: usize| !text[..at].ends_with(|c: char| c.is_ascii_alphabetic());
    text.match_indices(stem).any(|(at, _)| starts_word(at))
}

fn is_name(word: &str) -> bool {
    word.chars().any(char::is_uppercase)
}

fn is_acronym(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase)
}

/// Japanese writes its particles and endings in it.
fn is_hiragana(c: char) -> bool {
    ('\u{3041}'..='\u{309f}').contains(&c)
}

/// Lower-case letters and digits, in words parted by single spaces.
pub(super) fn folded(text: &str) -> String {
    let is_gap = |c: char| {
        c.is_whitespace()
            || (!c.is_alphanumeric() && (c.is_ascii() || ('\u{2000}'..='\u{206f}').contains(&c)))
    };
    let words: Vec<_> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ").to_lowercase()
}
