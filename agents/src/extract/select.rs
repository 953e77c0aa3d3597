//! Chooses which drafts become claims, so that none is said twice.

use admiralty_core::{Kind, Plan, SubQuestion, Tier};

use crate::data::draft::{Bearing, Draft};
use crate::depth::Depth;
use crate::language::repeats::repeats;
use crate::plan::rules::answering;

/// The question counts as answered only if some draft is at least this relevant.
pub(crate) const ANSWER_RELEVANCE: f32 = 0.3;
/// The same for a draft that names the subject and has no word of what is asked about it.
const ANSWER_IN_OTHER_WORDS: f32 = 0.9;
/// Once it is, a draft needs this much.
pub(crate) const LEAST_RELEVANCE: f32 = 0.1;
/// A draft with this much less merit than the best for its sub-question would only pad the
/// report. One that is not to the point is allowed half as much.
const WIDEST_MERIT_GAP: f32 = 10.0;
/// The best draft may be on a namesake, so one this relevant and to the point is kept however far behind.
pub(crate) const SURELY_RELEVANT: f32 = 0.8;
/// A further answer may have this much less merit than the best.
const RIVAL_MERIT_GAP: f32 = 7.0;

/// Whether `draft` could stand first for its sub-question.
fn is_telling(draft: &Draft) -> bool {
    draft.relevance
        >= if draft.is_to_the_point {
            ANSWER_RELEVANCE
        } else {
            ANSWER_IN_OTHER_WORDS
        }
}

/// Chooses the drafts to check, beside those `kept` from earlier rounds: the answers, and then a
/// few related facts. Drafts from Tier 4 sources are never chosen.
pub(crate) fn select(plan: &Plan, drafts: &[Draft], kept: &[Draft]) -> Vec<Draft> {
    let citable = drafts
        .iter()
        .filter(|draft| draft.source.tier != Tier::Four);
    let (related, answers): (Vec<_>, Vec<_>) =
        citable.partition(|draft| draft.bearing == Bearing::Related);
    let (kept_related, kept_answers): (Vec<_>, Vec<_>) = kept
        .iter()
        .cloned()
        .partition(|draft| draft.bearing == Bearing::Related);
    let mut chosen = select_answers(plan, &answers, &kept_answers);

    let is_asked = |draft: &Draft| answering(plan).any(|part| part.id == draft.sub_question);
    // Background to a question that no source touches would mislead.
    let is_touched = !(chosen.is_empty() && kept.is_empty())
        || related
            .iter()
            .any(|draft| is_asked(draft) && is_telling(draft));
    let mut related = Vec::from_iter(
        related
            .into_iter()
            .filter(|draft| is_touched && is_telling(draft)),
    );
    related.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let most = chosen.len()
        + Depth::of(plan.options.length)
            .extract
            .related
            .saturating_sub(kept_related.len());
    for draft in related {
        let is_said =
            |other: &Draft| repeats(&draft.text, &other.text) || other.quote.contains(&draft.quote);
        if chosen.len() < most && !chosen.iter().chain(kept).any(is_said) {
            chosen.push(draft.clone());
        }
    }
    chosen
}

fn select_answers(plan: &Plan, citable: &[&Draft], kept: &[Draft]) -> Vec<Draft> {
    let is_answered = |part: &SubQuestion| {
        let mut all = citable.iter().copied().chain(kept);
        all.any(|draft| draft.sub_question == part.id && is_telling(draft))
    };
    if !answering(plan).any(is_answered) {
        return Vec::new();
    }
    let mut chosen = kept.to_vec();
    let mut parts: Vec<_> = plan
        .sub_questions
        .iter()
        .filter(|part| is_answered(part))
        .collect();
    parts.sort_by_key(|part| part.kind != Kind::Factual);
    let mut queues: Vec<_> = parts
        .iter()
        .map(|part| queue(plan, part, citable, kept))
        .collect();
    // Factual sub-questions take turns, so that the first does not take what answers the second.
    let factual = parts
        .iter()
        .filter(|part| part.kind == Kind::Factual)
        .count();
    let (first, rest) = queues.split_at_mut(factual);
    for group in [first, rest] {
        while group
            .iter_mut()
            .fold(false, |any, queue| queue.give(&mut chosen) | any)
        {}
    }
    chosen.split_off(kept.len())
}

/// A sub-question's drafts, the best last, and how many more it may give.
struct Queue<'a> {
    waiting: Vec<&'a Draft>,
    room: usize,
}

fn queue<'a>(plan: &Plan, part: &SubQuestion, drafts: &[&'a Draft], kept: &[Draft]) -> Queue<'a> {
    let mut waiting: Vec<_> = drafts
        .iter()
        .copied()
        .filter(|draft| draft.sub_question == part.id)
        .collect();
    let earlier: Vec<_> = kept
        .iter()
        .filter(|draft| draft.sub_question == part.id)
        .collect();
    let best = waiting
        .iter()
        .chain(&earlier)
        .map(|draft| draft.merit)
        .fold(f32::MIN, f32::max);
    let is_read = waiting.iter().any(|draft| draft.bearing != Bearing::Unread);
    let depth = Depth::of(plan.options.length).extract;
    waiting.retain(|draft| {
        if draft.bearing != Bearing::Unread {
            return draft.merit >= best - RIVAL_MERIT_GAP;
        }
        let gap = if draft.is_to_the_point {
            WIDEST_MERIT_GAP
        } else {
            WIDEST_MERIT_GAP / 2.0
        };
        let could_answer = part.kind == Kind::Factual
            && draft.is_to_the_point
            && draft.relevance >= SURELY_RELEVANT;
        could_answer || (draft.relevance >= LEAST_RELEVANCE && draft.merit >= best - gap)
    });
    waiting.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    waiting.reverse();
    Queue {
        waiting,
        room: match is_read {
            true => depth.survey_findings.saturating_sub(earlier.len()),
            false => depth.claims(part).saturating_sub(earlier.len()).max(1),
        },
    }
}

impl Queue<'_> {
    fn give(&mut self, chosen: &mut Vec<Draft>) -> bool {
        while let Some(draft) = self.waiting.pop().filter(|_| self.room > 0) {
            if !chosen.iter().any(|other| repeats(&draft.text, &other.text)) {
                chosen.push(draft.clone());
                self.room -= 1;
                return true;
            }
        }
        false
    }
}

/// What Tier 4 sources say to the question, one statement from each.
pub(crate) fn signals<'a>(plan: &Plan, drafts: &'a [Draft]) -> Vec<&'a Draft> {
    let mut heard: Vec<_> = drafts
        .iter()
        .filter(|draft| draft.source.tier == Tier::Four && draft.relevance >= ANSWER_RELEVANCE)
        .collect();
    let is_aside = |draft: &Draft| !answering(plan).any(|part| part.id == draft.sub_question);
    heard.sort_by(|a, b| {
        is_aside(a)
            .cmp(&is_aside(b))
            .then(b.merit.total_cmp(&a.merit))
    });
    let mut chosen: Vec<&Draft> = Vec::new();
    for draft in heard {
        if chosen
            .iter()
            .all(|other| other.source.url != draft.source.url && !repeats(&draft.text, &other.text))
        {
            chosen.push(draft);
        }
    }
    chosen.truncate(Depth::of(plan.options.length).report.signals);
    chosen
}
