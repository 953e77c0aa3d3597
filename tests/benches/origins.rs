//! Times the grouping of documents into origins, at two sizes.
#![expect(clippy::print_stdout, reason = "a benchmark")]

use std::collections::BTreeSet;
use std::time::Instant;

use admiralty_core::{Document, Source, Tier};
use admiralty_evidence::origins::{Work, assign};
use admiralty_tier_registry::Registry;

const WORDS: u64 = 600;
const FOOTER: &str = "Read more of our coverage, or write to the editor with a correction.";

/// Every fourth document is a copy of the one before it, and all share a footer.
fn document(number: u64) -> Document {
    let mut state = number - u64::from(number % 4 == 3);
    let words = (0..WORDS).map(|_| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        format!("w{} ", (state >> 33) % 5_000)
    });
    let text = format!("{}{FOOTER} {number}", words.collect::<String>());
    Document::new(format!("https://paper{number}.example/story"), text)
}

fn main() {
    let registry = Registry::builtin();
    for count in [100, 1_000, 10_000] {
        let documents: Vec<_> = (0..count).map(document).collect();
        let sources: Vec<_> = documents
            .iter()
            .map(|page| Source::new(page, Tier::Two, Default::default()))
            .collect();
        let works: Vec<_> = sources
            .iter()
            .zip(&documents)
            .map(|(source, page)| Work::new(source, &page.text))
            .collect();
        let start = Instant::now();
        let origins = assign(&registry, &works);
        let elapsed = start.elapsed();
        let distinct: BTreeSet<_> = origins.iter().map(|origin| origin.key()).collect();
        println!(
            "{count} documents, {} origins: {elapsed:.0?}",
            distinct.len()
        );
    }
}
