//! Run: puts the steps in order. Start at [`course`], whose table names every stage.

pub(crate) mod advance;
pub(crate) mod budget;
pub(crate) mod checkpoint;
pub(crate) mod course;
pub(crate) mod desk;
pub(crate) mod drafting;
pub(crate) mod finish;
pub(crate) mod gathering;
pub(crate) mod inquiry;
mod meanwhile;
pub(crate) mod recovering;
pub(crate) mod red_and_blue;
pub(crate) mod researching;
pub(crate) mod reviewing;
pub(crate) mod rounds;
pub(crate) mod stage;
pub(crate) mod state;
#[cfg(test)]
mod tests;
pub(crate) mod upgrade;
pub(crate) mod verifying;
pub(crate) mod writing;
