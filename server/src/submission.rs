//! What a client may ask for. It can name no path, address of a service, key or model, and can
//! loosen none of the server's limits.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::str::FromStr;

use admiralty_core::{Options, Plan};
use schemars::JsonSchema;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::ServiceError;

/// A question, with the options in which it differs from the server's defaults.
#[derive(Debug, Clone, Default, Deserialize, ToSchema, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Submission {
    /// The question.
    #[schema(min_length = 1, example = "When did the Velm bridge open?")]
    pub topic: String,
    /// The report's language: en, zh, fr, de, es or ja. By default, the question's.
    pub language: Option<String>,
    /// How often conflicts are sent back for more evidence.
    pub max_revisions: Option<u8>,
    /// Whether the task waits for its plan to be approved.
    #[serde(default)]
    #[schemars(skip)]
    pub review_plan: bool,
    /// short, standard or exhaustive.
    pub length: Option<String>,
    /// Sources older than this, as YYYY or YYYY-MM-DD, are set aside.
    pub since: Option<String>,
    /// academic, technical, current-affairs or mixed.
    pub profile: Option<String>,
    /// standard or critical.
    pub rigor: Option<String>,
    /// Keeps the text of the server's documents from remote models and search services.
    pub confidential: Option<bool>,
    /// Hosts to favour.
    pub domains: Option<Vec<String>>,
    /// Hosts never to cite.
    pub exclude: Option<Vec<String>>,
    /// Pages to read, whatever the searches find.
    pub urls: Option<Vec<String>>,
    /// Subjects' own sites, each as HOST or NAME=HOST.
    pub first_parties: Option<Vec<String>>,
    /// The writer's audience, tone and length.
    pub instructions: Option<String>,
    /// The independent Tier 1/2 origins that confirm a claim.
    #[schema(value_type = Option<u32>, minimum = 1)]
    pub min_corroboration: Option<NonZeroU32>,
    /// Seconds after which what has been verified is published.
    pub max_time: Option<u32>,
    /// The same in US dollars.
    #[schema(minimum = 0)]
    pub max_cost: Option<f64>,
    /// The same in calls to services and models.
    pub max_calls: Option<u32>,
    /// The id of a completed task to follow up.
    pub follow_up: Option<String>,
    /// The server's collections to search, by name, in place of its usual sources.
    #[serde(default)]
    pub collections: Vec<String>,
    /// The same for uploaded files.
    #[serde(default)]
    pub uploads: Vec<String>,
}

fn parsed<T: FromStr<Err: Display>>(field: &str, text: &str) -> Result<T, ServiceError> {
    text.parse()
        .map_err(|error| ServiceError::Invalid(format!("{field}: {error}")))
}

fn optional<T: FromStr<Err: Display>>(
    field: &str,
    text: &Option<String>,
) -> Result<Option<T>, ServiceError> {
    text.as_deref().map(|text| parsed(field, text)).transpose()
}

impl Submission {
    pub(crate) fn over(&self, defaults: &Options) -> Result<Options, ServiceError> {
        let mut options = defaults.clone();
        options.language = optional("language", &self.language)?.or(options.language);
        options.length = optional("length", &self.length)?.unwrap_or(options.length);
        options.since = optional("since", &self.since)?.or(options.since);
        options.profile = optional("profile", &self.profile)?.or(options.profile);
        options.rigor = optional("rigor", &self.rigor)?.unwrap_or(options.rigor);
        options.confidential |= self.confidential.unwrap_or(false);
        options.max_revisions = self.max_revisions.map_or(options.max_revisions, Into::into);
        options.min_corroboration = self.min_corroboration.unwrap_or(options.min_corroboration);
        options.instructions = self.instructions.clone().or(options.instructions);
        for (more, list) in [
            (&self.domains, &mut options.domains),
            (&self.exclude, &mut options.exclude),
            (&self.urls, &mut options.urls),
        ] {
            list.extend(more.iter().flatten().cloned());
        }
        for party in self.first_parties.iter().flatten() {
            options.first_parties.push(parsed("first_parties", party)?);
        }
        options.max_time = lower(self.max_time.map(Into::into), options.max_time);
        options.max_calls = lower(
            self.max_calls.map(|calls| calls as usize),
            options.max_calls,
        );
        options.max_cost = lower(self.max_cost, options.max_cost);
        Ok(options)
    }
}

fn lower<T: PartialOrd>(one: Option<T>, other: Option<T>) -> Option<T> {
    one.into_iter()
        .chain(other)
        .reduce(|a, b| if a < b { a } else { b })
}

/// Refuses an edit to what only the server may choose.
pub(crate) fn check_edit(proposed: &Plan, edited: &Plan) -> Result<(), ServiceError> {
    let (was, now) = (&proposed.options, &edited.options);
    let faults = [
        (
            "Corpus, Corpus tier or Newsletters",
            edited.corpora != proposed.corpora,
        ),
        ("Model", now.model != was.model),
        (
            "Search, but to take a service out",
            !now.search.iter().all(|name| was.search.contains(name)),
        ),
        (
            "Standby",
            now.standby.is_some() && now.standby != was.standby,
        ),
        ("Follow up", now.follow_up != was.follow_up),
        (
            "Check retractions",
            now.check_retractions && !was.check_retractions,
        ),
        (
            "Suggest tooling",
            now.suggest_tooling != was.suggest_tooling,
        ),
        ("Confidential", was.confidential && !now.confidential),
        (
            "Origins per claim, but to lower it",
            now.origins_per_claim > was.origins_per_claim,
        ),
        (
            "Max time, but to lower it",
            lower(now.max_time, was.max_time) != now.max_time,
        ),
        (
            "Max cost, but to lower it",
            lower(now.max_cost, was.max_cost) != now.max_cost,
        ),
        (
            "Max calls, but to lower it",
            lower(now.max_calls, was.max_calls) != now.max_calls,
        ),
    ];
    match faults.into_iter().find(|(_, is_changed)| *is_changed) {
        Some((field, _)) => Err(ServiceError::Invalid(format!(
            "a client cannot change {field}"
        ))),
        None => Ok(()),
    }
}
