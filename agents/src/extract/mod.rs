//! Extract: finds the statements in a sub-question's sources that answer it, and chooses which
//! become claims.

pub(crate) mod answering;
pub(crate) mod cells;
pub(crate) mod chain;
pub(crate) mod clauses;
pub(crate) mod context;
pub(crate) mod finding;
pub(crate) mod further;
mod main_points;
mod own_summary;
pub(crate) mod passage;
pub(crate) mod question;
pub(crate) mod ranking;
pub(crate) mod reading;
mod rivals;
pub(crate) mod rules;
pub(crate) mod scope;
pub(crate) mod select;
pub(crate) mod shortlist;
pub(crate) mod statement;
pub(crate) mod statements;
pub(crate) mod survey;
mod targets;
#[cfg(test)]
mod tests;
mod timeline;
