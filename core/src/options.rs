use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::spelling::keywords;
use crate::{FirstParty, Language, PartialDate, Profile, RunId, Thresholds};

/// What the person asking chose for one run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// How far to go.
    pub length: Length,
    /// The language of the report's headings. The planner infers it when unset.
    pub language: Option<Language>,
    /// Sources known to be older than this are set aside. The planner infers it when unset.
    pub since: Option<PartialDate>,
    /// Which hosts to favour and to block. The planner infers it when unset.
    pub profile: Option<Profile>,
    /// Hosts to add to the profile's allow list.
    pub domains: Vec<String>,
    /// Hosts never to cite. Wins over `domains`.
    pub exclude: Vec<String>,
    /// The outside services to search, by name.
    pub search: Vec<String>,
    /// The service that takes over a search that another fails at.
    pub standby: Option<String>,
    /// Pages to read, whatever the searches find.
    pub urls: Vec<String>,
    /// The subjects' own sites.
    pub first_parties: Vec<FirstParty>,
    /// The language model for every role that has none of its own, as `--model` spells it.
    pub model: Option<String>,
    /// The writer's audience, tone and length.
    pub instructions: Option<String>,
    /// Whether the researcher's model chooses which documents are read in full.
    pub rerank_by_model: bool,
    /// How strict to be.
    pub rigor: Rigor,
    /// Keeps the text of local documents from remote models, search queries and logs.
    pub confidential: bool,
    /// How many independent Tier 1/2 origins confirm a claim.
    pub min_corroboration: NonZeroU32,
    /// Against how many other origins each claim is judged.
    pub origins_per_claim: usize,
    /// Whether DOIs are sent out to be checked for retraction even when only a corpus is searched.
    pub check_retractions: bool,
    /// Whether tools for the question are recommended once the run has finished.
    pub suggest_tooling: bool,
    /// How often conflicts between findings are sent back for more evidence.
    pub max_revisions: usize,
    /// The seconds after which the run publishes what it has verified.
    pub max_time: Option<u64>,
    /// The same for US dollars, at the prices that are known.
    pub max_cost: Option<f64>,
    /// The same for calls to search services, extraction services and language models.
    pub max_calls: Option<usize>,
    /// The finished run whose sources are used too, and whose findings are compared.
    pub follow_up: Option<RunId>,
    /// Where each quality gate passes.
    pub thresholds: Thresholds,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            length: Length::default(),
            language: None,
            since: None,
            profile: None,
            domains: Vec::new(),
            exclude: Vec::new(),
            search: Vec::new(),
            standby: None,
            urls: Vec::new(),
            first_parties: Vec::new(),
            model: None,
            instructions: None,
            rerank_by_model: false,
            rigor: Rigor::default(),
            confidential: false,
            min_corroboration: NonZeroU32::MIN.saturating_add(1),
            origins_per_claim: 8,
            check_retractions: false,
            suggest_tooling: false,
            max_revisions: 2,
            max_time: None,
            max_cost: None,
            max_calls: None,
            follow_up: None,
            thresholds: Thresholds::default(),
        }
    }
}

impl Options {
    /// Whether the run is held to [`Rigor::Critical`], which `confidential` implies.
    pub fn is_critical(&self) -> bool {
        self.rigor == Rigor::Critical || self.confidential
    }
}

/// How strict a run is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rigor {
    /// Every claim is shown, with its grade.
    #[default]
    Standard,
    /// Claims without support are dropped, only CONFIRMED ones are in the summary, and
    /// disagreement is hunted for.
    Critical,
}

keywords!(Rigor, "a rigor: use standard or critical",
    Standard => "standard",
    Critical => "critical",
);

/// How far a run goes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Length {
    /// 3 to 5 sub-questions.
    Short,
    /// 6 to 10 sub-questions.
    #[default]
    Standard,
    /// 12 to 20 sub-questions.
    Exhaustive,
}

keywords!(Length, "a length: use short, standard or exhaustive",
    Short => "short",
    Standard => "standard",
    Exhaustive => "exhaustive",
);

impl Length {
    /// How many sub-questions a plan of this length has.
    pub fn sub_questions(self) -> RangeInclusive<usize> {
        match self {
            Self::Short => 3..=5,
            Self::Standard => 6..=10,
            Self::Exhaustive => 12..=20,
        }
    }

    /// The fewest cited sources that pass the source-count gate.
    pub fn source_floor(self) -> usize {
        match self {
            Self::Short => 15,
            Self::Standard => 35,
            Self::Exhaustive => 100,
        }
    }

    /// How often one sub-question may be searched again after a failed gate.
    pub fn requeries_per_sub_question(self) -> usize {
        if self == Self::Short { 1 } else { 2 }
    }

    /// How many sub-questions may be added, once, when too few sources are cited.
    pub fn widening(self) -> usize {
        if self == Self::Exhaustive { 4 } else { 0 }
    }

    /// How many more visits to a sub-question recovery and review may ask for in a whole run.
    pub fn review_visits(self) -> usize {
        *self.sub_questions().end()
    }

    /// How many searches after a failed gate a whole run may make.
    pub fn requeries_per_run(self) -> usize {
        6
    }
}

/// The sizes past which input is refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Characters in a question or a claim.
    pub question_chars: usize,
    /// Sub-questions in a plan.
    pub sub_questions: usize,
    /// Bytes in a PDF or a local file, or in one line of JSON Lines.
    pub file_bytes: u64,
    /// Bytes in a fetched page other than a PDF, after decompression.
    pub page_bytes: u64,
    /// Bytes in the body of a request to the server.
    pub request_bytes: usize,
    /// Seconds that a parser may spend on one file or page.
    pub parse_seconds: u64,
    /// How deep the elements of a page, or the brackets of front matter, may nest. A tag may have five
    /// times as many attributes, and a page's style rules may be tried 5,000 times as often.
    pub markup_complexity: usize,
    /// Documents in a corpus.
    pub corpus_documents: u64,
    /// Passages of a corpus that are embedded, to be found by queries in another script.
    pub embedded_passages: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            question_chars: 8_000,
            sub_questions: 50,
            file_bytes: 100_000_000,
            page_bytes: 10_000_000,
            request_bytes: 1_000_000,
            parse_seconds: 60,
            markup_complexity: 1_000,
            corpus_documents: 1_000_000,
            embedded_passages: 10_000,
        }
    }
}
