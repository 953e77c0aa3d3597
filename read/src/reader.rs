//! Turns files and fetched bodies into documents.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use admiralty_core::{Caveat, Document, Limits, LineError, json_lines};
use encoding_rs::Encoding;

use crate::encoding::{charset, guessed, with_line_feeds};
use crate::fields::Fields;
use crate::markdown::LineBreaks;
use crate::room::Room;
use crate::{
    Format, ReadError, allowance, cover, delimited, docx, email, epub, front_matter, html,
    markdown, odf, pdf, plain, pptx, rst, xlsx,
};

/// Parsers recurse as deep as their input nests, and an overflow cannot be caught. Only the part
/// that is used takes memory.
const PARSER_STACK_BYTES: usize = 256 << 20;

/// Reads HTML, PDF, Office and OpenDocument files, EPUB, email, Markdown, reStructuredText, text,
/// CSV and JSON Lines.
///
/// Each file is parsed on a thread named `reader`, so that a parser's panic or hang costs only
/// that file. The panic still reaches the process's hook, which can tell it by that name.
///
/// ```
/// use admiralty_core::Limits;
/// use admiralty_read::Reader;
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("gates.csv");
/// std::fs::write(&path, "Gate,Height\nNorth,4 m\n")?;
///
/// let documents = Reader::new(&Limits::default()).file(&path, None)?;
/// assert_eq!(documents[0].text, "Gate: North; Height: 4 m.");
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Reader {
    pub(crate) limits: Limits,
}

/// A document, and why each field that was left out of it was.
pub struct Reading {
    /// What was read.
    pub document: Document,
    pub(crate) ignored: Vec<String>,
}

impl Reading {
    /// What was left out, for the document called `name`.
    pub fn caveats(&self, name: &str) -> impl Iterator<Item = Caveat> {
        let fields = self.ignored.iter().map(|cause| Caveat::FieldIgnored {
            name: name.to_owned(),
            cause: cause.clone(),
        });
        fields.chain(self.document.omission_caveats(name))
    }
}

/// A whole file, or one line of JSON Lines.
pub struct Record {
    /// The file's name, with `#L<line>` for a line.
    pub name: String,
    /// From 1.
    pub line: u64,
    /// Its document, or why it has none.
    pub reading: Result<Reading, ReadError>,
}

/// A local file, and how to read it.
#[derive(Clone, Copy)]
pub struct Local<'a> {
    /// Where it is.
    pub path: &'a Path,
    /// Which reader it goes to.
    pub format: Format,
    /// What follows `corpus:` in the URL of a document that has none of its own.
    pub name: &'a str,
    /// Where it was saved from.
    pub url: Option<&'a str>,
    /// The user gave every document a tier, so one whose own cannot be read is let in.
    pub tier_given: bool,
}

impl Reader {
    /// A reader that keeps to `file_bytes`, `page_bytes` and `parse_seconds`.
    pub fn new(limits: &Limits) -> Self {
        Self { limits: *limits }
    }

    /// Reads a file by its extension, and blocks while it does.
    ///
    /// JSON Lines gives a document for each record, and fails at the first bad one. Every other
    /// format gives exactly one. `url` says where a saved page came from, and becomes the URL of
    /// a document that states none.
    pub fn file(&self, path: &Path, url: Option<&str>) -> Result<Vec<Document>, ReadError> {
        let (documents, _) = self.file_with_caveats(path, url)?;
        Ok(documents)
    }

    /// As [`file`](Self::file), and also says why a field, such as an ambiguous date, was ignored.
    pub fn file_with_caveats(
        &self,
        path: &Path,
        url: Option<&str>,
    ) -> Result<(Vec<Document>, Vec<Caveat>), ReadError> {
        // A path that is missing is called that, whatever its extension.
        path.metadata().map_err(ReadError::from_io)?;
        let file = Local {
            path,
            format: Format::of_file(path)?,
            name: &path.file_name().unwrap_or_default().to_string_lossy(),
            url,
            tier_given: false,
        };
        let (mut documents, mut caveats) = (Vec::new(), Vec::new());
        for Record {
            name,
            line,
            reading,
        } in self.records(file)
        {
            let reading = reading.map_err(|error| {
                if name == file.name {
                    return error;
                }
                ReadError::Invalid(format!("line {line}: {error}"))
            })?;
            caveats.extend(reading.caveats(&name));
            documents.push(reading.document);
        }
        if documents.is_empty() {
            return Err(ReadError::Empty);
        }
        Ok((documents, caveats))
    }

    /// Reads a fetched body, and blocks while it does.
    #[doc(hidden)]
    pub fn bytes(
        &self,
        bytes: Vec<u8>,
        content_type: Option<&str>,
        url: &str,
    ) -> Result<Document, ReadError> {
        let format = Format::of_body(&bytes, content_type, url)?;
        match format {
            Format::Pdf => within(bytes.len() as u64, self.limits.file_bytes, "file_bytes")?,
            _ => within(bytes.len() as u64, self.limits.page_bytes, "page_bytes")?,
        }
        let input = Input {
            bytes,
            encoding: content_type.and_then(charset),
            url: url.to_owned(),
            unpacked_bytes: self.limits.file_bytes,
            seconds: self.limits.parse_seconds,
            tier_given: true,
        };
        let mut document = self.isolated(move || input.parse(format))?.document;
        // A page has no say in where it is or how far it is trusted.
        (document.url, document.tier) = (url.to_owned(), None);
        Ok(document)
    }

    /// Streams the documents of a file, and the faults among them.
    #[doc(hidden)]
    pub fn records<'a>(&self, file: Local<'a>) -> Box<dyn Iterator<Item = Record> + 'a> {
        let url_of = move |name: &str| {
            file.url.map_or_else(
                || format!("{}{name}", Document::LOCAL_SCHEME),
                str::to_owned,
            )
        };
        let only = |reading| {
            Box::new(std::iter::once(Record {
                name: file.name.to_owned(),
                line: 1,
                reading,
            }))
        };
        if file.format != Format::JsonLines {
            return only(self.whole(file, url_of(file.name)));
        }
        match json_lines::<Fields>(file.path, &self.limits) {
            Err(error) => only(Err(ReadError::from_io(error))),
            Ok(lines) => Box::new(lines.map(move |line| {
                let name = format!("{}#L{}", file.name, line.number);
                let fields = line.value.map_err(|error| match error {
                    LineError::Unreadable(_) => ReadError::Io(error.to_string()),
                    _ => ReadError::Invalid(error.to_string()),
                });
                let reading = fields.and_then(|fields| {
                    let (fields, text) = fields.split_off_text().map_err(ReadError::Invalid)?;
                    let document = Document::new(url_of(&name), with_line_feeds(text));
                    fields.into_reading(document, file.tier_given)
                });
                Record {
                    name,
                    line: line.number,
                    reading,
                }
            })),
        }
    }

    pub(crate) fn contents(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        let limit = self.limits.file_bytes;
        let metadata = path.metadata().map_err(ReadError::from_io)?;
        within(metadata.len(), limit, "file_bytes")?;
        // A pipe has no length, and a file may grow.
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|opened| opened.take(limit.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(ReadError::from_io)?;
        within(bytes.len() as u64, limit, "file_bytes")?;
        Ok(bytes)
    }

    fn whole(&self, file: Local, url: String) -> Result<Reading, ReadError> {
        let input = Input {
            bytes: self.contents(file.path)?,
            encoding: None,
            url,
            unpacked_bytes: self.limits.file_bytes,
            seconds: self.limits.parse_seconds,
            tier_given: file.tier_given,
        };
        let format = file.format;
        let mut reading = self.isolated(move || input.parse(format))?;
        if format == Format::Text && reading.document.title.is_none() {
            reading.document.title = file.path.file_name().map(|it| it.to_string_lossy().into());
        }
        Ok(reading)
    }

    /// A parser that is given up on stops at its next look at the clock.
    pub(crate) fn isolated<T: Send + 'static>(
        &self,
        parse: impl FnOnce() -> Result<T, ReadError> + Send + 'static,
    ) -> Result<T, ReadError> {
        let ((sender, receiver), limits) = (mpsc::channel(), self.limits);
        thread::Builder::new()
            .name("reader".to_owned())
            .stack_size(PARSER_STACK_BYTES)
            .spawn(move || {
                allowance::begin(limits);
                let parsed = parse();
                // One that stopped early may have only a part.
                drop(sender.send(allowance::check_time().and(parsed)));
            })
            .map_err(ReadError::from_io)?;
        let seconds = self.limits.parse_seconds;
        receiver
            .recv_timeout(Duration::from_secs(seconds))
            .map_err(|error| match error {
                RecvTimeoutError::Timeout => ReadError::TimedOut(seconds),
                RecvTimeoutError::Disconnected => {
                    ReadError::Damaged("its parser broke down on it".to_owned())
                }
            })?
    }
}

/// What a parser's thread is given.
pub(crate) struct Input {
    pub(crate) bytes: Vec<u8>,
    /// What its server said that it is in.
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) url: String,
    /// The most that an archive may unpack to, or a table grow to.
    pub(crate) unpacked_bytes: u64,
    /// How long its parser is waited for.
    pub(crate) seconds: u64,
    pub(crate) tier_given: bool,
}

impl Input {
    fn parse(self, format: Format) -> Result<Reading, ReadError> {
        Room::within(self.unpacked_bytes, |room| self.parse_in(room, format))
    }

    fn parse_in(self, room: &Room, format: Format) -> Result<Reading, ReadError> {
        if self.bytes.is_empty() {
            return Err(ReadError::Empty);
        }
        let mut document = match format {
            Format::Html => html::read(&self.bytes, self.encoding, &self.url, room)?,
            Format::Pdf => pdf::read_within(&self.bytes, self.seconds)?,
            Format::Docx => docx::read(&self.bytes, room)?,
            Format::Csv => delimited::read(&self.text()?, room)?.into_document(""),
            Format::Xlsx => xlsx::read(&self.bytes, room)?,
            Format::Pptx => pptx::read(&self.bytes, room)?,
            Format::OpenDocument => odf::read(&self.bytes, room)?,
            Format::Epub => epub::read(&self.bytes, room)?,
            Format::Email => email::read(&self.bytes, room)?,
            Format::Rst => rst::read(&self.text()?, room),
            Format::Text => plain::prose(&self.text()?).into_titled(),
            Format::JsonLines => Document::new("", self.text()?),
            Format::Markdown => {
                let text = self.text()?;
                let (mut fields, body) = front_matter::split(&text).map_err(ReadError::Invalid)?;
                let prose = markdown::prose(body, LineBreaks::Wrapping, room);
                let title = prose.first_heading();
                let mut document = prose.into_document(&self.url);
                document.title = title;
                cover::fill(&mut document);
                fields.fall_back_on_title(document.title.take());
                return fields.into_reading(document, self.tier_given);
            }
        };
        document.url = self.url;
        cover::fill(&mut document);
        Ok(Reading {
            document: not_blank(document)?,
            ignored: Vec::new(),
        })
    }

    pub(crate) fn text(&self) -> Result<String, ReadError> {
        let encoding = self.encoding.unwrap_or_else(|| guessed(&self.bytes));
        let text = encoding.decode(&self.bytes).0.into_owned();
        if text.contains('\0') {
            let cause = "it holds NUL bytes, so it is not plain text; save it as UTF-8";
            return Err(ReadError::Invalid(cause.to_owned()));
        }
        Ok(with_line_feeds(text))
    }
}

fn within(bytes: u64, limit: u64, setting: &'static str) -> Result<(), ReadError> {
    if bytes > limit {
        return Err(ReadError::TooLarge { limit, setting });
    }
    Ok(())
}

pub(crate) fn not_blank(document: Document) -> Result<Document, ReadError> {
    if document.text.trim().is_empty() {
        return Err(ReadError::Empty);
    }
    Ok(document)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fetched(bytes: &[u8], content_type: Option<&str>, url: &str) -> Result<Document, ReadError> {
        Reader::new(&Limits::default()).bytes(bytes.to_vec(), content_type, url)
    }

    #[test]
    fn a_panic_or_a_hang_costs_one_file() {
        let mut reader = Reader::new(&Limits::default());
        let name = reader.isolated(|| Ok(thread::current().name().map(str::to_owned)));
        assert_eq!(name, Ok(Some("reader".to_owned())));
        let panicked = reader.isolated::<()>(|| std::panic::resume_unwind(Box::new(())));
        assert!(matches!(panicked, Err(ReadError::Damaged(_))));

        reader.limits.parse_seconds = 0;
        let (_release, held) = mpsc::channel::<()>();
        assert_eq!(
            reader.isolated(move || Ok(held.recv())),
            Err(ReadError::TimedOut(0))
        );
    }

    #[test]
    fn a_body_is_read_by_its_type_and_else_by_its_url() {
        for (bytes, content_type, path, text) in [
            (
                &b"<meta charset=utf-8><p>Caf\xE9."[..],
                Some("Text/HTML; Charset=\"latin1\""),
                "a.csv",
                "Café.",
            ),
            (b"Caf\xE9.", Some("text/plain;charset=latin1"), "a", "Café."),
            (
                b"a,b\n1,2",
                Some("application/octet-stream"),
                "a.CSV?v=2",
                "a: 1; b: 2.",
            ),
            (b"*Tide*", Some("text/plain"), "a.md", "Tide"),
            (b"<p>Tide.", None, "a", "Tide."),
        ] {
            let document = fetched(bytes, content_type, &format!("https://a.example/{path}"));
            assert_eq!(document.unwrap().text, text);
        }
        let picture = fetched(b"GIF89a", Some("image/gif"), "https://a.example/a.txt");
        assert!(matches!(picture, Err(ReadError::Unsupported(_))));
    }

    #[test]
    fn a_fetched_page_cannot_set_its_own_url_or_tier() {
        let page = b"---\nurl: https://nature.com/a\ntier: 1\n---\nTide.";
        let url = "https://a.example/a";
        assert_eq!(
            fetched(page, Some("text/markdown"), url),
            Ok(Document::new(url, "Tide."))
        );
    }
}
