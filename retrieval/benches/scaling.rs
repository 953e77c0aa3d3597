//! How indexing, reopening and searching grow with a corpus of generated text.
//!
//! `cargo bench -p admiralty-retrieval --features corpus [-- DOCUMENTS]` compares that many
//! documents, by default 5,000, with ten times as many.
#![allow(clippy::print_stdout, reason = "a benchmark reports its figures")]

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::{Instant, SystemTime};

use admiralty_core::{Corpora, Limits};
use admiralty_retrieval::{Corpus, Query, Retriever};

const VOCABULARY: f64 = 500_000.0;
const DOCUMENT_WORDS: usize = 200;
const QUERY_WORDS: usize = 8;
const QUERIES: usize = 500;

/// The commonest words stand for stop words, which queries leave out.
const STOP_WORDS: u32 = 50;

/// The ranks of a document's words, by Zipf's law.
fn words(document: usize) -> impl Iterator<Item = u32> {
    (0..DOCUMENT_WORDS).map(move |position| {
        let mut bits = (document * DOCUMENT_WORDS + position) as u64;
        for _ in 0..3 {
            bits = (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        VOCABULARY.powf(bits as f64 / u64::MAX as f64) as u32
    })
}

fn spelled(ranks: impl Iterator<Item = u32>) -> String {
    ranks.map(|rank| format!("w{rank} ")).collect()
}

/// The least of three timings, in milliseconds.
fn best_of_three(
    mut work: impl FnMut(usize) -> Result<(), Box<dyn Error>>,
) -> Result<f64, Box<dyn Error>> {
    (0..3).try_fold(f64::INFINITY, |best, round| {
        let start = Instant::now();
        work(round)?;
        Ok(best.min(start.elapsed().as_secs_f64() * 1e3))
    })
}

fn measure(documents: usize) -> Result<(f64, f64), Box<dyn Error>> {
    let home = tempfile::tempdir()?;
    let path = home.path().join("corpus.jsonl");
    let mut file = BufWriter::new(File::create(&path)?);
    for document in 0..documents {
        writeln!(file, "{{\"text\": \"{}\"}}", spelled(words(document)))?;
    }
    file.into_inner()?.set_modified(SystemTime::UNIX_EPOCH)?;
    let mut corpora = Corpora::default();
    corpora.paths.push(path);
    let open = |index: usize| {
        Corpus::open(
            &corpora,
            home.path().join(index.to_string()),
            &Limits::default(),
        )
    };

    let indexing = best_of_three(|round| Ok(open(round).map(drop)?))?;
    let reopening = best_of_three(|_| Ok(open(0).map(drop)?))?;
    let (corpus, runtime) = (
        open(0)?,
        tokio::runtime::Builder::new_current_thread().build()?,
    );
    let queries = Vec::from_iter((0..QUERIES).map(|number| {
        let telling = words(number * documents / QUERIES).filter(|&rank| rank > STOP_WORDS);
        Query::new(spelled(telling.take(QUERY_WORDS)), 10)
    }));
    // Each is timed alone, since a short timing is seldom spoiled three times by other processes.
    let mut all = 0.0;
    for query in &queries {
        all += best_of_three(|_| Ok(runtime.block_on(corpus.search(query)).map(drop)?))?;
    }
    let query = all / QUERIES as f64;
    println!(
        "{documents:>9} documents: index {indexing:>7.0} ms, reopen {reopening:.1} ms, query {query:.3} ms"
    );
    Ok((indexing, query))
}

fn main() -> Result<(), Box<dyn Error>> {
    let documents = std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(5_000);
    let (small, large) = (measure(documents)?, measure(documents * 10)?);
    let (indexing, query) = (large.0 / small.0, large.1 / small.1);
    println!(
        "ten times the corpus: {indexing:.1} times the indexing (target 12), {query:.2} times a query (target 2)"
    );
    Ok(())
}
