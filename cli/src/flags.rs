//! The command line.

mod daemon;
mod plan;

use std::io::{self, Write};
use std::path::PathBuf;

use admiralty_core::{Corpora, Language, Length, Options, RunId};
use admiralty_tasks::{ExportFormat, Metric};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

pub(crate) use daemon::*;
use plan::{LimitFlags, ModelFlags, PlanFlags, SourceFlags};

/// Research in which every claim is tied to a quote, checked by a second model and graded by rule.
#[derive(Debug, Parser)]
#[command(name = "deep-research", version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub general: GeneralFlags,
}

#[derive(Debug, Args)]
pub(crate) struct GeneralFlags {
    /// Print one JSON object a line, and nothing else, on standard output
    #[arg(long, global = true, help_heading = "General")]
    pub json: bool,
    /// Make no connection, not even to download a model
    #[arg(long, global = true, help_heading = "General")]
    pub offline: bool,
    /// Let pages be fetched from private, loopback and link-local addresses
    #[arg(long, global = true, help_heading = "General")]
    pub allow_private_hosts: bool,
    /// Read settings from this TOML file
    #[arg(long, global = true, value_name = "FILE", help_heading = "General")]
    pub config: Option<PathBuf>,
    /// Add your own registry entries, from a TOML file
    #[arg(long, global = true, value_name = "FILE", help_heading = "General")]
    pub registry: Option<PathBuf>,
    /// Lower tiers by Media Bias/Fact Check ratings, from a JSON file
    #[arg(long, global = true, value_name = "FILE", help_heading = "General")]
    pub overlay: Option<PathBuf>,
    /// Count the GitHub stars of the users in this YAML file
    #[arg(long, global = true, value_name = "FILE", help_heading = "General")]
    pub experts: Option<PathBuf>,
}

const EXAMPLES: &str = "Examples:
  deep-research demo
  deep-research run \"Why did the Tacoma Narrows Bridge collapse?\" --out tacoma
  deep-research run \"Why did the pier close?\" --corpus notes --out pier
  deep-research verify pier
  deep-research check \"The pier closed in May.\" --corpus notes
  deep-research audit their-report.pdf
  deep-research grade https://www.nature.com/articles/171737a0

Exit status: 0 done, 1 a check failed, 2 an error, 3 the plan awaits approval.";

const RUN_EXAMPLES: &str = "Examples:
  deep-research run \"Why did the pier close?\" --corpus notes --out pier
  deep-research run --plan pier/research-plan.md --out pier
  deep-research run \"Does creatine aid memory?\" --search scholar --since 2020 --model opus --yes";

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Plan a question, and once the plan is approved, write a graded report
    Run(RunFlags),
    /// Research a question on the sample documents that this program carries
    Demo(DemoFlags),
    /// Go on with an interrupted run
    Resume {
        /// The run's id [default: the latest unfinished one]
        id: Option<RunId>,
        /// Exit 1 if a gate fails or a claim has no support
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        cluster: ClusterFlags,
    },
    /// List, show or delete the runs in the store
    #[command(subcommand)]
    Runs(RunsCommand),
    /// Re-check a finished run, offline
    Verify {
        /// The run's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Exit 1 if a gate fails, too
        #[arg(long)]
        strict: bool,
    },
    /// Write a finished run in another format
    Export(ExportFlags),
    /// Recommend skills, plugins and MCP servers for a finished run's question; install nothing
    SuggestTooling {
        /// The run's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Your weights for the categories [default: tooling-hats.json in the store's folder]
        #[arg(long, value_name = "FILE")]
        hats: Option<PathBuf>,
    },
    /// Serve the web page and the HTTP API, and fire the schedules
    Serve(ServeFlags),
    /// Perform the steps of runs that are submitted with --temporal
    Worker(WorkerFlags),
    /// Serve agents over MCP, on standard input and output
    Mcp(ServiceFlags),
    /// Research a topic again and again, each time opening with what has changed
    Schedule(ScheduleFlags),
    /// Grade a claim against your sources
    Check(CheckFlags),
    /// Check anyone's cited report against the pages that it cites
    Audit(AuditFlags),
    /// Run questions with known answers, and measure the reports
    Eval(EvalFlags),
    /// Show the ten best documents for a query, with their tiers
    Search(SearchFlags),
    /// Show the main text and metadata of a file or a page
    Read {
        /// A web address, or a PDF, web page, Office file, mail, book or text file
        #[arg(value_name = "FILE|URL")]
        target: PathBuf,
        /// Where a saved page came from
        #[arg(long)]
        url: Option<String>,
    },
    /// Say whether texts support or contradict claims
    Judge {
        /// JSON Lines of {id, claim, text}
        file: PathBuf,
    },
    /// Try each configured service and model, and say what to fix
    Doctor {
        /// Try this language model too
        #[arg(long)]
        model: Option<String>,
        /// Try these services too
        #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
        search: Vec<String>,
    },
    /// Show the tier of URLs, and why
    Grade {
        /// URLs or hosts; - reads one a line from standard input
        #[arg(required = true, value_name = "URL")]
        urls: Vec<String>,
    },
    /// Manage the local models
    #[command(subcommand)]
    Models(ModelsCommand),
    /// Print a shell's completion script
    Completions { shell: Shell },
}

#[derive(Debug, Default, Args)]
#[command(after_help = RUN_EXAMPLES)]
pub(crate) struct RunFlags {
    /// What to research, or a .json file with the question and its options
    #[arg(required_unless_present_any = ["plan", "questions"], conflicts_with_all = ["plan", "questions"])]
    pub question: Vec<String>,
    /// Run each question in this file, in a folder of its own under --out
    #[arg(long, value_name = "FILE", conflicts_with_all = ["plan", "output"])]
    pub questions: Option<PathBuf>,
    /// Run this plan, which you have read, in place of a question
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// Also write the report to this file
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The folder for the four files
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub out: PathBuf,
    /// Replace a finished run in that folder
    #[arg(long)]
    pub force: bool,
    /// Approve the plan unseen
    #[arg(long, short)]
    pub yes: bool,
    /// Exit 1 if a gate fails or a claim has no support
    #[arg(long)]
    pub strict: bool,
    /// Afterwards, recommend skills, plugins and MCP servers for the question
    #[arg(long)]
    pub suggest_tooling: bool,
    /// Mail the report to SMTP_TO
    #[arg(long)]
    pub notify: bool,
    /// Use this earlier run's sources too, and open with what has changed since
    #[arg(long, value_name = "ID")]
    pub follow_up: Option<RunId>,
    #[command(flatten)]
    pub shape: PlanFlags,
    #[command(flatten)]
    pub cluster: ClusterFlags,
}

impl RunFlags {
    pub(crate) fn apply(&self, options: &mut Options, corpora: &mut Corpora) {
        options.suggest_tooling |= self.suggest_tooling;
        options.follow_up = self.follow_up.or(options.follow_up);
        self.shape.apply(options, corpora);
    }
}

#[derive(Debug, Subcommand)]
pub(crate) enum RunsCommand {
    /// List them, the newest first
    List,
    /// Show one, with its summary if it has finished
    Show { id: RunId },
    /// Delete one, and the snapshots that no other run needs; its four files stay
    Delete { id: RunId },
}

#[derive(Debug, Subcommand)]
pub(crate) enum ModelsCommand {
    /// Download them now, for a machine that will go offline
    Fetch {
        /// Only those for sources in this language [default: all]
        #[arg(long)]
        lang: Option<Language>,
    },
}

#[derive(Debug, Args)]
pub(crate) struct DemoFlags {
    /// The folder for the four files
    #[arg(long, value_name = "DIR", default_value = "sample-report")]
    pub out: PathBuf,
    /// Replace a finished run in that folder
    #[arg(long)]
    pub force: bool,
}

#[derive(Debug, Args)]
pub(crate) struct ExportFlags {
    /// The run's folder
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// html, pdf or docx for the report; bibtex or ris for its sources
    #[arg(long)]
    pub format: ExportFormat,
    /// Where to write it [default: in the run's folder]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct CheckFlags {
    /// The claim
    #[arg(required_unless_present = "claims", conflicts_with = "claims")]
    pub claim: Vec<String>,
    /// JSON Lines of {id, claim}
    #[arg(long, value_name = "FILE")]
    pub claims: Option<PathBuf>,
    /// Exit 1 if a claim needs verification
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub sources: SourceFlags,
}

#[derive(Debug, Args)]
pub(crate) struct AuditFlags {
    /// Markdown, text, HTML, DOCX or PDF
    pub report: PathBuf,
    /// Only show which sentence cites what; read no page
    #[arg(long)]
    pub list: bool,
    /// Also write the audit to this file: as JSON if it ends in .json, else as Markdown
    #[arg(long, short, value_name = "FILE", conflicts_with = "list")]
    pub output: Option<PathBuf>,
    /// Exit 1 if a sentence lacks full support, a link is dead, or nothing is cited
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub sources: SourceFlags,
}

#[derive(Debug, Args)]
pub(crate) struct EvalFlags {
    /// JSON Lines of {question, answer}, or a HotpotQA file
    #[arg(long, value_name = "FILE")]
    pub dataset: PathBuf,
    /// factuality, hallucination, coverage, citation-precision, citation-recall, logic or false-premises [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub metrics: Vec<Metric>,
    /// short, standard or exhaustive [default: standard]
    #[arg(long)]
    pub length: Option<Length>,
    #[command(flatten)]
    pub limits: LimitFlags,
    #[command(flatten)]
    pub models: ModelFlags,
    #[command(flatten)]
    pub sources: SourceFlags,
}

#[derive(Debug, Args)]
pub(crate) struct SearchFlags {
    /// The query
    #[arg(required_unless_present = "queries", conflicts_with = "queries")]
    pub query: Vec<String>,
    /// JSON Lines of {id, query}
    #[arg(long, value_name = "FILE")]
    pub queries: Option<PathBuf>,
    #[command(flatten)]
    pub sources: SourceFlags,
}

pub(crate) fn print_completions(shell: Shell) -> io::Result<()> {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut Cli::command(),
        env!("CARGO_BIN_NAME"),
        &mut script,
    );
    io::stdout().write_all(&script)
}

/// Exits as clap would, but says no more than the cause of a bad or missing value.
pub(crate) fn refuse(error: &clap::Error) -> ! {
    if !matches!(
        error.kind(),
        ErrorKind::ValueValidation | ErrorKind::InvalidValue | ErrorKind::MissingRequiredArgument
    ) {
        error.exit();
    }
    let message = error.to_string();
    let cause: Vec<_> = message
        .lines()
        .take_while(|line| !line.is_empty())
        .map(str::trim)
        .collect();
    let _ = writeln!(io::stderr(), "{}", cause.join(" "));
    std::process::exit(error.exit_code())
}
