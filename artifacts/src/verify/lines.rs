//! Reads the marked lines of a report in format 1, without knowing its language or layout.

use admiralty_core::{ClaimId, SourceId};

use crate::mark::{Mark, Section};
use crate::text::unescape;
use crate::trailer::written_lines;

pub(super) struct Line {
    pub(super) number: usize,
    pub(super) section: Option<Section>,
    /// The heading of its section, as text.
    pub(super) heading: String,
    pub(super) says: Says,
}

pub(super) enum Says {
    Claim(Stated),
    Quote(Quoted),
    Signal(Quoted),
}

/// A claim as the report has it.
pub(super) struct Stated {
    pub(super) id: ClaimId,
    pub(super) text: String,
    pub(super) label: String,
    /// The origins for and against.
    pub(super) counts: Vec<u32>,
    pub(super) supporting: Vec<SourceId>,
    /// The sources against it, and the echoes.
    pub(super) others: Vec<SourceId>,
}

pub(super) struct Quoted {
    pub(super) text: String,
    pub(super) source: Option<SourceId>,
}

pub(super) fn read(report: &str) -> Vec<Line> {
    let (mut section, mut heading) = (None, String::new());
    let mut lines = Vec::new();
    for (number, line) in written_lines(report) {
        let Some((marked, mark)) = Mark::split(line) else {
            continue;
        };
        let text = marked
            .trim_start()
            .split_once(' ')
            .map_or("", |(_marker, text)| text);
        let says = match mark {
            Mark::Section(opened) => {
                (section, heading) = (Some(opened), unescape(text).0);
                continue;
            }
            Mark::Claim(id) => Says::Claim(stated(id, text)),
            Mark::Quote => Says::Quote(quoted(text)),
            Mark::Signal => Says::Signal(quoted(text)),
        };
        lines.push(Line {
            number,
            section,
            heading: heading.clone(),
            says,
        });
    }
    lines
}

fn stated(id: ClaimId, line: &str) -> Stated {
    let (text, rest) = unescape(line);
    let mut parts = rest.splitn(3, "**");
    let [support, label, remarks] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let before_references = remarks.split("[^").next().unwrap_or_default();
    let numbers = before_references
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok());
    Stated {
        id,
        text: text.trim().to_owned(),
        label: label.to_owned(),
        counts: numbers.take(2).collect(),
        supporting: references(support).collect(),
        others: references(remarks).collect(),
    }
}

fn quoted(line: &str) -> Quoted {
    let (text, rest) = unescape(line.split_once('“').map_or("", |(_, quote)| quote));
    Quoted {
        text: text.strip_suffix('”').unwrap_or(&text).to_owned(),
        source: references(rest).next(),
    }
}

/// The sources that the footnote marks in `text` stand for.
pub(super) fn references(text: &str) -> impl Iterator<Item = SourceId> {
    text.split("[^")
        .skip(1)
        .filter_map(|rest| rest.split_once(']')?.0.parse().ok())
        .map(SourceId::new)
}
