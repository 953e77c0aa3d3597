//! What every step works under: the ports, the approved plan, the date and the limits.

pub(crate) mod cache;
pub(crate) mod first_party;
pub(crate) mod ports;
pub(crate) mod prompt;
pub(crate) mod run;
