use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Reads UTF-8, or UTF-16 with a byte-order mark, as UTF-8 without the mark.
///
/// Other bytes pass through unchanged, so that reading them as text fails instead of garbling them.
pub fn decode_text<R: Read + Send>(bytes: R) -> impl BufRead + Send + use<R> {
    BufReader::new(
        DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes),
    )
}

/// Opens a file through [`decode_text`].
pub fn open_text(path: &Path) -> io::Result<impl BufRead + Send + use<>> {
    Ok(decode_text(File::open(path)?))
}

/// Reads a whole file through [`open_text`].
pub fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(open_text(path)?)
}

/// The same, but a file of more than `file_bytes` is refused before it is read whole.
#[doc(hidden)]
pub fn read_text_within(path: &Path, file_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(file_bytes.saturating_add(1))
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > file_bytes {
        let cause = format!("it is larger than the limit of {file_bytes} bytes (file_bytes)");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    io::read_to_string(decode_text(&bytes[..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_are_honoured_and_other_encodings_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |bytes: &[u8]| {
            std::fs::write(&file, bytes).unwrap();
            read_text(file.path()).map_err(|error| error.kind())
        };
        assert_eq!(read(b"\xEF\xBB\xBFcaf\xC3\xA9").as_deref(), Ok("café"));
        assert_eq!(read(b"\xFF\xFEc\0a\0f\0\xE9\0").as_deref(), Ok("café"));
        assert_eq!(read(b"caf\xE9"), Err(io::ErrorKind::InvalidData));
    }
}
