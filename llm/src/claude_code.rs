//! The user's own `claude` program, so that a subscriber needs no key.

mod search;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Output, Stdio};
use std::time::Duration;

use admiralty_core::internal::one_line;
use admiralty_core::{Cost, PortError};
use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::router::json::without_bounds;
use crate::settings::mentions;
use crate::{Ending, LanguageModel, ModelName, ModelSettings, Reply, Request};
pub use search::ClaudeSearch;

/// `--bare` would also shut out the user's hooks and memory, but it ignores a subscription.
const HEADLESS: [&str; 8] = [
    "-p",
    "--output-format",
    "json",
    "--safe-mode",
    "--strict-mcp-config",
    "--no-session-persistence",
    "--disallowedTools",
    "mcp__*",
];

/// A model reached through `claude`, which runs headless in an empty folder, with no tools.
#[derive(Debug)]
pub struct ClaudeCode {
    model: ModelName,
    name: String,
    settings: ModelSettings,
}

#[derive(Deserialize)]
struct Printed {
    #[serde(default)]
    subtype: String,
    is_error: bool,
    #[serde(default)]
    result: String,
    structured_output: Option<Value>,
    stop_reason: Option<String>,
    total_cost_usd: Option<f64>,
    #[serde(default)]
    usage: Usage,
    #[serde(default)]
    errors: Vec<String>,
}

#[derive(Default, Deserialize)]
struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl ClaudeCode {
    /// Starts nothing yet.
    pub fn new(name: &ModelName, settings: ModelSettings) -> Self {
        Self {
            model: name.clone(),
            name: name.to_string(),
            settings,
        }
    }

    /// Runs the program once, with `tool` or none.
    async fn run(&self, request: &Request, tool: Option<&str>) -> Result<Reply, PortError> {
        let output = self
            .start(request, tool)
            .await
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound | ErrorKind::PermissionDenied => PortError::Refused(format!(
                    "{} needs the claude program, which cannot be started: {error}",
                    self.name
                )),
                _ => PortError::transient(error),
            })?;
        // With `verbose` in its settings it prints every event, and the result last.
        let last = match serde_json::from_slice(&output.stdout).unwrap_or_default() {
            Value::Array(events) => events
                .into_iter()
                .rfind(|event| event["type"] == "result")
                .unwrap_or_default(),
            one => one,
        };
        let Ok(printed) = Printed::deserialize(last) else {
            return Err(self.failure(&String::from_utf8_lossy(
                &[output.stderr, output.stdout].concat(),
            )));
        };
        let ending = match printed.stop_reason.as_deref() {
            _ if printed.subtype == "error_max_structured_output_retries" => Ending::Refusal,
            _ if printed.is_error || !output.status.success() => {
                return Err(self.failure(&format!(
                    "{} {}",
                    printed.result,
                    printed.errors.join(" ")
                )));
            }
            Some("refusal") => Ending::Refusal,
            Some("max_tokens") => Ending::CutOff,
            _ => Ending::Complete,
        };
        let usage = printed.usage;
        let inputs = [
            usage.input_tokens,
            usage.cache_creation_input_tokens,
            usage.cache_read_input_tokens,
        ];
        Ok(Reply {
            text: printed
                .structured_output
                .map_or(printed.result, |json| json.to_string()),
            ending,
            input_tokens: inputs.into_iter().flatten().reduce(u64::saturating_add),
            output_tokens: usage.output_tokens,
            cost: printed.total_cost_usd.map(Cost::dollars),
        })
    }

    async fn start(&self, request: &Request, tool: Option<&str>) -> io::Result<Output> {
        // In any other folder it would run that folder's hooks and servers.
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(
            self.settings
                .program
                .as_deref()
                .unwrap_or(Path::new("claude")),
        );
        command.args(HEADLESS).args([
            "--model",
            self.model.id(),
            "--tools",
            tool.unwrap_or_default(),
        ]);
        command.args(tool.into_iter().flat_map(|tool| ["--allowedTools", tool]));
        command.args(["--system-prompt", &request.system]);
        if let Some(schema) = &request.schema {
            command.args(["--json-schema", &without_bounds(schema).to_string()]);
        }
        // It would prefer a key to the login, and bill a subscriber.
        command.env_remove("ANTHROPIC_API_KEY");
        command.current_dir(folder.path()).kill_on_drop(true);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let mut stdin = child.stdin.take().ok_or(ErrorKind::BrokenPipe)?;
        // If it stops reading, what it prints says why.
        let feed = async move { stdin.write_all(request.user.as_bytes()).await.ok() };
        futures::join!(feed, child.wait_with_output()).1
    }

    fn failure(&self, said: &str) -> PortError {
        let (name, words) = (&self.name, one_line(said));
        if mentions(
            said,
            &["login", "log in", "logged in", "api key", "authenticat"],
        ) {
            PortError::Refused(format!(
                "{name} is not logged in: start claude and log in ({words})"
            ))
        } else if mentions(
            said,
            &[
                "selected model",
                "not_found",
                "unknown model",
                "unknown option",
            ],
        ) {
            PortError::Refused(format!(
                "{name} cannot be used: check the name, and update claude ({words})"
            ))
        } else if mentions(said, &["too long"]) {
            PortError::TooLong(words)
        } else if mentions(said, &["rate limit", "rate_limit"]) {
            PortError::throttled(words, None)
        } else if mentions(
            said,
            &[
                "usage limit",
                "limit reached",
                "hit your",
                "credit balance",
                "usage credits",
            ],
        ) {
            PortError::Spent(format!("{name} has spent its quota: {words}"))
        } else {
            PortError::Transient(format!("claude failed: {words}"))
        }
    }
}

#[async_trait]
impl LanguageModel for ClaudeCode {
    fn name(&self) -> &str {
        &self.name
    }

    fn context_tokens(&self) -> usize {
        self.settings.context_tokens.unwrap_or(128_000)
    }

    fn timeout(&self) -> Duration {
        self.settings.timeout.unwrap_or(Duration::from_mins(10))
    }

    fn calls_at_once(&self) -> usize {
        self.settings.calls_at_once.unwrap_or(3)
    }

    fn queue(&self) -> Option<String> {
        Some(format!("{} {:?}", self.name, self.settings.program))
    }

    fn cost(&self, input_tokens: u64, output_tokens: u64) -> Cost {
        self.settings
            .cost(input_tokens, output_tokens)
            .unwrap_or(Cost::UNKNOWN)
    }

    async fn complete(&self, request: &Request) -> Result<Reply, PortError> {
        self.run(request, None).await
    }
}
