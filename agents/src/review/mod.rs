//! Review: finds what a draft report lacks or has wrong. Each reviewer works by rule, and takes a
//! language model's proposals where there is one.

pub(crate) mod blue;
pub(crate) mod completeness;
pub(crate) mod cross_check;
pub(crate) mod flaw_history;
pub(crate) mod gates;
pub(crate) mod recovery;
pub(crate) mod red;
pub(crate) mod shown;
