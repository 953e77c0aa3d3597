use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Ceiling;

/// Something that a run lost, set aside or did less well than it might. The report lists each.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Caveat {
    /// No judge model could be had, so only word-for-word matches count as support.
    JudgeUnavailable {
        /// Why not.
        cause: String,
    },
    /// A model other than the judge could not be had, and word matching stood in for it.
    ModelUnavailable {
        /// What the model is for.
        role: String,
        /// Why not.
        cause: String,
    },
    /// A language model gave no usable reply.
    ModelFailed {
        /// Its name.
        model: String,
        /// What went wrong. It quotes neither the prompt nor the reply.
        cause: String,
    },
    /// A search failed, which is not the same as finding nothing.
    SearchFailed {
        /// The retriever's name.
        service: String,
        /// What went wrong.
        cause: String,
    },
    /// A service refused the key, or its quota is spent, so it was not called again.
    ServiceClosed {
        /// Which service, and what it said.
        cause: String,
    },
    /// A service that the plan names could not be set up.
    ServiceUnavailable {
        /// Its name.
        service: String,
        /// What it lacks.
        cause: String,
    },
    /// Work that one service or model failed at went to another.
    FellBack {
        /// The one that failed.
        from: String,
        /// The one that took over.
        to: String,
    },
    /// A limit was reached, and work was left undone.
    Partial {
        /// Which.
        ceiling: Ceiling,
    },
    /// A paper has been retracted, and was set aside.
    Retracted {
        /// Its URL.
        url: String,
    },
    /// The check for retractions failed.
    RetractionsUnchecked {
        /// Why.
        cause: String,
    },
    /// A page gave no text.
    Unread {
        /// Its URL.
        url: String,
        /// Why not.
        cause: String,
    },
    /// A file, a line or a page was not used.
    Skipped {
        /// Which one.
        name: String,
        /// Why not.
        cause: String,
    },
    /// A document was used without one of its fields, which could not be read.
    FieldIgnored {
        /// Which document.
        name: String,
        /// Which field, and why.
        cause: String,
    },
    /// Local documents are on a host that the registry lacks, and so are Tier 4.
    UnknownHost {
        /// The host.
        host: String,
    },
    /// A document was used, but a part of it could not be read.
    PartlyRead {
        /// Which document.
        name: String,
        /// Which part, and why.
        cause: String,
    },
    /// The model that gives a second opinion on contradictions could not be had.
    NoSecondOpinion {
        /// Why not.
        cause: String,
    },
    /// A source seems to contradict a claim. The judge was not sure and had no second opinion, so it is not counted.
    PossibleConflict {
        /// The claim.
        claim: String,
        /// The source's URL.
        url: String,
        /// Its words.
        quote: String,
    },
    /// Few of a search's results passed the relevance floor, so the best of the others were taken.
    WeakResults {
        /// The query.
        query: String,
    },
    /// Later searches of a service were left out, since it allows few requests without a contact address.
    SearchesLeftOut {
        /// Its name.
        service: String,
    },
    /// No worker has taken up a run on a cluster.
    NoWorker,
}

impl Caveat {
    /// The limit that was reached, if that is what it says.
    pub fn ceiling(&self) -> Option<Ceiling> {
        match self {
            Self::Partial { ceiling } => Some(*ceiling),
            _ => None,
        }
    }

    /// Whether it may repeat words from a local document, such as a line that could not be read.
    pub fn may_quote_a_document(&self) -> bool {
        matches!(
            self,
            Self::Skipped { .. } | Self::FieldIgnored { .. } | Self::PossibleConflict { .. }
        )
    }

    /// Whether a search that the plan called for was not made, so that evidence may be missing.
    pub fn is_lost_search(&self) -> bool {
        matches!(
            self,
            Self::SearchFailed { .. }
                | Self::ServiceClosed { .. }
                | Self::ServiceUnavailable { .. }
        )
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::JudgeUnavailable { cause } => write!(
                f,
                "the judge model is not available, so only word-for-word matches count as support: {cause}"
            ),
            Self::ModelUnavailable { role, cause } => {
                write!(
                    f,
                    "the {role} model is not available, so words were matched instead: {cause}"
                )
            }
            Self::ModelFailed { model, cause } => write!(f, "{model} failed: {cause}"),
            Self::SearchFailed { service, cause } => {
                write!(f, "a search of {service} failed: {cause}")
            }
            Self::ServiceClosed { cause } => write!(f, "{cause}; it was not called again"),
            Self::ServiceUnavailable { service, cause } => {
                write!(f, "{service} was not used: {cause}")
            }
            Self::FellBack { from, to } => write!(f, "fell back from {from} to {to}"),
            Self::Partial { ceiling } => write!(
                f,
                "the report is partial: work was left undone to stay within --max-{ceiling}"
            ),
            Self::Retracted { url } => write!(f, "set aside {url}, which has been retracted"),
            Self::RetractionsUnchecked { cause } => write!(
                f,
                "some papers could not be checked for retraction: {cause}"
            ),
            Self::Unread { url, cause } => write!(f, "could not read {url}: {cause}"),
            Self::Skipped { name, cause } => write!(f, "skipped {name}: {cause}"),
            Self::FieldIgnored { name, cause } => write!(f, "ignored a field of {name}: {cause}"),
            Self::PartlyRead { name, cause } => write!(f, "read only part of {name}: {cause}"),
            Self::NoSecondOpinion { cause } => write!(
                f,
                "the model for second opinions is not available, so unsure contradictions are not counted: {cause}"
            ),
            Self::PossibleConflict { claim, url, quote } => write!(
                f,
                "possible conflict, not counted: “{claim}” against “{quote}” in {url}"
            ),
            Self::WeakResults { query } => write!(
                f,
                "few results for “{query}” scored as relevant, so the best of the others were used"
            ),
            Self::SearchesLeftOut { service } => write!(
                f,
                "some searches of {service} were left out, as it allows 10 requests a minute; set DEEP_RESEARCH_CONTACT to your email address to get 200"
            ),
            Self::NoWorker => write!(
                f,
                "no worker has answered yet; start one with: deep-research worker --temporal ADDRESS"
            ),
            Self::UnknownHost { host } => write!(
                f,
                "{host} is not in the registry, so its documents are Tier 4 and support nothing; \
                 give them a tier with --corpus-tier"
            ),
        }
    }
}
