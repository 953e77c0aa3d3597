//! Reading public saved pages. Run with `--ignored --nocapture` to see the figures.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use admiralty_core::json_lines;
use admiralty_core::{Limits, PartialDate};
use flate2::read::GzDecoder;
use regex::Regex;
use serde::Deserialize;

use crate::{mean, read_with};

#[derive(Deserialize)]
struct Case {
    file: String,
    url: String,
    text: Option<String>,
    date: Option<PartialDate>,
}

/// How often each run of four words occurs.
fn shingles<'a>(word: &Regex, text: &'a str) -> HashMap<Vec<&'a str>, usize> {
    let words = Vec::from_iter(word.find_iter(text).map(|found| found.as_str()));
    let mut counts = HashMap::new();
    for start in 0..words.len().saturating_sub(3).max(1) {
        *counts
            .entry(words[start..].iter().take(4).copied().collect())
            .or_insert(0) += 1;
    }
    counts
}

#[test]
#[ignore = "needs the saved pages"]
fn main_text_and_dates_match_the_labels() {
    let folder = Path::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../shared/data/pages"
    ));
    let (limits, word) = (Limits::default(), Regex::new(r"[\pL\pN_]+").unwrap());
    let (mut precision, mut recall, mut dates) = (Vec::new(), Vec::new(), Vec::new());
    for line in json_lines::<Case>(&folder.join("expected.jsonl"), &limits).unwrap() {
        let (case, mut page) = (line.value.unwrap(), Vec::new());
        GzDecoder::new(File::open(folder.join(&case.file)).unwrap())
            .read_to_end(&mut page)
            .unwrap();
        let document = read_with(&limits, "page.html", page, Some(&case.url));
        let document = document
            .inspect_err(|error| println!("{}: {error}", case.file))
            .ok();
        let Some(truth) = case.text else {
            dates.push(f64::from(document.and_then(|it| it.published) == case.date));
            continue;
        };
        let text = document.map(|it| it.text).unwrap_or_default();
        let (ours, truth) = (shingles(&word, &text), shingles(&word, &truth));
        let same: usize = ours
            .iter()
            .map(|(run, count)| count.min(truth.get(run).unwrap_or(&0)))
            .sum();
        precision.push(same as f64 / ours.values().sum::<usize>() as f64);
        recall.push(same as f64 / truth.values().sum::<usize>() as f64);
    }
    let (precision, recall, dates) = (mean(&precision), mean(&recall), mean(&dates));
    let f1 = 2.0 * precision * recall / (precision + recall);
    println!("precision {precision:.3}, recall {recall:.3}, F1 {f1:.3}, dates {dates:.3}");
    assert!(f1 >= 0.95 && dates >= 0.80);
}
