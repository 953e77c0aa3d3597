use admiralty_core::{Document, Limits};
use admiralty_read::{ReadError, Reader};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::office::{self, Parts};
use crate::{paragraphs, plain, read, rst, zipped};

fn book() -> Parts {
    let contents = r#"<package><metadata><title>Tides</title><creator>Ann</creator><creator>Bo</creator><date>2024-03</date></metadata>
        <manifest><item id="a" href="a.xhtml"/><item id="b" href="b%201.xhtml"/><item id="n" href="a.xhtml" properties="nav"/></manifest>
        <spine><itemref idref="n"/><itemref idref="b"/><itemref idref="a"/></spine></package>"#;
    vec![
        ("META-INF/container.xml", r#"<container><rootfile full-path="book/all.opf"/></container>"#.into()),
        ("book/all.opf", contents.into()),
        ("book/a.xhtml", "<html><body><p>It fell.</p></body></html>".into()),
        ("book/b 1.xhtml", "<html><head><title/></head><body><h1>Flood</h1><p>It rose<br/>and held.</p></body></html>".into()),
    ]
}

#[test]
fn a_book_is_read_in_the_order_of_its_spine() {
    let document = read("a.epub", zipped(&book())).unwrap();
    assert_eq!(
        paragraphs(&document),
        ["Flood", "It rose and held.", "It fell."]
    );
    assert_eq!(document.title.as_deref(), Some("Tides"));
    assert_eq!(document.author.as_deref(), Some("Ann; Bo"));
    assert_eq!(document.published, "2024-03".parse().ok());

    let mut locked = book();
    locked.push((
        "META-INF/encryption.xml",
        r#"<encryption><CipherReference URI="book/a.xhtml"/></encryption>"#.into(),
    ));
    assert_eq!(read("a.epub", zipped(&locked)), Err(ReadError::Encrypted));
}

const MAIL: &str = "From: Ann <ann@a.example>\nSubject: =?utf-8?q?Geb=C3=BChr?=\nDate: Tue, 5 Mar 2024 23:30:00 -0800\n\
    Content-Type: multipart/mixed; boundary=x\n\n--x\nContent-Type: text/plain; charset=latin1\n\
    Content-Transfer-Encoding: quoted-printable\n\nIt is =A34.\n> What does a berth on the east quay\n> cost by the night?\n\
    --x\nContent-Type: application/pdf\nContent-Disposition: attachment; filename=dues.pdf\n\nx\n--x--\n";

#[test]
fn an_email_names_its_sender_and_what_was_attached() {
    let document = read("a.eml", MAIL).unwrap();
    assert_eq!(
        paragraphs(&document),
        [
            "Gebühr",
            "From: Ann <ann@a.example>; Date: 2024-03-05",
            "It is £4.",
            "What does a berth on the east quay cost by the night?"
        ]
    );
    assert_eq!(document.published, "2024-03-05".parse().ok());
    assert_eq!(document.omissions, ["its attachment dues.pdf was not read"]);
    let page = read(
        "a.eml",
        "Subject: Dues\nContent-Type: text/html\n\n<p>It is <s>3</s> 4.<p hidden>No.",
    );
    assert_eq!(page.unwrap().text, "Dues\n\nIt is 4.");
}

#[test]
fn a_fetched_body_goes_by_its_media_type() {
    for (media_type, name, bytes) in [
        ("application/epub+zip", "a.epub", zipped(&book())),
        (
            "application/vnd.oasis.opendocument.text",
            "a.odt",
            zipped(&office::open_text()),
        ),
        (
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            "a.xlsx",
            zipped(&office::workbook()),
        ),
        ("message/rfc822", "a.eml", MAIL.into()),
        ("text/x-rst", "a.rst", rst::GUIDE.into()),
    ] {
        let fetched = Reader::new(&Limits::default()).bytes(
            bytes.clone(),
            Some(media_type),
            "https://a.example/a",
        );
        assert_eq!(fetched.unwrap().text, read(name, bytes).unwrap().text);
    }
}

fn assert_in_order(document: &Document) {
    let structure = &document.structure;
    let rows = || structure.tables.iter().flat_map(|table| &table.rows);
    let lists: [Vec<_>; 4] = [
        structure.headings.iter().map(|it| &it.bytes).collect(),
        structure.list_items.iter().collect(),
        rows().map(|row| &row.bytes).collect(),
        rows()
            .flat_map(|row| &row.cells)
            .map(|it| &it.bytes)
            .collect(),
    ];
    for ranges in lists {
        assert!(
            ranges
                .iter()
                .all(|&it| document.text.get(it.clone()).is_some())
        );
        assert!(ranges.windows(2).all(|it| it[0].end <= it[1].start));
    }
    assert!(document.page_starts.is_sorted());
}

const SCRAPS: [&str; 12] = [
    "", "0", "99999", "\n", "\n\n", "  ", "é", "潮", "|", "+", "-", ",",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_files_never_break_a_reader(
        sample: Index,
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..4_usize, any::<Index>()), 1..5),
    ) {
        let alone = |text: &str| vec![("", text.to_owned())];
        let samples = [
            ("a.xlsx", office::workbook()),
            ("a.pptx", office::deck()),
            ("a.odt", office::open_text()),
            ("a.ods", office::open_sheet()),
            ("a.epub", book()),
            ("a.eml", alone(MAIL)),
            ("a.rst", alone(rst::GUIDE)),
            ("a.txt", alone(plain::NOTICE)),
            ("a.csv", alone("Dues\nQuay,Share,\n,2023,2024\nBoats:\nEast,1,2\n")),
            ("a.md", alone("| |Share| |\n|-|-|-|\n| |2023|2024|\n|East|$|2|\n\n1. A <s>b</s>\n\n<table><tr><td rowspan=2>a<td colspan=2>1<tr><td>2<td>%</table>")),
        ];
        let (name, mut parts) = sample.get(&samples).clone();
        for (part, place, length, scrap) in edits {
            let text = &mut part.get_mut(&mut parts).1;
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), scrap.get::<&str>(&SCRAPS));
        }
        let file = if parts.len() > 1 { zipped(&parts) } else { parts.remove(0).1.into_bytes() };
        match read(name, file) {
            Ok(document) => assert_in_order(&document),
            Err(error) => prop_assert!(!error.to_string().contains("broke down"), "{name}"),
        }
    }
}
