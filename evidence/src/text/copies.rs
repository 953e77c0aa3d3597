//! Lines a sentence up with a near copy of it, to see what was changed.

use std::ops::Range;

use super::facts::{Atom, Facts, atoms};
use super::names::Name;
use super::words::stem;

/// Longer texts are not lined up, as the work grows with the product of their lengths.
const MAX_ATOMS: usize = 400;
/// The share of a claim, apart from the change, that a near copy repeats.
const MIN_SHARED: f32 = 0.85;
/// The longest stretch of Chinese that is taken for one name.
const MAX_NAME_CHARS: usize = 10;
/// How many atoms each side of a changed word make its phrase.
const PHRASE_REACH: usize = 4;

/// How a near copy departs from a sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Change {
    /// One figure, date, name or negation: both cannot be right.
    Fact,
    /// One word that may be a name or a synonym, which only a model can tell. Holds the byte ranges
    /// of the phrase around it, in the claim and in the copy: in a long sentence a model overlooks it.
    Word([Range<usize>; 2]),
    /// Several facts, as when the same wording reports another year and its figure.
    Subject,
}

/// Whether a changed stretch is plainly another fact.
#[derive(Clone, Copy, PartialEq)]
enum Swap {
    Fact,
    Word,
}

/// Whether two sentences disagree in a figure, a date, a name or a negation.
///
/// One that only gives more detail than the other does not disagree with it.
pub fn differ_in_fact(a: &str, b: &str) -> bool {
    let (ours, theirs) = (Facts::of(a), Facts::of(b));
    let each_adds = |adds: fn(&Facts, &Facts) -> bool| adds(&ours, &theirs) && adds(&theirs, &ours);
    ours.is_negated() != theirs.is_negated()
        || each_adds(Facts::adds_figure_to)
        || each_adds(Facts::adds_date_to)
        || each_adds(Facts::adds_name_to)
        || change(a, b).or_else(|| change(b, a)).is_some()
}

/// What `sentence` changes, if it, or a part of it, is a near copy of `claim`.
pub(crate) fn change(claim: &str, sentence: &str) -> Option<Change> {
    let (ours, our_ranges): (Vec<_>, Vec<_>) = atoms(claim).into_iter().unzip();
    let (theirs, their_ranges): (Vec<_>, Vec<_>) = atoms(sentence).into_iter().unzip();
    if ours.len().max(theirs.len()) > MAX_ATOMS {
        return None;
    }
    let pairs = align(&ours, &theirs);
    let mut swaps: Vec<(Swap, Range<usize>, Range<usize>)> = Vec::new();
    let mut unexplained = 0;
    for (here, there) in gaps(&ours, &theirs, &pairs) {
        let (removed, added) = (&ours[here.clone()], &theirs[there.clone()]);
        let is_repeat = swaps
            .iter()
            .any(|(_, earlier, _)| same_run(&ours[earlier.clone()], removed));
        match classify(removed, added) {
            Some(swap) if !is_repeat => swaps.push((swap, here, there)),
            Some(_) => {}
            None => unexplained += weight(removed).max(weight(added)),
        }
    }
    let shared: usize = pairs
        .iter()
        .map(|&(index, _)| weight(&ours[index..=index]))
        .sum();
    if shared < 4 || (shared as f32) < MIN_SHARED * (shared + unexplained) as f32 {
        return None;
    }
    Some(match &swaps[..] {
        [] => return None,
        [(_, here, _)] if matches!(&ours[here.clone()], [Atom::Name(name)] if is_one_of_many(&ours, name, shared)) => {
            Change::Subject
        }
        [(Swap::Fact, ..)] => Change::Fact,
        // Any few characters could be a name, so all the rest must be the same.
        [(Swap::Word, here, _)]
            if ours[here.clone()].iter().any(|atom| is_cjk(&atom))
                && (unexplained > 0 || is_lead_in(claim, &our_ranges, here)) =>
        {
            return None;
        }
        [(Swap::Word, here, there)] => Change::Word([
            phrase(claim, &our_ranges, here)?,
            phrase(sentence, &their_ranges, there)?,
        ]),
        _ => Change::Subject,
    })
}

/// Whether `changed` is all that stands before the first comma, as "据了解" (it is understood) does.
fn is_lead_in(text: &str, ranges: &[Range<usize>], changed: &Range<usize>) -> bool {
    let last = changed.end.checked_sub(1).and_then(|at| ranges.get(at));
    changed.start == 0 && last.is_some_and(|last| text[last.end..].starts_with(['，', ',']))
}

/// The bytes of the atoms in `changed` and of a few more each side, up to any punctuation.
fn phrase(text: &str, ranges: &[Range<usize>], changed: &Range<usize>) -> Option<Range<usize>> {
    let joins = |index: &usize| match (ranges.get(index - 1), ranges.get(*index)) {
        (Some(before), Some(after)) => text
            .get(before.end..after.start)
            .is_some_and(|gap| gap.trim().is_empty()),
        _ => false,
    };
    let before = (1..=changed.start)
        .rev()
        .take(PHRASE_REACH)
        .take_while(joins)
        .count();
    let after = (changed.end.max(1)..)
        .take(PHRASE_REACH)
        .take_while(joins)
        .count();
    let (first, last) = (
        ranges.get(changed.start - before)?,
        ranges.get((changed.end + after).checked_sub(1)?)?,
    );
    (first.start < last.end).then_some(first.start..last.end)
}

/// "Lyon is a city in France" does not dispute that Paris is, nor "Aspirin eases pain" that morphine does.
fn is_one_of_many(claim: &[Atom], name: &Name, shared: usize) -> bool {
    let word = |index: usize| match claim.get(index) {
        Some(Atom::Word { folded, .. }) => folded.as_str(),
        _ => "",
    };
    let has = |words: &[&str]| (0..claim.len()).any(|index| words.contains(&word(index)));
    let is_a_kind = (0..claim.len()).any(|i| {
        matches!(word(i), "is" | "was" | "are" | "has")
            && matches!(word(i + 1), "a" | "an" | "one" | "among")
    });
    let is_general = (!name.is_certain() || name.is_code())
        && claim
            .iter()
            .skip(1)
            .all(|atom| matches!(atom, Atom::Word { .. } | Atom::Negation));
    shared < 14 && (is_a_kind || is_general || has(&["also", "include", "includes", "including"]))
}

/// How much atoms say: a content word counts for two Chinese characters or function words.
fn weight(atoms: &[Atom]) -> usize {
    atoms
        .iter()
        .map(|atom| {
            if matches!(
                atom,
                Atom::Word {
                    is_content: false,
                    ..
                } | Atom::Word { is_cjk: true, .. }
            ) {
                1
            } else {
                2
            }
        })
        .sum()
}

fn same(a: &Atom, b: &Atom) -> bool {
    match (a, b) {
        (Atom::Figure(a), Atom::Figure(b)) => a.agrees_with(b),
        (Atom::Date(a), Atom::Date(b)) => a.agrees_with(b),
        (Atom::Name(a), Atom::Name(b)) => a.agrees_with(b),
        (Atom::Name(name), Atom::Word { folded, .. })
        | (Atom::Word { folded, .. }, Atom::Name(name)) => {
            name.words() == std::slice::from_ref(folded)
        }
        (Atom::Word { folded: a, .. }, Atom::Word { folded: b, .. }) => {
            a == b || (a.len() > 3 && a.get(..3) == b.get(..3) && stem(a) == stem(b))
        }
        (Atom::Negation, Atom::Negation) => true,
        _ => false,
    }
}

fn same_run(a: &[Atom], b: &[Atom]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
}

/// The matching atoms, by index. Skipping either end of `theirs` is free, as a claim may be one clause of it.
fn align(ours: &[Atom], theirs: &[Atom]) -> Vec<(usize, usize)> {
    let width = theirs.len() + 1;
    let mut cost = vec![0_usize; (ours.len() + 1) * width];
    for (i, a) in ours.iter().enumerate() {
        cost[(i + 1) * width] = 3 * (i + 1);
        for (j, b) in theirs.iter().enumerate() {
            let replace = cost[i * width + j] + if same(a, b) { 0 } else { 3 };
            cost[(i + 1) * width + j + 1] = replace
                .min(cost[i * width + j + 1] + 3)
                .min(cost[(i + 1) * width + j] + 1);
        }
    }
    let mut i = ours.len();
    let mut j = (0..width).min_by_key(|j| cost[i * width + j]).unwrap_or(0);
    let mut pairs = Vec::new();
    while i > 0 && j > 0 {
        let (here, diagonal) = (cost[i * width + j], cost[(i - 1) * width + j - 1]);
        if here == diagonal && same(&ours[i - 1], &theirs[j - 1]) {
            pairs.push((i - 1, j - 1));
            (i, j) = (i - 1, j - 1);
        } else if here == diagonal + 3 {
            (i, j) = (i - 1, j - 1);
        } else if here == cost[i * width + j - 1] + 1 {
            j -= 1;
        } else {
            i -= 1;
        }
    }
    pairs.reverse();
    pairs
}

/// The stretches between matches, by index. At either end, as much of `theirs` is taken as `ours` has left.
fn gaps(
    ours: &[Atom],
    theirs: &[Atom],
    pairs: &[(usize, usize)],
) -> Vec<(Range<usize>, Range<usize>)> {
    let (Some(&(i, j)), Some(&(k, l))) = (pairs.first(), pairs.last()) else {
        return Vec::new();
    };
    let head = (0..i, j.saturating_sub(i)..j);
    let between = pairs
        .windows(2)
        .map(|pair| (pair[0].0 + 1..pair[1].0, pair[0].1 + 1..pair[1].1));
    let tail = (
        k + 1..ours.len(),
        l + 1..theirs.len().min(l + ours.len() - k),
    );
    let mut found: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    for (here, there) in [head]
        .into_iter()
        .chain(between)
        .chain([tail])
        .filter(|(here, there)| here.len() + there.len() > 0)
    {
        match found.last_mut() {
            // Two Chinese names may share a character by chance.
            Some(last) if last.0.end + 1 == here.start && is_cjk(&&ours[last.0.end]) => {
                (last.0.end, last.1.end) = (here.end, there.end)
            }
            _ => found.push((here, there)),
        }
    }
    found
}

fn classify(removed: &[Atom], added: &[Atom]) -> Option<Swap> {
    let is_negated = |atoms: &[Atom]| atoms.contains(&Atom::Negation);
    fn content(atoms: &[Atom]) -> Vec<&Atom> {
        atoms
            .iter()
            .filter(|atom| {
                !matches!(
                    atom,
                    Atom::Negation
                        | Atom::Word {
                            is_content: false,
                            ..
                        }
                )
            })
            .collect()
    }
    let (ours, theirs) = (content(removed), content(added));
    if is_negated(removed) != is_negated(added) {
        // "Did not win" against "won" differs in a word as well, but so does "not open" against "closed".
        let is_bare = ours.len() + theirs.len() == 0
            || (ours.len() + theirs.len() == 1 && ours.iter().chain(&theirs).all(is_cjk));
        let is_reworded = (ours.len() == 1 && theirs.len() == 1)
            || (ours.len().max(theirs.len()) <= 2 && ours.iter().chain(&theirs).all(is_cjk));
        return (is_bare || is_reworded).then_some(if is_bare { Swap::Fact } else { Swap::Word });
    }
    let are_names = |atoms: &[&Atom]| {
        matches!(atoms.first(), Some(Atom::Name(_)))
            && atoms.len() <= 3
            && atoms
                .iter()
                .all(|atom| matches!(atom, Atom::Name(_) | Atom::Figure(_)))
    };
    match (&ours[..], &theirs[..]) {
        ([Atom::Figure(a)], [Atom::Figure(b)]) => {
            let is_relabelled = (a.value() - b.value()).abs() < f64::EPSILON;
            (a.is_comparable_with(b) || is_relabelled).then_some(Swap::Fact)
        }
        ([Atom::Date(a)], [Atom::Date(b)]) => a.conflicts_with(b).then_some(Swap::Fact),
        // "From Kansas" and "in Jakarta" answer different questions.
        _ if are_names(&ours) && [removed, added].into_iter().any(opens_with_preposition) => None,
        ([Atom::Name(a)], [Atom::Name(b)]) if !a.is_certain() && !b.is_certain() => {
            Some(Swap::Word)
        }
        _ if are_names(&ours) && are_names(&theirs) => Some(Swap::Fact),
        _ => {
            let is_short_chinese = |atoms: &[&Atom]| {
                (1..=MAX_NAME_CHARS).contains(&atoms.len())
                    && atoms
                        .iter()
                        .all(|atom| is_cjk(atom) || matches!(atom, Atom::Name(_)))
            };
            (is_short_chinese(&ours) && is_short_chinese(&theirs)).then_some(Swap::Word)
        }
    }
}

fn opens_with_preposition(atoms: &[Atom]) -> bool {
    let mut lead = atoms
        .iter()
        .take_while(|atom| !matches!(atom, Atom::Name(_)));
    lead.any(|atom| matches!(atom, Atom::Word { folded, .. } if !matches!(folded.as_str(), "the" | "a" | "an")))
}

fn is_cjk(atom: &&Atom) -> bool {
    matches!(atom, Atom::Word { is_cjk: true, .. })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLAIM: &str =
        "Ada Okafor opened the Ashby bridge on 3 May 2021 at a cost of $1.2 billion";

    #[test]
    fn one_changed_fact_is_found() {
        for (from, to) in [
            ("Ada Okafor", "Ben Li"),
            ("3 May", "30 May"),
            ("2021", "2011"),
            ("1.2", "10.2"),
            ("opened", "never opened"),
            ("$", "€"),
        ] {
            let copy = format!(
                "After long delays, {}, officials said.",
                CLAIM.replace(from, to)
            );
            assert_eq!(change(CLAIM, &copy), Some(Change::Fact), "{copy}");
            assert!(differ_in_fact(CLAIM, &copy), "{copy}");
        }
    }

    #[test]
    fn another_spelling_or_less_detail_is_no_change() {
        for (from, to) in [
            ("Ada Okafor", "Okafor"),
            ("3 May 2021", "May 3, 2021"),
            ("on 3 May", "in"),
            ("$1.2 billion", "$1,200m"),
        ] {
            assert!(!differ_in_fact(CLAIM, &CLAIM.replace(from, to)), "{to}");
        }
    }

    #[test]
    fn the_same_wording_on_another_subject_is_told_apart() {
        assert_eq!(
            change(
                "Revenue of the port was $5m in 2019.",
                "Revenue of the port was $6m in 2020."
            ),
            Some(Change::Subject)
        );
        assert_eq!(
            change(
                "Aspirin eases chronic pain.",
                "Morphine eases chronic pain."
            ),
            Some(Change::Subject)
        );
        assert_eq!(
            change("Lyon is a city in France.", "Paris is a city in France."),
            Some(Change::Subject)
        );
    }

    #[test]
    fn another_lead_in_or_a_reworded_chinese_sentence_is_no_copy() {
        let claim = "据了解，青川大桥自1月17日开始收费，共40天。";
        assert_eq!(
            change(claim, "有新调整 青川大桥自1月17日开始收费，共40天。"),
            None
        );
        assert_eq!(
            change(claim, "据了解，青川特大桥自1月17日开始维修，共40天。"),
            None
        );
    }

    #[test]
    fn chinese_copies_are_lined_up_by_character() {
        let claim = "王明于2021年宣布大桥已经通车，造价12亿元。";
        for (from, to, expected) in [
            ("12亿", "21亿", Change::Fact),
            ("2021", "2012", Change::Fact),
            ("已经", "已经不", Change::Fact),
        ] {
            assert_eq!(
                change(claim, &claim.replace(from, to)),
                Some(expected),
                "{to}"
            );
        }
        assert_eq!(
            change(claim, &claim.replace("大桥", "隧道")),
            Some(Change::Word([6..40, 6..40]))
        );
    }
}
