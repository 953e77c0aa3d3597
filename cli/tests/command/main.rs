//! Runs the binary in a scratch folder.
#![expect(clippy::unwrap_used, reason = "tests")]

mod bad_sentences;
#[cfg(feature = "temporal")]
mod cluster;
mod code;
mod documents;
mod durability;
mod export;
mod installed;
mod jobs;
mod language_models;
mod mail;
mod mcp;
mod measure;
#[cfg(unix)]
mod mishaps;
mod online;
mod page;
mod recorded_run;
mod run;
mod schedule;
mod scholar;
mod serve;
mod stored;
mod tooling;
mod web;
mod with_models;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/sample");
const QUESTION: &str =
    "How much electricity does the Varnhaven tidal lagoon generate, and what did it cost to build?";

const SERVICES: [&str; 18] = [
    "OPENALEX",
    "ARXIV",
    "EUROPE_PMC",
    "SEMANTIC_SCHOLAR",
    "CROSSREF",
    "UNPAYWALL",
    "GITHUB",
    "ECOSYSTEMS",
    "CONTEXT7",
    "MCP_REGISTRY",
    "SMITHERY",
    "SKILLS_SH",
    "TAVILY",
    "BRAVE",
    "SEARXNG",
    "WIKIPEDIA",
    "WIKIDATA",
    "PACKAGES",
];

/// A working folder with a store of its own.
struct Scratch(TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Scratch {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> Vec<Value> {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// A command that may use the machine's model cache.
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deep-research"));
        command
            .args(args)
            .current_dir(&self.0)
            .env("DEEP_RESEARCH_HOME", self.path("home"));
        let ends = ["_API_KEY", "_BASE_URL", "_MODEL"];
        for (name, _) in std::env::vars() {
            if (["DEEP_RESEARCH_", "SMTP_", "TEMPORAL_"]
                .iter()
                .any(|start| name.starts_with(start))
                && name != "DEEP_RESEARCH_HOME")
                || ends.iter().any(|end| name.ends_with(end))
            {
                command.env_remove(name);
            }
        }
        command
    }

    /// Runs with no models and no connection.
    fn run(&self, args: &[&str]) -> Ran {
        self.run_on(args, b"")
    }

    fn run_on(&self, args: &[&str], input: &[u8]) -> Ran {
        Ran::of(
            self.command(args)
                .arg("--offline")
                .env("HF_HOME", self.path("models")),
            input,
        )
    }
}

impl Ran {
    fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn refuses_for(self, cause: &str) {
        let ran = self.exits(2);
        assert!(
            ran.err.contains(cause) && ran.err.lines().count() == 1 && ran.out.is_empty(),
            "{}",
            ran.err
        );
    }

    fn lines(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}
