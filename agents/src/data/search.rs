//! Searches, and what comes of them.
//!
//! They are paid for, so every release reads every earlier one's: only add fields, with defaults.

use std::collections::BTreeMap;

use admiralty_core::retrieval::Method;
use admiralty_core::{Caveat, Cost, Source, SubQuestion, SubQuestionId};
use serde::{Deserialize, Serialize};

use crate::data::source_text::Matches;
use crate::depth::Depth;

/// One query, made for one sub-question.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Search {
    /// Whom it is for.
    pub sub_question: SubQuestionId,
    /// The words to send.
    pub query: String,
    /// The most results wanted.
    pub limit: usize,
    /// Only the retrievers that offer this get it.
    pub method: Method,
    /// Whether its sub-question has been searched before.
    pub is_repeat: bool,
}

impl Search {
    /// A search of everything.
    pub(crate) fn new(part: &SubQuestion, query: String, depth: &Depth) -> Self {
        Self {
            sub_question: part.id,
            query,
            limit: depth.gather.results(part),
            method: Method::Search,
            is_repeat: false,
        }
    }

    pub(crate) fn by(&self, method: Method) -> Self {
        Self {
            method,
            ..self.clone()
        }
    }
}

/// One turn of a sub-question at searching, reading and drafting.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub(crate) sub_question: SubQuestionId,
    #[serde(rename = "visit")]
    pub(crate) kind: VisitKind,
}

impl Visit {
    pub(crate) fn again(sub_question: SubQuestionId, query: String, on_reserve: bool) -> Self {
        let kind = VisitKind::Again { query, on_reserve };
        Self { sub_question, kind }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum VisitKind {
    /// With the plan's queries.
    Planned,
    /// With the plan's queries and what its parents found.
    Informed,
    /// Once more, with what it and its parents found.
    FollowUp,
    /// After a failed gate.
    Again { query: String, on_reserve: bool },
}

/// What one search gave.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SearchResults {
    /// The retriever's name. None if nothing was searched, as for the pages that the user chose.
    pub(crate) service: Option<String>,
    /// Whom it was for. None if for all.
    pub(crate) sub_question: Option<SubQuestionId>,
    /// The sources that may be cited, best first. Their texts are in the blob store.
    pub(crate) sources: Vec<Source>,
    /// What was set aside, or why the search failed.
    pub(crate) caveats: Vec<Caveat>,
    pub(crate) leads: Vec<Lead>,
    pub(crate) has_failed: bool,
    /// Whether its sources are those of the run that is followed up.
    pub(crate) is_inherited: bool,
    pub(crate) cost: Cost,
    #[serde(default)]
    pub(crate) matches: Matches,
    /// The words that were sent.
    #[serde(default)]
    pub(crate) query: String,
}

/// A page that a search pointed to. Nothing in it can be quoted until it is read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lead {
    /// As graded by its address and what the search said of it.
    pub(crate) source: Source,
    /// Its title and snippet.
    pub(crate) gist: String,
    /// How it was found, if there is more to say than the query.
    pub(crate) note: Option<String>,
    /// Whether the user chose it.
    pub(crate) is_chosen: bool,
}

/// What came of fetching some leads.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pages {
    /// Each lead's canonical URL, with the source that it led to, if one that may be cited.
    pub(crate) read: BTreeMap<String, Option<Source>>,
    pub(crate) caveats: Vec<Caveat>,
    pub(crate) cost: Cost,
    /// Whether some site or service answered, if only to refuse.
    pub(crate) was_answered: bool,
}
