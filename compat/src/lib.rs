//! Uses every public item of the last release, so that a breaking change fails to compile.
//!
//! Nothing here is run. `compat/generate` writes `release`.

#[cfg(feature = "release")]
#[allow(warnings, unused, nonstandard_style, clippy::all)]
mod release;
