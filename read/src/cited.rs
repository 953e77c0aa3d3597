//! Reports as Markdown that keeps their links and citation marks.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::markup::{address, escaped};
use super::reader::Input;
use super::{Format, ReadError, Reader, docx, html, pattern, pdf};

/// The number of an entry in a printed reference list.
static ENTRY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)(?:\[(\d+)\]|(\d+)\.)\s"));

impl Reader {
    /// Reads a report (Markdown, text, HTML, DOCX or PDF) as Markdown that keeps its links,
    /// citation marks and references, and blocks while it does.
    pub fn cited_text(&self, path: &Path) -> Result<String, ReadError> {
        path.metadata().map_err(ReadError::from_io)?;
        let format = match Format::of_file(path) {
            Ok(
                format @ (Format::Markdown
                | Format::Text
                | Format::Html
                | Format::Docx
                | Format::Pdf),
            ) => format,
            _ => {
                let cause = "a report is read from .md, .txt, .html, .docx or .pdf";
                return Err(ReadError::Unsupported(cause.to_owned()));
            }
        };
        let input = Input {
            bytes: self.contents(path)?,
            encoding: None,
            url: String::new(),
            unpacked_bytes: self.limits.file_bytes,
            seconds: self.limits.parse_seconds,
            tier_given: true,
        };
        let text = self.isolated(move || match format {
            _ if input.bytes.is_empty() => Err(ReadError::Empty),
            Format::Html => html::cited(&input.bytes),
            Format::Docx => docx::cited(&input.bytes, input.unpacked_bytes),
            Format::Pdf => printed(&input.bytes, input.seconds),
            _ => input.text(),
        })?;
        if text.trim().is_empty() {
            return Err(ReadError::Empty);
        }
        Ok(text)
    }
}

fn printed(bytes: &[u8], seconds: u64) -> Result<String, ReadError> {
    let text = escaped(&pdf::read_within(bytes, seconds)?.text);
    let mut blocks = Vec::from_iter(text.split("\n\n").map(with_entries_apart));
    for (number, url) in (1..).zip(pdf::links(bytes)?) {
        blocks.push(format!("[^link-{number}]: {}", address(&url)));
    }
    Ok(blocks.join("\n\n"))
}

/// Entries that are set without a gap come as one paragraph, and are told apart by their count.
fn with_entries_apart(paragraph: &str) -> String {
    let (mut apart, mut at, mut expected) = (String::new(), 0, None);
    for entry in ENTRY.captures_iter(paragraph) {
        let start = entry.get(0).map_or(0, |it| it.start());
        let digits = entry.get(1).or(entry.get(2));
        let number = digits.and_then(|it| it.as_str().parse::<u16>().ok());
        let follows_heading = number == Some(1)
            && paragraph[..start].ends_with(|c: char| c.is_alphabetic() || c == ':')
            && !paragraph[..start].contains(' ')
            && paragraph.contains("://");
        if start == 0 || follows_heading || expected.is_some() && number == expected {
            apart.extend([&paragraph[at..start], if start == 0 { "" } else { "\n\n" }]);
            (at, expected) = (start, number.and_then(|it| it.checked_add(1)));
        } else if expected.is_none() {
            break;
        }
    }
    apart + &paragraph[at..]
}

#[cfg(test)]
mod tests {
    use super::with_entries_apart;

    #[test]
    fn printed_entries_are_parted_and_prose_is_not() {
        assert_eq!(
            with_entries_apart("References [1] Log, vol. 7. https://a.example [2] Map"),
            "References\n\n [1] Log, vol. 7. https://a.example\n\n [2] Map"
        );
        let prose = "It rose [1] and fell [2] again.";
        assert_eq!(with_entries_apart(prose), prose);
    }
}
