//! Has the writer draft the report, or one part of it.

use admiralty_core::narrative::{Block, StatementKind};
use admiralty_core::{PortError, Role, Spending, SubQuestionId};
use admiralty_llm::{Prompt, Task};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::{About, fitting, room, to_prompt};
use crate::context::run::RunContext;
use crate::data::manuscript::{Line, Piece};
use crate::language::faithful::plain;
use crate::language::terms::Terms;
use crate::plan::rules::answering;
use crate::research::shelf::{OpenShelf, ShownSource};
use crate::write::dossier::Dossier;
use crate::write::judgement::is_label;
use crate::write::markdown::blocks;

/// The revision is asked with the same beginning, so that a provider can cache it.
pub(super) const PROMPT: &str = include_str!("../../prompts/writer.md");
/// A word with its share of citations and markup.
const TOKENS_A_WORD: usize = 3;
const OPENING_WORDS: usize = 150;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub dossier: Dossier,
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Scope {
    Whole,
    /// One of so many sections, on these sub-questions.
    Section(usize, Vec<SubQuestionId>),
    /// The answer, from these sentences of the sections.
    Opening(Vec<String>),
}

/// None if no model gave a draft.
///
/// # Errors
///
/// If the blob store fails, or the model refuses its key or has spent its quota.
pub(crate) async fn compose(
    run: &RunContext<'_>,
    job: &Assignment,
) -> Result<(Option<Piece>, Spending), PortError> {
    let shelf = job.dossier.shelf.open(run.ports).await?;
    let answer = run
        .ports
        .language_models
        .ask(&Composing { run, job, shelf })
        .await?;
    Ok((answer.value, answer.spending))
}

/// The words that a judgement, a heading or a label may use: the question's, today's date and the passages'.
pub(super) fn known_words(
    run: &RunContext<'_>,
    dossier: &Dossier,
    shelf: &OpenShelf<'_>,
) -> String {
    let instructions = run.plan.options.instructions.as_deref().unwrap_or_default();
    format!(
        "{}\n\n{instructions}\n\n{}\n\n{}",
        run.plan.question,
        run.today,
        shelf.words(&dossier.passages)
    )
}

struct Composing<'a> {
    run: &'a RunContext<'a>,
    job: &'a Assignment,
    shelf: OpenShelf<'a>,
}

#[derive(Serialize)]
struct Input<'a> {
    language: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<&'a str>,
    write: &'a str,
    words: usize,
    sub_questions: Vec<(String, &'a str)>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    sections_so_far: &'a [String],
    sources: Vec<ShownSource>,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    markdown: String,
    is_answered: bool,
    #[serde(default)]
    unanswered: Vec<String>,
}

impl Composing<'_> {
    fn words(&self) -> usize {
        match self.job.scope {
            Scope::Whole => self.run.depth.write.words,
            Scope::Section(sections, _) => self.run.depth.write.words / sections.max(1),
            Scope::Opening(_) => OPENING_WORDS,
        }
    }
}

#[async_trait]
impl Task for Composing<'_> {
    type Reply = Reply;
    type Output = Piece;
    type Context = ();

    fn role(&self) -> Role {
        Role::Writer
    }

    fn is_confidential(&self) -> bool {
        self.run.holds_secrets()
    }

    fn output_tokens(&self) -> usize {
        300 + TOKENS_A_WORD * self.words()
    }

    async fn prompt(&self, budget: usize) -> Result<(Prompt, ()), PortError> {
        let (plan, scope) = (self.run.plan, &self.job.scope);
        let parts = plan
            .sub_questions
            .iter()
            .filter(|part| !matches!(scope, Scope::Section(_, own) if !own.contains(&part.id)));
        let (write, sections) = match scope {
            Scope::Whole => ("the whole report", &[][..]),
            Scope::Section(..) => (
                "one section, on these sub-questions alone, under one heading",
                &[][..],
            ),
            Scope::Opening(sections) => (
                "the opening alone, which answers the question",
                &sections[..],
            ),
        };
        let more = Input {
            language: plan.options.language.unwrap_or_default().as_str(),
            instructions: plan.options.instructions.as_deref(),
            write,
            words: self.words(),
            sub_questions: parts
                .map(|part| (part.id.to_string(), &*part.text))
                .collect(),
            sections_so_far: fitting(sections, budget / 2),
            sources: Vec::new(),
        };
        let query = Vec::from_iter(more.sub_questions.iter().map(|(_, text)| *text)).join(" ");
        let mut input = About {
            question: &plan.question,
            today: self.run.today,
            more,
        };
        let room = room(budget, PROMPT, &input).min(self.run.depth.write.passage_tokens);
        input.more.sources = self
            .job
            .dossier
            .shown(self.run, &self.shelf, &query, room)
            .await;
        Ok((to_prompt(PROMPT, &input), ()))
    }

    fn accept(&self, reply: Reply, (): &()) -> Result<Piece, String> {
        let (known, mut room) = (
            known_words(self.run, &self.job.dossier, &self.shelf),
            self.run.depth.write.lines,
        );
        let mut within_limit = |line: &Line| {
            Vec::from_iter(
                room.checked_sub(1)
                    .map(|left| room = left)
                    .map(|()| line.clone()),
            )
        };
        let mut blocks = Vec::from_iter(
            blocks(&reply.markdown)
                .iter()
                .map(|block| block.flat_map(&mut within_limit)),
        );
        let cites = |line: &&Line| line.kind == StatementKind::Fact && !line.cites.is_empty();
        let is_section = matches!(self.job.scope, Scope::Section(..));
        if reply.is_answered
            && matches!(self.job.scope, Scope::Whole)
            && !blocks
                .iter()
                .any(|block| block.sentences().iter().any(cites))
        {
            return Err("no sentence cites a passage".to_owned());
        }
        let count = blocks.len();
        blocks.retain_mut(|block| match block {
            // Without a heading, its section would fall under the one before.
            Block::Heading(text) if !is_label(text, &known) => {
                let nearest = self.run.plan.sub_question(sub_question_of(self.run, text));
                nearest.map(|part| text.clone_from(&part.text)).is_some()
            }
            Block::Subheading(text) => is_label(text, &known),
            // A cell is checked with its labels, so a false label fails with its cells.
            Block::Table { columns, rows } => columns
                .iter()
                .chain(rows.iter().map(|row| &row.0))
                .all(|label| label.is_empty() || plain(label).is_some()),
            _ => true,
        });
        let rejected = count - blocks.len();
        if let Scope::Section(_, parts) = &self.job.scope
            && !matches!(blocks.first(), Some(Block::Heading(_)))
        {
            blocks.splice(
                ..0,
                parts
                    .first()
                    .and_then(|&id| self.run.plan.sub_question(id))
                    .map(|part| Block::Heading(part.text.clone())),
            );
        }
        let unanswered = answering(self.run.plan).map(|part| part.id).filter(|id| {
            reply
                .unanswered
                .iter()
                .any(|it| it.eq_ignore_ascii_case(&id.to_string()))
        });
        Ok(Piece {
            blocks,
            is_opening: !is_section,
            is_answered: reply.is_answered,
            unanswered: unanswered.collect(),
            rejected,
        })
    }
}

/// The sub-question whose words `claim` shares most.
pub(crate) fn sub_question_of(run: &RunContext<'_>, claim: &str) -> SubQuestionId {
    let words = Terms::of(claim);
    let shares = run.plan.sub_questions.iter().map(|part| {
        (
            Terms::of(&format!("{} {}", part.text, part.focus)).share_in(&words),
            part.id,
        )
    });
    shares
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map_or(SubQuestionId::new(1), |(_, id)| id)
}
