//! Ways to change a published run.

use std::fs;
use std::path::Path;

use admiralty_artifacts::{Artifact, FaultKind, Verification};
use admiralty_core::Report;
use serde_json::{Value, json};

use crate::sample::Sample;

pub(crate) fn rewrite(dir: &Path, file: Artifact, change: impl Fn(String) -> String) {
    let path = dir.join(file.file_name());
    let before = fs::read_to_string(&path).unwrap();
    assert_ne!(change(before.clone()), before);
    fs::write(path, change(before)).unwrap();
}

pub(crate) fn in_report(dir: &Path, from: &str, to: &str) {
    rewrite(dir, Artifact::Report, |text| text.replacen(from, to, 1));
}

pub(crate) fn in_json(dir: &Path, file: Artifact, change: impl Fn(&mut Vec<Value>)) {
    rewrite(dir, file, |text| {
        let mut records = serde_json::from_str(&text).unwrap();
        change(&mut records);
        json!(records).to_string()
    });
}

/// Takes the first line that holds `text` out of the report, and returns it.
pub(crate) fn cut_line(dir: &Path, text: &str) -> String {
    let report = fs::read_to_string(dir.join("research-report.md")).unwrap();
    let line = report.lines().find(|line| line.contains(text)).unwrap();
    in_report(dir, line, "");
    line.to_owned()
}

pub(crate) fn tampered(change: impl Fn(&Path)) -> Verification {
    let sample = Sample::new();
    let dir = sample.publish();
    change(dir.path());
    sample.verify(&dir)
}

/// A run that was wrong when it was published, so that no digest gives it away.
pub(crate) fn forged(change: impl Fn(&mut Report)) -> Verification {
    let mut sample = Sample::new();
    change(&mut sample.report);
    sample.verify(sample.publish())
}

#[track_caller]
pub(crate) fn assert_fault(found: &Verification, kind: FaultKind, file: Artifact) {
    assert!(
        found
            .faults
            .iter()
            .any(|fault| (fault.kind, fault.file) == (kind, file)),
        "{:#?}",
        found.faults
    );
}
