//! Verify: has the judge read each claim against its own source and the nearest others.

pub(crate) mod check;
pub(crate) mod evidence;
pub(crate) mod premises;
pub(crate) mod retractions;
pub(crate) mod second_judge;
