//! Prints a file's text with its structure marked: `cargo run --example outline -- report.pdf`

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;

use admiralty_core::{Document, Limits};
use admiralty_read::Reader;

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name a file")?);
    let (documents, caveats) = Reader::new(&Limits::default()).file_with_caveats(&path, None)?;
    let mut out = io::stdout().lock();
    for document in documents {
        let about = [&document.title, &document.issuer, &document.period];
        writeln!(out, "<title, issuer and period: {about:?}>")?;
        writeln!(out, "<published: {:?}>", document.published)?;
        let mut printed = 0;
        for (at, mark) in marks(&document) {
            write!(out, "{}{mark}", &document.text[printed..at])?;
            printed = at;
        }
        writeln!(out, "{}", &document.text[printed..])?;
    }
    for caveat in caveats {
        writeln!(out, "<{caveat}>")?;
    }
    Ok(())
}

/// What to print before each byte at which something starts.
fn marks(document: &Document) -> BTreeMap<usize, String> {
    let mut marks = BTreeMap::<_, String>::new();
    let mut mark = |at, text: String| marks.entry(at).or_default().push_str(&text);
    for (page, &start) in (1..).zip(&document.page_starts) {
        mark(start, format!("<page {page}> "));
    }
    for heading in &document.structure.headings {
        mark(heading.bytes.start, "#".repeat(heading.level.into()) + " ");
    }
    for item in &document.structure.list_items {
        mark(item.start, "<item> ".to_owned());
    }
    for table in &document.structure.tables {
        for (number, row) in table.rows.iter().enumerate() {
            if number == 0 {
                let about = [&table.caption, &table.unit];
                mark(row.bytes.start, format!("<table {about:?}>\n"));
            }
            let group = row.group.as_deref().unwrap_or_default();
            mark(row.bytes.start, format!("<row|{group}> "));
        }
    }
    marks
}
