//! Gather: sends searches, fetches the pages that they point to, and grades each source.

pub(crate) mod fetch;
pub(crate) mod follow_up;
pub(crate) mod grade;
pub(crate) mod own_sites;
pub(crate) mod search;
