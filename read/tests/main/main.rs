//! The crate as its users see it.
#![cfg(test)]

mod cited;
mod cover;
mod delimited;
mod docx;
mod html;
mod pages;
mod walls;

use std::fs;
use std::path::Path;

use admiralty_core::{Document, Limits};
use admiralty_read::{ReadError, Reader};

/// Saves `content` under `name` for as long as `use_it` takes.
fn with_file<T>(name: &str, content: impl AsRef<[u8]>, use_it: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, content).unwrap();
    use_it(&path)
}

/// Reads a file of one document.
fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Document, ReadError> {
    read_with(&Limits::default(), name, content, None)
}

fn read_with(
    limits: &Limits,
    name: &str,
    content: impl AsRef<[u8]>,
    url: Option<&str>,
) -> Result<Document, ReadError> {
    with_file(name, content, |path| {
        Ok(Reader::new(limits).file(path, url)?.remove(0))
    })
}

fn paragraphs(document: &Document) -> Vec<&str> {
    document.text.split("\n\n").collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
