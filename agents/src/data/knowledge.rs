//! The one owner of what a run has learnt.

use std::collections::{BTreeSet, HashMap};

use admiralty_core::{Budget, Caveat, Ranking, Spending};

use crate::data::check::Check;
use crate::data::claims::{Claims, Earlier, Origin};
use crate::data::draft::Draft;
use crate::data::manuscript::Manuscript;
use crate::data::search_log::SearchLog;

/// Built up from the results of tasks. Taking in a result costs in proportion to that result.
#[derive(Debug, Default)]
pub(crate) struct Knowledge {
    pub sources: SearchLog,
    /// Every draft, chosen or not.
    pub drafts: Vec<Draft>,
    pub findings: Findings,
    pub claims: Claims,
    /// Of drafts that were judged while the run waited for services.
    pub early_checks: Vec<(Origin, Check)>,
    /// The claims of the run that is followed up, once they have been taken over.
    pub earlier: Option<Vec<Earlier>>,
    pub rankings: Vec<Ranking>,
    pub manuscript: Manuscript,
    pub account: Account,
}

impl Knowledge {
    pub(crate) fn early_check(&self, draft: &Draft) -> Option<&Check> {
        let found = self
            .early_checks
            .iter()
            .find(|(origin, _)| origin.draft() == Some(draft));
        found.map(|(_, check)| check)
    }
}

/// What a run has used and lost.
#[derive(Debug, Default)]
pub(crate) struct Account {
    /// What counts against the plan's limits.
    pub spent: Budget,
    /// The calls to language models among that.
    pub spending: Spending,
    /// How much of what language models wrote has failed a check.
    pub rejected: usize,
    pub caveats: BTreeSet<Caveat>,
}

impl Account {
    /// Records calls to services, and to language models.
    pub(crate) fn spend(&mut self, spent: Budget, spending: Spending) {
        self.spent = self.spent + spent + Budget::new(spending.calls(), spending.cost());
        self.spending += spending;
    }
}

/// The drafts that go into memory, in that order.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    all: Vec<Draft>,
    /// Memory knows a finding by its words, which several sources may share.
    by_wording: HashMap<String, Vec<usize>>,
}

impl Findings {
    pub(crate) fn all(&self) -> &[Draft] {
        &self.all
    }

    pub(crate) fn add(&mut self, draft: Draft) {
        self.by_wording
            .entry(draft.text.clone())
            .or_default()
            .push(self.all.len());
        self.all.push(draft);
    }

    /// Each source's finding in these words, the best tier first.
    pub(crate) fn worded(&self, text: &str) -> Vec<&Draft> {
        let places = self.by_wording.get(text).into_iter().flatten();
        let mut drafts = Vec::from_iter(places.map(|&at| &self.all[at]));
        drafts.sort_by_key(|draft| draft.source.tier);
        drafts
    }
}
