//! Whether one claim only repeats another.

use admiralty_evidence::text::{Facts, Figure, differ_in_fact};

use crate::language::phrasebook::is_unspaced;
use crate::language::terms::Terms;

/// A draft repeats another that holds this share of its words, unless they differ in a fact.
const REPEATED_WORDS: f32 = 0.8;

/// `claim` without the context in square brackets that opens it.
pub(crate) fn without_lead_in(claim: &str) -> &str {
    let rest = claim
        .strip_prefix('[')
        .and_then(|rest| rest.split_once("] "));
    rest.map_or(claim, |(_, statement)| statement)
}

/// Whether `text` says nothing that `earlier` does not, or says that at greater length.
pub(crate) fn repeats(text: &str, earlier: &str) -> bool {
    let (text, earlier) = (without_lead_in(text), without_lead_in(earlier));
    let (ours, theirs) = (Terms::of(text), Terms::of(earlier));
    let is_padded = theirs.share_in(&ours) >= REPEATED_WORDS && !adds_facts(text, earlier);
    let is_contained = ours.share_in(&theirs) >= REPEATED_WORDS && !adds_an_amount(text, earlier);
    (is_contained || is_padded) && !differ_in_fact(text, earlier)
}

/// Whether `text` may hold an amount, date or name that `earlier` lacks. Any word of Chinese may be a name.
pub(crate) fn adds_facts(text: &str, earlier: &str) -> bool {
    let (ours, theirs) = (Facts::of(text), Facts::of(earlier));
    text.contains(is_unspaced)
        || adds_an_amount(text, earlier)
        || ours.adds_date_to(&theirs)
        || ours.adds_name_to(&theirs)
}

pub(crate) fn adds_an_amount(text: &str, earlier: &str) -> bool {
    let (ours, theirs) = (Facts::of(text), Facts::of(earlier));
    let is_known = |figure: &Figure| {
        theirs
            .figures()
            .iter()
            .any(|known| known.agrees_with(figure))
    };
    ours.figures()
        .iter()
        .any(|figure| !figure.is_ordinal() && !is_known(figure))
}
