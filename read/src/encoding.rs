//! How the bytes of a text file stand for characters and line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// How much text shows its encoding, from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 1 << 16;

pub(crate) fn guessed(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    // A Western domain settles close calls: one "£" might else be the "Ł" of Central Europe.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

/// The encoding that a `Content-Type` names.
pub(crate) fn charset(content_type: &str) -> Option<&'static Encoding> {
    let mut parameters = content_type.split(';').filter_map(|it| it.split_once('='));
    let (_, label) = parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))?;
    Encoding::for_label(label.trim().trim_matches(['"', '\'']).as_bytes())
}

pub(crate) fn with_line_feeds(text: String) -> String {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}
