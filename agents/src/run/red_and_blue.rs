//! The stages in which the red team finds flaws and the blue team patches them.

use admiralty_core::{PortError, Revision, Role, Source, Spending};
use async_trait::async_trait;

use crate::context::run::RunContext;
use crate::data::draft::Draft;
use crate::data::knowledge::Knowledge;
use crate::depth::Depth;
use crate::review::blue::{Patch, Repair, patch_flaws};
use crate::review::red::{Flaw, flaws_by_model, flaws_by_rule};
use crate::review::shown::ShownClaims;
use crate::run::stage::{Stage, Task};
use crate::run::state::{Note, RunState, Schedule};
use crate::run::verifying::{CheckJob, Due, first_checks, with_near_pages};
use crate::verify::evidence::NearSource;

pub(crate) struct FindFlaws;

#[async_trait]
impl Stage for FindFlaws {
    /// The flaws that the rules find, and the claims for a model to find more in.
    type Job = (Vec<Flaw>, ShownClaims);
    type Output = Vec<Flaw>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let draft = state.draft_report().await?;
        let job = (
            flaws_by_rule(&draft),
            ShownClaims::of(&state.context()?, &draft),
        );
        Ok(vec![Task::for_role(Role::Reviewer, state.ports, job)])
    }

    async fn perform(
        (flaws, shown): Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        flaws_by_model(run, flaws, shown).await
    }

    fn steer(flaws: &Self::Output, state: &mut RunState<'_>) {
        state.schedule.reviews.flaws.clone_from(flaws);
    }
}

/// Keeps the flaws that are new. If a mended one has come back, the last patches are undone instead.
pub(crate) struct SortFlaws;

#[async_trait]
impl Stage for SortFlaws {
    type Job = ();
    type Output = ();

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<()>>, PortError> {
        let memory = state.memory();
        let Schedule {
            reviews, revisions, ..
        } = &mut state.schedule;
        let flaws = reviews.flaws.len();
        let sorted = reviews
            .history
            .enter(std::mem::take(&mut reviews.flaws), &memory)
            .await;
        revisions.push(Revision::Attacked {
            flaws,
            new: sorted.new.len(),
        });
        if sorted.returned.is_empty() {
            reviews.flaws = sorted.new;
            reviews.defences += 1;
        } else {
            revisions.push(Revision::Reverted);
            reviews.limitations = sorted
                .returned
                .iter()
                .map(|flaw| (flaw.kind, flaw.words().to_owned()))
                .collect();
            state.note(Note::PatchesUndone);
        }
        Ok(Vec::new())
    }
}

/// Whether the blue team has something new to answer, and may.
pub(crate) fn has_new_flaw(state: &RunState<'_>) -> bool {
    let reviews = &state.schedule.reviews;
    !reviews.flaws.is_empty()
        && reviews.defences <= state.depth().review.defences
        && !state.is_cut_short()
}

/// Answers each flaw from what memory has on it.
pub(crate) struct PatchFlaws;

#[async_trait]
impl Stage for PatchFlaws {
    type Job = Vec<Repair>;
    /// For each flaw, its patch if it has one.
    type Output = Vec<Option<Patch>>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        state.remember(&[]).await?;
        let (
            draft,
            Knowledge {
                claims, findings, ..
            },
        ) = (state.draft_report().await?, &state.knowledge);
        let standing = Vec::from_iter(claims.standing());
        let mut repairs = Vec::new();
        for flaw in &state.schedule.reviews.flaws {
            let own = standing
                .iter()
                .find(|claim| Some(claim.key) == flaw.claim());
            let near = state
                .recall(&flaw.gist(), state.depth().review.recalled_findings)
                .await?;
            let sources = near
                .iter()
                .flat_map(|finding| findings.worded(&finding.text))
                .map(|finding| &finding.source);
            let is_unheard = |source: &&Source| {
                source.tier.is_trusted()
                    && own.is_some_and(|claim| claim.check.judgement_of(source).is_none())
            };
            let is_no_claim = |finding: &&Draft| {
                standing
                    .iter()
                    .all(|claim| claim.check.claim != finding.text)
            };
            let reported = flaw.claim().and_then(|key| draft.claim(key));
            repairs.push(Repair {
                flaw: flaw.clone(),
                claim: own.and_then(|claim| Some((claim.key, claim.draft()?.clone()))),
                is_protected: reported.is_none_or(|claim| {
                    !claim.contradicting.is_empty() || draft.report.best_answers.contains(&claim.id)
                }),
                unheard: sources.filter(is_unheard).cloned().collect(),
                recalled: near.iter().copied().filter(is_no_claim).cloned().collect(),
            });
        }
        Ok(vec![Task::for_role(Role::Researcher, state.ports, repairs)])
    }

    async fn perform(
        repairs: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        patch_flaws(
            &run.ports.language_models,
            &run.plan.question,
            run.today,
            &repairs,
        )
        .await
    }

    fn steer(patches: &Self::Output, state: &mut RunState<'_>) {
        let Schedule {
            reviews, revisions, ..
        } = &mut state.schedule;
        reviews.history.patched(patches.iter().map(Option::is_some));
        reviews.patches.clear();
        for patch in patches.iter().flatten() {
            reviews
                .patches
                .extend((!reviews.patches.contains(patch)).then(|| patch.clone()));
        }
        let count =
            |is_of_kind: fn(&&Patch) -> bool| reviews.patches.iter().filter(is_of_kind).count();
        revisions.push(Revision::Defended {
            added: count(|patch| matches!(patch, Patch::Add(_))),
            deleted: count(|patch| matches!(patch, Patch::Delete(_))),
            modified: count(|patch| matches!(patch, Patch::Modify(_))),
            verified: count(|patch| matches!(patch, Patch::Verify(..))),
        });
    }

    fn learn(patches: Self::Output, Knowledge { claims, .. }: &mut Knowledge, _: &Depth) {
        claims.mark();
        for patch in patches.into_iter().flatten() {
            match patch {
                Patch::Delete(key) => claims.set_deleted(key, true),
                Patch::Add(draft) => {
                    if let Some(key) = claims.worded(&draft.text).map(|claim| claim.key) {
                        claims.set_deleted(key, false);
                    }
                }
                Patch::Modify(_) | Patch::Verify(..) => {}
            }
        }
    }
}

/// Whether the blue team changed anything.
pub(crate) fn is_patched(state: &RunState<'_>) -> bool {
    !state.schedule.reviews.patches.is_empty()
}

/// The claims that the blue team has added, reworded or asked to have verified.
pub(crate) struct Patched;

#[async_trait]
impl Due for Patched {
    async fn due(state: &RunState<'_>) -> Result<Vec<CheckJob>, PortError> {
        let (claims, mut new, mut jobs) = (&state.knowledge.claims, Vec::new(), Vec::new());
        for patch in &state.schedule.reviews.patches {
            match patch {
                Patch::Add(draft) | Patch::Modify(draft)
                    if claims.worded(&draft.text).is_none() =>
                {
                    new.push(draft.clone())
                }
                Patch::Verify(key, sources) => {
                    let near = sources.iter().map(NearSource::chosen).collect();
                    jobs.extend(claims.get(*key).map(|claim| CheckJob::again(claim, near)));
                }
                _ => {}
            }
        }
        jobs.extend(with_near_pages(state, first_checks(new)).await?);
        Ok(jobs)
    }
}
