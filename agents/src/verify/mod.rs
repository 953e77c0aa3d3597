//! Verify: has the judge read each claim against its own source and the nearest others.

mod arithmetic;
pub(crate) mod check;
pub(crate) mod checker;
pub(crate) mod evidence;
mod hearing;
pub(crate) mod premises;
mod quantities;
pub(crate) mod retractions;
mod rewording;
pub(crate) mod second_judge;
mod witness;
