use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::spelling::keywords;
use crate::{Caveat, Cost};

/// What a language model is asked to do. Each role may have a model of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Splits the question.
    Planner,
    /// Ranks sources and drafts claims.
    Researcher,
    /// Words the report.
    Writer,
    /// Looks for the draft's gaps and flaws.
    Reviewer,
    /// Gives a second verdict on a claim and a passage.
    Judge,
}

keywords!(Role, "a role: use planner, researcher, writer, reviewer or judge",
    Planner => "planner",
    Researcher => "researcher",
    Writer => "writer",
    Reviewer => "reviewer",
    Judge => "judge",
);

/// The calls to one language model in one role.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelCalls {
    /// What it did.
    pub role: Role,
    /// Its name, as `PROVIDER:NAME`.
    pub model: String,
    /// How many, failed ones included.
    pub calls: usize,
    /// The tokens that it read.
    pub input_tokens: u64,
    /// The tokens that it wrote, its reasoning included.
    pub output_tokens: u64,
    /// Their price.
    pub cost: Cost,
    /// Whether none of them gave a reply that was used.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unused: bool,
}

impl ModelCalls {
    /// No call yet.
    pub fn new(role: Role, model: impl Into<String>) -> Self {
        Self {
            role,
            model: model.into(),
            calls: 0,
            input_tokens: 0,
            output_tokens: 0,
            cost: Cost::FREE,
            is_unused: false,
        }
    }
}

/// What asking language models took, and what went wrong on the way.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Spending {
    /// One entry for each role and model, in that order.
    pub models: Vec<ModelCalls>,
    /// Each failure and fallback.
    pub caveats: Vec<Caveat>,
}

impl Spending {
    /// Adds `more` to the entry for its role and model.
    pub fn record(&mut self, more: ModelCalls) {
        let place = self
            .models
            .binary_search_by_key(&(more.role, &more.model), |known| {
                (known.role, &known.model)
            });
        match place {
            Err(at) => self.models.insert(at, more),
            Ok(at) => {
                let known = &mut self.models[at];
                known.calls += more.calls;
                known.input_tokens = known.input_tokens.saturating_add(more.input_tokens);
                known.output_tokens = known.output_tokens.saturating_add(more.output_tokens);
                known.cost += more.cost;
                known.is_unused &= more.is_unused;
            }
        }
    }

    /// The calls to all models.
    pub fn calls(&self) -> usize {
        self.models.iter().map(|model| model.calls).sum()
    }

    /// Their price.
    pub fn cost(&self) -> Cost {
        self.models.iter().map(|model| model.cost).sum()
    }
}

impl AddAssign for Spending {
    fn add_assign(&mut self, other: Self) {
        other
            .models
            .into_iter()
            .for_each(|model| self.record(model));
        self.caveats.extend(other.caveats);
    }
}
