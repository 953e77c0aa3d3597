//! The Methodology section: how the run went, and where it fell short.

use std::collections::HashMap;
use std::mem::discriminant;

use admiralty_core::Report;
use admiralty_gates::{Gate, Measure, Outcome, Share};

use super::words::fill;
use super::{BLANK, HEADING_CHARS, Page, bullets, nested, or_blank};
use crate::text::{escape, flatten, joined, shorten};

/// Counted for each kind, so that a thousand skipped lines cannot push out one failed search.
const CAVEATS_OF_A_KIND: usize = 20;
const CAVEAT_CHARS: usize = 600;

/// Whether the user's own documents were all that was searched, and are too few for this gate.
pub fn is_out_of_reach(report: &Report, outcome: &Outcome) -> bool {
    let (metrics, options) = (&report.metrics, &report.plan.options);
    let needed = match (outcome.gate(), outcome.measure()) {
        (_, Measure::Count { floor, .. }) => floor,
        (Gate::Corroboration, _) => options.min_corroboration.get() as usize,
        _ => 0,
    };
    metrics.files.is_some()
        && metrics.searches.len() <= 1
        && metrics.pages_read == 0
        && metrics.considered_sources < needed
}

/// Rounds down, so that a near miss never looks like a pass.
pub(super) fn percent(share: Share) -> Option<String> {
    let permille = share
        .count()
        .saturating_mul(1000)
        .checked_div(share.total())?;
    Some(format!("{}%", permille as f64 / 10.0))
}

impl Page<'_> {
    pub(super) fn methodology(&self) -> Vec<String> {
        let words = self.words;
        let parts = [
            (words.parts, bullets(self.parts())),
            (words.gates, self.gate_table()),
            (words.shortfalls, bullets(self.shortfalls())),
            (
                words.review,
                bullets(self.report.revisions.iter().map(|it| words.revision(it))),
            ),
            (words.caveats, bullets(self.caveats())),
            (words.run, bullets(self.run())),
        ];
        let parts = parts.into_iter().filter(|(_, block)| !block.is_empty());
        let how_to_read = fill(
            words.how_to_read,
            &[&self.report.plan.options.min_corroboration],
        );
        [how_to_read]
            .into_iter()
            .chain(parts.flat_map(|(title, block)| [format!("### {title}"), block]))
            .collect()
    }

    fn gate_table(&self) -> String {
        let row = |cells: String| format!("| {cells} |");
        let head = [self.words.gate_columns.join(" | "), ["---"; 6].join(" | ")];
        let body = self
            .report
            .gates
            .iter()
            .map(|outcome| self.gate_cells(outcome).join(" | "));
        joined(head.into_iter().chain(body).map(row), "\n")
    }

    fn gate_cells(&self, outcome: &Outcome) -> [String; 6] {
        let words = self.words;
        let (measured, interval, needed) = match outcome.measure() {
            Measure::Share {
                share,
                threshold,
                interval,
                ..
            } => (
                format!(
                    "{}/{} ({})",
                    share.count(),
                    share.total(),
                    or_blank(percent(share))
                ),
                interval.map(|it| format!("{:.1}% – {:.1}%", it.low() * 100.0, it.high() * 100.0)),
                threshold.to_string(),
            ),
            Measure::MedianDate {
                median,
                cutoff,
                interval,
                dated,
                undated,
                ..
            } => (
                fill(words.median, &[&or_blank(median), &dated, &undated]),
                interval.map(|it| format!("{} – {}", it.low(), it.high())),
                cutoff.to_string(),
            ),
            Measure::Count { count, floor, .. } => (count.to_string(), None, floor.to_string()),
            other => (other.to_string(), None, BLANK.to_owned()),
        };
        let (name, meaning) = words.gate(outcome.gate());
        let (status, meaning) = match outcome.remedy() {
            Some(_) if is_out_of_reach(self.report, outcome) => {
                (words.out_of_reach[0], words.out_of_reach[1].to_owned())
            }
            Some(_) => (words.status(outcome.status()), meaning),
            None => (words.status(outcome.status()), BLANK.to_owned()),
        };
        [
            name,
            status.to_owned(),
            measured,
            or_blank(interval),
            needed,
            meaning,
        ]
    }

    fn shortfalls(&self) -> Vec<String> {
        let (report, words) = (self.report, self.words);
        let mut points = Vec::new();
        if let Some(Measure::Count { count, floor, .. }) = self.measure(Gate::SourceCount)
            && count < floor
        {
            points.push(fill(
                words.few_sources,
                &[&count, &floor, &report.metrics.considered_sources],
            ));
        }
        let (planned, aim) = (
            report.plan.sub_questions.len(),
            *report.plan.options.length.sub_questions().start(),
        );
        if planned < aim {
            points.push(fill(words.few_sub_questions, &[&planned, &aim]));
        }
        points
    }

    fn caveats(&self) -> Vec<String> {
        let mut seen = HashMap::new();
        let shown = self.report.caveats.iter().filter(|caveat| {
            let count = seen.entry(discriminant(*caveat)).or_insert(0);
            *count += 1;
            *count <= CAVEATS_OF_A_KIND
        });
        let mut points: Vec<_> = shown
            .map(|caveat| escape(&shorten(&self.words.caveat(caveat), CAVEAT_CHARS)))
            .collect();
        let left_out = self.report.caveats.len() - points.len();
        points.extend((left_out > 0).then(|| fill(self.words.more_caveats, &[&left_out])));
        points
    }

    fn run(&self) -> Vec<String> {
        let (plan, metrics, words) = (&self.report.plan, &self.report.metrics, self.words);
        let list = |items: Vec<String>| {
            if items.is_empty() {
                words.none.to_owned()
            } else {
                items.join(", ")
            }
        };
        let models = metrics
            .models
            .iter()
            .map(|model| format!("{} ({})", escape(&model.name), escape(&model.role)));
        let searches = metrics
            .searches
            .iter()
            .map(|(service, calls)| format!("{} × {calls}", escape(service)));
        let model_calls = metrics.model_calls.iter().map(|it| {
            fill(
                words.model_calls,
                &[
                    &escape(&it.model),
                    &it.role,
                    &it.calls,
                    &it.input_tokens,
                    &it.output_tokens,
                    &it.cost,
                ],
            )
        });
        let is_cut = flatten(&plan.question).chars().count() > HEADING_CHARS;
        let points = [
            is_cut.then(|| fill(words.question, &[&escape(&plan.question)])),
            plan.options
                .profile
                .map(|profile| fill(words.profile, &[&profile])),
            plan.options.since.map(|since| fill(words.since, &[&since])),
            metrics
                .overlay_version
                .as_ref()
                .map(|version| fill(words.overlay, &[&escape(version)])),
            Some(fill(words.models, &[&list(models.collect())])),
            Some(fill(
                words.calls,
                &[
                    &list(searches.collect()),
                    &metrics.requeries,
                    &metrics.judgements,
                ],
            )),
            (metrics.pages_read + metrics.pages_unread > 0)
                .then(|| fill(words.fetched, &[&metrics.pages_read, &metrics.pages_unread])),
            metrics.files.map(|files| {
                fill(
                    words.files,
                    &[&files.indexed, &files.unreadable, &files.read, &files.cited],
                )
            }),
            Some(
                metrics
                    .dois_checked
                    .map_or(words.retractions_unchecked.to_owned(), |count| {
                        fill(words.retractions_checked, &[&count])
                    }),
            ),
            Some(fill(words.cost, &[&metrics.cost])),
            plan.options
                .is_critical()
                .then(|| words.critical.to_owned()),
            plan.options
                .confidential
                .then(|| words.confidential.to_owned()),
            Some(match metrics.model_calls[..] {
                [] => words.no_language_model.to_owned(),
                _ if metrics.model_calls.iter().all(|it| it.is_unused) => {
                    words.models_failed.to_owned() + &nested(2, model_calls)
                }
                _ => fill(words.language_models, &[&metrics.rejected]) + &nested(2, model_calls),
            }),
        ];
        points.into_iter().flatten().collect()
    }
}
