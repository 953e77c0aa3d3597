use std::ops::Range;

use admiralty_core::text::CURRENCY_SIGNS;

use super::words::{Shape, Token, WordList, gap_before};

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = [
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];
const ORDINALS: [&str; 12] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
];
const HAN_DIGITS: &str = "零一二三四五六七八九";
/// Characters after which a Chinese numeral is a count, and not part of a word such as 三星 or 四川.
const HAN_COUNTERS: &str = "个名位人次届座枚年岁天项家部场种条所倍元美米吨金银铜季期号轮架艘颗";

/// Spellings of units; the first of each is its name.
const UNITS: [&[&str]; 17] = [
    &["%", "％", "percent", "per cent", "pct"],
    &["$", "dollars", "dollar", "usd", "美元"],
    &["€", "euros", "euro", "eur", "欧元"],
    &["£", "gbp", "英镑"],
    &["¥", "yuan", "rmb", "元", "yen", "日元"],
    &["₹", "inr", "rupees"],
    &["₩", "krw"],
    &["₽", "roubles", "rubles"],
    &[
        "km",
        "kilometres",
        "kilometers",
        "kilometre",
        "kilometer",
        "公里",
        "千米",
    ],
    &["miles", "mile", "mi", "英里"],
    &["metres", "meters", "metre", "meter", "m", "米"],
    &["feet", "foot", "ft", "英尺"],
    &["kg", "kilograms", "公斤", "千克"],
    &["lb", "lbs"],
    &["tonnes", "tons", "吨"],
    &["°c", "celsius", "℃"],
    &["°f", "fahrenheit", "℉"],
];

/// A unit, its base unit, its size in that, and its reading at the base's zero.
const MEASURES: [(&str, &str, f64, f64); 9] = [
    ("metres", "metres", 1.0, 0.0),
    ("km", "metres", 1000.0, 0.0),
    ("miles", "metres", 1609.344, 0.0),
    ("feet", "metres", 0.3048, 0.0),
    ("kg", "kg", 1.0, 0.0),
    ("lb", "kg", 0.453_592_37, 0.0),
    ("tonnes", "kg", 1000.0, 0.0),
    ("°c", "°c", 1.0, 0.0),
    ("°f", "°c", 5.0 / 9.0, 32.0),
];

static ROUGHLY: WordList =
    WordList::new("about around approximately roughly nearly almost some estimated circa 约 近");
static ABOVE: WordList = WordList::new("over above least exceeding exceeded exceeds 超 过 逾");
static LABELLED: WordList = WordList::new(
    "season episode series part chapter volume version type phase stage grade class level round covid",
);
static BELOW: WordList = WordList::new("under below 足");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Bound {
    Exact,
    Roughly,
    Above,
    Below,
}

/// A number, in digits or words, with its scale applied: `12亿` and `1.2 billion` are the same figure.
#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    range: Range<usize>,
    /// Where its number ends and its unit, if one follows, begins.
    number_end: usize,
    value: f64,
    /// The size of its last written digit.
    step: f64,
    unit: Option<&'static str>,
    bound: Bound,
    is_ordinal: bool,
    is_label: bool,
}

impl Figure {
    /// Where it is written.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Its value. That of `5%` is 5.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Whether it gives a place in an order, as `93rd` and `第三` do, and not an amount.
    pub fn is_ordinal(&self) -> bool {
        self.is_ordinal
    }

    /// Whether both could describe one amount, allowing for rounding and for words such as "about" and "over".
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.is_comparable_with(other) && (self.admits(other.value) || other.admits(self.value))
    }

    /// Whether it says which one is meant, as in "season 3" or "the 93rd", and not how many.
    pub fn is_label(&self) -> bool {
        self.is_label
    }

    /// Amounts in different units neither agree nor conflict, as none is converted.
    pub(crate) fn is_comparable_with(&self, other: &Self) -> bool {
        self.unit
            .zip(other.unit)
            .is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// Whether both are one amount once units are converted, or `None` if they measure different things.
    pub fn is_amount_of(&self, other: &Self) -> Option<bool> {
        if self.unit == other.unit {
            return Some(self.agrees_with(other));
        }
        let measure = |figure: &Self| MEASURES.iter().find(|row| Some(row.0) == figure.unit);
        let (&(_, base, factor, zero), &(_, other_base, other_factor, other_zero)) =
            (measure(self)?, measure(other)?);
        let ours = ((other.value - other_zero) * other_factor) / factor + zero;
        let theirs = ((self.value - zero) * factor) / other_factor + other_zero;
        // Converted amounts are rounded twice.
        let is_close = (ours - self.value).abs() <= self.value.abs() * 0.02;
        (base == other_base).then(|| is_close || self.admits(ours) || other.admits(theirs))
    }

    /// Its unit's usual spelling, if it has one that is known.
    pub fn unit(&self) -> Option<&'static str> {
        self.unit
    }

    /// Whether it is how one would write `result`. Among many sums one is near any figure, so "about" allows little.
    pub fn is_rounding_of(&self, result: f64) -> bool {
        let slack = if self.bound == Bound::Exact {
            1e-9
        } else {
            0.03
        };
        let size = self.value.abs();
        (result.abs() - size).abs() <= (self.step * 0.5).min(size * 0.1) + size * slack
    }

    /// Whether it is a floor or a ceiling, as "over 300" is.
    pub(crate) fn is_limit(&self) -> bool {
        matches!(self.bound, Bound::Above | Bound::Below)
    }

    pub(crate) fn has_unit_of(&self, other: &Self) -> bool {
        self.unit.is_some() && self.unit == other.unit
    }

    /// The range of its number, and that number as English prose would write it, if it is a large one.
    pub(crate) fn in_usual_notation(&self) -> Option<(Range<usize>, String)> {
        let scales = [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")];
        let written = match scales.into_iter().find(|&(scale, _)| self.value >= scale) {
            Some((scale, word)) => format!("{} {word}", (self.value / scale * 1e6).round() / 1e6),
            None if self.value >= 1e4 => format!(
                "{},{:03}",
                self.value.round() as u32 / 1000,
                self.value.round() as u32 % 1000
            ),
            None => return None,
        };
        Some((self.range.start..self.number_end, written))
    }

    fn admits(&self, value: f64) -> bool {
        let (excess, size) = (value - self.value, self.value.abs());
        match self.bound {
            Bound::Exact => excess.abs() <= (self.step * 0.5).min(size * 0.1) + size * 1e-9,
            Bound::Roughly => excess.abs() <= size * 0.1,
            Bound::Above => (0.0..=size * 0.5).contains(&excess),
            Bound::Below => (0.0..=size * 0.5).contains(&-excess),
        }
    }
}

/// The figure that starts at token `at`, and the index of the token after it.
pub(super) fn figure_at(text: &str, tokens: &[Token], at: usize) -> Option<(Figure, usize)> {
    let first = tokens.get(at)?;
    let (mut value, mut step, mut next) = match first.shape {
        Shape::Digits => in_digits(&first.folded).map(|(value, step)| (value, step, at + 1))?,
        Shape::Word => in_words(text, tokens, at).map(|(value, next)| (value, 0.0, next))?,
        Shape::Cjk => in_han(tokens, at).map(|(value, next)| (value, 0.0, next))?,
    };
    let gap = gap_before(text, tokens, at);
    let earlier = |back: usize| {
        at.checked_sub(back)
            .map_or("", |index| tokens[index].folded.as_str())
    };
    let joined = |index: usize| {
        tokens
            .get(index)
            .filter(|_| matches!(gap_before(text, tokens, index), "" | " " | "-" | "\u{A0}"))
    };
    let mut unit = UNITS
        .iter()
        .map(|spellings| spellings[0])
        .find(|name| name.starts_with(CURRENCY_SIGNS) && gap.trim_end().ends_with(name));
    let mut is_ordinal = earlier(1) == "第" || ORDINALS.contains(&first.folded.as_str());
    if tokens.get(next).is_some_and(|t| {
        t.range.start == first.range.end && ["st", "nd", "rd", "th"].contains(&t.folded.as_str())
    }) {
        (is_ordinal, next) = (true, next + 1);
    }
    while let Some(factor) = joined(next)
        .filter(|_| unit_at(text, tokens, next).is_none() || unit.is_some())
        .and_then(|t| scale(&t.folded, unit.is_some()))
    {
        (value, step, next) = (value * factor, step * factor, next + 1);
    }
    let number_end = tokens[next - 1].range.end;
    let mut end = number_end;
    if let Some((name, unit_end)) = unit_at(text, tokens, next) {
        (unit, end) = (unit.or(Some(name)), unit_end);
        next += tokens[next..]
            .iter()
            .take_while(|token| token.range.end <= end)
            .count();
    }
    if gap.strip_suffix(['-', '−']).is_some_and(|rest| {
        rest.ends_with([' ', '(']) && !earlier(1).ends_with(|c: char| c.is_ascii_digit())
    }) {
        value = -value;
    }
    let bound = match (earlier(2), earlier(1)) {
        ("more" | "greater", "than") => Bound::Above,
        ("less" | "fewer", "than") | ("up", "to") => Bound::Below,
        (_, word) if ROUGHLY.has(word) || gap.ends_with('~') => Bound::Roughly,
        (_, word) if ABOVE.has(word) || text[end..].starts_with(['多', '余', '+']) => {
            Bound::Above
        }
        (_, word) if BELOW.has(word) => Bound::Below,
        _ => Bound::Exact,
    };
    let follows_a_name = at
        .checked_sub(1)
        .map(|before| &tokens[before])
        .is_some_and(|before| {
            let is_word = before.shape == Shape::Word && !before.is_function_word();
            is_word
                && (gap == "-"
                    || (gap == " "
                        && (LABELLED.has(&before.folded)
                            || (at > 1 && before.is_capitalised(text)))))
        });
    if gap.ends_with('[') && text[end..].starts_with(']') {
        return None; // A footnote's mark.
    }
    let is_label = is_ordinal || (follows_a_name && end == first.range.end && value < 1000.0);
    Some((
        Figure {
            range: first.range.start..end,
            number_end,
            value,
            step,
            unit,
            bound,
            is_ordinal,
            is_label,
        },
        next,
    ))
}

/// The value and step of `1,200.5`, `1.200,5` or `3,5`.
fn in_digits(written: &str) -> Option<(f64, f64)> {
    let (whole, fraction) = match written.rfind(['.', ',']).map(|at| written.split_at(at)) {
        Some((head, tail)) if tail.starts_with('.') && !head.contains('.') => (head, &tail[1..]),
        Some((head, tail)) if tail.len() != 4 && tail.starts_with(',') && !head.contains(',') => {
            (head, &tail[1..])
        }
        _ => (written, ""),
    };
    let value: f64 = format!("{}.{fraction}0", whole.replace([',', '.'], ""))
        .parse()
        .ok()?;
    value
        .is_finite()
        .then(|| (value, 0.1_f64.powf(fraction.len() as f64)))
}

fn in_words(text: &str, tokens: &[Token], at: usize) -> Option<(f64, usize)> {
    let place = |list: &[&str], index: usize| {
        list.iter()
            .position(|word| tokens.get(index).is_some_and(|t| t.folded == *word))
    };
    if let Some(tens) = place(&TENS, at) {
        let ones = place(&SMALL[..10], at + 1)
            .filter(|_| matches!(gap_before(text, tokens, at + 1), "-" | " "));
        return Some((
            (20 + 10 * tens + ones.unwrap_or(0)) as f64,
            at + 1 + usize::from(ones.is_some()),
        ));
    }
    // "One" is a pronoun more often than a count.
    let is_scaled = || {
        tokens
            .get(at + 1)
            .is_some_and(|next| scale(&next.folded, false).is_some())
    };
    let value = place(&SMALL, at)
        .filter(|&n| n != 1 || is_scaled())
        .or_else(|| place(&ORDINALS, at).map(|n| n + 1))?;
    Some((value as f64, at + 1))
}

fn in_han(tokens: &[Token], at: usize) -> Option<(f64, usize)> {
    let (mut total, mut section, mut digit, mut next) = (0.0, 0.0, 0.0, at);
    while let Some(token) = tokens
        .get(next)
        .filter(|token| next == at || token.range.start == tokens[next - 1].range.end)
    {
        let c = token.folded.replace('两', "二").replace('〇', "零");
        match (
            HAN_DIGITS.chars().position(|d| c.starts_with(d)),
            if c == "十" {
                Some(10.0)
            } else {
                scale(&c, false)
            },
        ) {
            (Some(d), _) => digit = digit * 10.0 + d as f64,
            (_, Some(factor)) if token.shape != Shape::Cjk || (next == at && factor > 10.0) => {
                break;
            }
            (_, Some(factor)) if factor < 1e4 => {
                (section, digit) = (section + digit.max(1.0) * factor, 0.0)
            }
            (_, Some(factor)) if factor > total => {
                (total, section, digit) = ((total + section + digit) * factor, 0.0, 0.0)
            }
            (_, Some(factor)) => {
                (total, section, digit) = (total + (section + digit) * factor, 0.0, 0.0)
            }
            _ => break,
        }
        next += 1;
    }
    let value = total + section + digit;
    let is_ordinal = at
        .checked_sub(1)
        .is_some_and(|before| tokens[before].folded == "第");
    let is_counted = value > 1.0
        && tokens
            .get(next)
            .is_some_and(|token| HAN_COUNTERS.contains(&token.folded));
    (next > at && value.is_finite() && (is_ordinal || is_counted || total > 0.0))
        .then_some((value, next))
}

fn scale(word: &str, is_money: bool) -> Option<f64> {
    Some(match word {
        "hundred" | "百" => 1e2,
        "thousand" | "千" => 1e3,
        "万" | "萬" => 1e4,
        "million" | "millions" | "millionen" | "millones" | "mn" | "mln" => 1e6,
        "亿" | "億" => 1e8,
        "billion" | "bn" | "milliard" | "milliards" | "milliarden" => 1e9,
        "trillion" | "tn" => 1e12,
        "k" if is_money => 1e3,
        "m" if is_money => 1e6,
        "b" if is_money => 1e9,
        _ => return None,
    })
}

/// The unit written straight after token `next - 1`, and the byte at which it ends.
fn unit_at(text: &str, tokens: &[Token], next: usize) -> Option<(&'static str, usize)> {
    let rest = text[tokens[next - 1].range.end..].trim_start_matches([' ', '-', '\u{A0}']);
    UNITS.iter().find_map(|spellings| {
        let written = spellings.iter().find(|spelling| {
            let is_word = spelling.ends_with(|c: char| c.is_ascii_alphabetic());
            rest.split_at_checked(spelling.len())
                .is_some_and(|(head, tail)| {
                    head.eq_ignore_ascii_case(spelling)
                        && !(is_word && tail.starts_with(char::is_alphanumeric))
                })
        })?;
        Some((spellings[0], text.len() - rest.len() + written.len()))
    })
}

#[cfg(test)]
mod tests {
    use crate::text::Facts;

    fn agree(a: &str, b: &str) -> bool {
        Facts::of(a).figures()[0].agrees_with(&Facts::of(b).figures()[0])
    }

    #[test]
    fn spellings_of_one_amount_agree() {
        for (a, b) in [
            ("12亿美元", "$1.2 billion"),
            ("十二亿", "1,200 million"),
            ("1.5万亿", "1.5 trillion"),
            ("$3.5m", "3,5 millions"),
            ("twenty-five per cent", "25%"),
            ("第三届", "3rd"),
            ("$1.65 billion", "$1.7bn"),
            ("more than 300", "340"),
            ("about 5,000", "4,870"),
            ("₹5m", "5 million rupees"),
        ] {
            assert!(agree(a, b), "{a} / {b}");
        }
    }

    #[test]
    fn other_amounts_and_units_do_not() {
        for (a, b) in [
            ("12亿", "12 billion"),
            ("$5", "€5"),
            ("$5", "₹5"),
            ("₩5", "5 roubles"),
            ("300", "340"),
            ("at -4", "at 4"),
            ("5 km", "5 miles"),
            ("1.4%", "1%"),
        ] {
            assert!(!agree(a, b), "{a} / {b}");
        }
    }

    #[test]
    fn numerals_inside_words_are_not_figures() {
        assert_eq!(
            Facts::of("One of them, COVID-19 [4], 三星在四川的一个工厂").figures(),
            []
        );
    }
}
