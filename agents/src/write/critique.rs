//! The completeness review and the red team, on the written draft. The revision is the blue team.

use admiralty_core::narrative::Block;
use admiralty_core::{FlawKind, PortError, Role, Spending};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::{About, ModelQuery};
use crate::context::run::RunContext;
use crate::data::manuscript::{Line, Manuscript};
use crate::language::faithful::plain;

const PROMPT: &str = include_str!("../../prompts/critic.md");

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Critique {
    pub gaps: Vec<Gap>,
    pub flaws: Vec<Objection>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Gap {
    pub point: String,
    pub query: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Objection {
    pub line: usize,
    #[schemars(with = "String", extend("enum" = ["logic", "fact", "timeliness", "coverage"]))]
    pub kind: FlawKind,
    pub note: String,
    #[serde(default)]
    pub remove: bool,
}

/// The draft as a model reads it: each heading, and each sentence after its number.
pub(crate) fn listing(manuscript: &Manuscript, show: impl Fn(&Line) -> String) -> Vec<String> {
    let line = |&at: &usize| {
        let line = &manuscript.lines[at];
        let labels = line
            .wording
            .labels
            .as_ref()
            .map(|labels| format!("(cell: {labels}) "))
            .unwrap_or_default();
        format!("{at}. {labels}{}", show(line))
    };
    let lines = |block: &Block<usize>| match block {
        Block::Heading(text) | Block::Subheading(text) => vec![format!("## {text}")],
        _ => block.sentences().into_iter().map(line).collect(),
    };
    manuscript.blocks.iter().flat_map(lines).collect()
}

/// # Errors
///
/// If the model refuses its key or has spent its quota.
pub(crate) async fn critique(
    run: &RunContext<'_>,
    draft: &[String],
) -> Result<(Critique, Spending), PortError> {
    let about = About {
        question: &run.plan.question,
        today: run.today,
        more: (),
    };
    let query = ModelQuery {
        role: Role::Reviewer,
        prompt: PROMPT,
        is_secret: run.holds_secrets(),
        about,
        items: draft,
    };
    let answer = query.ask::<Critique>(&run.ports.language_models).await?;
    let Critique {
        mut gaps,
        mut flaws,
    } = answer.value.unwrap_or_default();
    gaps.retain(|gap| plain(&gap.query).is_some() && plain(&gap.point).is_some());
    gaps.truncate(run.depth.review.gaps_per_round);
    flaws.truncate(run.depth.review.flaws);
    Ok((Critique { gaps, flaws }, answer.spending))
}
