//! Ranking a sub-question's documents, by model.

use admiralty_core::{PortError, Role, Source, Spending, SubQuestionId, Tier};
use admiralty_evidence::compress;
use admiralty_llm::{Prompt, Task};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::{fitting, room, to_prompt};
use crate::context::run::RunContext;
use crate::language::boilerplate::evidence_in;

const PROMPT: &str = include_str!("../../prompts/ranker.md");

/// The best of `sources` as the researcher's model ranks them, and then those that it may not see.
/// If it gives no ranking, they stay as they are.
///
/// # Errors
///
/// If the blob store fails, or the model refuses its key or has spent its quota.
pub(crate) async fn rank_by_model(
    run: &RunContext<'_>,
    id: SubQuestionId,
    sources: Vec<Source>,
) -> Result<(Vec<Source>, Spending), PortError> {
    let is_shown = |source: &&Source| {
        source.tier != Tier::Four && run.may_show(Role::Researcher, run.is_secret(source))
    };
    let shown: Vec<_> = sources
        .iter()
        .filter(is_shown)
        .take(run.depth.gather.documents_to_rank)
        .collect();
    let Some(part) = run.plan.sub_question(id).filter(|_| shown.len() > 1) else {
        return Ok((sources, Spending::default()));
    };
    let answer = run
        .ports
        .language_models
        .ask(&Ranking {
            run,
            question: &part.text,
            sources: &shown,
        })
        .await?;
    let Some(best) = answer.value else {
        return Ok((sources, answer.spending));
    };
    let unseen = sources.iter().filter(|source| !is_shown(source));
    Ok((
        best.into_iter()
            .map(|at| shown[at])
            .chain(unseen)
            .cloned()
            .collect(),
        answer.spending,
    ))
}

struct Ranking<'a> {
    run: &'a RunContext<'a>,
    question: &'a str,
    sources: &'a [&'a Source],
}

#[derive(Serialize)]
struct Input<'a> {
    question: &'a str,
    documents: &'a [Summary<'a>],
}

#[derive(Serialize)]
struct Summary<'a> {
    id: usize,
    title: Option<&'a str>,
    published: Option<String>,
    excerpt: String,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[schemars(length(max = 7))]
    best: Vec<usize>,
}

#[async_trait]
impl Task for Ranking<'_> {
    type Reply = Reply;
    type Output = Vec<usize>;
    /// How many documents were shown.
    type Context = usize;

    fn role(&self) -> Role {
        Role::Researcher
    }

    fn is_confidential(&self) -> bool {
        self.sources.iter().any(|source| self.run.is_secret(source))
    }

    fn output_tokens(&self) -> usize {
        100
    }

    async fn prompt(&self, budget: usize) -> Result<(Prompt, usize), PortError> {
        let (ports, question) = (self.run.ports, self.question);
        let mut documents = Vec::new();
        for (id, source) in (1..).zip(self.sources) {
            let text = evidence_in(
                &ports
                    .text(source)
                    .await?
                    .excerpt(question, &[], self.run.depth.gather.passages_to_rank)
                    .text,
            );
            let excerpts = compress(
                ports.embedder.as_deref(),
                question,
                &[&text],
                self.run.depth.gather.tokens_to_rank,
            )
            .await;
            let excerpt = excerpts
                .into_iter()
                .map(|excerpt| &text[excerpt.bytes])
                .collect::<Vec<_>>()
                .join(" … ");
            let (title, published) = (
                source.title.as_deref(),
                source.published.map(|date| date.to_string()),
            );
            documents.push(Summary {
                id,
                title,
                published,
                excerpt,
            });
        }
        let documents = fitting(&documents, room(budget, PROMPT, &question));
        Ok((
            to_prompt(
                PROMPT,
                &Input {
                    question,
                    documents,
                },
            ),
            documents.len(),
        ))
    }

    fn accept(&self, reply: Reply, &shown: &usize) -> Result<Vec<usize>, String> {
        let mut best = Vec::new();
        for id in reply.best.into_iter().filter(|id| (1..=shown).contains(id)) {
            if !best.contains(&(id - 1)) && best.len() < self.run.depth.gather.documents_ranked {
                best.push(id - 1);
            }
        }
        if best.is_empty() {
            Err("`best` holds no document's id".to_owned())
        } else {
            Ok(best)
        }
    }
}
