use std::fs;
use std::path::PathBuf;

use crate::{CorpusFixture, find, names, records};

/// The index's files with this extension, and what they hold.
fn parts(fixture: &CorpusFixture, extension: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let files = fixture
        .index_files()
        .into_iter()
        .filter(|path| path.extension().is_some_and(|own| own == extension));
    files
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn only_files_that_changed_are_read_again() {
    let fixture = CorpusFixture::new(&[("kept.txt", "tide")]);
    fixture.open();
    let (segments, commit) = (parts(&fixture, "store"), parts(&fixture, "json"));
    fixture.open();
    assert_eq!(parts(&fixture, "json"), commit);

    fixture.write("changed.txt", "moon");
    fixture.write("gone.txt", "tide");
    let earlier = fixture.open();
    fixture.write("changed.txt", "a tide");
    fixture.write("new.txt", "tide");
    fs::remove_file(fixture.path("gone.txt")).unwrap();
    let later = fixture.open();

    assert_eq!(
        names(find(&later, "tide")),
        ["kept.txt", "new.txt", "changed.txt"]
    );
    assert_eq!(find(&later, "moon"), []);
    assert!(parts(&fixture, "store").contains(&segments[0]));
    assert_eq!(names(find(&earlier, "tide")), ["gone.txt", "kept.txt"]);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_date_is_seen() {
    let fixture = CorpusFixture::new(&[]);
    let now = std::time::SystemTime::now();
    for word in ["tide", "moon"] {
        fs::write(fixture.path("a.txt"), word).unwrap();
        fs::File::options()
            .write(true)
            .open(fixture.path("a.txt"))
            .unwrap()
            .set_modified(now)
            .unwrap();
        assert_eq!(names(find(&fixture.open(), word)), ["a.txt"]);
    }
}

#[test]
fn many_can_open_one_corpus_at_once() {
    let fixture = CorpusFixture::new(&[("a.jsonl", &records(["tide"; 40]))]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(find(&fixture.open(), "tide").len(), 40));
        }
    });
}

#[test]
fn a_refresh_that_died_before_its_commit_is_done_again() {
    let fixture = CorpusFixture::new(&[("a.jsonl", &records(["tide"; 9])), ("b.txt", "tide")]);
    fixture.open();
    let before = Vec::from_iter(
        fixture
            .index_files()
            .into_iter()
            .map(|path| (fs::read(&path).unwrap(), path)),
    );
    fixture.write("b.txt", "moon moon");
    fixture.open();
    // Everything that the refresh wrote stays, and is known to the index, but the old commit is back.
    before
        .iter()
        .filter(|(_, path)| !path.ends_with(".managed.json"))
        .for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
    let corpus = fixture.open();
    assert_eq!(
        (corpus.documents(), names(find(&corpus, "moon"))),
        (10, vec!["b.txt".to_owned()])
    );
}

#[test]
fn a_damaged_index_is_built_again() {
    let fixture = CorpusFixture::new(&[("a.txt", "tide")]);
    fixture.open();
    for extension in ["json", "store", "term", "idx", "fast", "fieldnorm"] {
        let parts = parts(&fixture, extension);
        assert!(!parts.is_empty());
        parts
            .iter()
            .for_each(|(path, bytes)| fs::write(path, &bytes[..bytes.len() / 2]).unwrap());
        assert_eq!(
            names(find(&fixture.open(), "tide")),
            ["a.txt"],
            "{extension}"
        );
    }
}

#[test]
fn indexing_that_runs_out_of_time_says_so_and_is_completed_later() {
    let long = "The tide was low all day at the quay and nothing moved.\n\n".repeat(20_000);
    let fixture = CorpusFixture::new(&[
        ("a.md", &(long + "A whale came.")),
        ("b.md", "A whale left."),
    ]);
    let hurried = admiralty_retrieval::Indexing {
        time: Some(std::time::Duration::ZERO),
        ..Default::default()
    };
    let corpus = admiralty_retrieval::Corpus::open_with(
        &fixture.corpora,
        fixture.indexes(),
        &fixture.limits,
        &hurried,
    )
    .unwrap();
    let said = crate::caveats(&corpus);
    assert!(
        said[0].starts_with("read only part of a.md") && said[1].starts_with("skipped b.md"),
        "{said:?}"
    );
    assert!(find(&corpus, "whale").is_empty() && find(&corpus, "tide").len() == 1);

    let corpus = fixture.open();
    assert_eq!(
        (find(&corpus, "whale").len(), crate::caveats(&corpus).len()),
        (2, 0)
    );
}
