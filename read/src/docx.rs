//! Word documents.

mod body;
mod cited;
mod styles;

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use admiralty_core::Document;
use regex::Regex;
use roxmltree::Node;
use zip::ZipArchive;
use zip::result::ZipError;

use super::prose::unwrapped;
use super::room::Room;
use super::{ReadError, pattern};
use body::Writer;
pub(super) use cited::cited;
use styles::Styles;

/// How the container of old Word files and of encrypted new ones starts.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
const ENCRYPTED_STREAM: &[u8] = b"E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0";
/// The XML parser recurses, and real documents stay far below this.
const MOST_DEPTH: usize = 1_000;

/// A tag, or something that may hold what looks like one.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s)<(?:!--.*?--|!\[CDATA\[.*?\]\]|\?.*?\?|(?:[^<>"']|"[^<"]*"|'[^<']*')*)>"#)
});

pub(super) fn read(bytes: &[u8], room: &Room) -> Result<Document, ReadError> {
    let mut package = Package::open(bytes, room.limit())?;
    let main = package.main_part()?;
    let body = package.part(&main)?;
    let body = body.ok_or_else(|| ReadError::Damaged(format!("{main} is missing from it")))?;
    let styles = package.styles()?;
    let footnotes = package.part("word/footnotes.xml")?;
    let endnotes = package.part("word/endnotes.xml")?;
    let properties = package.part("docProps/core.xml")?;

    let mut writer = Writer::new(&styles, room);
    let body = parse(&body)?;
    writer.blocks(body.root_element());
    for notes in [footnotes, endnotes].iter().flatten() {
        writer.notes(parse(notes)?.root_element());
    }
    let prose = writer.finish();
    if prose.0.is_empty() && body.descendants().any(|node| name(node) == "blip") {
        return Err(ReadError::Scanned);
    }

    let properties = properties.as_deref().map(parse).transpose()?;
    let property = |wanted| {
        let text = child(properties.as_ref()?.root_element(), wanted)?.text()?;
        Some(unwrapped(text)).filter(|text| !text.is_empty())
    };
    let title = property("title").or_else(|| prose.first_heading());
    let mut document = prose.into_document("");
    document.title = title;
    document.author = property("creator");
    document.published = property("created").and_then(|date| date.parse().ok());
    Ok(document)
}

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    limit: u64,
    room: u64,
}

impl<'a> Package<'a> {
    fn open(bytes: &'a [u8], limit: u64) -> Result<Self, ReadError> {
        if bytes.starts_with(COMPOUND_FILE) {
            let mut windows = bytes.windows(ENCRYPTED_STREAM.len());
            return Err(if windows.any(|window| window == ENCRYPTED_STREAM) {
                ReadError::Encrypted
            } else {
                ReadError::Unsupported("it is in the old Word format; save it as .docx".to_owned())
            });
        }
        Ok(Self {
            archive: ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?,
            limit,
            room: limit,
        })
    }

    fn styles(&mut self) -> Result<Styles, ReadError> {
        let styles = self.part("word/styles.xml")?;
        let styles = styles.as_deref().map(parse).transpose()?;
        Ok(styles.map_or_else(Styles::default, |xml| Styles::of(xml.root_element())))
    }

    fn main_part(&mut self) -> Result<String, ReadError> {
        let relations = self.part("_rels/.rels")?;
        let relations = relations.as_deref().map(parse).transpose()?;
        let is_main = |node: &Node| {
            attribute(*node, "Type").is_some_and(|kind| kind.ends_with("/officeDocument"))
        };
        let stated = relations
            .as_ref()
            .and_then(|xml| attribute(xml.descendants().find(is_main)?, "Target"));
        Ok(stated
            .map_or("word/document.xml", |path| path.trim_start_matches('/'))
            .to_owned())
    }

    /// The size that an archive states for a part is not trusted.
    fn part(&mut self, path: &str) -> Result<Option<String>, ReadError> {
        let part = match self.archive.by_name(path) {
            Err(ZipError::FileNotFound) => return Ok(None),
            part => part.map_err(unreadable)?,
        };
        let damaged = |error| ReadError::Damaged(format!("{path} cannot be unpacked: {error}"));
        let mut bytes = Vec::new();
        let mut bounded = part.take(self.room.saturating_add(1));
        bounded.read_to_end(&mut bytes).map_err(damaged)?;
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(|| {
            ReadError::Invalid(format!(
                "it unpacks to more than the limit of {} bytes (file_bytes)",
                self.limit
            ))
        })?;
        let text = std::io::read_to_string(admiralty_core::decode_text(&*bytes));
        text.map(Some).map_err(damaged)
    }
}

fn unreadable(error: ZipError) -> ReadError {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => ReadError::Encrypted,
        _ => ReadError::Damaged(format!("it is not a whole .docx archive ({error})")),
    }
}

fn parse(xml: &str) -> Result<roxmltree::Document<'_>, ReadError> {
    if is_too_deep(xml) {
        return Err(ReadError::Damaged(
            "its XML is nested too deeply".to_owned(),
        ));
    }
    roxmltree::Document::parse(xml)
        .map_err(|error| ReadError::Damaged(format!("its XML is not valid: {error}")))
}

fn is_too_deep(xml: &str) -> bool {
    let mut depth = 0_usize;
    MARKUP.find_iter(xml).any(|markup| {
        match markup.as_str().as_bytes() {
            [_, b'!' | b'?', ..] | [.., b'/', _] => {}
            [_, b'/', ..] => depth = depth.saturating_sub(1),
            _ => depth += 1,
        }
        depth > MOST_DEPTH
    })
}

/// Names are matched without their namespace, which differs between strict and common files.
fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

fn child<'a, 'x>(node: Node<'a, 'x>, wanted: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|&child| name(child) == wanted)
}

fn attribute<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    let mut attributes = node.attributes();
    Some(attributes.find(|found| found.name() == wanted)?.value())
}

/// One of an element's properties, as in `<w:p><w:pPr><w:pStyle w:val="Title"/>`.
fn setting<'a>(node: Node<'a, '_>, group: &str, wanted: &str) -> Option<&'a str> {
    let property = child(child(node, group)?, wanted)?;
    Some(attribute(property, "val").unwrap_or_default())
}

/// A property that is on unless its value turns it off.
fn switch(node: Node, group: &str, wanted: &str) -> Option<bool> {
    setting(node, group, wanted).map(|value| !matches!(value, "0" | "false" | "off"))
}
