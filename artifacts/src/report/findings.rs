//! The sections that say what was found. Each claim stands in exactly one of them.

use admiralty::Rule;
use admiralty_core::narrative::{Block, StatementKind};
use admiralty_core::{Claim, Report, SubQuestionId};

use super::words::fill;
use super::{HEADING_CHARS, Page, bullets, nested};
use crate::mark::Mark;
use crate::text::{escape, joined, shorten};

/// A sub-question that found something.
pub(super) struct Topic<'a> {
    pub(super) id: SubQuestionId,
    /// As text, for the evidence.
    pub(super) heading: String,
    /// The same as Markdown.
    pub(super) markdown: String,
    /// Whether it has anything to say beyond the summary and Needs Verification.
    pub(super) has_section: bool,
    claims: Vec<&'a Claim>,
}

/// Whether a sentence of the written body makes `claim`.
pub(super) fn is_written(report: &Report, claim: &Claim) -> bool {
    let mut sentences = report.narrative.iter().flat_map(Block::sentences);
    sentences.any(|it| it.kind == StatementKind::Fact && it.claims.contains(&claim.id))
}

fn is_a_finding(report: &Report, claim: &Claim) -> bool {
    claim.summary_rank.is_none()
        && !claim.credibility.needs_verification()
        && !is_written(report, claim)
}

impl<'a> Topic<'a> {
    /// In the plan's order, followed by any that a claim names and the plan lacks.
    pub(super) fn all(report: &'a Report) -> Vec<Self> {
        let planned = report
            .plan
            .sub_questions
            .iter()
            .map(|part| (part.id, shorten(&part.text, HEADING_CHARS)));
        let named = report
            .claims
            .iter()
            .map(|claim| (claim.sub_question, claim.sub_question.to_string()));
        let mut topics: Vec<Self> = Vec::new();
        for (id, text) in planned.chain(named) {
            let claims: Vec<_> = report
                .claims
                .iter()
                .filter(|claim| claim.sub_question == id && !report.related.contains(&claim.id))
                .collect();
            if !claims.is_empty() && topics.iter().all(|topic| topic.id != id) {
                let has_prose = report
                    .prose
                    .iter()
                    .any(|prose| prose.sub_question == Some(id));
                let has_section =
                    has_prose || claims.iter().any(|claim| is_a_finding(report, claim));
                let count = topics.iter().filter(|topic| topic.has_section).count();
                let number = if has_section {
                    format!("{}. ", count + 1)
                } else {
                    String::new()
                };
                topics.push(Self {
                    id,
                    has_section,
                    heading: format!("{number}{text}"),
                    markdown: format!("{number}{}", escape(&text)),
                    claims,
                });
            }
        }
        topics
    }

    fn weak(&self) -> impl Iterator<Item = &'a Claim> {
        self.claims
            .iter()
            .copied()
            .filter(|claim| claim.credibility.needs_verification())
    }
}

impl Page<'_> {
    pub(super) fn findings(&self, topic: &Topic<'_>) -> Vec<String> {
        let own = topic
            .claims
            .iter()
            .filter(|claim| is_a_finding(self.report, claim) && !self.is_in_a_paragraph(claim));
        let (superseded, current): (Vec<_>, Vec<_>) =
            own.partition(|claim| self.report.superseded.contains(&claim.id));
        let mut blocks = self.prose(Some(topic.id));
        blocks.push(bullets(
            current.into_iter().map(|claim| self.short_line(claim)),
        ));
        blocks.extend((!superseded.is_empty()).then(|| self.words.superseded.to_owned()));
        blocks.push(bullets(
            superseded.into_iter().map(|claim| self.short_line(claim)),
        ));
        blocks
    }

    fn related_claims(&self) -> impl Iterator<Item = &Claim> {
        self.report
            .claims
            .iter()
            .filter(|claim| self.report.related.contains(&claim.id))
    }

    /// None if there are no sound related facts.
    pub(super) fn related(&self) -> Option<Vec<String>> {
        let lines = bullets(
            self.related_claims()
                .filter(|claim| is_a_finding(self.report, claim))
                .map(|claim| self.short_line(claim)),
        );
        (!lines.is_empty()).then(|| vec![self.words.on_related.to_owned(), lines])
    }

    pub(super) fn needs_verification(&self) -> Vec<String> {
        let entry = |claim: &Claim| self.claim_line(claim) + &nested(2, self.doubts(claim));
        let related = self
            .related_claims()
            .filter(|claim| claim.credibility.needs_verification());
        let lists = self
            .topics
            .iter()
            .map(|topic| (&*topic.markdown, bullets(topic.weak().map(entry))));
        let lists = lists.chain([(self.words.related, bullets(related.map(entry)))]);
        let lists = lists.filter(|(_, list)| !list.is_empty());
        lists
            .flat_map(|(heading, list)| [format!("### {heading}"), list])
            .collect()
    }

    /// Why a claim needs verification, and what would settle it.
    fn doubts(&self, claim: &Claim) -> Vec<String> {
        let (words, grade) = (self.words, self.report.grade(claim));
        let reason = match grade.rule() {
            Rule::Contested => words.why_contested,
            Rule::Refuted | Rule::LoneContradiction => words.why_denied,
            _ if claim.supporting.is_empty() => words.why_unsupported,
            _ => words.why_weak_sources,
        };
        let settle = grade.to_raise().map(|raise| {
            let support = match raise.more_support() {
                0 => None,
                1 => Some(words.one_more_source.to_owned()),
                more => Some(fill(words.more_sources, &[&more])),
            };
            let resolve =
                (raise.fewer_against() > 0).then(|| fill(words.resolve, &[&raise.fewer_against()]));
            let steps = joined([support, resolve].iter().flatten(), words.and);
            fill(words.to_settle, &[&steps, &raise.credibility().label()])
        });
        [reason.to_owned()].into_iter().chain(settle).collect()
    }

    pub(super) fn signals(&self) -> Vec<String> {
        let signals = &self.report.signals;
        let lines = signals
            .iter()
            .map(|signal| self.quote_line(signal.source, &signal.quote, Mark::Signal));
        if signals.is_empty() {
            Vec::new()
        } else {
            vec![self.words.on_signals.to_owned(), bullets(lines)]
        }
    }
}
