use std::fs;
use std::path::Path;

use admiralty_artifacts::FaultKind::{
    self, Count, Edited, Footnote, Gate, Grade, Independence, Malformed, Quote, Routing, Sentence,
    Snapshot, UnknownSource,
};
use admiralty_artifacts::{Artifact, Filed, Format, ReadError};
use admiralty_core::{Credibility, SourceId, Tier};
use admiralty_gates::Status;
use serde_json::json;

use crate::sample::{LENGTH, OPENED, RUMOUR, SIX_LANES, Sample};
use crate::tamper::{assert_fault, cut_line, forged, in_json, in_report, rewrite, tampered};

#[test]
fn an_honest_run_passes_though_gates_failed() {
    let found = tampered(|_| {});
    assert_eq!((&found.faults[..], &found.skipped[..]), (&[][..], &[][..]));
    assert_eq!(
        (found.format, found.claims, found.sources, found.quotes),
        (Format::Admiralty, 6, 7, 12)
    );
    assert_eq!(found.gates, Sample::new().report.gates);
    assert!(
        found
            .gates
            .iter()
            .any(|gate| gate.status() == Status::Failed)
    );
}

/// These files are never regenerated: a format that changes gets a folder of its own.
#[test]
fn a_run_stored_in_format_1_still_passes() {
    let found = Sample::new().verify(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1"));
    assert_eq!((found.faults, found.quotes), (vec![], 12));
}

#[test]
fn files_saved_again_by_another_program_still_pass() {
    let found = tampered(|dir| {
        in_json(dir, Artifact::Evidence, |_| {});
        for file in Artifact::ALL {
            rewrite(dir, file, |text| {
                format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"))
            });
        }
    });
    assert_eq!(found.faults, []);
}

#[test]
fn a_raised_grade_is_caught() {
    let in_evidence = |dir: &Path| {
        in_json(dir, Artifact::Evidence, |claims| {
            (claims[2]["admiralty_credibility"], claims[2]["label"]) =
                (json!(1), json!("CONFIRMED"));
        });
    };
    let in_text = |dir: &Path| in_report(dir, "long.[^1]②", "long.[^1]①");
    assert_fault(&tampered(in_evidence), Grade, Artifact::Evidence);
    assert_fault(&tampered(in_text), Grade, Artifact::Report);
    let in_both = tampered(|dir| {
        in_evidence(dir);
        in_text(dir);
    });
    for found in [
        in_both,
        forged(|report| report.claims[2].credibility = Credibility::Confirmed),
    ] {
        assert_fault(&found, Grade, Artifact::Evidence);
        assert_fault(&found, Grade, Artifact::Report);
    }
}

#[test]
fn raised_counts_tiers_and_gates_are_caught() {
    assert_fault(
        &tampered(|dir| in_report(dir, "(2 for, 1 against", "(2 for, 0 against")),
        Count,
        Artifact::Report,
    );
    let count = tampered(|dir| {
        in_json(dir, Artifact::Evidence, |claims| {
            claims[0]["corroboration_count"] = json!(3)
        })
    });
    assert_fault(&count, Count, Artifact::Evidence);
    let tier = tampered(|dir| {
        in_json(dir, Artifact::Sources, |sources| {
            sources[2]["domain_tier"] = json!(1)
        })
    });
    assert_fault(&tier, Footnote, Artifact::Report);
    assert_fault(
        &tampered(|dir| in_report(dir, "**failed**", "passed")),
        Sentence,
        Artifact::Report,
    );
    assert_fault(
        &forged(|report| drop(report.claims.pop())),
        Gate,
        Artifact::Report,
    );
}

#[test]
fn an_altered_quote_is_caught() {
    let alter = |dir: &Path| {
        rewrite(dir, Artifact::Evidence, |text| {
            text.replace("2.1 km", "9.1 km")
        })
    };
    assert_fault(&tampered(alter), Quote, Artifact::Evidence);
    assert_fault(
        &tampered(|dir| in_report(dir, SIX_LANES, "Four lanes cross it.")),
        Quote,
        Artifact::Report,
    );
    assert_fault(
        &tampered(|dir| in_report(dir, RUMOUR, "It fell down.")),
        Quote,
        Artifact::Report,
    );
    assert_fault(
        &forged(|report| report.claims[0].quotes[1].chars = 3..40),
        Quote,
        Artifact::Evidence,
    );
    assert_fault(
        &forged(|report| drop(report.claims[0].quotes.pop())),
        Quote,
        Artifact::Evidence,
    );

    let dir = Sample::new().publish();
    alter(dir.path());
    assert_fault(
        &Filed::read(&dir).unwrap().verify(|_| None),
        Edited,
        Artifact::Evidence,
    );
}

#[test]
fn a_dropped_source_is_caught() {
    let dropped =
        |at| tampered(|dir| in_json(dir, Artifact::Sources, |sources| drop(sources.remove(at))));
    assert_fault(&dropped(1), UnknownSource, Artifact::Evidence);
    assert_fault(&dropped(6), UnknownSource, Artifact::Report);
    assert_fault(
        &tampered(|dir| drop(cut_line(dir, "[^4]: "))),
        Footnote,
        Artifact::Report,
    );
    assert_fault(
        &tampered(|dir| in_report(dir, "[^1][^2]", "[^1]")),
        Footnote,
        Artifact::Report,
    );
    assert_fault(
        &tampered(|dir| drop(cut_line(dir, SIX_LANES))),
        Routing,
        Artifact::Evidence,
    );
}

#[test]
fn a_moved_claim_is_caught() {
    let moved = |claim, mark: &str| {
        tampered(|dir| in_report(dir, mark, &format!("{mark}\n{}", cut_line(dir, claim))))
    };
    assert_fault(
        &moved("<!-- C006 -->", "<!-- summary -->"),
        Routing,
        Artifact::Report,
    );
    assert_fault(
        &moved("<!-- C003 -->", "<!-- signals -->"),
        Routing,
        Artifact::Report,
    );
    assert_fault(
        &moved("<!-- C002 -->", "<!-- summary -->"),
        Routing,
        Artifact::Report,
    );
    assert_fault(
        &moved("<!-- C006 -->", "<!-- needs-verification -->"),
        Edited,
        Artifact::Report,
    );
    let section = tampered(|dir| {
        in_json(dir, Artifact::Evidence, |claims| {
            claims[5]["section"] = claims[2]["section"].clone()
        })
    });
    assert_fault(&section, Routing, Artifact::Evidence);
    assert_fault(
        &forged(|report| report.claims[5].summary_rank = Some(3)),
        Routing,
        Artifact::Evidence,
    );
    assert_fault(
        &tampered(|dir| drop(cut_line(dir, LENGTH))),
        Routing,
        Artifact::Evidence,
    );
}

#[test]
fn a_sentence_with_no_claim_behind_it_is_caught_on_any_line() {
    let sample = Sample::new();
    let dir = sample.publish();
    let path = dir.path().join("research-report.md");
    let report = fs::read_to_string(&path).unwrap();
    for (number, _) in (1..).zip(report.lines()) {
        let add = |(at, line)| {
            if at == number {
                format!("{line} It is unsafe.\n")
            } else {
                format!("{line}\n")
            }
        };
        fs::write(
            &path,
            (1..).zip(report.lines()).map(add).collect::<String>(),
        )
        .unwrap();
        let found = sample.verify(&dir);
        assert!(
            found
                .faults
                .iter()
                .any(|fault| fault.line == Some(number) || fault.kind == Malformed),
            "line {number}"
        );
    }
    let invented = "\n- It is unsafe.[^1] **CONFIRMED** (2 for, 0 against) <!-- C099 -->\n";
    assert_fault(
        &tampered(|dir| rewrite(dir, Artifact::Report, |text| text + invented)),
        Sentence,
        Artifact::Report,
    );
    assert_fault(
        &tampered(|dir| in_report(dir, OPENED, "It never opened.")),
        Sentence,
        Artifact::Report,
    );
    assert_fault(
        &tampered(|dir| drop(cut_line(dir, "not evidence"))),
        Edited,
        Artifact::Report,
    );
}

#[test]
fn sources_in_parts_that_they_may_not_have_are_caught() {
    let source = |number, change: fn(&mut admiralty_core::Source)| {
        forged(|report| change(report.sources.get_mut(&SourceId::new(number)).unwrap()))
    };
    assert_fault(
        &source(1, |it| it.origin = "wire".into()),
        Independence,
        Artifact::Evidence,
    );
    assert_fault(
        &source(6, |it| it.tier = Tier::Four),
        FaultKind::Tier,
        Artifact::Evidence,
    );
    assert_fault(
        &source(6, |it| it.primary = true),
        FaultKind::Tier,
        Artifact::Sources,
    );
    assert_fault(
        &forged(|report| report.claims[2].contradicting.push(SourceId::new(1))),
        Independence,
        Artifact::Evidence,
    );
}

#[test]
fn a_missing_snapshot_is_said_and_a_wrong_one_is_a_fault() {
    let filed = Filed::read(Sample::new().publish()).unwrap();
    let without = filed.verify(|_| None);
    assert!(without.passed() && without.quotes == 0);
    let skipped = json!([{"check": "snapshots", "sources": ["S001", "S002", "S004", "S005", "S006", "S007"]}]);
    assert_eq!(json!(without)["skipped"], skipped);
    assert_fault(
        &filed.verify(|_| Some(format!("§ {OPENED}"))),
        Snapshot,
        Artifact::Sources,
    );
}

#[test]
fn damaged_files_are_faults_and_never_pass_as_the_skills() {
    assert_fault(
        &tampered(|dir| drop(cut_line(dir, "format_version"))),
        Malformed,
        Artifact::Report,
    );
    assert_fault(
        &tampered(|dir| rewrite(dir, Artifact::Sources, |text| text[..99].to_owned())),
        Malformed,
        Artifact::Sources,
    );
    assert_fault(
        &tampered(|dir| in_json(dir, Artifact::Sources, |all| all.push(all[0].clone()))),
        Malformed,
        Artifact::Sources,
    );
    for file in Artifact::ALL {
        assert_fault(
            &tampered(|dir| fs::remove_file(dir.join(file.file_name())).unwrap()),
            Malformed,
            file,
        );
    }
}

#[test]
fn a_newer_format_and_a_folder_without_a_run_are_refused() {
    let dir = Sample::new().publish();
    in_report(
        dir.path(),
        "\"format_version\":2,\"date\"",
        "\"format_version\":3,\"day\"",
    );
    assert!(matches!(Filed::read(&dir), Err(ReadError::NewerFormat(3))));
    for place in ["nowhere", "research-report.md"] {
        assert!(matches!(
            Filed::read(dir.path().join(place)),
            Err(ReadError::NoRun(_))
        ));
    }
}
