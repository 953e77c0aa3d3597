//! Has the writer mend what failed, what is disputed, and what the reviewer found.

use std::collections::BTreeMap;

use admiralty_core::{PortError, Role, Spending};
use admiralty_llm::{Prompt, Task};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::{About, fitting, room, to_prompt};
use crate::context::run::RunContext;
use crate::data::manuscript::Edit;
use crate::data::wording::Wording;
use crate::research::requests::Found;
use crate::research::shelf::{OpenShelf, ShownSource};
use crate::write::compose::PROMPT;
use crate::write::dossier::Dossier;
use crate::write::markdown::lines_of;

const REVISING: &str = include_str!("../../prompts/reviser.md");
/// The passages that each gap's search adds.
const PASSAGES_A_GAP: usize = 3;
const TOKENS_AN_EDIT: usize = 120;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Revision {
    /// Every sentence, by its number, and the same as the model reads them.
    pub lines: BTreeMap<usize, Wording>,
    pub draft: Vec<String>,
    pub faults: Vec<(usize, String)>,
    /// Each with what the search for it found.
    pub gaps: Vec<(String, Found)>,
    /// The passages of the faulty sentences first. Its shelf has the gaps' sources too.
    pub dossier: Dossier,
    /// The sentences that go unless the writer mends them.
    pub condemned: Vec<usize>,
}

/// # Errors
///
/// If the reranker or the blob store fails, or the model refuses its key or has spent its quota.
pub(crate) async fn revise(
    run: &RunContext<'_>,
    job: &Revision,
) -> Result<(Vec<Edit>, Spending), PortError> {
    let (shelf, mut dossier) = (
        job.dossier.shelf.open(run.ports).await?,
        job.dossier.clone(),
    );
    for (_, found) in &job.gaps {
        let hits = found
            .passages(&shelf, &*run.ports.reranker, &run.depth.research)
            .await?;
        let best = Vec::from_iter(hits.iter().map(|hit| hit.id).take(PASSAGES_A_GAP));
        dossier.passages.retain(|id| !best.contains(id));
        dossier.passages.splice(..0, best);
    }
    let answer = run
        .ports
        .language_models
        .ask(&Revising {
            run,
            job,
            dossier,
            shelf,
        })
        .await?;
    let mut edits = answer.value.unwrap_or_default();
    let unmended = Vec::from_iter(
        job.condemned
            .iter()
            .filter(|&&line| edits.iter().all(|edit| edit.line != line || edit.keeps_it)),
    );
    edits.extend(unmended.into_iter().map(|&line| Edit {
        line,
        keeps_it: false,
        new: Vec::new(),
    }));
    Ok((edits, answer.spending))
}

struct Revising<'a> {
    run: &'a RunContext<'a>,
    job: &'a Revision,
    dossier: Dossier,
    shelf: OpenShelf<'a>,
}

#[derive(Serialize)]
struct Input<'a> {
    language: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<&'a str>,
    draft: Vec<String>,
    faults: &'a [(usize, String)],
    gaps: Vec<&'a str>,
    sources: Vec<ShownSource>,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    edits: Vec<Change>,
}

#[derive(Deserialize, JsonSchema)]
struct Change {
    line: usize,
    text: String,
    #[serde(default)]
    after: bool,
}

#[async_trait]
impl Task for Revising<'_> {
    type Reply = Reply;
    type Output = Vec<Edit>;
    type Context = ();

    fn role(&self) -> Role {
        Role::Writer
    }

    fn is_confidential(&self) -> bool {
        self.run.holds_secrets()
    }

    fn output_tokens(&self) -> usize {
        500 + TOKENS_AN_EDIT * (self.job.faults.len() + 3 * self.job.gaps.len())
    }

    async fn prompt(&self, budget: usize) -> Result<(Prompt, ()), PortError> {
        let (options, prompt, job) = (
            &self.run.plan.options,
            [PROMPT, REVISING].concat(),
            self.job,
        );
        let faults = fitting(&job.faults, budget / 4);
        let mut draft = job.draft.clone();
        // In a small context, only the faulty sentences are shown.
        if fitting(&draft, budget / 3).len() < draft.len() {
            draft.retain(|line| {
                faults
                    .iter()
                    .any(|(at, _)| line.starts_with(&format!("{at}. ")))
            });
        }
        let more = Input {
            language: options.language.unwrap_or_default().as_str(),
            instructions: options.instructions.as_deref(),
            draft,
            faults,
            gaps: job.gaps.iter().map(|(point, _)| &**point).collect(),
            sources: Vec::new(),
        };
        let mut input = About {
            question: &self.run.plan.question,
            today: self.run.today,
            more,
        };
        let room = room(budget, &prompt, &input).min(self.run.depth.write.revision_tokens);
        input.more.sources = self.dossier.first_that_fit(&self.shelf, room);
        Ok((to_prompt(&prompt, &input), ()))
    }

    fn accept(&self, reply: Reply, (): &()) -> Result<Vec<Edit>, String> {
        let mut room = self.run.depth.write.lines;
        let edit = |change: Change| {
            let new = lines_of(&change.text, self.job.lines.get(&change.line)?, &[]);
            room = room.checked_sub(new.len())?;
            Some(Edit {
                line: change.line,
                keeps_it: change.after,
                new,
            })
        };
        let mut edits = Vec::from_iter(reply.edits.into_iter().filter_map(edit));
        // What is added after a sentence must find it still there.
        edits.sort_by_key(|edit| !edit.keeps_it);
        Ok(edits)
    }
}
