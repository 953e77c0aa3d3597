//! What a stage is made of: tasks that it lays out, performs, and learns from.

use admiralty_core::internal::{meter, one_line};
use admiralty_core::{Budget, Ceiling, ContentHash, PortError, Role, Spending, SubQuestionId};
use admiralty_llm::Router;
use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::context::ports::Ports;
use crate::context::run::RunContext;
use crate::data::knowledge::Knowledge;
use crate::depth::Depth;
use crate::run::budget::{Allowance, Need};
use crate::run::state::{RunState, STATE_VERSION};

/// A set of tasks of one kind, none of which waits for another.
#[async_trait]
pub(crate) trait Stage: Send + Sync {
    /// All that one task needs, beside the ports and the plan.
    type Job: Serialize + DeserializeOwned + Send + Sync;
    type Output: Serialize + DeserializeOwned + Send + Sync;

    /// Names the stage's tasks, and calls no paid service. A stage with none is passed over, so one
    /// that only decides something does that here.
    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError>;

    /// Does one task, with at most one paid call. It may run in another process.
    async fn perform(
        _: Self::Job,
        _: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        Err(PortError::permanent("this stage has no tasks"))
    }

    /// Lets a result change the plan or what comes next. It is called once.
    fn steer(_: &Self::Output, _: &mut RunState<'_>) {}

    /// Takes in a result. It is called again by each process that takes up the run.
    fn learn(_: Self::Output, _: &mut Knowledge, _: &Depth) {}
}

/// A piece of work, as it is stored.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Task<J> {
    version: u32,
    /// A retriever or a fetcher by its name (with `-research` for its research agent), a language
    /// model by its role, or `models`, `directories`, `retractions`, `reranker` or `local-judge`.
    pub service: String,
    pub sub_question: Option<SubQuestionId>,
    /// What it searches for or reads, for a person who watches.
    #[serde(skip)]
    pub detail: Option<String>,
    pub need: Need,
    pub allowance: Allowance,
    /// What it may spend on retries and embeddings, if the run has a limit.
    #[serde(default)]
    pub spare: Option<Budget>,
    job: J,
}

/// What came of a task.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Outcome<O> {
    /// None if it was left undone.
    pub output: Option<O>,
    /// Its calls, other than those to language models.
    pub spent: Budget,
    pub spending: Spending,
    /// The limit that kept it from calling out.
    pub denied_by: Option<Ceiling>,
}

impl<O> Outcome<O> {
    pub(crate) fn undone(denied_by: Option<Ceiling>) -> Self {
        Self {
            output: None,
            spent: Budget::NONE,
            spending: Spending::default(),
            denied_by,
        }
    }
}

impl<J> Task<J> {
    pub(crate) fn new(service: impl ToString, need: Need, job: J) -> Self {
        Self {
            version: STATE_VERSION,
            service: service.to_string(),
            sub_question: None,
            detail: None,
            need,
            allowance: Allowance::Unlimited,
            spare: None,
            job,
        }
    }

    /// A task for the model of `role`, or for the rules if there is none.
    pub(crate) fn for_role(role: Role, ports: &Ports, job: J) -> Self {
        match Need::of_model(role, ports) {
            Need::Nothing => Self::new("local-judge", Need::Nothing, job),
            need => Self::new(role.as_str(), need, job),
        }
    }

    pub(crate) fn map<K>(self, wrap: impl FnOnce(J) -> K) -> Task<K> {
        Task {
            version: self.version,
            service: self.service,
            sub_question: self.sub_question,
            detail: self.detail,
            need: self.need,
            allowance: self.allowance,
            spare: self.spare,
            job: wrap(self.job),
        }
    }

    pub(crate) fn within(self, allowance: Allowance) -> Self {
        Self { allowance, ..self }
    }

    pub(crate) fn showing<'a>(self, names: impl Iterator<Item = &'a str>) -> Self {
        Self {
            detail: Some(one_line(&Vec::from_iter(names).join(", ")))
                .filter(|names| !names.is_empty()),
            ..self
        }
    }

    pub(crate) fn about(mut self, sub_question: impl Into<Option<SubQuestionId>>) -> Self {
        self.sub_question = sub_question.into();
        self
    }
}

/// Does a task and stores its outcome. If it `is_hurried`, or has no allowance, it calls nothing
/// outside: a search is left undone, and the rules stand in for a model.
pub(crate) async fn perform<S: Stage>(
    task: Task<S::Job>,
    run: &RunContext<'_>,
    is_hurried: bool,
) -> Result<ContentHash, PortError> {
    let (mut ports, mut denied_by) = (run.ports.clone(), None);
    match if is_hurried {
        Allowance::Denied(Ceiling::Time)
    } else {
        task.allowance
    } {
        Allowance::Unlimited => {}
        // A standby's search would be a second call.
        Allowance::Within(budget) => {
            (ports.language_models, ports.standby) = (ports.language_models.within(budget), None)
        }
        Allowance::Denied(ceiling) => {
            (ports.language_models, denied_by) = (Router::default(), Some(ceiling))
        }
    }
    let mut outcome = Outcome::undone(denied_by);
    if !matches!(task.need, Need::Exactly(_)) || denied_by.is_none() {
        if let Need::Exactly(budget) = task.need {
            outcome.spent = budget;
        }
        let run = RunContext::new(&ports, run.plan, run.today).map_err(PortError::permanent)?;
        let (result, unplanned) = meter::within(task.spare, S::perform(task.job, &run)).await;
        let (output, spending) = result?;
        outcome.spent = outcome.spent + unplanned;
        (outcome.output, outcome.spending) = (Some(output), spending);
    }
    Ok(run.ports.blobs.save(&outcome).await?.hash())
}

/// The result of a task that calls no language model.
pub(crate) fn free<T>(output: T) -> Result<(T, Spending), PortError> {
    Ok((output, Spending::default()))
}
