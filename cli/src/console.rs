//! Results go to standard output; progress and warnings to standard error.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use admiralty_core::{Caveat, Event, Progress};
use indicatif::{HumanBytes, ProgressBar};
use serde::Serialize;

const BAR_WIDTH: u64 = 24;
/// The report lists the rest.
const MOST_WARNINGS: usize = 20;

#[derive(Clone)]
pub(crate) struct Console {
    json: bool,
    /// Draws only on a terminal.
    spinner: ProgressBar,
    said: Arc<Mutex<Said>>,
}

#[derive(Default)]
struct Said {
    stages: BTreeSet<String>,
    warnings: BTreeSet<Caveat>,
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        Self {
            json,
            spinner: ProgressBar::new_spinner(),
            said: Arc::default(),
        }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Prints a result: as JSON, or as the lines that `text` gives.
    pub(crate) fn result(
        &self,
        value: &impl Serialize,
        text: impl FnOnce() -> Vec<String>,
    ) -> io::Result<()> {
        let lines = if self.json {
            vec![escaped(&serde_json::to_string(value)?)]
        } else {
            text().iter().map(|line| plain(line)).collect()
        };
        self.spinner
            .suspend(|| writeln!(io::stdout(), "{}", lines.join("\n")))
    }

    /// Prints a result on which the exit status depends. A closed pipe must not change that.
    pub(crate) fn conclude(
        &self,
        value: &impl Serialize,
        text: impl FnOnce() -> Vec<String>,
    ) -> io::Result<()> {
        match self.result(value, text) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            printed => printed,
        }
    }

    /// Prints one line on standard error.
    pub(crate) fn note(&self, line: &str) {
        // With standard error closed there is no one left to tell.
        let _ = self
            .spinner
            .suspend(|| writeln!(io::stderr(), "{}", plain(line)));
    }

    /// Prints each caveat, once.
    pub(crate) fn warn(&self, caveats: impl IntoIterator<Item = Caveat>) {
        let mut said = self.said.lock().unwrap_or_else(PoisonError::into_inner);
        for caveat in caveats {
            let is_grave = matches!(
                caveat,
                Caveat::JudgeUnavailable { .. }
                    | Caveat::ModelUnavailable { .. }
                    | Caveat::ModelFailed { .. }
                    | Caveat::Partial { .. }
                    | Caveat::ServiceClosed { .. }
                    | Caveat::ServiceUnavailable { .. }
            );
            let line = format!("warning: {caveat}");
            match said.warnings.insert(caveat).then_some(said.warnings.len()) {
                Some(count) if is_grave || count <= MOST_WARNINGS => self.note(&line),
                Some(count) if count == MOST_WARNINGS + 1 => {
                    self.note("warning: there are more, which are not shown")
                }
                _ => {}
            }
        }
    }

    pub(crate) fn progress(&self) -> Progress {
        let console = self.clone();
        Progress::new(move |event| match event {
            Event::Step { phase, round, .. } => console.stage(&phase.describe(round), ""),
            Event::Download { model, done, total } => console.stage(
                &format!("Downloading {model} ({})", HumanBytes(total)),
                &bar(done, total),
            ),
            Event::Index {
                file, done, total, ..
            } => console.stage(
                &format!("Indexing ({})", HumanBytes(total)),
                &format!("{} {}", bar(done, total), plain(&file)),
            ),
            Event::Warning { caveat } => console.warn([caveat]),
            _ => {}
        })
    }

    /// Without a terminal to redraw, each stage gets one line.
    fn stage(&self, stage: &str, detail: &str) {
        if !self.spinner.is_hidden() {
            self.spinner.set_message(format!("{stage}{detail}"));
            self.spinner.enable_steady_tick(Duration::from_millis(120));
        } else if self
            .said
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .stages
            .insert(stage.to_owned())
        {
            self.note(stage);
        }
    }

    pub(crate) fn clear(&self) {
        self.spinner.finish_and_clear();
    }
}

fn bar(done: u64, total: u64) -> String {
    let bar = "#".repeat((done * BAR_WIDTH / total.max(1)) as usize);
    format!(" [{bar:<0$}] {1}", BAR_WIDTH as usize, HumanBytes(done))
}

/// Whether `c` could break a line, move the cursor, or turn the text around it the other way.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn plain(line: &str) -> String {
    line.replace(is_unsafe, " ")
}

/// The same JSON, with those characters spelt out.
fn escaped(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        match is_unsafe(c) {
            true => safe += &format!("\\u{:04x}", u32::from(c)),
            false => safe.push(c),
        }
    }
    safe
}
