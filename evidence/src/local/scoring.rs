//! Weighs the signals of a reading. `benches/judge_fit` fits the weights.

use admiralty_core::Stance;

use crate::Verdict;

/// How many features each side has, the constant included.
pub const FEATURES: usize = 7;

/// The most confidence in a contradiction that the larger model does not name as one.
const DOUBTED: f32 = 0.4;

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// What the models and the exact checks found in one passage.
#[derive(Debug, Clone, Copy)]
pub struct Signals {
    /// The judge model's logits: entailment, neutral, contradiction.
    pub(super) entailment: [f32; 3],
    /// The larger model's, if it was asked.
    pub(super) second_opinion: Option<[f32; 3]>,
    /// The share of the claim's terms that the closest sentence has.
    pub(super) key_coverage: f32,
    /// Whether that sentence is a heading or a bare field, or breaks off.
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

/// What a logistic model is fitted to tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    /// That the passage supports the claim.
    Support,
    /// That it contradicts it, on the first model's reading.
    Contradiction,
    /// The same, once the larger model has read it too.
    Reconsidered,
}

impl Finding {
    /// The stance that it stands for.
    pub fn stance(self) -> Stance {
        match self {
            Self::Support => Stance::Supports,
            Self::Contradiction | Self::Reconsidered => Stance::Contradicts,
        }
    }
}

impl Signals {
    pub(super) fn leans_to_contradiction(&self) -> bool {
        let [entails, neutral, contradicts] = self.entailment;
        !self.is_multilingual && !self.is_fragment && contradicts > entails.max(neutral)
    }

    /// The features that speak for or against a finding. None if it needs a second opinion, and there is none.
    pub fn features(&self, finding: Finding) -> Option<[f32; FEATURES]> {
        let [entails, neutral, contradicts] = self.entailment;
        // The reranker also scores plain words against technical ones low, so only a high score is telling.
        let relevance = self.relevance.max(0.0);
        Some(match finding {
            Finding::Support => [
                1.0,
                entails - neutral,
                entails - contradicts,
                relevance,
                self.lacks_number.into(),
                self.key_coverage,
                self.lacks_name.into(),
            ],
            Finding::Contradiction => [
                1.0,
                contradicts - neutral,
                contradicts - entails,
                (entails - contradicts).max(0.0),
                relevance,
                (self.is_general && self.differs_in_negation).into(),
                self.has_rival_amount.into(),
            ],
            Finding::Reconsidered => {
                let [second_entails, second_neutral, second_contradicts] = self.second_opinion?;
                [
                    1.0,
                    second_contradicts - second_neutral,
                    second_contradicts - second_entails,
                    contradicts - neutral,
                    relevance,
                    self.differs_in_negation.into(),
                    self.is_other_subject.into(),
                ]
            }
        })
    }

    /// The model's usual mistake is to confuse two things with like names. A general finding, or one
    /// amount set against another, leaves it less room for that.
    fn is_clear_cut(&self, stance: Stance) -> bool {
        self.is_general || (stance == Stance::Contradicts && self.has_rival_amount)
    }

    /// No odds outweigh these rules. They are stricter outside English, where the weights were not
    /// fitted and names may go unseen.
    fn allows(&self, finding: Finding) -> bool {
        let [entails, neutral, contradicts] = self.entailment;
        match finding {
            Finding::Support => {
                !self.lacks_number
                    && if self.is_multilingual {
                        entails > neutral.max(contradicts)
                    } else {
                        contradicts < entails.max(neutral)
                    }
            }
            Finding::Contradiction => {
                let is_unreliable = self.is_fragment || (self.is_multilingual && self.is_compound);
                !self.is_other_subject && !is_unreliable && contradicts > entails
            }
            Finding::Reconsidered => true,
        }
    }
}

/// A logistic model of one finding, and the log odds at which the judge takes it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Side {
    /// One for each of [`Signals::features`].
    pub weights: [f32; FEATURES],
    /// The usual bar.
    pub bar: f32,
    /// The bar for a clear-cut case.
    pub clear_cut_bar: f32,
}

/// Everything that is fitted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weights {
    /// For [`Finding::Support`].
    pub supports: Side,
    /// For [`Finding::Contradiction`].
    pub contradicts: Side,
    /// For [`Finding::Reconsidered`].
    pub reconsidered: Side,
}

impl Weights {
    /// What the judge uses.
    pub const FITTED: Self = Self {
        supports: Side {
            weights: [-1.49, 0.05, 0.26, 0.11, -0.6, 1.1, -0.5],
            bar: -0.3,
            clear_cut_bar: -0.5,
        },
        contradicts: Side {
            weights: [-1.98, 0.16, 0.12, -0.27, 0.12, 0.97, 1.19],
            bar: -0.7,
            clear_cut_bar: -0.7,
        },
        reconsidered: Side {
            weights: [-2.41, 0.12, 0.09, 0.17, 0.15, 1.26, -0.02],
            bar: -0.8,
            clear_cut_bar: -0.4,
        },
    };

    /// The stance that clears its bar by most, if any does, and the probability that this verdict is right.
    /// A second opinion settles what the first reading is not sure of.
    pub fn decide(&self, signals: &Signals) -> (Option<Stance>, f32) {
        match self.choose(signals, Finding::Contradiction) {
            (Some(stance), confidence) if confidence >= Verdict::SURE => (Some(stance), confidence),
            first => signals
                .second_opinion
                .map_or(first, |[entails, neutral, contradicts]| {
                    match self.choose(signals, Finding::Reconsidered) {
                        // The first model's leaning alone does not make it more likely than not.
                        (Some(Stance::Contradicts), confidence)
                            if contradicts < entails.max(neutral) =>
                        {
                            (Some(Stance::Contradicts), confidence.min(DOUBTED))
                        }
                        second => second,
                    }
                }),
        }
    }

    /// Between support, `against` and neither.
    fn choose(&self, signals: &Signals, against: Finding) -> (Option<Stance>, f32) {
        let [first, second] = [Finding::Support, against].map(|finding| {
            let side = match finding {
                Finding::Support => self.supports,
                Finding::Contradiction => self.contradicts,
                Finding::Reconsidered => self.reconsidered,
            };
            let features = signals.features(finding).unwrap_or_default();
            let odds: f32 = features
                .iter()
                .zip(side.weights)
                .map(|(feature, weight)| feature * weight)
                .sum();
            let bar = if signals.is_clear_cut(finding.stance()) {
                side.clear_cut_bar
            } else {
                side.bar
            };
            (finding, sigmoid(odds), odds - bar)
        });
        let (finding, probability, margin) = if first.2 >= second.2 { first } else { second };
        if margin > 0.0 && signals.allows(finding) {
            (Some(finding.stance()), probability)
        } else {
            (None, 1.0 - first.1 - second.1)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stance(entailment: [f32; 3], change: impl Fn(&mut Signals)) -> Option<Stance> {
        let mut signals = Signals {
            entailment,
            second_opinion: None,
            key_coverage: 0.5,
            is_fragment: false,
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
    }

    #[test]
    fn a_fragment_contradicts_nothing() {
        assert_eq!(
            stance([-3.0, -2.0, 5.0], |signals| signals.is_fragment = true),
            None
        );
    }

    #[test]
    fn a_second_opinion_settles_a_doubtful_contradiction() {
        let with = |second| {
            stance([-3.0, 0.5, 2.0], |signals| {
                signals.second_opinion = Some(second)
            })
        };
        assert_eq!(with([-4.0, -2.0, 5.0]), Some(Stance::Contradicts));
        assert_eq!(with([-3.0, 4.0, -1.0]), None);
    }
}
