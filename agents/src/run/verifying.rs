//! The stages that judge claims.

use std::marker::PhantomData;

use admiralty_core::{Cost, PortError, Role, Spending};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::check::{Check, Judgement};
use crate::data::claims::{CheckedClaim, Origin};
use crate::data::draft::Draft;
use crate::data::ids::ClaimKey;
use crate::data::knowledge::Knowledge;
use crate::depth::Depth;
use crate::extract::select::select;
use crate::run::budget::Need;
use crate::run::stage::{Stage, Task, free};
use crate::run::state::RunState;
use crate::verify::check::check_claim;
use crate::verify::evidence::{NearSource, nearest};
use crate::verify::premises::corrections;
use crate::verify::retractions::{Vetted, unvetted, vet};
use crate::verify::second_judge::{Doubt, doubts, settle};

/// One claim to judge. If it has been checked before, only new sources are judged.
#[derive(Serialize, Deserialize)]
pub(crate) struct CheckJob {
    origin: Origin,
    earlier: Option<(ClaimKey, Check)>,
    /// What was judged of a new claim while the run waited for services.
    head_start: Option<Check>,
    near: Vec<NearSource>,
}

impl CheckJob {
    pub(crate) fn first(origin: Origin) -> Self {
        Self {
            origin,
            earlier: None,
            head_start: None,
            near: Vec::new(),
        }
    }

    pub(crate) fn again(claim: &CheckedClaim, near: Vec<NearSource>) -> Self {
        Self {
            origin: claim.origin.clone(),
            earlier: Some((claim.key, claim.check.clone())),
            head_start: None,
            near,
        }
    }
}

/// Says which claims a stage checks.
#[async_trait]
pub(crate) trait Due: Send + Sync {
    async fn due(state: &RunState<'_>) -> Result<Vec<CheckJob>, PortError>;
}

/// Checks the claims that `D` names.
pub(crate) struct CheckClaims<D>(PhantomData<D>);

#[async_trait]
impl<D: Due> Stage for CheckClaims<D> {
    type Job = CheckJob;
    /// With its key, unless the claim is new.
    type Output = (Option<ClaimKey>, Origin, Check);

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let task = |job: CheckJob| {
            let sub_question = job.origin.draft().map(|draft| draft.sub_question);
            Task::new("local-judge", Need::Nothing, job).about(sub_question)
        };
        Ok(D::due(state).await?.into_iter().map(task).collect())
    }

    async fn perform(
        job: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        let (key, earlier) = job.earlier.unzip();
        let check = check_claim(run, &job.origin, &job.near, earlier.or(job.head_start)).await?;
        free((key, job.origin, check))
    }

    fn learn((key, origin, check): Self::Output, knowledge: &mut Knowledge, _: &Depth) {
        if let Some(key) = key {
            return knowledge.claims.update(key, |earlier| *earlier = check);
        }
        if let Some(draft) = origin
            .draft()
            .filter(|draft| !knowledge.findings.worded(&draft.text).contains(draft))
        {
            knowledge.findings.add(draft.clone());
        }
        knowledge.claims.admit(origin, check);
    }
}

/// Gives each job the pages that are near its claim, and drops a second check that has none.
pub(crate) async fn with_near_pages(
    state: &RunState<'_>,
    mut jobs: Vec<CheckJob>,
) -> Result<Vec<CheckJob>, PortError> {
    if jobs.is_empty() {
        return Ok(jobs);
    }
    let texts = Vec::from_iter(jobs.iter().map(|job| job.origin.text()));
    let nearest = nearest(&state.context()?, &state.knowledge.sources, &texts).await?;
    for (job, near) in jobs.iter_mut().zip(nearest) {
        job.near = near;
        let draft = job.origin.draft().filter(|_| job.earlier.is_none());
        job.head_start = draft.and_then(|draft| state.knowledge.early_check(draft).cloned());
    }
    jobs.retain(|job| job.earlier.is_none() || !job.near.is_empty());
    Ok(jobs)
}

pub(crate) fn first_checks(drafts: Vec<Draft>) -> Vec<CheckJob> {
    drafts
        .into_iter()
        .map(|draft| CheckJob::first(Origin::Draft(draft.into())))
        .collect()
}

/// The drafts that are claims already, and the best of this round's others.
pub(crate) fn best_drafts(state: &RunState<'_>) -> (Vec<Draft>, Vec<Draft>) {
    let Knowledge { claims, drafts, .. } = &state.knowledge;
    let kept = Vec::from_iter(claims.proposed().filter_map(|claim| claim.draft().cloned()));
    let new = select(
        &state.plan,
        &drafts[state.schedule.rounds.round_start.1..],
        &kept,
    );
    (kept, new)
}

/// This round's best drafts, the question's premises and the claims that are followed up; and those
/// that were checked before.
pub(crate) struct ThisRound;

#[async_trait]
impl Due for ThisRound {
    async fn due(state: &RunState<'_>) -> Result<Vec<CheckJob>, PortError> {
        let Knowledge {
            claims, earlier, ..
        } = &state.knowledge;
        let (kept, new) = best_drafts(state);
        let mut jobs = Vec::from_iter(
            claims
                .proposed()
                .map(|claim| CheckJob::again(claim, Vec::new())),
        );
        jobs.extend(first_checks(unmerged(state, &kept, new).await?));

        let premises = state.plan.premises.iter().cloned().map(Origin::Premise);
        let earlier = earlier
            .iter()
            .flatten()
            .map(|claim| Origin::Earlier(claim.clone().into()));
        jobs.extend(premises.chain(earlier).map(|origin| {
            let known = claims.all().find(|claim| claim.origin == origin);
            known.map_or(CheckJob::first(origin), |claim| {
                CheckJob::again(claim, Vec::new())
            })
        }));
        with_near_pages(state, jobs).await
    }
}

/// `new`, less each draft that memory merges with a claim or with a better draft.
async fn unmerged(
    state: &RunState<'_>,
    kept: &[Draft],
    mut new: Vec<Draft>,
) -> Result<Vec<Draft>, PortError> {
    if new.is_empty() {
        return Ok(new);
    }
    let texts = Vec::from_iter(kept.iter().chain(&new).map(|draft| &*draft.text));
    let merged = state.remember(&texts).await?;
    let is_first = |at: usize| {
        merged
            .get(at)
            .is_none_or(|finding| !merged[..at].contains(finding))
    };
    let mut places = kept.len()..;
    new.retain(|_| places.next().is_some_and(is_first));
    Ok(new)
}

/// The sources' words that put a false premise right, where no claim has them yet.
pub(crate) struct Corrections;

#[async_trait]
impl Due for Corrections {
    async fn due(state: &RunState<'_>) -> Result<Vec<CheckJob>, PortError> {
        let drafts = corrections(&state.context()?, &state.knowledge.claims);
        with_near_pages(state, first_checks(drafts)).await
    }
}

/// Puts unsure judgements to the second judge, and checks papers for retraction.
pub(crate) struct Settle;

#[derive(Serialize, Deserialize)]
pub(crate) enum SettleJob {
    Doubt(Box<Doubt>),
    Dois(Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Settled {
    Judgement(ClaimKey, Box<Judgement>),
    Retractions(Vetted),
}

#[async_trait]
impl Stage for Settle {
    type Job = SettleJob;
    type Output = Settled;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let (run, claims) = (state.context()?, &state.knowledge.claims);
        let task =
            |doubt: Doubt| Task::for_role(Role::Judge, run.ports, SettleJob::Doubt(doubt.into()));
        let mut tasks = Vec::from_iter(doubts(&run, claims).into_iter().map(task));
        let dois = unvetted(&run, claims);
        if !dois.is_empty() {
            tasks.push(Task::new(
                "retractions",
                Need::calls(1, Cost::FREE),
                SettleJob::Dois(dois),
            ));
        }
        Ok(tasks)
    }

    async fn perform(
        job: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        match job {
            SettleJob::Doubt(doubt) => {
                let key = doubt.key;
                let (judgement, spending) = settle(run, *doubt).await?;
                Ok((Settled::Judgement(key, judgement.into()), spending))
            }
            SettleJob::Dois(dois) => free(Settled::Retractions(vet(run, dois).await)),
        }
    }

    fn learn(settled: Self::Output, knowledge: &mut Knowledge, _: &Depth) {
        match settled {
            Settled::Judgement(key, judgement) => {
                knowledge.claims.update(key, |check| check.set(*judgement))
            }
            Settled::Retractions(vetted) => knowledge
                .account
                .caveats
                .extend(vetted.apply_to(&mut knowledge.claims)),
        }
    }
}
