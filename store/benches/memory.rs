//! Compares a look-up among 100,000 findings with one among 10,000. See docs/reference/memory.md.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::time::{Duration, Instant};

use admiralty_core::{FindingScope, FindingStore, PortError, RunId, RunKey};
use admiralty_store::Store;

const SIZES: [u64; 2] = [10_000, 100_000];
const FINDINGS_A_RUN: u64 = 500;
const DIMENSIONS: usize = 384;
const LOOK_UPS: u64 = 300;
const NEIGHBOURS: usize = 24;
const MAX_RATIO: f64 = 3.0;

fn scope(run: u64) -> FindingScope {
    FindingScope {
        run: RunKey::Recorded(RunId::new(run)),
        embedder: "random".to_owned(),
    }
}

fn vector(seed: u64) -> Vec<f32> {
    let mut state = (seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let raw = [(); DIMENSIONS].map(|()| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 40) as f32 / (1 << 24) as f32 - 0.5
    });
    let length = raw.iter().map(|x| x * x).sum::<f32>().sqrt();
    raw.map(|x| x / length).into()
}

fn text(number: u64) -> String {
    format!(
        "Finding {number} stands here for a claim of the usual length, with a figure and a year."
    )
}

/// Finds one finding by its text and by its vector.
async fn look_up(store: &Store, number: u64) -> Result<Duration, PortError> {
    let (scope, text, vector) = (scope(number / FINDINGS_A_RUN), text(number), vector(number));
    let start = Instant::now();
    let known = store.stand_ins(&scope, &[&text]).await?;
    let near = store.nearest(&scope, &vector, NEIGHBOURS).await?;
    let elapsed = start.elapsed();
    assert_eq!((near.len(), &near[0].text), (NEIGHBOURS, &text));
    assert_eq!(known, [Some(text)]);
    Ok(elapsed)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let home = tempfile::tempdir()?;
    let mut stores = Vec::new();
    for size in SIZES {
        let store = Store::open(home.path().join(size.to_string()))?;
        for number in 0..size {
            store
                .add(
                    &scope(number / FINDINGS_A_RUN),
                    &text(number),
                    &vector(number),
                )
                .await?;
        }
        stores.push(store);
    }
    // In turns, so that other load on the machine weighs on both alike.
    let mut times = [Vec::new(), Vec::new()];
    for turn in 0..LOOK_UPS {
        for ((store, size), times) in stores.iter().zip(SIZES).zip(&mut times) {
            times.push(look_up(store, turn * 7919 % size).await?);
        }
    }
    let [small, large] = times.map(|mut times| {
        times.sort_unstable();
        times[times.len() / 2]
    });
    let ratio = large.div_duration_f64(small);
    println!("median look-up: {small:.2?} and {large:.2?} at {SIZES:?} findings; ratio {ratio:.2}");
    if ratio > MAX_RATIO {
        return Err(format!("the ratio is over {MAX_RATIO}").into());
    }
    Ok(())
}
