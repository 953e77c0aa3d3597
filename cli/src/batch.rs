//! `run --questions`.

use std::path::Path;

use admiralty_artifacts::{Artifact, OutputFolder};
use admiralty_setup::Setup;
use admiralty_tasks::read_questions;
use futures::{StreamExt, stream};
use serde::Serialize;

use crate::console::Console;
use crate::flags::RunFlags;
use crate::json::Unapproved;
use crate::runner::Runner;
use crate::{Exit, Result};

/// The runs under way at once in this process, and on a cluster.
const AT_ONCE: [usize; 2] = [2, 200];

#[derive(Serialize)]
struct Failed<'a> {
    out: &'a Path,
    error: String,
}

/// One question's failure stops no other. A folder that holds a report is passed over, and a plan
/// that waits there is run as it stands, so that the same command approves, and goes on.
pub(crate) async fn run(
    setup: &Setup,
    console: &Console,
    flags: &RunFlags,
    file: &Path,
) -> Result<Exit> {
    let questions = read_questions(file, &setup.config().limits)?;
    let runner = &Runner::new(setup, console, &flags.cluster, flags.strict).await?;
    let one = async |(name, question): &(String, String)| -> Result<Exit> {
        let folder = OutputFolder::new(flags.out.join(name)).force(flags.force);
        let mut request = setup.config().request(question);
        flags.apply(&mut request.options, &mut request.corpora);
        let plan = folder.path(Artifact::Plan);
        let is_planned = !flags.force && setup.holds_plan_for(&plan, question)?;
        if is_planned && folder.path(Artifact::Report).exists() {
            console.note(&format!("{} is already finished.", folder.dir().display()));
            return Ok(Exit::Done);
        }
        let plan = if is_planned {
            plan
        } else {
            setup
                .propose(&runner.store, request, &folder, flags.force)
                .await?
        };
        if !flags.yes {
            console.conclude(&Unapproved::AwaitingApproval { plan: &plan }, || {
                vec![plan.display().to_string()]
            })?;
            return Ok(Exit::AwaitsApproval);
        }
        let (engine, approved) = setup.approve(&runner.store, &plan, |_| ())?;
        runner.start(&engine, approved, &folder, flags).await
    };
    let mut results = stream::iter(&questions)
        .map(|line| async { (&line.0, one(line).await) })
        .buffer_unordered(AT_ONCE[usize::from(runner.is_remote())]);
    let mut exits = Vec::new();
    while let Some((name, result)) = tokio::select! {
        biased;
        _ = tokio::signal::ctrl_c() => return Err("interrupted; `deep-research runs list` shows the runs to resume".into()),
        next = results.next() => next,
    } {
        exits.push(result.or_else(|error| {
            let failed = Failed {
                out: &flags.out.join(name),
                error: error.to_string(),
            };
            console
                .conclude(&failed, || vec![format!("{name}: error: {error}")])
                .map(|()| Exit::Error)
        })?);
    }
    if exits.contains(&Exit::AwaitsApproval) {
        console.note("Nothing has been searched. Read or edit those plans, then repeat the command with --yes.");
    }
    Ok([Exit::Error, Exit::AwaitsApproval, Exit::CheckFailed]
        .into_iter()
        .find(|exit| exits.contains(exit))
        .unwrap_or(Exit::Done))
}
