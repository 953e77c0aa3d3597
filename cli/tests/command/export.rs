//! `export`, read back by other people's parsers.

use biblatex::ChunksExt;
use biblib::CitationParser;

use crate::{QUESTION, Ran, SAMPLE, Scratch};

const TITLE: &str = "50% of R&D_{costs} \\input é 桥";

pub(crate) fn finished_run() -> Scratch {
    let scratch = Scratch::new();
    let record = serde_json::json!({
        "text": "The Velm bridge opened in 1982.", "title": format!("{TITLE}\nER  - "), "author": "Okafor, Ada; Li Wei",
        "url": "https://www.nature.com/articles/a_b", "published_date": "2021-03-04",
    });
    scratch.write("papers.jsonl", record.to_string());
    scratch
        .run(&[
            "run",
            "When did the Velm bridge open?",
            "--corpus",
            "papers.jsonl",
            "--length",
            "short",
            "--yes",
        ])
        .exits(0);
    scratch
}

#[test]
fn bibtex_and_ris_give_back_what_the_sources_say() {
    let scratch = finished_run();
    for format in ["bibtex", "RIS"] {
        scratch.run(&["export", "--format", format]).exits(0);
    }
    let bibliography =
        biblatex::Bibliography::parse(&scratch.read("research-sources.bib")).unwrap();
    let entry = bibliography.get("S001").unwrap();
    assert!(
        entry
            .title()
            .unwrap()
            .format_verbatim()
            .starts_with("50% of R&D_")
    );
    assert_eq!(
        Vec::from_iter(
            entry
                .author()
                .unwrap()
                .into_iter()
                .map(|author| author.name)
        ),
        ["Okafor", "Wei"]
    );
    assert_eq!(entry.url().unwrap(), "https://www.nature.com/articles/a_b");

    let citations = biblib::RisParser::new()
        .parse(&scratch.read("research-sources.ris"))
        .unwrap();
    assert!(
        citations.len() == 1
            && citations[0].title.starts_with(TITLE)
            && citations[0].authors.len() == 2
    );
    scratch.run(&["verify"]).exits(0);
    scratch
        .run(&["export", "home", "--format", "ris"])
        .refuses_for("no finished run");
}

#[test]
fn the_page_marks_quotes_and_is_no_evidence_for_the_next_run() {
    let scratch = finished_run();
    for format in ["html", "docx"] {
        scratch.run(&["export", "--format", format]).exits(0);
    }
    let page = scratch.read("research-report.html");
    assert!(
        page.contains("data-claim=\"C001\"")
            && page.contains("<mark>The Velm bridge opened in 1982.</mark>")
    );
    let found = scratch
        .run(&["search", "Velm bridge", "--corpus", ".", "--json"])
        .exits(0)
        .out;
    assert!(
        found.contains("nature.com") && !found.contains("research-report"),
        "{found}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_pdf_without_a_browser_says_what_to_install() {
    let scratch = finished_run();
    let mut command = scratch.command(&["export", "--format", "pdf"]);
    crate::Ran::of(command.env("PATH", scratch.path("none")), b"")
        .refuses_for("Chromium, Chrome or Edge");
    assert!(!scratch.path("research-report.pdf").exists());
}

#[test]
#[ignore = "needs Chromium and a Chinese font"]
fn the_pdf_holds_the_claims_and_chinese_text() {
    let scratch = finished_run();
    scratch.run(&["export", "--format", "pdf"]).exits(0);
    let text = scratch.run(&["read", "research-report.pdf"]).exits(0).out;
    assert!(text.contains("1982") && text.contains('桥'), "{text}");
}

#[test]
#[ignore = "needs the English models and Chromium"]
fn each_export_audits_as_fully_supported() {
    let scratch = Scratch::new();
    let run = |args: &[&str]| Ran::of(&mut scratch.command(args), b"").exits(0);
    run(&[
        "run", QUESTION, "--corpus", SAMPLE, "--length", "short", "--yes",
    ]);
    for format in ["html", "pdf", "docx"] {
        run(&["export", "--format", format]);
        let report = format!("research-report.{format}");
        let audit = run(&["audit", &report, "--corpus", SAMPLE, "--strict"]);
        assert!(
            audit.out.matches("[supported]").count() >= 8,
            "{}",
            audit.out
        );
    }
}
