use std::fs;
use std::path::Path;

use admiralty_artifacts::FaultKind::{Count, Footnote, Grade, Routing, UnknownSource};
use admiralty_artifacts::{Artifact, Filed, Format, Skipped};
use admiralty_gates::Status;
use serde_json::{Value, json};

use crate::tamper::{assert_fault, cut_line, in_json};

#[test]
#[ignore = "needs the shared data"]
fn the_skills_run_passes_until_it_is_tampered_with() {
    let verify = |change: &dyn Fn(&Path)| {
        let dir = tempfile::tempdir().unwrap();
        for file in Artifact::ALL {
            let original = format!(
                "{}/../../shared/data/skill-run/{file}",
                env!("CARGO_MANIFEST_DIR")
            );
            fs::write(
                dir.path().join(file.file_name()),
                fs::read(original).unwrap(),
            )
            .unwrap();
        }
        change(dir.path());
        Filed::read(&dir).unwrap().verify(|_| None)
    };
    let found = verify(&|_| {});
    assert_eq!(
        (&found.faults[..], found.format, found.sources, found.claims),
        (&[][..], Format::Skill, 16, 15)
    );
    assert!(
        found.skipped.contains(&Skipped::Quotes) && found.skipped.contains(&Skipped::Sentences)
    );
    assert_eq!(
        found
            .gates
            .iter()
            .map(|gate| gate.status())
            .collect::<Vec<_>>(),
        [Status::Passed; 6]
    );

    let claim = |at: usize, field: &str, value: Value| {
        verify(&|dir| {
            in_json(dir, Artifact::Evidence, |all| {
                all[at][field] = value.clone()
            })
        })
    };
    assert_fault(
        &claim(12, "admiralty_credibility", json!(1)),
        Grade,
        Artifact::Evidence,
    );
    assert_fault(
        &claim(12, "independent_tier12_count", json!(2)),
        Count,
        Artifact::Evidence,
    );
    assert_fault(
        &claim(14, "section", json!("Executive summary")),
        Routing,
        Artifact::Evidence,
    );
    assert_fault(
        &verify(&|dir| in_json(dir, Artifact::Sources, |all| drop(all.remove(10)))),
        UnknownSource,
        Artifact::Report,
    );
    assert_fault(
        &verify(&|dir| drop(cut_line(dir, "[^3]: "))),
        Footnote,
        Artifact::Report,
    );
}
