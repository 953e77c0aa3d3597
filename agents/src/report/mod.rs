//! Report: grades the checked claims, and arranges them.

pub(crate) mod assemble;
pub(crate) mod changes;
pub(crate) mod citations;
mod exhibits;
pub(crate) mod metrics;
mod narrate;
pub(crate) mod summary;
