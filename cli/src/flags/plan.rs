//! The flags that a plan holds.

use std::num::NonZeroU32;
use std::path::{self, PathBuf};

use admiralty_core::{
    Corpora, FirstParty, Language, Length, Options, PartialDate, Profile, Rigor, Tier,
};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "The report")]
pub(crate) struct PlanFlags {
    /// short, standard or exhaustive [default: standard]
    #[arg(long)]
    pub length: Option<Length>,
    /// The language of the report, or without a model of its headings: en, zh, fr, de, es or ja [default: the question's]
    #[arg(long)]
    pub lang: Option<Language>,
    /// standard, or critical: drop unsupported claims, and hunt for disagreement [default: standard]
    #[arg(long)]
    pub rigor: Option<Rigor>,
    /// Keep local documents' text from remote models, queries and logs; implies critical rigor
    #[arg(long)]
    pub confidential: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    models: ModelFlags,
    #[command(flatten)]
    pub sources: SourceFlags,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct LimitFlags {
    /// How often conflicts are sent back for more evidence [default: 2]
    #[arg(long, value_name = "N")]
    max_revisions: Option<usize>,
    /// Publish what has been verified within this time of approval
    #[arg(long, value_name = "SECONDS")]
    max_time: Option<u64>,
    /// The same, before known prices come to more than this
    #[arg(long, value_name = "DOLLARS")]
    max_cost: Option<f64>,
    /// The same, within this many calls to services and language models
    #[arg(long, value_name = "N")]
    max_calls: Option<usize>,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Language models")]
pub(crate) struct ModelFlags {
    /// none, opus, fable, or PROVIDER:NAME with openai, anthropic, deepseek, ollama or claude-code [default: none]
    #[arg(long)]
    model: Option<String>,
    /// The writer's audience, tone and length
    #[arg(long, value_name = "TEXT")]
    instructions: Option<String>,
    /// Has no effect: with a model, researchers always choose what to read
    #[arg(long)]
    rerank_by_model: bool,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Sources")]
pub(crate) struct SourceFlags {
    /// tavily, brave, searxng, wikipedia, claude-code, scholar, github, context7, wikidata, packages or none [default: none with --corpus, else tavily if it has a key, else wikipedia and scholar]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    search: Vec<String>,
    /// A page to read, whatever the searches find; may be repeated
    #[arg(long)]
    url: Vec<String>,
    /// A subject's own site, Tier 2 on its own acts, products and prices; may be repeated
    #[arg(long, value_name = "[NAME=]HOST")]
    first_party: Vec<FirstParty>,
    /// A file or folder of documents; may be repeated
    // Absolute, since a plan may be run, and a run resumed, from another folder.
    #[arg(long, value_name = "PATH", value_parser = PathBufValueParser::new().try_map(path::absolute))]
    pub corpus: Vec<PathBuf>,
    /// Give every document in the corpus this tier, 1 to 4
    #[arg(long, value_name = "TIER")]
    corpus_tier: Option<Tier>,
    /// A folder of newsletter briefs, whose links are followed
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(path::absolute))]
    newsletters: Option<PathBuf>,
    /// Check a corpus's or an audited report's papers for retraction; only DOIs are sent
    #[arg(long)]
    check_retractions: bool,
    /// Set aside sources older than this
    #[arg(long, value_name = "YYYY[-MM-DD]")]
    since: Option<PartialDate>,
    /// academic, technical, current-affairs or mixed [default: by the question]
    #[arg(long)]
    profile: Option<Profile>,
    /// Add hosts to the profile's allow list
    #[arg(long, value_name = "HOST,...", value_delimiter = ',')]
    domains: Vec<String>,
    /// Add hosts to its block list
    #[arg(long, value_name = "HOST,...", value_delimiter = ',')]
    exclude: Vec<String>,
    /// The independent Tier 1/2 origins that confirm a claim [default: 2]
    #[arg(long, value_name = "N")]
    min_corroboration: Option<NonZeroU32>,
}

impl SourceFlags {
    /// The configured options under the flags, and the corpora that they name.
    pub(crate) fn over(&self, configured: &Options) -> (Options, Corpora) {
        let (mut options, mut corpora) = (configured.clone(), Corpora::default());
        self.apply(&mut options, &mut corpora);
        (options, corpora)
    }

    /// Overrides what the flags name, and leaves the rest.
    pub(crate) fn apply(&self, options: &mut Options, corpora: &mut Corpora) {
        options.since = self.since.or(options.since);
        options.profile = self.profile.or(options.profile);
        options.min_corroboration = self.min_corroboration.unwrap_or(options.min_corroboration);
        for (given, list) in [
            (&self.search, &mut options.search),
            (&self.url, &mut options.urls),
            (&self.domains, &mut options.domains),
            (&self.exclude, &mut options.exclude),
        ] {
            if !given.is_empty() {
                list.clone_from(given);
            }
        }
        if !self.first_party.is_empty() {
            options.first_parties.clone_from(&self.first_party);
        }
        options.check_retractions |= self.check_retractions;
        corpora.newsletters = self.newsletters.clone().or(corpora.newsletters.take());
        corpora.tier = self.corpus_tier.or(corpora.tier);
        if !self.corpus.is_empty() {
            corpora.paths.clone_from(&self.corpus);
        }
    }
}

impl LimitFlags {
    pub(crate) fn apply(&self, options: &mut Options) {
        options.max_revisions = self.max_revisions.unwrap_or(options.max_revisions);
        options.max_time = self.max_time.or(options.max_time);
        options.max_cost = self.max_cost.or(options.max_cost);
        options.max_calls = self.max_calls.or(options.max_calls);
    }
}

impl ModelFlags {
    pub(crate) fn apply(&self, options: &mut Options) {
        options.model = self.model.clone().or(options.model.take());
        options.instructions = self.instructions.clone().or(options.instructions.take());
        options.rerank_by_model |= self.rerank_by_model;
    }
}

impl PlanFlags {
    pub(crate) fn apply(&self, options: &mut Options, corpora: &mut Corpora) {
        options.length = self.length.unwrap_or(options.length);
        options.language = self.lang.or(options.language);
        options.rigor = self.rigor.unwrap_or(options.rigor);
        options.confidential |= self.confidential;
        self.limits.apply(options);
        self.models.apply(options);
        self.sources.apply(options, corpora);
    }
}
