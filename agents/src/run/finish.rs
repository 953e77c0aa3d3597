//! The end of a run.

use admiralty_core::{PortError, Report};

use crate::report::changes::changes;
use crate::run::state::RunState;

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
