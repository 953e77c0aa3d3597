//! The flags of what keeps running: the server, the schedules and the workers.

use std::net::IpAddr;
use std::path::PathBuf;

use admiralty_core::Secret;
use admiralty_server::Cadence;
use clap::{Args, Subcommand, ValueEnum};

use super::plan::{LimitFlags, ModelFlags, PlanFlags, SourceFlags};

#[derive(Debug, Args)]
pub(crate) struct ServeFlags {
    /// The port; 0 takes a free one
    #[arg(long, default_value_t = 8000)]
    pub port: u16,
    /// The address; any but loopback needs a token
    #[arg(long, default_value = "127.0.0.1")]
    pub host: IpAddr,
    /// What clients must send as a bearer token, or type as the password
    #[arg(long, env = "DEEP_RESEARCH_TOKEN", hide_env_values = true)]
    pub token: Option<Secret>,
    #[command(flatten)]
    pub service: ServiceFlags,
}

#[derive(Debug, Args)]
pub(crate) struct ServiceFlags {
    /// The most tasks that may be queued or running
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub queue: usize,
    /// The most that run at once
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub workers: usize,
    /// Keep local documents' text from remote models and queries, in every task
    #[arg(long)]
    pub confidential: bool,
    #[command(flatten)]
    pub limits: LimitFlags,
    #[command(flatten)]
    pub models: ModelFlags,
    #[command(flatten)]
    pub sources: SourceFlags,
    #[command(flatten)]
    pub cluster: ClusterFlags,
}

#[derive(Debug, Args)]
#[command(subcommand_negates_reqs = true)]
pub(crate) struct ScheduleFlags {
    #[command(subcommand)]
    pub action: Option<Action>,
    /// What to research
    #[arg(required_unless_present = "plan", conflicts_with = "plan")]
    pub topic: Vec<String>,
    /// Schedule this plan, which you have read, in place of a topic
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// When, in local time: minute, hour, day, month and weekday
    #[arg(long, value_name = "EXPR", default_value = "0 8 * * *")]
    pub cron: Cadence,
    /// The folder for the plan, and for a dated folder each time
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub out: PathBuf,
    /// Write the plan there though it holds an edited plan or a finished run
    #[arg(long)]
    pub force: bool,
    /// Mail each report to SMTP_TO
    #[arg(long)]
    pub notify: bool,
    /// Approve the plan unseen
    #[arg(long, short)]
    pub yes: bool,
    #[command(flatten)]
    pub shape: PlanFlags,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Action {
    /// List the schedules, the newest first
    List,
    /// End one; its reports stay
    Remove { id: String },
    /// Fire them as they fall due, until Ctrl-C
    Run,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Many machines")]
pub(crate) struct ClusterFlags {
    /// The Temporal server whose workers do the work, such as localhost:7233
    #[arg(long, value_name = "ADDR")]
    pub temporal: Option<String>,
    /// The folder or s3:// URL that every worker reaches [default: shared, in the store's folder]
    #[arg(long, value_name = "DIR|URL", env = "DEEP_RESEARCH_SHARED_STORE")]
    pub shared_store: Option<String>,
}

#[derive(Debug, Args)]
pub(crate) struct WorkerFlags {
    /// Take only these steps [default: all]
    #[arg(long)]
    pub only: Option<Only>,
    /// The most steps at once that keep a processor busy
    #[arg(long, value_name = "N", default_value_t = 4)]
    pub judging_steps: usize,
    /// The most steps at once that wait on one outside service
    #[arg(long, value_name = "N", default_value_t = 32)]
    pub waiting_steps: usize,
    #[command(flatten)]
    pub cluster: ClusterFlags,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(crate) enum Only {
    /// Judging, reranking and searching a corpus
    Judge,
    /// The workflows, and the steps that wait on the network
    Network,
}
