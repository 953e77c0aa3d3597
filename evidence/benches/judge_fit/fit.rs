//! Logistic regression for the weights, then a search for the bars.

use admiralty_evidence::fitting::{FEATURES, Finding, Reading, Side, Weights};

use crate::sets::Set;

const RIDGE: f32 = 1.0;
const SWEEPS: usize = 300;
/// Bars are tried from -2 to 1 in these steps.
const STEP: f32 = 0.1;

type Bar = fn(&mut Weights) -> &mut f32;

/// Each bar is the highest that scores within so much of the best: a false contradiction costs more than a miss.
const BARS: [(Bar, f64); 6] = [
    (|weights| &mut weights.supports.bar, 0.0),
    (|weights| &mut weights.supports.clear_cut_bar, 0.0),
    (|weights| &mut weights.reconsidered.bar, 0.001),
    (|weights| &mut weights.reconsidered.clear_cut_bar, 0.001),
    (|weights| &mut weights.contradicts.bar, 0.001),
    (|weights| &mut weights.contradicts.clear_cut_bar, 0.001),
];

pub(crate) fn fit(sets: &[&Set]) -> Weights {
    let side = |finding| Side {
        weights: regress(sets, finding),
        bar: 0.0,
        clear_cut_bar: 0.0,
    };
    let mut weights = Weights {
        supports: side(Finding::Support),
        contradicts: side(Finding::Contradiction),
        reconsidered: side(Finding::Reconsidered),
    };
    for _ in 0..2 {
        for (bar, tolerance) in BARS {
            set_bar(sets, &mut weights, tolerance, bar);
        }
    }
    weights
}

/// Takes a Newton step on one weight at a time.
fn regress(sets: &[&Set], finding: Finding) -> [f32; FEATURES] {
    let cases = sets
        .iter()
        .filter(|set| set.marks_contradictions || finding == Finding::Support)
        .flat_map(|set| &set.cases);
    let examples: Vec<_> = cases
        .filter_map(|(truth, reading)| match reading {
            Reading::Open { signals, .. } => Some((
                signals.features(finding)?,
                f32::from(*truth == Some(finding.stance())),
            )),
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
fn set_bar(sets: &[&Set], weights: &mut Weights, tolerance: f64, bar: Bar) {
    let bars: Vec<_> = (-21_i8..=11).map(|step| f32::from(step) * STEP).collect();
    let mut score = |value: f32| {
        *bar(weights) = value;
        sets.iter().map(|set| set.score(weights)).sum::<f64>() / sets.len() as f64
    };
    let scores: Vec<_> = bars.iter().map(|&value| score(value)).collect();
    let smoothed: Vec<_> = scores
        .windows(3)
        .map(|near| near.iter().sum::<f64>() / 3.0)
        .collect();
    let best = smoothed.iter().copied().fold(0.0, f64::max);
    let chosen = smoothed
        .iter()
        .rposition(|&score| score >= best - tolerance);
    *bar(weights) = chosen.map_or(0.0, |index| bars[index + 1]);
}
