//! Keeps the models' outputs between runs. It holds hashes and numbers, and no text.
//!
//! The file is only a cache, so a line or a write that fails costs time and nothing else.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use admiralty_core::ContentHash;

/// About 8 MB. Past this, the older half is forgotten.
const MOST_LINES: usize = 90_000;
/// Ends each line, so that one that was cut off is not read.
const END: &str = ";\n";

pub(super) type Entry = (ContentHash, Vec<f32>);

#[derive(Clone)]
pub(super) struct LogitFile(pub(super) PathBuf);

impl LogitFile {
    /// The oldest come first.
    pub(super) fn read(&self) -> Vec<Entry> {
        let text = fs::read_to_string(&self.0).unwrap_or_default();
        let lines = text.split_inclusive('\n');
        let mut entries = Vec::from_iter(lines.filter_map(entry));
        if entries.len() > MOST_LINES {
            entries.drain(..entries.len() - MOST_LINES / 2);
            fs::remove_file(&self.0).ok();
            self.append(&entries);
        }
        entries
    }

    pub(super) fn append(&self, entries: &[Entry]) {
        let line = |(key, logits): &Entry| {
            let logits = Vec::from_iter(logits.iter().map(f32::to_string));
            format!("{key}={}{END}", logits.join(" "))
        };
        let file = OpenOptions::new().create(true).append(true).open(&self.0);
        let lines = String::from_iter(entries.iter().map(line));
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .ok();
    }
}

fn entry(line: &str) -> Option<Entry> {
    let (key, logits) = line.strip_suffix(END)?.split_once('=')?;
    let logits = logits.split(' ').map(|logit| logit.parse().ok());
    Some((key.parse().ok()?, logits.collect::<Option<_>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_lines_are_read_back_and_a_cut_one_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let file = LogitFile(folder.path().join("logits"));
        let entry = |text: &str| (ContentHash::of(text), vec![0.1, -2.25, 3.0]);
        file.append(&[entry("a"), entry("b")]);
        let written = fs::read(&file.0).unwrap();
        fs::write(&file.0, &written[..written.len() - 4]).unwrap();
        file.append(&[entry("c"), entry("d")]);
        assert_eq!(file.read(), [entry("a"), entry("d")]);
    }
}
