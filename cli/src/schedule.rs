//! `schedule`.

use std::future;
use std::path::Path;

use admiralty_artifacts::OutputFolder;
use admiralty_server::{Firing, Schedule, Schedules, ServiceError};
use admiralty_setup::Setup;
use serde::Serialize;

use crate::console::Console;
use crate::flags::{Action, GeneralFlags, ScheduleFlags};
use crate::repeat::quoted;
use crate::{Exit, Result, gate};

#[derive(Serialize)]
struct Removed<'a> {
    removed: &'a str,
}

pub(crate) async fn schedule(
    setup: &Setup,
    console: &Console,
    flags: ScheduleFlags,
    general: &GeneralFlags,
) -> Result<Exit> {
    let schedules = Schedules::open(setup.clone())?;
    match &flags.action {
        None => return add(setup, console, &schedules, &flags, general).await,
        Some(Action::List) => {
            let all = schedules.list().await?;
            if all.is_empty() {
                console.note("There are no schedules.");
            }
            for schedule in all {
                console.result(&schedule, || describe(&schedule))?;
            }
        }
        Some(Action::Remove { id }) => {
            schedules.remove(id).await?;
            console.conclude(&Removed { removed: id }, || {
                vec![format!("Removed schedule {id}. Its reports stay.")]
            })?;
        }
        Some(Action::Run) => {
            console.note("Firing schedules as they fall due. Ctrl-C stops it, and an unfinished run goes on at the next start.");
            tokio::select! {
                () = fire(setup, console) => {}
                _ = tokio::signal::ctrl_c() => {}
            }
        }
    }
    Ok(Exit::Done)
}

/// Never returns.
pub(crate) async fn fire(setup: &Setup, console: &Console) {
    let warn =
        |error: ServiceError| console.note(&format!("warning: schedules cannot fire: {error}"));
    match Schedules::open(setup.clone()) {
        Ok(schedules) => match schedules
            .fire(|fired| fired.map_or_else(warn, |firing| announce(console, &firing)))
            .await {},
        Err(error) => warn(error),
    }
    future::pending().await
}

fn announce(console: &Console, firing: &Firing) {
    let outcome = match (&firing.out, &firing.error) {
        (Some(out), Some(error)) => {
            format!("published {}, but did not mail it: {error}", out.display())
        }
        (Some(out), None) if firing.sent_to.is_empty() => format!("published {}", out.display()),
        (Some(out), None) => format!(
            "published {}, and mailed it to {}",
            out.display(),
            firing.sent_to.join(", ")
        ),
        (None, error) => format!("failed: {}", error.as_deref().unwrap_or_default()),
    };
    // The schedules go on though no one reads this.
    console
        .result(firing, || {
            vec![format!("Schedule {} {outcome}", firing.schedule)]
        })
        .ok();
}

async fn add(
    setup: &Setup,
    console: &Console,
    schedules: &Schedules,
    flags: &ScheduleFlags,
    general: &GeneralFlags,
) -> Result<Exit> {
    // Reports go in folders of their own, so a finished run is in the way of a new plan only.
    let folder = OutputFolder::new(&flags.out).force(flags.force || flags.plan.is_some());
    folder.check()?;
    let store = setup.store()?;
    let (_, approved) = if let Some(file) = &flags.plan {
        setup.approve(&store, file, |plan| {
            flags.shape.apply(&mut plan.options, &mut plan.corpora)
        })?
    } else {
        let mut request = setup.config().request(flags.topic.join(" "));
        flags
            .shape
            .apply(&mut request.options, &mut request.corpora);
        let file = setup.propose(&store, request, &folder, flags.force).await?;
        if !gate::passes(console, &file, flags.yes, &setup.config().limits, || {
            how_to_schedule(&file, flags, general)
        })? {
            return Ok(Exit::AwaitsApproval);
        }
        setup.approve(&store, &file, |_| ())?
    };
    let schedule = schedules
        .add(&approved, flags.cron.clone(), folder.dir(), flags.notify)
        .await?;
    console.conclude(&schedule, || describe(&schedule))?;
    console
        .note("It fires while `deep-research serve` or `deep-research schedule run` is running.");
    Ok(Exit::Done)
}

/// With every flag that the plan does not hold.
fn how_to_schedule(plan: &Path, flags: &ScheduleFlags, general: &GeneralFlags) -> Vec<String> {
    let (cron, notify) = (
        quoted(flags.cron.to_string().as_ref()),
        if flags.notify { " --notify" } else { "" },
    );
    vec![
        format!(
            "Nothing is scheduled. Read or edit {}, then schedule it:",
            plan.display()
        ),
        format!(
            "  deep-research schedule --cron {cron} --plan {} --out {}{}{notify}",
            quoted(plan),
            quoted(&flags.out),
            general.repeated()
        ),
    ]
}

fn describe(schedule: &Schedule) -> Vec<String> {
    let next = schedule.next.map_or("never".to_owned(), |next| {
        next.format("%Y-%m-%d %H:%M").to_string()
    });
    let mailed = if schedule.notify { ", and by mail" } else { "" };
    let mut lines = vec![
        format!("{}  {}", schedule.id, schedule.topic),
        format!(
            "  {}, next {next}, into {}{mailed}",
            schedule.cron,
            schedule.out.display()
        ),
    ];
    lines.extend(
        schedule
            .error
            .iter()
            .map(|error| format!("  last time: {error}")),
    );
    lines
}
