//! Turns a reading into odds of support and of contradiction.

use super::reading::Reading;

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub(super) fn odds(reading: &Reading) -> [f32; 2] {
    let [entails, neutral, contradicts] = reading.wide;
    let lacks = f32::from(u8::from(reading.lacks_fact));
    [
        0.5 * (entails - neutral.max(contradicts)) + 0.1 * reading.relevance + 2.0 * reading.coverage - 1.0 - 2.0 * lacks,
        0.5 * (contradicts - neutral.max(entails)) + 0.25 * reading.relevance + 3.0 * reading.coverage - 4.0 - lacks,
    ]
}
