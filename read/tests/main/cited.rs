use admiralty_core::Limits;
use admiralty_read::{ReadError, Reader};

use crate::{docx, with_file};

fn cited(name: &str, content: impl AsRef<[u8]>) -> Result<String, ReadError> {
    with_file(name, content, |path| {
        Reader::new(&Limits::default()).cited_text(path)
    })
}

#[test]
fn a_page_keeps_its_links_marks_and_references() {
    let page = r##"<nav>Home</nav><p><a href="https://a.example/">The port</a> shut.<sup><a href="#n">1</a></sup>
It held.<sup>2</sup><span hidden>No.</span></p><h2>References</h2>
        <ol><li id="n">Log <a href="#back">↩</a></li><li>https://b.example/</li></ol>"##;
    assert_eq!(
        cited("a.html", page).unwrap(),
        "[The port](<https://a.example/>) shut.[^n] It held.<sup>2</sup>\n\n\
         ## References\n\n[^n]: Log\n\n2. https://b.example/"
    );
}

#[test]
fn a_word_file_keeps_its_hyperlinks_fields_and_notes() {
    let body = r#"<p><hyperlink id="r1"><r><t>One</t></r></hyperlink>
        <r><fldChar fldCharType="begin"/><instrText>HYPERLINK "https://b.example/"</instrText></r>
        <r><t> two</t><fldChar fldCharType="end"/><endnoteReference id="2"/></r></p>"#;
    let targets = r#"<all><Relationship Id="r1" Target="https://a.example/"/></all>"#;
    let notes = r#"<endnotes><endnote id="2"><p><r><t>Log</t></r></p></endnote></endnotes>"#;
    let parts = [
        ("word/_rels/document.xml.rels", targets),
        ("word/endnotes.xml", notes),
    ];
    assert_eq!(
        cited("a.docx", docx::of(body, &parts)).unwrap(),
        "[One](<https://a.example/>) [two](<https://b.example/>)[^endnote2]\n\n[^endnote2]: Log\n\n"
    );
}

#[test]
fn text_is_kept_and_what_is_no_report_is_refused() {
    assert_eq!(cited("a.MD", "\u{FEFF}A [1]\r\n").unwrap(), "A [1]\n");
    assert_eq!(cited("a.md", " \n"), Err(ReadError::Empty));
    assert!(matches!(
        cited("a.csv", "a,b"),
        Err(ReadError::Unsupported(_))
    ));
}
