//! Who researches which sub-questions, and what each has done so far.

use admiralty_core::{Kind, SubQuestion, SubQuestionId};
use serde::{Deserialize, Serialize};

use crate::data::passage_id::PassageId;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Researcher {
    pub parts: Vec<SubQuestionId>,
    /// The others whose findings it needs first, by their places in the team.
    pub waits_for: Vec<usize>,
    pub turns_taken: usize,
    pub is_done: bool,
    /// What it has learnt, in its own words. Nothing in them reaches a report.
    pub notes: String,
    pub kept: Vec<PassageId>,
    /// The queries that it has sent.
    pub searched: Vec<String>,
    /// What it asked for in its last turn.
    pub asked: Asked,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Asked {
    pub searches: Vec<String>,
    /// Sources and leads are given by their numbers.
    pub outlines: Vec<usize>,
    pub leads: Vec<usize>,
    pub passages: Vec<PassageId>,
    pub words: Vec<(usize, String)>,
}

/// At most `most` researchers. Neighbours in a plan tend to share sources, so they share a researcher.
pub(crate) fn team(parts: &[SubQuestion], most: usize) -> Vec<Researcher> {
    let (mut ordered, mut rest) = (Vec::<&SubQuestion>::new(), Vec::from_iter(parts));
    while !rest.is_empty() {
        let is_ready = |part: &&SubQuestion| {
            rest.iter()
                .all(|other| !part.depends_on.contains(&other.id))
        };
        ordered.push(rest.remove(rest.iter().position(is_ready).unwrap_or(0)));
    }
    let size = most.min(ordered.len());
    let mut team: Vec<Researcher> = Vec::new();
    for at in 0..size {
        let own = &ordered
            [(at * ordered.len()).div_ceil(size)..((at + 1) * ordered.len()).div_ceil(size)];
        let parents = Vec::from_iter(
            own.iter()
                .filter(|part| part.kind == Kind::Factual)
                .flat_map(|part| &part.depends_on),
        );
        let waits_for =
            (0..at).filter(|&other| team[other].parts.iter().any(|id| parents.contains(&id)));
        team.push(Researcher {
            parts: own.iter().map(|part| part.id).collect(),
            waits_for: waits_for.collect(),
            ..Researcher::default()
        });
    }
    team
}

/// What they have kept, each passage once. They take turns, so that a cut at the end costs each alike.
pub(crate) fn kept_by(team: &[Researcher]) -> Vec<PassageId> {
    let mut kept = Vec::new();
    for turn in 0..team.iter().map(|it| it.kept.len()).max().unwrap_or(0) {
        for id in team.iter().filter_map(|it| it.kept.get(turn)) {
            kept.extend((!kept.contains(id)).then_some(*id));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_researcher_waits_for_the_one_whose_answer_it_needs() {
        let mut parts = [1, 2, 3]
            .map(|number| SubQuestion::new(SubQuestionId::new(number), Kind::Factual, "?"));
        parts[0].depends_on.push(SubQuestionId::new(3));
        let shares = team(&parts, 2).into_iter().map(|it| {
            (
                Vec::from_iter(it.parts.iter().map(|id| id.number())),
                it.waits_for,
            )
        });
        assert_eq!(
            Vec::from_iter(shares),
            [(vec![2, 3], vec![]), (vec![1], vec![0])]
        );
    }
}
