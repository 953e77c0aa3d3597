use serde::Deserialize;

use super::*;
use crate::Model;
use crate::real_data::{fetch, read_lines};

const REFERENCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reader_reference.jsonl");

#[derive(Deserialize)]
struct Reference {
    question: String,
    text: String,
    ids: Vec<u32>,
    starts: Vec<f32>,
    ends: Vec<f32>,
}

#[test]
#[ignore = "needs the model"]
fn f32_reproduces_pytorch_and_int8_keeps_the_span() {
    let folder = fetch(Model::EnglishReader).unwrap();
    let [exact, fast] = [Precision::F32, Precision::Int8]
        .map(|precision| SpanReader::load(&folder, precision).unwrap());
    let references: Vec<Reference> = read_lines(REFERENCES).unwrap();
    assert!(!references.is_empty());
    for Reference {
        question,
        text,
        ids,
        starts,
        ends,
    } in references
    {
        let opening = exact.question_ids(&question).unwrap();
        let pieces = exact.tokenizer.split(&text, false).unwrap();
        assert_eq!(exact.window_ids(&opening, &pieces), ids, "{text}");
        for (at, ours) in exact.logits(&ids).unwrap().iter().enumerate() {
            let error = (ours.start - starts[at])
                .abs()
                .max((ours.end - ends[at]).abs());
            assert!(error < 1e-3, "{text}: token {at} is off by {error}");
        }
        let [expected, found] = [&exact, &fast].map(|reader| {
            reader
                .read(&question, &[("", &text)])
                .unwrap()
                .remove(0)
                .unwrap()
        });
        assert_eq!(found.0, expected.0, "{text}");
        assert!((found.1 - expected.1).abs() < 1.0, "{found:?} {expected:?}");
    }
}
