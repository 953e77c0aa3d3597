use std::io::Write;

use admiralty_core::Document;
use flate2::{Compression, write::ZlibEncoder};
use pdf_extract::{
    Dictionary, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary,
};

use super::{ReadError, read};

const IMAGE: &str = "q 612 0 0 792 0 0 cm /Image Do Q ";

pub(super) fn stream(dictionary: Dictionary, content: &str) -> Stream {
    Stream::new(dictionary, content.as_bytes().to_vec())
}

pub(super) fn build(pages: Vec<Stream>, info: Dictionary) -> pdf_extract::Document {
    let mut file = pdf_extract::Document::with_version("1.5");
    let simple = |name: &str| dictionary! { "Subtype" => "Type1", "BaseFont" => name, "Encoding" => "WinAnsiEncoding" };
    let composite = |encoding: &str| {
        let widths: Vec<Object> = vec![1.into(), 3.into(), 500.into()];
        dictionary! { "Subtype" => "Type0", "Encoding" => encoding, "DescendantFonts" => vec![dictionary! { "W" => widths }.into()] }
    };
    let mut mapped = composite("Identity-H");
    let map =
        "1 beginbfrange <0001> <0002> <006D> endbfrange 1 beginbfchar <0003> <FB01> endbfchar";
    mapped.set("ToUnicode", file.add_object(stream(dictionary! {}, map)));
    let image = file.add_object(stream(dictionary! { "Subtype" => "Image" }, ""));
    let shift = [1, 0, 0, 1, 0, -300].map(Object::from).to_vec();
    let form = text(72, 700, 10, &["In the form."]) + "/Form Do";
    let form = file.add_object(stream(
        dictionary! { "Subtype" => "Form", "Matrix" => shift },
        &form,
    ));
    let tree = file.new_object_id();
    let mut kids: Vec<Object> = Vec::new();
    for content in pages {
        let content = file.add_object(content);
        kids.push(
            file.add_object(
                dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content },
            )
            .into(),
        );
    }
    let fonts = dictionary! {
        "R" => simple("Courier"), "B" => simple("Courier-Bold"), "Mapped" => mapped,
        "Unmapped" => composite("Identity-H"), "Chinese" => composite("UniGB-UCS2-H"),
    };
    let resources = dictionary! { "Font" => fonts, "XObject" => dictionary! { "Image" => image, "Form" => form } };
    file.set_object(
        tree,
        dictionary! { "Type" => "Pages", "Kids" => kids, "Resources" => resources },
    );
    let catalog = file.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    let info = file.add_object(info);
    file.trailer = dictionary! { "Root" => catalog, "Info" => info, "ID" => vec![Object::string_literal("id"); 2] };
    file
}

pub(super) fn saved(mut file: pdf_extract::Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.save_to(&mut bytes).unwrap();
    bytes
}

pub(super) fn plain(pages: &[&str]) -> Vec<Stream> {
    pages
        .iter()
        .map(|page| stream(dictionary! {}, page))
        .collect()
}

pub(super) fn read_pages(pages: &[&str]) -> Result<Document, ReadError> {
    read(&saved(build(plain(pages), dictionary! {})))
}

pub(super) fn text_of(page: &str) -> String {
    read_pages(&[page]).unwrap().text
}

pub(super) fn text(x: i32, y: i32, size: i32, lines: &[&str]) -> String {
    let shown: String = lines
        .iter()
        .map(|line| format!("({line}) Tj T* "))
        .collect();
    format!("BT /R {size} Tf {} TL {x} {y} Td {shown}ET ", size * 6 / 5)
}

fn bomb() -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&vec![b' '; 65 << 20]).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn columns_are_read_in_turn_whatever_order_they_are_drawn_in() {
    let right = [
        "reached the mill before the",
        "miller had woken, and took",
        "the wheel away with it.",
    ];
    let left = [
        "The river rose in the night",
        "and ran over the low fields",
        "until, an hour before dawn, it",
    ];
    let page = text(320, 600, 10, &right)
        + &text(200, 700, 20, &["The Great Flood"])
        + &text(120, 600, 10, &left);
    assert_eq!(
        text_of(&page),
        format!("The Great Flood\n\n{} {}", left.join(" "), right.join(" "))
    );
}

#[test]
fn a_paragraph_crosses_pages_without_their_heads_notes_and_numbers() {
    let head =
        text(72, 760, 9, &["Journal of Rivers"]) + "BT /R 9 Tf 0 1 -1 0 20 300 Tm (Stamp) Tj ET ";
    let first = head.clone()
        + &text(72, 200, 10, &["The survey of the northern bank found"])
        + &text(72, 150, 8, &["A note."])
        + &text(300, 40, 9, &["1"]);
    let second = head + &text(72, 600, 10, &["nothing of interest."]) + &text(300, 40, 9, &["2"]);
    let document = read_pages(&[&first, &second, ""]).unwrap();
    assert_eq!(
        document.text,
        "A note.\n\nThe survey of the northern bank found nothing of interest."
    );
    assert_eq!(
        document.page_starts,
        [
            0,
            document.text.find("nothing").unwrap(),
            document.text.len()
        ]
    );
}

#[test]
fn split_words_are_mended_and_compounds_keep_their_hyphen() {
    let lines = [
        "A well-known dam needs some mainte-",
        "nance, as is by now all too well-",
        "known to both of its pro- and anti-",
        "European owners.",
    ];
    assert_eq!(
        text_of(&text(72, 600, 10, &lines)),
        "A well-known dam needs some maintenance, as is by now all too well-known to both of its pro- and anti-European owners."
    );
}

#[test]
fn a_line_of_smaller_code_stays_in_its_sentence() {
    let page = text(72, 600, 10, &["The levels are kept in"])
        + &text(72, 588, 9, &["/var/lib/levels.csv."]);
    assert_eq!(
        text_of(&page),
        "The levels are kept in /var/lib/levels.csv."
    );
}

#[test]
fn headings_and_indents_start_paragraphs() {
    let page = "BT /B 10 Tf 12 TL 72 600 Td (Results) Tj /R 10 Tf (The level rose by a metre.) ' (It fell back the next day.) ' 12 -12 Td (Nobody was hurt.) Tj ET";
    assert_eq!(
        text_of(page),
        "Results\n\nThe level rose by a metre. It fell back the next day.\n\nNobody was hurt."
    );
}

#[test]
fn glyphs_become_the_text_that_a_reader_sees() {
    for (shown, expected) in [
        ("/R 10 Tf [(wa) 20 (ter) -300 (mill)] TJ", "water mill"),
        ("/R 10 Tf (10) Tj /R 7 Tf 4 Ts (3) Tj", "10³"),
        ("/R 10 Tf [(caf\\264) 600 (e)] TJ", "café"),
        ("/R 10 Tf (twice) Tj 0.3 0 Td (twice) Tj", "twice"),
        (
            "/R 10 Tf % note\n\n BI /W 1 ID (\x01 EI (a\\(b\\)) Tj",
            "a(b)",
        ),
        ("/Mapped 10 Tf <0003> Tj 5 0 Td <0002> Tj", "fin"),
        (
            "/Chinese 10 Tf 12 TL <6CB36C34> Tj <4E0A6DA8> '",
            "河水上涨",
        ),
    ] {
        assert_eq!(text_of(&format!("BT 72 600 Td {shown} ET")), expected);
    }
}

#[test]
fn a_form_is_placed_by_its_matrix_and_drawn_once() {
    assert_eq!(
        text_of(&(text(72, 600, 10, &["Above."]) + "/Form Do")),
        "Above.\n\nIn the form."
    );
}

#[test]
fn a_row_keeps_its_headers_but_figures_are_never_taken_for_headers() {
    let table = |names: &[&str], heights: &[&str]| {
        text_of(&(text(72, 600, 10, names) + &text(200, 600, 10, heights)))
    };
    assert_eq!(
        table(&["Gate", "North", "South"], &["Height", "4", "6"]),
        "Gate: North; Height: 4.\n\nGate: South; Height: 6."
    );
    assert_eq!(
        table(&["East", "North", "South"], &["3", "4", "6"]),
        "East; 3.\n\nNorth; 4.\n\nSouth; 6."
    );
}

#[test]
fn the_first_page_stands_in_for_junk_metadata() {
    let page = text(72, 700, 20, &["Floods of the", "Northern Plain"])
        + &text(72, 640, 12, &["First Author and Second Author"])
        + &text(
            72,
            600,
            10,
            &[
                "Earlier work is at doi:10.1000/other, and it is long.",
                "https://doi.org/10.1000/own.",
            ],
        )
        + "BT /R 20 Tf 0 1 -1 0 30 200 Tm (arXiv:2403.00001v1 [cs.CL] 5 Mar 2024) Tj ET "
        + &text(
            72,
            400,
            10,
            &["The rest of the page is set in the type of the body."; 3],
        );
    let with = |title: &str, author: &str| {
        let info = dictionary! { "Title" => Object::string_literal(title), "Author" => Object::string_literal(author) };
        read(&saved(build(plain(&[&page]), info))).unwrap()
    };
    let document = with("Microsoft Word - x.doc", "user1");
    assert_eq!(document.title.unwrap(), "Floods of the Northern Plain");
    assert_eq!(document.author.unwrap(), "First Author, Second Author");
    assert_eq!(document.published.unwrap().to_string(), "2024-03-05");
    assert_eq!(document.doi.unwrap(), "10.1000/own");
    assert!(!document.text.contains("arXiv"));
    let document = with("Floods", "River Board");
    assert_eq!(
        (document.title.unwrap(), document.author.unwrap()),
        ("Floods".into(), "River Board".into())
    );
}

#[test]
fn xmp_gives_the_doi_and_a_reference_list_does_not() {
    let page = text(72, 600, 10, &["References", "doi:10.1000/other"]);
    assert_eq!(read_pages(&[&page]).unwrap().doi, None);
    let mut file = build(plain(&[&page]), dictionary! {});
    let xmp = r#"<r:RDF xmlns:r="r" xmlns:p="p"><r:Description p:doi="10.1000/own"><p:creator><r:Seq><r:li>A One</r:li><r:li>B Two</r:li></r:Seq></p:creator></r:Description></r:RDF>"#;
    let xmp = file.add_object(stream(dictionary! {}, xmp));
    file.catalog_mut().unwrap().set("Metadata", xmp);
    let document = read(&saved(file)).unwrap();
    assert_eq!(
        (document.doi.unwrap(), document.author.unwrap()),
        ("10.1000/own".into(), "A One, B Two".into())
    );
}

#[test]
fn a_file_without_text_is_told_why() {
    assert_eq!(read_pages(&[IMAGE]), Err(ReadError::Scanned));
    assert_eq!(
        read_pages(&[&(text(72, 400, 9, &["Scanned by an app"]) + IMAGE)]),
        Err(ReadError::Scanned)
    );
    assert_eq!(read_pages(&[""]), Err(ReadError::Empty));
    let unmapped = read_pages(&["BT /Unmapped 10 Tf 72 600 Td <00010002> Tj ET"]);
    assert!(matches!(unmapped, Err(ReadError::Damaged(cause)) if cause.contains("fonts")));
    assert!(matches!(
        read(b"%PDF-1.5\n1 0 obj"),
        Err(ReadError::Damaged(_))
    ));
}

#[test]
fn only_a_user_password_keeps_a_file_shut() {
    let locked = |user_password| {
        let mut file = build(plain(&[&text(72, 600, 10, &["Inside."])]), dictionary! {});
        let version = EncryptionVersion::V2 {
            document: &file,
            owner_password: "owner",
            user_password,
            key_length: 128,
            permissions: Permissions::PRINTABLE,
        };
        let state = EncryptionState::try_from(version).unwrap();
        file.encrypt(&state).unwrap();
        read(&saved(file)).map(|document| document.text)
    };
    assert_eq!(locked(""), Ok("Inside.".to_owned()));
    assert_eq!(locked("secret"), Err(ReadError::Encrypted));
}

#[test]
fn a_stream_that_inflates_too_far_costs_its_page_or_names_the_limit() {
    let bomb = Stream::new(dictionary! { "Filter" => "FlateDecode" }, bomb());
    let index = [
        b"%PDF-1.5\n1 0 obj <</Type/ObjStm>> stream\n",
        &bomb.content[..],
    ]
    .concat();
    assert!(matches!(read(&index), Err(ReadError::Damaged(cause)) if cause.contains("64 MB")));
    let pages = vec![bomb, stream(dictionary! {}, &text(72, 600, 10, &["Kept."]))];
    let document = read(&saved(build(pages, dictionary! {}))).unwrap();
    assert_eq!(
        (&*document.text, &*document.page_starts),
        ("Kept.", &[0, 0][..])
    );
}

#[test]
#[ignore = "needs the shared documents"]
fn real_files_give_their_sentences_on_the_right_page() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data/documents");
    for (name, pages, title, page, quote, absent) in [
        (
            "tracemonkey",
            14,
            "Trace-based Just-in-Time",
            1,
            "inter-procedural type specialization",
            "ﬁ",
        ),
        (
            "multicolumn",
            3,
            "Two-Column",
            3,
            "Country: Austria; Population (millions): 8.9;",
            "- ",
        ),
        (
            "federal-register-2020-17221",
            15,
            "Proposed Rules",
            5,
            "Cost on U.S. operators: $6,205.",
            "VerDate",
        ),
        (
            "google-doc-document",
            1,
            "PDF Example",
            1,
            "Vienna; France: Paris",
            "7501",
        ),
        (
            "normal_4pages",
            4,
            "코로나-19",
            1,
            "보아야 할지 이슈가 될",
            "  ",
        ),
    ] {
        let document = read(&std::fs::read(format!("{folder}/{name}.pdf")).unwrap()).unwrap();
        assert!(document.title.unwrap().starts_with(title), "{name}");
        assert_eq!(document.page_starts.len(), pages, "{name}");
        let at = document.text.find(quote).expect(name);
        assert_eq!(
            document.page_starts.partition_point(|&start| start <= at),
            page,
            "{name}"
        );
        assert!(!document.text.contains(absent), "{name}");
    }
}

#[test]
fn link_annotations_give_their_addresses() {
    let mut file = build(plain(&[""]), dictionary! {});
    let page = file.page_iter().next().unwrap();
    let action = dictionary! { "URI" => Object::string_literal("https://a.example/") };
    let links: Vec<Object> = vec![dictionary! { "A" => action }.into()];
    file.get_dictionary_mut(page).unwrap().set("Annots", links);
    assert_eq!(super::links(&saved(file)).unwrap(), ["https://a.example/"]);
}
