use admiralty_retrieval::Query;

use crate::{CorpusFixture, answer, find, names, records};

#[test]
fn words_match_across_inflection_accents_and_scripts() {
    let texts = [
        "The cafés were closing.",
        "北京冬奥会的吉祥物是冰墩墩",
        "京都在北方",
        "東京タワーは高い",
        "서울에서 열렸다",
    ];
    let corpus = CorpusFixture::new(&[
        ("a.jsonl", &records(texts)),
        ("b.md", "---\ntitle: Harbour dues\n---\nThey rose."),
    ])
    .open();
    for (query, best) in [
        ("Which CAFE closed?", texts[0]),
        ("北京", texts[1]),
        ("タワー", texts[3]),
        ("서울", texts[4]),
        ("harbours", "They rose."),
    ] {
        assert_eq!(find(&corpus, query)[0].text, best);
    }
    assert_eq!(find(&corpus, "What were the volcanoes?"), []);
}

#[test]
fn a_query_is_never_syntax() {
    let corpus = CorpusFixture::new(&[("a.txt", "tide"), ("b.txt", "moon")]).open();
    for query in [
        "-tide",
        "NOT tide",
        "terms:\"tide",
        "tide AND (sun^",
        "[tide TO *]",
        "\0tide\\",
    ] {
        assert_eq!(names(find(&corpus, query)), ["a.txt"], "{query}");
    }
    for query in ["", "*", "tid*", "/t.*/", "file:0"] {
        assert_eq!(find(&corpus, query), [], "{query}");
    }
    assert_eq!(answer(&corpus, &Query::new("tide", 0)), []);
    assert_eq!(
        answer(&corpus, &Query::new("tide moon", usize::MAX)).len(),
        2
    );
}

#[test]
fn ties_go_by_file_name_and_line_whenever_the_file_came() {
    let fixture = CorpusFixture::new(&[("b.jsonl", &records(["spring tide"; 700]))]);
    fixture.open();
    fixture.write("a.jsonl", records(["spring tide"]));
    assert_eq!(
        names(answer(&fixture.open(), &Query::new("spring tide", 3))),
        ["a.jsonl#L1", "b.jsonl#L1", "b.jsonl#L2"]
    );
}

#[test]
fn since_drops_older_documents_before_the_limit() {
    let dated = |text, date| format!("{{\"text\": \"{text}\", \"date\": \"{date}\"}}\n");
    let file = dated("tide", "2024-05-31").repeat(5)
        + &dated("a tide", "2024")
        + &dated("a tide", "2024-06-01")
        + &dated("a tide", "");
    let mut query = Query::new("tide", 3);
    query.since = "2024-06".parse().ok();
    assert_eq!(
        names(answer(
            &CorpusFixture::new(&[("a.jsonl", &file)]).open(),
            &query
        )),
        ["a.jsonl#L6", "a.jsonl#L7", "a.jsonl#L8"]
    );
}

#[test]
fn neither_pruning_nor_the_history_of_an_index_changes_a_ranking() {
    let mut state = 7_u64;
    let mut text = |words: usize| {
        let word = |_| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            format!("w{} ", (state >> 40) % (1 + (state >> 20) % 60))
        };
        String::from_iter((0..words).map(word))
    };
    let mut file = |documents: usize| records((0..documents).map(|number| text(2 + number % 9)));
    let fixture = CorpusFixture::new(&[("a.jsonl", &file(300)), ("b.jsonl", &file(1200))]);
    fixture.open();
    fixture.write("a.jsonl", file(200));
    let refreshed = fixture.open();
    let fresh = admiralty_retrieval::Corpus::open(
        &fixture.corpora,
        fixture.home.path().join("other"),
        &fixture.limits,
    )
    .unwrap();
    for words in (1..=8).cycle().take(24) {
        let query = text(words);
        let unpruned = answer(&fresh, &Query::new(&query, usize::MAX));
        for limit in [1, 10] {
            assert_eq!(
                answer(&refreshed, &Query::new(&query, limit)),
                unpruned[..limit.min(unpruned.len())],
                "{query}"
            );
        }
    }
}
