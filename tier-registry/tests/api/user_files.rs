use admiralty_tier_registry::{OverlayFlag, Profile, Reason, Registry};

use crate::{check, grade};

const ENTRIES: &str = r#"
version = 1

[[entry]]
host = "https://WWW.Reuters.com/"
tier = 3

[[entry]]
host = "nytimes.com"
tier = 1

[[entry]]
host = "careful.substack.com"
tier = 2
profiles = ["Technical"]

[[entry]]
host = "127.0.0.1:8001/journal"
tier = 1
publisher = "Test Journal"
owner = "Springer Nature"
category = "journal"

[[entry]]
host = "mdpi.com"
tier = 4

[[entry]]
host = "*.corp"
tier = 2
"#;

fn with_entries(text: &str) -> Registry {
    Registry::builtin().with_entries(text).unwrap()
}

#[test]
fn a_users_entries_beat_ours_however_the_file_was_saved() {
    for text in [
        ENTRIES.to_owned(),
        format!("\u{feff}{}", ENTRIES.replace('\n', "\r\n")),
    ] {
        let registry = with_entries(&text);
        check(
            "reuters.com/world => 3
            nytimes.com/wirecutter/a => 1
            doi:10.3390/a => 4
            careful.substack.com/p/a => 2
            other.substack.com => 4
            http://127.0.0.1:8001/Journal/a => 1
            http://127.0.0.1:8001/journalism => 4
            http://127.0.0.1:8002/journal/a => 4
            wiki.acme.corp => 2",
            |url| registry.grade(url).unwrap().tier().number().to_string(),
        );
    }
}

#[test]
fn an_entry_keeps_what_it_does_not_change() {
    let registry = with_entries(ENTRIES);
    let reuters = registry.grade("reuters.com").unwrap();
    assert_eq!(
        (reuters.publisher(), reuters.owner()),
        ("Reuters", "thomson-reuters")
    );
    assert_eq!(reuters.reason(), &Reason::UserEntry);

    let newsletter = registry.grade("careful.substack.com/p/a").unwrap();
    assert_eq!(
        (newsletter.owner(), newsletter.hosts_others_work()),
        ("careful.substack.com", false)
    );

    let journal = registry.grade("127.0.0.1:8001/journal").unwrap();
    assert_eq!(
        (journal.owner(), journal.hosts_others_work()),
        (grade("nature.com").owner(), true)
    );
}

#[test]
fn entries_change_the_lists() {
    let registry = with_entries(ENTRIES)
        .with_entries("entry = [{ host = 'quora.com', tier = 3 }]")
        .unwrap();
    assert_eq!(
        registry.allow_list(Profile::Technical)[0],
        "careful.substack.com"
    );
    assert!(
        !registry
            .allow_list(Profile::Academic)
            .contains(&"careful.substack.com".to_owned())
    );
    assert!(
        !registry
            .allow_list(Profile::Mixed)
            .contains(&"reuters.com".to_owned())
    );
    assert!(
        !registry
            .block_list(Profile::Academic)
            .contains(&"quora.com".to_owned())
    );
}

#[test]
fn a_bad_entry_is_refused_with_its_cause() {
    let cases = [
        ("[[entry]]\nhost = 'a.com'\ntier = 5", "line 3"),
        ("[[entry]]\nhost = 'a.com'\nteir = 2", "teir"),
        ("[[entry]]\nhost = 'a b.com'\ntier = 2", "a b.com"),
        (
            "entry = [{host = 'a.com', tier = 1}, {host = 'www.A.com', tier = 2}]",
            "listed twice",
        ),
        ("version = 2", "version 2"),
    ];
    for (text, cause) in cases {
        let message = Registry::builtin()
            .with_entries(text)
            .unwrap_err()
            .to_string();
        assert!(
            message.contains(cause) && !message.contains('\n'),
            "{message}"
        );
    }
}

fn with_rating(host: &str, rating: &str) -> Registry {
    let overlay = serde_json::json!({
        "dataset_version": "2026-01",
        "domains": { host: { "factual_reporting": rating, "bias": "extreme" } },
    });
    Registry::builtin()
        .with_overlay(&overlay.to_string())
        .unwrap()
}

#[test]
fn the_overlay_flags_and_lowers_but_never_raises() {
    check(
        "cnn.com, very high => 2B None
        cnn.com, Mostly Factual => 2B None
        cnn.com, MIXED => 2B Some(Mixed)
        cnn.com, low => 3C Some(Low)
        cnn.com, very_low => 3C Some(VeryLow)
        nature.com, Very Low => 2B Some(VeryLow)
        wired.com, very-high => 3C None
        wired.com, low => 4D Some(Low)
        medium.com, low => 4E Some(Low)
        unlisted.example, high => 4F None
        unlisted.example, low => 4F Some(Low)",
        |row| {
            let (host, rating) = row.split_once(", ").unwrap();
            let registry = with_rating(&format!("WWW.{host}"), rating);
            let got = registry.grade(&format!("edition.{host}/a")).unwrap();
            format!(
                "{}{} {:?}",
                got.tier().number(),
                got.reliability(),
                got.overlay_flag()
            )
        },
    );
}

#[test]
fn the_overlay_follows_a_page_through_archives_and_dois() {
    let registry = with_rating("nature.com", "low");
    assert_eq!(registry.overlay_version(), Some("2026-01"));
    for url in [
        "https://web.archive.org/web/2020/https://nature.com/a",
        "doi:10.1038/a",
    ] {
        assert_eq!(
            registry.grade(url).unwrap().overlay_flag(),
            Some(OverlayFlag::Low),
            "{url}"
        );
    }
}

#[test]
fn a_bad_overlay_is_refused_with_its_cause() {
    let cases = [
        (r#"{"domains": {}}"#, "dataset_version"),
        (
            r#"{"dataset_version": 1, "domains": {"a.com": {"factual": "low"}}}"#,
            "factual_reporting",
        ),
        (
            r#"{"dataset_version": 1, "domains": {"a.com": {"factual_reporting": "lwo"}}}"#,
            "lwo",
        ),
        ("host,rating", "line 1"),
    ];
    for (text, cause) in cases {
        let message = Registry::builtin()
            .with_overlay(text)
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{message}");
    }
}
