//! What the benchmark and the tests of the real models share.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use admiralty_inference::{Hub, Model};
use serde::de::DeserializeOwned;

pub(crate) const REFERENCE_LOGITS: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../shared/data/reference-logits.jsonl"
);

pub(crate) fn fetch(model: Model) -> Result<PathBuf, Box<dyn Error>> {
    let default = env::home_dir().map(|home| home.join(".cache/huggingface"));
    let home = env::var_os("HF_HOME")
        .map(PathBuf::from)
        .or(default)
        .ok_or("set HF_HOME")?;
    Ok(tokio::runtime::Runtime::new()?.block_on(Hub::new(home).fetch(model))?)
}

pub(crate) fn read_lines<T: DeserializeOwned>(path: &str) -> Result<Vec<T>, Box<dyn Error>> {
    let text = fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    let lines = serde_json::Deserializer::from_str(&text).into_iter();
    Ok(lines.collect::<Result<_, _>>()?)
}

/// How close two runs' logits are. A pair's error is its largest difference in one logit.
#[derive(Debug)]
pub(crate) struct Agreement {
    pub same_label: f32,
    pub mean_error: f32,
    pub worst_error: f32,
}

impl Agreement {
    pub(crate) fn between(ours: &[Vec<f32>], theirs: &[Vec<f32>]) -> Self {
        let label =
            |logits: &[f32]| (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b]));
        let pairs = ours.iter().zip(theirs);
        let errors = pairs.clone().map(|(a, b)| {
            a.iter()
                .zip(b)
                .map(|(a, b)| (a - b).abs())
                .fold(0.0, f32::max)
        });
        let count = theirs.len() as f32;
        Self {
            same_label: pairs.filter(|(a, b)| label(a) == label(b)).count() as f32 / count,
            mean_error: errors.clone().sum::<f32>() / count,
            worst_error: errors.fold(0.0, f32::max),
        }
    }
}
