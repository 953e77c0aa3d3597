use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use admiralty_artifacts::{Artifact, FolderError, OutputFolder};

use crate::sample::Sample;

fn files(dir: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(dir)
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file());
    entries
        .map(|entry| {
            (
                entry.file_name().into_string().unwrap(),
                fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}

fn other() -> Sample {
    Sample::worded(str::to_uppercase)
}

#[test]
fn a_run_leaves_exactly_four_files_and_the_plan_as_approved() {
    let root = tempfile::tempdir().unwrap();
    let (folder, report) = (
        OutputFolder::new(root.path().join("a/b")),
        Sample::new().report,
    );
    folder.check().unwrap();
    assert_eq!(fs::read_dir(&root).unwrap().count(), 0);

    let path = folder.write_plan("draft").unwrap();
    assert_eq!(path, folder.path(Artifact::Plan));
    fs::write(&path, "\u{feff}edited\r\n").unwrap();
    assert!(!folder.holds(&report));
    folder.publish(&report, "edited\r\n").unwrap();
    assert!(folder.holds(&report) && !folder.holds(&other().report));
    assert_eq!(files(folder.dir()).len(), 4);
    assert_eq!(fs::read_to_string(path).unwrap(), "\u{feff}edited\r\n");
}

#[test]
fn a_finished_run_is_not_replaced_without_force() {
    let dir = Sample::new().publish();
    let (folder, before) = (OutputFolder::new(dir.path()), files(dir.path()));
    for result in [
        folder.check(),
        folder.write_plan("new").map(drop),
        folder.publish(&other().report, "new"),
    ] {
        assert!(
            result
                .unwrap_err()
                .to_string()
                .ends_with("choose another folder with --out, or replace it with --force")
        );
    }
    assert_eq!(files(dir.path()), before);
}

#[test]
fn force_keeps_the_earlier_run_until_the_new_one_is_ready() {
    let dir = Sample::new().publish();
    let (folder, before) = (OutputFolder::new(dir.path()).force(true), files(dir.path()));
    let waiting = folder.write_plan("new").unwrap();
    assert_eq!(fs::read_to_string(&waiting).unwrap(), "new");

    // A folder in the way of the last staged file stands in for a full disk.
    let obstacle = dir.path().join(".research-report.md.staged");
    fs::create_dir(&obstacle).unwrap();
    assert!(matches!(
        folder.publish(&other().report, "new"),
        Err(FolderError::Unwritable { .. })
    ));
    let mut after = files(dir.path());
    after.remove("research-plan.next.md").unwrap();
    assert_eq!(after, before);

    fs::remove_dir(obstacle).unwrap();
    folder.publish(&other().report, "new").unwrap();
    assert!(folder.holds(&other().report));
    assert_eq!(files(dir.path()).len(), 4);
    assert_eq!(
        fs::read_to_string(folder.path(Artifact::Plan)).unwrap(),
        "new"
    );
}

#[test]
fn publishing_again_completes_an_interrupted_publish() {
    let sample = Sample::new();
    let plan = admiralty_artifacts::render_plan(&sample.report.plan);
    let order = [Artifact::Sources, Artifact::Evidence, Artifact::Report];
    for renamed in 0..=order.len() {
        let dir = sample.publish();
        let (folder, whole) = (OutputFolder::new(dir.path()), files(dir.path()));
        for &artifact in &order[renamed..] {
            fs::remove_file(folder.path(artifact)).unwrap();
            fs::write(dir.path().join(format!(".{artifact}.staged")), "half").unwrap();
        }
        assert_eq!(folder.holds(&sample.report), renamed == order.len());
        folder.publish(&sample.report, &plan).unwrap();
        assert_eq!(files(dir.path()), whole);
    }
}

#[test]
fn a_place_that_cannot_be_written_is_named_up_front() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("file"), "").unwrap();
    fs::create_dir_all(root.path().join("taken/research-sources.json")).unwrap();
    for place in ["file", "file/below", "taken"] {
        let dir = root.path().join(place);
        let error = OutputFolder::new(&dir)
            .force(true)
            .check()
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with(&format!("cannot write to {}", dir.display())),
            "{error}"
        );
    }
    OutputFolder::new("not/made/yet").check().unwrap();
}
