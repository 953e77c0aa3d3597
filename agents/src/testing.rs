//! Plain data for the steps' tests.

use admiralty_core::snapshot::Snapshot;
use admiralty_core::structure::{Heading, Structure};
use admiralty_core::{
    Document, Kind, Options, Plan, Source, Stance, SubQuestion, SubQuestionId, Tier,
};
use admiralty_evidence::Verdict;
use chrono::NaiveDate;

use crate::context::ports::Ports;
use crate::data::check::{Check, Judgement};
use crate::data::draft::Draft;

pub(crate) fn today() -> NaiveDate {
    NaiveDate::from_ymd_opt(2031, 6, 1).unwrap()
}

/// A plan that asks `question` and nothing else.
pub(crate) fn plan_asking(question: &str) -> Plan {
    let mut plan = Plan::new(question, Options::default());
    plan.sub_questions = vec![SubQuestion::new(
        SubQuestionId::new(1),
        Kind::Factual,
        question,
    )];
    plan
}

/// A local document in Tier 2.
pub(crate) fn source(name: &str, text: &str) -> Source {
    Source::new(
        &Document::new(format!("corpus:{name}"), text),
        Tier::Two,
        today(),
    )
}

/// The same, with its text in the blob store. A line that opens with `# ` is a heading, and one with `• ` a list item.
pub(crate) async fn stored(ports: &Ports, name: &str, text: &str) -> Source {
    let (mut plain, mut structure) = (String::new(), Structure::default());
    for line in text.split_inclusive('\n') {
        let heading = line.strip_prefix("# ");
        let start = plain.len();
        let place = |words: &str| Heading::new(1, start..start + words.trim_end().len());
        structure.headings.extend(heading.map(place));
        let item = line
            .starts_with("• ")
            .then(|| start..start + line.trim_end().len());
        structure.list_items.extend(item);
        plain.push_str(heading.unwrap_or(line));
    }
    let mut source = source(name, &plain);
    let snapshot = Snapshot::new(plain, structure);
    source.structure = snapshot.hashes().structure;
    ports.save_text(snapshot.into()).await.unwrap();
    source
}

pub(crate) fn draft(text: &str, source: &Source) -> Draft {
    Draft::new(text.to_owned(), SubQuestionId::new(1), source, text)
}

/// What a source that opens with `quote` says.
pub(crate) fn judged(stance: Stance, quote: &str, source: &Source) -> Judgement {
    let verdict = Verdict::new(stance, 1.0, quote, Some(0..quote.len()));
    Judgement::new(source, &verdict, quote)
}

pub(crate) fn supported(claim: &str, source: &Source) -> Check {
    let mut check = Check::new(claim, true);
    check
        .judgements
        .push(judged(Stance::Supports, claim, source));
    check
}
