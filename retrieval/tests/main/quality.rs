//! Ranking on public labelled data. Run with `--ignored --nocapture` to see the figures.

use std::path::PathBuf;

use admiralty_core::Limits;
use admiralty_retrieval::{Corpus, Query, json_lines};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{CorpusFixture, answer, mean};

fn load<T: DeserializeOwned>(set: &str, cases: &str) -> (CorpusFixture, Corpus, Vec<T>) {
    let folder = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data")).join(set);
    let mut fixture = CorpusFixture::new(&[]);
    fixture.corpora.paths = vec![folder.join("corpus.jsonl")];
    let corpus = fixture.open();
    let cases = json_lines(&folder.join(cases), &Limits::default())
        .unwrap()
        .map(|line| line.value.unwrap());
    (fixture, corpus, cases.collect())
}

#[test]
#[ignore = "needs the SciFact data"]
fn scifact_is_ranked_as_well_as_bm25_allows() {
    #[derive(Deserialize)]
    struct Case {
        query: String,
        relevant: Vec<String>,
    }
    let (_fixture, corpus, cases) = load::<Case>("scifact", "queries.jsonl");
    let gain = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
    let scores = Vec::from_iter(cases.iter().map(|case| {
        let found = answer(&corpus, &Query::new(&case.query, 10));
        let ranks = (0..found.len()).filter(|&rank| case.relevant.contains(&found[rank].url));
        ranks.map(gain).sum::<f64>() / (0..case.relevant.len().min(10)).map(gain).sum::<f64>()
    }));
    println!(
        "nDCG@10: {:.3} on the first 300 queries, {:.3} on all {}",
        mean(&scores[..300]),
        mean(&scores),
        scores.len()
    );
    assert!(mean(&scores) >= 0.69);
    assert!(!cases.iter().any(|case| corpus.needs_embedder(&case.query)));
}

#[test]
#[ignore = "needs the RGB and RealTime QA data"]
fn answers_are_among_the_first_documents() {
    #[derive(Deserialize)]
    struct Case {
        question: String,
        /// Every part is needed, in any of its spellings.
        answer: Vec<Vec<String>>,
    }
    let squeezed = |text: &str| String::from_iter(text.split_whitespace()).to_lowercase();
    for set in ["en", "zh", "news"] {
        let (_fixture, corpus, cases) =
            load::<Case>(&format!("questions/{set}"), "questions.jsonl");
        let recall = |limit| {
            mean(&Vec::from_iter(cases.iter().map(|case| {
                let holds = |text: String| {
                    case.answer.iter().all(|part| {
                        part.iter()
                            .any(|spelling| text.contains(&squeezed(spelling)))
                    })
                };
                f64::from(
                    answer(&corpus, &Query::new(&case.question, limit))
                        .iter()
                        .any(|found| holds(squeezed(&found.text))),
                )
            })))
        };
        let crossing = cases
            .iter()
            .filter(|case| corpus.needs_embedder(&case.question))
            .count();
        println!(
            "{set}: {:.3} in 10, {:.3} in 20; {crossing} of {} questions cross scripts",
            recall(10),
            recall(20),
            cases.len()
        );
        assert!(recall(20) >= 0.9, "{set}");
        assert_eq!(crossing, 0, "{set}");
    }
}
