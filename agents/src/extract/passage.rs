//! The documents that are drafted from, and stretches of them.

use std::ops::Range;
use std::sync::Arc;

use admiralty_core::{PortError, Source, SubQuestionId};
use admiralty_evidence::text::{Facts, sentences};

use crate::context::run::RunContext;
use crate::data::draft::Draft;
use crate::data::source_text::{Matches, SourceText};
use crate::extract::context::StatementContext;
use crate::extract::scope::named_number;
use crate::extract::statement::Statement;
use crate::extract::statements::{sentences_in, statement_at, statements_in};
use crate::language::terms::Terms;

/// A text up to this long is read whole.
const WHOLE_BYTES: usize = 1_500;
/// In a longer one, a statement is read with the sentences that come this near to it, and go no further than this.
const NEAR_BYTES: usize = 100;
const FAR_BYTES: usize = 450;

/// A source with its text, and the parts of it to read.
pub(super) struct SourcePassages<'a> {
    pub source: &'a Source,
    pub text: Arc<SourceText>,
    pub stretches: Vec<Range<usize>>,
    /// Its series and number, if the question names it by those.
    pub number: Option<String>,
}

impl<'a> SourcePassages<'a> {
    pub(super) async fn load(
        run: &RunContext<'_>,
        source: &'a Source,
        asked: &str,
        matches: &Matches,
    ) -> Result<Self, PortError> {
        let (text, most) = (run.ports.text(source).await?, run.depth.extract.passages);
        let mut stretches = text.stretches(asked, matches.of(source), most);
        // A search for the long form of a name misses the passages that abbreviate it.
        if text.snapshot.is_long() {
            let shorts = Vec::from_iter(
                text.abbreviations()
                    .spelt_out_in(asked)
                    .into_iter()
                    .map(|(short, _)| short),
            );
            if !shorts.is_empty() {
                let mut more = text.best_passages(
                    &text.abbreviations().as_in(&shorts.join(" "), asked),
                    &[],
                    most / 2,
                );
                more.retain(|passage| !stretches.contains(passage));
                stretches.extend(more);
            }
        }
        let number = named_number(asked, source);
        // Its head says who wrote it and what became of it, in none of the question's words.
        if let Some(head) = text
            .snapshot
            .passages()
            .first()
            .filter(|_| number.is_some() && text.snapshot.is_long())
        {
            stretches.retain(|stretch| stretch != head);
            stretches.insert(0, head.clone());
        }
        Ok(Self {
            source,
            text,
            stretches,
            number,
        })
    }

    pub(super) fn title(&self) -> &'a str {
        self.source.title.as_deref().unwrap_or_default()
    }

    /// The prose to read with the statement at `bytes`.
    pub(super) fn around(&'a self, bytes: &Range<usize>) -> Passage<'a> {
        let stretch = self
            .stretches
            .iter()
            .find(|stretch| stretch.contains(&bytes.start));
        let mut bounds = stretch.unwrap_or(bytes).clone();
        for (_, row) in self.text.snapshot.rows_in(bounds.clone()) {
            if row.bytes.end <= bytes.start {
                bounds.start = bounds.start.max(row.bytes.end);
            } else if row.bytes.start >= bytes.end {
                bounds.end = bounds.end.min(row.bytes.start);
            }
        }
        if self.text.all().len() > WHOLE_BYTES {
            let text = self.text.all();
            let from = text
                .floor_char_boundary(bytes.start.saturating_sub(WHOLE_BYTES))
                .max(bounds.start);
            let to = text
                .floor_char_boundary(bytes.end + WHOLE_BYTES)
                .min(bounds.end);
            let near = sentences(&text[from..to])
                .into_iter()
                .map(|it| from + it.start..from + it.end);
            let near = near.filter(|it| {
                it.end + NEAR_BYTES > bytes.start && it.start + FAR_BYTES > bytes.start
            });
            let near = near
                .filter(|it| it.start < bytes.end + NEAR_BYTES && it.end < bytes.end + FAR_BYTES);
            bounds = near.fold(bytes.clone(), |all, it| {
                all.start.min(it.start)..all.end.max(it.end)
            });
        }
        Passage {
            document: self,
            bytes: bounds,
        }
    }

    /// The start of its best stretch.
    pub(super) fn opening(&'a self) -> Option<Passage<'a>> {
        let stretch = self.stretches.first()?;
        let end = self
            .text
            .all()
            .floor_char_boundary(stretch.end.min(stretch.start + WHOLE_BYTES));
        let mut ends = sentences(&self.text.all()[stretch.start..end]);
        if end < stretch.end && ends.len() > 1 {
            ends.pop();
        }
        Some(Passage {
            document: self,
            bytes: stretch.start..stretch.start + ends.last()?.end,
        })
    }

    /// The passage that has most of `wanted`.
    pub(super) fn best_passage(&'a self, wanted: &Terms) -> Option<Passage<'a>> {
        let (opening, stretch) = (self.opening()?, self.stretches.first()?);
        if stretch.end <= opening.bytes.end + 1 {
            return Some(opening);
        }
        let text = self.text.all();
        let shares = sentences_in(text, stretch)
            .map(|it| (wanted.share_in(&Terms::of(&text[it.clone()])), it));
        let (_, best) = shares.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        Some(if best.start < opening.bytes.end {
            opening
        } else {
            self.around(&best)
        })
    }

    pub(super) fn context(&'a self, statement: &Statement, asked: &str) -> StatementContext<'a> {
        StatementContext::of(
            self.source,
            &self.text,
            statement,
            &self.text.abbreviations().spelt_out_in(asked),
        )
        .numbered(self.number.as_deref())
    }

    /// `statement` as a draft, with what it needs of its `context`.
    pub(super) fn draft(
        &self,
        run: &RunContext<'_>,
        part: SubQuestionId,
        statement: &Statement,
        context: &StatementContext<'_>,
    ) -> Draft {
        let statement = match context.is_titled && self.source.title.is_some() {
            true => statement.clone(),
            false => statement.clone().with_antecedent(self.text.all()),
        };
        let claim = context.claim(&statement, &Facts::of(&statement.text));
        Draft {
            is_secret: run.is_secret(self.source),
            at: Some(statement.bytes.start),
            ..Draft::new(claim, part, self.source, &self.text.all()[statement.bytes])
        }
    }
}

/// A few sentences of a document.
#[derive(Clone)]
pub(super) struct Passage<'a> {
    pub document: &'a SourcePassages<'a>,
    pub bytes: Range<usize>,
}

impl<'a> Passage<'a> {
    pub(super) fn words(&self) -> &'a str {
        &self.document.text.all()[self.bytes.clone()]
    }

    /// Whose it is, and under which heading.
    pub(super) fn context(&self) -> String {
        let source = self.document.source;
        let heading = self
            .document
            .text
            .snapshot
            .headings_at(self.bytes.start)
            .pop();
        let mut names = Vec::from_iter(
            self.document
                .number
                .as_deref()
                .into_iter()
                .chain(source.title.as_deref().or(source.issuer.as_deref()))
                .chain(heading),
        );
        names.retain(|name| !self.words().starts_with(name));
        names.dedup();
        names.join(". ")
    }

    /// Its context and its words.
    pub(super) fn in_context(&self) -> String {
        match self.context() {
            context if context.is_empty() => self.words().to_owned(),
            context => format!("{context}. {}", self.words()),
        }
    }

    /// The statement that holds these bytes of its words.
    pub(super) fn statement_at(&self, span: &Range<usize>) -> Option<Statement> {
        let start = self.bytes.start;
        statement_at(
            &self.document.text.snapshot,
            &self.bytes,
            &(start + span.start..start + span.end),
        )
    }

    pub(super) fn statements(&self) -> impl Iterator<Item = Statement> {
        statements_in(&self.document.text.snapshot, &self.bytes).into_iter()
    }

    pub(super) fn is_in(&self, document: &SourcePassages<'_>) -> bool {
        self.document.source.snapshot == document.source.snapshot
            && self.document.source.url == document.source.url
    }
}
