use std::sync::Mutex;

use admiralty_core::PortError;
use async_trait::async_trait;
use futures::FutureExt;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

type Reply = fn(&[&str]) -> Result<Vec<Vec<f32>>, PortError>;

struct Scripted {
    reply: Reply,
    batch_sizes: Mutex<Vec<usize>>,
}

impl Scripted {
    fn new(reply: Reply) -> Self {
        let batch_sizes = Mutex::default();
        Self { reply, batch_sizes }
    }

    /// Knows one meaning, in two languages.
    fn of_bridges() -> Self {
        Self::new(|texts| {
            let vector = |text: &&str| match text.contains("bridge") || text.contains('桥') {
                true => vec![1.0, 0.0],
                false => vec![0.0, 1.0],
            };
            Ok(texts.iter().map(vector).collect())
        })
    }
}

#[async_trait]
impl Embedder for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, PortError> {
        self.batch_sizes.lock().unwrap().push(texts.len());
        (self.reply)(texts)
    }
}

const QUERY: &str = "When did the bridge open?";

fn kept<'a>(
    embedder: Option<&dyn Embedder>,
    query: &str,
    texts: &[&'a str],
    budget: usize,
) -> Vec<&'a str> {
    let excerpts = compress(embedder, query, texts, budget).now_or_never();
    let wording = |excerpt: Excerpt| &texts[excerpt.text][excerpt.bytes];
    excerpts.unwrap().into_iter().map(wording).collect()
}

fn filler(lines: usize) -> String {
    let line = |number| format!("Farm {number} grows barley on the northern slopes.\n");
    (0..lines).map(line).collect()
}

#[test]
fn texts_that_fit_come_back_whole_and_unembedded() {
    let embedder = Scripted::of_bridges();
    let texts = [" Rain fell. Rain fell.\n", " \n", "Snow."];
    let found = kept(Some(&embedder), QUERY, &texts, 100);
    assert_eq!(found, [texts[0], texts[2]]);
    assert!(embedder.batch_sizes.lock().unwrap().is_empty());
}

#[test]
fn a_leaning_sentence_brings_the_one_before() {
    for (query, statement) in [
        (
            "What opened in May?",
            "Obi built a bridge. It opened in May.",
        ),
        (
            "What opened in May?",
            "Obi built a bridge. In May, it opened.",
        ),
        ("何时通车？", "大桥由林氏设计。它于五月通车。"),
    ] {
        let page = format!("{}{statement}\n{}", filler(30), filler(30));
        assert_eq!(kept(None, query, &[&page], cost(statement)), [statement]);
    }
}

#[test]
fn repeats_are_kept_once_and_disagreements_each() {
    let differing = [
        "The bridge opened on 3 May 1932 with 6 lanes.",
        "The bridge opened on 4 May 1932 with 6 lanes.",
        "The bridge opened on 3 May 1932 with 8 lanes.",
        "The bridge was not opened on 3 May 1932 with 6 lanes.",
    ];
    let copies = format!("{}\n", differing[0]).repeat(200);
    let reworded = "With 6 lanes, the bridge opened on 3 May 1932.";
    let page = format!("{copies}{reworded}\n{}", differing.join("\n"));
    assert_eq!(
        Vec::from_iter(
            kept(None, QUERY, &[&page], 200)
                .iter()
                .flat_map(|text| text.lines())
        ),
        differing
    );
    // In another document, the same line is a second source.
    let page = format!("{}\n{}", differing[0], filler(30));
    let twice = kept(None, QUERY, &[&page, &page], 100).concat();
    assert_eq!(twice.matches(differing[0]).count(), 2);
}

#[test]
fn the_same_words_about_another_subject_are_no_repeat() {
    let texts = [
        "Obi built a bridge. It opened in May.",
        "Obi built a tunnel. It opened in May.",
        &filler(50),
    ];
    assert_eq!(kept(None, "What opened?", &texts, 40)[..2], texts[..2]);
}

#[test]
fn a_long_text_leaves_room_for_other_relevant_ones() {
    let line = |number| format!("The bridge opened gate {number} to traffic.\n");
    let long: String = (0..500).map(line).collect();
    let short = "A storm delayed the bridge, which opened late.";
    assert!(kept(None, QUERY, &[&long, &filler(50), short], 100).contains(&short));
}

#[test]
fn meaning_finds_what_words_miss_with_bounded_embedding() {
    let (embedder, answer) = (Scripted::of_bridges(), "大桥于五月通车。");
    let texts = [&filler(2000), answer];
    assert!(kept(Some(&embedder), QUERY, &texts, 40).contains(&answer));
    let sizes = embedder.batch_sizes.lock().unwrap();
    assert_eq!(*sizes, [relevance::MAX_EMBEDDED + 1]);
}

#[test]
fn a_broken_embedder_leaves_the_words() {
    let page = format!("{}The bridge opened in May.", filler(100));
    let by_words = kept(None, QUERY, &[&page], 40);
    assert!(by_words.concat().contains("opened in May"));
    let replies: [Reply; 4] = [
        |_| Err(PortError::permanent("no model")),
        |_| Ok(Vec::new()),
        |_| Ok(vec![vec![1.0]; 2]),
        |texts| Ok(vec![vec![f32::NAN]; texts.len()]),
    ];
    for embedder in replies.map(Scripted::new) {
        assert_eq!(kept(Some(&embedder), QUERY, &[&page], 40), by_words);
    }
}

#[test]
fn a_text_without_stops_is_taken_in_pieces() {
    for (query, hay, answer) in [(QUERY, "barley ", "bridge"), ("大桥", "麦田，", "大桥")] {
        let page = format!("{0}{answer} {0}", hay.repeat(2000));
        assert!(kept(None, query, &[&page], 100).concat().contains(answer));
    }
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "The bridge |opened |It |barley |1932|. |, |。|，|它|大桥|é|\u{301}|...|\n|\r\n| ";
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn excerpts_are_ordered_repeatable_and_within_budget(
        query in awkward_text(),
        texts in prop::collection::vec(awkward_text(), 0..4),
        budget in 0..120_usize,
    ) {
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let run = || compress(None, &query, &texts, budget).now_or_never().unwrap();
        let excerpts = run();
        prop_assert_eq!(&excerpts, &run());
        let spent: usize = excerpts.iter().map(|one| cost(&texts[one.text][one.bytes.clone()])).sum();
        prop_assert!(spent <= budget);
        prop_assert!(excerpts.iter().all(|one| !one.bytes.is_empty()));
        prop_assert!(excerpts.windows(2).all(|pair| (pair[0].text, pair[0].bytes.end) < (pair[1].text, pair[1].bytes.start)));
    }
}
