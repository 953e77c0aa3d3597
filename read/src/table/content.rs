//! What kind of thing a cell holds.

use std::sync::LazyLock;

use admiralty_core::text::CURRENCY_SIGNS;
use regex::Regex;

use super::is_figure;
use crate::pattern;

/// Longer words that hold a year are a sentence.
const LONGEST_PERIOD: usize = 60;

static SHORT_PERIOD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?:[FC]Y|[FQH]) ?['’]?[0-9]{1,2}(?:[^0-9]|$)|[1-4][QH]|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}$|[<>≤≥] ?[0-9]+$|[0-9]+ ?(?:[-–] ?[0-9]+|\+)$)",
    )
});
static GROUPED_DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9],[0-9]{3}"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Empty,
    Words,
    /// A year, a date, a quarter or a range, which may as well head a column as fill one.
    Period,
    Value,
    /// A dash or "n/a", where a value would be.
    NoValue,
}

impl Content {
    pub(super) fn of(text: &str) -> Self {
        let is_dashes = || text.chars().all(|c| "-–—−$% ".contains(c));
        let is_nil = |nil: &&str| text.eq_ignore_ascii_case(nil);
        // As in "$'000".
        let is_scale = || text.trim_matches(|c: char| !c.is_ascii_digit()) == "000";
        match text {
            "" => Self::Empty,
            "$" | "%" => Self::Words,
            _ if is_dashes() || ["n/a", "na", "nan", "nil"].iter().any(is_nil) => Self::NoValue,
            _ if is_period(text) => Self::Period,
            _ if is_figure(text) && !is_scale() => Self::Value,
            _ => Self::Words,
        }
    }
}

fn is_period(text: &str) -> bool {
    let is_signed = text.starts_with(CURRENCY_SIGNS) || text.starts_with(['-', '−', '+', '(']);
    text.len() <= LONGEST_PERIOD
        && !(is_signed && is_figure(text))
        && (year_in(text).is_some() || SHORT_PERIOD.is_match(text))
}

pub(super) fn year_in(text: &str) -> Option<u16> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
    numbers.find_map(|number| {
        let number = number.trim_matches(['.', ',']);
        // A date may be written 31.12.2024, or "December 31,2024".
        let is_date = number.matches('.').count() == 2 || number.contains(',');
        let year = number.rsplit(['.', ',']).next().filter(|_| is_date);
        let year = year.unwrap_or(number);
        let found = year.parse().ok().filter(|_| year.len() == 4);
        found.filter(|year| (1800..=2200).contains(year))
    })
}

/// Whether a cell holds a figure that is no year, date or range.
pub(crate) fn is_value(text: &str) -> bool {
    Content::of(text) == Content::Value
}

pub(super) fn is_scale(text: &str) -> bool {
    let text = text.to_lowercase();
    let scales = ["thousand", "million", "billion", "000"];
    scales.iter().any(|scale| text.contains(scale))
}

pub(super) fn is_bracketed(text: &str) -> bool {
    text.starts_with(['(', '[', '（']) && text.ends_with([')', ']', '）'])
}

/// Whether a cell is like "£m", "%" or "(tonnes)".
pub(super) fn is_unit(text: &str) -> bool {
    let has_sign = text.contains(CURRENCY_SIGNS) || text.contains('%') || is_scale(text);
    let has_figure = text.contains(|c| matches!(c, '1'..='9'));
    is_bracketed(text) || has_sign && !has_figure
}

/// Whether a cell holds a figure that would head no column, however it is marked.
pub(super) fn is_amount(text: &str) -> bool {
    is_value(text) && (text.contains(CURRENCY_SIGNS) || GROUPED_DIGITS.is_match(text))
}
