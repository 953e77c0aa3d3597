//! The stages that send a draft report back for more evidence: its gates, its conflicts and its gaps.

use admiralty_core::{PortError, Revision, Role, Spending, Stance};
use async_trait::async_trait;

use crate::context::run::RunContext;
use crate::data::check::Judgement;
use crate::data::ids::ClaimKey;
use crate::data::knowledge::Knowledge;
use crate::data::search::Visit;
use crate::depth::Depth;
use crate::plan::searches::waves;
use crate::review::completeness::{FULL_MARKS, Point, Scoring, rubric, score_points};
use crate::review::cross_check::{Comparison, Pair, common_ground, compare};
use crate::review::gates::{requeries, widen};
use crate::review::shown::ShownClaims;
use crate::run::stage::{Stage, Task};
use crate::run::state::{RunState, Schedule};

/// A draft is complete at 8.0 of 10.
const COMPLETE_TENTHS: usize = 80;

/// Begins another round if a failed gate asks for one and the plan allows it: first by searching
/// again, and then, once, by widening.
pub(crate) struct MendGates;

#[async_trait]
impl Stage for MendGates {
    type Job = ();
    type Output = ();

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<()>>, PortError> {
        if state.schedule.rounds.is_widened
            || state.is_cut_short()
            || state.ports.retrievers.is_empty()
        {
            return Ok(Vec::new());
        }
        let report = state.draft_report().await?.report;
        let again = requeries(&report, &state.schedule.rounds.requeries);
        if !again.is_empty() {
            state.schedule.rounds.requeries.extend(again.clone());
            state.begin_round(vec![again]);
        } else if let Some(wider) = widen(&report) {
            state.begin_round(waves(
                &wider.sub_questions[state.plan.sub_questions.len()..],
            ));
            (state.plan, state.schedule.rounds.is_widened) = (wider, true);
        }
        Ok(Vec::new())
    }
}

/// Sets the findings against each other, if there are new ones.
pub(crate) struct CrossCheck;

#[async_trait]
impl Stage for CrossCheck {
    type Job = Comparison;
    /// The contradictions that the judge confirmed, each with the claim that it tells against.
    type Output = Vec<(ClaimKey, Judgement)>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let Knowledge {
            claims, findings, ..
        } = &state.knowledge;
        let count = findings.all().len();
        if claims.proposed().next().is_none()
            || state.schedule.reviews.compared.replace(count) == Some(count)
        {
            return Ok(Vec::new());
        }
        state.remember(&[]).await?;
        let standing = Vec::from_iter(claims.standing());
        let mut pairs = Vec::new();
        for claim in &standing {
            for rival in state.memory().rivals(&claim.check.claim).await? {
                let mut unheard = findings.worded(&rival.text);
                unheard.retain(|draft| !claim.check.has_heard(&draft.source));
                pairs.extend(unheard.into_iter().map(|draft| Pair {
                    key: claim.key,
                    claim: claim.check.claim.clone(),
                    rival: draft.clone(),
                    is_certain: rival.is_certain,
                }));
            }
        }
        let run = state.context()?;
        let mut shown = ShownClaims::default();
        if run.has_model(Role::Reviewer) {
            shown = ShownClaims::of(&run, &state.draft_report().await?);
        }
        if pairs.is_empty() && shown.claims.len() < 2 {
            return Ok(Vec::new());
        }
        let drafts = shown
            .keys
            .iter()
            .filter_map(|&key| Some((key, claims.get(key)?.draft()?.clone())));
        let comparison = Comparison {
            pairs,
            drafts: drafts.collect(),
            shown,
        };
        Ok(vec![Task::for_role(Role::Reviewer, run.ports, comparison)])
    }

    async fn perform(
        comparison: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        compare(run, comparison).await
    }

    fn learn(conflicts: Self::Output, knowledge: &mut Knowledge, _: &Depth) {
        for (key, judgement) in conflicts {
            knowledge.claims.update(key, |check| {
                // A source stands on one side only, so one that supports the claim stays there.
                let known = check.judgement_of(&judgement.source);
                if !known
                    .is_some_and(|known| known.stance == Some(Stance::Supports) || known.is_settled)
                {
                    check.set(judgement);
                }
            });
        }
    }
}

/// Begins a round that seeks more evidence on the claims in conflict, if the plan allows another.
pub(crate) struct SendConflictsBack;

#[async_trait]
impl Stage for SendConflictsBack {
    type Job = ();
    type Output = ();

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<()>>, PortError> {
        let (
            Schedule {
                reviews, rounds, ..
            },
            options,
        ) = (&state.schedule, &state.plan.options);
        // Checking a claim has already searched the whole corpus for it.
        let may_search = reviews.conflict_rounds < options.max_revisions
            && state
                .ports
                .retrievers
                .iter()
                .any(|retriever| !retriever.is_local());
        let (mut new, mut visits) = (Vec::new(), Vec::<Visit>::new());
        for claim in state.knowledge.claims.standing() {
            let (Some(draft), Some(objection)) = (claim.draft(), claim.check.objection()) else {
                continue;
            };
            new.extend((!reviews.conflicts.contains(&claim.key)).then_some(claim.key));
            let query = common_ground(&draft.text, &objection.quote);
            let is_secret = draft.is_secret || (options.confidential && objection.source.local);
            let is_usable = may_search && !query.is_empty() && !is_secret;
            let visit = Visit::again(draft.sub_question, query, reviews.conflict_rounds > 0);
            if is_usable
                && !rounds.revisits.contains(&visit)
                && visits
                    .iter()
                    .all(|other| other.sub_question != draft.sub_question)
            {
                visits.push(visit);
            }
        }
        visits.truncate(
            state
                .depth()
                .review
                .conflicts_per_round
                .min(state.revisits_left()),
        );

        let Schedule {
            reviews,
            rounds,
            revisions,
            ..
        } = &mut state.schedule;
        let is_first = !revisions
            .iter()
            .any(|revision| matches!(revision, Revision::CrossChecked { .. }));
        if is_first || !new.is_empty() || !visits.is_empty() {
            revisions.push(Revision::CrossChecked {
                conflicts: new.len(),
                sent_back: visits.len(),
            });
        }
        reviews.conflicts.extend(new);
        reviews.conflict_rounds += usize::from(!visits.is_empty());
        rounds.revisits.extend(visits.clone());
        state.begin_round(vec![visits]);
        Ok(Vec::new())
    }
}

/// Writes the rubric, once.
pub(crate) struct WriteRubric;

#[async_trait]
impl Stage for WriteRubric {
    type Job = ();
    type Output = Vec<Point>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<()>>, PortError> {
        let is_due = state.schedule.reviews.rubric.is_none();
        Ok(Vec::from_iter(
            is_due.then(|| Task::for_role(Role::Planner, state.ports, ())),
        ))
    }

    async fn perform((): (), run: &RunContext<'_>) -> Result<(Self::Output, Spending), PortError> {
        rubric(run).await
    }

    fn steer(points: &Self::Output, state: &mut RunState<'_>) {
        state.schedule.reviews.rubric = Some(points.clone());
    }
}

/// Scores the draft on the rubric.
pub(crate) struct ScoreDraft;

#[async_trait]
impl Stage for ScoreDraft {
    type Job = Scoring;
    type Output = Vec<usize>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let draft = state.draft_report().await?;
        let points = state.schedule.reviews.rubric.as_deref().unwrap_or_default();
        let scoring = Scoring::new(
            points,
            &draft.report,
            ShownClaims::of(&state.context()?, &draft),
        );
        Ok(vec![Task::for_role(Role::Reviewer, state.ports, scoring)])
    }

    async fn perform(
        scoring: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        score_points(run, scoring).await
    }

    fn steer(scores: &Self::Output, state: &mut RunState<'_>) {
        state.schedule.reviews.scores.clone_from(scores);
    }
}

/// Begins a round on new sub-questions for the worst gaps, unless the draft is complete enough or
/// has been scored as often as it may be.
pub(crate) struct FillGaps;

#[async_trait]
impl Stage for FillGaps {
    type Job = ();
    type Output = ();

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<()>>, PortError> {
        let (reviews, depth) = (&state.schedule.reviews, state.depth().review);
        let (points, scores) = (
            reviews.rubric.as_deref().unwrap_or_default(),
            &reviews.scores,
        );
        let tenths = (100 * scores.iter().sum::<usize>())
            .checked_div(FULL_MARKS * scores.len())
            .unwrap_or(0);
        let goes_on = tenths < COMPLETE_TENTHS
            && reviews.scorings + 1 < depth.scorings
            && !state.ports.retrievers.is_empty();
        let mut gaps = Vec::from_iter(points.iter().zip(scores).enumerate());
        gaps.retain(|(at, (_, score))| {
            goes_on && **score < FULL_MARKS && !reviews.filled.contains(at)
        });
        gaps.sort_by_key(|&(_, (_, score))| score);
        let filler = |(at, (point, &score)): (usize, (&Point, &usize))| {
            Some((
                at,
                point.node(&state.plan, score, |part| state.untried_query(part))?,
            ))
        };
        let (filled, parts): (Vec<_>, Vec<_>) = gaps
            .into_iter()
            .filter_map(filler)
            .take(depth.gaps_per_round)
            .unzip();

        let points = points.len();
        let visits = state.add_sub_questions(parts);
        let Schedule {
            reviews, revisions, ..
        } = &mut state.schedule;
        reviews.filled.extend(filled);
        reviews.scorings += 1;
        revisions.push(Revision::Scored {
            points,
            tenths,
            added: visits.len(),
        });
        state.begin_round(vec![visits]);
        Ok(Vec::new())
    }
}
