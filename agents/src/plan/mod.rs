//! Plan: from a question to sub-questions, and from each of those to its searches.

pub(crate) mod briefing;
pub(crate) mod model;
pub(crate) mod premise;
pub(crate) mod rules;
pub(crate) mod searches;
#[cfg(test)]
mod tests;
