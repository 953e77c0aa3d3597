//! Compares a claim's figures, dates and names with a source's, which an entailment model does loosely.

use crate::text::words::WordList;
use crate::text::words::has_word_of;
use crate::text::{Date, Facts, Figure, Name};

static ESTIMATING: WordList = WordList::new(
    "estimate estimates estimated forecast forecasts forecasted projects projected projection predicts predicted expects \
     expected valued",
);
static CHINESE_ESTIMATING: WordList = WordList::new("估计 预计 预测 估算 预估");

static FUTURE: WordList = WordList::new("will won't poised prepares prepare preparing upcoming");
/// Words whose meaning depends on the day of writing.
static RELATIVE_TIME: WordList = WordList::new(
    "yesterday today tonight tomorrow ago monday tuesday wednesday thursday friday saturday sunday",
);

/// What a claim states that some evidence does not.
pub(super) struct Missing<'a> {
    amounts: Vec<&'a Figure>,
    /// Numbers that say which one is meant, as in "season 3" and "the 93rd".
    labels: Vec<&'a Figure>,
    dates: Vec<&'a Date>,
    names: Vec<&'a Name>,
}

impl<'a> Missing<'a> {
    pub(super) fn new(claim: &'a Facts, evidence: &Facts) -> Self {
        let (labels, amounts) = claim
            .figures()
            .iter()
            .filter(|figure| !evidence.has_figure(figure))
            .partition(|figure| figure.is_label());
        Self {
            amounts,
            labels,
            dates: claim
                .dates()
                .iter()
                .filter(|date| !evidence.has_date(date))
                .collect(),
            names: claim
                .names()
                .iter()
                .filter(|name| !evidence.has_name(name))
                .collect(),
        }
    }

    /// Names are spelt differently in another language, so their absence there shows nothing.
    pub(super) fn forget_names(&mut self) {
        self.names.clear();
    }

    pub(super) fn has_amount(&self) -> bool {
        !self.amounts.is_empty()
    }

    pub(super) fn has_date(&self) -> bool {
        !self.dates.is_empty()
    }

    /// Acronyms are left out, since a source may spell them out.
    pub(super) fn has_name(&self) -> bool {
        self.names
            .iter()
            .any(|name| name.is_certain() && !name.is_code())
    }

    /// Whether `sentence` numbers another one than the claim does, as "season 2" for "season 3".
    pub(super) fn has_rival_label(&self, claim: &Facts, sentence: &str) -> bool {
        let theirs = Facts::of(sentence);
        let rivals = Missing::new(&theirs, claim).labels;
        self.labels.iter().any(|ours| {
            rivals
                .iter()
                .any(|rival| rival.is_ordinal() == ours.is_ordinal())
        })
    }

    /// Whether `sentence` gives one other amount, in the same unit, for the one that is missing.
    pub(super) fn has_rival_amount(&self, claim: &Facts, sentence: &str) -> bool {
        let theirs = Facts::of(sentence);
        matches!((&self.amounts[..], &Missing::new(&theirs, claim).amounts[..]), ([ours], [theirs]) if ours.has_unit_of(theirs))
    }

    /// Whether `sentence` speaks of another event, time, edition, entity or estimate than `claim` does.
    ///
    /// A real dispute is over one thing, with everything else the same.
    pub(super) fn shows_another_subject(&self, claim: &str, sentence: &str) -> bool {
        let (ours, theirs) = (Facts::of(claim), Facts::of(sentence));
        let extra = Missing::new(&theirs, &ours);
        let is_rivalled = |name: &Name| {
            if name.is_code() {
                extra.names.iter().any(|other| other.is_code())
            } else {
                name.is_certain() || extra.has_name()
            }
        };
        let names = self
            .names
            .iter()
            .filter(|name| {
                is_rivalled(name) && !theirs.names().iter().any(|other| name.overlaps(other))
            })
            .count();
        let differences = usize::from(self.has_amount()) + usize::from(self.has_date()) + names;
        let is_other_edition = (!self.labels.is_empty()
            && (!extra.labels.is_empty() || extra.has_date()))
            || self.dates.iter().any(|date| date.is_label());
        let is_other_year = differences > 0
            && !self.has_date()
            && extra.dates.iter().any(|date| date.year().is_some());
        let is_other_estimate =
            self.has_amount() && (is_estimate(claim) || is_estimate(sentence)) && extra.has_name();
        let is_plain_clash = names > 0 && extra.has_name();
        let is_other_day = has_word_of(&RELATIVE_TIME, claim)
            && !is_plain_clash
            && ours.is_negated() == theirs.is_negated();
        // The "will" of "garlic will not protect you" foretells nothing.
        let is_forecast = match (has_word_of(&FUTURE, claim), has_word_of(&FUTURE, sentence)) {
            (true, false) => !is_general(&ours),
            (foretells, other_foretells) => foretells != other_foretells,
        };
        differences > 1
            || is_other_day
            || is_forecast
            || is_other_edition
            || is_other_year
            || is_other_estimate
    }
}

/// Whether a claim has no name, date or amount.
pub(super) fn is_general(facts: &Facts) -> bool {
    let all = Missing::new(facts, &Facts::default());
    !(all.has_amount() || all.has_date() || all.has_name())
}

/// Respells large numbers, since the model cannot tell that `12亿`, `1,200 million` and `1.2bn` are one.
pub(super) fn in_one_notation(text: &str) -> String {
    let mut respelt = text.to_owned();
    for (range, number) in Facts::of(text)
        .figures()
        .iter()
        .rev()
        .filter_map(Figure::in_usual_notation)
    {
        respelt.replace_range(range, &number);
    }
    respelt
}

fn is_estimate(text: &str) -> bool {
    has_word_of(&ESTIMATING, text) || CHINESE_ESTIMATING.occurs_in(text)
}

/// Whether a sentence in another language repeats enough of a claim's facts to be worth reading.
pub(super) fn shares_anchors(claim: &Facts, sentence: &str) -> bool {
    let theirs = Facts::of(sentence);
    let figures = claim
        .figures()
        .iter()
        .filter(|figure| theirs.has_figure(figure))
        .map(|figure| match figure.value() {
            value if value >= 1e5 => 3,
            value if value > 100.0 || value.fract() != 0.0 => 2,
            _ => 1,
        });
    let dates = claim
        .dates()
        .iter()
        .filter(|date| theirs.has_date(date))
        .map(|date| if date.day().is_some() { 2 } else { 1 });
    let names = claim
        .names()
        .iter()
        .filter(|name| theirs.has_name(name))
        .map(|_| 2);
    figures.chain(dates).chain(names).sum::<u32>() >= 3
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_another_subject(claim: &str, sentence: &str) -> bool {
        Missing::new(&Facts::of(claim), &Facts::of(sentence)).shows_another_subject(claim, sentence)
    }

    #[test]
    fn large_numbers_are_respelt() {
        assert_eq!(
            in_one_notation("12亿美元, $1,200m, 5万 and 730 in 2021"),
            "1.2 billion美元, $1.2 billion, 50,000 and 730 in 2021"
        );
    }

    #[test]
    fn one_difference_is_a_dispute() {
        assert!(!is_another_subject(
            "Garlic will not protect you.",
            "Garlic protects mice."
        ));
        assert!(!is_another_subject(
            "Ada Okafor won the 2018 Ashby Open.",
            "The Ashby Open of 2018 went to Mei Li."
        ));
        assert!(!is_another_subject(
            "The bridge opened in 2018.",
            "It was 2019 when the bridge opened."
        ));
        assert!(!is_another_subject(
            "The bridge cost $5m.",
            "The bill for the bridge was $8m."
        ));
    }

    #[test]
    fn another_time_edition_entity_or_estimate_is_not() {
        for (claim, sentence) in [
            (
                "Ada Okafor won the 2018 Ashby Open.",
                "The Ashby Open of 2019 went to Mei Li.",
            ),
            (
                "Ada Okafor won the 2018 Ashby Open.",
                "Okafor lost at the 2019 Ashby Open.",
            ),
            (
                "Ada Okafor won the Ashby Open.",
                "In 2019 the Ashby Open went to Mei Li.",
            ),
            (
                "Season 3 has ten episodes.",
                "There are eight episodes in season 2.",
            ),
            ("The Ashby bridge cost $5m.", "The Norvale bridge cost $8m."),
            (
                "The market is worth $5bn.",
                "Kestrel Analytics estimates the market at $8bn.",
            ),
            (
                "Ashby has elected its first mayor.",
                "Ashby will elect its first mayor next year.",
            ),
            (
                "The mayor signed the law yesterday.",
                "The mayor signed the law on Wednesday.",
            ),
            (
                "Okafor became mayor 10 years ago.",
                "Okafor was named the new mayor.",
            ),
            ("港口2021年营收12亿元。", "2020年，港口营收为9亿元。"),
        ] {
            assert!(is_another_subject(claim, sentence), "{claim} / {sentence}");
        }
    }
}
