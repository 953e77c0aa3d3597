use admiralty_core::Limits;
use admiralty_retrieval::json_lines;

#[derive(serde::Deserialize)]
struct Record {
    id: String,
}

fn read(bytes: impl AsRef<[u8]>, limit: u64) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut limits = Limits::default();
    limits.file_bytes = limit;
    let lines = json_lines::<Record>(file.path(), &limits).unwrap();
    lines
        .map(|line| {
            format!(
                "{} {}",
                line.number,
                line.value
                    .map_or_else(|error| error.to_string(), |record| record.id)
            )
        })
        .collect()
}

#[test]
fn the_reader_gives_every_record_or_names_the_bad_one() {
    let fixture = crate::CorpusFixture::new(&[("a.jsonl", &crate::records(["one", "two"]))]);
    let reader = admiralty_retrieval::Reader::new(&fixture.limits);
    let documents = reader.file(&fixture.path("a.jsonl"), None).unwrap();
    assert_eq!(crate::names(documents), ["a.jsonl#L1", "a.jsonl#L2"]);
    let error = crate::read("a.jsonl", crate::records(["one"]) + "\n{}").unwrap_err();
    assert!(error.to_string().starts_with("line 3: "), "{error}");
}

#[test]
fn lines_are_numbered_as_in_an_editor_however_the_file_was_saved() {
    let clean = "\n{\"id\": \"é\"}\n \t\n\u{feff}{\"id\": \"b\"}";
    for end in ["\n", "\r\n", "\r"] {
        let text = clean.replace('\n', end);
        let marked = format!("\u{feff}{text}{end}{end}");
        let utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [text.as_bytes(), marked.as_bytes(), &utf16] {
            assert_eq!(read(bytes, 100), ["2 é", "4 b"]);
        }
    }
}

#[test]
fn a_bad_line_names_its_cause_and_costs_only_itself() {
    let long = "x".repeat(50_000);
    let lines = [
        "{\"id\": \"北京\",}".as_bytes(),
        b"{}",
        b"{\"id\": \"caf\xE9\"}",
        long.as_bytes(),
        b"{\"id\": \"last\"}",
    ];
    assert_eq!(
        read(lines.join(&b'\n'), 100),
        [
            "1 the line is not one whole JSON value: trailing comma at column 13",
            "2 missing field `id`",
            "3 the line is not UTF-8; save the file as UTF-8",
            "4 the line is longer than the limit of 100 bytes (file_bytes)",
            "5 last",
        ]
    );
}

#[test]
fn the_limit_leaves_out_the_line_end_wherever_the_buffer_ends() {
    let line = "{\"id\":\"a\"}\r\n";
    assert_eq!(
        read(line.repeat(9000), 10),
        Vec::from_iter((1..=9000).map(|number| format!("{number} a")))
    );
    assert!(read(line, 9)[0].contains("longer than"));
}

#[test]
fn a_folder_or_a_missing_file_fails_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("absent")] {
        assert!(json_lines::<Record>(path, &Limits::default()).is_err());
    }
}
