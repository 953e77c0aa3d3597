//! Opens a file, and decompresses its streams within a budget.

use std::io::{ErrorKind, Read};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use flate2::read::DeflateDecoder;
use pdf_extract::{Dictionary, Document, Error, Object, ObjectId, Stream, dictionary};

use super::ReadError;
use super::filters::{Prediction, run_lengths};
use super::syntax::from_hex;

const MEGABYTE: usize = 1 << 20;
const STREAM_LIMIT: usize = 64 * MEGABYTE;
const FILE_LIMIT: usize = 1024 * MEGABYTE;
/// LZW cannot be stopped part way, so its input is limited instead.
const LZW_INPUT_LIMIT: usize = MEGABYTE / 8;
const PAGE_TREE_DEPTH: usize = 64;

pub(super) struct File {
    pub(super) objects: Document,
    budget: AtomicUsize,
    /// How many streams broke off at a fault.
    faults: AtomicUsize,
}

/// The last filter of an image, where it gives pixels and not bytes.
#[derive(Clone, Copy)]
pub(super) struct Codec<'a> {
    pub(super) name: &'a [u8],
    pub(super) parameters: Option<&'a Dictionary>,
}

impl File {
    pub(super) fn open(bytes: &[u8]) -> Result<Self, ReadError> {
        let budget = AtomicUsize::new(FILE_LIMIT);
        measure_index_streams(bytes, &budget)?;
        match Document::load_mem(bytes) {
            // Loading tries the empty password, and removes the encryption if it fits.
            Ok(objects) if objects.trailer.has(b"Encrypt") => Err(ReadError::Encrypted),
            Ok(objects) => Ok(Self {
                objects,
                budget,
                faults: AtomicUsize::new(0),
            }),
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

    pub(super) fn count(&self, of: &Dictionary, key: &[u8]) -> Option<usize> {
        self.number(of.get(key).ok()?).map(|count| count as usize)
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
        let stream = self.resolve(object).as_stream().map_err(unreadable)?;
        match self.unfiltered(stream, &self.budget)? {
            (data, None) => Ok(data),
            _ => Err(unreadable("it is an image")),
        }
    }

    /// A page's drawing operations, and whether some were lost.
    pub(super) fn contents(&self, page: ObjectId) -> Result<(Vec<u8>, bool), ReadError> {
        let (mut contents, faults) = (Vec::new(), self.faults.load(Relaxed));
        for stream in self.objects.get_page_contents(page) {
            contents.extend(self.data(&stream.into())?);
            contents.push(b'\n');
        }
        Ok((contents, self.faults.load(Relaxed) > faults))
    }

    pub(super) fn annotations<'a>(
        &'a self,
        page: &'a Dictionary,
    ) -> impl Iterator<Item = &'a Dictionary> {
        let annotations = self.array(page, b"Annots").iter();
        annotations.filter_map(|annotation| self.resolve(annotation).as_dict().ok())
    }

    /// The bytes of an image, and the codec that they are still in. Each image has a budget of its
    /// own, since a long scan rightly holds more than the file's.
    pub(super) fn image_data<'a>(
        &'a self,
        image: &'a Stream,
    ) -> Result<(Vec<u8>, Option<Codec<'a>>), ReadError> {
        self.unfiltered(image, &AtomicUsize::new(2 * STREAM_LIMIT))
    }

    fn unfiltered<'a>(
        &'a self,
        stream: &'a Stream,
        budget: &AtomicUsize,
    ) -> Result<(Vec<u8>, Option<Codec<'a>>), ReadError> {
        let mut data = stream.content.clone();
        spend(budget, data.len())?;
        let all_parameters = self.list(&stream.dict, b"DecodeParms");
        for (place, filter) in self.list(&stream.dict, b"Filter").iter().enumerate() {
            let name = self.resolve(filter).as_name().unwrap_or_default();
            let parameters = all_parameters.get(place);
            let parameters = parameters.and_then(|it| self.resolve(it).as_dict().ok());
            let count = |key: &[u8], default| {
                let count = parameters.and_then(|parameters| self.count(parameters, key));
                count.unwrap_or(default)
            };
            data = match name {
                b"" | b"Crypt" => continue,
                b"DCTDecode" | b"JPXDecode" | b"JBIG2Decode" | b"CCITTFaxDecode" => {
                    return Ok((data, Some(Codec { name, parameters })));
                }
                b"FlateDecode" => {
                    let (data, is_corrupt) = inflate(&data, budget)?;
                    self.faults.fetch_add(is_corrupt.into(), Relaxed);
                    data
                }
                b"LZWDecode" if data.len() > LZW_INPUT_LIMIT => return Err(too_large()),
                b"RunLengthDecode" => run_lengths(&data, STREAM_LIMIT),
                b"ASCIIHexDecode" => from_hex(&data),
                _ => {
                    let early = dictionary! { "EarlyChange" => count(b"EarlyChange", 1) as i64 };
                    let step = dictionary! { "Filter" => Object::Name(name.to_vec()), "DecodeParms" => early };
                    let step = Stream::new(step, data);
                    step.decompressed_content().map_err(unreadable)?
                }
            };
            if name != b"FlateDecode" {
                spend(budget, data.len())?;
            }
            let prediction = Prediction {
                predictor: count(b"Predictor", 1),
                colours: count(b"Colors", 1),
                bits: count(b"BitsPerComponent", 8),
                columns: count(b"Columns", 1),
            };
            data = prediction.undo(data);
        }
        Ok((data, None))
    }

    /// An entry that may hold an array or only one item.
    fn list<'a>(&'a self, of: &'a Dictionary, key: &[u8]) -> &'a [Object] {
        match self.get(of, key) {
            Some(Object::Array(items)) => items,
            item => item.map_or(&[], std::slice::from_ref),
        }
    }
}

fn unreadable(cause: impl std::fmt::Display) -> ReadError {
    ReadError::Damaged(format!("a stream is unreadable: {cause}"))
}

/// The loader inflates cross-reference and object streams without a limit, so they are tried first.
fn measure_index_streams(bytes: &[u8], budget: &AtomicUsize) -> Result<(), ReadError> {
    for start in pattern!(
        regex::bytes::Regex,
        r"(?s-u)/(?:ObjStm|XRef)\b.*?stream\r?\n?"
    )
    .find_iter(bytes)
    {
        let mut data = inflate(&bytes[start.end()..], budget)?.0;
        // Filters can be stacked, and 'x' opens a zlib stream.
        while data.starts_with(b"x") {
            data = inflate(&data, budget)?.0;
        }
    }
    Ok(())
}

/// Also says whether it is corrupt. Many writers leave a sound stream without its end.
fn inflate(zlib: &[u8], budget: &AtomicUsize) -> Result<(Vec<u8>, bool), ReadError> {
    let mut data = Vec::new();
    // As in a viewer, what comes before a fault is kept, and the checksum is not looked at.
    let outcome = DeflateDecoder::new(zlib.get(2..).unwrap_or_default())
        .take(STREAM_LIMIT.min(budget.load(Relaxed)) as u64 + 1)
        .read_to_end(&mut data);
    spend(budget, data.len())?;
    let is_corrupt = outcome.is_err_and(|error| error.kind() != ErrorKind::UnexpectedEof);
    Ok((data, is_corrupt))
}

fn spend(budget: &AtomicUsize, bytes: usize) -> Result<(), ReadError> {
    let left = budget.update(Relaxed, Relaxed, |left| left.saturating_sub(bytes));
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
