//! Has a model make tables and draw conclusions that span the report's sections.

use admiralty_core::{Cell, PortError, Role, Spending, Stance, Table};
use admiralty_llm::{Prompt, Task};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::run::RunContext;
use crate::data::written::Written;
use crate::language::faithful::{adds_a_fact, adds_a_name, adds_a_number, locate_words, plain};
use crate::language::terms::Terms;
use crate::report::assemble::Assembled;
use crate::report::model_sections::{Assignment, stances};

const PROMPT: &str = include_str!("../../prompts/overview.md");
/// A longer heading could be a statement.
const HEADING_TERMS: usize = 5;

/// The assignment for the overview, if a model writes and there are sound claims to set side by side.
pub(crate) fn overview(run: &RunContext<'_>, draft: &Assembled) -> Option<Assignment> {
    let mut claims: Vec<_> = draft
        .report
        .claims
        .iter()
        .filter(|claim| !claim.credibility.needs_verification())
        .collect();
    claims.sort_by_key(|claim| claim.summary_rank.is_none());
    Assignment::new(run, draft, None, claims.into_iter())
        .filter(|assignment| assignment.briefs.len() > 1)
}

/// Has the writer's model draw conclusions and make tables. A cell that fails a check is left empty.
///
/// # Errors
///
/// If the judge fails, or the model refuses its key or has spent its quota.
pub(crate) async fn write_overview(
    run: &RunContext<'_>,
    assignment: &Assignment,
) -> Result<(Written, Spending), PortError> {
    let answer = run
        .ports
        .language_models
        .ask(&Surveying { run, assignment })
        .await?;
    let mut written = Written::default();
    let reply = answer.value.unwrap_or_default();
    let mut sentences = Vec::new();
    for Inference { rests_on, text } in reply.inferences.iter().take(run.depth.report.inferences) {
        let inference = assignment.inference(run, text, rests_on).await?;
        written.rejected += usize::from(inference.is_none());
        sentences.extend(inference);
    }
    written
        .prose
        .paragraphs
        .extend((!sentences.is_empty()).then_some(sentences));
    for grid in reply.tables.iter().take(run.depth.report.tables) {
        let table = table(run, assignment, grid, &mut written.rejected).await?;
        written.prose.tables.extend(table);
    }
    Ok((written, answer.spending))
}

async fn table(
    run: &RunContext<'_>,
    assignment: &Assignment,
    grid: &Grid,
    rejected: &mut usize,
) -> Result<Option<Table>, PortError> {
    let question = &run.plan.question;
    let said = assignment
        .briefs
        .iter()
        .flat_map(|brief| [Some(&brief.shown.text), brief.shown.source.as_ref()])
        .flatten();
    let said = said
        .chain([question])
        .map(String::as_str)
        .collect::<Vec<_>>()
        .join("\n\n");
    let column = |text: &String| {
        // Its first word has a capital whatever it is.
        let rest = |text: &String| {
            text.split_once(' ')
                .map_or(String::new(), |(_, rest)| format!("the {rest}"))
        };
        plain(text).filter(|text| {
            Terms::of(text).iter().count() <= HEADING_TERMS
                && !adds_a_number(text, &said)
                && !adds_a_name(&rest(text), &said)
        })
    };
    let mut table = Table::default();
    match grid
        .columns
        .iter()
        .take(run.depth.report.columns)
        .map(column)
        .collect()
    {
        Some(columns) => table.columns = columns,
        None => *rejected += 1,
    }
    for row in grid.rows.iter().take(run.depth.report.rows) {
        let Some(subject) =
            plain(&row.subject).filter(|subject| locate_words(subject, &said).is_some())
        else {
            *rejected += 1;
            continue;
        };
        let mut cells = vec![None; table.columns.len()];
        for ((cell, given), column) in cells.iter_mut().zip(&row.cells).zip(&table.columns) {
            if let Some(id) = &given.claim {
                *cell = checked_cell(run, assignment, [&subject, column, &given.text], id).await?;
                *rejected += usize::from(cell.is_none());
            }
        }
        table.rows.push((subject, cells));
    }
    let filled = table
        .rows
        .iter()
        .flat_map(|(_, cells)| cells.iter().flatten())
        .count();
    Ok((table.rows.len() > 1 && filled > 1).then_some(table))
}

async fn checked_cell(
    run: &RunContext<'_>,
    assignment: &Assignment,
    [subject, column, text]: [&str; 3],
    id: &str,
) -> Result<Option<Cell>, PortError> {
    let Some((brief, bytes)) = assignment
        .brief(id)
        .and_then(|brief| Some((brief, locate_words(text, &brief.shown.text)?)))
    else {
        return Ok(None);
    };
    let claim = &brief.shown.text;
    let about = format!(
        "{claim} {}",
        brief.shown.source.as_deref().unwrap_or_default()
    );
    // A sign or a unit beside a number belongs to it.
    let start = claim[..bytes.start]
        .trim_end_matches(['$', '€', '£', '¥', '-', '−', '<', '>', '~'])
        .len();
    let end = claim.len() - claim[bytes.end..].trim_start_matches(['%', '°', '+']).len();
    let text = &claim[start..end];
    let is_of_the_subject =
        !adds_a_fact(subject, &about) && Terms::of(subject).share_in(&Terms::of(&about)) >= 1.0;
    let is_sound = is_of_the_subject
        && stances(run, &format!("{subject}: {column}: {text}."), &[claim]).await?
            != [Some(Stance::Contradicts)];
    Ok(is_sound.then(|| Cell::new(text, brief.shown.id)))
}

struct Surveying<'a> {
    run: &'a RunContext<'a>,
    assignment: &'a Assignment,
}

#[derive(Default, Deserialize, JsonSchema)]
struct Reply {
    #[schemars(length(max = 3))]
    inferences: Vec<Inference>,
    #[serde(default)]
    #[schemars(length(max = 3))]
    tables: Vec<Grid>,
}

#[derive(Deserialize, JsonSchema)]
struct Inference {
    #[schemars(length(max = 6))]
    rests_on: Vec<String>,
    text: String,
}

#[derive(Deserialize, JsonSchema)]
struct Grid {
    #[schemars(length(max = 8))]
    columns: Vec<String>,
    #[schemars(length(max = 12))]
    rows: Vec<Row>,
}

#[derive(Deserialize, JsonSchema)]
struct Row {
    subject: String,
    #[schemars(length(max = 8))]
    cells: Vec<Entry>,
}

#[derive(Deserialize, JsonSchema)]
struct Entry {
    claim: Option<String>,
    #[serde(default)]
    text: String,
}

#[async_trait]
impl Task for Surveying<'_> {
    type Reply = Reply;
    type Output = Reply;
    type Context = ();

    fn role(&self) -> Role {
        Role::Writer
    }

    fn is_confidential(&self) -> bool {
        self.assignment.is_secret
    }

    fn output_tokens(&self) -> usize {
        2_000
    }

    async fn prompt(&self, budget: usize) -> Result<(Prompt, ()), PortError> {
        Ok((self.assignment.prompt(self.run, PROMPT, budget), ()))
    }

    fn accept(&self, reply: Reply, (): &()) -> Result<Reply, String> {
        Ok(reply)
    }
}
