use admiralty_core::Limits;
use admiralty_read::ReadError;

use crate::{headings, items, paragraphs, read, read_with, zipped};

/// A Word file with this body and these other parts.
pub(crate) fn of(body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let document = format!(r#"<document xmlns="{namespace}"><body>{body}</body></document>"#);
    zipped(&[&[("word/document.xml", &*document)], parts].concat())
}

#[test]
fn text_reads_as_with_every_change_accepted_and_nothing_hidden() {
    let body = r#"
        <p><pPr><pStyle val="berschrift1"/></pPr><r><t>Tides</t></r></p>
        <p><pPr><pStyle val="Contents"/></pPr><r><t>Tides 1</t></r></p>
        <p><r><t>It moved </t></r><del><r><t>no </t></r></del><ins><r><t>10</t></r></ins>
           <r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r>
           <r><rPr><vanish/></rPr><t>hidden</t><footnoteReference id="3"/></r>
           <r><rPr><rStyle val="Secret"/></rPr><t>hidden</t></r><r><instrText>PAGE</instrText></r>
           <hyperlink><r><rPr><vanish val="0"/></rPr><tab/><t>tonnes.</t><footnoteReference id="2"/></r></hyperlink></p>"#;
    let styles = r#"<styles><style styleId="berschrift1"><name val="heading 1"/></style>
        <style styleId="Contents"><name val="toc 1"/></style>
        <style styleId="Secret"><basedOn val="Base"/></style>
        <style styleId="Base"><basedOn val="Secret"/><rPr><vanish/></rPr></style></styles>"#;
    let notes = r#"<footnotes><footnote id="2"><p><r><t>By the log.</t></r></p></footnote>
        <footnote id="3"><p><r><t>hidden</t></r></p></footnote></footnotes>"#;
    let core = "<core><title/><creator>Port Office</creator><created>2024-03-05T09:00:00Z</created></core>";
    let parts = [
        ("word/styles.xml", styles),
        ("word/footnotes.xml", notes),
        ("docProps/core.xml", core),
    ];
    let document = read("a.docx", of(body, &parts)).unwrap();
    assert_eq!(
        paragraphs(&document),
        ["Tides", "It moved 10^6 tonnes.", "By the log."]
    );
    assert_eq!(document.title.as_deref(), Some("Tides"));
    assert_eq!(document.author.as_deref(), Some("Port Office"));
    assert_eq!(document.published, "2024-03-05".parse().ok());
}

#[test]
fn merged_cells_stay_under_their_headers() {
    let cell =
        |properties, text| format!("<tc><tcPr>{properties}</tcPr><p><r><t>{text}</t></r></p></tc>");
    let rows = [
        cell("", "Gate") + &cell("", "Year") + &cell("", "Height"),
        cell(r#"<vMerge val="restart"/>"#, "North") + &cell("", "1984") + &cell("", "4 m"),
        cell("<vMerge/>", "") + &cell("", "2024") + &cell("", "5 m"),
        cell(r#"<gridSpan val="2"/>"#, "All") + &cell("", "9 m"),
    ];
    let file = of(
        &format!("<tbl><tr>{}</tr></tbl>", rows.join("</tr><tr>")),
        &[],
    );
    assert_eq!(
        paragraphs(&read("a.docx", file).unwrap()),
        [
            "Gate: North; Year: 1984; Height: 4 m.",
            "Gate: North; Year: 2024; Height: 5 m.",
            "Gate: All; Height: 9 m."
        ]
    );
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let mut limits = Limits::default();
    limits.file_bytes = 100_000;
    let whole = of("<p><r><t>Tides</t></r></p>", &[]);
    let old = b"\xD0\xCF\x11\xE0".to_vec();
    let stream = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    for (file, cause) in [
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        (of("<p>", &[]), "XML is not valid"),
        (
            of(&"<p a='/>'><!-- </p> -->".repeat(2_000), &[]),
            "markup_complexity",
        ),
        (of(&" ".repeat(1_000_000), &[]), "unpacks to more"),
        (old.iter().copied().chain(stream).collect(), "encrypted"),
        (old, "old Word format"),
        (vec![0; 100_001], "larger than the limit"),
    ] {
        let error = read_with(&limits, "a.docx", file, None)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
    let picture = of("<p><r><drawing><blip/></drawing></r></p>", &[]);
    assert_eq!(read("a.docx", picture), Err(ReadError::Scanned));
}

#[test]
fn symbols_and_equations_read_as_they_look() {
    let run = |text| format!("<r><t>{text}</t></r>");
    let body = format!(
        r#"<p>{}<r><sym font="Symbol" char="F0B3"/></r>{}<r><rPr><rFonts ascii="Symbol"/></rPr><t>m</t></r>{}
           <r><rPr><vertAlign val="superscript"/><rFonts ascii="Symbol"/></rPr><t>-</t></r>
           <r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r><r><sym font="Wingdings" char="F0FC"/></r></p>
           <p><oMath>{}<f><num>{}</num><den>{}</den></f>{}<sSup><e>{}</e><sup>{}</sup></sSup>
           <rad><deg/><e><sSub><e>{}</e><sub>{}</sub></sSub></e></rad></oMath></p>"#,
        run("Tin "),
        run("7 "),
        run("g m"),
        run("3"),
        run("1"),
        run("4"),
        run("×1"),
        run("0"),
        run("n+1"),
        run("x"),
        run("2"),
    );
    assert_eq!(
        paragraphs(&read("a.docx", of(&body, &[])).unwrap()),
        ["Tin ≥7 μg m^−3✓", "3 1/4×10^(n+1)√(x_2)"]
    );
}

#[test]
fn lists_and_headings_get_their_numbers() {
    let numbering = r#"<numbering><abstractNum abstractNumId="0">
        <lvl ilvl="0"><start val="1"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
        <lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%1(%2)"/></lvl>
        <lvl ilvl="2"><numFmt val="bullet"/><lvlText val="o"/></lvl></abstractNum>
        <num numId="1"><abstractNumId val="0"/></num>
        <num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride></num></numbering>"#;
    let styles = r#"<styles><style styleId="H"><name val="heading 2"/><pPr><numPr><numId val="1"/></numPr></pPr></style></styles>"#;
    let item = |(list, level)| {
        format!(
            r#"<p><pPr><numPr><ilvl val="{level}"/><numId val="{list}"/></numPr></pPr><r><t>Pay</t></r></p>"#
        )
    };
    let body = r#"<p><pPr><pStyle val="H"/></pPr><r><t>Dues</t></r></p>"#.to_owned()
        + &[(1, 1), (1, 2), (1, 1), (1, 0), (1, 1), (2, 0), (2, 0)]
            .map(item)
            .concat();
    let parts = [
        ("word/numbering.xml", numbering),
        ("word/styles.xml", styles),
    ];
    let document = read("a.docx", of(&body, &parts)).unwrap();
    assert_eq!(headings(&document), [(2, "1. Dues")]);
    assert_eq!(
        items(&document),
        [
            "1(a) Pay", "Pay", "1(b) Pay", "2. Pay", "2(a) Pay", "7. Pay", "8. Pay"
        ]
    );
}

#[test]
fn a_charts_figures_follow_its_paragraph() {
    let body = r#"<p><r><t>Dues rose.</t><drawing><graphicData><chart xmlns:r="r" r:id="c"/></graphicData></drawing></r></p>"#;
    let chart = r#"<chartSpace><ser><tx><v>Dues</v></tx><cat><pt idx="0"><v>May</v></pt></cat><val><pt idx="0"><v>40</v></pt></val></ser></chartSpace>"#;
    let relations = r#"<Relationships><Relationship Id="c" Target="chart.xml"/></Relationships>"#;
    let parts = [
        ("word/_rels/document.xml.rels", relations),
        ("word/chart.xml", chart),
    ];
    assert_eq!(
        paragraphs(&read("a.docx", of(body, &parts)).unwrap()),
        ["Dues rose.", "May; Dues: 40."]
    );
}

#[test]
fn an_equation_that_is_a_picture_is_owned_up_to() {
    let body = r#"<p><r><t>It holds</t><object><OLEObject ProgID="Equation.3"/></object></r></p>"#;
    assert!(read("a.docx", of(body, &[])).unwrap().omissions[0].contains("equations"));
}
