//! Extract: finds the statements in a sub-question's sources that answer it, and chooses which
//! become claims.

pub(crate) mod cells;
pub(crate) mod clauses;
pub(crate) mod context;
pub(crate) mod model;
pub(crate) mod question;
pub(crate) mod ranking;
pub(crate) mod rules;
pub(crate) mod select;
pub(crate) mod shortlist;
pub(crate) mod statement;
pub(crate) mod statements;
