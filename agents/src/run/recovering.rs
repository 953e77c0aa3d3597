//! The stages that deal with sub-questions whose searches failed.

use admiralty_core::{PortError, Revision, Role, Spending, SubQuestion};
use async_trait::async_trait;

use crate::context::run::RunContext;
use crate::data::search::Visit;
use crate::review::recovery::replacements;
use crate::run::stage::{Stage, Task};
use crate::run::state::{RunState, Schedule};

/// Whether more than half of the plan has failed, and it has not been replanned yet.
pub(crate) fn most_have_failed(state: &RunState<'_>) -> bool {
    !state.schedule.rounds.is_replanned
        && state.revisits_left() > 0
        && failed(state).len() * 2 > state.plan.sub_questions.len()
}

/// The sub-questions that have no source because a service or its pages could not be reached, which
/// is not the same as finding nothing.
fn failed<'a>(state: &'a RunState<'_>) -> Vec<&'a SubQuestion> {
    let log = &state.knowledge.sources;
    let has_failed = |part: &&SubQuestion| {
        let own = || {
            log.searches()
                .iter()
                .filter(|found| found.sub_question == Some(part.id))
        };
        let is_lost = |lead| log.fetch_of(lead).is_some_and(|pages| !pages.was_answered);
        own().any(|found| found.has_failed || found.leads.iter().any(is_lost))
            && log.sources_of(own()).is_empty()
            && !state.schedule.rounds.recovered.contains(&part.id)
    };
    state.plan.sub_questions.iter().filter(has_failed).collect()
}

/// Replaces the failed sub-questions.
pub(crate) struct Replan;

#[async_trait]
impl Stage for Replan {
    type Job = Vec<SubQuestion>;
    type Output = Vec<SubQuestion>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let failed = failed(state).into_iter().cloned().collect();
        Ok(vec![Task::for_role(Role::Planner, state.ports, failed)])
    }

    async fn perform(
        failed: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        replacements(run, failed).await
    }

    fn steer(parts: &Self::Output, state: &mut RunState<'_>) {
        let failed = Vec::from_iter(failed(state).iter().map(|part| part.id));
        let visits = state.add_sub_questions(parts.clone());
        let Schedule {
            rounds, revisions, ..
        } = &mut state.schedule;
        revisions.push(Revision::Replanned {
            failed: failed.len(),
            added: visits.len(),
        });
        rounds.recovered.extend(failed);
        rounds.is_replanned = true;
        rounds.waves.push_back(visits);
    }
}

/// Adds a wave that searches once more for each failed sub-question, in other words.
pub(crate) struct RetryFailures;

#[async_trait]
impl Stage for RetryFailures {
    type Job = ();
    type Output = ();

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<()>>, PortError> {
        let again =
            |part: &SubQuestion| Some(Visit::again(part.id, state.untried_query(part)?, false));
        let visits = Vec::from_iter(
            failed(state)
                .into_iter()
                .filter_map(again)
                .take(state.revisits_left()),
        );
        if !visits.is_empty() {
            let Schedule {
                rounds, revisions, ..
            } = &mut state.schedule;
            revisions.push(Revision::Patched {
                sub_questions: visits.len(),
            });
            rounds
                .recovered
                .extend(visits.iter().map(|visit| visit.sub_question));
            rounds.revisits.extend(visits.clone());
            rounds.waves.push_back(visits);
        }
        Ok(Vec::new())
    }
}
