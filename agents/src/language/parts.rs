//! Splits a question that asks several things.

use std::collections::BTreeSet;
use std::ops::Range;

use admiralty_evidence::text;

use crate::depth::MOST_SUBJECTS;
use crate::language::phrasebook::{Phrasebook, is_unspaced};
use crate::language::question::{capitalised, name, names_in, subject, without_marks};
use crate::language::time::with_plain_years;

/// A question with fewer content words says too little to stand without its background.
const FEW_TERMS: usize = 5;

/// The questions that `question` holds, each able to stand alone. A comparison is kept, and
/// followed by a question on each of its sides.
pub(crate) fn split_question(question: &str, book: &Phrasebook) -> Vec<String> {
    let asked = asking_sentences(question, book);
    let clauses = Vec::from_iter(asked.iter().flat_map(|sentence| clauses(sentence, book)));
    let first = clauses.first().map_or(question, String::as_str);
    let compared = comparison(first, book).0;
    let subject = match book
        .joins
        .iter()
        .next()
        .filter(|_| !compared.is_empty() && !first.contains(is_unspaced))
    {
        Some(and) => compared.join(&format!(" {and} ")),
        None => subject(first, book),
    };
    let with_article = format!("the {subject}");
    let subject = if question.contains(&with_article) {
        &with_article
    } else {
        &subject
    };
    let mut parts: Vec<String> = Vec::new();
    for (at, clause) in clauses.iter().enumerate() {
        // A pronoun that stands for no name cannot be replaced, so its question stays with the one before.
        let is_nameless = compared.is_empty()
            && text::terms(subject).len() >= FEW_TERMS
            && name(first, book).is_none();
        if let Some(last) = parts
            .last_mut()
            .filter(|_| is_nameless && leans_back(clause, book))
        {
            *last = format!("{last} {}", as_question(clause));
            continue;
        }
        let whole = match (clauses.len(), at) {
            (1, _) => clause.clone(),
            (_, 0) => as_question(clause),
            _ => as_question(&with_subject(clause, subject, book)),
        };
        for part in [whole]
            .into_iter()
            .chain(sides(clause, book).into_iter().map(|side| side.question))
        {
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
    }
    if parts.is_empty() {
        vec![question.to_owned()]
    } else {
        parts
    }
}

/// The sentences that ask, without background, instructions and thanks. The first keeps the
/// statement before it if it leans on that.
fn asking_sentences<'a>(question: &'a str, book: &Phrasebook) -> Vec<&'a str> {
    let mut all: Vec<Range<usize>> = Vec::new();
    for sentence in text::sentences(question) {
        // A new question need not open with a capital.
        let marks = question[sentence.clone()]
            .match_indices("? ")
            .map(|(at, _)| sentence.start + at + 1);
        let mut start = sentence.start;
        for end in marks.chain([sentence.end]) {
            all.push(std::mem::replace(&mut start, end)..end);
        }
    }
    let words = |bytes: &Range<usize>| question[bytes.clone()].trim();
    let asks = |bytes: &Range<usize>| {
        let first = words(bytes).split(' ').next().unwrap_or_default();
        words(bytes).ends_with(['?', '？'])
            || book.orders.has(first)
            || (book.asks.has(first) && !words(bytes).ends_with('.'))
    };
    let Some(first) = all.iter().position(asks) else {
        return vec![question];
    };
    let mut asked = Vec::from_iter(all.iter().filter(|bytes| asks(bytes)).cloned());
    if let Some(before) = first.checked_sub(1).map(|at| &all[at]) {
        let own = words(&all[first]);
        let lacks_name = name(own, book).is_none() && name(words(before), book).is_some();
        if own.contains(is_unspaced)
            || leans_back(own, book)
            || (lacks_name && text::terms(own).len() < FEW_TERMS)
        {
            asked[0].start = before.start;
        }
    }
    asked
        .iter()
        .map(words)
        .filter(|part| part.contains(char::is_alphanumeric))
        .collect()
}

/// Whether `question` has a word such as "it" and no name for it to stand for.
pub(crate) fn leans_back(question: &str, book: &Phrasebook) -> bool {
    let leans =
        |word| book.pronouns.has(word) || book.possessives.has(word) || book.pointers.has(word);
    name(question, book).is_none() && question.split(' ').any(leans)
}

/// Cuts where a second question is joined on: "When did it open, and what did it cost?"
fn clauses(sentence: &str, book: &Phrasebook) -> Vec<String> {
    if sentence.contains(is_unspaced) {
        let pieces: Vec<_> = sentence.split(['，', '；']).collect();
        return if pieces.iter().all(|piece| book.asks.count_in(piece) > 0) {
            let unjoined = |piece: &str| {
                book.joins
                    .iter()
                    .find_map(|word| piece.strip_prefix(word))
                    .unwrap_or(piece)
                    .to_owned()
            };
            pieces.into_iter().map(unjoined).collect()
        } else {
            vec![sentence.to_owned()]
        };
    }
    let words: Vec<_> = sentence.split(' ').collect();
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, pair) in words.windows(2).enumerate() {
        let [word, next] = pair else { continue };
        let is_join = book.joins.has(word);
        // Without a joining word, only a list of questions is cut: ", which" may open a relative clause.
        let is_listed = word.ends_with(';')
            || (word.ends_with(',') && book.asks.has(words[start]) && !next.starts_with("whi"));
        let end = if is_join { at } else { at + 1 };
        // "When and where did it open?" is one question.
        if (is_join || is_listed) && book.asks.has(next) && end >= start + 3 && words.len() > at + 2
        {
            found.push(words[start..end].join(" "));
            start = at + 1;
        }
    }
    found.push(words[start..].join(" "));
    found
}

/// Puts the subject in place of a pronoun, or in front of a clause that does not name it.
pub(crate) fn with_subject(clause: &str, subject: &str, book: &Phrasebook) -> String {
    let (clause, subject_terms) = (without_marks(clause), text::terms(subject));
    if text::terms(clause)
        .iter()
        .any(|term| subject_terms.contains(term))
    {
        return clause.to_owned();
    }
    if clause.contains(is_unspaced) {
        return match book.pronouns.iter().find(|word| clause.contains(word)) {
            Some(word) => clause.replacen(word, subject, 1),
            None => format!("{subject}：{clause}"),
        };
    }
    let mut words: Vec<_> = clause.split(' ').collect();
    let has_own_name = words
        .iter()
        .skip(1)
        .any(|word| word.contains(char::is_uppercase));
    let (owner, last) = (format!("{subject}'s"), words.len() - 1);
    let stands_in = |at: usize, word: &str| {
        book.pronouns.has(word)
            || book.possessives.has(word)
            || (at == last && book.pointers.has(word))
    };
    match words
        .iter_mut()
        .enumerate()
        .find(|(at, word)| stands_in(*at, word))
    {
        Some((_, word)) => {
            *word = if book.possessives.has(word) {
                &owner
            } else {
                subject
            }
        }
        None if has_own_name || text::terms(clause).len() >= FEW_TERMS => {}
        None => return format!("{subject}: {clause}"),
    }
    words.join(" ")
}

fn as_question(clause: &str) -> String {
    let mark = if clause.contains(is_unspaced) {
        '？'
    } else {
        '?'
    };
    format!("{}{mark}", capitalised(without_marks(clause)))
}

/// One of the things that a question compares.
pub(crate) struct Side {
    pub name: String,
    pub criterion: Option<String>,
    /// The sub-question that asks about it.
    pub question: String,
    /// Whether the sides are one thing at several dates.
    pub is_dated: bool,
}

impl Side {
    /// Its question as a reader takes it best.
    pub(crate) fn asked(&self) -> String {
        let book = Phrasebook::for_text(&self.question);
        let Some(form) = &book.dated_question else {
            return self.question.clone();
        };
        let has_date = |words: &str| !text::Facts::of(words).dates().is_empty();
        let (name, is_owned) = (&*self.name, self.name.contains("'s "));
        let subject = match self.criterion.as_deref() {
            Some(criterion) if criterion.split(' ').take(1).any(|it| book.asks.has(it)) => {
                return format!("{name}: {criterion}?");
            }
            Some(period) if is_owned && has_date(period) && has_date(name) => name.to_owned(),
            Some(period) if is_owned && has_date(period) => format!("{name} in {period}"),
            Some(criterion) => match name.rsplit_once(" in ").filter(|it| has_date(it.1)) {
                Some((owner, period)) => format!("{owner}'s {criterion} in {period}"),
                None => format!("{name}'s {criterion}"),
            },
            None if is_owned => name.to_owned(),
            None => return self.question.clone(),
        };
        form.replace("{subject}", &subject)
    }
}

/// The sides of every comparison in `question`.
pub(crate) fn all_sides(question: &str) -> Vec<Side> {
    let book = Phrasebook::for_text(question);
    let clauses = asking_sentences(question, book)
        .into_iter()
        .flat_map(|sentence| clauses(sentence, book));
    clauses.flat_map(|clause| sides(&clause, book)).collect()
}

fn sides(clause: &str, book: &Phrasebook) -> Vec<Side> {
    let (names, criterion) = comparison(clause, book);
    let dated = at_each_date(&names).zip(book.dated_question.as_ref());
    let is_dated = dated.is_some();
    let (names, form) = dated.unwrap_or((names, &book.side_question));
    let side = |name: String| {
        let about = criterion.map_or(name.clone(), |criterion| format!("{name} ({criterion})"));
        Side {
            question: form.replace("{subject}", &about),
            criterion: criterion.map(str::to_owned),
            name,
            is_dated,
        }
    };
    names.into_iter().map(side).collect()
}

/// "Sales in 2031" and "2030" are the sales in each year.
fn at_each_date(names: &[String]) -> Option<Vec<String>> {
    let names = Vec::from_iter(names.iter().map(|name| with_plain_years(name)));
    let (first, others) = names.split_first()?;
    let date = text::Facts::of(first).dates().last()?.range();
    let is_date = |name: &String| {
        text::Facts::of(name)
            .dates()
            .iter()
            .any(|date| date.range().len() * 2 > name.len())
    };
    let at = |other: &String| format!("{}{other}{}", &first[..date.start], &first[date.end..]);
    (!is_date(first) && others.iter().all(is_date)).then(|| {
        [first.clone()]
            .into_iter()
            .chain(others.iter().map(at))
            .collect()
    })
}

/// The things that `clause` compares, if it does, and on what.
pub(super) fn comparison<'a>(clause: &'a str, book: &Phrasebook) -> (Vec<String>, Option<&'a str>) {
    let Some(found) = book
        .comparisons
        .iter()
        .find_map(|pattern| pattern.0.captures(without_marks(clause)))
    else {
        return (Vec::new(), None);
    };
    let group = |name| found.name(name).map(|text| text.as_str());
    let listed = ["sides", "other"]
        .into_iter()
        .filter_map(group)
        .flat_map(|list| book.list_separator.0.split(list));
    let sides: Vec<_> = listed
        .map(str::trim)
        .filter(|side| !side.is_empty())
        .collect();
    if sides.len() < 2 {
        return (Vec::new(), None);
    }
    (
        with_shared_noun(&sides),
        group("on").or_else(|| group("also")),
    )
}

/// In "type 1 and type 2 diabetes" and "Orm's and Vik's sales", the last side's noun belongs to each.
/// In "Orm's sales and Vik's", the first side's does.
fn with_shared_noun(sides: &[&str]) -> Vec<String> {
    let last: Vec<_> = sides
        .last()
        .map(|side| side.split(' ').collect())
        .unwrap_or_default();
    let is_owner = |word: &&str| word.ends_with("'s") || word.ends_with("’s");
    let whole = |side: &&str| {
        let mut words: Vec<_> = side.split(' ').collect();
        if let Some(at) = last
            .iter()
            .position(is_owner)
            .filter(|at| at + 1 < last.len() && words.last().is_some_and(is_owner))
        {
            words.extend(&last[at + 1..]);
        } else if words.last().is_some_and(is_owner) {
            let noun = sides[0]
                .split(' ')
                .skip_while(|word| !is_owner(word))
                .skip(1);
            words.extend(noun.filter(|word| !word.contains(char::is_numeric)));
        } else if words.len() > 1
            && words.first() == last.first()
            && !matches!(words[0], "the" | "a" | "an")
        {
            words.extend(last.iter().skip(words.len()));
        }
        words.join(" ")
    };
    sides.iter().map(whole).collect()
}

/// The things that `question` compares, or else the names in it.
pub(crate) fn subjects(question: &str, book: &Phrasebook) -> Vec<String> {
    let (mut subjects, _) = comparison(question, book);
    if subjects.is_empty() {
        let names = names_in(question, book);
        subjects.extend(
            names
                .iter()
                .flat_map(|name| book.list_separator.0.split(name))
                .map(str::to_owned),
        );
    }
    let mut seen = BTreeSet::new();
    subjects.retain(|name| seen.insert(name.to_lowercase()));
    subjects.truncate(MOST_SUBJECTS);
    subjects
}

/// Whether `question` sets things against each other.
pub(crate) fn compares(question: &str) -> bool {
    !comparison(question, Phrasebook::for_text(question))
        .0
        .is_empty()
}
