use std::fmt::Display;

/// A value that is not on the scale it was read for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{input:?} is not {expected}")]
pub struct ParseError {
    input: String,
    expected: &'static str,
}

impl ParseError {
    pub(crate) fn new(input: impl Display, expected: &'static str) -> Self {
        Self {
            input: input.to_string(),
            expected,
        }
    }

    /// The value that was refused.
    pub fn input(&self) -> &str {
        &self.input
    }
}

/// Counts with more Tier 1 supporters than supporters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Tier 1 support ({tier1_support}) is part of all support ({support}) and cannot exceed it")]
pub struct CountsError {
    pub(crate) support: u32,
    pub(crate) tier1_support: u32,
}
