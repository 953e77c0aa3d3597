//! What a question asks for, and what a statement offers to it.

use crate::language::grammar::looks_ahead;
use admiralty_core::{Kind, Source};
use admiralty_evidence::text::{Date, Facts};
use chrono::NaiveDate;

use crate::language::grammar::{bare, is_verb};
use crate::language::phrasebook::{Phrasebook, Words};
use crate::language::question::{name, topic};
use crate::language::terms::Terms;

/// Words that agree this far, as "director" and "directed" do, are taken for one.
const ROOT_LETTERS: usize = 5;
/// A longer span is a sentence, and no name, date or figure.
const LONGEST_FACT_BYTES: usize = 100;

/// The kind of thing that a question asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Date,
    Figure,
    Name,
    Anything,
}

pub(super) struct Question<'a> {
    pub text: &'a str,
    pub terms: Terms,
    pub facts: Facts,
    /// How much newer sources matter: 1 if it asks what is new, 0 if it names its own date.
    pub hurry: f32,
    pub today: NaiveDate,
    /// Whether a reader will see the statements with their neighbours.
    pub has_reader: bool,
    wanted: Wanted,
    /// What is asked of the subject: "chief executive" in "Who is the chief executive of Acme?"
    point: Vec<String>,
}

/// What a statement says that the question does not, of the kind wanted.
pub(super) struct Offer {
    /// Its dates, figures or names, each as a key that other statements may share.
    pub keys: Vec<String>,
    /// How fully they could answer, from 0 to 1.
    pub fullness: f32,
}

impl<'a> Question<'a> {
    pub(super) fn new(text: &'a str, kind: Kind, today: NaiveDate) -> Self {
        let book = Phrasebook::for_text(text);
        let cues = [
            (&book.wants_figure, Wanted::Figure),
            (&book.wants_date, Wanted::Date),
            (&book.wants_name, Wanted::Name),
        ];
        let wanted = cues
            .into_iter()
            .find(|(words, _)| kind == Kind::Factual && words.count_in(text) > 0);
        let facts = Facts::of(text);
        let asks_for_news = kind == Kind::Recency || book.recent.count_in(text) > 0;
        let terms = Terms::of(text);
        let subject = Terms::of(name(text, book).as_deref().unwrap_or(text));
        let topic = Terms::of(&topic(text, book));
        let point = topic
            .iter()
            .filter(|term| !subject.has(term))
            .map(str::to_owned)
            .collect();
        Self {
            text,
            point,
            terms,
            hurry: if asks_for_news {
                1.0
            } else {
                0.4 * f32::from(facts.dates().is_empty())
            },
            facts,
            today,
            has_reader: false,
            wanted: wanted.map_or(Wanted::Anything, |(_, wanted)| wanted),
        }
    }

    /// Whether it opens with a verb, as "Does it work?" does.
    pub(super) fn is_yes_or_no(&self) -> bool {
        self.text
            .split(' ')
            .next()
            .is_some_and(|first| is_verb(&bare(first)))
    }

    /// Whether it asks for a figure, a date or a name.
    pub(super) fn is_pointed(&self) -> bool {
        self.wanted != Wanted::Anything
    }

    /// Whether `span` is of the kind that the question's first words ask for.
    pub(super) fn could_be_answered_by(&self, span: &str) -> bool {
        let (book, facts) = (Phrasebook::for_text(self.text), Facts::of(span));
        let opening = Vec::from_iter(self.text.split(' ').take(2)).join(" ");
        let asks = |words: &Words| words.count_in(&opening) > 0;
        let has_number = !facts.figures().is_empty() || !facts.dates().is_empty();
        if asks(&book.wants_date) || asks(&book.wants_figure) {
            return has_number && span.len() <= LONGEST_FACT_BYTES;
        }
        !asks(&book.wants_name) || span.len() <= LONGEST_FACT_BYTES
    }

    /// Whether it names a year, and `facts` name only others.
    pub(super) fn is_of_another_year(&self, facts: &Facts) -> bool {
        let years = |facts: &Facts| Vec::from_iter(facts.dates().iter().filter_map(Date::year));
        let (asked, given) = (years(&self.facts), years(facts));
        !asked.is_empty() && !given.is_empty() && !asked.iter().any(|year| given.contains(year))
    }

    /// Whether it asks what happened in a year that was still far off when `source` came out. A financial year may be named for the next.
    pub(super) fn is_too_late_for(&self, source: &Source) -> bool {
        let is_past = self
            .text
            .split(' ')
            .any(|word| matches!(&*bare(word), "was" | "were" | "did"));
        let earliest = self.facts.dates().iter().filter_map(Date::year).min();
        is_past
            && !looks_ahead(self.text)
            && earliest
                .zip(source.published)
                .is_some_and(|(asked, published)| {
                    i64::from(asked) > i64::from(published.year()) + 1
                })
    }

    /// Whether a text with these terms has a word of the question's point, or one like it.
    pub(super) fn is_met_by(&self, terms: &Terms) -> bool {
        let root = |word: &str| word.chars().take(ROOT_LETTERS).collect::<String>();
        self.point.is_empty()
            || self
                .point
                .iter()
                .any(|asked| terms.iter().any(|term| root(term) == root(asked)))
    }

    pub(super) fn offer(&self, statement: &str, facts: &Facts) -> Offer {
        let new_terms = |text| {
            Terms::of(text)
                .iter()
                .filter(|term| !self.terms.has(term))
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let keys: Vec<_> = match self.wanted {
            Wanted::Date => return self.offer_of_dates(facts),
            Wanted::Figure => {
                let amounts = facts.figures().iter().filter(|figure| !figure.is_ordinal());
                let new = amounts.filter(|figure| {
                    !self
                        .facts
                        .figures()
                        .iter()
                        .any(|asked| asked.agrees_with(figure))
                });
                new.map(|figure| figure.value().to_string()).collect()
            }
            // Nothing marks a name in a script without capitals.
            Wanted::Name if !statement.contains(char::is_lowercase) => new_terms(statement),
            Wanted::Name | Wanted::Anything => facts
                .names()
                .iter()
                .flat_map(|name| new_terms(&statement[name.range()]))
                .collect(),
        };
        let fullness = if self.wanted == Wanted::Anything {
            0.5
        } else {
            f32::from(!keys.is_empty())
        };
        Offer { keys, fullness }
    }

    /// The year is half of a date: a report is read long after "on Thursday, 12 November" was clear.
    fn offer_of_dates(&self, facts: &Facts) -> Offer {
        let is_new = |date: &&Date| {
            date.month().is_some()
                || !self
                    .facts
                    .dates()
                    .iter()
                    .any(|asked| asked.agrees_with(date))
        };
        let new = facts.dates().iter().filter(is_new);
        let key = |date: &Date| {
            format!(
                "{:?}",
                date.month()
                    .map_or((date.year(), None), |month| (Some(month), date.day()))
            )
        };
        let parts = |date: &Date| {
            [date.year(), date.year(), date.month(), date.day()]
                .iter()
                .flatten()
                .count()
        };
        Offer {
            keys: new.clone().map(key).collect(),
            fullness: new.map(parts).max().unwrap_or(0) as f32 / 4.0,
        }
    }
}
