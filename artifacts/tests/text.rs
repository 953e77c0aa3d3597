//! Text from users, sources and models stays text.

use admiralty_artifacts::{Rendered, render_plan};
use admiralty_core::{Caveat, Language, Service, SourceId};
use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::sample::{OPENED, Sample, awkward_text, seeded};

fn events(markdown: &str) -> Parser<'_> {
    let extensions =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH;
    Parser::new_ext(
        markdown,
        extensions | Options::ENABLE_TASKLISTS | Options::ENABLE_MATH | Options::ENABLE_WIKILINKS,
    )
}

/// Everything in a document but its text. The trailer's JSON is reduced to where it ends.
fn structure(markdown: &str) -> Vec<String> {
    let describe = |event| match event {
        Event::Text(_) | Event::Code(_) => None,
        Event::Html(html) => Some(format!(
            "comment, closed {} times",
            html.matches('>').count()
        )),
        other => Some(format!("{other:?}")),
    };
    events(markdown).filter_map(describe).collect()
}

/// The text outside code and links, where a renderer may look for addresses to link.
fn linkable(markdown: &str) -> String {
    let mut in_link = false;
    let text = |event| match event {
        Event::Text(text) if !in_link => text.into_string(),
        other => {
            in_link = matches!(other, Event::Start(Tag::Link { .. }));
            " ".to_owned()
        }
    };
    events(markdown).map(text).collect()
}

fn sample(language: Language, word: impl Fn(&str) -> String) -> Sample {
    let mut sample = Sample::worded(&word);
    let report = &mut sample.report;
    report.plan.options.language = Some(language);
    report.plan.options.domains.push(word("a"));
    report
        .plan
        .briefing
        .services
        .push(Service::new(word("corpus"), true));
    report.caveats.push(Caveat::UnknownHost { host: word("a") });
    report.sources.get_mut(&SourceId::new(5)).unwrap().url = format!("corpus:{}", word("a"));
    sample
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn no_text_changes_the_structure_or_fails_to_verify(
        before in awkward_text(),
        after in awkward_text(),
        language in prop::sample::select(Language::ALL),
    ) {
        let (plain, awkward) = (sample(language, str::to_owned), sample(language, |text| format!("{before}{text}{after}")));
        let markdown = Rendered::new(&awkward.report).report().to_owned();
        prop_assert_eq!(structure(&markdown), structure(Rendered::new(&plain.report).report()), "{}", markdown);
        prop_assert_eq!(structure(&render_plan(&awkward.report.plan)), structure(&render_plan(&plain.report.plan)));
        for start in ["://", "www.", "a@b."] {
            prop_assert!(!linkable(&markdown).contains(start), "{}", markdown);
        }
        prop_assert!(!markdown.contains("[^99]"));
        prop_assert_eq!(awkward.verify(awkward.publish()).faults, []);
    }

    #[test]
    fn a_reader_sees_every_visible_character_of_a_claim(extra in awkward_text()) {
        let visible = |text: &str| text.chars().filter(|c| c.is_ascii_graphic() || c.is_alphanumeric()).collect::<String>();
        let rendered = Rendered::new(&Sample::worded(|text| format!("{extra}{text}{extra}")).report);
        let shown: String = events(rendered.report())
            .filter_map(|event| match event {
                Event::Text(text) | Event::Code(text) => Some(visible(&text)),
                _ => None,
            })
            .collect();
        let claim = format!("{extra}{OPENED}{extra}");
        prop_assert!(shown.contains(&visible(&claim)), "{}", rendered.report());
    }
}

#[test]
fn a_web_address_links_only_to_itself() {
    let mut sample = Sample::new();
    sample
        .report
        .sources
        .get_mut(&SourceId::new(1))
        .unwrap()
        .url = "https://a.example/b> [c](d) [^9]".to_owned();
    sample
        .report
        .sources
        .get_mut(&SourceId::new(2))
        .unwrap()
        .url = "javascript://a.example/b".to_owned();
    let rendered = Rendered::new(&sample.report);
    assert!(
        rendered
            .report()
            .contains(" <https://a.example/b%3E%20%5Bc%5D(d)%20%5B^9%5D> ")
    );
    assert!(rendered.report().contains(" `javascript://a.example/b` "));
    assert_eq!(sample.verify(sample.publish()).faults, []);
}
