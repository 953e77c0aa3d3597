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
    /// The reranker's logit.
    pub(super) relevance: f32,
    pub(super) lacks_number: bool,
    pub(super) lacks_name: bool,
    pub(super) differs_in_negation: bool,
    pub(super) is_other_subject: bool,
    pub(super) is_finding: bool,
}

impl Signals {
    /// The features that speak for or against a stance. Each can move its odds one way only.
    pub fn features(&self, stance: Stance) -> [f32; FEATURES] {
        let [entails, neutral, contradicts] = self.entailment;
        // The reranker also scores plain words against technical ones low, so only a high score is telling.
        let relevance = self.relevance.max(0.0);
        match stance {
            Stance::Supports => [1.0, entails - neutral, entails - contradicts, relevance, self.lacks_number.into(), self.lacks_name.into()],
            Stance::Contradicts => {
                let denies_finding = self.is_finding && self.differs_in_negation;
                [1.0, contradicts - neutral, contradicts - entails, (entails - contradicts).max(0.0), relevance, denies_finding.into()]
            }
        }
    }

    /// Whether the claim is a general finding, as that a drug works, and not a particular fact.
    pub fn is_finding(&self) -> bool {
        self.is_finding
    }

    /// No odds outweigh these rules.
    fn allows(&self, stance: Stance) -> bool {
        match stance {
            Stance::Supports => !self.lacks_number,
            Stance::Contradicts => !self.is_other_subject,
        }
    }
}

/// A logistic model of one stance, and the log odds at which the judge takes it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Side {
    /// One for each of [`Signals::features`].
    pub weights: [f32; FEATURES],
    /// The bar for a particular fact.
    pub fact_bar: f32,
    /// The bar for a general finding. It is lower, as the model has no names or figures to confuse there.
    pub finding_bar: f32,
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
        supports: Side { weights: [-1.72, 0.12, 0.23, 0.26, -1.09, -1.14], fact_bar: -0.2, finding_bar: -0.8 },
        contradicts: Side { weights: [-2.7, 0.19, 0.06, -0.35, 0.24, 0.9], fact_bar: -0.1, finding_bar: -1.2 },
    };

    /// The stance that clears its bar by most, if any does, and the probability that this verdict is right.
    pub fn decide(&self, signals: &Signals) -> (Option<Stance>, f32) {
        let sides = [(Stance::Supports, self.supports), (Stance::Contradicts, self.contradicts)].map(|(stance, side)| {
            let odds: f32 = signals.features(stance).iter().zip(side.weights).map(|(feature, weight)| feature * weight).sum();
            (stance, sigmoid(odds), odds - if signals.is_finding { side.finding_bar } else { side.fact_bar })
        });
        let [ours, other] = if sides[0].2 >= sides[1].2 { sides } else { [sides[1], sides[0]] };
        match ours {
            (stance, probability, margin) if margin > 0.0 && signals.allows(stance) => (Some(stance), probability),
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
            relevance: 8.0,
            lacks_number: false,
            lacks_name: false,
            differs_in_negation: false,
            is_other_subject: false,
            is_finding: false,
        };
        change(&mut signals);
        Weights::FITTED.decide(&signals).0
    }

    #[test]
    fn rules_overrule_a_sure_model() {
        let (entails, contradicts) = ([5.0, -2.0, -3.0], [-3.0, -2.0, 5.0]);
        assert_eq!(stance(entails, |_| ()), Some(Stance::Supports));
        assert_eq!(stance(entails, |signals| signals.lacks_number = true), None);
        assert_eq!(stance(contradicts, |_| ()), Some(Stance::Contradicts));
        assert_eq!(stance(contradicts, |signals| signals.is_other_subject = true), None);
        assert_eq!(stance(contradicts, |signals| signals.relevance = -1.0), None);
    }
}
