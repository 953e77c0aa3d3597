//! Which searches a run has made beyond its plan's, and which it has yet to make.

use std::collections::VecDeque;

use admiralty_core::SubQuestionId;
use serde::{Deserialize, Serialize};

use crate::data::search::{Visit, VisitKind};

/// A round is one or more waves of visits, each of which searches, reads and drafts.
///
/// Every release reads every earlier one's, so that no search is paid for twice: only add fields.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rounds {
    /// How many have begun.
    #[serde(rename = "rounds")]
    pub begun: usize,
    /// How many searches and drafts there were when this round began.
    pub round_start: (usize, usize),
    /// How many searches there were when this wave began.
    pub wave_start: usize,
    /// The sub-questions of this wave.
    pub visiting: Vec<SubQuestionId>,
    /// This round's waves that are still to come.
    pub waves: VecDeque<Vec<Visit>>,
    /// The visits that failed gates have asked for.
    pub requeries: Vec<Visit>,
    pub is_widened: bool,
    /// The visits that recovery and review have asked for.
    pub revisits: Vec<Visit>,
    /// The failed sub-questions that have had their second chance.
    pub recovered: Vec<SubQuestionId>,
    pub is_replanned: bool,
    /// Whether the next drafts are made from every search so far, as after an upgrade.
    #[serde(default)]
    pub redrafts_all: bool,
}

impl Rounds {
    /// The queries of the visits that were not in the plan.
    pub(crate) fn later_queries(&self) -> impl Iterator<Item = &String> {
        let visits = self.requeries.iter().chain(&self.revisits);
        visits.filter_map(|visit| match &visit.kind {
            VisitKind::Again { query, .. } => Some(query),
            _ => None,
        })
    }
}
