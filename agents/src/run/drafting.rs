//! The stages that turn a wave's sources into drafts.

use std::collections::BTreeSet;

use admiralty_core::{PortError, Role, Source, Spending, SubQuestionId, Tier};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::draft::{Bearing, Draft, Drafted};
use crate::data::knowledge::Knowledge;
use crate::data::search_log::matches_in;
use crate::data::source_text::Matches;
use crate::depth::Depth;
use crate::extract::model::draft_by_model;
use crate::extract::rules::draft_by_rule;
use crate::extract::select::LEAST_RELEVANCE;
use crate::gather::model_ranking::rank_by_model;
use crate::plan::searches::best_findings;
use crate::run::budget::Need;
use crate::run::stage::{Stage, Task, free};
use crate::run::state::RunState;

/// Has a model choose among this wave's sources, if the plan asks for that.
pub(crate) struct RankSources;

#[async_trait]
impl Stage for RankSources {
    type Job = (SubQuestionId, Vec<Source>);
    type Output = (SubQuestionId, Vec<Source>);

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        if !state.plan.options.rerank_by_model || !state.context()?.has_model(Role::Researcher) {
            return Ok(Vec::new());
        }
        let task =
            |(id, sources)| Task::for_role(Role::Researcher, state.ports, (id, sources)).about(id);
        Ok(sources_to_draft(state).into_iter().map(task).collect())
    }

    async fn perform(
        (id, sources): Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        let (sources, spending) = rank_by_model(run, id, sources).await?;
        Ok(((id, sources), spending))
    }

    fn steer(ranked: &Self::Output, state: &mut RunState<'_>) {
        state.ranked.push(ranked.clone());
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
        let mut sources = log.sources_of(own.chain(shared));
        sources.retain(|source| !drafted.contains(&source.snapshot));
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
    /// What other sub-questions found, for a model.
    recalled: Vec<Draft>,
    best_so_far: Option<f32>,
}

#[async_trait]
impl Stage for DraftClaims {
    type Job = DraftJob;
    type Output = Drafted;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let (need, depth) = (Need::of_model(Role::Researcher, state.ports), state.depth());
        let service = if need == Need::Nothing {
            "reranker"
        } else {
            Role::Researcher.as_str()
        };
        let recalls = need != Need::Nothing && !state.knowledge.findings.all().is_empty();
        if recalls {
            state.remember(&[]).await?;
        }
        let ranked = Some(std::mem::take(&mut state.ranked)).filter(|ranked| !ranked.is_empty());
        let mut tasks = Vec::new();
        for (id, sources) in ranked.unwrap_or_else(|| sources_to_draft(state)) {
            let Some(part) = state.plan.sub_question(id) else {
                continue;
            };
            let of_parent = |&parent| best_findings(&[parent], &state.knowledge.drafts, &depth);
            let known = Vec::from_iter(part.depends_on.iter().flat_map(of_parent).cloned());
            let mut recalled = Vec::new();
            if recalls {
                let near = state
                    .recall(&part.text, depth.extract.recalled_findings)
                    .await?;
                recalled.extend(
                    near.into_iter()
                        .filter(|finding| !known.contains(finding))
                        .cloned(),
                );
            }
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
                recalled,
                best_so_far: drafts_of(state, id)
                    .filter(|draft| draft.bearing == Bearing::Related)
                    .map(|draft| draft.merit)
                    .reduce(f32::max),
            };
            tasks.push(Task::new(service, need, job).about(id));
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
        if !run.has_model(Role::Researcher) {
            return free(Drafted {
                drafts,
                rejected: 0,
            });
        }
        let known = [job.known, job.recalled].concat();
        draft_by_model(run, part, &job.sources, &job.matches, &known, drafts).await
    }

    fn learn(drafted: Self::Output, knowledge: &mut Knowledge, depth: &Depth) {
        let is_finding =
            |draft: &&Draft| draft.source.tier != Tier::Four && draft.relevance >= LEAST_RELEVANCE;
        for draft in drafted
            .drafts
            .iter()
            .filter(is_finding)
            .take(depth.extract.remembered_drafts)
        {
            knowledge.findings.add(draft.clone());
        }
        knowledge.drafts.extend(drafted.drafts);
        knowledge.account.rejected += drafted.rejected;
    }
}
