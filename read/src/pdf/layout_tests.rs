//! Headings, margins and the direction of writing.

use admiralty_core::Document;

use super::page::{Canvas, Glyph};
use super::tests::{read_pages, text, text_of};

const SENTENCE: &str = "The harbour was open on every day of the year, whatever the weather did.";

fn set(font: &str, size: i32, y: i32, line: &str) -> String {
    format!("BT /{font} {size} Tf 72 {y} Td ({line}) Tj ET ")
}

/// A page of headings in the given fonts and sizes, each over a sentence.
fn sections(headings: &[(&str, i32, &str)]) -> String {
    let section = |(index, &(font, size, heading)): (i32, _)| {
        set(font, size, 640 - 60 * index, heading) + &set("R", 10, 615 - 60 * index, SENTENCE)
    };
    (0..).zip(headings).map(section).collect()
}

fn outline(document: &Document) -> Vec<(u8, &str)> {
    let headings = document.structure.headings.iter();
    headings
        .map(|heading| (heading.level, &document.text[heading.bytes.clone()]))
        .collect()
}

fn levels(headings: &[(&str, i32, &str)]) -> Vec<u8> {
    let document = read_pages(&[&sections(headings)]).unwrap();
    outline(&document).iter().map(|&(level, _)| level).collect()
}

#[test]
fn headings_are_ranked_by_their_type_and_numbers() {
    let by_type = [
        ("B", 16, "Ports"),
        ("B", 10, "THE NORTH"),
        ("B", 10, "Orsk"),
        ("B", 10, "Velm"),
        ("B", 16, "Ships"),
    ];
    assert_eq!(levels(&by_type), [1, 2, 3, 3, 1]);
    assert_eq!(
        levels(&[
            ("B", 10, "1 Method"),
            ("B", 10, "1.1 Tides"),
            ("B", 10, "2 Results")
        ]),
        [1, 2, 1]
    );
    let divisions = [
        ("B", 10, "PART II"),
        ("B", 10, "Item 8. Accounts"),
        ("B", 10, "Note 3. Debt"),
        ("B", 10, "BONDS"),
        ("B", 10, "Item 9. Other"),
    ];
    assert_eq!(levels(&divisions), [1, 2, 3, 4, 2]);
}

#[test]
fn a_heading_that_returns_in_every_section_is_under_that_section() {
    let names = ["Ferries", "Results", "Tugs", "Results", "Barges", "Results"];
    assert_eq!(
        levels(&names.map(|name| ("B", 10, name))),
        [1, 2, 1, 2, 1, 2]
    );
}

#[test]
fn a_statement_is_not_under_the_auditors_report_and_its_title_is_mended() {
    let report =
        sections(&[("B", 10, "AUDITOR'S REPORT")]) + &set("R", 10, 400, "We read each sheet.");
    let document = read_pages(&[&report, &sections(&[("B", 10, "Group Balance Shee t")])]).unwrap();
    assert_eq!(
        outline(&document),
        [(1, "AUDITOR'S REPORT"), (1, "Group Balance Sheet")]
    );
}

#[test]
fn list_items_are_marked_and_a_bold_sentence_is_no_heading() {
    let page = set("B", 10, 640, SENTENCE)
        + &text(72, 600, 10, &["\\225 Ropes", "\\225 Chains"])
        + &text(72, 500, 10, &[SENTENCE; 2]);
    let document = read_pages(&[&page]).unwrap();
    let items = document.structure.list_items.iter();
    let items = Vec::from_iter(items.map(|item| &document.text[item.clone()]));
    assert_eq!(
        (items, outline(&document)),
        (vec!["• Ropes", "• Chains"], vec![])
    );
}

#[test]
fn a_title_over_figures_stays_on_each_page_that_has_it() {
    let page = |figures| {
        set("B", 10, 750, "Statement of Cash")
            + &text(300, 712, 10, &["2041"])
            + &set("R", 10, 712, "Item")
            + &text(72, 700, 10, &["Fares", "Fuel"])
            + &text(300, 700, 10, figures)
    };
    let document = read_pages(&[&page(&["12", "7"]), &page(&["15", "9"])]).unwrap();
    assert_eq!(document.text.matches("Statement of Cash").count(), 2);
}

#[test]
fn page_numbers_go_at_any_height() {
    let page = |y, number| text(72, 600, 10, &[SENTENCE]) + &text(300, y, 10, &[number]);
    let document = read_pages(&[&page(400, "17"), &page(300, "18")]).unwrap();
    assert_eq!(document.text, [SENTENCE; 2].join("\n\n"));
}

#[test]
fn line_numbers_go_but_the_numbers_of_a_list_stay() {
    let numbered = |lines: &[&str]| {
        text_of(&(text(40, 600, 10, &["1", "2", "3", "4"]) + &text(72, 600, 10, lines)))
    };
    let prose = [
        "The dredger worked all summer and took",
        "out some 900 tonnes of silt, so that",
        "ships of up to eight metres can now",
        "reach the quay at any state of tide.",
    ];
    assert_eq!(numbered(&prose), prose.join(" "));
    let steps = [
        "Close the outer gates of the lock",
        "Open the paddles at the top end",
        "Wait until the levels are equal",
        "Open the inner gates and move on",
    ];
    assert!(numbered(&steps).contains("3; Wait until"));
}

/// Reads lines whose characters are given as they stand from left to right.
fn read_lines(seen: &[&str], is_drawn_leftwards: bool) -> String {
    let placed = seen
        .iter()
        .zip(0..)
        .flat_map(|(line, row)| line.chars().zip(0..).map(move |(c, place)| (c, place, row)));
    let mut glyphs = Vec::from_iter(placed.filter(|&(c, ..)| c != ' '));
    if is_drawn_leftwards {
        glyphs.reverse();
    }
    let mut canvas = Canvas::new(600.0, 800.0);
    for (c, place, row) in glyphs {
        canvas.glyph(&Glyph {
            text: Some(&c.to_string()),
            origin: (
                100.0 + 5.0 * f64::from(place),
                300.0 + 12.0 * f64::from(row),
            ),
            em: (10.0, 0.0),
            width: 0.5,
            size: 10.0,
            bold: false,
            italic: false,
        });
    }
    let mut document = Document::new("", "");
    super::layout::fill(&mut document, &[canvas.finish()]);
    document.text
}

#[test]
fn hebrew_and_arabic_come_out_in_reading_order() {
    let turned = |words: &str| String::from_iter(words.chars().rev());
    let seen = [
        &turned("ביום"),
        " (12.5%) 1,250 ",
        &turned("מכרה"),
        " Blue Line ",
        &turned("חברת הספנות"),
    ]
    .concat();
    for is_drawn_leftwards in [false, true] {
        assert_eq!(
            read_lines(&[&seen], is_drawn_leftwards),
            "חברת הספנות Blue Line מכרה 1,250 (12.5%) ביום"
        );
    }
    // The shapes of the letters in a word, with one for two letters.
    assert_eq!(
        read_lines(&["25 \u{FEE1}\u{FEFC}\u{FEB3}"], false),
        "سلام 25"
    );
    let quoted = ["The sign says ", &turned("ברוכים הבאים"), " in blue"].concat();
    assert_eq!(
        read_lines(&[&quoted], false),
        "The sign says ברוכים הבאים in blue"
    );
}

#[test]
fn hebrew_columns_are_read_from_the_right() {
    let right = [
        "הספינה יצאה לדרך בבוקר",
        "ושטה לאורך החוף הצפוני",
        "עד שהגיעה אל האי הקטן",
    ];
    let left = [
        "ושם עגנה במשך כל הלילה",
        "בגלל הרוח החזקה שנשבה",
        "מן הים אל תוך המפרץ",
    ];
    let line = |(right, left)| String::from_iter(format!("{right:28}{left:28}").chars().rev());
    let seen = Vec::from_iter(right.into_iter().zip(left).map(line));
    let text = read_lines(&Vec::from_iter(seen.iter().map(String::as_str)), false);
    assert_eq!(text, [right, left].concat().join(" "));
}
