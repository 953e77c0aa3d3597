//! What a question asks for, and what a statement offers to it.

use crate::language::grammar::looks_ahead;
use crate::language::time::years;
use admiralty_core::{Kind, Source};
use admiralty_evidence::text::{Date, Facts};
use chrono::{Datelike, NaiveDate};

use crate::language::grammar::{bare, is_verb};
use crate::language::phrasebook::{Phrasebook, Words, fits};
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

    pub(super) fn asks_why(&self) -> bool {
        fits(&Phrasebook::for_text(self.text).reasons, self.text)
    }

    /// Its words that are all signs, such as `~=`.
    pub(super) fn signs(&self) -> impl Iterator<Item = &str> {
        let words = self
            .text
            .split(' ')
            .map(|word| word.trim_matches(['?', '`', '"', '\'', ',', '.']));
        words.filter(|word| word.len() > 1 && word.chars().all(|c| c.is_ascii_punctuation()))
    }

    /// Whether it has a name, other than an abbreviation, of which `text` has no word.
    pub(super) fn names_more_than(&self, text: &str) -> bool {
        let terms = Terms::of(text);
        let mut names = self
            .facts
            .names()
            .iter()
            .map(|name| &self.text[name.range()]);
        names.any(|name| {
            let own = Terms::of(name.trim_end_matches("'s").trim_end_matches("’s"));
            name.chars().filter(|c| c.is_lowercase()).count() > 2 && own.share_in(&terms) == 0.0
        })
    }

    /// Its text, less "in May 2031" if `source` came out then and its `passage` gives no year. News says
    /// "on Thursday", and the reader declines a question with a detail that it cannot see.
    pub(super) fn as_put_to(&self, source: &Source, passage: &str) -> String {
        let is_its_month = |date: &&Date| {
            source.published.is_some_and(|published| {
                let day = published.earliest();
                date.year().map(i64::from) == Some(day.year().into())
                    && date.month().map(i64::from) == Some(day.month().into())
            })
        };
        let without = |date: &Date| {
            let (before, link) = self.text[..date.range().start]
                .trim_end()
                .rsplit_once(' ')?;
            let is_link = Phrasebook::for_text(self.text).fillers.has(link) && link != "the";
            is_link.then(|| format!("{before}{}", &self.text[date.range().end..]))
        };
        let date = self.facts.dates().iter().find(is_its_month);
        date.filter(|_| source.issuer.is_none() && years(&Facts::of(passage)).is_empty())
            .and_then(without)
            .unwrap_or_else(|| self.text.to_owned())
    }

    /// Whether `span`, in `passage`, is of the kind that the question's first words ask for.
    pub(super) fn could_be_answered_by(&self, span: &str, passage: &str) -> bool {
        let (book, facts) = (Phrasebook::for_text(self.text), Facts::of(span));
        let opening = Vec::from_iter(self.text.split(' ').take(2)).join(" ");
        let asks = |words: &Words| words.count_in(&opening) > 0;
        let has_number = !facts.figures().is_empty() || !facts.dates().is_empty();
        if asks(&book.wants_date) || asks(&book.wants_figure) {
            return has_number && span.len() <= LONGEST_FACT_BYTES;
        }
        // "A wide outage" is no reason for an outage.
        let head = Terms::of(span.rsplit(' ').next().unwrap_or_default());
        if self.asks_why() && head.share_in(&self.terms) >= 1.0 {
            return false;
        }
        let is_common = !has_number && !span.contains(char::is_uppercase);
        let sort = book
            .sorts
            .as_ref()
            .and_then(|it| it.0.captures(self.text)?.name("sort"));
        if is_common
            && sort.is_some_and(|it| Terms::of(it.as_str()).share_in(&Terms::of(passage)) == 0.0)
        {
            return false;
        }
        !asks(&book.wants_name) || span.len() <= LONGEST_FACT_BYTES
    }

    /// Whether it names a year, and `facts` name only others.
    pub(super) fn is_of_another_year(&self, facts: &Facts) -> bool {
        let (asked, given) = (years(&self.facts), years(facts));
        !asked.is_empty() && !given.is_empty() && !asked.iter().any(|year| given.contains(year))
    }

    /// Whether it asks what happened in a year that was still far off when `source` came out. A financial year may be named for the next.
    pub(super) fn is_too_late_for(&self, source: &Source) -> bool {
        let is_past = self
            .text
            .split(' ')
            .any(|word| matches!(&*bare(word), "was" | "were" | "did"));
        let earliest = years(&self.facts).into_iter().min();
        is_past
            && !looks_ahead(self.text)
            && earliest
                .zip(source.published)
                .is_some_and(|(asked, published)| {
                    i64::from(asked) > i64::from(published.year()) + 1
                })
    }

    /// Whether it asks how things stood after a month that had not begun when `source` came out.
    pub(super) fn is_after(&self, source: &Source) -> bool {
        let is_later = |date: &Date| {
            let before = &self.text[..date.range().start];
            let is_bound = fits(&Phrasebook::for_text(self.text).after, before);
            let month = date.year().zip(date.month()).filter(|_| is_bound);
            let start =
                month.and_then(|(year, month)| NaiveDate::from_ymd_opt(year as i32, month, 1));
            start
                .zip(source.published)
                .is_some_and(|(start, published)| published.latest() < start)
        };
        !looks_ahead(self.text) && self.facts.dates().iter().any(is_later)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{source, today};

    fn asked(text: &str) -> Question<'_> {
        Question::new(text, Kind::Factual, today())
    }

    #[test]
    fn a_source_of_the_month_asked_about_need_not_name_it() {
        let (question, mut news) = (asked("Why did the lock fail in May 2031?"), source("a", ""));
        let mut put = |day: &str, passage| {
            news.published = day.parse().ok();
            question.as_put_to(&news, passage)
        };
        assert_eq!(
            put("2031-05-09", "It failed on Monday."),
            "Why did the lock fail?"
        );
        assert_eq!(put("2031-05-09", "It failed in 2029."), question.text);
        assert_eq!(put("2030-05-09", "It failed on Monday."), question.text);
    }

    #[test]
    fn an_older_source_cannot_say_how_things_stood_after_a_change() {
        let mut news = source("a", "");
        news.published = "2031-04-20".parse().ok();
        assert!(asked("What is the toll after the May 2031 rise?").is_after(&news));
        assert!(!asked("What is the toll after the April 2031 rise?").is_after(&news));
        assert!(!asked("What was the toll before May 2031?").is_after(&news));
        assert!(!asked("What will the toll be after May 2031?").is_after(&news));
    }

    #[test]
    fn a_span_must_be_the_sort_of_thing_asked_for() {
        let why = asked("What caused the flood?");
        assert!(why.could_be_answered_by("a jammed gate", ""));
        assert!(!why.could_be_answered_by("a sudden flood", ""));
        let what = asked("What prison term did the keeper get?");
        assert!(what.could_be_answered_by("life", "He was sent to prison for life."));
        assert!(what.could_be_answered_by("9 years", "He got 9 years."));
        assert!(!what.could_be_answered_by("flee", "He meant to flee."));
    }

    #[test]
    fn a_firms_total_lacks_the_brand_that_was_asked_about() {
        let total = "Orm Inc. Net sales in 2030 were 9.";
        assert!(asked("What were Orm's sales of Seagull boats?").names_more_than(total));
        assert!(!asked("What were Orm's sales in USD?").names_more_than(total));
    }

    #[test]
    fn an_operator_is_a_sign_and_a_dash_is_none() {
        assert_eq!(
            Vec::from_iter(asked("Well - what is `~=`?").signs()),
            ["~="]
        );
    }
}
