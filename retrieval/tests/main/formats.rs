use admiralty_core::{Document, Tier};
use admiralty_retrieval::{Reader, Retriever};

use crate::{CorpusFixture, caveats, find, names};

/// The one document in a file, which must mention a tide.
fn only(name: &str, content: &str) -> Document {
    let corpus = CorpusFixture::new(&[(name, content)]).open();
    assert_eq!(
        (corpus.documents(), caveats(&corpus)),
        (1, vec![]),
        "{content}"
    );
    let mut document = find(&corpus, "tide").remove(0);
    assert_eq!(document.file.take().as_deref(), Some(name));
    document
}

#[test]
fn fields_are_read_however_they_are_spelled() {
    let mut expected = Document::new("https://a.example/1", "The tide rose.");
    expected.title = Some("1984".into());
    expected.author = Some("Port Office; Survey".into());
    expected.published = "2024-03-05".parse().ok();
    expected.tier = Some(Tier::Three);
    let front = "---\nurl: https://a.example/1\ntitle: 1984\nauthor: [Port Office, Survey]\ndate: 2024-03-05\ntier: 3\ntags: {a: [1]}\n---\nThe tide rose.\n";
    for (name, content) in [
        (
            "a.jsonl",
            r#"{"text": "The tide rose.", "url": "https://a.example/1", "title": "1984", "author": "Port Office; Survey", "published_date": "2024-03-05", "tier": 3}"#,
        ),
        (
            "A.NDJSON",
            r#"{"Text": "The tide rose.", "URL": " https://a.example/1", "Title": 1984, "authors": ["Port Office", {"name": "Survey"}], "author": null, "publishedDate": "March 5, 2024", "Tier": 3.0}"#,
        ),
        ("a.md", front),
        (
            "a.Markdown",
            &format!("\u{feff}\n{front}").replace('\n', " \r\n"),
        ),
        (
            "a.md",
            &front
                .replace("tier: 3", "Tier: Tier 3\npublished: true")
                .replace('\n', "\r"),
        ),
    ] {
        assert_eq!(only(name, content), expected, "{content}");
    }
}

#[test]
fn a_records_text_is_kept_as_given_apart_from_line_ends() {
    let text = "  # The *tide*\u{a0}rose\r\n\r\n\r\n<b>ﬁne</b>\t\r";
    let expected = "  # The *tide*\u{a0}rose\n\n\n<b>ﬁne</b>\t\n";
    assert_eq!(
        only("a.jsonl", &format!("\n{}", crate::records([text]))),
        Document::new("corpus:a.jsonl#L2", expected)
    );
}

#[test]
fn what_cannot_be_read_is_named_on_every_opening() {
    let lines = [
        r#"{"text": "tide", "published_date": "03/04/2024"}"#,
        r#"{"text": "tide", "date": 2024.10}"#,
        r#"{"text": "tide", "tier": "low"}"#,
        r#"{"text": "tide", "url": ["https://reddit.com"]}"#,
        r#"{"text": "tide", "tier": 4, "Tier": 1}"#,
        r#"{"body": "tide"}"#,
        r#"{"text": "tide"#,
    ];
    let fixture = CorpusFixture::new(&[
        ("a.jsonl", &lines.join("\n")),
        ("b.md", "---\ntier: 4\ntitle: Tides: a history\n---\ntide"),
        ("c.md", "---\ntier: 4\n\ntide"),
        ("d.md", "+++\ntier = 4\n+++\ntide"),
        ("e.txt", " \n"),
        ("f.txt", "t\0i\0d\0e\0"),
        ("h.png", "tide"),
    ]);
    let expected = [
        (
            "ignored a field of a.jsonl#L1: published_date",
            "03/04/2024",
        ),
        ("ignored a field of a.jsonl#L2: date", "quotes"),
        ("skipped a.jsonl#L3: tier", "low"),
        ("skipped a.jsonl#L4: url", "not a URL"),
        ("skipped a.jsonl#L5", "twice"),
        ("skipped a.jsonl#L6", "\"text\" is missing"),
        ("skipped a.jsonl#L7", "JSON"),
        ("skipped b.md", "line 3"),
        ("skipped c.md", "closing"),
        ("skipped d.md", "TOML"),
        ("skipped e.txt", "no text"),
        ("skipped f.txt", "UTF-8"),
        ("skipped h.png", ".jsonl"),
    ];
    for corpus in [fixture.open(), fixture.open()] {
        assert_eq!(names(find(&corpus, "tide")), ["a.jsonl#L1", "a.jsonl#L2"]);
        assert_eq!(caveats(&corpus).len(), expected.len());
        let files = corpus.files().unwrap();
        assert_eq!((files.indexed, files.unreadable), (1, 6));
        for (caveat, (start, cause)) in caveats(&corpus).iter().zip(expected) {
            assert!(
                caveat.starts_with(start) && caveat.contains(cause),
                "{caveat}"
            );
        }
    }
}

#[test]
fn a_flood_of_bad_lines_is_counted() {
    let corpus =
        CorpusFixture::new(&[("a.jsonl", &("?\n".repeat(130) + &crate::records(["tide"])))]).open();
    assert_eq!(names(find(&corpus, "tide")), ["a.jsonl#L131"]);
    assert!(caveats(&corpus)[100].starts_with("skipped 30 more lines"));
}

#[test]
fn a_given_tier_overrules_each_document_and_admits_a_misspelled_one() {
    let mut fixture = CorpusFixture::new(&[
        ("a.md", "---\ntier: 1\n---\ntide"),
        ("b.md", "---\ntier: gold\n---\ntide"),
    ]);
    let tiers = |fixture: &CorpusFixture| {
        Vec::from_iter(
            find(&fixture.open(), "tide")
                .iter()
                .map(|document| document.tier),
        )
    };
    assert_eq!(tiers(&fixture), [Some(Tier::One)]);
    fixture.corpora.tier = Some(Tier::Three);
    assert_eq!(tiers(&fixture), [Some(Tier::Three); 2]);
    fixture.corpora.tier = None;
    assert_eq!(tiers(&fixture), [Some(Tier::One)]);
}

#[test]
fn every_format_is_indexed_in_any_letter_case() {
    let page = "<meta name=citation_doi content=10.1000/a1><p>The tide rose.";
    let fixture = CorpusFixture::new(&[
        ("a.HTML", page),
        ("b/c.Tsv", "what\twhen\ntide\tMay"),
        ("e.PDF", "tide"),
    ]);
    fixture.write("d.RsT", "The tide fell.");
    let corpus = fixture.open();
    let mut found = Vec::from_iter(
        find(&corpus, "tide")
            .into_iter()
            .map(|it| (it.file.unwrap(), it.doi)),
    );
    found.sort();
    let doi = Some("10.1000/a1".to_owned());
    assert_eq!(
        found,
        [
            ("a.HTML".into(), doi),
            ("b/c.Tsv".into(), None),
            ("d.RsT".into(), None)
        ]
    );
    assert!(caveats(&corpus)[0].starts_with("skipped e.PDF: it is damaged"));
}

#[test]
fn the_reader_says_why_it_ignored_a_field() {
    let fixture = CorpusFixture::new(&[("a.md", "---\ndate: 03/04/2024\n---\ntide")]);
    let reading = Reader::new(&fixture.limits).file_with_caveats(&fixture.path("a.md"), None);
    let (documents, caveats) = reading.unwrap();
    assert_eq!(documents, [Document::new("corpus:a.md", "tide")]);
    assert!(caveats[0].to_string().contains("ambiguous"));
}
