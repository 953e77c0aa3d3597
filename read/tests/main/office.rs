use admiralty_core::Limits;

use crate::{headings, items, paragraphs, read, read_with, zipped};

pub(crate) type Parts = Vec<(&'static str, String)>;

fn relations(targets: &[(&str, &str)]) -> String {
    let base = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let each = targets.iter().zip(1..).map(|((kind, target), id)| {
        format!(r#"<Relationship Id="r{id}" Type="{base}/{kind}" Target="{target}"/>"#)
    });
    format!("<Relationships>{}</Relationships>", String::from_iter(each))
}

/// A cell is text, or a number after its style and a colon.
fn sheet(rows: &[&str], after: &str) -> String {
    let mut xml = String::new();
    for (row, cells) in (1..).zip(rows) {
        xml += &format!(r#"<row r="{row}">"#);
        for (column, cell) in ('A'..).zip(cells.split('|')) {
            xml += &match cell.split_once(':') {
                Some((style, value)) => {
                    format!(r#"<c r="{column}{row}" s="{style}"><v>{value}</v></c>"#)
                }
                None if cell.starts_with('<') => {
                    format!(r#"<c r="{column}{row}" t="inlineStr"><is>{cell}</is></c>"#)
                }
                None => format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{cell}</t></is></c>"#),
            };
        }
        xml += "</row>";
    }
    format!("<worksheet><sheetData>{xml}</sheetData>{after}</worksheet>")
}

pub(crate) fn workbook() -> Parts {
    let rows = [
        "Harbour accounts",
        "",
        "Quay|Share||Opened|Result|Sand",
        "|0:2023|0:2024",
        r#"East|1:0.125|0:0.30000000000000004|2:45356|3:-1200|<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r>"#,
        "",
        "West|1:0.5|||3:40",
        "",
        "Boat|Length||Tug|Power",
        "Tern|0:12||Ox|0:900",
    ];
    let styles = r##"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0%"/><numFmt numFmtId="165" formatCode="#,##0;[Red]#,##0"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="165"/></cellXfs></styleSheet>"##;
    let sheets = r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>
        <sheet name="Quays" r:id="r1"/><sheet name="Drafts" state="hidden" r:id="r2"/></sheets></workbook>"#;
    vec![
        (
            "_rels/.rels",
            relations(&[("officeDocument", "xl/workbook.xml")]),
        ),
        ("xl/workbook.xml", sheets.into()),
        (
            "xl/_rels/workbook.xml.rels",
            relations(&[
                ("worksheet", "worksheets/a.xml"),
                ("worksheet", "worksheets/b.xml"),
            ]),
        ),
        ("xl/styles.xml", styles.into()),
        (
            "xl/worksheets/a.xml",
            sheet(
                &rows,
                r#"<mergeCells><mergeCell ref="B3:C3"/></mergeCells>"#,
            ),
        ),
        ("xl/worksheets/b.xml", sheet(&["Secret"], "")),
    ]
}

#[test]
fn a_workbook_reads_as_excel_shows_it() {
    let document = read("a.xlsx", zipped(&workbook())).unwrap();
    assert_eq!(headings(&document), [(1, "Quays")]);
    assert_eq!(
        paragraphs(&document)[1..],
        [
            "Harbour accounts",
            "Quay: East; Share, 2023: 12.5%; Share, 2024: 0.3; Opened: 2024-03-05; Result: -1,200; Sand: 10^6.",
            "Quay: West; Share, 2023: 50.0%; Result: 40.",
            "Boat: Tern; Length: 12.",
            "Tug: Ox; Power: 900."
        ]
    );
}

#[test]
fn a_workbook_keeps_to_the_limit_and_owns_up_to_missing_results() {
    let mut parts = workbook();
    parts[5].1 =
        r#"<worksheet><sheetData><row><c><f>1+1</f><v/></c></row></sheetData></worksheet>"#.into();
    assert!(read("a.xlsx", zipped(&parts)).unwrap().omissions[0].contains("formulas"));
    let mut limits = Limits::default();
    limits.file_bytes = 50_000;
    parts[4].1 += &" ".repeat(50_000);
    let error = read_with(&limits, "a.xlsx", zipped(&parts), None).unwrap_err();
    assert!(error.to_string().contains("unpacks to more"));
}

pub(crate) fn deck() -> Parts {
    let shape = |role, inside: &str| {
        format!(r#"<sp><nvSpPr><ph type="{role}"/></nvSpPr><txBody>{inside}</txBody></sp>"#)
    };
    let line = |text| format!("<p><r><t>{text}</t></r></p>");
    let item = r#"<p><pPr><buAutoNum type="alphaLcParenR"/></pPr><r><rPr strike="sngStrike"/><t>5</t></r>
        <r><t>10</t></r><r><rPr baseline="30000"/><t>3</t></r></p>"#;
    let row = |a, b| format!("<tr><tc>{}</tc><tc>{}</tc></tr>", line(a), line(b));
    let table = format!(
        r#"<graphicFrame><graphicData><tbl><tblPr firstRow="1"/>{}{}</tbl><chart r:id="r1"/></graphicData></graphicFrame>"#,
        row("Gate", "State"),
        row("North", "shut")
    );
    let chart = r#"<chartSpace><ser><tx><v>Share</v></tx><cat><pt idx="0"><v>East</v></pt></cat>
        <val><formatCode>0%</formatCode><pt idx="0"><v>0.6</v></pt></val></ser></chartSpace>"#;
    let order = r#"<presentation xmlns:r="r"><sldIdLst><sldId id="1" r:id="r3"/><sldId id="2" r:id="r2"/><sldId id="3" r:id="r1"/></sldIdLst></presentation>"#;
    vec![
        ("ppt/presentation.xml", order.into()),
        (
            "ppt/_rels/presentation.xml.rels",
            relations(&[
                ("slide", "slides/a.xml"),
                ("slide", "slides/b.xml"),
                ("slide", "/ppt/slides/c.xml"),
            ]),
        ),
        (
            "ppt/slides/a.xml",
            format!(r#"<sld xmlns:r="r">{table}</sld>"#),
        ),
        (
            "ppt/slides/_rels/a.xml.rels",
            relations(&[("chart", "../charts/a.xml")]),
        ),
        ("ppt/charts/a.xml", chart.into()),
        (
            "ppt/slides/b.xml",
            format!(r#"<sld show="0">{}</sld>"#, shape("body", &line("Secret"))),
        ),
        (
            "ppt/slides/c.xml",
            format!(
                "<sld>{}{}{}</sld>",
                shape("body", &item.repeat(2)),
                shape("title", &line("Dues")),
                shape("sldNum", &line("1"))
            ),
        ),
        (
            "ppt/slides/_rels/c.xml.rels",
            relations(&[("notesSlide", "../notesSlides/a.xml")]),
        ),
        (
            "ppt/notesSlides/a.xml",
            format!("<notes>{}</notes>", shape("body", &line("Speak up."))),
        ),
    ]
}

#[test]
fn slides_are_pages_in_the_order_shown() {
    let document = read("a.pptx", zipped(&deck())).unwrap();
    assert_eq!(
        paragraphs(&document),
        [
            "Dues",
            "a) 10^3",
            "b) 10^3",
            "Speak up.",
            "Gate: North; State: shut.",
            "East; Share: 60%."
        ]
    );
    let third = document.text.find("Gate").unwrap();
    assert_eq!(document.page_starts, [0, third, third]);
    assert_eq!(document.title.as_deref(), Some("Dues"));
}

pub(crate) fn open_document(styles: &str, kind: &str, body: &str) -> Parts {
    let content = format!(
        "<document-content><automatic-styles>{styles}</automatic-styles><body><{kind}>{body}</{kind}></body></document-content>"
    );
    let about = "<meta><initial-creator>Port Office</initial-creator><creator>A clerk</creator><creation-date>2024-03-05T09:00:00</creation-date></meta>";
    vec![("content.xml", content), ("meta.xml", about.into())]
}

pub(crate) fn open_text() -> Parts {
    let styles = r#"<style name="Up"><text-properties text-position="super 58%"/></style>
        <style name="Out"><text-properties text-line-through-style="solid"/></style>
        <outline-style><outline-level-style level="1" num-format="I"/></outline-style>
        <list-style name="L"><list-level-style-number level="1" num-format="1" num-suffix="."/>
        <list-level-style-number level="2" num-format="a" display-levels="2"/></list-style>"#;
    let body = r#"<tracked-changes><p>Gone.</p></tracked-changes><h outline-level="1">Dues</h>
        <p>It is<s/><span style-name="Out">9</span>10<span style-name="Up">3</span><note><note-citation>1</note-citation><note-body><p>By the log.</p></note-body></note><annotation><p>Sure?</p></annotation> or <frame><object href="./Object 1"/></frame>.</p>
        <list style-name="L"><list-item><p>Moor.</p><list><list-item><p>Aft.</p></list-item></list></list-item></list>
        <list style-name="L" continue-numbering="true"><list-item><p>Pay.</p></list-item></list>"#;
    let mut parts = open_document(styles, "text", body);
    parts.push((
        "Object 1/content.xml",
        "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>".into(),
    ));
    parts
}

#[test]
fn an_opendocument_text_reads_as_it_looks() {
    let document = read("a.odt", zipped(&open_text())).unwrap();
    assert_eq!(headings(&document), [(1, "I Dues")]);
    assert_eq!(items(&document), ["1. Moor.", "1.a Aft.", "2. Pay."]);
    let all = paragraphs(&document);
    assert_eq!(
        (all[1], &all[5..]),
        ("It is 10^3 or 1/2.", &["By the log."][..])
    );
    assert_eq!(document.author.as_deref(), Some("Port Office"));
    assert_eq!(document.published, "2024-03-05".parse().ok());
}

pub(crate) fn open_sheet() -> Parts {
    let body = r#"<table name="Quays"><table-row><table-cell number-rows-spanned="2"><p>Quay</p></table-cell>
        <table-cell number-columns-spanned="2"><p>Share</p></table-cell><covered-table-cell/></table-row>
        <table-row><covered-table-cell/><table-cell><p>2023</p></table-cell><table-cell><p>2024</p></table-cell></table-row>
        <table-row><table-cell><p>East</p></table-cell><table-cell value="0.125" number-columns-repeated="2"><p>12.5%</p></table-cell></table-row>
        <table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row></table>
        <table name="Drafts" style-name="Hidden"><table-row><table-cell><p>Secret</p></table-cell></table-row></table>"#;
    open_document(
        r#"<style name="Hidden"><table-properties display="false"/></style>"#,
        "spreadsheet",
        body,
    )
}

#[test]
fn an_opendocument_sheet_reads_as_it_looks() {
    assert_eq!(
        paragraphs(&read("a.ods", zipped(&open_sheet())).unwrap()),
        [
            "Quays",
            "Quay: East; Share, 2023: 12.5%; Share, 2024: 12.5%."
        ]
    );
}
