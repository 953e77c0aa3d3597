//! The stages that turn a wave's sources into drafts.

use std::collections::BTreeSet;

use admiralty_core::{PortError, Source, Spending, SubQuestionId, Tier};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::draft::{Bearing, Draft};
use crate::data::knowledge::Knowledge;
use crate::data::search_log::matches_in;
use crate::data::source_text::Matches;
use crate::depth::Depth;
use crate::extract::rules::draft_by_rule;
use crate::extract::scope::in_scope;
use crate::extract::select::LEAST_RELEVANCE;
use crate::plan::searches::best_findings;
use crate::run::budget::Need;
use crate::run::stage::{Stage, Task, free};
use crate::run::state::{RunState, Writing};

/// Hands all that has been found to the rules, when no model writes.
pub(crate) struct FallBack;

#[async_trait]
impl Stage for FallBack {
    type Job = ();
    type Output = ();

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<()>>, PortError> {
        let rounds = &mut state.schedule.rounds;
        rounds.visiting = state
            .plan
            .sub_questions
            .iter()
            .map(|part| part.id)
            .collect();
        (rounds.round_start, rounds.redrafts_all) = ((0, 0), true);
        state.schedule.writing = Writing::Abandoned;
        Ok(Vec::new())
    }
}

/// For each sub-question of this wave that has any: its own new sources and this round's of its
/// parents, less those that it has drafted from before.
fn sources_to_draft(state: &RunState<'_>) -> Vec<(SubQuestionId, Vec<Source>)> {
    let (log, rounds) = (&state.knowledge.sources, &state.schedule.rounds);
    let latest = &log.searches()[if rounds.redrafts_all {
        0
    } else {
        rounds.wave_start
    }..];
    let recent = &log.searches()[rounds.round_start.0..];
    let of = |&id: &SubQuestionId| {
        let parents = &state.plan.sub_question(id)?.depends_on;
        let own = latest.iter().filter(|found| found.sub_question == Some(id));
        let shared = recent.iter().filter(|found| {
            found
                .sub_question
                .is_none_or(|other| parents.contains(&other))
        });
        let drafted: BTreeSet<_> = drafts_of(state, id)
            .map(|draft| draft.source.snapshot)
            .collect();
        // The firm that the question names may have been read in an earlier round, and still rules out the others.
        let all = Vec::from_iter(log.sources_of(log.searches().iter()).into_iter().cloned());
        let fitting = in_scope(&state.plan.sub_question(id)?.text, &[], &all);
        let fitting = BTreeSet::from_iter(fitting.into_iter().map(|source| source.snapshot));
        let mut sources = log.sources_of(own.chain(shared));
        sources.retain(|source| {
            !drafted.contains(&source.snapshot) && fitting.contains(&source.snapshot)
        });
        (!sources.is_empty()).then(|| (id, sources.into_iter().cloned().collect()))
    };
    rounds.visiting.iter().filter_map(of).collect()
}

/// What has been drafted for a sub-question, or for an earlier one in the same words.
fn drafts_of<'a>(state: &'a RunState<'_>, id: SubQuestionId) -> impl Iterator<Item = &'a Draft> {
    let words = |id| state.plan.sub_question(id).map(|part| &part.text);
    state
        .knowledge
        .drafts
        .iter()
        .filter(move |draft| words(draft.sub_question) == words(id))
}

/// Drafts claims for each sub-question of this wave.
pub(crate) struct DraftClaims;

#[derive(Serialize, Deserialize)]
pub(crate) struct DraftJob {
    sub_question: SubQuestionId,
    /// The best first.
    sources: Vec<Source>,
    matches: Matches,
    /// What its parents found.
    known: Vec<Draft>,
    best_so_far: Option<f32>,
}

#[async_trait]
impl Stage for DraftClaims {
    type Job = DraftJob;
    type Output = Vec<Draft>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let (depth, mut tasks) = (state.depth(), Vec::new());
        for (id, sources) in sources_to_draft(state) {
            let Some(part) = state.plan.sub_question(id) else {
                continue;
            };
            let of_parent = |&parent| best_findings(&[parent], &state.knowledge.drafts, &depth);
            let known = Vec::from_iter(part.depends_on.iter().flat_map(of_parent).cloned());
            let searches =
                state.knowledge.sources.searches()[state.schedule.rounds.round_start.0..].iter();
            let searches = searches.filter(|found| {
                found
                    .sub_question
                    .is_none_or(|other| other == id || part.depends_on.contains(&other))
            });
            let job = DraftJob {
                sub_question: id,
                matches: matches_in(searches, &sources),
                sources,
                known,
                best_so_far: drafts_of(state, id)
                    .filter(|draft| draft.bearing == Bearing::Related)
                    .map(|draft| draft.merit)
                    .reduce(f32::max),
            };
            let titles = Vec::from_iter(
                job.sources
                    .iter()
                    .map(|source| source.title.as_ref().unwrap_or(&source.url).clone()),
            );
            tasks.push(
                Task::new("reranker", Need::Nothing, job)
                    .about(id)
                    .showing(titles.iter().map(String::as_str)),
            );
        }
        state.schedule.rounds.redrafts_all = false;
        Ok(tasks)
    }

    async fn perform(
        job: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        let id = job.sub_question;
        let part = run
            .plan
            .sub_question(id)
            .ok_or_else(|| PortError::Permanent(format!("the plan has no {id}")))?;
        let drafts = draft_by_rule(
            run,
            part,
            &job.sources,
            &job.matches,
            &job.known,
            job.best_so_far,
        )
        .await?;
        free(drafts)
    }

    fn learn(drafts: Self::Output, knowledge: &mut Knowledge, depth: &Depth) {
        let is_finding =
            |draft: &&Draft| draft.source.tier != Tier::Four && draft.relevance >= LEAST_RELEVANCE;
        for draft in drafts
            .iter()
            .filter(is_finding)
            .take(depth.extract.remembered_drafts)
        {
            knowledge.findings.add(draft.clone());
        }
        knowledge.drafts.extend(drafts);
    }
}
