//! Times the English judge beside PyTorch and ONNX Runtime, on the same weights, pairs and threads.
//!
//! ```sh
//! PYTHON=python3 cargo bench -p admiralty-inference -- [PAIRS.jsonl [LIMIT]]
//! ```
//!
//! `PYTHON` needs `torch`, `transformers`, `onnx` and `onnxruntime`. Each line has `text` and `claim`, or `first` and
//! `second`. `RAYON_NUM_THREADS` sets the threads of both sides.

#![allow(clippy::print_stdout)]

#[path = "../tests/real_data.rs"]
mod real_data;

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use admiralty_inference::{Model, PairClassifier, Precision};
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BATCH_SIZES: [usize; 2] = [1, 8];
/// Each script and its precision. The first gives the labels that the others are compared with.
const RIVALS: [(&str, &str); 4] = [
    ("pytorch", "float32"),
    ("pytorch", "bfloat16"),
    ("onnx_runtime", "float32"),
    ("onnx_runtime", "int8"),
];

#[derive(Deserialize)]
struct Line {
    model: Option<String>,
    #[serde(alias = "text")]
    first: String,
    #[serde(alias = "claim")]
    second: String,
}

#[derive(Deserialize)]
struct Run {
    seconds: f64,
    logits: Vec<Vec<f32>>,
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let lines = read_lines()?;
    let pairs: Vec<_> = lines
        .iter()
        .map(|line| (&*line.first, &*line.second))
        .collect();
    let judge_folder = real_data::fetch(Model::EnglishNli)?;
    let reranker_folder = real_data::fetch(Model::EnglishReranker)?;
    println!(
        "{} pairs, {} threads",
        pairs.len(),
        rayon::current_num_threads()
    );

    let start = Instant::now();
    let judge = PairClassifier::load(&judge_folder, Precision::Int8)?;
    let reranker = PairClassifier::load(&reranker_folder, Precision::Int8)?;
    let start_up = start.elapsed().as_secs_f64();

    let milliseconds = |run: &Run| 1e3 * run.seconds / pairs.len() as f64;
    let mut fastest_f32 = f64::INFINITY;
    for batch_size in BATCH_SIZES {
        let ours = run_ours(&judge, &pairs, batch_size)?;
        println!(
            "batches of {batch_size}\n  int8: {:.1} ms a pair",
            milliseconds(&ours)
        );
        let mut reference = Vec::new();
        for (runtime, dtype) in RIVALS {
            let Some(theirs) = run_python(runtime, &judge_folder, &pairs, batch_size, dtype)?
            else {
                println!("  {runtime} {dtype}: not supported by this CPU");
                continue;
            };
            if reference.is_empty() {
                fastest_f32 = fastest_f32.min(milliseconds(&theirs));
                reference.clone_from(&theirs.logits);
                print_agreement(&ours.logits, &reference);
            }
            let ratio = theirs.seconds / ours.seconds;
            println!(
                "  {runtime} {dtype}: {:.1} ms a pair, {ratio:.2} times as long",
                milliseconds(&theirs)
            );
            print_agreement(&theirs.logits, &reference);
        }
    }
    println!(
        "reranker: {:.1} ms a pair",
        milliseconds(&run_ours(&reranker, &pairs, 8)?)
    );
    println!(
        "start-up of judge and reranker: {start_up:.2} s, the time of {:.1} PyTorch float32 pairs",
        1e3 * start_up / fastest_f32
    );
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak resident memory: {}", peak.trim());
    }
    Ok(())
}

fn read_lines() -> Result<Vec<Line>> {
    let mut arguments = env::args().skip(1).filter(|argument| argument != "--bench");
    let path = arguments
        .next()
        .unwrap_or(real_data::REFERENCE_LOGITS.to_owned());
    let limit = arguments
        .next()
        .map_or(Ok(usize::MAX), |limit| limit.parse())?;
    let mut lines: Vec<Line> = real_data::read_lines(&path)?;
    lines.retain(|line| {
        line.model
            .as_ref()
            .is_none_or(|name| name == Model::EnglishNli.name())
    });
    lines.truncate(limit);
    if lines.is_empty() {
        return Err(format!("{path} holds no pairs").into());
    }
    Ok(lines)
}

fn run_ours(model: &PairClassifier, pairs: &[(&str, &str)], batch_size: usize) -> Result<Run> {
    model.classify(&pairs[..1])?;
    let start = Instant::now();
    let mut logits = Vec::new();
    for batch in pairs.chunks(batch_size) {
        logits.extend(model.classify(batch)?);
    }
    Ok(Run {
        seconds: start.elapsed().as_secs_f64(),
        logits,
    })
}

fn run_python(
    script: &str,
    folder: &Path,
    pairs: &[(&str, &str)],
    batch_size: usize,
    dtype: &str,
) -> Result<Option<Run>> {
    let python = env::var("PYTHON").unwrap_or("python3".to_owned());
    let mut child = Command::new(&python)
        .arg(format!(
            "{}/benches/{script}.py",
            env!("CARGO_MANIFEST_DIR")
        ))
        .env("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("cannot start {python}: {error}"))?;
    let request = serde_json::json!({
        "folder": folder,
        "scratch": env!("CARGO_TARGET_TMPDIR"),
        "threads": rayon::current_num_threads(),
        "batch_size": batch_size,
        "dtype": dtype,
        "pairs": pairs,
    });
    let sent = serde_json::to_writer(child.stdin.take().ok_or("no pipe to Python")?, &request);
    let output = child.wait_with_output()?;
    if sent.is_err() || !output.status.success() {
        return Err(
            "Python failed: set PYTHON to one that has torch, transformers, onnx and onnxruntime"
                .into(),
        );
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn print_agreement(ours: &[Vec<f32>], theirs: &[Vec<f32>]) {
    let agreement = real_data::Agreement::between(ours, theirs);
    println!(
        "    labels unchanged: {:.1}%; a pair's largest logit error: mean {:.3}, worst {:.3}",
        100.0 * agreement.same_label,
        agreement.mean_error,
        agreement.worst_error
    );
}
