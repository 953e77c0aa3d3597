//! The crate as its users see it.

#![cfg(test)]

#[cfg(feature = "proptest")]
mod laws;
mod scales;
#[cfg(feature = "serde")]
mod stored;
mod table;
