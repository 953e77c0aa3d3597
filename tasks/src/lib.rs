//! The jobs beside a research run, made from the same parts.
//!
//! ```
//! use admiralty_tasks::grade_url;
//! use admiralty_tier_registry::Registry;
//!
//! let graded = grade_url(&Registry::builtin(), "https://www.who.int/news")?;
//! assert_eq!(graded.domain_tier.number(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each result serialises to the line that `deep-research --json` prints for it.

mod audit;
mod batch;
mod check;
mod citations;
mod desk;
mod error;
mod eval;
mod export;
mod grade;
mod inquiry;
mod judge;
mod read;
mod search;
mod tooling;
mod verify;

pub use audit::{Audit, AuditedCitation, AuditedPart, AuditedSentence, Auditor, Standing};
pub use batch::{ClaimLine, Id, Item, PairLine, QueryLine, read_batch, read_questions};
pub use check::{CheckedClaim, Citation};
pub use citations::{Statement, statements, statements_within};
pub use error::TaskError;
pub use eval::{Dataset, Evaluation, Figure, Marks, Metric, Scorecard};
pub use export::{ExportFormat, UnknownFormat, export};
pub use grade::{GradedUrl, grade_url};
pub use inquiry::Inquiry;
pub use judge::{Judgement, Ruling, judge};
pub use read::ReadText;
pub use search::{SearchResult, SearchResults};
pub use tooling::{Category, Channel, Components, Hats, Tool, Toolbox, Trust};
pub use verify::verify;
#[doc(hidden)]
pub use {
    admiralty_agents::{Desk, Shown},
    audit::{cited_file, is_file_of},
};
