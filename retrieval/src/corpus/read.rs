//! Turns one file into documents.

mod fields;
mod front_matter;
mod markdown;

use std::io;
use std::path::Path;

use admiralty_core::{Caveat, Document, Limits, read_text};
use serde::{Deserialize, Serialize};

use super::files::CorpusFile;
use crate::{LineError, json_lines};
use fields::Fields;

/// Past this many caveats, a file's are only counted.
const CAVEATS_NAMED: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    JsonLines,
    Markdown,
    Text,
}

impl Format {
    pub(super) fn of(path: &Path) -> Result<Self, &'static str> {
        match &*path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
        {
            "jsonl" | "ndjson" => Ok(Self::JsonLines),
            "md" | "markdown" => Ok(Self::Markdown),
            "txt" | "text" => Ok(Self::Text),
            _ => Err("only .jsonl, .ndjson, .md, .markdown, .txt and .text files are read"),
        }
    }
}

/// The settings that decide what is skipped.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Rules {
    pub(super) file_bytes: u64,
    /// The user gave every document a tier, so a document's own cannot raise it.
    pub(super) tier_given: bool,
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

    fn cause_of(&mut self, error: io::Error) -> String {
        if error.kind() == io::ErrorKind::InvalidData {
            return "it is not UTF-8; save it as UTF-8".to_owned();
        }
        self.interrupted = true;
        error.to_string()
    }

    /// Makes a document of its parts, or notes why not.
    fn admit(
        &mut self,
        name: &str,
        parts: Result<(Fields, String), String>,
        rules: Rules,
    ) -> Option<Document> {
        match parts.and_then(|(fields, text)| fields.into_document(name, text, rules.tier_given)) {
            Ok((document, ignored)) => {
                ignored.into_iter().for_each(|cause| {
                    self.note(Caveat::FieldIgnored {
                        name: name.to_owned(),
                        cause,
                    })
                });
                Some(document)
            }
            Err(cause) => {
                self.note(Caveat::Skipped {
                    name: name.to_owned(),
                    cause,
                });
                None
            }
        }
    }
}

/// Hands each of a file's documents to `keep` with its line number, and stops if that fails.
pub(super) fn read<E>(
    name: &str,
    file: &CorpusFile,
    rules: Rules,
    mut keep: impl FnMut(u64, Document) -> Result<(), E>,
) -> Result<Losses, E> {
    let mut losses = Losses::default();
    if file.format != Format::JsonLines {
        let parts = read_whole(file, rules, &mut losses);
        losses
            .admit(name, parts, rules)
            .map(|document| keep(1, document))
            .transpose()?;
        return Ok(losses);
    }

    let mut limits = Limits::default();
    limits.file_bytes = rules.file_bytes;
    match json_lines::<Fields>(&file.path, &limits) {
        Ok(lines) => {
            for line in lines {
                losses.interrupted |= matches!(line.value, Err(LineError::Unreadable(_)));
                let parts = line
                    .value
                    .map_err(|error| error.to_string())
                    .and_then(Fields::split_off_text);
                let parts = parts.map(|(fields, text)| (fields, with_line_feeds(text)));
                if let Some(document) =
                    losses.admit(&format!("{name}#L{}", line.number), parts, rules)
                {
                    keep(line.number, document)?;
                }
            }
        }
        Err(error) => {
            let cause = losses.cause_of(error);
            losses.note(Caveat::Skipped {
                name: name.to_owned(),
                cause,
            });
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

fn read_whole(
    file: &CorpusFile,
    rules: Rules,
    losses: &mut Losses,
) -> Result<(Fields, String), String> {
    if file.bytes > rules.file_bytes {
        return Err(format!(
            "it is larger than the limit of {} bytes (file_bytes)",
            rules.file_bytes
        ));
    }
    let text = with_line_feeds(read_text(&file.path).map_err(|error| losses.cause_of(error))?);
    if text.contains('\0') {
        return Err("it holds NUL bytes, so it is not plain text; save it as UTF-8".to_owned());
    }
    if file.format == Format::Text {
        return Ok((Fields::default(), text));
    }
    let (mut fields, body) = front_matter::split(&text)?;
    let prose = markdown::prose(body);
    fields.fall_back_on_title(prose.first_heading);
    Ok((fields, prose.text))
}

fn with_line_feeds(text: String) -> String {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}
