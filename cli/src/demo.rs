//! `demo`.

use std::fs;
use std::path;

use admiralty_core::Length;
use admiralty_setup::Setup;
use include_dir::{Dir, include_dir};

use crate::console::Console;
use crate::flags::{DemoFlags, GeneralFlags, RunFlags};
use crate::{Exit, Result, run};

static SAMPLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample");
const QUESTION: &str =
    "How much electricity does the Varnhaven tidal lagoon generate, and what did it cost to build?";

pub(crate) async fn demo(
    setup: &Setup,
    console: &Console,
    flags: DemoFlags,
    general: &GeneralFlags,
) -> Result<Exit> {
    // Beside the store, so that the run can be resumed and its plan run again.
    let corpus = path::absolute(setup.config().home.join("sample"))?;
    fs::create_dir_all(&corpus)
        .and_then(|()| SAMPLE.extract(&corpus))
        .map_err(|error| format!("cannot write the sample in {}: {error}", corpus.display()))?;
    console.note(&format!(
        "The sample is fiction. Its documents are in {}.",
        corpus.display()
    ));

    let mut run = RunFlags {
        question: vec![QUESTION.to_owned()],
        out: flags.out,
        force: flags.force,
        yes: true,
        ..RunFlags::default()
    };
    run.shape.length = Some(Length::Short);
    run.shape.sources.corpus = vec![corpus];
    run::run(setup, console, run, general).await
}
