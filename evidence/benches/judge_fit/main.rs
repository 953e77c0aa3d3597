//! Fits the judge's weights, and prints them with their accuracy on sets seen and unseen.
//!
//! `cargo bench -p admiralty-evidence --features local-models --bench judge_fit -- DATA [LOGITS]`
//!
//! `DATA` holds `SETS` as JSON Lines with `claim`, `text` and `label`.
//! `LOGITS` is a file in which the models' outputs are kept between runs.

#![allow(clippy::print_stdout)]

mod fit;
mod sets;

use std::error::Error;
use std::path::{Path, PathBuf};

use admiralty_core::Stance;
use admiralty_evidence::fitting::Weights;
use admiralty_evidence::{Hub, LocalModels, Verdict};
use fit::fit;
use sets::Set;

const SETS: [&str; 5] = [
    "judge/scifact",
    "judge/factcheck",
    "judge/wice",
    "judge/climate",
    "prose/ragtruth",
];

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .map(PathBuf::from);
    let data = paths
        .next()
        .unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data"));
    let logits = paths.next();
    let default_home = || {
        std::env::home_dir()
            .unwrap_or_default()
            .join(".cache/huggingface")
    };
    let mut models = LocalModels::new(Hub::new(
        std::env::var_os("HF_HOME").map_or_else(default_home, PathBuf::from),
    ));
    if let Some(path) = logits {
        models = models.remembering_in(path);
    }
    let mut sets = Vec::new();
    for name in SETS {
        sets.push(Set::read(&models, &data, name).await?);
    }
    if let Some(caveat) = models.judge().caveats().first() {
        return Err(caveat.to_string().into());
    }

    let fitted = fit(&sets.iter().collect::<Vec<_>>());
    println!("{fitted:.2?}\n");
    println!(
        "set              shipped  refitted  left out  precision (shipped) of support, sure support, contradiction"
    );
    for set in &sets {
        let others: Vec<_> = sets.iter().filter(|other| other.name != set.name).collect();
        let [shipped, refitted, left_out] =
            [Weights::FITTED, fitted, fit(&others)].map(|weights| set.score(&weights));
        let calls = [
            (Stance::Supports, 0.0),
            (Stance::Supports, Verdict::SURE),
            (Stance::Contradicts, 0.0),
        ];
        let precisions = calls.map(|(stance, confidence)| {
            set.precision(&Weights::FITTED, stance, confidence)
                .map_or("-".to_owned(), |precision| format!("{precision:.3}"))
        });
        println!(
            "{:<16} {shipped:>7.3}  {refitted:>8.3}  {left_out:>8.3}  {}",
            set.name,
            precisions.join(", ")
        );
    }
    Ok(())
}
