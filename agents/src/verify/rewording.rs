//! The judge was trained on whole statements. These are the statements that terser words stand for.

use crate::data::wording::Wording;
use crate::language::grammar::{bare, has_finite_verb, stands_alone};
use crate::language::terms::Terms;
use crate::language::time::has_amount;
use crate::verify::witness::Witness;

/// A source is on a cell's subject if its passages have this share of the words of the row and the column.
const ON_SUBJECT: f32 = 0.5;

/// Other ways to put `words` to `witness`, if they are not supported as they stand.
pub(super) fn rewordings(words: &str, wording: &Wording, witness: &Witness<'_>) -> Vec<String> {
    let first = words.split(' ').next().unwrap_or_default();
    let mut all = Vec::new();
    if let Some(labels) = &wording.labels {
        // A figure means nothing without its row and column.
        let page = Terms::of(&format!(
            "{} {}",
            witness.context_at(0),
            witness.excerpt.text
        ));
        all.extend(
            (!has_amount(words) && Terms::of(labels).share_in(&page) >= ON_SUBJECT)
                .then(|| words.to_owned()),
        );
    } else if !has_finite_verb(words.split(',').next().unwrap_or(words))
        && wording.topic.is_some()
        && Terms::of(first).iter().next().is_some()
    {
        all.push(format!("One must {}{}", bare(first), &words[first.len()..]));
    }
    if let Some(before) = wording
        .before
        .as_ref()
        .filter(|_| !stands_alone(words, true))
    {
        all.push(format!("{before} {words}"));
    }
    all
}
