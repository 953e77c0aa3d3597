//! The crate as its users call it.

#![cfg(test)]

mod memory;
#[cfg(feature = "local-models")]
mod reader;
#[cfg(feature = "local-models")]
mod with_models;
#[cfg(feature = "local-models")]
mod without_models;

use admiralty_evidence::text::{Facts, differ_in_fact, language, sentences, terms};
use admiralty_evidence::{Judge, Passage, VerbatimJudge, closeness};
use futures::FutureExt;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Texts made of the pieces that the readers treat specially.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "2020|3|1.5|1,200|May|Dr|U.S|not|Ada|bridge|million|per cent|th|十|二|亿|年|月|第|不|桥|米|é|İ|ǅ|１|\u{301}|《|》|·|$|%|-|/|.|...|…|。|?|'|’|\"|[1]|\n|\r| | | ";
    prop::collection::vec(
        prop::sample::select(pieces.split('|').collect::<Vec<_>>()),
        0..30,
    )
    .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sentences_are_trimmed_in_order_and_lose_no_letter(text in awkward_text()) {
        let ranges = sentences(&text);
        prop_assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start));
        let found: Vec<_> = ranges.into_iter().map(|range| &text[range]).collect();
        prop_assert!(found.iter().all(|sentence| sentence.trim() == *sentence && !sentence.is_empty()));
        let letters = |text: &str| text.matches(char::is_alphanumeric).count();
        prop_assert_eq!(letters(&found.concat()), letters(&text));
    }

    #[test]
    fn facts_lie_within_the_text_and_agree_with_themselves(text in awkward_text()) {
        let facts = Facts::of(&text);
        let figures = facts.figures().iter().map(|figure| figure.range());
        let dates = facts.dates().iter().map(|date| date.range());
        for range in figures.chain(dates).chain(facts.names().iter().map(|name| name.range())) {
            prop_assert!(text.get(range).is_some_and(|written| !written.is_empty()));
        }
        prop_assert!(!facts.adds_figure_to(&facts) && !facts.adds_date_to(&facts) && !facts.adds_name_to(&facts));
        prop_assert!(!differ_in_fact(&text, &text));
    }

    #[test]
    fn any_two_texts_can_be_compared(claim in awkward_text(), text in awkward_text()) {
        prop_assert_eq!(differ_in_fact(&claim, &text), differ_in_fact(&text, &claim));
        prop_assert!((0.0..=1.0).contains(&closeness(&claim, &text)));
        prop_assert!(terms(&text).iter().all(|term| !term.is_empty()));
        prop_assert!(language(&text).is_none() || text.contains(char::is_alphabetic));
        let page = format!("{text} {claim}");
        let verdicts = VerbatimJudge.judge(&claim, &[Passage::new(&page)]).now_or_never().unwrap().unwrap();
        prop_assert!(verdicts[0].quotes().iter().all(|range| page.get(range.clone()).is_some()));
    }
}
