use std::ops::Range;

use super::dates::{Date, date_at};
use super::figures::{Figure, figure_at};
use super::names::{Name, name_at, same_word};
use super::words::{Shape, Token, WordList, tokens};

static NEGATIONS: WordList = WordList::new(
    "not no never cannot neither nor none nobody nothing pas jamais aucun aucune nicht kein keine keinen nie nunca",
);
/// Chinese words that hold a character of negation and deny nothing.
static NOT_NEGATIONS: WordList = WordList::new(
    "不仅 不但 不断 不少 不同 不过 不久 不错 不管 不论 不足 不到 未来 无论 无线 无人 无锡 无疑 无数 非常 非洲 南非 除非 淹没 沉没",
);

/// One step through a text: a whole figure, date or name, or else one token.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Atom {
    Figure(Figure),
    Date(Date),
    Name(Name),
    Negation,
    Word {
        folded: String,
        is_content: bool,
        is_cjk: bool,
    },
}

/// Splits a text into atoms, each with its byte range.
pub(crate) fn atoms(text: &str) -> Vec<(Atom, Range<usize>)> {
    let tokens = tokens(text);
    let mut found = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let date = |index| date_at(text, &tokens, index);
        let name = || {
            name_at(text, &tokens, at, |index| date(index).is_some())
                .map(|(name, next)| (Atom::Name(name), next))
        };
        let figure =
            || figure_at(text, &tokens, at).map(|(figure, next)| (Atom::Figure(figure), next));
        let is_title = text[..token.range.start].ends_with('《');
        let (atom, next) = (is_title.then(name).flatten())
            .or_else(|| date(at).map(|(date, next)| (Atom::Date(date), next)))
            .or_else(figure)
            .or_else(name)
            .unwrap_or_else(|| (word_at(text, &tokens, at), at + 1));
        let end = match &atom {
            Atom::Figure(figure) => figure.range().end,
            _ => tokens[next - 1].range.end,
        };
        found.push((atom, token.range.start..end));
        at = next;
    }
    found
}

fn word_at(text: &str, tokens: &[Token], at: usize) -> Atom {
    let token = &tokens[at];
    let word = token.folded.as_str();
    let next = tokens.get(at + 1).map_or("", |next| next.folded.as_str());
    let denies = if token.shape == Shape::Cjk {
        let before = at
            .checked_sub(1)
            .map_or("", |before| tokens[before].folded.as_str());
        "不没未无非沒無".contains(word)
            && !NOT_NEGATIONS.has(&format!("{word}{next}"))
            && !NOT_NEGATIONS.has(&format!("{before}{word}"))
    } else {
        let is_numbering = word == "no"
            && (text[token.range.end..].starts_with('.')
                || next.starts_with(|c: char| c.is_ascii_digit()));
        (NEGATIONS.has(word) || word.ends_with("n't"))
            && !is_numbering
            && !matches!(next, "only" | "just")
    };
    if denies {
        return Atom::Negation;
    }
    Atom::Word {
        folded: token.folded.clone(),
        is_content: token.shape != Shape::Digits && !token.is_function_word(),
        is_cjk: token.shape == Shape::Cjk,
    }
}

/// The figures, dates and names in a text, and whether it denies something.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Facts {
    figures: Vec<Figure>,
    dates: Vec<Date>,
    names: Vec<Name>,
    /// Every word, since a name may be written elsewhere without its capitals.
    words: Vec<String>,
    is_negated: bool,
}

impl Facts {
    /// Reads a sentence or a short passage.
    pub fn of(text: &str) -> Self {
        let mut facts = Self::default();
        for (atom, _) in atoms(text) {
            match atom {
                Atom::Figure(figure) => facts.figures.push(figure),
                Atom::Date(date) => facts.dates.push(date),
                Atom::Name(name) => {
                    facts.words.extend_from_slice(name.words());
                    facts.names.push(name);
                }
                Atom::Negation => facts.is_negated = true,
                Atom::Word { folded, .. } => facts.words.push(folded),
            }
        }
        facts
    }

    /// Its numbers, other than those in dates and names.
    pub fn figures(&self) -> &[Figure] {
        &self.figures
    }

    /// Its dates, bare years included.
    pub fn dates(&self) -> &[Date] {
        &self.dates
    }

    /// Its names.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// Whether it holds a word such as "not".
    pub fn is_negated(&self) -> bool {
        self.is_negated
    }

    /// Whether this holds a figure that `other` lacks.
    pub fn adds_figure_to(&self, other: &Self) -> bool {
        self.figures.iter().any(|figure| !other.has_figure(figure))
    }

    /// Whether this holds a date, or a part of one, that `other` lacks.
    pub fn adds_date_to(&self, other: &Self) -> bool {
        self.dates.iter().any(|date| !other.has_date(date))
    }

    /// Whether this holds a name that `other` lacks.
    pub fn adds_name_to(&self, other: &Self) -> bool {
        self.names.iter().any(|name| !other.has_name(name))
    }

    pub(crate) fn has_figure(&self, figure: &Figure) -> bool {
        self.figures.iter().any(|ours| ours.agrees_with(figure))
            || self
                .dates
                .iter()
                .any(|date| date.year().map(f64::from) == Some(figure.value()))
    }

    /// The year may be given apart from the day, as in "the 2020 season opened on 3 May".
    pub(crate) fn has_date(&self, date: &Date) -> bool {
        let has_year = date.year().is_none_or(|year| {
            self.dates.iter().any(|ours| ours.year() == Some(year))
                || self
                    .figures
                    .iter()
                    .any(|ours| ours.value() == f64::from(year))
        });
        let has_day = |ours: &Date| {
            ours.agrees_with(date)
                && ours.month() == date.month()
                && date.day().is_none_or(|day| ours.day() == Some(day))
        };
        has_year && (date.month().is_none() || self.dates.iter().any(has_day))
    }

    pub(crate) fn has_name(&self, name: &Name) -> bool {
        self.names.iter().any(|ours| ours.agrees_with(name))
            || name
                .words()
                .iter()
                .all(|word| self.words.iter().any(|ours| same_word(ours, word)))
            || (name.words().iter().all(|word| !word.is_ascii())
                && self.words.concat().contains(&name.words().concat()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_adds_what_its_question_lacks() {
        let adds = |answer, question| {
            let (answer, question) = (Facts::of(answer), Facts::of(question));
            [
                answer.adds_figure_to(&question),
                answer.adds_date_to(&question),
                answer.adds_name_to(&question),
            ]
        };
        let question = "who won the 2018 ashby open?";
        assert_eq!(adds("The 2018 Ashby Open was held.", question), [false; 3]);
        assert_eq!(
            adds("Ada Okafor won the Ashby Open.", question),
            [false, false, true]
        );
        assert_eq!(
            adds("It ended 6-3 on 14 July 2018.", question),
            [true, true, false]
        );
    }

    #[test]
    fn negation_is_told_from_its_look_alikes() {
        for (text, expected) in [
            ("It didn’t open", true),
            ("not only the No. 1", false),
            ("尚未开通", true),
            ("未来不断增长", false),
        ] {
            assert_eq!(Facts::of(text).is_negated(), expected, "{text}");
        }
    }
}
