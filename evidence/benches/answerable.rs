//! How often the reader finds an answer, and how often it declines when there is none.
//!
//! `cargo bench -p admiralty-evidence --features local-models --bench answerable -- CASES [DUMP]`
//!
//! `CASES` has a JSON line for each question. `DUMP` gets each one's score, span and sentence.

#![allow(clippy::print_stdout)]

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;
use std::{env, fs};

use admiralty_evidence::text::sentences;
use admiralty_evidence::{AnswerReader, ContextPassage, Hub, LocalModels};
use serde::{Deserialize, Serialize};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Case {
    question: String,
    title: String,
    text: String,
    /// The parts of the answer, each in its accepted spellings.
    answer: Option<Vec<Vec<String>>>,
}

#[derive(Serialize)]
struct Outcome {
    question: String,
    score: f32,
    span: String,
    sentence: String,
    /// `None` where the text has no answer.
    holds_answer: Option<bool>,
}

#[tokio::main]
async fn main() -> Result<()> {
    let mut paths = env::args().skip(1).filter(|arg| !arg.starts_with("--"));
    let cases = fs::read_to_string(paths.next().ok_or("name a file of cases")?)?;
    let default = env::home_dir().map(|home| home.join(".cache/huggingface"));
    let home = env::var_os("HF_HOME").map(PathBuf::from).or(default);
    let reader = LocalModels::new(Hub::new(home.ok_or("set HF_HOME")?)).reader();

    let start = Instant::now();
    if !reader.can_read("Who is it?").await {
        return Err(format!("{:?}", reader.caveats()).into());
    }
    println!("loaded in {:.2?}", start.elapsed());
    let (start, mut outcomes) = (Instant::now(), Vec::new());
    for line in cases.lines() {
        outcomes.push(read(&*reader, serde_json::from_str(line)?).await?);
    }
    println!("read {} cases in {:.2?}", outcomes.len(), start.elapsed());

    print_shares(&outcomes);
    if let Some(dump) = paths.next() {
        let mut lines = String::new();
        for outcome in &outcomes {
            lines += &serde_json::to_string(outcome)?;
            lines.push('\n');
        }
        fs::write(dump, lines)?;
    }
    Ok(())
}

async fn read(reader: &dyn AnswerReader, case: Case) -> Result<Outcome> {
    let passage = ContextPassage::new(&case.title, &case.text);
    let span = reader.read(&case.question, &[passage]).await?.pop();
    let span = span.flatten().ok_or("a case has no text")?;
    let around = sentences(&case.text)
        .into_iter()
        .filter(|sentence| sentence.start < span.bytes.end && span.bytes.start < sentence.end)
        .fold(span.bytes.clone(), |all, sentence| {
            all.start.min(sentence.start)..all.end.max(sentence.end)
        });
    let sentence = case.text[around].to_owned();
    let lower = sentence.to_lowercase();
    let is_held = |spelling: &String| lower.contains(&spelling.to_lowercase());
    let holds_answer = case
        .answer
        .map(|parts| parts.iter().all(|part| part.iter().any(is_held)));
    Ok(Outcome {
        question: case.question,
        score: span.score,
        span: case.text[span.bytes].to_owned(),
        sentence,
        holds_answer,
    })
}

fn print_shares(outcomes: &[Outcome]) {
    let (answerable, others): (Vec<_>, Vec<_>) = outcomes
        .iter()
        .partition(|outcome| outcome.holds_answer.is_some());
    println!("threshold  answered  declined");
    for threshold in (-6..=8_i8).map(f32::from) {
        let answered = answerable
            .iter()
            .filter(|outcome| outcome.holds_answer == Some(true) && outcome.score >= threshold);
        let declined = others.iter().filter(|outcome| outcome.score < threshold);
        println!(
            "{threshold:9}  {:8.2}  {:8.2}",
            answered.count() as f32 / answerable.len() as f32,
            declined.count() as f32 / others.len() as f32,
        );
    }
}
