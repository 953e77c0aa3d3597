//! Reads one file for the index, and keeps account of what that loses.

use admiralty_core::{Caveat, Document, Limits};
use serde::{Deserialize, Serialize};

use super::files::CorpusFile;
use admiralty_read::{Local, ReadError, Reader};

/// Past this many caveats, a file's are only counted.
const CAVEATS_NAMED: usize = 100;

/// The settings that decide what is skipped.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Rules {
    pub(super) file_bytes: u64,
    /// A file that ran out of time is tried again only when this changes.
    pub(super) parse_seconds: u64,
    #[serde(default)]
    pub(super) markup_complexity: usize,
    /// The user gave every document a tier, so a document's own cannot raise it.
    pub(super) tier_given: bool,
    /// Scans that were skipped are tried again once they can be read.
    #[serde(default)]
    pub(super) reads_scans: bool,
}

/// What a file's reading lost.
#[derive(Default)]
pub(super) struct Losses {
    pub(super) caveats: Vec<Caveat>,
    /// The system failed, not the file's content, so another try may do better.
    pub(super) interrupted: bool,
    unnamed: u64,
}

impl Losses {
    fn note(&mut self, caveat: Caveat) {
        if self.caveats.len() < CAVEATS_NAMED {
            self.caveats.push(caveat);
        } else {
            self.unnamed += 1;
        }
    }
}

/// Hands each of a file's documents to `keep` with its line number, and stops if that fails.
pub(super) fn take_in<E>(
    name: &str,
    file: &CorpusFile,
    rules: Rules,
    mut keep: impl FnMut(u64, Document) -> Result<(), E>,
) -> Result<Losses, E> {
    let mut limits = Limits::default();
    (limits.file_bytes, limits.parse_seconds) = (rules.file_bytes, rules.parse_seconds);
    limits.markup_complexity = rules.markup_complexity;
    let local = Local {
        path: &file.path,
        format: file.format,
        name,
        url: None,
        tier_given: rules.tier_given,
    };
    let mut losses = Losses::default();
    for record in Reader::new(&limits).records(local) {
        match record.reading {
            Ok(reading) => {
                reading
                    .caveats(&record.name)
                    .for_each(|caveat| losses.note(caveat));
                let mut document = reading.document;
                document.file = Some(name.to_owned());
                keep(record.line, document)?;
            }
            Err(error) => {
                losses.interrupted |= matches!(error, ReadError::Io(_));
                losses.note(Caveat::Skipped {
                    name: record.name,
                    cause: error.to_string(),
                });
            }
        }
    }
    if losses.unnamed > 0 {
        let cause = format!("only the first {CAVEATS_NAMED} faults of a file are named");
        losses.caveats.push(Caveat::Skipped {
            name: format!("{} more lines or fields of {name}", losses.unnamed),
            cause,
        });
    }
    Ok(losses)
}
