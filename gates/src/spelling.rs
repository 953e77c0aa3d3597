//! Reads dates as people spell them: the text is cut into fields, which chrono then matches.

use chrono::format::{Parsed, StrftimeItems, parse};
use chrono::{Month, NaiveTime, Weekday};

use crate::PartialDate;

/// Every order of fields that is understood. Only the last two can fit the same text.
const LAYOUTS: [&str; 11] = [
    "%Y", "%Y/%m", "%m/%Y", "%Y/%B", "%B/%Y", "%Y/%m/%d", "%Y/%B/%d", "%B/%d/%Y", "%d/%B/%Y",
    "%d/%m/%Y", "%m/%d/%Y",
];

/// Text that does not name one date.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot read {input:?} as a date: {kind}")]
pub struct DateError {
    input: String,
    kind: DateErrorKind,
}

impl DateError {
    /// The text that was refused.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// Why it was refused.
    pub fn kind(&self) -> DateErrorKind {
        self.kind
    }
}

/// Why a date was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DateErrorKind {
    /// Day first and month first give different dates, as in `03/04/2024`.
    #[error("it is ambiguous, as either the day or the month could come first; write YYYY-MM-DD")]
    Ambiguous,
    /// No field is a four-digit year, as in `5 Mar 24`.
    #[error("it has no four-digit year; write YYYY, YYYY-MM or YYYY-MM-DD")]
    NoYear,
    /// It is spelled like a date that the calendar lacks, as in `2023-02-29`.
    #[error("there is no such month or day in the years 1000 to 9999")]
    NotInCalendar,
    /// It is not spelled like a date.
    #[error("the spelling is not known; write YYYY, YYYY-MM or YYYY-MM-DD")]
    Unrecognised,
}

pub(crate) fn read(text: &str) -> Result<PartialDate, DateError> {
    interpret(text).map_err(|kind| DateError {
        input: text.to_owned(),
        kind,
    })
}

fn interpret(text: &str) -> Result<PartialDate, DateErrorKind> {
    let text: String = text.chars().map(plain).collect();
    let before_time = before_time(&text);
    let fields = fields(before_time.unwrap_or(&text));
    if !fields.iter().any(|field| is_number(field, 4)) {
        return Err(DateErrorKind::NoYear);
    }
    if text.trim_start().starts_with('-') || (before_time.is_some() && fields.len() < 3) {
        return Err(DateErrorKind::Unrecognised);
    }

    let layouts: Vec<&str> = LAYOUTS
        .into_iter()
        .filter(|it| has_shape(&fields, it))
        .collect();
    let joined = fields.join("/");
    let mut readings: Vec<_> = layouts
        .iter()
        .filter_map(|it| read_as(&joined, it))
        .collect();
    readings.dedup();
    match readings[..] {
        [] if layouts.is_empty() => Err(DateErrorKind::Unrecognised),
        [] => Err(DateErrorKind::NotInCalendar),
        [date] => Ok(date),
        _ => Err(DateErrorKind::Ambiguous),
    }
}

fn read_as(text: &str, layout: &str) -> Option<PartialDate> {
    let mut parsed = Parsed::new();
    parse(&mut parsed, text, StrftimeItems::new(layout)).ok()?;
    PartialDate::new(parsed.year()?, parsed.month(), parsed.day())
}

/// Folds letter case and full-width forms, and turns what only separates fields into a space.
fn plain(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).map_or(c, plain),
        '年' | '月' | '日' | '号' | '년' | '월' | '일' | '\u{feff}' => ' ',
        '\u{2010}'..='\u{2015}' => '-',
        _ => c.to_ascii_lowercase(),
    }
}

/// The text before a time of day, if it has one. Seconds and zone do not change the day shown.
fn before_time(text: &str) -> Option<&str> {
    let (head, _) = text.split_once(':')?;
    let date = head.trim_end_matches(|c: char| c.is_ascii_digit());
    NaiveTime::parse_and_remainder(&text[date.len()..], "%H:%M").ok()?;
    Some(date.strip_suffix('t').unwrap_or(date))
}

fn fields(text: &str) -> Vec<&str> {
    let is_filler =
        |word: &str| matches!(word, "" | "of" | "at") || word.parse::<Weekday>().is_ok();
    let words = text.split(|c: char| c.is_whitespace() || "-/.,".contains(c));
    let fields: Vec<&str> = words.filter(|word| !is_filler(word)).map(bare).collect();
    match fields[..] {
        [compact] if is_number(compact, 8) => vec![&compact[..4], &compact[4..6], &compact[6..]],
        _ => fields,
    }
}

/// Rewrites the words that chrono does not know: `5th` and `sept`.
fn bare(word: &str) -> &str {
    match word.split_at(word.bytes().take_while(u8::is_ascii_digit).count()) {
        ("", "sept") => "sep",
        (day, "st" | "nd" | "rd" | "th") if !day.is_empty() => day,
        _ => word,
    }
}

fn is_number(field: &str, digits: usize) -> bool {
    field.len() == digits && field.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the fields are of the right kinds and lengths for a layout, whatever their values.
fn has_shape(fields: &[&str], layout: &str) -> bool {
    layout.split('/').count() == fields.len()
        && layout
            .split('/')
            .zip(fields)
            .all(|(part, field)| match part {
                "%Y" => is_number(field, 4),
                "%B" => field.parse::<Month>().is_ok(),
                _ => is_number(field, 1) || is_number(field, 2),
            })
}
