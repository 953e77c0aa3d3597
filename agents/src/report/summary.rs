//! Chooses the claims of the executive summary.

use admiralty_core::{Credibility, Kind, Report};

use crate::plan::rules::answering;

const SUMMARY_CLAIMS: usize = 5;
/// What confirmation adds to a claim's merit.
const CONFIRMED_MERIT: f32 = 1.0;
/// A claim within this much merit of the best could be the answer too.
const RIVAL_MERIT_GAP: f32 = 3.0;

/// The sub-questions that ask the question take turns, each giving its best sound claim.
/// `merits` has one for each claim.
pub(super) fn summarise(report: &mut Report, merits: &[f32]) {
    let merit = |at: usize| {
        merits[at]
            + CONFIRMED_MERIT * f32::from(report.claims[at].credibility == Credibility::Confirmed)
    };
    let mut turns = Vec::new();
    let mut best_answers = Vec::new();
    // The last hop of a question is the one that answers it.
    let mut parts: Vec<_> = answering(&report.plan).collect();
    parts.sort_by_key(|part| {
        report.false_premises.is_empty()
            && (part.kind != Kind::Factual || part.depends_on.is_empty())
    });
    let is_critical = report.plan.options.is_critical();
    for (place, part) in parts.into_iter().enumerate() {
        let mut own: Vec<_> = (0..merits.len())
            .filter(|&at| report.claims[at].sub_question == part.id)
            .collect();
        own.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        // A Tier 3 source's wording of the answer gives way to a sound or disputed one as good.
        let Some(&first) = own.first() else { continue };
        let is_near = |at: usize| merit(at) >= merit(first) - RIVAL_MERIT_GAP;
        let is_weighty = |at: usize| report.claims[at].credibility != Credibility::Unverified;
        let rivals = own.iter().copied().take_while(|&at| is_near(at));
        let best = rivals.clone().find(|&at| is_weighty(at)).unwrap_or(first);
        best_answers.push(report.claims[best].id);
        // Beside an unsettled answer, a side remark would pass for the answer.
        let is_sound = |at: usize| !report.claims[at].credibility.needs_verification();
        let own = if is_sound(best) {
            own
        } else {
            rivals.collect()
        };
        let sound = own.into_iter().filter(|&at| {
            is_sound(at)
                && (!is_critical || report.claims[at].credibility == Credibility::Confirmed)
        });
        turns.extend(sound.enumerate().map(|(turn, at)| (turn, place, at)));
    }
    turns.sort_unstable();
    report.best_answers = best_answers;
    for (rank, (.., at)) in (1..).zip(turns.into_iter().take(SUMMARY_CLAIMS)) {
        report.claims[at].summary_rank = Some(rank);
    }
}
