//! Signs, struck-out text and form fields.

use pdf_extract::{Dictionary, Document, Object, dictionary};

use super::read;
use super::tests::{build, plain, read_pages, saved, stream, text, text_of};

fn numbers(numbers: &[i32]) -> Vec<Object> {
    numbers.iter().map(|&number| number.into()).collect()
}

fn string(text: &str) -> Object {
    Object::string_literal(text)
}

/// The text of a page that has one more entry, which may refer to new objects.
fn text_with(contents: &str, key: &str, entry: impl FnOnce(&mut Document) -> Object) -> String {
    let mut file = build(plain(&[contents]), dictionary! {});
    let (entry, page) = (entry(&mut file), file.page_iter().next().unwrap());
    file.get_dictionary_mut(page).unwrap().set(key, entry);
    read(&saved(file)).unwrap().text
}

/// "50 ", then `codes` in the font, then "g".
fn dose(mut font: Dictionary, to_unicode: &str, codes: &str) -> String {
    let contents = format!("BT 72 600 Td /R 10 Tf (50 ) Tj /S 10 Tf {codes} Tj /R 10 Tf (g) Tj ET");
    text_with(&contents, "Resources", |file| {
        let map = format!("1 beginbfchar {to_unicode} endbfchar");
        font.set("ToUnicode", file.add_object(stream(dictionary! {}, &map)));
        let roman = dictionary! { "Subtype" => "Type1", "BaseFont" => "Courier" };
        dictionary! { "Font" => dictionary! { "R" => roman, "S" => font } }.into()
    })
}

#[test]
fn a_font_of_signs_gives_signs() {
    let font = |name: &str| dictionary! { "Subtype" => "TrueType", "BaseFont" => name, "Encoding" => "WinAnsiEncoding" };
    let nameless = |width| {
        let mut font = font("F3");
        font.extend(&dictionary! { "FirstChar" => 1, "Widths" => numbers(&[width]) });
        font
    };
    let renamed = |name: &str| dictionary! { "Subtype" => "Type1", "Encoding" => dictionary! { "Differences" => vec![50.into(), name.into()] } };
    for (font, to_unicode, codes, expected) in [
        (font("Symbol"), "", "(m)", "50 µg"),
        (font("ABCDEF+SymbolMT"), "", "<B12DA3B0>", "50 ±−≤°g"),
        (font("SymbolMT"), "<01> <F06D>", "<01>", "50 µg"),
        (font("SymbolMT"), "<01> <006D>", "<01>", "50 µg"),
        (font("SegoeUISymbol"), "", "(m)", "50 mg"),
        (font("ZapfDingbats"), "", "(4)", "50 ✔g"),
        (font("Wingdings-Regular"), "<01> <F0FE>", "<016F>", "50 ☒☐g"),
        (nameless(576), "<01> <F06D>", "<01>", "50 µg"),
        (nameless(700), "<01> <F06D>", "<01>", "50 \u{FFFD}g"),
        (renamed("H9262"), "", "(2)", "50 µg"),
        (renamed("sevenoldstyle"), "", "(2)", "50 7g"),
    ] {
        assert_eq!(
            dose(font, to_unicode, codes),
            expected,
            "{to_unicode} {codes}"
        );
    }
}

#[test]
fn actual_text_stands_for_its_glyphs() {
    let page = "BT 72 600 Td /R 10 Tf (Up ) Tj /Span <</ActualText <FEFF00B10035>>> BDC /P BMC (x) Tj EMC (y) Tj EMC ( mm) Tj ET";
    assert_eq!(text_of(page), "Up ±5 mm");
}

/// "40" runs from 138 to 150.
const FEE: &str = "The fee is 40 55 crowns.";

#[test]
fn a_line_through_text_strikes_it_out() {
    let with = |path: &str| text_of(&(text(72, 600, 10, &[FEE]) + path));
    for strike in ["138 603 m 150 603 l S", "138 602.5 12 0.6 re f"] {
        assert_eq!(with(strike), "The fee is 55 crowns.");
    }
    for other in [
        "138 598.5 m 150 598.5 l S",
        "20 603 m 500 603 l S",
        "9 w 138 603 m 150 603 l S",
        "138 597 12 12 re f",
        "138 603 m 150 603 l n",
    ] {
        assert_eq!(with(other), FEE, "{other}");
    }
}

#[test]
fn an_annotation_strikes_text_out() {
    let with = |kind: &str| {
        let corners = numbers(&[138, 609, 150, 609, 138, 598, 150, 598]);
        let annotation = dictionary! { "Subtype" => kind, "QuadPoints" => corners };
        text_with(&text(72, 600, 10, &[FEE]), "Annots", |_| {
            vec![annotation.into()].into()
        })
    };
    assert_eq!(with("StrikeOut"), "The fee is 55 crowns.");
    assert_eq!(with("Highlight"), FEE);
}

fn widget(area: [i32; 4], mut entries: Dictionary) -> Object {
    entries.extend(&dictionary! { "Subtype" => "Widget", "Rect" => numbers(&area) });
    entries.into()
}

#[test]
fn a_fields_value_follows_its_label() {
    let options = vec![vec![string("N"), string("Norway")].into()];
    let inherited = dictionary! { "FT" => "Tx", "V" => string("Petrel\rof Tarn") };
    for (label, entries, expected) in [
        (
            "Draught:",
            dictionary! { "FT" => "Tx", "V" => string("6.5") },
            "Draught: 6.5",
        ),
        (
            "Name _________________________",
            dictionary! { "Parent" => inherited },
            "Name: Petrel of Tarn",
        ),
        (
            "Flag",
            dictionary! { "FT" => "Ch", "V" => string("N"), "Opt" => options },
            "Flag: Norway",
        ),
        (
            "Code",
            dictionary! { "FT" => "Tx", "V" => string("7"), "Ff" => 1 << 13 },
            "Code",
        ),
        (
            "Hidden",
            dictionary! { "FT" => "Tx", "V" => string("7"), "F" => 2 },
            "Hidden",
        ),
    ] {
        let left = if label.contains('_') { 100 } else { 250 };
        let field = widget([left, 596, 400, 612], entries);
        let page = text(72, 600, 10, &[label]);
        assert_eq!(text_with(&page, "Annots", |_| vec![field].into()), expected);
    }
}

#[test]
fn a_label_may_stand_over_its_field() {
    let page = text(72, 615, 8, &["Port"]) + &text(300, 615, 8, &["Berth"]);
    let field = |left, value| {
        widget(
            [left, 596, left + 200, 612],
            dictionary! { "FT" => "Tx", "V" => string(value) },
        )
    };
    let read = text_with(&page, "Annots", |_| {
        vec![field(72, "Tarn"), field(300, "4")].into()
    });
    assert!(
        read.contains("Port: Tarn") && read.contains("Berth: 4"),
        "{read}"
    );
}

#[test]
fn a_formatted_value_is_read_as_it_is_shown() {
    let read = text_with(&text(72, 600, 10, &["Rate:"]), "Annots", |file| {
        let fonts = dictionary! { "R" => dictionary! { "BaseFont" => "Courier" } };
        let form = dictionary! { "Resources" => dictionary! { "Font" => fonts } };
        let shown = file.add_object(stream(form, &text(2, 2, 10, &["15%"])));
        let entries = dictionary! {
            "FT" => "Tx", "V" => string("0.15"), "AA" => dictionary! { "F" => dictionary! {} }, "AP" => dictionary! { "N" => shown },
        };
        vec![widget([150, 596, 250, 612], entries)].into()
    });
    assert_eq!(read, "Rate: 15%");
}

#[test]
fn boxes_show_which_is_ticked() {
    let page = text(86, 600, 10, &["Diesel"]) + &text(146, 600, 10, &["Sail"]);
    let button = |left, state: &str| {
        let group = dictionary! { "FT" => "Btn", "V" => "Sail" };
        let states = dictionary! { "N" => dictionary! { state => Object::Boolean(true) } };
        widget(
            [left, 598, left + 10, 608],
            dictionary! { "Parent" => group, "AP" => states },
        )
    };
    let read = text_with(&page, "Annots", |_| {
        vec![button(72, "Diesel"), button(132, "Sail")].into()
    });
    assert_eq!(read, "☐ Diesel ☒ Sail");
}

#[test]
fn pages_that_give_no_text_are_named_by_their_cause() {
    let scan = "q 400 0 0 100 72 400 cm /Image Do Q";
    let unmapped = "BT /Unmapped 10 Tf 72 600 Td <00010002> Tj ET";
    let typed = text(72, 600, 10, &["Typed."]) + "q 20 0 0 20 72 400 cm /Image Do Q";
    let omissions = read_pages(&[&typed, scan, scan, unmapped, scan, ""])
        .unwrap()
        .omissions;
    assert_eq!(omissions.len(), 2);
    assert!(omissions[0].starts_with("3 scanned pages (2-3, 5) were not read; install"));
    assert!(omissions[1].starts_with("text is missing from 1 page (4) because a font"));

    let corrupt = stream(dictionary! { "Filter" => "FlateDecode" }, "x^\x07rubbish");
    let pages = [plain(&[&typed]), vec![corrupt]].concat();
    let document = read(&saved(build(pages, dictionary! {}))).unwrap();
    assert_eq!(
        document.omissions,
        ["1 damaged page (2) was not read in full"]
    );
}
