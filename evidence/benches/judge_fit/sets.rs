//! The labelled sets, and the measure of each.

use std::error::Error;
use std::path::Path;

use admiralty_core::{Stance, read_text};
use admiralty_evidence::fitting::{Reading, Weights, read};
use admiralty_evidence::{LocalModels, Passage};
use futures::future::try_join_all;
use serde::Deserialize;

/// Enough pairs at once to keep every core busy.
const BATCH: usize = 16;

#[derive(Deserialize)]
struct Row {
    claim: String,
    text: String,
    label: Label,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Label {
    Supports,
    Contradicts,
    Neutral,
    Unsupported,
}

pub(crate) struct Set {
    pub(crate) name: &'static str,
    /// False if its labels only tell support from the lack of it.
    pub(crate) marks_contradictions: bool,
    /// Each pair's true stance, and what the judge read in it.
    pub(crate) cases: Vec<(Option<Stance>, Reading)>,
}

impl Set {
    pub(crate) async fn read(
        models: &LocalModels,
        folder: &Path,
        name: &'static str,
    ) -> Result<Self, Box<dyn Error>> {
        let path = folder.join(format!("{name}.jsonl"));
        let lines =
            read_text(&path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        let rows: Vec<Row> = serde_json::Deserializer::from_str(&lines)
            .into_iter()
            .collect::<Result<_, _>>()?;
        let mut readings = Vec::new();
        for batch in rows.chunks(BATCH) {
            let reads = batch
                .iter()
                .map(async |row| read(models, &row.claim, &Passage::new(&row.text)).await);
            readings.extend(try_join_all(reads).await?);
        }
        let stances = rows.iter().map(|row| match row.label {
            Label::Supports => Some(Stance::Supports),
            Label::Contradicts => Some(Stance::Contradicts),
            Label::Neutral | Label::Unsupported => None,
        });
        let marks_contradictions =
            !name.starts_with("prose") && rows.iter().all(|row| row.label != Label::Unsupported);
        Ok(Self {
            name,
            marks_contradictions,
            cases: stances.zip(readings).collect(),
        })
    }

    /// Macro F1 or, for a set with two labels, balanced accuracy.
    pub(crate) fn score(&self, weights: &Weights) -> f64 {
        let counts = self.confusion(weights, 0.0);
        let truly = |class: usize| counts[class].iter().sum::<f64>();
        if !self.marks_contradictions {
            return (counts[0][0] / truly(0) + 1.0
                - (counts[1][0] + counts[2][0]) / (truly(1) + truly(2)))
                / 2.0;
        }
        (0..3)
            .map(|class| 2.0 * counts[class][class] / (truly(class) + called(&counts, class)))
            .sum::<f64>()
            / 3.0
    }

    pub(crate) fn precision(
        &self,
        weights: &Weights,
        stance: Stance,
        least_confidence: f32,
    ) -> Option<f64> {
        let (counts, class) = (
            self.confusion(weights, least_confidence),
            class(Some(stance)),
        );
        (self.marks_contradictions || stance == Stance::Supports)
            .then(|| counts[class][class] / called(&counts, class))
    }

    /// Counts by true class, then by the judge's.
    fn confusion(&self, weights: &Weights, least_confidence: f32) -> [[f64; 3]; 3] {
        let mut counts = [[0.0; 3]; 3];
        for (truth, reading) in &self.cases {
            let (stance, confidence) = match reading {
                Reading::Settled(verdict) => (verdict.stance(), verdict.confidence()),
                Reading::Open { signals, .. } => weights.decide(signals),
            };
            counts[class(*truth)][class(stance.filter(|_| confidence >= least_confidence))] += 1.0;
        }
        counts
    }
}

fn called(counts: &[[f64; 3]; 3], class: usize) -> f64 {
    counts.iter().map(|row| row[class]).sum()
}

fn class(stance: Option<Stance>) -> usize {
    match stance {
        Some(Stance::Supports) => 0,
        Some(Stance::Contradicts) => 1,
        None => 2,
    }
}
