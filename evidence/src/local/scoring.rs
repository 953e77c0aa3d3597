//! Weighs the signals of a reading. `benches/judge_fit` fits the weights.

use admiralty_core::Stance;

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// What the models and the exact checks found in one passage.
#[derive(Debug, Clone, Copy)]
pub struct Signals {
    pub(super) entailment: [f32; 3],
    pub(super) relevance: f32,
    pub(super) coverage: f32,
    pub(super) lacks_number: bool,
    pub(super) lacks_name: bool,
    pub(super) is_other_subject: bool,
}

pub(super) struct Weights;

impl Weights {
    pub(super) const FITTED: Self = Self;

    pub(super) fn decide(&self, s: &Signals) -> (Option<Stance>, f32) {
        let [e, n, c] = s.entailment;
        let support = 0.13 * (e - n) + 0.22 * (e - c) + 0.11 * s.relevance + 1.57 * s.coverage - f32::from(u8::from(s.lacks_name)) - 1.4;
        let against = 0.08 * (c - n) + 0.25 * (c - e) + 0.18 * s.relevance + 0.51 * s.coverage - 2.4;
        if support > 0.0 && support > against && !s.lacks_number {
            (Some(Stance::Supports), sigmoid(support))
        } else if against > 0.0 && !s.is_other_subject {
            (Some(Stance::Contradicts), sigmoid(against))
        } else {
            (None, 1.0 - sigmoid(support.max(against)))
        }
    }
}
