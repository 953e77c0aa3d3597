//! The four files of a research run: render them, publish them, and re-check them offline.
//!
//! ```
//! use admiralty_artifacts::{Filed, OutputFolder, parse_plan};
//! use admiralty_core::{Limits, Report};
//!
//! let approved = "## Question\nWhy is the sky blue?\n## Sub-questions\n### What scatters light?";
//! let plan = parse_plan(approved, &Limits::default())?;
//! let mut report = Report::new(plan, "2026-03-01".parse()?);
//! report.gates = report.measure_gates();
//!
//! let out = tempfile::tempdir()?;
//! OutputFolder::new(out.path()).publish(&report, approved)?;
//! assert!(Filed::read(out.path())?.verify(|_| None).passed());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Filed::verify`] never renders a report to compare it with the stored one. It reads the few
//! marks that the format version fixes, so wording and layout can change while old reports go on
//! verifying.

mod artifact;
mod bibliography;
mod export;
mod folder;
mod mark;
mod plan;
mod records;
mod report;
mod schema;
mod text;
mod trailer;
mod verify;

pub use artifact::Artifact;
pub use export::ExportError;
#[doc(hidden)]
pub use folder::replace_file;
pub use folder::{FolderError, OutputFolder};
pub use plan::{PlanFileError, parse_plan, render_plan};
pub use report::Rendered;
#[doc(hidden)]
pub use report::is_out_of_reach;
#[doc(hidden)]
pub use text::escape;
pub use verify::{Fault, FaultKind, Filed, Format, ReadError, Skipped, Verification};
