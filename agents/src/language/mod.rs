//! What can be told from words alone, with no port and no state.

pub(crate) mod abbreviations;
pub(crate) mod attribution;
pub(crate) mod boilerplate;
pub(crate) mod faithful;
pub(crate) mod grammar;
pub(crate) mod options;
pub(crate) mod parts;
pub(crate) mod phrasebook;
pub(crate) mod question;
pub(crate) mod repeats;
pub(crate) mod splitting;
pub(crate) mod terms;
pub(crate) mod time;
