//! Ranks statements as answers. The reranker knows what a statement is about; these rules add
//! whether it gives the kind of thing asked for, on the right occasion, and whether others agree.
//!
//! Every weight is in the units of the reranker's log-odds, which run from about -11 to 11.

use admiralty_core::{Kind, SubQuestion};
use admiralty_evidence::text::{Date, Facts};
use admiralty_gates::{authority, currency};
use chrono::NaiveDate;

use super::statements::Statement;
use super::{Draft, Reading, to_draft};
use crate::phrasebook::Phrasebook;
use crate::terms::{Terms, scripts_differ};

/// A statement and its document's title hold at least this share of the question's words.
const LEAST_SHARED_WORDS: f32 = 0.3;

const GIVES_WHAT_IS_ASKED: f32 = 3.0;
const OTHERS_AGREE: f32 = 3.0;
const NAMES_ANOTHER_YEAR: f32 = -4.0;
const SOURCE_LACKS_THE_SUBJECT: f32 = -3.0;
const IS_NEWEST: f32 = 4.0;
const IS_AUTHORITATIVE: f32 = 2.0;
/// Among equals, a statement this many days older than the newest has half its freshness.
const STALE_DAYS: f32 = 120.0;

/// The kind of thing that a question asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Date,
    Figure,
    Name,
    Anything,
}

pub(super) struct Question<'a> {
    text: &'a str,
    terms: Terms,
    facts: Facts,
    wanted: Wanted,
    prefers_recent: bool,
    today: NaiveDate,
}

struct Answer<'a> {
    reading: &'a Reading<'a>,
    statement: Statement,
    relevance: f32,
    merit: f32,
    /// The dates, figures or names that it offers, each as a key that others may share.
    offers: Vec<String>,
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
        Self {
            text,
            terms: Terms::of(text),
            facts: Facts::of(text),
            wanted: wanted.map_or(Wanted::Anything, |(_, wanted)| wanted),
            prefers_recent: kind == Kind::Recency || book.recent.count_in(text) > 0,
            today,
        }
    }

    /// Turns statements, each with its reranker score, into drafts, the best first.
    pub(super) fn rank(
        &self,
        part: &SubQuestion,
        scored: impl Iterator<Item = ((&'a Reading<'a>, Statement), f32)>,
    ) -> Vec<Draft> {
        let mut answers: Vec<_> = scored
            .filter(|((reading, statement), _)| self.is_on_topic(reading, statement))
            .map(|((reading, statement), relevance)| self.weigh(reading, statement, relevance))
            .collect();
        if self.prefers_recent {
            favour_newest(&mut answers);
        }
        favour_agreement(&mut answers);
        answers.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        answers
            .into_iter()
            .map(|answer| {
                to_draft(
                    part,
                    answer.reading,
                    answer.statement,
                    answer.relevance,
                    answer.merit,
                )
            })
            .collect()
    }

    fn is_on_topic(&self, reading: &Reading<'_>, statement: &Statement) -> bool {
        let titled = format!(
            "{} {}",
            reading.source.title.as_deref().unwrap_or_default(),
            statement.text
        );
        scripts_differ(self.text, &statement.text)
            || self.terms.share_in(&Terms::of(&titled)) >= LEAST_SHARED_WORDS
    }

    fn weigh(&self, reading: &'a Reading<'a>, statement: Statement, relevance: f32) -> Answer<'a> {
        let source = reading.source;
        let facts = Facts::of(&statement.text);
        let offers = self.offers(&statement.text, &facts);
        let years = |facts: &Facts| {
            facts
                .dates()
                .iter()
                .filter_map(Date::year)
                .collect::<Vec<_>>()
        };
        let (asked_years, given_years) = (years(&self.facts), years(&facts));
        let names_another_year = !asked_years.is_empty()
            && !given_years.is_empty()
            && !asked_years.iter().any(|year| given_years.contains(year));
        let whole = Facts::of(&format!(
            "{}\n{}",
            source.title.as_deref().unwrap_or_default(),
            statement.surroundings(&reading.text)
        ));
        let lacks_subject =
            self.facts.adds_name_to(&whole) && !scripts_differ(self.text, &statement.text);
        let gives = if self.wanted == Wanted::Anything {
            0.5
        } else {
            f32::from(!offers.is_empty())
        };
        let currency = currency(source.published, None, self.today)
            .score()
            .unwrap_or_default();

        let merit = log_odds(relevance) - statement.roughness
            + GIVES_WHAT_IS_ASKED * gives
            + NAMES_ANOTHER_YEAR * f32::from(names_another_year)
            + SOURCE_LACKS_THE_SUBJECT * f32::from(lacks_subject)
            + IS_AUTHORITATIVE * authority(source.tier, source.author.as_deref()) as f32
            + currency as f32;
        Answer {
            reading,
            statement,
            relevance,
            merit,
            offers,
        }
    }

    /// What `text` says that the question does not, of the kind wanted.
    fn offers(&self, text: &str, facts: &Facts) -> Vec<String> {
        let new_terms = |text| {
            Terms::of(text)
                .iter()
                .filter(|term| !self.terms.has(term))
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        match self.wanted {
            Wanted::Date => {
                let is_new = |date: &&Date| {
                    date.month().is_some()
                        || !self
                            .facts
                            .dates()
                            .iter()
                            .any(|asked| asked.agrees_with(date))
                };
                let key = |date: &Date| {
                    format!(
                        "{:?}",
                        date.month()
                            .map_or((date.year(), None), |month| (Some(month), date.day()))
                    )
                };
                facts.dates().iter().filter(is_new).map(key).collect()
            }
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
            Wanted::Name if !text.contains(char::is_lowercase) => new_terms(text),
            Wanted::Name | Wanted::Anything => facts
                .names()
                .iter()
                .flat_map(|name| new_terms(&text[name.range()]))
                .collect(),
        }
    }
}

fn log_odds(score: f32) -> f32 {
    let score = if score.is_nan() { 0.0 } else { score }.clamp(1e-5, 1.0 - 1e-5);
    (score / (1.0 - score)).ln()
}

/// Age is counted back from the newest relevant source, so that it works on an old corpus too.
fn favour_newest(answers: &mut [Answer<'_>]) {
    let day = |answer: &Answer<'_>| answer.reading.source.published.map(|date| date.earliest());
    let Some(newest) = answers.iter().filter_map(day).max() else {
        return;
    };
    for answer in answers {
        let freshness = day(answer).map_or(0.5, |day| {
            STALE_DAYS / (STALE_DAYS + (newest - day).num_days() as f32)
        });
        answer.merit += IS_NEWEST * freshness;
    }
}

/// The answer that the best statements of other sources give too is likelier to be the one meant.
fn favour_agreement(answers: &mut [Answer<'_>]) {
    let best = answers
        .iter()
        .map(|answer| answer.merit)
        .fold(f32::MIN, f32::max);
    let voice = |answer: &Answer<'_>| ((answer.merit - best) / 3.0).exp();
    let votes_for = |offer: &String, own: &Reading<'_>| {
        let mut heard: Vec<(&Reading<'_>, f32)> = Vec::new();
        for other in answers
            .iter()
            .filter(|other| !std::ptr::eq(other.reading, own) && other.offers.contains(offer))
        {
            match heard
                .iter_mut()
                .find(|(reading, _)| std::ptr::eq(*reading, other.reading))
            {
                Some((_, loudest)) => *loudest = loudest.max(voice(other)),
                None => heard.push((other.reading, voice(other))),
            }
        }
        heard.iter().map(|(_, loudest)| loudest).sum::<f32>()
    };
    let votes: Vec<f32> = answers
        .iter()
        .map(|answer| {
            answer
                .offers
                .iter()
                .map(|offer| votes_for(offer, answer.reading))
                .fold(0.0, f32::max)
        })
        .collect();
    let most = votes.iter().copied().fold(1.0, f32::max);
    for (answer, votes) in answers.iter_mut().zip(votes) {
        answer.merit += OTHERS_AGREE * votes / most;
    }
}
