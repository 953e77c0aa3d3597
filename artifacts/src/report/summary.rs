//! The executive summary: the answers, and which parts of the question have none.

use std::collections::BTreeSet;

use admiralty_core::{Caveat, Claim, Kind, Status, SubQuestion};

use super::citations::references;
use super::findings::is_written;
use super::words::fill;
use super::{HEADING_CHARS, Page, bullets};
use crate::text::{escape, joined, shorten};

fn quoted(part: &SubQuestion) -> String {
    format!("“{}”", escape(&shorten(&part.text, HEADING_CHARS)))
}

impl Page<'_> {
    pub(super) fn summary(&self) -> Vec<String> {
        let (report, words) = (self.report, self.words);
        let search_failed = report.caveats.iter().any(Caveat::is_lost_search);
        let status = report.status();
        let verdict = match status {
            Status::NothingFound if report.cut_short_by().is_some() => words.nothing_yet.to_owned(),
            Status::NothingFound if search_failed => words.nothing_reached.to_owned(),
            Status::NothingFound if report.metrics.pages_unread > 0 => {
                format!("{} {}", words.nothing_found, words.pages_unread)
            }
            Status::NothingFound => words.nothing_found.to_owned(),
            _ => joined(
                report.answers().filter_map(|claim| self.caution(claim)),
                "\n\n",
            ),
        };
        let afterword = match status {
            Status::NothingFound => (!report.signals.is_empty()).then_some(words.only_signals),
            _ => search_failed.then_some(words.incomplete),
        };
        let points = (1..)
            .zip(
                report
                    .summary()
                    .into_iter()
                    .filter(|claim| !is_written(report, claim)),
            )
            .map(|(place, claim)| format!("{place}. {}", self.claim_line(claim)));
        let is_held_back = report.plan.options.is_critical()
            && status == Status::Answered
            && report.summary().is_empty();
        let mut blocks = self.false_premises();
        blocks.push(joined(points, "\n"));
        let answer = self.written_opening();
        blocks.extend(match status {
            Status::Answered => [answer, vec![verdict]].concat(),
            _ => [vec![verdict], answer].concat(),
        });
        let unanswered = report
            .unanswered
            .iter()
            .filter_map(|&id| report.plan.sub_question(id));
        let unanswered = unanswered.filter(|_| status != Status::NothingFound);
        blocks.extend(unanswered.map(|part| fill(words.no_answer_to, &[&quoted(part)])));
        blocks.extend(is_held_back.then(|| words.none_confirmed.to_owned()));
        blocks.extend(self.prose(None));
        blocks.extend(afterword.map(str::to_owned));
        let origins = BTreeSet::from_iter(report.cited().map(|source| &source.origin));
        blocks.extend(
            (origins.len() == 1 && status != Status::NothingFound)
                .then(|| words.one_source.to_owned()),
        );
        blocks.extend(self.legend());
        blocks
    }

    fn false_premises(&self) -> Vec<String> {
        let premises = self
            .report
            .claims
            .iter()
            .filter(|claim| self.report.false_premises.contains(&claim.id));
        let notice = |premise: &Claim| {
            fill(
                self.words.false_premise,
                &[&format!(
                    "“{}”{}",
                    escape(&premise.text),
                    references(&premise.contradicting)
                )],
            )
        };
        premises.map(notice).collect()
    }

    /// What the reader must know about one of the best answers, and which part it answers.
    fn caution(&self, answer: &Claim) -> Option<String> {
        let caution = match Status::of(answer) {
            Status::Contested => self.words.contested,
            Status::Unverified => self.words.unverified,
            _ if answer.contradicting.is_empty() => return None,
            _ => self.words.disputed,
        };
        let mut parts = self.report.plan.sub_questions.iter();
        let part = parts.find(|part| part.id == answer.sub_question);
        let caution = match part
            .filter(|_| self.report.best_answers.len() + self.report.unanswered.len() > 1)
        {
            Some(part) => format!("{} {caution}", quoted(part)),
            None => caution.to_owned(),
        };
        Some(format!(
            "{caution}\n\n{}",
            bullets(self.who_says_what(answer))
        ))
    }

    /// Each part of the question, with whether it was answered, contested or left unanswered.
    pub(super) fn parts(&self) -> Vec<String> {
        let (report, [answered, contested, unverified, unanswered]) =
            (self.report, self.words.outcomes);
        let parts = &report.plan.sub_questions;
        let is_first = |part: &SubQuestion| {
            parts
                .iter()
                .find(|it| it.text == part.text)
                .is_some_and(|it| it.id == part.id)
        };
        let line = |part: &SubQuestion| {
            let is_its = |claim: &&Claim| {
                report
                    .plan
                    .sub_question(claim.sub_question)
                    .is_some_and(|it| it.text == part.text)
            };
            let outcome = match report.answers().find(is_its).map(Status::of) {
                _ if report.unanswered.contains(&part.id) || report.best_answers.is_empty() => {
                    unanswered
                }
                Some(Status::Contested) => contested,
                Some(Status::Unverified) => unverified,
                _ => answered,
            };
            format!("{} {outcome}", quoted(part))
        };
        parts
            .iter()
            .filter(|part| part.kind == Kind::Factual && is_first(part))
            .map(line)
            .collect()
    }
}
