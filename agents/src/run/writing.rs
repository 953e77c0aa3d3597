//! The stages in which a language model words the report, and the end of a run.

use admiralty_core::{PortError, Report, Role, Spending};
use async_trait::async_trait;

use crate::context::run::RunContext;
use crate::data::knowledge::Knowledge;
use crate::data::written::Written;
use crate::depth::Depth;
use crate::report::changes::changes;
use crate::report::model_overview::{overview, write_overview};
use crate::report::model_sections::{Assignment, sections, write_section};
use crate::run::stage::{Stage, Task};
use crate::run::state::RunState;

/// Words each section.
pub(crate) struct WriteSections;

#[async_trait]
impl Stage for WriteSections {
    type Job = Assignment;
    type Output = Written;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let run = state.context()?;
        if !run.has_model(Role::Writer) {
            return Ok(Vec::new());
        }
        let task = |section: Assignment| {
            let sub_question = section.sub_question;
            Task::for_role(Role::Writer, run.ports, section).about(sub_question)
        };
        Ok(sections(&run, &state.draft_report().await?)
            .into_iter()
            .map(task)
            .collect())
    }

    async fn perform(
        section: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        write_section(run, &section).await
    }

    fn learn(written: Self::Output, knowledge: &mut Knowledge, _: &Depth) {
        knowledge.account.rejected += written.rejected;
        knowledge.written.push(written);
    }
}

/// Makes tables and draws conclusions, from the claims as finally worded.
pub(crate) struct WriteOverview;

#[async_trait]
impl Stage for WriteOverview {
    type Job = Assignment;
    type Output = Written;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        if state.knowledge.written.is_empty() {
            return Ok(Vec::new());
        }
        let overview = overview(&state.context()?, &state.draft_report().await?);
        Ok(Vec::from_iter(
            overview.map(|job| Task::for_role(Role::Writer, state.ports, job)),
        ))
    }

    async fn perform(
        overview: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        write_overview(run, &overview).await
    }

    fn learn(written: Self::Output, knowledge: &mut Knowledge, depth: &Depth) {
        WriteSections::learn(written, knowledge, depth);
    }
}

/// Ends the run with its report.
pub(crate) async fn finish(state: RunState<'_>) -> Result<Report, PortError> {
    let (mut report, claims) = (state.draft_report().await?.report, &state.knowledge.claims);
    report.metrics.requeries = state.schedule.rounds.requeries.len();
    if let Some(earlier) = &state.knowledge.earlier {
        report.changes = Some(changes(&state.context()?, &report, earlier, claims).await?);
    }
    let cited = Vec::from_iter(claims.standing().map(|claim| &*claim.check.claim));
    state.memory().close(&cited).await?;
    // Otherwise each report of a series would keep all the earlier ones in the store.
    report.plan.earlier = None;
    (report.revisions, report.limitations) =
        (state.schedule.revisions, state.schedule.reviews.limitations);
    Ok(report)
}
