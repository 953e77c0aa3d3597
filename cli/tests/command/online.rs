//! The binary, with every service pointed at a mock.

use std::process::Command;

use admiralty_tests::{KEY, MockWeb, QUESTION, Trouble};

use crate::{Ran, Scratch};

/// A scratch folder in which every service is the mock, and there are no models.
pub(crate) struct Online {
    pub scratch: Scratch,
    pub web: MockWeb,
    pub key: &'static str,
    pub variables: Vec<(&'static str, String)>,
}

impl Online {
    pub(crate) async fn new(trouble: Trouble) -> Self {
        let (scratch, web) = (Scratch::new(), MockWeb::start(trouble).await);
        scratch.write("registry.toml", web.registry());
        scratch.write(
            "config.toml",
            "[web]\ntimeout_seconds = 2\nper_host = 8\n[services.tavily]\ntimeout_seconds = 2\n[services.searxng]\ntimeout_seconds = 2\n",
        );
        Self {
            scratch,
            web,
            key: KEY,
            variables: Vec::new(),
        }
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = self.scratch.command(args);
        for service in crate::SERVICES {
            command.env(format!("{service}_BASE_URL"), self.web.url());
        }
        command.env("DEEP_RESEARCH_CONTACT", "tests@example.org");
        command.envs(self.variables.iter().cloned());
        command.args(["--registry", "registry.toml", "--config", "config.toml"]);
        command
            .env("TAVILY_API_KEY", self.key)
            .env("DEEP_RESEARCH_MODELS", self.scratch.path("none"));
        command
    }

    pub(crate) fn guarded(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args), b"")
    }

    pub(crate) fn run(&self, args: &[&str]) -> Ran {
        self.guarded(&[args, &["--allow-private-hosts"]].concat())
    }

    pub(crate) fn research(&self, flags: &[&str]) -> Ran {
        self.run(&[&["run", QUESTION, "--yes"], flags].concat())
    }

    /// Verifies the run, and counts its CONFIRMED claims.
    pub(crate) fn confirmed(&self) -> usize {
        self.run(&["verify"]).exits(0);
        let claims = self.scratch.json("research-evidence.json");
        claims
            .iter()
            .filter(|claim| claim["label"] == "CONFIRMED")
            .count()
    }

    pub(crate) async fn calls_to(&self, path: &str) -> usize {
        let requests = self.web.requests().await;
        requests
            .iter()
            .filter(|request| request.url.path().starts_with(path))
            .count()
    }

    pub(crate) fn assert_no_file_holds(&self, text: &str) {
        let mut paths = vec![self.scratch.path("")];
        while let Some(path) = paths.pop() {
            match std::fs::read_dir(&path) {
                Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => assert!(
                    !String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(text),
                    "{path:?}"
                ),
            }
        }
    }
}
