//! Says which pages were not read, and what would help.

use std::collections::BTreeMap;

/// How many runs of pages a sentence names.
const MOST_RUNS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    NoTesseract,
    OutOfTime,
    TesseractFailed,
    Undecodable,
    Illegible,
    UnknownCharacters,
    Damaged,
}

/// The pages, from 1 and in order, that each cause cost.
#[derive(Default)]
pub(super) struct Omissions(BTreeMap<Cause, Vec<usize>>);

impl Omissions {
    pub(super) fn note(&mut self, cause: Cause, page: usize) {
        self.0.entry(cause).or_default().push(page);
    }

    pub(super) fn first(&self) -> Option<Cause> {
        self.0.keys().next().copied()
    }

    pub(super) fn sentences(&self) -> Vec<String> {
        let sentence = |(cause, pages): (&Cause, &Vec<usize>)| {
            let (noun, was) = match pages.len() {
                1 => ("page", "was"),
                _ => ("pages", "were"),
            };
            let (count, which) = (pages.len(), listed(pages));
            let scans = format!("{count} scanned {noun} ({which}) {was} not read");
            match cause {
                Cause::NoTesseract => format!(
                    "{scans}; install the OCR program tesseract (on Debian, tesseract-ocr) and put it on the PATH"
                ),
                Cause::OutOfTime => format!("{scans} in the time allowed; raise parse_seconds"),
                Cause::TesseractFailed => format!(
                    "{scans} because tesseract failed; check that it runs and has a language pack"
                ),
                Cause::Undecodable => format!("{scans} because an image could not be decoded"),
                Cause::Illegible => format!(
                    "OCR found no legible text in the pictures on {count} {noun} ({which}); if they hold print, install tesseract's pack for its language"
                ),
                Cause::UnknownCharacters => format!(
                    "text is missing from {count} {noun} ({which}) because a font does not say which characters it draws"
                ),
                Cause::Damaged => {
                    format!("{count} damaged {noun} ({which}) {was} not read in full")
                }
            }
        };
        self.0.iter().map(sentence).collect()
    }
}

/// "2-4, 9"
fn listed(pages: &[usize]) -> String {
    let runs = pages.chunk_by(|page, next| page + 1 == *next);
    let mut runs = runs.map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let named = Vec::from_iter(runs.by_ref().take(MOST_RUNS)).join(", ");
    named + runs.next().map_or("", |_| " and others")
}
