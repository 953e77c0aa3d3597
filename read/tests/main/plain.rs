use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1252};

use crate::{headings, items, paragraphs, read};

pub(crate) const NOTICE: &str = "\
Harbour notice
==============

The barrier closed eleven times last winter, and the office of
Port Ansel expects that number to grow. Masters of all deep-
water vessels should therefore call ahead.

2.1 Dues

- A berth costs four crowns a night, which is payable to the
  harbour master.
- A tug costs nine.

The tide comes in
and goes again

Tern      12 000      4
";

#[test]
fn wrapped_lines_are_joined_and_others_are_not() {
    let document = read("a.txt", NOTICE).unwrap();
    assert_eq!(document.title.as_deref(), Some("Harbour notice"));
    assert_eq!(
        headings(&document),
        [(1, "Harbour notice"), (3, "2.1 Dues")]
    );
    assert_eq!(
        items(&document),
        [
            "A berth costs four crowns a night, which is payable to the harbour master.",
            "A tug costs nine."
        ]
    );
    let all = paragraphs(&document);
    assert!(
        all[1].contains("office of Port")
            && all[1].ends_with("deep-water vessels should therefore call ahead.")
    );
    assert_eq!(
        all[5..],
        [
            "The tide comes in",
            "and goes again",
            "Tern      12 000      4"
        ]
    );
}

#[test]
fn a_paragraph_a_line_stays_so_and_the_name_is_the_title() {
    let lines = [
        "The barrier closed eleven times last winter.",
        "The port office expects that number to grow.",
    ];
    let document = read("log.txt", lines.join("\n")).unwrap();
    assert_eq!(paragraphs(&document), lines);
    assert_eq!(document.title.as_deref(), Some("log.txt"));
}

#[test]
fn text_is_read_as_windows_saves_it() {
    for (encoding, text) in [
        (WINDOWS_1252, "A berth costs £4."),
        (WINDOWS_1252, "Die Gebühr beträgt 4 €."),
        (GBK, "潮水上涨，闸门关闭。"),
        (SHIFT_JIS, "潮が満ちて、水門が閉じた。"),
    ] {
        assert_eq!(read("a.txt", encoding.encode(text).0).unwrap().text, text);
        let wide = Vec::from_iter(
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes),
        );
        assert_eq!(read("a.txt", wide).unwrap().text, text);
    }
    for (encoding, text, row) in [
        (GBK, "港口,旅客\n上海,84", "港口: 上海; 旅客: 84."),
        (SHIFT_JIS, "港,旅客数\n横浜,84", "港: 横浜; 旅客数: 84."),
    ] {
        assert_eq!(read("a.csv", encoding.encode(text).0).unwrap().text, row);
    }
}

#[test]
fn a_title_block_and_numbered_clauses_give_headings() {
    let text = "Harbour Rules\nSecond edition, 2024\n\n1. Dues.\n\nA berth costs four crowns.\n\n1. Moor.\n\n2. Pay.\n\nThen leave.";
    assert_eq!(
        headings(&read("a.txt", text).unwrap()),
        [(1, "Harbour Rules"), (2, "1. Dues.")]
    );
}
