//! Which reader a file or a fetched body goes to.

use std::path::Path;

use super::ReadError;

#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Docx,
    Email,
    Epub,
    Html,
    JsonLines,
    Markdown,
    OpenDocument,
    Pdf,
    Pptx,
    Rst,
    Text,
    Xlsx,
}

const EXTENSIONS: [(&str, Format); 21] = [
    ("csv", Format::Csv),
    ("docx", Format::Docx),
    ("eml", Format::Email),
    ("epub", Format::Epub),
    ("htm", Format::Html),
    ("html", Format::Html),
    ("jsonl", Format::JsonLines),
    ("markdown", Format::Markdown),
    ("md", Format::Markdown),
    ("ndjson", Format::JsonLines),
    ("ods", Format::OpenDocument),
    ("odt", Format::OpenDocument),
    ("pdf", Format::Pdf),
    ("pptx", Format::Pptx),
    ("rst", Format::Rst),
    ("text", Format::Text),
    ("tsv", Format::Csv),
    ("txt", Format::Text),
    ("xhtml", Format::Html),
    ("xlsm", Format::Xlsx),
    ("xlsx", Format::Xlsx),
];

const DOCX_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const PPTX_TYPE: &str = "application/vnd.openxmlformats-officedocument.presentationml.presentation";
const XLSX_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const ODS_TYPE: &str = "application/vnd.oasis.opendocument.spreadsheet";
const ODT_TYPE: &str = "application/vnd.oasis.opendocument.text";

impl Format {
    /// By its extension.
    pub fn of_file(path: &Path) -> Result<Self, ReadError> {
        let extension = path.extension().unwrap_or_default();
        let known = EXTENSIONS
            .iter()
            .find(|(known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|&(_, format)| format).ok_or_else(|| {
            let read = EXTENSIONS.map(|(extension, _)| extension).join(", .");
            ReadError::Unsupported(format!("its format is not read; these are: .{read}"))
        })
    }

    /// Servers mislabel downloads, so a PDF is known by its first bytes, and a body of no
    /// particular type by its URL.
    pub(super) fn of_body(
        bytes: &[u8],
        content_type: Option<&str>,
        url: &str,
    ) -> Result<Self, ReadError> {
        if bytes.trim_ascii_start().starts_with(b"%PDF-") {
            return Ok(Self::Pdf);
        }
        let media_type = content_type.unwrap_or_default().split(';').next();
        let media_type = media_type.unwrap_or_default().trim().to_ascii_lowercase();
        let path = url.split(['?', '#']).next().unwrap_or_default();
        let by_name = Self::of_file(Path::new(path)).ok();
        let is_markup = bytes.trim_ascii_start().starts_with(b"<");
        match (&*media_type, by_name) {
            ("text/html" | "application/xhtml+xml", _) => Ok(Self::Html),
            ("text/markdown" | "text/x-markdown", _) => Ok(Self::Markdown),
            ("text/csv" | "application/csv" | "text/tab-separated-values", _) => Ok(Self::Csv),
            ("application/pdf", _) => Ok(Self::Pdf),
            (DOCX_TYPE, _) => Ok(Self::Docx),
            (PPTX_TYPE, _) => Ok(Self::Pptx),
            (XLSX_TYPE, _) => Ok(Self::Xlsx),
            (ODS_TYPE | ODT_TYPE, _) => Ok(Self::OpenDocument),
            ("application/epub+zip", _) => Ok(Self::Epub),
            ("message/rfc822", _) => Ok(Self::Email),
            ("text/x-rst" | "text/prs.fallenstein.rst", _) => Ok(Self::Rst),
            // Servers give this type to whatever Excel opens.
            ("application/vnd.ms-excel", Some(format @ (Self::Csv | Self::Xlsx))) => Ok(format),
            ("text/plain", Some(format @ (Self::Markdown | Self::Csv | Self::Rst))) => Ok(format),
            ("text/plain", _) => Ok(Self::Text),
            ("", _) if is_markup => Ok(Self::Html),
            (other, Some(format)) if other.is_empty() || other.ends_with("/octet-stream") => {
                Ok(format)
            }
            ("", None) => Err(ReadError::Unsupported("its type is not stated".to_owned())),
            (other, _) => Err(ReadError::Unsupported(format!(
                "its type, {other:.80}, is not read"
            ))),
        }
    }
}
