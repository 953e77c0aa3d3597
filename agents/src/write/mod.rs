//! Write: a language model writes the report from the kept passages. Code checks each sentence, a
//! reviewer reads the whole, and the writer revises once.

pub(crate) mod compose;
pub(crate) mod critique;
pub(crate) mod dossier;
mod judgement;
pub(crate) mod markdown;
pub(crate) mod proof;
pub(crate) mod revise;
