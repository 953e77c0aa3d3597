//! Judges the drafts so far while a stage waits for outside services.

use std::marker::PhantomData;

use admiralty_core::{PortError, Spending};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::check::Check;
use crate::data::claims::Origin;
use crate::data::knowledge::Knowledge;
use crate::depth::Depth;
use crate::run::budget::Need;
use crate::run::stage::{Stage, Task};
use crate::run::state::RunState;
use crate::run::verifying::{
    CheckClaims, CheckJob, Due, best_drafts, first_checks, with_near_pages,
};

/// The stage `S`, and beside it early checks. A draft that becomes a claim is then judged only against newer sources.
pub(crate) struct WhileJudging<S>(PhantomData<S>);

/// A job or a result.
#[derive(Serialize, Deserialize)]
pub(crate) enum Either<Own, Early> {
    Early(Box<Early>),
    /// Stored as it would be alone, since later releases read searches and pages.
    #[serde(untagged)]
    Own(Own),
}

/// This round's best drafts that have had no early check.
struct Unjudged;

#[async_trait]
impl Due for Unjudged {
    async fn due(state: &RunState<'_>) -> Result<Vec<CheckJob>, PortError> {
        let mut drafts = best_drafts(state).1;
        drafts.retain(|draft| state.knowledge.early_check(draft).is_none());
        with_near_pages(state, first_checks(drafts)).await
    }
}

#[async_trait]
impl<S: Stage> Stage for WhileJudging<S> {
    type Job = Either<S::Job, CheckJob>;
    type Output = Either<S::Output, (Origin, Check)>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let own = S::lay_out(state).await?;
        let early = match own.iter().any(|task| task.need != Need::Nothing) {
            true => CheckClaims::<Unjudged>::lay_out(state).await?,
            false => Vec::new(),
        };
        let early = early
            .into_iter()
            .map(|task| task.map(|job| Either::Early(job.into())));
        Ok(own
            .into_iter()
            .map(|task| task.map(Either::Own))
            .chain(early)
            .collect())
    }

    async fn perform(
        job: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        match job {
            Either::Own(job) => {
                let (output, spending) = S::perform(job, run).await?;
                Ok((Either::Own(output), spending))
            }
            Either::Early(job) => {
                let ((_, origin, check), spending) =
                    CheckClaims::<Unjudged>::perform(*job, run).await?;
                Ok((Either::Early((origin, check).into()), spending))
            }
        }
    }

    fn steer(output: &Self::Output, state: &mut RunState<'_>) {
        if let Either::Own(output) = output {
            S::steer(output, state);
        }
    }

    fn learn(output: Self::Output, knowledge: &mut Knowledge, depth: &Depth) {
        match output {
            Either::Own(output) => S::learn(output, knowledge, depth),
            Either::Early(checked) => knowledge.early_checks.push(*checked),
        }
    }
}
