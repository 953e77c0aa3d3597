//! Weighs the signals of a reading. `benches/judge_fit` fits the weights.

use admiralty_core::Stance;

/// How many features each side has, the constant included.
pub const FEATURES: usize = 6;

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// What the models and the exact checks found in one passage.
#[derive(Debug, Clone, Copy)]
pub struct Signals {
    /// The judge model's logits: entailment, neutral, contradiction.
    pub(super) entailment: [f32; 3],
    pub(super) key_entailment: [f32; 3],
    pub(super) second_opinion: Option<[f32; 3]>,
    pub(super) window_coverage: f32,
    pub(super) page_coverage: f32,
    pub(super) key_coverage: f32,
    pub(super) terms: f32,
    pub(super) window_lacks_name: bool,
    pub(super) is_fragment: bool,
    pub(super) is_multilingual: bool,
    /// The reranker's logit.
    pub(super) relevance: f32,
    pub(super) lacks_number: bool,
    pub(super) lacks_name: bool,
    pub(super) differs_in_negation: bool,
    pub(super) has_rival_amount: bool,
    pub(super) is_other_subject: bool,
    pub(super) is_compound: bool,
    pub(super) is_general: bool,
}

impl Signals {
    pub(super) fn leans_to_contradiction(&self) -> bool {
        let lean = |[entails, neutral, contradicts]: [f32; 3]| contradicts - entails.max(neutral);
        !self.is_multilingual && lean(self.entailment).max(lean(self.key_entailment)) > -1.5
    }

    /// The features that speak for or against a stance. Each can move its odds one way only.
    pub fn features(&self, stance: Stance) -> [f32; FEATURES] {
        let [entails, neutral, contradicts] = self.entailment;
        // The reranker also scores plain words against technical ones low, so only a high score is telling.
        let relevance = self.relevance.max(0.0);
        match stance {
            Stance::Supports => [
                1.0,
                entails - neutral,
                entails - contradicts,
                relevance,
                self.lacks_number.into(),
                self.lacks_name.into(),
            ],
            Stance::Contradicts => {
                let denies_finding = self.is_general && self.differs_in_negation;
                [
                    1.0,
                    contradicts - neutral,
                    contradicts - entails,
                    (entails - contradicts).max(0.0),
                    relevance,
                    denies_finding.into(),
                ]
            }
        }
    }

    /// The model's usual mistake is to confuse two things with like names. A general finding, or one
    /// amount set against another, leaves it less room for that.
    fn is_clear_cut(&self, stance: Stance) -> bool {
        self.is_general || (stance == Stance::Contradicts && self.has_rival_amount)
    }

    /// No odds outweigh these rules. They are stricter outside English, where the weights were not
    /// fitted and names may go unseen.
    fn allows(&self, stance: Stance) -> bool {
        let [entails, neutral, contradicts] = self.entailment;
        match stance {
            Stance::Supports => {
                !self.lacks_number
                    && if self.is_multilingual {
                        entails > neutral.max(contradicts)
                    } else {
                        contradicts < entails.max(neutral)
                    }
            }
            Stance::Contradicts => {
                !self.is_other_subject
                    && contradicts > entails
                    && !(self.is_multilingual && self.is_compound)
            }
        }
    }
}

/// A logistic model of one stance, and the log odds at which the judge takes it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Side {
    /// One for each of [`Signals::features`].
    pub weights: [f32; FEATURES],
    /// The usual bar.
    pub bar: f32,
    /// The bar for a clear-cut case.
    pub low_bar: f32,
}

/// Everything that is fitted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weights {
    /// For [`Stance::Supports`].
    pub supports: Side,
    /// For [`Stance::Contradicts`].
    pub contradicts: Side,
}

impl Weights {
    /// What the judge uses.
    pub const FITTED: Self = Self {
        supports: Side {
            weights: [-1.69, 0.12, 0.23, 0.25, -1.03, -1.12],
            bar: -0.3,
            low_bar: -0.9,
        },
        contradicts: Side {
            weights: [-2.68, 0.18, 0.06, -0.37, 0.24, 1.15],
            bar: -0.2,
            low_bar: -1.8,
        },
    };

    /// The stance that clears its bar by most, if any does, and the probability that this verdict is right.
    pub fn decide(&self, signals: &Signals) -> (Option<Stance>, f32) {
        let sides = [
            (Stance::Supports, self.supports),
            (Stance::Contradicts, self.contradicts),
        ]
        .map(|(stance, side)| {
            let odds: f32 = signals
                .features(stance)
                .iter()
                .zip(side.weights)
                .map(|(feature, weight)| feature * weight)
                .sum();
            (
                stance,
                sigmoid(odds),
                odds - if signals.is_clear_cut(stance) {
                    side.low_bar
                } else {
                    side.bar
                },
            )
        });
        let [ours, other] = if sides[0].2 >= sides[1].2 {
            sides
        } else {
            [sides[1], sides[0]]
        };
        match ours {
            (stance, probability, margin) if margin > 0.0 && signals.allows(stance) => {
                (Some(stance), probability)
            }
            (_, probability, _) => (None, 1.0 - probability - other.1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stance(entailment: [f32; 3], change: impl Fn(&mut Signals)) -> Option<Stance> {
        let mut signals = Signals {
            entailment,
            is_multilingual: false,
            relevance: 8.0,
            lacks_number: false,
            lacks_name: false,
            differs_in_negation: false,
            has_rival_amount: false,
            is_other_subject: false,
            is_compound: false,
            is_general: false,
        };
        change(&mut signals);
        Weights::FITTED.decide(&signals).0
    }

    #[test]
    fn rules_overrule_a_sure_model() {
        let (entails, contradicts) = ([5.0, -2.0, -3.0], [-3.0, -2.0, 5.0]);
        assert_eq!(stance(entails, |_| ()), Some(Stance::Supports));
        assert_eq!(stance(entails, |signals| signals.lacks_number = true), None);
        assert_eq!(stance([1.0, 2.0, -3.0], |_| ()), Some(Stance::Supports));
        assert_eq!(
            stance([1.0, 2.0, -3.0], |signals| signals.is_multilingual = true),
            None
        );
        assert_eq!(stance(contradicts, |_| ()), Some(Stance::Contradicts));
        assert_eq!(
            stance(contradicts, |signals| signals.is_other_subject = true),
            None
        );
        assert_eq!(
            stance(contradicts, |signals| signals.relevance = -1.0),
            None
        );
    }
}
