//! The course of a run: one table with every stage, and which follows which.
//!
//! To add a stage, implement [`Stage`], give it a row here, and name it in the row before.

use admiralty_core::{Phase, PortError};
use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};

use crate::run::drafting::{DraftClaims, FallBack};
use crate::run::gathering::{FetchPages, Inherit, Prepare, SendSearches, Survey};
use crate::run::meanwhile::WhileJudging;
use crate::run::recovering::{Replan, RetryFailures, most_have_failed};
use crate::run::red_and_blue::{
    FindFlaws, PatchFlaws, Patched, SortFlaws, has_new_flaw, is_patched,
};
use crate::run::researching::{TakeTurns, is_researching};
use crate::run::reviewing::{
    CrossCheck, FillGaps, MendGates, ScoreDraft, SendConflictsBack, WriteRubric,
};
use crate::run::stage::{Stage, Task};
use crate::run::state::RunState;
use crate::run::verifying::{CheckClaims, Corrections, Settle, ThisRound};
use crate::run::writing::{
    Compose, Proofread, ReviewDraft, Revise, awaits_review, awaits_revision, has_writer,
    is_written, lacks_opening,
};

/// Each row gives a stage's name, what does its work, its phase, and what follows it: the first
/// stage whose condition holds. A condition only reads the state.
macro_rules! course {
    ($($name:ident: $stage:ty, $phase:ident, $(if $condition:path => $branch:ident,)* then $next:ident;)+) => {
        /// The name under which a stage is recorded.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[allow(missing_docs, reason = "the table describes them")]
        pub enum StageName {
            $($name,)+
            /// The end. It also stands for a stage that only an earlier release had.
            #[serde(other)]
            Done,
        }

        impl StageName {
            /// The phase of the run that it belongs to.
            pub fn phase(self) -> Phase {
                match self {
                    $(Self::$name => Phase::$phase,)+
                    Self::Done => Phase::Write,
                }
            }

            pub(crate) fn next(self, state: &RunState<'_>) -> Self {
                match self {
                    $(Self::$name => $(if $condition(state) { Self::$branch } else)* { Self::$next },)+
                    Self::Done => Self::Done,
                }
            }

            /// Does `action` for the type that does this stage's work.
            pub(crate) fn with<'a, A: StageAction<'a>>(self, action: A) -> BoxFuture<'a, Result<A::Output, PortError>> {
                match self {
                    $(Self::$name => action.on::<$stage>(),)+
                    Self::Done => action.on::<Idle>(),
                }
            }
        }
    };
}

course! {
    Approved:   Idle,                     Retrieve, then Prepare;
    Prepare:    Prepare,                  Retrieve, then Search;
    Search:     WhileJudging<SendSearches>, Retrieve, then Read;
    Read:       WhileJudging<FetchPages>, Retrieve, then Inherit;
    Inherit:    Inherit,                  Retrieve, if awaits_revision => Revise, if is_researching => Turn, then Draft;
    // With a language model.
    Turn:       TakeTurns,                Draft,    if RunState::has_wave => Search, if is_researching => Turn, if has_writer => Compose, then FallBack;
    Compose:    Compose,                  Draft,    if lacks_opening => Compose, then Proofread;
    Proofread:  Proofread,                Verify,   if is_written => Check, then FallBack;
    Critique:   ReviewDraft,              Review,   if RunState::has_wave => Search, then Revise;
    Revise:     Revise,                   Review,   then Proofread;
    FallBack:   FallBack,                 Draft,    then Draft;
    // By rule. Check, Correct and Settle serve both.
    Draft:      DraftClaims,              Draft,    if RunState::has_wave => Search, if most_have_failed => Replan, then Retry;
    Replan:     Replan,                   Draft,    then Search;
    Retry:      RetryFailures,            Draft,    if RunState::has_wave => Search, then Check;
    Check:      CheckClaims<ThisRound>,   Verify,   then Correct;
    Correct:    CheckClaims<Corrections>, Verify,   then Settle;
    Settle:     Settle,                   Verify,   if awaits_review => Critique, if is_written => Survey, then Gates;
    Gates:      MendGates,                Assess,   if RunState::has_wave => Search, then CrossCheck;
    CrossCheck: CrossCheck,               Review,   then Conflicts;
    Conflicts:  SendConflictsBack,        Review,   if RunState::has_wave => Search, then Rubric;
    Rubric:     WriteRubric,              Review,   then Score;
    Score:      ScoreDraft,               Review,   then Gaps;
    Gaps:       FillGaps,                 Review,   if RunState::has_wave => Search, then Red;
    Red:        FindFlaws,                Review,   then Triage;
    Triage:     SortFlaws,                Review,   if has_new_flaw => Blue, then Survey;
    Blue:       PatchFlaws,               Review,   if is_patched => Recheck, then Survey;
    Recheck:    CheckClaims<Patched>,     Verify,   then Resettle;
    Resettle:   Settle,                   Verify,   then Red;
    Survey:     Survey,                   Retrieve, then Done;
}

impl StageName {
    /// The phase of the step that ends it. After claims are judged, that step grades them.
    pub fn closing_phase(self) -> Phase {
        match self {
            Self::Check | Self::Correct | Self::Settle => Phase::Assess,
            _ => self.phase(),
        }
    }
}

/// Something that is done in the same way for every stage.
pub(crate) trait StageAction<'a> {
    type Output;

    fn on<S: Stage + 'a>(self) -> BoxFuture<'a, Result<Self::Output, PortError>>;
}

/// A stage with nothing to do.
struct Idle;

#[async_trait::async_trait]
impl Stage for Idle {
    type Job = ();
    type Output = ();

    async fn lay_out(_: &mut RunState<'_>) -> Result<Vec<Task<()>>, PortError> {
        Ok(Vec::new())
    }
}
