use std::ops::Range;

use admiralty_core::text::CURRENCY_SIGNS;

use super::words::{Shape, Token, WordList, gap_before};

/// In English, French, German and Spanish, folded.
const MONTHS: [&[&str]; 12] = [
    &["january", "jan", "janvier", "januar", "enero"],
    &["february", "feb", "fevrier", "februar", "febrero"],
    &["march", "mar", "mars", "marz", "marzo"],
    &["april", "apr", "avril", "abril"],
    &["may", "mai", "mayo"],
    &["june", "jun", "juin", "juni", "junio"],
    &["july", "jul", "juillet", "juli", "julio"],
    &["august", "aug", "aout", "agosto"],
    &["september", "sep", "sept", "septembre", "septiembre"],
    &["october", "oct", "octobre", "oktober", "octubre"],
    &["november", "nov", "novembre", "noviembre"],
    &["december", "dec", "decembre", "dezember", "diciembre"],
];
static BEFORE_A_MONTH: WordList =
    WordList::new("in since until by from last next this early late mid during of");

/// A calendar date, of which a text may give only the year, or all but the year.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Date {
    range: Range<usize>,
    /// Year, month and day.
    parts: [Option<u32>; 3],
    is_label: bool,
}

impl Date {
    /// Where it is written.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Its year.
    pub fn year(&self) -> Option<u32> {
        self.parts[0]
    }

    /// Its month, from 1 to 12.
    pub fn month(&self) -> Option<u32> {
        self.parts[1]
    }

    /// Its day of the month.
    pub fn day(&self) -> Option<u32> {
        self.parts[2]
    }

    /// Whether the two share a part and differ in none, as "May 2020" and "3 May" do.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.shared_parts(other).next().is_some() && !self.conflicts_with(other)
    }

    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        self.shared_parts(other)
            .any(|(ours, theirs)| ours != theirs)
    }

    /// Whether it is a year that says which edition is meant, as in "the 2018 Ashby Open".
    pub(crate) fn is_label(&self) -> bool {
        self.is_label
    }

    fn shared_parts(&self, other: &Self) -> impl Iterator<Item = (u32, u32)> {
        self.parts
            .into_iter()
            .zip(other.parts)
            .filter_map(|(ours, theirs)| ours.zip(theirs))
    }
}

/// The date that starts at token `at`, and the index of the token after it.
pub(super) fn date_at(text: &str, tokens: &[Token], at: usize) -> Option<(Date, usize)> {
    let first = tokens.get(at)?;
    if first.shape == Shape::Cjk || gap_before(text, tokens, at).ends_with(CURRENCY_SIGNS) {
        return None;
    }
    let start = Cursor {
        text,
        tokens,
        start: at,
        at,
    };
    let forms = [
        Cursor::numeric,
        Cursor::chinese,
        Cursor::day_first,
        Cursor::month_first,
        Cursor::bare_year,
        Cursor::span_end,
    ];
    forms.into_iter().find_map(|form| {
        let mut cursor = start;
        let parts = form(&mut cursor)?;
        let range = first.range.start..tokens.get(cursor.at - 1)?.range.end;
        let is_label = parts[1].is_none() && names_an_edition(text, tokens, at);
        Some((
            Date {
                range,
                parts,
                is_label,
            },
            cursor.at,
        ))
    })
}

fn names_an_edition(text: &str, tokens: &[Token], at: usize) -> bool {
    let is_name = |index: usize| {
        tokens
            .get(index)
            .is_some_and(|token| token.is_capitalised(text) && !token.is_function_word())
    };
    let follows = at > 0
        && gap_before(text, tokens, at) == " "
        && (is_name(at - 1) || tokens[at - 1].folded == "the");
    follows || (is_name(at + 1) && gap_before(text, tokens, at + 1) == " ")
}

type Parts = Option<[Option<u32>; 3]>;

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    tokens: &'a [Token],
    start: usize,
    at: usize,
}

impl Cursor<'_> {
    /// Takes the next token if `read` accepts it and only `joiners` or spaces stand before it.
    fn take<T>(&mut self, joiners: &str, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let token = self.tokens.get(self.at)?;
        let gap = gap_before(self.text, self.tokens, self.at);
        let is_joined = self.at == self.start
            || (gap.len() <= 3
                && gap
                    .chars()
                    .all(|c| c.is_whitespace() || joiners.contains(c)));
        let value = read(&token.folded).filter(|_| is_joined)?;
        self.at += 1;
        Some(value)
    }

    fn attempt<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    fn word(&mut self, words: &[&str]) -> Option<()> {
        self.take("", |word| words.contains(&word).then_some(()))
    }

    fn up_to(&mut self, joiners: &str, most: u32) -> Option<u32> {
        self.take(joiners, |digits| {
            digits
                .parse()
                .ok()
                .filter(|n| digits.len() <= 2 && (1..=most).contains(n))
        })
    }

    fn year(&mut self, joiners: &str) -> Option<u32> {
        self.take(joiners, |digits| {
            digits
                .parse()
                .ok()
                .filter(|year| (1000..=2100).contains(year))
        })
    }

    fn month_name(&mut self) -> Option<u32> {
        let is_verb = self
            .tokens
            .get(self.at)
            .is_some_and(|token| &self.text[token.range.clone()] == "may");
        self.take(".-", |word| {
            (1..)
                .zip(MONTHS)
                .find(|(_, names)| !is_verb && names.contains(&word))
                .map(|(month, _)| month)
        })
    }

    fn day(&mut self) -> Option<u32> {
        let day = self.up_to(".", 31)?;
        self.word(&["st", "nd", "rd", "th", "er"]);
        Some(day)
    }

    fn closing_year(&mut self) -> Option<u32> {
        self.attempt(|cursor| {
            cursor.word(&["of", "de"]);
            cursor.year(",.-")
        })
    }

    fn is_after_dash_or_slash(&self) -> Option<()> {
        matches!(gap_before(self.text, self.tokens, self.at), "-" | "/").then_some(())
    }

    /// `2020-03-20` or `20/03/2020`. Of `04/03/2020`, which can be read two ways, only the year is kept.
    fn numeric(&mut self) -> Parts {
        let year = self.year("");
        let first = year
            .map_or(Some(()), |_| self.is_after_dash_or_slash())
            .and_then(|()| self.up_to("-/", 31))?;
        self.is_after_dash_or_slash()?;
        let second = self.up_to("-/", 31)?;
        if year.is_some() {
            return (first <= 12).then_some([year, Some(first), Some(second)]);
        }
        self.is_after_dash_or_slash()?;
        let year = Some(self.year("-/")?);
        let is_clear = first == second || (first > 12) != (second > 12);
        Some([
            year,
            is_clear.then_some(first.min(second)),
            is_clear.then_some(first.max(second)),
        ])
    }

    fn chinese(&mut self) -> Parts {
        let year =
            self.attempt(|cursor| cursor.year("").filter(|_| cursor.word(&["年"]).is_some()));
        let month = self.attempt(|cursor| {
            cursor
                .up_to("", 12)
                .filter(|_| cursor.word(&["月"]).is_some())
        });
        let day = self.attempt(|cursor| {
            cursor
                .up_to("", 31)
                .filter(|_| cursor.word(&["日", "号", "號"]).is_some())
                .filter(|_| month.is_some())
        });
        year.or(month).map(|_| [year, month, day])
    }

    fn day_first(&mut self) -> Parts {
        let day = self.day()?;
        self.word(&["of", "de"]);
        let month = self.month_name()?;
        Some([self.closing_year(), Some(month), Some(day)])
    }

    fn month_first(&mut self) -> Parts {
        let month = self.month_name()?;
        let day = self.attempt(Self::day);
        let year = self.closing_year();
        let name = &self.tokens[self.start];
        let stands_alone = name.is_capitalised(self.text)
            && MONTHS.iter().any(|names| names[0] == name.folded)
            && self
                .start
                .checked_sub(1)
                .is_some_and(|before| BEFORE_A_MONTH.has(&self.tokens[before].folded));
        (day.is_some() || year.is_some() || stands_alone).then_some([year, Some(month), day])
    }

    /// The 19 of `2018-19`.
    fn span_end(&mut self) -> Parts {
        let from: u32 = self
            .tokens
            .get(self.start.checked_sub(1)?)?
            .folded
            .parse()
            .ok()
            .filter(|year| (1000..=2100).contains(year))?;
        let until = from - from % 100 + self.up_to("", 99)?;
        (matches!(
            gap_before(self.text, self.tokens, self.start),
            "-" | "–" | "/"
        ) && until > from)
            .then_some([Some(until), None, None])
    }

    fn bare_year(&mut self) -> Parts {
        let year = self.year("")?;
        let rest = self.text[self.tokens[self.start].range.end..].trim_start();
        let counts_something = rest.starts_with(|c| "%万亿元人名个米吨".contains(c))
            || self
                .word(&[
                    "million",
                    "billion",
                    "people",
                    "patients",
                    "participants",
                    "km",
                    "m",
                    "mg",
                    "kg",
                ])
                .is_some();
        (!counts_something).then_some([Some(year), None, None])
    }
}

#[cfg(test)]
mod tests {
    use crate::text::Facts;

    fn parts(text: &str) -> Vec<[u32; 3]> {
        Facts::of(text)
            .dates()
            .iter()
            .map(|date| date.parts.map(Option::unwrap_or_default))
            .collect()
    }

    #[test]
    fn every_spelling_gives_the_same_date() {
        for text in [
            "March 20, 2020",
            "on Mar. 20th 2020.",
            "20 March 2020",
            "the 20th of March, 2020",
            "2020-03-20",
            "20/03/2020",
            "3/20/2020",
            "于2020年3月20日发布",
            "20. März 2020",
            "20 de marzo de 2020",
        ] {
            assert_eq!(parts(text), [[2020, 3, 20]], "{text}");
        }
    }

    #[test]
    fn missing_and_ambiguous_parts_stay_unknown() {
        assert_eq!(
            parts("in June 2020, in May, on 04/03/2021 and 9月5日"),
            [[2020, 6, 0], [0, 5, 0], [2021, 0, 0], [0, 9, 5]]
        );
        assert_eq!(parts("2018–19"), parts("2018-2019"));
        assert!(parts("5 may cost $1999 for 2000 people").is_empty());
    }
}
