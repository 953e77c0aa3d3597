//! The options that a question implies.

use admiralty_core::{PartialDate, Profile};
use chrono::{Datelike, NaiveDate};

use crate::language::phrasebook::Phrasebook;

/// Only a period that is spelled out sets a date. "Latest" would set aside the newest documents
/// of an older corpus, so it only makes the drafter prefer newer sources.
pub(crate) fn since_in(question: &str, book: &Phrasebook, today: NaiveDate) -> Option<PartialDate> {
    let found = book
        .since
        .iter()
        .find_map(|pattern| pattern.0.captures(question))?;
    let number = |name| found.name(name)?.as_str().parse::<i32>().ok();
    let year = number("year").or_else(|| Some(today.year() - number("years")?))?;
    PartialDate::new(year, None, None).filter(|_| year <= today.year())
}

/// The profile whose words the question uses most, if one stands out.
pub(crate) fn profile_of(question: &str, book: &Phrasebook) -> Profile {
    let mut votes = [
        (book.academic.count_in(question), Profile::Academic),
        (book.technical.count_in(question), Profile::Technical),
        (
            book.current_affairs.count_in(question) + book.recent.count_in(question),
            Profile::CurrentAffairs,
        ),
    ];
    votes.sort_by_key(|&(count, _)| count);
    let [_, (second, _), (most, profile)] = votes;
    if most > second {
        profile
    } else {
        Profile::Mixed
    }
}
