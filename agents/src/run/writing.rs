//! The stages in which a language model writes the report, and its sentences are checked.

use admiralty_core::narrative::StatementKind;
use admiralty_core::{PortError, Revision as Turn, Role, Spending, Stance};
use async_trait::async_trait;

use crate::context::run::RunContext;
use crate::data::knowledge::Knowledge;
use crate::data::manuscript::{Edit, Line, Piece, Standing};
use crate::data::passage_id::PassageId;
use crate::data::search::Visit;
use crate::depth::Depth;
use crate::research::shelf::Shelf;
use crate::research::team::{Researcher, kept_by};
use crate::run::budget::Need;
use crate::run::stage::{Stage, Task, free};
use crate::run::state::{Note, RunState, Writing};
use crate::write::compose::{Assignment, Scope, compose, sub_question_of};
use crate::write::critique::{Critique, critique, listing};
use crate::write::dossier::Dossier;
use crate::write::markdown::typed;
use crate::write::proof::{Proof, prove};
use crate::write::revise::{Revision, revise};

/// With a smaller context than this, a writer is not given more passages than fill half of it.
const ROOMY_CONTEXT_TOKENS: usize = 30_000;

pub(crate) fn has_writer(state: &RunState<'_>) -> bool {
    state.context().is_ok_and(|run| run.sees_all(Role::Writer))
}

pub(crate) fn lacks_opening(state: &RunState<'_>) -> bool {
    matches!(state.schedule.writing, Writing::LacksOpening)
}

pub(crate) fn is_written(state: &RunState<'_>) -> bool {
    state.knowledge.manuscript.is_usable()
}

pub(crate) fn awaits_review(state: &RunState<'_>) -> bool {
    matches!(state.schedule.writing, Writing::Drafted)
        && state.knowledge.manuscript.current().next().is_some()
}

pub(crate) fn awaits_revision(state: &RunState<'_>) -> bool {
    matches!(state.schedule.writing, Writing::Reviewed(_))
}

/// Drafts the report at once if the writer's context allows, and else each section and then the opening.
pub(crate) struct Compose;

#[async_trait]
impl Stage for Compose {
    type Job = Assignment;
    type Output = Option<Piece>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Assignment>>, PortError> {
        let (
            Knowledge {
                sources: log,
                manuscript,
                ..
            },
            team,
        ) = (&state.knowledge, &state.schedule.team);
        let all = Dossier::new(log, kept_by(team));
        let context = state
            .ports
            .language_models
            .chain(Role::Writer)
            .next()
            .map_or(0, |model| model.context_tokens());
        let (mut jobs, mut writing) = (Vec::new(), Writing::Drafted);
        if lacks_opening(state) {
            let cited = manuscript
                .current()
                .flat_map(|(_, line)| line.cites.clone());
            let sentences = Vec::from_iter(manuscript.current().map(|(_, line)| typed(line)));
            jobs.extend((!sentences.is_empty()).then(|| Assignment {
                dossier: Dossier::new(log, cited),
                scope: Scope::Opening(sentences),
            }));
        } else if all.passages.is_empty() {
            state.note(Note::NothingToWrite);
        } else if context >= ROOMY_CONTEXT_TOKENS
            || all.tokens(&all.shelf.open(state.ports).await?) <= context * 2 / 5
        {
            jobs.push(Assignment {
                dossier: all,
                scope: Scope::Whole,
            });
        } else {
            let writers = Vec::from_iter(team.iter().filter(|it| !it.kept.is_empty()));
            let section = |it: &&Researcher| Assignment {
                dossier: Dossier::new(log, it.kept.clone()),
                scope: Scope::Section(writers.len(), it.parts.clone()),
            };
            (jobs, writing) = (writers.iter().map(section).collect(), Writing::LacksOpening);
        }
        state.schedule.writing = writing;
        Ok(jobs
            .into_iter()
            .map(|job| Task::for_role(Role::Writer, state.ports, job))
            .collect())
    }

    async fn perform(
        job: Assignment,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        compose(run, &job).await
    }

    fn learn(piece: Self::Output, knowledge: &mut Knowledge, _: &Depth) {
        if let Some(piece) = piece {
            knowledge.account.rejected += piece.rejected;
            knowledge.manuscript.add(piece);
        }
    }
}

/// Checks the lines that have not been: each fact in a task of its own, and all the others in one.
pub(crate) struct Proofread;

#[async_trait]
impl Stage for Proofread {
    type Job = (Vec<(usize, Line)>, Dossier);
    type Output = Vec<(usize, Proof)>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let Knowledge {
            sources: log,
            manuscript,
            ..
        } = &state.knowledge;
        let unchecked = manuscript
            .current()
            .filter(|(_, line)| line.standing == Standing::Unchecked);
        let (facts, others): (Vec<_>, Vec<_>) = unchecked
            .map(|(at, line)| (at, line.clone()))
            .partition(|(_, line)| line.kind == StatementKind::Fact);
        let mut jobs = Vec::from_iter(
            facts
                .into_iter()
                .map(|(at, line)| (Dossier::new(log, line.cites.clone()), vec![(at, line)])),
        );
        if !others.is_empty() {
            let cited = manuscript
                .current()
                .flat_map(|(_, line)| line.cites.clone());
            jobs.push((
                Dossier::new(log, cited.chain(kept_by(&state.schedule.team))),
                others,
            ));
        }
        Ok(jobs
            .into_iter()
            .map(|(dossier, lines)| Task::new("local-judge", Need::Nothing, (lines, dossier)))
            .collect())
    }

    async fn perform(
        (lines, dossier): Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        let proofs = prove(
            run,
            &Vec::from_iter(lines.iter().map(|(_, line)| line)),
            &dossier,
        )
        .await?;
        free(lines.iter().map(|(at, _)| *at).zip(proofs).collect())
    }

    fn learn(
        proofs: Self::Output,
        Knowledge {
            manuscript, claims, ..
        }: &mut Knowledge,
        _: &Depth,
    ) {
        for (at, proof) in proofs {
            manuscript.lines[at].standing = match proof {
                Proof::Passed(made) => Standing::Passed(
                    made.into_iter()
                        .map(|(origin, check)| claims.admit(origin, check))
                        .collect(),
                ),
                Proof::Failed { fault, unverified } => Standing::Failed { fault, unverified },
            };
        }
    }
}

/// Has the reviewer read the draft, and searches for what it misses.
pub(crate) struct ReviewDraft;

#[async_trait]
impl Stage for ReviewDraft {
    type Job = Vec<String>;
    type Output = Critique;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        state.schedule.writing = Writing::Reviewed(Critique::default());
        let draft = listing(&state.knowledge.manuscript, |line| {
            line.wording.text.clone()
        });
        let has_reviewer = state.context()?.sees_all(Role::Reviewer) && !state.is_cut_short();
        Ok(Vec::from_iter(has_reviewer.then(|| {
            Task::for_role(Role::Reviewer, state.ports, draft)
        })))
    }

    async fn perform(
        draft: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Critique, Spending), PortError> {
        critique(run, &draft).await
    }

    fn steer(critique: &Critique, state: &mut RunState<'_>) {
        let flaws = critique.flaws.len() + critique.gaps.len();
        state
            .schedule
            .revisions
            .push(Turn::Attacked { flaws, new: flaws });
        state.schedule.writing = Writing::Reviewed(critique.clone());
        if let Ok(run) = state.context() {
            let visits = critique.gaps.iter().map(|gap| {
                Visit::again(sub_question_of(&run, &gap.point), gap.query.clone(), false)
            });
            let visits = visits.collect();
            state.visit_next(visits, false);
        }
    }
}

/// The one revision, if there is anything to mend.
pub(crate) struct Revise;

#[async_trait]
impl Stage for Revise {
    type Job = Revision;
    type Output = Vec<Edit>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Revision>>, PortError> {
        let Writing::Reviewed(Critique { gaps, flaws }) =
            std::mem::replace(&mut state.schedule.writing, Writing::Revised)
        else {
            return Ok(Vec::new());
        };
        let Knowledge {
            sources: log,
            manuscript,
            ..
        } = &state.knowledge;
        let (mut faults, mut needed) = (Vec::new(), Vec::new());
        for (at, line) in manuscript.current() {
            let (mut notes, rivals) = weaknesses(state, line).await?;
            notes.extend(
                flaws
                    .iter()
                    .filter(|flaw| flaw.line == at)
                    .map(|flaw| format!("The reviewer says: {}", flaw.note)),
            );
            if !notes.is_empty() {
                faults.push((at, notes.join(" ")));
                needed.extend(line.cites.iter().copied().chain(rivals));
            }
        }
        if faults.is_empty() && gaps.is_empty() {
            return Ok(Vec::new());
        }
        let gaps = Vec::from_iter(
            gaps.into_iter()
                .map(|gap| (gap.point, state.found_by(&gap.query))),
        );
        let mut dossier = Dossier::new(log, needed);
        let sources = gaps.iter().flat_map(|(_, found)| found.sources.clone());
        dossier.shelf = Shelf::of(
            &log.met,
            sources.chain(dossier.passages.iter().map(|id| id.source)),
        );
        let job = Revision {
            lines: manuscript
                .current()
                .map(|(at, line)| (at, line.wording.clone()))
                .collect(),
            draft: listing(manuscript, typed),
            condemned: flaws
                .iter()
                .filter(|flaw| flaw.remove)
                .map(|flaw| flaw.line)
                .collect(),
            faults,
            gaps,
            dossier,
        };
        Ok(vec![Task::for_role(Role::Writer, state.ports, job)])
    }

    async fn perform(
        job: Revision,
        run: &RunContext<'_>,
    ) -> Result<(Vec<Edit>, Spending), PortError> {
        revise(run, &job).await
    }

    fn steer(edits: &Vec<Edit>, state: &mut RunState<'_>) {
        let count = |is_of_kind: fn(&&Edit) -> bool| edits.iter().filter(is_of_kind).count();
        state.schedule.revisions.push(Turn::Defended {
            added: count(|edit| edit.keeps_it),
            deleted: count(|edit| !edit.keeps_it && edit.new.is_empty()),
            modified: count(|edit| !edit.keeps_it && !edit.new.is_empty()),
            verified: 0,
        });
    }

    fn learn(edits: Vec<Edit>, knowledge: &mut Knowledge, _: &Depth) {
        edits
            .into_iter()
            .for_each(|edit| knowledge.manuscript.apply(edit));
    }
}

/// Why a line cannot stand as it is, and the passages that dispute it.
async fn weaknesses(
    state: &RunState<'_>,
    line: &Line,
) -> Result<(Vec<String>, Vec<PassageId>), PortError> {
    let (mut notes, mut rivals) = (Vec::new(), Vec::new());
    if let Standing::Failed { fault, .. } = &line.standing {
        notes.push(fault.clone());
    }
    for check in line
        .claims()
        .iter()
        .filter_map(|&key| Some(&state.knowledge.claims.get(key)?.check))
    {
        let supports = check
            .counted()
            .into_iter()
            .any(|it| it.stance == Some(Stance::Supports) && it.source.tier.is_trusted());
        notes.extend(
            (!supports).then(|| format!("No Tier 1 or 2 source supports “{}”", check.claim)),
        );
        if let Some(objection) = check.objection() {
            notes.push(format!(
                "Another source disputes “{}” with “{}”",
                check.claim, objection.quote
            ));
            if let Some((source, quote)) = state
                .knowledge
                .sources
                .met
                .number_of(&objection.source)
                .zip(objection.quotes.first())
            {
                let text = state.ports.text(&objection.source).await?;
                rivals.push(PassageId {
                    source,
                    passage: text.snapshot.passage_at(quote.start) + 1,
                });
            }
        }
    }
    Ok((notes, rivals))
}
