//! How sure the judge must be for a verdict to count.
//!
//! The judge's bars suit one claim and one text. Here a claim meets eight or more texts, so there
//! are that many chances of a wrong verdict, and a false CONFIRMED or dispute costs more than a miss.

use admiralty_core::Stance;
use admiralty_evidence::Verdict;
use admiralty_evidence::text::Facts;

use crate::language::terms::{Terms, scripts_differ};

/// Weaker support does not count at all.
const LEAST_SUPPORT: f32 = 0.55;
/// An unsure contradiction is worth a second opinion if it is worded this much like the claim.
const LEAST_SHARED_WORDS: f32 = 0.5;
/// With no rival figure or date and no denial, as when a name differs, it needs this much.
const NEARLY_THE_SAME_WORDS: f32 = 0.7;

/// A verdict, with what decides whether it counts.
pub(crate) struct Vote {
    pub stance: Stance,
    pub confidence: f32,
    pub is_trusted: bool,
}

/// Which of `all` count for their claim. A contradiction must be sure.
///
/// Unsure support counts once, and only if there is no sure support, so it never confirms.
pub(crate) fn which_count(all: &[Vote]) -> Vec<bool> {
    let supporters = all
        .iter()
        .enumerate()
        .filter(|(_, one)| one.stance == Stance::Supports);
    let best = supporters.rev().max_by(|(_, a), (_, b)| {
        a.is_trusted
            .cmp(&b.is_trusted)
            .then(a.confidence.total_cmp(&b.confidence))
    });
    let counts = |(at, one): (usize, &Vote)| match one.stance {
        _ if one.confidence >= Verdict::SURE => true,
        Stance::Supports => {
            one.confidence >= LEAST_SUPPORT && best.is_some_and(|(best, _)| best == at)
        }
        Stance::Contradicts => false,
    };
    all.iter().enumerate().map(counts).collect()
}

/// Whether `quote` speaks of the same thing as `claim`, and could be its rival.
pub(crate) fn may_clash(claim: &str, quote: &str) -> bool {
    let (ours, theirs) = (Facts::of(claim), Facts::of(quote));
    let each_adds = |adds: fn(&Facts, &Facts) -> bool| adds(&ours, &theirs) && adds(&theirs, &ours);
    let (our_terms, their_terms) = (Terms::of(claim), Terms::of(quote));
    let shared = if scripts_differ(claim, quote) {
        LEAST_SHARED_WORDS
    } else {
        our_terms
            .share_in(&their_terms)
            .max(their_terms.share_in(&our_terms))
    };
    let differs = each_adds(Facts::adds_figure_to)
        || each_adds(Facts::adds_date_to)
        || ours.is_negated() != theirs.is_negated();
    (differs && shared >= LEAST_SHARED_WORDS) || shared >= NEARLY_THE_SAME_WORDS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counted(verdicts: &[(Stance, f32)]) -> Vec<bool> {
        let all = verdicts.iter().map(|&(stance, confidence)| Vote {
            stance,
            confidence,
            is_trusted: true,
        });
        which_count(&all.collect::<Vec<_>>())
    }

    #[test]
    fn unsure_support_never_makes_a_second_origin() {
        let support =
            |confidences: [f32; 3]| counted(&confidences.map(|sure| (Stance::Supports, sure)));
        assert_eq!(support([0.6, 0.7, 0.7]), [false, true, false]);
        assert_eq!(support([0.5, 0.4, 0.5]), [false; 3]);
        assert_eq!(support([0.9, 0.7, 0.8]), [true, false, true]);
    }

    #[test]
    fn only_a_sure_contradiction_counts() {
        assert_eq!(
            counted(&[(Stance::Contradicts, 0.7), (Stance::Contradicts, 0.9)]),
            [false, true]
        );
    }

    #[test]
    fn only_a_rival_statement_is_worth_a_second_opinion() {
        let claim = "The Otter Point bridge cost 40 million crowns.";
        assert!(may_clash(
            claim,
            "The final bill for the Otter Point bridge was 55 million crowns."
        ));
        assert!(!may_clash(
            claim,
            "The ferry to the islands lost money again."
        ));
    }
}
