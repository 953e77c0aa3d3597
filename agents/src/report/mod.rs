//! Report: grades the checked claims, arranges them, and has a model word them if there is one.

pub(crate) mod assemble;
pub(crate) mod changes;
pub(crate) mod citations;
pub(crate) mod metrics;
pub(crate) mod model_overview;
pub(crate) mod model_sections;
pub(crate) mod summary;
