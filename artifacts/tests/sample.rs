//! A small invented run with one of everything, and text that tries to be Markdown.

use std::collections::HashMap;

use admiralty_artifacts::{Filed, OutputFolder, Verification, render_plan};
use admiralty_core::{
    Claim, ClaimId, ContentHash, Document, Kind, Length, ModelUse, Options, Plan, Quote, Report,
    Signal, Source, SourceId, Stance, SubQuestion, SubQuestionId, Tier,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

pub(crate) const OPENED: &str = "The Velm bridge opened on 4 May 2024.";
pub(crate) const LENGTH: &str = "The Velm bridge is 2.1 km long.";
pub(crate) const LANES: &str = "The Velm bridge has four lanes.";
pub(crate) const SIX_LANES: &str = "Six lanes cross the Velm bridge.";
pub(crate) const COST: &str = "The Velm bridge cost 310 million crowns.";
pub(crate) const OTHER_COST: &str = "The Velm bridge cost 480 million crowns.";
pub(crate) const TOLL: &str = "The toll on the Velm bridge will double in 2027.";
pub(crate) const RUMOUR: &str = "I heard that the bridge sways in the wind.";

pub(crate) struct Sample {
    pub(crate) report: Report,
    pub(crate) snapshots: HashMap<ContentHash, String>,
}

pub(crate) fn plan() -> Plan {
    let mut options = Options::default();
    options.length = Length::Short;
    let mut plan = Plan::new(
        "When did the Velm bridge open, and what did it cost?",
        options,
    );
    let parts = [
        "When did the Velm bridge open?",
        "What did the Velm bridge cost?",
        "Who designed the Velm bridge?",
    ];
    plan.sub_questions = (1..)
        .zip(parts)
        .map(|(n, text)| SubQuestion::new(SubQuestionId::new(n), Kind::Factual, text))
        .collect();
    plan
}

impl Sample {
    pub(crate) fn new() -> Self {
        Self::worded(str::to_owned)
    }

    /// The sample, with every text that comes from a user or a source passed through `word`.
    pub(crate) fn worded(word: impl Fn(&str) -> String) -> Self {
        let mut report = Report::new(plan(), "2026-03-01".parse().unwrap());
        report.plan.question = word(&report.plan.question);
        report
            .plan
            .sub_questions
            .iter_mut()
            .for_each(|part| *part = SubQuestion::new(part.id, part.kind, word(&part.text)));
        let mut sample = Self {
            report,
            snapshots: HashMap::new(),
        };
        let sources: [(_, _, _, &[_]); 7] = [
            ("roads", "roads", Tier::One, &[OPENED, LENGTH, LANES]),
            ("wire", "wire", Tier::Two, &[OPENED, LANES, COST]),
            ("courier", "wire", Tier::Two, &[OPENED]),
            ("audit", "audit", Tier::Two, &[OTHER_COST]),
            ("herald", "herald", Tier::Two, &[SIX_LANES]),
            ("trade", "trade", Tier::Three, &[TOLL]),
            ("forum", "forum", Tier::Four, &[RUMOUR]),
        ];
        for (number, (host, origin, tier, sentences)) in (1..).zip(sources) {
            let text: String = sentences
                .iter()
                .map(|sentence| format!("§ {} ", word(sentence)))
                .collect();
            let mut document = Document::new(format!("https://{host}.example/velm"), text);
            document.title = Some(word(&format!("Velm bridge, part {number}")));
            document.published = format!("2025-0{number}-01").parse().ok();
            let mut source = Source::new(&document, tier, sample.report.date);
            (source.origin, source.publisher) =
                (origin.to_owned(), Some(word(&format!("{host}.example"))));
            (source.primary, source.sub_questions) =
                (tier == Tier::One, vec![SubQuestionId::new(number % 2 + 1)]);
            sample.report.sources.insert(SourceId::new(number), source);
            sample.snapshots.insert(document.snapshot(), document.text);
        }
        sample.claim(1, &word(OPENED), &[1, 2], None);
        sample.claim(1, &word(LANES), &[1, 2], Some((5, &word(SIX_LANES))));
        sample.claim(1, &word(LENGTH), &[1], None);
        sample.claim(2, &word(COST), &[2], Some((4, &word(OTHER_COST))));
        sample.claim(2, &word(OTHER_COST), &[4], Some((2, &word(COST))));
        sample.claim(2, &word(TOLL), &[6], None);
        let report = &mut sample.report;
        report.claims[0].echoes.push(SourceId::new(3));
        (report.claims[0].summary_rank, report.claims[1].summary_rank) = (Some(1), Some(2));
        report.best_answers = vec![ClaimId::new(1)];
        report
            .signals
            .push(Signal::new(SourceId::new(7), word(RUMOUR)));
        report.metrics.considered_sources = 9;
        report.metrics.searches.insert(word("corpus"), 4);
        report
            .metrics
            .models
            .push(ModelUse::new("judge", word("small-nli")));
        report.gates = report.measure_gates();
        sample
    }

    fn claim(
        &mut self,
        sub_question: usize,
        text: &str,
        support: &[usize],
        against: Option<(usize, &str)>,
    ) {
        let mut claim = Claim::new(
            ClaimId::new(self.report.claims.len() + 1),
            text,
            SubQuestionId::new(sub_question),
        );
        claim.supporting = support.iter().copied().map(SourceId::new).collect();
        claim
            .contradicting
            .extend(against.map(|(number, _)| SourceId::new(number)));
        let supporting = support
            .iter()
            .map(|&number| (number, text, Stance::Supports));
        for (number, words, stance) in
            supporting.chain(against.map(|(number, words)| (number, words, Stance::Contradicts)))
        {
            let snapshot = &self.snapshots[&self.report.sources[&SourceId::new(number)].snapshot];
            let start = snapshot.find(words).unwrap();
            claim.quotes.extend(Quote::cut(
                SourceId::new(number),
                snapshot,
                start..start + words.len(),
                stance,
                0.9,
            ));
        }
        claim.credibility = self.report.grade(&claim).credibility();
        self.report.claims.push(claim);
    }

    pub(crate) fn publish(&self) -> TempDir {
        let dir = tempfile::tempdir().unwrap();
        OutputFolder::new(dir.path())
            .publish(&self.report, &render_plan(&self.report.plan))
            .unwrap();
        dir
    }

    pub(crate) fn verify(&self, dir: impl AsRef<std::path::Path>) -> Verification {
        let filed = Filed::read(dir).unwrap();
        let wanted = filed.snapshots();
        filed.verify(|hash| self.snapshots.get(wanted.get(&hash)?).cloned())
    }
}

/// Any text, but mostly the kind that means something to Markdown or to these formats.
pub(crate) fn awkward_text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let pieces = [
        "\n", "\n\n", "\r\n", " ", "    ", "\t", "# ", "## ", "### sq7: ", "> ", "- ", "1. ", "2)", "---", "===", "```", "`",
        "**", "_", "__", "~~", "$", "$$", "|", "| - |", "\\", "!", "[a](b)", "![a](b)", "[^1]", "[^99]", "[a]: b", "[[a]]",
        "<b>", "<!--", "-->", "--!>", " <!-- C001 -->", "<a@b.example>", "a@b.example", "https://a.example/b_c", "www.a.example",
        "&amp;", "&#35;", "&", ";", "{#a}", "{0}", "“", "”", "\"", "`\"a\"`", ",", ":", "none", "word", "桥", "7", "\u{202e}", "\u{feff}",
    ];
    let piece = prop_oneof![6 => prop::sample::select(pieces.to_vec()).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
