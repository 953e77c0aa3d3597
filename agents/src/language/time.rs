//! Years as questions give them, and figures that a later report updates.

use std::sync::LazyLock;

use admiralty_core::PartialDate;
use admiralty_evidence::text::{Date, Facts};
use regex::{Captures, Regex};

use crate::language::phrasebook::Phrasebook;

#[expect(
    clippy::expect_used,
    reason = "the pattern is a constant, which a test compiles"
)]
static FISCAL_YEAR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\bFY ?['’]?(19|20)?(\d\d)\b").expect("a valid pattern"));

/// `question` with "FY22" as "2022", which is how documents head their columns.
pub(crate) fn with_plain_years(question: &str) -> String {
    let year = |found: &Captures<'_>| {
        format!(
            "{}{}",
            found.get(1).map_or("20", |it| it.as_str()),
            &found[2]
        )
    };
    FISCAL_YEAR.replace_all(question, year).into_owned()
}

/// The years of the dates in `facts`, in the order of their text.
pub(crate) fn years(facts: &Facts) -> Vec<u32> {
    facts.dates().iter().filter_map(Date::year).collect()
}

/// Whether `text` gives a figure that is still being counted, or has been revised.
pub(crate) fn is_running_figure(text: &str) -> bool {
    Phrasebook::for_text(text).running.count_in(text) > 0 && has_amount(text)
}

pub(crate) fn has_amount(text: &str) -> bool {
    Facts::of(text)
        .figures()
        .iter()
        .any(|figure| !figure.is_ordinal())
}

/// Whether two statements that seem to clash are one figure as it stood on two days.
pub(crate) fn is_update(statements: [(&str, Option<PartialDate>); 2]) -> bool {
    let [(one, Some(day)), (other, Some(other_day))] = statements else {
        return false;
    };
    day.earliest() != other_day.earliest()
        && has_amount(one)
        && has_amount(other)
        && (is_running_figure(one) || is_running_figure(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fiscal_year_is_a_year() {
        assert_eq!(
            with_plain_years("FY2022, fy 1999 or FY'21, not FYI 2"),
            "2022, 1999 or 2021, not FYI 2"
        );
    }

    #[test]
    fn only_a_running_figure_on_another_day_is_an_update() {
        let (monday, friday) = ("2031-03-03".parse().ok(), "2031-03-07".parse().ok());
        let (first, later) = (
            "12 people died in the fire.",
            "The number of dead has risen to 30.",
        );
        assert!(is_update([(first, monday), (later, friday)]));
        assert!(!is_update([(first, monday), (later, monday)]));
        assert!(!is_update([(first, monday), (later, None)]));
        assert!(!is_update([
            (first, monday),
            ("30 people died in the fire.", friday)
        ]));
    }
}
