//! Opens a file, and decompresses its streams within a budget.

use std::cell::Cell;
use std::io::Read;

use flate2::read::DeflateDecoder;
use pdf_extract::{Dictionary, Document, Error, Object, Stream};

use super::ReadError;

const MEGABYTE: usize = 1 << 20;
const STREAM_LIMIT: usize = 64 * MEGABYTE;
const FILE_LIMIT: usize = 1024 * MEGABYTE;
/// LZW cannot be stopped part way, so its input is limited instead.
const LZW_INPUT_LIMIT: usize = MEGABYTE / 8;
const PAGE_TREE_DEPTH: usize = 64;

pub(super) struct File {
    pub(super) objects: Document,
    budget: Cell<usize>,
}

impl File {
    pub(super) fn open(bytes: &[u8]) -> Result<Self, ReadError> {
        let budget = Cell::new(FILE_LIMIT);
        measure_index_streams(bytes, &budget)?;
        match Document::load_mem(bytes) {
            // Loading tries the empty password, and removes the encryption if it fits.
            Ok(objects) if objects.trailer.has(b"Encrypt") => Err(ReadError::Encrypted),
            Ok(objects) => Ok(Self { objects, budget }),
            Err(Error::Decryption(_) | Error::InvalidPassword) => Err(ReadError::Encrypted),
            Err(error) => Err(ReadError::Damaged(error.to_string())),
        }
    }

    pub(super) fn resolve<'a>(&'a self, object: &'a Object) -> &'a Object {
        self.objects
            .dereference(object)
            .map_or(&Object::Null, |(_, object)| object)
    }

    pub(super) fn get<'a>(&'a self, dictionary: &'a Dictionary, key: &[u8]) -> Option<&'a Object> {
        dictionary.get_deref(key, &self.objects).ok()
    }

    pub(super) fn dictionary<'a>(
        &'a self,
        of: &'a Dictionary,
        key: &[u8],
    ) -> Option<&'a Dictionary> {
        self.get(of, key)?.as_dict().ok()
    }

    pub(super) fn name<'a>(&'a self, of: &'a Dictionary, key: &[u8]) -> &'a [u8] {
        self.get(of, key)
            .and_then(|name| name.as_name().ok())
            .unwrap_or_default()
    }

    pub(super) fn array<'a>(&'a self, of: &'a Dictionary, key: &[u8]) -> &'a [Object] {
        self.get(of, key)
            .and_then(|array| array.as_array().ok())
            .map_or(&[], Vec::as_slice)
    }

    pub(super) fn number(&self, object: &Object) -> Option<f64> {
        self.resolve(object).as_float().ok().map(f64::from)
    }

    pub(super) fn numbers(&self, array: &[Object]) -> Vec<f64> {
        array
            .iter()
            .map(|item| self.number(item).unwrap_or(0.0))
            .collect()
    }

    /// An entry of a page, or of the nearest node above it that has one.
    pub(super) fn inherited<'a>(&'a self, page: &'a Dictionary, key: &[u8]) -> Option<&'a Object> {
        std::iter::successors(Some(page), |node| self.dictionary(node, b"Parent"))
            .take(PAGE_TREE_DEPTH)
            .find_map(|node| self.get(node, key))
    }

    /// The decoded bytes of a stream that is not an image.
    pub(super) fn data(&self, object: &Object) -> Result<Vec<u8>, ReadError> {
        let damaged = |error: Error| ReadError::Damaged(format!("a stream is unreadable: {error}"));
        let stream = self.resolve(object).as_stream().map_err(damaged)?;
        let mut data = stream.content.clone();
        spend(&self.budget, data.len())?;
        for filter in stream.filters().unwrap_or_default() {
            data = match filter {
                b"FlateDecode" => inflate(&data, &self.budget)?,
                b"LZWDecode" if data.len() > LZW_INPUT_LIMIT => return Err(too_large()),
                _ => {
                    let mut step = stream.dict.clone();
                    step.set("Filter", Object::Name(filter.to_vec()));
                    let data = Stream::new(step, data)
                        .decompressed_content()
                        .map_err(damaged)?;
                    spend(&self.budget, data.len())?;
                    data
                }
            };
        }
        Ok(data)
    }
}

/// The loader inflates cross-reference and object streams without a limit, so they are tried first.
fn measure_index_streams(bytes: &[u8], budget: &Cell<usize>) -> Result<(), ReadError> {
    for start in pattern!(
        regex::bytes::Regex,
        r"(?s-u)/(?:ObjStm|XRef)\b.*?stream\r?\n?"
    )
    .find_iter(bytes)
    {
        let mut data = inflate(&bytes[start.end()..], budget)?;
        // Filters can be stacked, and 'x' opens a zlib stream.
        while data.starts_with(b"x") {
            data = inflate(&data, budget)?;
        }
    }
    Ok(())
}

fn inflate(zlib: &[u8], budget: &Cell<usize>) -> Result<Vec<u8>, ReadError> {
    let mut data = Vec::new();
    // As in a viewer, what comes before a fault is kept, and the checksum is not looked at.
    let _ = DeflateDecoder::new(zlib.get(2..).unwrap_or_default())
        .take(STREAM_LIMIT.min(budget.get()) as u64 + 1)
        .read_to_end(&mut data);
    spend(budget, data.len())?;
    Ok(data)
}

fn spend(budget: &Cell<usize>, bytes: usize) -> Result<(), ReadError> {
    let left = budget.replace(budget.get().saturating_sub(bytes));
    if bytes > left.min(STREAM_LIMIT) {
        Err(too_large())
    } else {
        Ok(())
    }
}

fn too_large() -> ReadError {
    ReadError::Damaged(format!(
        "it decompresses past the limit of {} MB for a stream or {} MB in all",
        STREAM_LIMIT / MEGABYTE,
        FILE_LIMIT / MEGABYTE
    ))
}
