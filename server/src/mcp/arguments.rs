//! What the tools take. Agents read these comments.

use admiralty_artifacts::Artifact;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Approval {
    /// The id that `plan` gave.
    pub task_id: String,
    /// The whole plan's Markdown, if the person has changed it.
    pub plan: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Watch {
    /// The id that `plan` gave.
    pub task_id: String,
    /// How long to wait for the task to end: at most 50.
    #[serde(default)]
    pub wait_seconds: u64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Reading {
    /// The id that `plan` gave.
    pub task_id: String,
    /// Which file to read.
    #[serde(default)]
    pub file: File,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(super) enum File {
    #[default]
    Report,
    Plan,
    Sources,
    Evidence,
}

impl From<File> for Artifact {
    fn from(file: File) -> Self {
        match file {
            File::Report => Self::Report,
            File::Plan => Self::Plan,
            File::Sources => Self::Sources,
            File::Evidence => Self::Evidence,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Claim {
    /// One sentence that stands alone.
    pub claim: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CitedReport {
    /// The report's Markdown or plain text, with its links, footnotes or passage ids. Not a path.
    pub report: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Address {
    /// A URL or a host.
    pub url: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Query {
    /// A question, or a few plain words.
    pub query: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Ids {
    /// Such as S3, S3.12 or S3.12-15.
    pub ids: Vec<String>,
}
