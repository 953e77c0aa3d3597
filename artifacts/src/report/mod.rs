//! Turns a [`Report`] into its three files.

mod caveats;
mod citations;
mod disputes;
mod findings;
mod methodology;
mod narrative;
mod prose;
mod rankings;
mod review;
mod summary;
pub(crate) mod words;

use admiralty_core::{Caveat, Claim, Report};
use admiralty_gates::{Gate, Measure, Outcome};
use serde::Serialize;

use crate::mark::{Mark, Section};
use crate::records::{ClaimRecord, FINDINGS, NEEDS_VERIFICATION, RELATED, SUMMARY, SourceRecord};
use crate::text::{escape, joined, shorten};
use crate::trailer::Trailer;
use findings::Topic;
pub use methodology::is_out_of_reach;
use words::{Words, fill};

/// The most characters of a question or a title that are shown as a heading or a name.
const HEADING_CHARS: usize = 240;
/// Stands for a figure that there is nothing to work out from.
const BLANK: &str = "–";

/// The text of the three files that a report is published as.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rendered {
    report: String,
    sources: String,
    evidence: String,
}

impl Rendered {
    /// Renders a report. The same report always gives the same text.
    ///
    /// Grades and gates are printed as `report` has them, so that `verify` checks the run itself.
    pub fn new(report: &Report) -> Self {
        let page = Page {
            report,
            words: Words::of(report.plan.options.language),
            topics: Topic::all(report),
        };
        let sources = json_array(
            report
                .sources
                .iter()
                .map(|(&id, source)| SourceRecord::new(id, source)),
        );
        let evidence = json_array(report.claims.iter().map(|claim| {
            ClaimRecord::new(
                report,
                claim,
                page.section_of(claim),
                page.sentence_of(claim).map(|(it, _)| &*it.text),
            )
        }));
        let body = page.body();
        let trailer = Trailer::new(report, &body, &sources, &evidence).to_comment();
        Self {
            report: format!("{body}\n\n{trailer}\n"),
            sources,
            evidence,
        }
    }

    /// `research-report.md`
    pub fn report(&self) -> &str {
        &self.report
    }

    /// `research-sources.json`
    pub fn sources(&self) -> &str {
        &self.sources
    }

    /// `research-evidence.json`
    pub fn evidence(&self) -> &str {
        &self.evidence
    }
}

fn json_array(records: impl Iterator<Item = impl Serialize>) -> String {
    // Records hold no map, and only a map's keys can fail to serialise.
    serde_json::to_string_pretty(&records.collect::<Vec<_>>()).unwrap_or_default() + "\n"
}

/// A report being written. Each part is a list of Markdown blocks, of which empty ones are dropped.
struct Page<'a> {
    report: &'a Report,
    words: &'static Words,
    topics: Vec<Topic<'a>>,
}

impl Page<'_> {
    fn body(&self) -> String {
        let words = self.words;
        let mut blocks = self.opening();
        if let Some(changes) = &self.report.changes {
            blocks.extend(self.section(Section::Changes, words.changes, self.changes(changes)));
        }
        blocks.extend(self.section(
            Section::Summary,
            self.opening_heading().as_deref().unwrap_or(words.summary),
            self.summary(),
        ));
        blocks.extend(self.written_sections());
        for topic in self.topics.iter().filter(|topic| topic.has_section) {
            blocks.extend(self.section(
                Section::Findings(topic.id),
                &topic.markdown,
                self.findings(topic),
            ));
        }
        if let Some(related) = self.related() {
            blocks.extend(self.section(Section::Related, words.related, related));
        }
        blocks.extend(self.section(
            Section::Contradictions,
            words.contradictions,
            self.contradictions(),
        ));
        blocks.extend(self.section(
            Section::NeedsVerification,
            words.needs_verification,
            self.needs_verification(),
        ));
        blocks.extend(self.section(Section::Signals, words.signals, self.signals()));
        if !self.report.rankings.is_empty() {
            blocks.extend(self.section(Section::Rankings, words.rankings, self.rankings()));
        }
        if !self.report.limitations.is_empty() {
            blocks.extend(self.section(
                Section::Limitations,
                words.limitations,
                vec![self.limitations()],
            ));
        }
        let sources = (!self.report.sources.is_empty())
            .then(|| vec![format!("*{}*", words.tiers), self.footnotes()]);
        blocks.extend(self.section(Section::Sources, words.sources, sources.unwrap_or_default()));
        blocks.extend(self.section(Section::Methodology, words.methodology, self.methodology()));
        blocks.join("\n\n")
    }

    fn section(&self, section: Section, heading: &str, mut blocks: Vec<String>) -> Vec<String> {
        blocks.retain(|block| !block.is_empty());
        if blocks.is_empty() {
            blocks.push(self.words.none_found.to_owned());
        }
        blocks.insert(0, format!("## {heading} {}", Mark::Section(section)));
        blocks
    }

    fn opening(&self) -> Vec<String> {
        let report = self.report;
        let mut blocks = vec![format!(
            "# {}",
            escape(&shorten(&report.plan.question, HEADING_CHARS))
        )];
        if report
            .caveats
            .iter()
            .any(|caveat| matches!(caveat, Caveat::JudgeUnavailable { .. }))
        {
            blocks.push(format!("> {}", self.words.judge_unavailable));
        }
        blocks.extend(
            report
                .cut_short_by()
                .map(|ceiling| format!("> {}", fill(self.words.partial, &[&ceiling]))),
        );
        let median = match self.measure(Gate::Freshness) {
            Some(Measure::MedianDate { median, .. }) => median,
            _ => None,
        };
        let trusted = methodology::percent(
            report
                .cited()
                .map(|source| source.tier.is_trusted())
                .collect(),
        );
        blocks.push(fill(
            self.words.byline,
            &[
                &report.date,
                &report.plan.options.length,
                &report.cited().count(),
                &report.metrics.considered_sources,
                &or_blank(trusted),
                &or_blank(median),
            ],
        ));
        blocks
    }

    fn measure(&self, gate: Gate) -> Option<Measure> {
        self.report
            .gates
            .iter()
            .find(|outcome| outcome.gate() == gate)
            .map(Outcome::measure)
    }

    fn section_of(&self, claim: &Claim) -> &str {
        match self
            .topics
            .iter()
            .find(|topic| topic.id == claim.sub_question)
        {
            _ if claim.credibility.needs_verification() => NEEDS_VERIFICATION,
            _ if self.report.related.contains(&claim.id) => RELATED,
            _ if claim.summary_rank.is_some() => SUMMARY,
            topic => match self.sentence_of(claim) {
                Some((_, heading)) => heading
                    .filter(|it| ![SUMMARY, NEEDS_VERIFICATION].contains(it))
                    .unwrap_or(FINDINGS),
                None => topic.map_or(SUMMARY, |topic| &topic.heading),
            },
        }
    }
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or_else(|| BLANK.to_owned(), |value| value.to_string())
}

fn bullets(items: impl IntoIterator<Item = String>) -> String {
    joined(items.into_iter().map(|item| format!("- {item}")), "\n")
}

/// A list that belongs to the item on the line before, which has a marker `indent` columns wide.
fn nested(indent: usize, items: impl IntoIterator<Item = String>) -> String {
    items
        .into_iter()
        .map(|item| format!("\n{:indent$}- {item}", ""))
        .collect()
}
