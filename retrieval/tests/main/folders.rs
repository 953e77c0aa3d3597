use admiralty_retrieval::{Corpus, CorpusError};

use crate::{CorpusFixture, caveats, find, names, records};

#[test]
fn hidden_files_reports_and_the_index_are_passed_over_in_silence() {
    let files = [
        "a/b.txt",
        ".git/c.txt",
        ".d.md",
        "research-report.md",
        "out/research-plan.md",
        "research-sources.json",
    ];
    let fixture = CorpusFixture::new(&files.map(|name| (name, "tide")));
    for _ in 0..2 {
        let corpus =
            Corpus::open(&fixture.corpora, fixture.path("indexes"), &fixture.limits).unwrap();
        assert_eq!(
            (names(find(&corpus, "tide")), caveats(&corpus)),
            (vec!["a/b.txt".to_owned()], vec![])
        );
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_a_broken_one_is_named() {
    let fixture = CorpusFixture::new(&[("a/b.txt", "tide"), ("../outside.txt", "tide")]);
    let links = [
        ("a/loop", ""),
        ("again.txt", "a/b.txt"),
        ("in.txt", "../outside.txt"),
        ("lost.txt", "nowhere"),
        (".#lock", "nowhere"),
    ];
    for (link, target) in links {
        std::os::unix::fs::symlink(fixture.path(target), fixture.path(link)).unwrap();
    }
    let corpus = fixture.open();
    assert_eq!(names(find(&corpus, "tide")), ["a/b.txt", "in.txt"]);
    assert!(matches!(&caveats(&corpus)[..], [only] if only.starts_with("skipped lost.txt")));
}

#[test]
fn several_paths_give_distinct_names_in_any_order() {
    let mut fixture = CorpusFixture::new(
        &["x/notes/a.txt", "y/notes/a.txt", "y/mail/a.txt"].map(|name| (name, "tide")),
    );
    for (paths, expected) in [
        (&["x/notes/a.txt"][..], &["a.txt"][..]),
        (&["y", "y/../y/"], &["mail/a.txt", "notes/a.txt"]),
        (&["x/notes", "y/mail"], &["mail/a.txt", "notes/a.txt"]),
        (&["y/notes", "x/notes"], &["x/notes/a.txt", "y/notes/a.txt"]),
        (
            &["x/notes/a.txt", "y/mail/a.txt"],
            &["mail/a.txt", "notes/a.txt"],
        ),
        (&["y/mail/a.txt", "y"], &["y/mail/a.txt", "y/notes/a.txt"]),
    ] {
        fixture.corpora.paths = paths.iter().map(|path| fixture.path(path)).collect();
        for _ in 0..2 {
            assert_eq!(names(find(&fixture.open(), "tide")), expected, "{paths:?}");
            fixture.corpora.paths.reverse();
        }
    }
}

#[test]
fn a_missing_or_empty_corpus_is_an_error_that_says_why() {
    let mut fixture = CorpusFixture::new(&[]);
    let error = |fixture: &CorpusFixture| fixture.try_open().unwrap_err().to_string();
    assert!(error(&fixture).ends_with("holds no readable document"));
    fixture.write("a.jsonl", "{}\n[]");
    assert!(
        error(&fixture)
            .ends_with("skipped a.jsonl#L1: its \"text\" is missing or empty (and 1 more)")
    );
    fixture.corpora.paths.push(fixture.path("absent"));
    assert!(
        matches!(fixture.try_open(), Err(CorpusError::Path { path, .. }) if path == fixture.path("absent"))
    );
}

#[test]
fn an_unusable_index_root_is_named() {
    let fixture = CorpusFixture::new(&[("a.txt", "tide"), ("../indexes", "a file")]);
    assert!(
        matches!(fixture.try_open(), Err(CorpusError::Index { folder, .. }) if folder.starts_with(fixture.indexes()))
    );
}

#[test]
fn limits_hold_whether_or_not_the_index_is_reused() {
    let mut fixture = CorpusFixture::new(&[
        ("a.jsonl", &records(["tide"; 3])),
        ("b.txt", &"tide ".repeat(10)),
    ]);
    for _ in 0..2 {
        fixture.limits.corpus_documents = 3;
        assert!(matches!(
            fixture.try_open(),
            Err(CorpusError::TooLarge { limit: 3 })
        ));
        fixture.limits.corpus_documents = 4;
        assert_eq!(fixture.open().documents(), 4);
    }
    fixture.limits.file_bytes = 49;
    assert_eq!(
        caveats(&fixture.open()),
        ["skipped b.txt: it is larger than the limit of 49 bytes (file_bytes)"]
    );
    fixture.limits.file_bytes = 50;
    assert_eq!(fixture.open().documents(), 4);
}
