//! The JSON comment that closes a report.

use admiralty_core::{ContentHash, Options, Report, SubQuestionId};
use admiralty_gates::Outcome;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::json_in_comment;

/// Raise it when a [`Mark`](crate::mark::Mark), the shape of a marked line, a digest or a rule of
/// grading changes, and keep checking the older formats by their own rules.
pub(crate) const FORMAT: u64 = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Trailer {
    format_version: u64,
    pub(crate) date: NaiveDate,
    pub(crate) options: Options,
    pub(crate) sub_questions: Vec<SubQuestionId>,
    pub(crate) gates: Vec<Outcome>,
    pub(crate) digests: Digests,
}

/// What the files were when published. They show an edit; they are no signature.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Digests {
    pub(crate) sources: String,
    pub(crate) evidence: String,
    /// One for each line of the report that is not blank, with spaces between.
    pub(crate) lines: String,
}

impl Trailer {
    pub(crate) fn new(report: &Report, body: &str, sources: &str, evidence: &str) -> Self {
        let lines: Vec<_> = written_lines(body).map(|(_, line)| digest(line)).collect();
        let mut options = report.plan.options.clone();
        // What follows a run is no part of its report.
        options.suggest_tooling = false;
        Self {
            format_version: FORMAT,
            date: report.date,
            options,
            sub_questions: report
                .plan
                .sub_questions
                .iter()
                .map(|part| part.id)
                .collect(),
            gates: report.gates.clone(),
            digests: Digests {
                sources: json_digest(sources),
                evidence: json_digest(evidence),
                lines: lines.join(" "),
            },
        }
    }

    pub(crate) fn to_comment(&self) -> String {
        format!("<!-- {} -->", json_in_comment(self))
    }

    /// The JSON of a line that is a trailer, of whatever format.
    pub(crate) fn json_in(line: &str) -> Option<&str> {
        let json = line.strip_prefix("<!--")?.strip_suffix("-->")?.trim();
        (json.starts_with('{') && json.contains("\"format_version\"")).then_some(json)
    }
}

/// The lines that are not blank, numbered from 1 and without what an editor may add at their end.
pub(crate) fn written_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim_end))
        .filter(|(_, line)| !line.is_empty())
}

pub(crate) fn digest(text: &str) -> String {
    format!("{:.8}", ContentHash::of(text))
}

/// A digest that indentation, the order of keys and the spelling of strings do not change.
pub(crate) fn json_digest(json: &str) -> String {
    let mut value: Value = serde_json::from_str(json).unwrap_or_default();
    value.sort_all_objects();
    digest(&value.to_string())
}
