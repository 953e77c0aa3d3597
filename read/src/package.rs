//! The zip archives that Office, OpenDocument and EPUB files are.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use admiralty_core::Document;
use percent_encoding::percent_decode_str;
use roxmltree::Node;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::ReadError;
use crate::xml::{attribute, parse, texts};

/// How the container of old Office files and of encrypted new ones starts.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
const ENCRYPTED_STREAM: &[u8] = b"E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0";

pub(crate) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    extension: &'static str,
    limit: u64,
    room: u64,
}

impl<'a> Package<'a> {
    /// Opens a file of `program`'s, whose parts may unpack to `limit` bytes in all.
    pub(crate) fn open(
        bytes: &'a [u8],
        limit: u64,
        program: &str,
        extension: &'static str,
    ) -> Result<Self, ReadError> {
        if bytes.starts_with(COMPOUND_FILE) {
            let mut windows = bytes.windows(ENCRYPTED_STREAM.len());
            return Err(if windows.any(|window| window == ENCRYPTED_STREAM) {
                ReadError::Encrypted
            } else {
                ReadError::Unsupported(format!(
                    "it is in the old {program} format; save it as .{extension}"
                ))
            });
        }
        Ok(Self {
            archive: ZipArchive::new(Cursor::new(bytes)).map_err(|it| unreadable(it, extension))?,
            extension,
            limit,
            room: limit,
        })
    }

    pub(crate) fn paths(&self) -> Vec<String> {
        let names = self.archive.file_names().flatten();
        names.map(|name| name.to_string()).collect()
    }

    /// The size that an archive states for a part is not trusted.
    pub(crate) fn bytes(&mut self, path: &str) -> Result<Option<Vec<u8>>, ReadError> {
        let part = match self.archive.by_name(path) {
            Err(ZipError::FileNotFound) => return Ok(None),
            part => part.map_err(|error| unreadable(error, self.extension))?,
        };
        let mut bytes = Vec::new();
        let mut bounded = part.take(self.room.saturating_add(1));
        bounded
            .read_to_end(&mut bytes)
            .map_err(|error| damaged(path, error))?;
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(|| {
            ReadError::Invalid(format!(
                "it unpacks to more than the limit of {} bytes (file_bytes)",
                self.limit
            ))
        })?;
        Ok(Some(bytes))
    }

    pub(crate) fn part(&mut self, path: &str) -> Result<Option<String>, ReadError> {
        let decoded =
            |bytes: Vec<u8>| std::io::read_to_string(admiralty_core::decode_text(&*bytes));
        let text = self.bytes(path)?.map(decoded).transpose();
        text.map_err(|error| damaged(path, error))
    }

    pub(crate) fn required(&mut self, path: &str) -> Result<String, ReadError> {
        self.part(path)?.ok_or_else(|| missing(path))
    }

    /// What `take` makes of a part's root element, if there is such a part.
    pub(crate) fn parsed<T>(
        &mut self,
        path: &str,
        take: impl FnOnce(Node) -> T,
    ) -> Result<Option<T>, ReadError> {
        let xml = self.part(path)?;
        xml.map(|xml| Ok(take(parse(&xml)?.root_element())))
            .transpose()
    }

    pub(crate) fn main_part(&mut self, usual: &str) -> Result<String, ReadError> {
        let stated = self.relations_by("", "Type")?.into_iter();
        let mut main = stated.filter(|(kind, _)| kind.ends_with("/officeDocument"));
        Ok(main
            .next()
            .map_or_else(|| usual.to_owned(), |(_, path)| resolved("", &path)))
    }

    /// Where each relationship of a part leads, by its id.
    pub(crate) fn relations(&mut self, part: &str) -> Result<HashMap<String, String>, ReadError> {
        self.relations_by(part, "Id")
    }

    fn relations_by(
        &mut self,
        part: &str,
        key: &str,
    ) -> Result<HashMap<String, String>, ReadError> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |at| at + 1));
        let pair = |node: Node| {
            Some((
                attribute(node, key)?.into(),
                attribute(node, "Target")?.into(),
            ))
        };
        let path = format!("{folder}_rels/{file}.rels");
        let pairs = self.parsed(&path, |root| root.children().filter_map(pair).collect())?;
        Ok(pairs.unwrap_or_default())
    }

    /// Gives a document the title, authors and date that the part at `path` states.
    pub(crate) fn described(
        &mut self,
        mut document: Document,
        path: &str,
    ) -> Result<Document, ReadError> {
        self.parsed(path, |root| describe(&mut document, root))?;
        Ok(document)
    }
}

/// All these formats use Dublin Core. OpenDocument means the last edit by its plain names.
pub(crate) fn describe(document: &mut Document, root: Node) {
    let stated = |names: &[&str]| {
        let mut each = names.iter().map(|name| Vec::from_iter(texts(root, name)));
        each.find(|texts| !texts.is_empty()).unwrap_or_default()
    };
    document.title = texts(root, "title").next().or(document.title.take());
    document.author =
        Some(stated(&["initial-creator", "creator"]).join("; ")).filter(|it| !it.is_empty());
    let dates = stated(&["created", "creation-date", "date"]);
    document.published = dates.first().and_then(|date| date.parse().ok());
}

/// The path of the part that `target` names from within the part at `base`.
pub(crate) fn resolved(base: &str, target: &str) -> String {
    let target = percent_decode_str(target).decode_utf8_lossy();
    let mut path = Vec::from_iter(base.split('/').filter(|_| !target.starts_with('/')));
    path.pop();
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path.join("/")
}

pub(crate) fn missing(path: &str) -> ReadError {
    ReadError::Damaged(format!("{path} is missing from it"))
}

fn damaged(path: &str, error: std::io::Error) -> ReadError {
    ReadError::Damaged(format!("{path} cannot be unpacked: {error}"))
}

fn unreadable(error: ZipError, extension: &str) -> ReadError {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => ReadError::Encrypted,
        _ => ReadError::Damaged(format!("it is not a whole .{extension} archive ({error})")),
    }
}
