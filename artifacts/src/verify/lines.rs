//! Reads the marked lines of a report, without knowing its language or layout.

use admiralty_core::{ClaimId, SourceId};

use crate::mark::{Mark, SOUND, Section, grade_sign};
use crate::text::unescape;
use crate::trailer::written_lines;

pub(super) struct Line {
    pub(super) number: usize,
    pub(super) section: Option<Section>,
    /// The heading of its section, as text.
    pub(super) heading: String,
    pub(super) says: LineKind,
}

pub(super) enum LineKind {
    Claim(StatedClaim),
    Quote(Quoted),
    Signal(Quoted),
    Inference(Derived),
    Row(Vec<Derived>),
}

/// Words that stand on claims: an inference, or a table's cell.
pub(super) struct Derived {
    pub(super) text: String,
    pub(super) claims: Vec<ClaimId>,
}

/// A claim as the report has it.
pub(super) struct StatedClaim {
    pub(super) id: ClaimId,
    pub(super) text: String,
    pub(super) label: String,
    /// The origins for and against. A short mark gives none.
    pub(super) counts: Option<Vec<u32>>,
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
        let is_marker = |word: &str| {
            word == "-"
                || word == "##"
                || word
                    .strip_suffix('.')
                    .is_some_and(|digits| digits.parse::<u32>().is_ok())
        };
        let text = marked
            .trim_start()
            .split_once(' ')
            .filter(|(first, _)| is_marker(first))
            .map_or(marked, |(_, text)| text);
        let says = match mark {
            Mark::Section(opened) => {
                (section, heading) = (Some(opened), unescape(text).0);
                continue;
            }
            Mark::Claim(id) => LineKind::Claim(stated(id, text)),
            Mark::Quote => LineKind::Quote(quoted(text)),
            Mark::Signal => LineKind::Signal(quoted(text)),
            Mark::Inference => LineKind::Inference(derived(
                text.split_once("* ").map_or("", |(_, words)| words),
            )),
            Mark::Row => LineKind::Row(
                text.split(" | ")
                    .skip(1)
                    .filter(|cell| cell.contains(" *("))
                    .map(derived)
                    .collect(),
            ),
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

fn stated(id: ClaimId, line: &str) -> StatedClaim {
    let (text, rest) = unescape(line);
    let by_sign = SOUND.into_iter().find_map(|grade| {
        let (support, remarks) = rest
            .split_once(grade_sign(grade))
            .filter(|(support, _)| !support.contains(' '))?;
        Some([support, grade.label(), remarks])
    });
    let mut parts = rest.splitn(3, "**");
    let [support, label, remarks] =
        by_sign.unwrap_or_else(|| [(); 3].map(|()| parts.next().unwrap_or_default()));
    let before_references = remarks.split("[^").next().unwrap_or_default();
    let numbers = before_references
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok());
    StatedClaim {
        id,
        text: text.trim().to_owned(),
        label: label.to_owned(),
        counts: by_sign.is_none().then(|| numbers.take(2).collect()),
        supporting: references(support).collect(),
        others: references(remarks).collect(),
    }
}

fn derived(line: &str) -> Derived {
    let (text, rest) = unescape(line);
    let words = rest.split(|c: char| !c.is_ascii_alphanumeric());
    Derived {
        text: text.trim().to_owned(),
        claims: words
            .filter(|word| word.starts_with('C'))
            .filter_map(|word| word.parse().ok())
            .collect(),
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
