//! What a run did to its own draft, and how its findings differ from an earlier run's.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::spelling::keywords;
use crate::{ClaimId, Credibility};

/// One turn of a review loop or of a recovery, with what it changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is spelt out by its `Display`")]
pub enum Revision {
    Patched {
        sub_questions: usize,
    },
    Replanned {
        failed: usize,
        added: usize,
    },
    CrossChecked {
        conflicts: usize,
        sent_back: usize,
    },
    Scored {
        points: usize,
        tenths: usize,
        added: usize,
    },
    Attacked {
        flaws: usize,
        new: usize,
    },
    Defended {
        added: usize,
        deleted: usize,
        modified: usize,
        verified: usize,
    },
    Reverted,
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Patched { sub_questions } => write!(f, "Recovery: failed sub-questions searched again in other words: {sub_questions}."),
            Self::Replanned { failed, added } => write!(f, "Recovery: {failed} sub-questions failed, so the run was replanned. Sub-questions added: {added}."),
            Self::CrossChecked { conflicts, sent_back } => write!(f, "Cross-check: new conflicts: {conflicts}. Sent back for more evidence: {sent_back}."),
            Self::Scored { points, added, .. } => write!(f, "Search for gaps: points looked for: {points}. Sub-questions added: {added}."),
            Self::Attacked { flaws, new } => write!(f, "Red team: flaws found: {flaws}, of which new: {new}."),
            Self::Defended { added, deleted, modified, verified } => {
                write!(f, "Blue team: claims added: {added}, deleted: {deleted}, modified: {modified}, sent to be verified: {verified}.")
            }
            Self::Reverted => f.write_str("Red and blue: a mended flaw came back, so the last patches were undone and the loop stopped."),
        }
    }
}

/// What is wrong with a draft.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FlawKind {
    /// A claim seems untrue.
    Fact,
    /// Claims do not fit together.
    Logic,
    /// A claim's sources do not bear it.
    Citation,
    /// Something is left out.
    Coverage,
    /// A claim may be out of date.
    Timeliness,
}

keywords!(FlawKind, "a kind of flaw: use fact, logic, citation, coverage or timeliness",
    Fact => "fact",
    Logic => "logic",
    Citation => "citation",
    Coverage => "coverage",
    Timeliness => "timeliness",
);

/// How one finding differs from the run that is followed up.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum Change {
    /// The earlier report did not say it.
    New { claim: ClaimId },
    /// Its grade is another.
    Regraded {
        text: String,
        was: Credibility,
        now: Credibility,
    },
    /// It had Tier 1/2 support, and has none now.
    Unsupported { text: String, was: Credibility },
}
