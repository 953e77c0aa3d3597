//! The Contradictions section: each disagreement once, with both sides quoted.

use admiralty_core::{Claim, Quote, Stance};

use super::citations::references;
use super::words::fill;
use super::{Page, nested};
use crate::mark::Mark;
use crate::text::{flatten, joined};

/// A claim and the quotes on each side of it.
struct Dispute<'a> {
    claim: &'a Claim,
    /// The quotes to show for it, and those against.
    sides: [Vec<&'a Quote>; 2],
}

/// The best quote of each source that is counted on one side.
fn quotes(claim: &Claim, stance: Stance) -> Vec<&Quote> {
    let counted = if stance == Stance::Supports {
        &claim.supporting
    } else {
        &claim.contradicting
    };
    let mut best: Vec<&Quote> = Vec::new();
    for quote in claim
        .quotes
        .iter()
        .filter(|quote| quote.stance == stance && counted.contains(&quote.source))
    {
        if best.iter().all(|known| known.source != quote.source) {
            best.push(quote);
        }
    }
    best
}

fn holds(side: &[&Quote], quote: &Quote) -> bool {
    side.iter()
        .any(|known| known.source == quote.source && known.text.contains(&quote.text))
}

/// Whether two sides have a passage in common, though each may have cut it differently.
fn share(ours: &[&Quote], theirs: &[&Quote]) -> bool {
    let overlap = |a: &Quote, b: &Quote| {
        a.source == b.source && a.chars.start < b.chars.end && b.chars.start < a.chars.end
    };
    ours.iter().any(|a| theirs.iter().any(|b| overlap(a, b)))
}

impl<'a> Dispute<'a> {
    fn new(claim: &'a Claim) -> Self {
        let mut support = quotes(claim, Stance::Supports);
        support.truncate(1);
        Self {
            claim,
            sides: [support, quotes(claim, Stance::Contradicts)],
        }
    }

    /// Takes in a claim that sets the same two quotes against each other, whichever side it is on.
    fn absorb(&mut self, other: &'a Claim) -> bool {
        let (support, against) = (
            quotes(other, Stance::Supports),
            quotes(other, Stance::Contradicts),
        );
        let own_support = quotes(self.claim, Stance::Supports);
        let [shown_for, shown_against] = &mut self.sides;
        let side = if share(shown_against, &support) && share(&own_support, &against) {
            shown_for
        } else if share(shown_for, &support) && share(shown_against, &against) {
            shown_against
        } else {
            return false;
        };
        let new: Vec<_> = against
            .into_iter()
            .filter(|quote| !holds(side, quote))
            .collect();
        side.extend(new);
        true
    }
}

impl Page<'_> {
    pub(super) fn contradictions(&self) -> Vec<String> {
        let mut disputed: Vec<_> = self
            .report
            .claims
            .iter()
            .filter(|claim| !claim.contradicting.is_empty())
            .collect();
        // The main answer leads its dispute; otherwise the better supported side does.
        disputed.sort_by_key(|claim| {
            (
                !self.report.best_answers.contains(&claim.id),
                claim.credibility.number(),
            )
        });
        let mut disputes: Vec<Dispute<'_>> = Vec::new();
        for claim in disputed {
            if !disputes.iter_mut().any(|dispute| dispute.absorb(claim)) {
                disputes.push(Dispute::new(claim));
            }
        }
        let entries = (1..).zip(&disputes).map(|(number, dispute)| {
            let marker = format!("{number}. ");
            format!(
                "{marker}{}{}",
                self.claim_line(dispute.claim),
                nested(marker.len(), self.sides(dispute))
            )
        });
        vec![joined(entries, "\n")]
    }

    /// The best quote for `claim`, and each against it.
    pub(super) fn who_says_what(&self, claim: &Claim) -> Vec<String> {
        let [support, against] = Dispute::new(claim).sides;
        // A claim that stands in the summary needs no quote for it there.
        let support = support.into_iter().filter(|_| claim.summary_rank.is_none());
        support
            .chain(against)
            .map(|quote| self.quote_line(quote.source, &quote.text, Mark::Quote))
            .collect()
    }

    fn sides(
        &self,
        Dispute {
            claim,
            sides: [support, against],
        }: &Dispute<'_>,
    ) -> Vec<String> {
        let words = self.words;
        let quoted = |side, quote: &Quote| {
            fill(
                side,
                &[&self.quote_line(quote.source, &quote.text, Mark::Quote)],
            )
        };
        let support = support.iter().map(|quote| {
            if flatten(&quote.text) == flatten(&claim.text) {
                fill(
                    words.for_verbatim,
                    &[&(self.speaker(quote.source) + &references([&quote.source]))],
                )
            } else {
                quoted(words.for_it, quote)
            }
        });
        support
            .chain(against.iter().map(|quote| quoted(words.against_it, quote)))
            .collect()
    }
}
