//! The body that a language model wrote. Each sentence has a line of its own, but in a table.

use std::collections::BTreeSet;

use admiralty_core::narrative::{Block, Statement, StatementKind, opening};
use admiralty_core::{Claim, Stance};

use super::citations::references;
use super::words::fill;
use super::{BLANK, Page};
use crate::mark::{JUDGEMENT_SIGN, SOUND, Section, SentenceMark, grade_sign};
use crate::text::{escape, joined};

impl Page<'_> {
    /// The writer's name for its first section, if it gave one.
    pub(super) fn opening_heading(&self) -> Option<String> {
        match self.report.narrative.first()? {
            Block::Heading(text) => Some(escape(text)),
            _ => None,
        }
    }

    pub(super) fn written_opening(&self) -> Vec<String> {
        opening(&self.report.narrative)
            .iter()
            .map(|block| self.block(block))
            .collect()
    }

    pub(super) fn written_sections(&self) -> Vec<String> {
        let rest = &self.report.narrative[opening(&self.report.narrative).len()..];
        let section = |blocks: &[Block]| match blocks.first() {
            Some(Block::Heading(text)) => self.section(
                Section::Written,
                &escape(text),
                blocks.iter().map(|block| self.block(block)).collect(),
            ),
            _ => Vec::new(),
        };
        rest.chunk_by(|_, next| !matches!(next, Block::Heading(_)))
            .flat_map(section)
            .collect()
    }

    /// What the marks of grades mean, and that of a judgement if there is one.
    pub(super) fn legend(&self) -> Option<String> {
        let [one, two, three] = SOUND.map(grade_sign);
        let mut sentences = self.report.narrative.iter().flat_map(Block::sentences);
        let judgement = sentences
            .any(|it| it.kind == StatementKind::Judgement)
            .then(|| format!(" · {JUDGEMENT_SIGN} {}", self.words.judgement));
        let has_marks = self
            .report
            .claims
            .iter()
            .any(|claim| !claim.credibility.needs_verification());
        has_marks.then(|| {
            format!(
                "*{}{}*",
                fill(self.words.legend, &[&one, &two, &three]),
                judgement.unwrap_or_default()
            )
        })
    }

    /// The sentence that makes `claim`, and the heading above it.
    pub(super) fn sentence_of(&self, claim: &Claim) -> Option<(&Statement, Option<&str>)> {
        let mut heading = None;
        self.report.narrative.iter().find_map(|block| {
            if let Block::Heading(text) = block {
                heading = Some(text.as_str());
            }
            let makes_it =
                |it: &&Statement| it.kind == StatementKind::Fact && it.claims.contains(&claim.id);
            Some((block.sentences().into_iter().find(makes_it)?, heading))
        })
    }

    fn block(&self, block: &Block) -> String {
        let run = |sentences: &[Statement], between: &str| {
            joined(sentences.iter().map(|it| self.statement(it)), between)
        };
        let item = |marker: String, sentences: &[Statement]| {
            format!(
                "{marker}{}",
                run(sentences, &format!("\n{:1$}", "", marker.len()))
            )
        };
        match block {
            Block::Subheading(text) => format!("### {}", escape(text)),
            Block::Paragraph(sentences) => run(sentences, "\n"),
            Block::Bullets(items) => joined(items.iter().map(|it| item("- ".to_owned(), it)), "\n"),
            Block::Steps(items) => joined(
                items
                    .iter()
                    .zip(1..)
                    .map(|(it, number)| item(format!("{number}. "), it)),
                "\n",
            ),
            Block::Table { columns, rows } => {
                let usual = self.words.comparison.map(str::to_owned);
                let columns = if columns[..] == ["", ""] {
                    &usual[..]
                } else {
                    columns
                };
                let head = format!(
                    "| {} |\n|{}",
                    joined(columns.iter().map(|it| escape(it)), " | "),
                    " --- |".repeat(columns.len())
                );
                let cell = |cell: &Vec<Statement>| {
                    if cell.is_empty() {
                        BLANK.to_owned()
                    } else {
                        run(cell, " ")
                    }
                };
                let rows = rows.iter().map(|(label, cells)| {
                    format!(
                        "| {} | {} |",
                        escape(label),
                        joined(cells.iter().map(cell), " | ")
                    )
                });
                joined([head].into_iter().chain(rows), "\n")
            }
            _ => String::new(),
        }
    }

    fn statement(&self, statement: &Statement) -> String {
        let claims = Vec::from_iter(
            self.report
                .claims
                .iter()
                .filter(|claim| statement.claims.contains(&claim.id)),
        );
        let (text, is_judgement) = (
            escape(&statement.text),
            statement.kind == StatementKind::Judgement,
        );
        let mark = SentenceMark {
            is_judgement,
            claims: statement.claims.clone(),
        };
        if is_judgement {
            let grounds =
                BTreeSet::from_iter(claims.iter().filter_map(|claim| claim.supporting.first()));
            return format!("{text}{}{JUDGEMENT_SIGN} {mark}", references(grounds));
        }
        let Some(weakest) = claims
            .iter()
            .map(|claim| claim.credibility)
            .max_by_key(|grade| grade.number())
        else {
            return text;
        };
        let sources = BTreeSet::from_iter(claims.iter().flat_map(|claim| &claim.supporting));
        let mut remarks = Vec::from_iter(claims.iter().filter_map(|claim| self.pages_of(claim)));
        let is_scanned = claims
            .iter()
            .flat_map(|claim| &claim.quotes)
            .any(|quote| quote.ocr && quote.stance == Stance::Supports);
        remarks.extend(is_scanned.then(|| self.words.ocr.to_owned()));
        let speakers = sources
            .iter()
            .filter_map(|id| self.report.sources.get(id)?.first_party.as_deref());
        remarks.extend(speakers.map(|name| fill(self.words.own_statement, &[&escape(name)])));
        remarks.extend(
            claims
                .iter()
                .filter_map(|claim| claim.working.as_deref())
                .map(escape),
        );
        remarks.dedup();
        let remarks = if remarks.is_empty() {
            String::new()
        } else {
            format!(" ({})", remarks.join(self.words.semicolon))
        };
        format!(
            "{text}{}{}{remarks} {mark}",
            references(sources),
            grade_sign(weakest)
        )
    }
}
