//! Chooses the claims of the executive summary.

use admiralty_core::{Credibility, Kind, Report, SubQuestion, SubQuestionId};

use crate::data::draft::{Bearing, Draft};
use crate::language::parts::{all_sides, compares};
use crate::language::repeats::repeats;
use crate::plan::rules::answering;

pub(super) const SUMMARY_CLAIMS: usize = 5;
/// What confirmation adds to a claim's merit.
const CONFIRMED_MERIT: f32 = 1.0;
/// A claim within this much merit of the best could be the answer too.
const RIVAL_MERIT_GAP: f32 = 3.0;

/// The sub-questions that ask the question take turns, each giving its best sound claim.
/// `weighed` has each claim's merit, and whether a reader has settled its place.
pub(super) fn summarise(report: &mut Report, weighed: &[(f32, bool)]) {
    let (merits, keeps_order): (Vec<_>, Vec<_>) = weighed.iter().copied().unzip();
    let merit = |at: usize| {
        merits[at]
            + CONFIRMED_MERIT
                * f32::from(
                    !keeps_order[at] && report.claims[at].credibility == Credibility::Confirmed,
                )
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
            .filter(|&at| {
                report.claims[at].sub_question == part.id && !report.is_aside(&report.claims[at])
            })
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

/// The parts of the question that no claim answers.
pub(super) fn unanswered(report: &Report, drafts: &[Draft]) -> Vec<SubQuestionId> {
    let plan = &report.plan;
    let answers = || report.claims.iter().filter(|claim| !report.is_aside(claim));
    let has_answer = |words: &str| {
        // A part that was asked again has a twin, and one sentence may answer two parts.
        let is_its = |id| plan.sub_question(id).is_some_and(|part| part.text == words);
        let best = drafts
            .iter()
            .find(|draft| is_its(draft.sub_question) && draft.bearing != Bearing::Related);
        answers().any(|claim| {
            is_its(claim.sub_question) || best.is_some_and(|best| repeats(&best.text, &claim.text))
        })
    };
    let sides = all_sides(&plan.question);
    let is_open = |part: &&SubQuestion| {
        let is_first = plan
            .sub_questions
            .iter()
            .find(|it| it.text == part.text)
            .is_some_and(|first| first.id == part.id);
        is_first
            && !has_answer(&part.text)
            && !(compares(&part.text) && sides.iter().any(|side| has_answer(&side.question)))
    };
    answering(plan)
        .filter(is_open)
        .map(|part| part.id)
        .collect()
}
