use admiralty_core::{Document, Source, Tier};
use admiralty_tier_registry::Registry;

use super::*;

const STORY: &str = "The harbour authority closed the north pier on Monday after divers found cracks in \
    twelve of its forty piles, and said that ferries would use the fish quay until repairs end in May.";
const OTHER: &str = "Cracked piles have shut a pier at the port. Passengers now board beside the trawlers, \
    a switch that officials expect to last through the spring while contractors work under water.";
const THIRD: &str = "Ticket sales fell by a fifth last year, according to accounts that the ferry company \
    filed this week, and its directors blame fuel prices and a wet summer for the loss.";

struct Given(
    &'static str,
    String,
    Option<&'static str>,
    Option<&'static str>,
);

fn page(url: &'static str, text: &str) -> Given {
    Given(url, text.to_owned(), None, None)
}

impl Given {
    fn by(self, author: &'static str) -> Self {
        Self(self.0, self.1, Some(author), self.3)
    }

    fn on(self, date: &'static str) -> Self {
        Self(self.0, self.1, self.2, Some(date))
    }
}

fn origins(given: &[Given]) -> Vec<Origin> {
    let registry = Registry::builtin();
    let sources: Vec<_> = given
        .iter()
        .map(|Given(url, text, author, date)| {
            let mut document = Document::new(*url, text);
            document.author = author.map(str::to_owned);
            document.published = date.map(|date| date.parse().unwrap());
            let mut source = Source::new(&document, Tier::Two, Default::default());
            if let Some(graded) = grading(&registry, &source) {
                source.url_canonical = graded.canonical().unicode().to_owned();
            }
            source
        })
        .collect();
    let mut works: Vec<_> = sources
        .iter()
        .zip(given)
        .map(|(source, given)| Work::new(source, &given.1))
        .collect();
    let forwards = assign(&registry, &works);
    works.reverse();
    assert!(
        assign(&registry, &works).iter().rev().eq(&forwards),
        "order changed the origins"
    );
    forwards
}

/// Letters that are equal where origins are.
fn groups(given: &[Given]) -> String {
    let found = origins(given);
    let first_with_key = |origin: &Origin| {
        found
            .iter()
            .position(|other| other.key == origin.key)
            .unwrap()
    };
    found
        .iter()
        .map(|origin| char::from(b'a' + first_with_key(origin) as u8))
        .collect()
}

#[test]
fn one_owner_is_one_origin_but_each_paper_and_local_file_is_its_own() {
    assert_eq!(
        groups(&[
            page("https://www.bbc.co.uk/news/1", STORY),
            page("https://bbc.com/news/2", OTHER)
        ]),
        "aa"
    );
    assert_eq!(
        groups(&[
            page("https://a.port.example/1", STORY),
            page("https://b.port.example/2", OTHER)
        ]),
        "aa"
    );
    assert_eq!(
        groups(&[
            page("https://arxiv.org/abs/2401.00001", STORY),
            page("https://arxiv.org/abs/2401.00002", OTHER)
        ]),
        "ab"
    );
    assert_eq!(
        groups(&[page("corpus:a.md", STORY), page("corpus:b.md", OTHER)]),
        "ab"
    );
}

#[test]
fn versions_and_archive_copies_are_the_same_work() {
    let found = origins(&[
        page("https://arxiv.org/abs/2401.00001", STORY),
        page("https://arxiv.org/pdf/2401.00001v2", OTHER),
        page(
            "https://web.archive.org/web/2024/https://arxiv.org/abs/2401.00001",
            THIRD,
        ),
    ]);
    assert!(found.iter().all(|origin| origin.key == found[0].key));
    assert_eq!(
        found[1].reason.to_string(),
        "the same work as https://arxiv.org/abs/2401.00001"
    );
}

#[test]
fn a_wire_story_takes_the_wires_origin_and_does_not_merge_its_subscribers() {
    let given = [
        page("https://www.reuters.com/world/1", THIRD),
        page(
            "https://courier.example/1",
            &format!("LEITH (Reuters) - {STORY}"),
        ),
        page(
            "https://herald.example/1",
            "Ferries moved to the fish quay.",
        )
        .by("Reuters in Leith"),
        page("https://courier.example/2", OTHER),
        page("https://herald.example/2", "The pier is shut."),
    ];
    assert_eq!(groups(&given), "aaade");
    assert_eq!(
        origins(&given)[1].reason,
        Reason::WireCredit("Reuters".into())
    );
}

#[test]
fn credits_are_told_from_mentions() {
    let is_credited = |text: &str| {
        origins(&[page("https://courier.example/1", text)])[0]
            .reason
            .is_repeat()
    };
    for text in [
        "DOVER, Del. (AP) — The pier is shut.",
        "LEITH (REUTERS) - The pier is shut.",
        "LEITH (Reuters) The pier is shut.",
        "By THE PORT DESK, Associated Press\nThe pier is shut.",
        "By The Associated Press\nThe pier is shut.",
        "新华社北京3月10日电 码头关闭。",
        "The pier is shut.\nCopyright 2024 The Associated Press. All rights reserved.",
        "Der Pier ist gesperrt. (dpa)",
    ] {
        assert!(is_credited(text), "{text}");
    }
    for text in [
        "The pier is shut. (AP Photo/File)",
        "Advanced Placement (AP) classes are full.",
        "The pier is shut, the mayor told Reuters.",
        "The pier is shut. The Associated Press contributed to this report.",
        "The pier is shut. Source: APEC",
        "码头关闭。图片来源：新华社",
    ] {
        assert!(!is_credited(text), "{text}");
    }
}

#[test]
fn a_near_copy_takes_the_origin_of_the_earlier_text_only() {
    let given = [
        page(
            "https://herald.example/1",
            &format!("{STORY} More follows."),
        )
        .on("2024-03-02"),
        page("https://courier.example/1", STORY).on("2024-03-01"),
        page("https://herald.example/2", OTHER),
    ];
    assert_eq!(groups(&given), "aac");
    assert_eq!(
        origins(&given)[0].reason,
        Reason::NearCopy("https://courier.example/1".into())
    );
}

#[test]
fn an_excerpt_repeats_the_whole_but_not_the_other_way_round() {
    let whole = format!("{STORY} {OTHER} {THIRD}");
    let found = origins(&[
        page("corpus:a.md", STORY).on("2020"),
        page("corpus:b.md", &whole).on("2024"),
    ]);
    assert_eq!(
        (found[0].key(), &found[1].reason),
        ("corpus:b.md", &Reason::OwnWork)
    );
}

#[test]
fn short_texts_are_copies_only_when_equal() {
    let short = "The north pier closed on Monday morning";
    let given = [
        page("corpus:a", short),
        page("corpus:b", &format!("{short}, police said")),
        page("corpus:c", short),
    ];
    assert_eq!(groups(&given), "aba");
}

#[test]
fn papers_that_share_an_author_or_a_trial_are_one_origin() {
    let pair = |one, other| {
        groups(&[
            page("corpus:a", STORY).by(one),
            page("corpus:b", OTHER).by(other),
        ])
    };
    assert_eq!(
        pair("Marie Curie, Pierre Curie", "Curie, P.; Becquerel, H."),
        "aa"
    );
    assert_eq!(
        pair("Curie M, Debierne A", "André Debierne and Paul Langevin"),
        "aa"
    );
    assert_eq!(pair("屠呦呦、李国桥", "李国桥"), "aa");
    assert_eq!(pair("Paul Curie", "Pierre Curie"), "ab");
    assert_eq!(pair("Staff", "Staff"), "ab");

    let review = "We pooled NCT00000001, NCT00000002 and NCT00000003.";
    let given = [
        page("corpus:a", &format!("{STORY} (NCT00000001)")),
        page("corpus:b", &format!("{OTHER} Registered as nct 00000001.")),
        page("corpus:c", review),
    ];
    assert_eq!(groups(&given), "aac");
    assert_eq!(
        origins(&given)[1].reason,
        Reason::SharedTrial("NCT00000001".into())
    );
}

#[test]
fn many_copies_of_one_text_all_find_it() {
    let urls = (0..40).map(|n| &*format!("https://paper{n}.example/1").leak());
    let given: Vec<_> = urls.map(|url| page(url, STORY)).collect();
    assert_eq!(groups(&given), "a".repeat(40));
}
