//! Times grading against `Url::parse`, with the built-in registry and with a huge one.
//!
//! `cargo bench -p admiralty-tier-registry [-- FILE]`, where FILE holds one URL a line.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use admiralty_tier_registry::Registry;
use url::Url;

const MAX_RATIO: f64 = 5.0;
const EXTRA_ENTRIES: usize = 100_000;
const BATCH: usize = 32;
const ROUNDS: usize = 200;
const SAMPLE: &str = "\
https://www.nature.com/articles/s41586-021-03819-2
https://arxiv.org/abs/1706.03762
https://www.reuters.com/world/europe/parliament-passes-budget-2025-03-04/
https://www.nytimes.com/2024/05/01/opinion/rates.html?smid=tw-share
https://www.cdc.gov/flu/about/index.html
https://en.wikipedia.org/wiki/Admiralty_code
https://docs.python.org/3/library/asyncio-task.html#coroutines
https://doi.org/10.1016/j.cell.2020.01.001
https://someone.medium.com/ten-things-about-queues-5f2a
https://www.unlisted-company.example/insights/the-future-of-everything
https://blog.another-company.example/2025/01/release-notes
https://shop.example/products?id=7&utm_source=feed";

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'));
    let text = file.map_or_else(|| Ok(SAMPLE.to_owned()), std::fs::read_to_string)?;
    let urls: Vec<&str> = text.lines().collect();

    let start = Instant::now();
    let builtin = Registry::builtin();
    builtin.grade("example.com")?;
    println!(
        "load and first grade: {:.1} ms",
        start.elapsed().as_secs_f64() * 1e3
    );

    let entries: String = (0..EXTRA_ENTRIES)
        .map(|n| format!("[[entry]]\nhost = \"site{n}.example\"\ntier = 3\n"))
        .collect();
    let huge = builtin.clone().with_entries(&entries)?;

    for (name, registry) in [("built-in", builtin), ("with 100,000 more entries", huge)] {
        let parse = nanoseconds_each(&urls, Url::parse);
        let grade = nanoseconds_each(&urls, |url| registry.grade(url));
        let ratio = grade / parse;
        println!("{name}: grade {grade:.0} ns, Url::parse {parse:.0} ns, ratio {ratio:.1}");
        if ratio > MAX_RATIO {
            return Err(format!("grading costs more than {MAX_RATIO} times Url::parse").into());
        }
    }
    Ok(())
}

/// Takes each small batch's best time, which leaves out other work on the machine.
fn nanoseconds_each<T>(urls: &[&str], work: impl Fn(&str) -> T) -> f64 {
    let mut best = vec![Duration::MAX; urls.len().div_ceil(BATCH)];
    for _ in 0..ROUNDS {
        for (batch, best) in urls.chunks(BATCH).zip(&mut best) {
            let start = Instant::now();
            for url in batch {
                black_box(work(black_box(url)));
            }
            *best = start.elapsed().min(*best);
        }
    }
    best.iter().sum::<Duration>().as_secs_f64() * 1e9 / urls.len() as f64
}
