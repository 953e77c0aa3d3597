//! The nouns and ports that the Admiralty crates share.
//!
//! A [`Plan`] says what to look for. Retrievers find [`Document`]s, which grading turns into
//! [`Source`]s. A [`Report`] holds [`Claim`]s, each tied to its sources by [`Quote`]s.
//!
//! ```
//! use admiralty_core::{Document, Length, Options};
//!
//! let mut options = Options::default();
//! options.length = Length::Short;
//! let page = Document::new("https://www.who.int/news/1", "Cases fell by a third in 2024.");
//! assert_eq!(page.snapshot().to_string().len(), 64);
//! ```
//!
//! Structs that may grow are `#[non_exhaustive]` with public fields: start from `new` or
//! `default`, then set what you need.

mod blobs;
mod budget;
mod caveat;
mod claim;
mod cost;
mod document;
mod embedder;
mod error;
mod event;
mod findings;
mod first_party;
mod hash;
mod ids;
#[doc(hidden)]
pub mod internal;
mod json_lines;
mod language;
mod manners;
pub mod narrative;
mod options;
mod plan;
mod prose;
mod ranking;
mod report;
pub mod retrieval;
mod review;
mod runs;
mod secret;
#[doc(hidden)]
pub mod snapshot;
mod source;
mod spelling;
mod spending;
pub mod structure;
#[doc(hidden)]
pub mod text;
mod text_file;
mod tokens;

pub use admiralty::{Credibility, Reliability, Stance, Tier};
pub use admiralty_gates::{PartialDate, Thresholds};
pub use admiralty_tier_registry::Profile;

pub use blobs::{BlobStore, MemoryBlobs, Stored};
pub use budget::{Budget, Ceiling};
pub use caveat::Caveat;
pub use claim::{Claim, MAX_QUOTE_CHARS, Quote, Signal};
pub use cost::Cost;
pub use document::{Document, Flag};
pub use embedder::Embedder;
pub use error::{PortError, blocking};
pub use event::{Event, Phase, Progress};
pub use findings::{FindingScope, FindingStore, MemoryFindings, Neighbour, RunKey};
pub use first_party::FirstParty;
pub use hash::ContentHash;
pub use ids::{ClaimId, SourceId, SubQuestionId};
pub use json_lines::{Line, LineError, json_lines};
pub use language::Language;
pub use manners::Manners;
pub use options::{Length, Limits, Options, Rigor};
pub use plan::{
    Briefing, Corpora, Kind, ModelUse, Plan, PlanError, Research, Service, Strategy, SubQuestion,
};
pub use prose::{Cell, Prose, Sentence, Table};
pub use ranking::{Ranked, Ranking, Track, weigh};
pub use report::{FileCounts, Metrics, Report, Status};
pub use review::{Change, FlawKind, Revision};
pub use runs::{RunId, RunRecord, RunStore};
pub use secret::Secret;
pub use source::Source;
pub use spelling::ParseError;
pub use spending::{ModelCalls, Role, Spending};
pub use text_file::{decode_text, open_text, read_text, read_text_within};
pub use tokens::estimate_tokens;
