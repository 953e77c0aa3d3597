//! The stage in which researchers take turns.

use admiralty_core::{Budget, PortError, Role, Spending};
use async_trait::async_trait;

use crate::context::run::RunContext;
use crate::data::search::{Lead, SearchResults, Visit};
use crate::research::requests::Found;
use crate::research::shelf::Shelf;
use crate::research::team::{Asked, Researcher, team};
use crate::research::turn::{Actions, Turn, take_turn};
use crate::run::budget::Need;
use crate::run::stage::{Stage, Task};
use crate::run::state::{Note, RunState};

/// So many of the writer's calls are kept back from a budget: to write, to review and to revise.
const CALLS_TO_WRITE: usize = 3;

/// Whether passages are still being gathered for a model.
pub(crate) fn is_researching(state: &RunState<'_>) -> bool {
    let team = &state.schedule.team;
    let has_begun = !team.is_empty();
    state.context().is_ok_and(|run| run.keeps_passages())
        && (!has_begun || team.iter().any(|it| !it.is_done))
        && !state.plan.sub_questions.is_empty()
}

/// Gives a turn to each researcher that has not finished, and waits for none.
pub(crate) struct TakeTurns;

#[async_trait]
impl Stage for TakeTurns {
    type Job = Turn;
    type Output = Actions;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Turn>>, PortError> {
        let depth = state.depth().research;
        if state.schedule.team.is_empty() {
            state.schedule.team = team(&state.plan.sub_questions, depth.researchers);
        }
        let team = &state.schedule.team;
        let is_ready = |(_, it): &(usize, &Researcher)| {
            !it.is_done && it.waits_for.iter().all(|&other| team[other].is_done)
        };
        let ready = Vec::from_iter(team.iter().enumerate().filter(is_ready));
        let is_unaided =
            !state.context()?.sees_all(Role::Researcher) || !can_afford(state, ready.len());
        let task = |(place, researcher): (usize, &Researcher)| {
            let turns_left = depth.turns.saturating_sub(researcher.turns_taken + 1);
            let found = results_for(state, researcher, turns_left == 0 || is_unaided);
            let Asked {
                outlines, passages, ..
            } = &researcher.asked;
            let numbers = found
                .iter()
                .flat_map(|it| &it.sources)
                .chain(outlines)
                .copied()
                .chain(passages.iter().map(|id| id.source));
            let turn = Turn {
                place,
                colleagues_notes: researcher
                    .waits_for
                    .iter()
                    .map(|&other| team[other].notes.clone())
                    .collect(),
                shelf: Shelf::of(&state.knowledge.sources.met, numbers),
                found,
                turns_left,
                room_to_keep: (depth.kept / team.len()).saturating_sub(researcher.kept.len()),
                researcher: researcher.clone(),
                is_unaided,
            };
            match is_unaided {
                true => Task::new("reranker", Need::Nothing, turn),
                false => Task::for_role(Role::Researcher, state.ports, turn),
            }
            .about(researcher.parts.first().copied())
        };
        Ok(ready.into_iter().map(task).collect())
    }

    async fn perform(turn: Turn, run: &RunContext<'_>) -> Result<(Actions, Spending), PortError> {
        take_turn(run, &turn).await
    }

    fn steer(actions: &Actions, state: &mut RunState<'_>) {
        let (depth, size) = (state.depth().research, state.schedule.team.len());
        let is_cut_short = state.is_cut_short();
        let (log, Some(researcher)) = (
            &state.knowledge.sources,
            state.schedule.team.get_mut(actions.place),
        ) else {
            return;
        };
        for id in actions
            .keep
            .iter()
            .filter(|id| log.met.get(id.source).is_some())
        {
            researcher
                .kept
                .extend((!researcher.kept.contains(id)).then_some(*id));
        }
        // What is over its share is compressed later, but only so much.
        researcher.kept.truncate(2 * depth.kept / size);
        researcher.notes = actions.notes.clone().unwrap_or_default();
        researcher.turns_taken += 1;
        researcher.is_done =
            actions.asked == Asked::default() || researcher.turns_taken >= depth.turns;
        researcher.asked = actions.asked.clone();
        let (Some(&part), false) = (researcher.parts.first(), researcher.is_done || is_cut_short)
        else {
            return;
        };
        researcher.searched.extend(actions.asked.searches.clone());
        let leads = actions
            .asked
            .leads
            .iter()
            .filter_map(|&number| log.leads.get(number));
        let leads = Vec::from_iter(leads.map(|lead| Lead {
            is_chosen: true,
            ..lead.clone()
        }));
        let visits = actions
            .asked
            .searches
            .iter()
            .map(|query| Visit::again(part, query.clone(), false));
        let has_leads = !leads.is_empty();
        if has_leads {
            state.note(Note::Sources(SearchResults {
                leads,
                ..SearchResults::default()
            }));
        }
        state.visit_next(visits.collect(), has_leads);
    }
}

/// The results of what `researcher` last asked for. The plan's searches are given at first, and to one that must end with nothing.
fn results_for(state: &RunState<'_>, researcher: &Researcher, is_last: bool) -> Vec<Found> {
    let (log, depth, asked) = (
        &state.knowledge.sources,
        state.depth().research,
        &researcher.asked,
    );
    let mut found = Vec::from_iter(asked.searches.iter().map(|query| state.found_by(query)));
    found.extend(
        asked
            .words
            .iter()
            .map(|(source, words)| Found::within(*source, words)),
    );
    let parts = || {
        researcher
            .parts
            .iter()
            .filter_map(|&id| state.plan.sub_question(id))
    };
    for lead in asked
        .leads
        .iter()
        .filter_map(|&number| log.leads.get(number))
    {
        let page = log
            .fetch_of(lead)
            .and_then(|pages| pages.read.get(&lead.source.url_canonical)?.as_ref());
        let words = Vec::from_iter(parts().map(|part| &*part.text)).join(" ");
        found.extend(
            page.and_then(|page| log.met.number_of(page))
                .map(|number| Found::within(number, &words)),
        );
    }
    if researcher.turns_taken == 0 || (is_last && researcher.kept.is_empty()) {
        for part in parts() {
            let own = log
                .searches()
                .iter()
                .filter(|it| it.sub_question.is_none_or(|id| id == part.id));
            found.push(Found::of(&part.text, &Vec::from_iter(own), log, &depth));
        }
    }
    found
}

/// Whether the budget allows so many turns, and leaves enough to write.
fn can_afford(state: &RunState<'_>, turns: usize) -> bool {
    let call = |role| match Need::of_model(role, state.ports) {
        Need::AtLeast(need) => need,
        _ => Budget::NONE,
    };
    let calls = std::iter::repeat_n(call(Role::Researcher), turns)
        .chain([call(Role::Writer); CALLS_TO_WRITE]);
    state.budget_left().is_none_or(|left| {
        left.spend(calls.fold(Budget::NONE, |all, one| all + one))
            .is_ok()
    })
}
