use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::spelling::keywords;
use crate::{Caveat, SubQuestionId};

/// The phases of an approved run. Later rounds go through the first three again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Searching, and grading what turns up.
    Retrieve,
    /// Reranking and reading the sources, and drafting claims.
    Draft,
    /// Judging each claim against its own source and others.
    Verify,
    /// Grading the claims and running the gates.
    Assess,
    /// Looking for conflicts, gaps and flaws.
    Review,
    /// Wording the report.
    Write,
}

keywords!(Phase, "a phase",
    Retrieve => "retrieve",
    Draft => "draft",
    Verify => "verify",
    Assess => "assess",
    Review => "review",
    Write => "write",
);

impl Phase {
    /// What a run is doing in this phase of a round, in a few English words.
    pub fn describe(self, round: usize) -> String {
        let doing = match self {
            Self::Retrieve => "Searching",
            Self::Draft => "Reading and drafting",
            Self::Verify => "Cross-checking claims",
            Self::Assess => "Grading",
            Self::Review => "Reviewing",
            Self::Write => "Writing",
        };
        if round == 0 {
            doing.to_owned()
        } else {
            format!("{doing}, round {}", round + 1)
        }
    }
}

/// Something that a person watching a run would want to see.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A step began.
    #[non_exhaustive]
    Step {
        /// The phase that it belongs to.
        phase: Phase,
        /// 0 for the first pass, then one more for each round of searching again.
        round: usize,
        /// The sub-question that it is for, if it is for one.
        sub_question: Option<SubQuestionId>,
        /// What it searches for or reads.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
    },
    /// Part of a model has arrived.
    Download {
        /// The model's name.
        model: String,
        /// Bytes so far.
        done: u64,
        /// Bytes in all.
        total: u64,
    },
    /// A corpus is being indexed.
    #[non_exhaustive]
    Index {
        /// The file that is being read.
        file: String,
        /// Bytes of files so far.
        done: u64,
        /// Bytes of all the files that are new or changed.
        total: u64,
    },
    /// Something was lost or set aside.
    Warning {
        /// What.
        caveat: Caveat,
    },
}

impl Event {
    /// A corpus is being indexed.
    #[doc(hidden)]
    pub fn index(file: &str, done: u64, total: u64) -> Self {
        let file = file.to_owned();
        Self::Index { file, done, total }
    }

    /// A step began.
    pub fn step(phase: Phase, round: usize, sub_question: Option<SubQuestionId>) -> Self {
        Self::Step {
            phase,
            round,
            sub_question,
            detail: None,
        }
    }

    /// The same, saying what the step searches for or reads.
    #[doc(hidden)]
    #[must_use]
    pub fn with_detail(mut self, more: Option<String>) -> Self {
        if let Self::Step { detail, .. } = &mut self {
            *detail = more;
        }
        self
    }
}

/// Where events go. The default drops them.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<dyn Fn(Event) + Send + Sync>>);

impl Progress {
    /// Hands each event to `listener`, which should return at once.
    pub fn new(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    /// Reports an event.
    pub fn send(&self, event: Event) {
        if let Some(listener) = &self.0 {
            listener(event);
        }
    }

    /// Reports a caveat.
    pub fn warn(&self, caveat: Caveat) {
        self.send(Event::Warning { caveat });
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
