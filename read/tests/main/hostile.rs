//! Files that are made to take time or memory, and random mixtures of each format's syntax. For a
//! long search, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn what_would_grow_out_of_bounds_is_refused_by_the_name_of_its_limit() {
    let mut limits = Limits::default();
    (limits.file_bytes, limits.markup_complexity) = (200_000, 20);
    let attributes = String::from_iter((0..2_000).map(|number| format!(" a{number}=1")));
    let styled = format!(
        "<style>{}</style>{}",
        "a p{display:none}".repeat(400),
        "<p>Text.</p>".repeat(400)
    );
    let table = format!(
        "| {} | B |\n|-|-|\n{}",
        "Head ".repeat(20),
        "| one | two |\n".repeat(5_000)
    );
    for (name, content, setting) in [
        ("a.html", "<div>".repeat(20_000), "markup_complexity"),
        (
            "a.html",
            format!("<p{attributes}>Text.</p>"),
            "markup_complexity",
        ),
        ("a.html", styled, "markup_complexity"),
        (
            "a.md",
            format!("---\ntitle: {}\n---\nText.", "[".repeat(20_000)),
            "markup_complexity",
        ),
        ("a.md", table, "file_bytes"),
    ] {
        let error = read_with(&limits, name, &content, None)
            .unwrap_err()
            .to_string();
        assert!(error.contains(setting), "{content:.30}: {error}");
    }
}

/// Each is split at `~`.
const ANYWHERE: &str = "\n~\n\n~\r\n~ ~   ~\t~é~中文~。~İ~\u{301}~\u{FEFF}~\u{A0}~😀~\\~\"~0~1~-1~4294967296~(1,250)~$~%~2024~:~,~.~-~Total~The gate is high.";
const TEXT_FORMATS: [(&str, &str); 6] = [
    (
        "a.rst",
        "====~----~\n=== ===\n~\n+--+--+\n~| a | b |~+==+~.. ~:: ~list-table::~csv-table::~math::~* - ~#. ~``~`~_~:ref:~**~|~[1]_~:Title: ",
    ),
    (
        "a.md",
        "\n# ~|~\n|-|-|\n~<table>~</table>~<tr>~<td colspan=~<td rowspan=~>~<math>~</math>~<mfrac>~<del>~</del>~<sup>~[~](#a)~1. ~```",
    ),
    ("a.csv", ";~,~\"\"~sep=~Name~Year~in millions~="),
    (
        "a.txt",
        "\u{C}~=====~1.2  ~[Page 3]~Table 1: ~- ~INTRODUCTION~FORM 10-K~fiscal year ended ",
    ),
    (
        "a.html",
        "<table>~<tr>~<th>~<td colspan=~<td rowspan=~>~<caption>~<ol start=~<li>~<h2>~<p>~<math>~<msup>~<mi>~</table>~<style>~p{display:none}~</style>~<br>~&nbsp;",
    ),
    (
        "a.eml",
        "\nSubject: ~\nFrom: ~\nDate: ~\nContent-Type: ~text/html~multipart/mixed; boundary=b~\n--b\n~; charset=~=?utf-8?B?~?=~\n> ~<p>",
    ),
];

/// A file's name, the part that varies, what stands around its elements, and the elements, in which `@` is what they hold and `#` a number.
const PACKAGES: [(&str, &str, &str, &str); 5] = [
    (
        "a.docx",
        "word/document.xml",
        "<document><body>@</body></document>",
        "<p>@</p>~<r><t>@</t></r>~<tbl>@</tbl>~<tr>@</tr>~<tc><tcPr><gridSpan val='#'/><vMerge/></tcPr>@</tc>~<pPr><numPr><ilvl val='#'/><numId val='1'/></numPr><outlineLvl val='#'/></pPr>@~<r><sym font='Symbol' char='F06D'/>@</r>~<oMath><f><num>@</num></f></oMath>~<del>@</del>",
    ),
    (
        "a.odt",
        "content.xml",
        "<document-content><body><text>@</text></body></document-content>",
        "<p>@</p>~<h outline-level='#'>@</h>~<list><list-item start-value='#'>@</list-item></list>~<s c='#'/>@~<table>@</table>~<table-row number-rows-repeated='#'>@</table-row>~<table-cell number-columns-spanned='#'>@</table-cell>",
    ),
    (
        "a.ods",
        "content.xml",
        "<document-content><body><spreadsheet><table name='A'>@</table></spreadsheet></body></document-content>",
        "<p>@</p>~<table-row number-rows-repeated='#'>@</table-row>~<table-row>@</table-row>~<table-cell number-columns-repeated='#'>@</table-cell>~<table-cell number-rows-spanned='#' value='#'><p>@</p></table-cell>",
    ),
    (
        "a.xlsx",
        "xl/worksheets/sheet1.xml",
        "<worksheet><sheetData>@</sheetData><mergeCells><mergeCell ref='A1:B2'/></mergeCells></worksheet>",
        "<row r='#'>@</row>~<row>@</row>~<c r='B#'><v>#</v></c>@~<c t='inlineStr'><is><t>@</t></is></c>~<c t='s'><v>#</v></c>@",
    ),
    (
        "a.pptx",
        "ppt/slides/slide1.xml",
        "<sld><cSld><spTree>@</spTree></cSld></sld>",
        "<sp><txBody>@</txBody></sp>~<p><pPr lvl='#'><buAutoNum startAt='#'/></pPr>@</p>~<r><t>@</t></r>~<graphicFrame><tbl>@</tbl></graphicFrame>~<tr>@</tr>~<tc gridSpan='#' rowSpan='#'><txBody>@</txBody></tc>",
    ),
];
const OTHER_PARTS: [(&str, &str); 4] = [
    (
        "xl/workbook.xml",
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets><sheet name='A' r:id='a'/></sheets></workbook>",
    ),
    (
        "xl/_rels/workbook.xml.rels",
        "<Relationships><Relationship Id='a' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet' Target='worksheets/sheet1.xml'/></Relationships>",
    ),
    (
        "ppt/presentation.xml",
        "<presentation xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sldIdLst><sldId r:id='a'/></sldIdLst></presentation>",
    ),
    (
        "ppt/_rels/presentation.xml.rels",
        "<Relationships><Relationship Id='a' Target='slides/slide1.xml'/></Relationships>",
    ),
];

fn piece(pieces: &'static str) -> impl Strategy<Value = &'static str> {
    select(Vec::from_iter(pieces.split('~')))
}

fn elements(shapes: &'static str) -> impl Strategy<Value = String> {
    piece("Gate~12~(3.5)~中文~ ")
        .prop_map(str::to_owned)
        .prop_recursive(5, 30, 4, move |inner| {
            (
                piece(shapes),
                piece("0~1~2~3~-1~70000~4294967295~18446744073709551615"),
                vec(inner, 1..4),
            )
                .prop_map(|(shape, number, inner)| {
                    shape.replace('#', number).replace('@', &inner.concat())
                })
        })
}

fn config() -> ProptestConfig {
    let usual = ProptestConfig::default();
    let rng_seed = if usual.rng_seed == RngSeed::Random {
        RngSeed::Fixed(1)
    } else {
        usual.rng_seed
    };
    ProptestConfig {
        cases: usual.cases / 4,
        rng_seed,
        failure_persistence: None,
        ..usual
    }
}

/// The file is refused for a reason of its own, or its structure points into its text.
fn holds_up(name: &str, content: impl AsRef<[u8]>) -> Result<(), TestCaseError> {
    let mut limits = Limits::default();
    (limits.file_bytes, limits.parse_seconds) = (100_000, 30);
    match read_with(&limits, name, content, None) {
        Err(error) => prop_assert!(
            !error.to_string().contains("broke down") && !matches!(error, ReadError::TimedOut(_)),
            "{}",
            error
        ),
        Ok(Document {
            text, structure, ..
        }) => {
            let rows = structure.tables.iter().flat_map(|table| &table.rows);
            let cells =
                rows.flat_map(|row| row.cells.iter().map(|cell| &cell.bytes).chain([&row.bytes]));
            let mut ranges = structure
                .headings
                .iter()
                .map(|it| &it.bytes)
                .chain(&structure.list_items)
                .chain(cells);
            prop_assert!(
                ranges.all(|bytes| text.get(bytes.clone()).is_some()),
                "{:?}",
                structure
            );
        }
    }
    Ok(())
}

#[test]
fn no_text_file_breaks_its_reader() {
    for (name, syntax) in TEXT_FORMATS {
        proptest!(config(), |(pieces in vec(prop_oneof![piece(syntax), piece(ANYWHERE)], 0..50))| holds_up(name, pieces.concat())?);
    }
}

#[test]
fn no_office_file_breaks_its_reader() {
    for (name, part, frame, shapes) in PACKAGES {
        proptest!(config(), |(inner in vec(elements(shapes), 1..4))| {
            let xml = frame.replace('@', &inner.concat());
            holds_up(name, zipped(&[&[(part, &*xml)], &OTHER_PARTS[..]].concat()))?;
        });
    }
}
