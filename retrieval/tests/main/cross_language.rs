use std::sync::{Arc, Mutex};

use admiralty_core::{Embedder, PortError};
use admiralty_retrieval::{Corpus, Query};

use crate::{CorpusFixture, answer, caveats, find, names, records};

/// Knows two subjects in two languages, and keeps what it was asked.
#[derive(Default)]
struct Scripted {
    name: &'static str,
    asked: Mutex<Vec<String>>,
    next_failure: Mutex<Option<PortError>>,
}

impl Scripted {
    fn take_asked(&self) -> Vec<String> {
        std::mem::take(&mut self.asked.lock().unwrap())
    }
}

#[async_trait::async_trait]
impl Embedder for Scripted {
    fn name(&self) -> &str {
        self.name
    }

    async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, PortError> {
        self.asked
            .lock()
            .unwrap()
            .extend(texts.iter().map(|&text| text.to_owned()));
        self.next_failure
            .lock()
            .unwrap()
            .take()
            .map_or(Ok(()), Err)?;
        let vector = |text: &&str| {
            let subject = [["tide", "潮"], ["moon", "月"]]
                .iter()
                .position(|words| words.iter().any(|word| text.contains(word)));
            (0..3)
                .map(|axis| f32::from(axis == subject.unwrap_or(2)))
                .collect()
        };
        Ok(texts.iter().map(vector).collect())
    }
}

fn mixed() -> CorpusFixture {
    CorpusFixture::new(&[
        ("moon.txt", "The moon set."),
        ("tide.md", "---\ndate: 2020\n---\nThe tide rose."),
        ("zh.txt", "潮水上涨了。"),
    ])
}

fn open(fixture: &CorpusFixture, name: &'static str) -> (Corpus, Arc<Scripted>) {
    let embedder = Arc::new(Scripted {
        name,
        ..Scripted::default()
    });
    (fixture.open().with_embedder(embedder.clone()), embedder)
}

#[test]
fn close_documents_in_other_scripts_join_the_results() {
    let (corpus, embedder) = open(&mixed(), "a");
    assert!(corpus.needs_embedder("潮水") && embedder.take_asked().is_empty());
    assert_eq!(names(find(&corpus, "潮水")), ["zh.txt", "tide.md"]);
    assert_eq!(
        embedder.take_asked(),
        ["The moon set.", "The tide rose.", "潮水"]
    );
    assert_eq!(names(find(&corpus, "tide")), ["tide.md", "zh.txt"]);

    let mut query = Query::new("潮水", 1);
    assert_eq!(names(answer(&corpus, &query)), ["zh.txt"]);
    (query.limit, query.since) = (9, "2021".parse().ok());
    assert_eq!(names(answer(&corpus, &query)), ["zh.txt"]);
}

#[test]
fn one_language_asked_in_itself_never_calls_the_embedder() {
    for (texts, query) in [
        (
            [
                "The tide rose at 上海 in the night.",
                "TNF-α and IL-1β",
                "2024",
            ],
            "Was the tide high at 上海?",
        ),
        (
            ["潮水上涨了。", "iPhone Pro Max 售价", "2024"],
            "Apple Watch Ultra 潮汐",
        ),
    ] {
        let (corpus, embedder) = open(&CorpusFixture::new(&[("a.jsonl", &records(texts))]), "a");
        assert_eq!(find(&corpus, query)[0].text, texts[0]);
        assert_eq!(find(&corpus, "2024").len(), 1);
        assert!(
            !corpus.needs_embedder(query) && embedder.take_asked().is_empty(),
            "{query}"
        );
    }
}

#[test]
fn a_stray_document_does_not_make_a_corpus_bilingual() {
    let fixture = CorpusFixture::new(&[
        ("zh.jsonl", &records(["潮水上涨了。"; 100])),
        ("en.txt", "Skip to content"),
    ]);
    assert!(!fixture.open().needs_embedder("潮水"));
    assert!(fixture.open().needs_embedder("tide"));
    fixture.write("en.txt", "The tide rose twice in the night.");
    assert!(fixture.open().needs_embedder("潮水"));
}

#[test]
fn vectors_are_kept_by_text_and_embedder() {
    let fixture = mixed();
    let embedded = |name| {
        let (corpus, embedder) = open(&fixture, name);
        assert_eq!(names(find(&corpus, "月亮"))[0], "moon.txt");
        embedder.take_asked().len() - 1
    };
    assert_eq!([embedded("a"), embedded("a"), embedded("b")], [2, 0, 2]);
    fixture.write("new.txt", "Rain fell.");
    fixture.write("copy.txt", "The tide rose.");
    assert_eq!(embedded("a"), 1);
    for path in fixture
        .index_files()
        .iter()
        .filter(|path| path.iter().any(|part| part == "vectors"))
    {
        let bytes = std::fs::read(path).unwrap();
        std::fs::write(path, &bytes[..bytes.len() - 1]).unwrap();
    }
    assert_eq!([embedded("a"), embedded("a")], [3, 0]);
}

#[test]
fn the_passage_limit_takes_from_every_document_and_is_reported() {
    let long = "Rain fell on the roofs. ".repeat(50) + "The moon set.";
    let mut fixture = CorpusFixture::new(&[("a.txt", &long), ("b.txt", "The tide rose.")]);
    fixture.limits.embedded_passages = 3;
    let corpus = open(&fixture, "a").0;
    assert_eq!(names(find(&corpus, "潮水")), ["b.txt"]);
    assert_eq!(find(&corpus, "月亮"), []);
    assert!(matches!(&caveats(&corpus)[..], [only] if only.contains("limit of 3 passages")));

    fixture.limits.embedded_passages = 4;
    let corpus = open(&fixture, "a").0;
    assert_eq!(names(find(&corpus, "月亮")), ["a.txt"]);
    assert!(caveats(&corpus).is_empty());
}

#[test]
fn a_failing_embedder_costs_only_its_own_results() {
    for (failure, later) in [
        (PortError::transient("no weights"), 2),
        (PortError::permanent("no weights"), 1),
    ] {
        let fixture = mixed();
        let (corpus, embedder) = open(&fixture, "a");
        *embedder.next_failure.lock().unwrap() = Some(failure);
        assert_eq!(names(find(&corpus, "潮水")), ["zh.txt"]);
        assert!(
            matches!(&caveats(&corpus)[..], [only] if only.contains("embedding model") && only.ends_with("no weights"))
        );
        assert_eq!(find(&corpus, "潮水").len(), later);
    }
}
