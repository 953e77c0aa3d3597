//! The crate as its users see it.
#![cfg(test)]

mod cited;
mod cover;
mod delimited;
mod docx;
mod formats;
mod hostile;
mod html;
mod markdown;
mod office;
mod pages;
mod plain;
mod rst;
mod tables;
mod walls;

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use admiralty_core::{Document, Limits};
use admiralty_read::{ReadError, Reader};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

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

fn headings(document: &Document) -> Vec<(u8, &str)> {
    let headings = document.structure.headings.iter();
    headings
        .map(|it| (it.level, &document.text[it.bytes.clone()]))
        .collect()
}

fn items(document: &Document) -> Vec<&str> {
    let items = document.structure.list_items.iter();
    items.map(|bytes| &document.text[bytes.clone()]).collect()
}

fn zipped(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
