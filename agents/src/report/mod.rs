//! Report: grades the checked claims, and arranges them.

pub(crate) mod assemble;
pub(crate) mod changes;
pub(crate) mod citations;
pub(crate) mod metrics;
mod narrate;
pub(crate) mod summary;
