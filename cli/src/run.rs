//! `run` and `resume`.

use std::path::Path;

use admiralty_artifacts::OutputFolder;
use admiralty_core::{RunId, RunStore};
use admiralty_setup::{Request, Setup};

use crate::console::Console;
use crate::flags::{ClusterFlags, GeneralFlags, RunFlags};
use crate::runner::Runner;
use crate::{Exit, Result, batch, gate, repeat};

pub(crate) async fn run(
    setup: &Setup,
    console: &Console,
    flags: RunFlags,
    general: &GeneralFlags,
) -> Result<Exit> {
    if let Some(file) = &flags.questions {
        return batch::run(setup, console, &flags, file).await;
    }
    let folder = OutputFolder::new(&flags.out).force(flags.force);
    folder.check()?;
    let runner = Runner::new(setup, console, &flags.cluster, flags.strict).await?;
    let (engine, approved) = if let Some(file) = &flags.plan {
        setup.approve(&runner.store, file, |plan| {
            flags.apply(&mut plan.options, &mut plan.corpora)
        })?
    } else {
        let request = request(setup, &flags)?;
        let hint = setup.config().unused_key_hint(&request.options);
        let file = setup
            .propose(&runner.store, request, &folder, flags.force)
            .await?;
        hint.inspect(|hint| console.note(&format!("note: {hint}")));
        if !gate::passes(console, &file, flags.yes, &setup.config().limits, || {
            repeat::how_to_run(&file, &flags, general)
        })? {
            return Ok(Exit::AwaitsApproval);
        }
        setup.approve(&runner.store, &file, |_| ())?
    };
    runner.start(&engine, approved, &folder, &flags).await
}

pub(crate) async fn resume(
    setup: &Setup,
    console: &Console,
    id: Option<RunId>,
    cluster: &ClusterFlags,
    strict: bool,
) -> Result<Exit> {
    let runner = Runner::new(setup, console, cluster, strict).await?;
    let id = id
        .or(runner.store.latest_unfinished().await?)
        .ok_or("there is no interrupted run to resume")?;
    let (engine, record) = setup.resume(&runner.store, id).await?;
    let report = runner
        .finish(&engine, id, &OutputFolder::new(record.out))
        .await?;
    Ok(Exit::failed_if(strict && report.falls_short()))
}

/// The question or its file, under the flags.
fn request(setup: &Setup, flags: &RunFlags) -> Result<Request> {
    let is_task_file = |word: &str| {
        let path = Path::new(word);
        path.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("json"))
            && (path.exists() || !word.contains(' '))
    };
    let mut request = match &flags.question[..] {
        [word] if is_task_file(word) => setup.config().read_request(Path::new(word))?,
        words => setup.config().request(words.join(" ")),
    };
    flags.apply(&mut request.options, &mut request.corpora);
    Ok(request)
}
