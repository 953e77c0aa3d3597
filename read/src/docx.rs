//! Word documents.

mod body;
mod cited;
mod lists;
mod styles;

use std::collections::HashMap;

use admiralty_core::Document;
use roxmltree::Node;

use crate::package::Package;
use crate::room::Room;
use crate::xml::{attribute, child, descendants, parse};
use crate::{ReadError, drawing};
use body::Writer;
pub(super) use cited::cited;
use lists::Lists;
use styles::Styles;

pub(super) fn read(bytes: &[u8], room: &Room) -> Result<Document, ReadError> {
    let mut package = open(bytes, room.limit())?;
    let main = package.main_part("word/document.xml")?;
    let body = package.required(&main)?;
    let styles = package
        .parsed("word/styles.xml", Styles::of)?
        .unwrap_or_default();
    let lists = package
        .parsed("word/numbering.xml", Lists::of)?
        .unwrap_or_default();

    let body = parse(&body)?;
    let targets = package.relations(&main)?;
    let mut drawings = HashMap::new();
    for frame in descendants(body.root(), "drawing") {
        // What a text box holds is read where it stands.
        if descendants(frame, "txbxContent").next().is_none() {
            drawings.insert(
                frame.id(),
                drawing::frame(frame, &mut package, &main, &targets, room)?,
            );
        }
    }
    let mut writer = Writer::new(&styles, lists, drawings, room);
    writer.blocks(body.root_element());
    for notes in ["word/footnotes.xml", "word/endnotes.xml"] {
        package.parsed(notes, |root| writer.notes(root))?;
    }
    let prose = writer.finish();
    if prose.0.is_empty() && descendants(body.root(), "blip").next().is_some() {
        return Err(ReadError::Scanned);
    }
    let mut document = prose.into_titled();
    let mut programs =
        descendants(body.root(), "OLEObject").filter_map(|it| attribute(it, "ProgID"));
    if programs.any(|program| program.starts_with("Equation.")) {
        let cause =
            "its equations from Equation Editor or MathType are pictures, and were not read";
        document.omissions.push(cause.to_owned());
    }
    package.described(document, "docProps/core.xml")
}

fn open(bytes: &[u8], limit: u64) -> Result<Package<'_>, ReadError> {
    Package::open(bytes, limit, "Word", "docx")
}

/// One of an element's properties, as in `<w:p><w:pPr><w:pStyle w:val="Title"/>`.
fn setting<'a>(node: Node<'a, '_>, group: &str, wanted: &str) -> Option<&'a str> {
    let property = child(child(node, group)?, wanted)?;
    Some(attribute(property, "val").unwrap_or_default())
}

/// A property that is on unless its value turns it off.
fn switch(node: Node, group: &str, wanted: &str) -> Option<bool> {
    setting(node, group, wanted).map(is_on)
}

fn is_on(value: &str) -> bool {
    !matches!(value, "0" | "false" | "off")
}
