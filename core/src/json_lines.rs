use std::io::{self, BufRead};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::{Limits, open_text};

/// One line of a JSON Lines file that is not blank.
#[derive(Debug)]
#[non_exhaustive]
pub struct Line<T> {
    /// Its number as an editor shows it, from 1.
    pub number: u64,
    /// What it holds, or why it could not be read.
    pub value: Result<T, LineError>,
}

/// Why a line could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// It has more bytes than this, which is [`Limits::file_bytes`].
    #[error("the line is longer than the limit of {0} bytes (file_bytes)")]
    TooLong(u64),
    /// It is in some other encoding than UTF-8.
    #[error("the line is not UTF-8; save the file as UTF-8")]
    NotUtf8,
    /// It is not JSON.
    #[error("the line is not one whole JSON value: {cause} at column {column}")]
    NotJson {
        /// What the parser met.
        cause: String,
        /// Where, in characters from 1.
        column: usize,
    },
    /// It is JSON, but a field is missing or of the wrong kind.
    #[error("{0}")]
    WrongShape(String),
    /// The file failed at this line, and no more lines follow.
    #[error("the file cannot be read from here on: {0}")]
    Unreadable(io::Error),
}

/// Streams a JSON Lines file. Blank lines are passed over, and a bad line costs only itself.
///
/// The file is decoded by [`open_text`], and its lines may end in LF, CRLF or CR.
pub fn json_lines<T: DeserializeOwned>(
    path: &Path,
    limits: &Limits,
) -> io::Result<impl Iterator<Item = Line<T>> + Send + use<T>> {
    let mut reader = open_text(path)?;
    // A folder opens well, and fails only when it is read.
    reader.fill_buf()?;
    let mut lines = Lines {
        reader: Some(reader),
        limit: limits.file_bytes,
        number: 0,
    };
    Ok(std::iter::from_fn(move || lines.next_value()))
}

struct Lines<R> {
    /// `None` once it has ended or failed.
    reader: Option<R>,
    limit: u64,
    number: u64,
}

impl<R: BufRead> Lines<R> {
    fn next_value<T: DeserializeOwned>(&mut self) -> Option<Line<T>> {
        loop {
            let mut reader = self.reader.take()?;
            self.number += 1;
            let value = match read_line(&mut reader, self.limit).transpose()? {
                Ok(line) => {
                    self.reader = Some(reader);
                    line.and_then(|bytes| parse(&bytes)).transpose()
                }
                Err(error) => Some(Err(LineError::Unreadable(error))),
            };
            if let Some(value) = value {
                return Some(Line {
                    number: self.number,
                    value,
                });
            }
        }
    }
}

/// Reads through the next line end, holding no more than `limit` bytes.
fn read_line(
    reader: &mut impl BufRead,
    limit: u64,
) -> io::Result<Option<Result<Vec<u8>, LineError>>> {
    if reader.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut line = Ok(Vec::new());
    loop {
        let buffer = reader.fill_buf()?;
        let length = buffer
            .iter()
            .position(|byte| matches!(byte, b'\n' | b'\r'))
            .unwrap_or(buffer.len());
        let (part, rest) = buffer.split_at(length);
        match &mut line {
            Ok(bytes) if (bytes.len() + length) as u64 <= limit => bytes.extend_from_slice(part),
            _ => line = Err(LineError::TooLong(limit)),
        }
        let (end, finished) = (rest.first().copied(), buffer.is_empty() || !rest.is_empty());
        reader.consume(length + usize::from(end.is_some()));
        if end == Some(b'\r') && reader.fill_buf()?.starts_with(b"\n") {
            reader.consume(1);
        }
        if finished {
            return Ok(Some(line));
        }
    }
}

/// `None` for a blank line.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<Option<T>, LineError> {
    // Files joined by `cat` keep their byte-order marks.
    let line = str::from_utf8(bytes)
        .map_err(|_| LineError::NotUtf8)?
        .trim_start_matches('\u{feff}')
        .trim_end();
    if line.is_empty() {
        return Ok(None);
    }
    serde_json::from_str(line).map(Some).map_err(|error| {
        // The parser sees one line at a time, and would call each of them line 1.
        let message = error.to_string();
        let cause = message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause)
            .to_owned();
        if error.is_data() {
            return LineError::WrongShape(cause);
        }
        let column = line
            .char_indices()
            .take_while(|&(offset, _)| offset < error.column())
            .count();
        LineError::NotJson { cause, column }
    })
}
