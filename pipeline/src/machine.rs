//! A run as a state machine with no I/O.
//!
//! Every result has a slot that is fixed before its step starts, and a step reads its inputs in
//! slot order. So the order in which results arrive changes nothing.

use admiralty_agents::{Checked, Draft, Found, Search};
use admiralty_core::{Plan, Report, Stored, SubQuestionId};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::step::{Done, Output, Slot, Step, Usage, Work};

/// How far a run has come. It holds ids and hashes; texts are in the blob store.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    plan: Stored<Plan>,
    date: NaiveDate,
    rounds: Vec<Round>,
    usage: Vec<Stored<Usage>>,
    report: Option<Stored<Report>>,
}

/// One pass from searching to grading. Failed gates start another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    /// The plan from here on, if this round adds sub-questions to it.
    pub widened: Option<Stored<Plan>>,
    pub parts: Vec<Part>,
    /// This round's claims and every earlier round's, once they are selected.
    pub claims: Option<Vec<ClaimSlot>>,
}

/// The work on one sub-question in one round.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub id: SubQuestionId,
    pub after: Vec<SubQuestionId>,
    pub searches: Vec<SearchSlot>,
    pub drafts: Option<Stored<Vec<Draft>>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SearchSlot {
    pub search: Stored<Search>,
    pub service: String,
    pub found: Option<Stored<Found>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ClaimSlot {
    pub draft: Stored<Draft>,
    pub checked: Option<Stored<Checked>>,
}

impl Run {
    /// A run of an approved plan, dated `date`, that has done nothing yet.
    pub fn new(plan: Stored<Plan>, date: NaiveDate) -> Self {
        Self {
            plan,
            date,
            rounds: Vec::new(),
            usage: Vec::new(),
            report: None,
        }
    }

    /// The report, once no step is left.
    pub fn report(&self) -> Option<Stored<Report>> {
        self.report
    }

    /// The steps that can be performed now, in any order or all at once. A step stays ready
    /// until its result is applied.
    pub fn ready(&self) -> Vec<Step> {
        let round = self.rounds.len().saturating_sub(1);
        let plan = self
            .rounds
            .iter()
            .find_map(|round| round.widened)
            .unwrap_or(self.plan);
        self.open_slots()
            .into_iter()
            .filter_map(|slot| Some(Step::new(plan, self.date, round, slot, self.work(slot)?)))
            .collect()
    }

    /// Takes in a step's result. One that is not awaited, such as a second copy, is ignored.
    pub fn apply(&mut self, done: Done) {
        if done.round != self.rounds.len().saturating_sub(1)
            || !self.open_slots().contains(&done.slot)
        {
            return;
        }
        if !self.usage.contains(&done.usage) {
            self.usage.push(done.usage);
        }
        let kept: Vec<_> = self
            .earlier_claims()
            .iter()
            .map(|claim| claim.draft)
            .collect();
        match (done.slot, done.output, self.rounds.last_mut()) {
            (_, Output::NextRound(round), _) => self.rounds.push(round),
            (_, Output::Finished(report), _) => self.report = Some(report),
            (_, Output::SourcesDown(_), _) => self.rounds.clear(),
            (Slot::Search { part, search }, Output::Found(found), Some(round)) => {
                round.parts[part].searches[search].found = Some(found)
            }
            (Slot::Draft { part }, Output::Drafted(drafts), Some(round)) => {
                round.parts[part].drafts = Some(drafts)
            }
            (Slot::Select, Output::Selected(new), Some(round)) => {
                round.claims = Some(
                    kept.into_iter()
                        .chain(new)
                        .map(|draft| ClaimSlot {
                            draft,
                            checked: None,
                        })
                        .collect(),
                );
            }
            (
                Slot::Check { claim },
                Output::Checked(checked),
                Some(Round {
                    claims: Some(claims),
                    ..
                }),
            ) => claims[claim].checked = Some(checked),
            _ => {}
        }
    }

    fn open_slots(&self) -> Vec<Slot> {
        let slots: Vec<_> = match self.rounds.last() {
            _ if self.report.is_some() => return Vec::new(),
            None => return vec![Slot::Begin],
            Some(Round {
                claims: Some(claims),
                ..
            }) => {
                let open = claims
                    .iter()
                    .enumerate()
                    .filter(|(_, slot)| slot.checked.is_none());
                open.map(|(claim, _)| Slot::Check { claim }).collect()
            }
            Some(round) => (0..round.parts.len())
                .flat_map(|part| round.open_slots(part))
                .collect(),
        };
        let is_selected = self
            .rounds
            .last()
            .is_some_and(|round| round.claims.is_some());
        match slots[..] {
            [] if is_selected => vec![Slot::Assess],
            [] => vec![Slot::Select],
            _ => slots,
        }
    }

    fn work(&self, slot: Slot) -> Option<Work> {
        let (round, earlier) = match self.rounds.split_last() {
            Some(rounds) => rounds,
            None => return Some(Work::Begin),
        };
        let parts = || self.rounds.iter().flat_map(|round| &round.parts);
        let found = || parts().flat_map(Part::found).collect();
        let drafts = || parts().filter_map(|part| part.drafts).collect();
        Some(match slot {
            Slot::Begin => Work::Begin,
            Slot::Search { part, search } => {
                let SearchSlot {
                    search, service, ..
                } = round.parts.get(part)?.searches.get(search)?.clone();
                Work::Search { search, service }
            }
            Slot::Draft { part } => {
                let part = round.parts.get(part)?;
                let parents = round
                    .parts
                    .iter()
                    .filter(|other| part.after.contains(&other.id));
                let before = earlier
                    .iter()
                    .flat_map(|round| &round.parts)
                    .filter(|other| other.id == part.id);
                Work::Draft {
                    sub_question: part.id,
                    found: [part]
                        .into_iter()
                        .chain(parents)
                        .flat_map(Part::found)
                        .collect(),
                    earlier: before.filter_map(|part| part.drafts).collect(),
                }
            }
            Slot::Select => Work::Select {
                found: found(),
                drafts: round.parts.iter().filter_map(|part| part.drafts).collect(),
                kept: self
                    .earlier_claims()
                    .iter()
                    .map(|claim| claim.draft)
                    .collect(),
            },
            Slot::Check { claim } => Work::Check {
                draft: round.claims.as_ref()?.get(claim)?.draft,
                found: found(),
                earlier: self
                    .earlier_claims()
                    .get(claim)
                    .and_then(|claim| claim.checked),
            },
            Slot::Assess => {
                let requeried = self
                    .rounds
                    .iter()
                    .skip(1)
                    .filter(|round| round.widened.is_none());
                let requeried = requeried.flat_map(|round| &round.parts);
                Work::Assess {
                    found: found(),
                    drafts: drafts(),
                    claims: round
                        .claims
                        .iter()
                        .flatten()
                        .filter_map(|claim| Some((claim.draft, claim.checked?)))
                        .collect(),
                    requeries: requeried
                        .filter_map(|part| Some(part.searches.first()?.search))
                        .collect(),
                    usage: self.usage.clone(),
                    is_widened: round.widened.is_some(),
                }
            }
        })
    }

    fn earlier_claims(&self) -> &[ClaimSlot] {
        self.rounds
            .iter()
            .rev()
            .nth(1)
            .and_then(|round| round.claims.as_deref())
            .unwrap_or_default()
    }
}

impl Round {
    fn open_slots(&self, part: usize) -> Vec<Slot> {
        let own = &self.parts[part];
        let is_waiting = self
            .parts
            .iter()
            .any(|other| own.after.contains(&other.id) && other.drafts.is_none());
        if own.drafts.is_some() || is_waiting {
            return Vec::new();
        }
        let unanswered = own
            .searches
            .iter()
            .enumerate()
            .filter(|(_, slot)| slot.found.is_none());
        let searches: Vec<_> = unanswered
            .map(|(search, _)| Slot::Search { part, search })
            .collect();
        if searches.is_empty() {
            vec![Slot::Draft { part }]
        } else {
            searches
        }
    }
}

impl Part {
    fn found(&self) -> impl Iterator<Item = Stored<Found>> {
        self.searches.iter().filter_map(|slot| slot.found)
    }
}
