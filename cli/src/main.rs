//! The `deep-research` command: it reads flags, calls the libraries and picks an exit status.

mod batch;
mod cluster;
mod console;
mod demo;
mod export;
mod flags;
mod gate;
mod jobs;
mod json;
mod measure;
mod models;
mod repeat;
mod run;
mod runner;
mod runs;
mod schedule;
mod serve;
mod show;
mod snapshots;
mod tooling;

use std::error::Error;
use std::io::{self, ErrorKind};
use std::{panic, process, thread};

use admiralty_setup::{Config, Setup};
use clap::Parser;

use console::Console;
use flags::{Cli, Command};

/// Every error is shown as one line, so no caller needs to tell them apart.
type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    CheckFailed = 1,
    Error = 2,
    AwaitsApproval = 3,
}

impl Exit {
    fn failed_if(has_failed: bool) -> Self {
        if has_failed {
            Self::CheckFailed
        } else {
            Self::Done
        }
    }
}

#[tokio::main]
async fn main() {
    let cli = Cli::try_parse().unwrap_or_else(|error| flags::refuse(&error));
    silence_parser_panics();
    let console = Console::new(cli.general.json);
    let exit = dispatch(cli, &console).await.unwrap_or_else(|error| {
        let is_closed_pipe = error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe);
        if is_closed_pipe {
            return Exit::Done;
        }
        console.note(&format!("error: {error}"));
        Exit::Error
    });
    console.clear();
    // To return would be to wait for work that was given up, such as a download.
    process::exit(exit as i32)
}

/// A parser's panic is reported as its file's damage, and needs no backtrace beside that.
fn silence_parser_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if thread::current().name() != Some("reader") {
            report(info);
        }
    }));
}

fn configure(cli: &Cli) -> Result<Config> {
    let general = &cli.general;
    let mut config = Config::load(general.config.as_deref())?;
    config.offline |= general.offline;
    config.web.allow_private_hosts |= general.allow_private_hosts;
    config.registry.entries = general.registry.clone().or(config.registry.entries);
    config.registry.overlay = general.overlay.clone().or(config.registry.overlay);
    config.experts = general.experts.clone().or(config.experts);
    Ok(match cli.command {
        // No one approves its plan, so it must not search or spend by the user's defaults.
        Command::Demo(_) => config.without_run_defaults(),
        _ => config,
    })
}

async fn dispatch(cli: Cli, console: &Console) -> Result<Exit> {
    let config = match cli.command {
        // A shell may ask at every start, so no fault in a config or `.env` file may stop it.
        Command::Completions { .. } => Config::default(),
        _ => configure(&cli)?,
    };
    let (setup, general) = (Setup::new(config, console.progress()), &cli.general);
    match cli.command {
        Command::Run(flags) => run::run(&setup, console, flags, general).await,
        Command::Demo(flags) => demo::demo(&setup, console, flags, general).await,
        Command::Resume {
            id,
            strict,
            cluster,
        } => run::resume(&setup, console, id, &cluster, strict).await,
        Command::Worker(flags) => cluster::work(&setup, console, flags).await,
        Command::Runs(command) => runs::manage(&setup, console, command).await,
        Command::Verify { dir, strict } => jobs::verify(&setup, console, &dir, strict).await,
        Command::Export(flags) => export::export(&setup, console, flags).await,
        Command::SuggestTooling { dir, hats } => {
            tooling::suggest(&setup, console, &dir, hats.as_deref()).await
        }
        Command::Serve(flags) => serve::serve(&setup, console, flags).await,
        Command::Mcp(flags) => serve::mcp(&setup, flags).await,
        Command::Schedule(flags) => schedule::schedule(&setup, console, flags, general).await,
        Command::Check(flags) => jobs::check(&setup, console, flags).await,
        Command::Audit(flags) => measure::audit(&setup, console, flags).await,
        Command::Eval(flags) => measure::eval(&setup, console, flags).await,
        Command::Search(flags) => jobs::search(&setup, console, flags).await,
        Command::Read { target, url } => jobs::read(&setup, console, &target, url.as_deref()).await,
        Command::Judge { file } => jobs::judge(&setup, console, &file).await,
        Command::Doctor { model, search } => jobs::doctor(&setup, console, model, search).await,
        Command::Grade { urls } => jobs::grade(&setup, console, &urls),
        Command::Models(command) => models::manage(&setup, console, command).await,
        Command::Completions { shell } => Ok(flags::print_completions(shell).map(|()| Exit::Done)?),
    }
}
