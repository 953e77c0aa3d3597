//! Logistic regression for the weights, then a search for the bars.

use admiralty_core::Stance;
use admiralty_evidence::fitting::{FEATURES, Reading, Side, Weights};

use crate::sets::Set;

const RIDGE: f32 = 1.0;
const SWEEPS: usize = 300;
/// Bars are tried from -2 to 1 in these steps.
const STEP: f32 = 0.1;

/// Which bar to take.
#[derive(Clone, Copy)]
enum Prefer {
    /// The highest that scores within this of the best: a false contradiction costs more than a miss.
    Highest(f64),
    /// The lowest that does: the model is surer of research abstracts than of findings in plain words.
    Lowest(f64),
}

pub(crate) fn fit(sets: &[&Set]) -> Weights {
    let side = |stance| Side {
        weights: regress(sets, stance),
        bar: 0.0,
        low_bar: 0.0,
    };
    let mut weights = Weights {
        supports: side(Stance::Supports),
        contradicts: side(Stance::Contradicts),
    };
    for _ in 0..2 {
        set_bar(sets, &mut weights, Prefer::Highest(0.0), |weights| {
            &mut weights.supports.bar
        });
        set_bar(sets, &mut weights, Prefer::Highest(0.004), |weights| {
            &mut weights.contradicts.bar
        });
        set_bar(sets, &mut weights, Prefer::Lowest(0.002), |weights| {
            &mut weights.supports.low_bar
        });
        set_bar(sets, &mut weights, Prefer::Lowest(0.002), |weights| {
            &mut weights.contradicts.low_bar
        });
    }
    weights
}

/// Takes a Newton step on one weight at a time.
fn regress(sets: &[&Set], stance: Stance) -> [f32; FEATURES] {
    let cases = sets
        .iter()
        .filter(|set| set.marks_contradictions || stance == Stance::Supports)
        .flat_map(|set| &set.cases);
    let examples: Vec<_> = cases
        .filter_map(|(truth, reading)| match reading {
            Reading::Open { signals, .. } => {
                Some((signals.features(stance), f32::from(*truth == Some(stance))))
            }
            Reading::Settled(_) => None,
        })
        .collect();
    let mut weights = [0.0; FEATURES];
    for index in (0..FEATURES).cycle().take(SWEEPS * FEATURES) {
        let (mut slope, mut curvature) = (RIDGE * weights[index], RIDGE);
        for (features, truth) in &examples {
            let odds: f32 = features
                .iter()
                .zip(weights)
                .map(|(feature, weight)| feature * weight)
                .sum();
            let probability = 1.0 / (1.0 + (-odds).exp());
            slope += (probability - truth) * features[index];
            curvature += probability * (1.0 - probability) * features[index].powi(2);
        }
        weights[index] -= slope / curvature;
    }
    weights.map(|weight| (weight * 100.0).round() / 100.0)
}

/// Each bar is scored together with its neighbours, so that no lucky case decides.
fn set_bar(
    sets: &[&Set],
    weights: &mut Weights,
    prefer: Prefer,
    bar: fn(&mut Weights) -> &mut f32,
) {
    let bars: Vec<_> = (-21_i8..=11).map(|step| f32::from(step) * STEP).collect();
    let pairs: usize = sets.iter().map(|set| set.cases.len()).sum();
    let mut score = |value: f32| {
        *bar(weights) = value;
        sets.iter()
            .map(|set| set.score(weights) * set.cases.len() as f64)
            .sum::<f64>()
            / pairs as f64
    };
    let scores: Vec<_> = bars.iter().map(|&value| score(value)).collect();
    let smoothed: Vec<_> = scores
        .windows(3)
        .map(|near| near.iter().sum::<f64>() / 3.0)
        .collect();
    let best = smoothed.iter().copied().fold(0.0, f64::max);
    let chosen = match prefer {
        Prefer::Highest(tolerance) => smoothed
            .iter()
            .rposition(|&score| score >= best - tolerance),
        Prefer::Lowest(tolerance) => smoothed.iter().position(|&score| score >= best - tolerance),
    };
    *bar(weights) = chosen.map_or(0.0, |index| bars[index + 1]);
}
