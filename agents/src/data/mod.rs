//! The plain types that pass between steps, and [`knowledge::Knowledge`], which owns them for a run.

pub(crate) mod check;
pub(crate) mod claims;
pub(crate) mod counting;
pub(crate) mod draft;
pub(crate) mod ids;
pub(crate) mod knowledge;
pub(crate) mod manuscript;
pub(crate) mod passage_id;
pub(crate) mod search;
pub(crate) mod search_log;
pub(crate) mod source_text;
pub(crate) mod wording;
