//! A finished run as one file in another format.

mod pdf;

use std::path::Path;
use std::str::FromStr;

use admiralty_artifacts::Filed;
use admiralty_core::internal::file_names;
use admiralty_core::{BlobStore, blocking};

use crate::TaskError;
use crate::verify::snapshots;

/// What a run can be exported as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// The report and its evidence, as one page that works offline.
    Html,
    /// That page, printed by an installed browser.
    Pdf,
    /// The report, for Word.
    Docx,
    /// The sources, for LaTeX.
    Bibtex,
    /// The sources, for a reference manager.
    Ris,
}

/// A name that is no [`ExportFormat`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a format: use html, pdf, docx, bibtex or ris")]
pub struct UnknownFormat(String);

impl ExportFormat {
    /// Its `Content-Type`.
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Html => "text/html; charset=utf-8",
            Self::Pdf => "application/pdf",
            Self::Docx => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            Self::Bibtex => "application/x-bibtex; charset=utf-8",
            Self::Ris => "application/x-research-info-systems; charset=utf-8",
        }
    }

    /// The name to save it under. A corpus passes over files of these names.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Html => file_names::HTML,
            Self::Pdf => file_names::PDF,
            Self::Docx => file_names::DOCX,
            Self::Bibtex => file_names::BIBTEX,
            Self::Ris => file_names::RIS,
        }
    }
}

impl FromStr for ExportFormat {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        match &*name.to_ascii_lowercase() {
            "html" => Ok(Self::Html),
            "pdf" => Ok(Self::Pdf),
            "docx" => Ok(Self::Docx),
            "bibtex" => Ok(Self::Bibtex),
            "ris" => Ok(Self::Ris),
            _ => Err(UnknownFormat(name.to_owned())),
        }
    }
}

/// Exports the run in `dir`. Quotes stand in their sources' text where `blobs` has the snapshots.
pub async fn export(
    dir: &Path,
    format: ExportFormat,
    blobs: &dyn BlobStore,
) -> Result<Vec<u8>, TaskError> {
    let dir = dir.to_owned();
    let filed = blocking(move || Ok(Filed::read(dir))).await??;
    let snapshots = match format {
        ExportFormat::Html | ExportFormat::Pdf => snapshots(&filed, blobs).await?,
        _ => Default::default(),
    };
    let render = move || match format {
        ExportFormat::Html | ExportFormat::Pdf => filed.to_html(&snapshots).map(String::into_bytes),
        ExportFormat::Docx => filed.to_docx(),
        ExportFormat::Bibtex => filed.to_bibtex().map(String::into_bytes),
        ExportFormat::Ris => filed.to_ris().map(String::into_bytes),
    };
    let bytes = blocking(move || Ok(render())).await??;
    match format {
        ExportFormat::Pdf => pdf::print(bytes).await,
        _ => Ok(bytes),
    }
}
