//! What a question is about, in its own words.

use admiralty_evidence::text::Facts;

use admiralty_evidence::text;

use crate::language::grammar::is_verb;
use crate::language::phrasebook::{Phrasebook, is_unspaced};
use crate::language::time::with_plain_years;

/// A subject is part of a heading, so it is cut here.
const LONGEST_SUBJECT_CHARS: usize = 80;
/// A topic is part of a query.
const LONGEST_TOPIC_CHARS: usize = 300;

/// `question` as it is searched for and read: with plain years, and no wish for a unit.
pub(crate) fn as_searched(question: &str) -> String {
    match &Phrasebook::for_text(question).unit_wishes {
        Some(wishes) => with_plain_years(&wishes.0.replace_all(question, "")),
        None => with_plain_years(question),
    }
}

/// The name in `question`, or else its topic.
pub(crate) fn subject(question: &str, book: &Phrasebook) -> String {
    let subject = name(question, book).unwrap_or_else(|| topic(question, book));
    shortened(&subject, LONGEST_SUBJECT_CHARS)
}

/// The title or longest name in `question`.
pub(crate) fn name(question: &str, book: &Phrasebook) -> Option<String> {
    let title = quoted(question).map(str::to_owned);
    title.or_else(|| Some(with_its_noun(longest_name(question, book)?, question)))
}

/// The question without the words that only ask it.
pub(crate) fn topic(question: &str, book: &Phrasebook) -> String {
    let whole = without_marks(question);
    let rest = if whole.contains(is_unspaced) {
        let mut rest = whole;
        while let Some(shorter) = book
            .fillers
            .iter()
            .find_map(|word| rest.strip_prefix(word).or_else(|| rest.strip_suffix(word)))
        {
            rest = shorter;
        }
        rest.to_owned()
    } else {
        let words = whole
            .split(' ')
            .skip_while(|word| book.asks.has(word) || book.fillers.has(word));
        words.collect::<Vec<_>>().join(" ")
    };
    shortened(
        if rest.is_empty() { whole } else { &rest },
        LONGEST_TOPIC_CHARS,
    )
}

/// What a follow-up's "it" stands for: "Orm's rent" after "How did Orm's rent change in May?"
pub(crate) fn referent(question: &str, book: &Phrasebook) -> String {
    let (topic, subject) = (topic(question, book), subject(question, book));
    let Some((_, after)) = topic.split_once(&format!("{subject}'s ")) else {
        return subject;
    };
    let mut words = Vec::from_iter(
        after
            .split(' ')
            .take_while(|word| !text::terms(word).is_empty()),
    );
    // After "did", the last of them is the verb.
    if words.len() > 1
        && question
            .split(' ')
            .any(|word| ["do", "does", "did"].contains(&word))
    {
        words.pop();
    }
    format!("{subject}'s {}", words.join(" "))
}

pub(super) fn without_marks(question: &str) -> &str {
    question.trim_matches(['?', '？', '¿', '.', '。', ';', '；', ',', '，', ':', ' '])
}

fn quoted(question: &str) -> Option<&str> {
    [('《', '》'), ('「', '」'), ('“', '”'), ('"', '"')]
        .into_iter()
        .find_map(|(open, close)| Some(question.split_once(open)?.1.split_once(close)?.0))
        .filter(|title| title.contains(char::is_alphanumeric))
}

/// The run of capitalised words and numbers that has the most letters. A date is the last choice.
fn longest_name(question: &str, book: &Phrasebook) -> Option<String> {
    let names = (!question.contains(is_unspaced)).then(|| names_in(question, book))?;
    let is_date = |name: &str| {
        Facts::of(name)
            .dates()
            .first()
            .is_some_and(|date| date.range().len() == name.len())
    };
    names
        .into_iter()
        .rev()
        .max_by_key(|name| (!is_date(name), letters(name)))
}

fn letters(name: &str) -> usize {
    name.chars().filter(|c| c.is_alphabetic()).count()
}

/// Each run of capitalised words and numbers. In Chinese or Japanese, the title and each run of Latin letters.
pub(super) fn names_in(question: &str, book: &Phrasebook) -> Vec<String> {
    if question.contains(is_unspaced) {
        let latin = question
            .split(|c: char| !c.is_ascii() || c == '?')
            .map(without_marks);
        let latin = latin.filter(|name| letters(name) > 2);
        return quoted(question)
            .into_iter()
            .chain(latin)
            .map(str::to_owned)
            .collect();
    }
    let mut runs = vec![Vec::new()];
    let mut opens_sentence = true;
    let words: Vec<_> = question.split(' ').collect();
    for (at, &word) in words.iter().enumerate() {
        // Any word may be capitalised at the start of a sentence, but one that a verb follows is its subject.
        let is_subject = !book.fillers.has(word)
            && words
                .get(at + 1)
                .is_some_and(|next| next.ends_with("ed") && is_verb(next));
        let cased = word
            .chars()
            .skip(usize::from(opens_sentence && !is_subject))
            .any(char::is_uppercase);
        let belongs = (cased && !book.asks.has(word) && word != "I")
            || word.contains(|c: char| c.is_ascii_digit());
        match runs.last_mut() {
            Some(run) if belongs || (!run.is_empty() && book.name_links.has(word)) => {
                run.push(word)
            }
            _ => runs.push(Vec::new()),
        }
        opens_sentence =
            word.ends_with(['?', '.']) && word.chars().filter(|c| c.is_alphabetic()).count() > 3;
        if opens_sentence || word.ends_with([',', ':']) {
            runs.push(Vec::new());
        }
    }
    let names = runs.into_iter().map(|mut run| {
        while run.pop_if(|word| book.name_links.has(word)).is_some() {}
        let joined = run.join(" ");
        let is_bracketed = joined.starts_with('(') && !joined.contains(' ');
        without_marks(&joined)
            .trim_matches(|c| is_bracketed && "()".contains(c))
            .trim_end_matches("'s")
            .trim_end_matches("’s")
            .to_owned()
    });
    names.filter(|name| letters(name) > 2).collect()
}

/// In "the Otter Point ferry", the name only says which ferry.
fn with_its_noun(name: String, question: &str) -> String {
    let Some((before, after)) = without_marks(question).split_once(&format!("the {name} ")) else {
        return name;
    };
    let mut words: Vec<_> = after.split(' ').collect();
    // After "did the", the last word is the verb if no other is.
    if ["do ", "does ", "did ", "will ", "can "]
        .iter()
        .any(|word| before.to_lowercase().ends_with(word))
    {
        words.pop();
    }
    let is_noun = |word: &&str| {
        word.chars().all(char::is_lowercase) && !text::terms(word).is_empty() && !is_verb(word)
    };
    let owners = words.into_iter().map(|word| word.trim_end_matches("'s"));
    let nouns = owners.take_while(is_noun).take(2);
    [name.as_str()]
        .into_iter()
        .chain(nouns)
        .collect::<Vec<_>>()
        .join(" ")
}

fn shortened(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => text[..end]
            .rsplit_once(' ')
            .map_or(&text[..end], |(whole_words, _)| whole_words)
            .to_owned(),
        None => text.to_owned(),
    }
}

/// Raises the first letter, unless its word has a case of its own, as "iPhone" has.
pub(crate) fn capitalised(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    let mut chars = text.chars();
    match chars.next() {
        Some(first) if !first_word.contains(char::is_uppercase) => {
            first.to_uppercase().chain(chars).collect()
        }
        _ => text.to_owned(),
    }
}
