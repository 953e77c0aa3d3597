//! Finds documents: adapters for the [`Retriever`] and [`Fetcher`] ports, and an index of the user's own files.
//!
//! Any source of text can take part in a run by implementing the port:
//!
//! ```
//! use admiralty_core::{Document, PortError};
//! use admiralty_retrieval::{Hit, Query, Retriever};
//!
//! struct Notes(Vec<Document>);
//!
//! #[async_trait::async_trait]
//! impl Retriever for Notes {
//!     fn name(&self) -> &str {
//!         "notes"
//!     }
//!
//!     async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
//!         let matching = self.0.iter().filter(|note| note.text.contains(&query.text));
//!         Ok(matching.take(query.limit).cloned().map(Hit::from).collect())
//!     }
//! }
//! ```
//!
//! The `readers` feature adds `Reader`, from `admiralty-read`, and `corpus` adds `Corpus`, which
//! indexes the files that it reads.
//! [`json_lines`] streams the records of any JSON Lines file.

mod catalogue;
#[cfg(feature = "corpus")]
mod corpus;
#[cfg(feature = "web")]
mod fetch;
#[cfg(feature = "corpus")]
mod newsletters;
#[cfg(feature = "web")]
mod services;

pub use admiralty_core::retrieval::{
    Directory, FetchError, Fetcher, Hit, Method, Query, Retractions, Retriever, Standing, Topic,
};
pub use admiralty_core::{Line, LineError, json_lines};
#[cfg(feature = "readers")]
pub use admiralty_read::{ReadError, Reader};
pub use catalogue::{Catalogue, Listing, ToolPackage, Upkeep};
#[cfg(feature = "corpus")]
#[doc(hidden)]
pub use corpus::Indexing;
#[cfg(feature = "corpus")]
pub use corpus::{Corpus, CorpusError};
#[cfg(feature = "web")]
pub use fetch::{FetchSettings, HttpFetcher};
#[cfg(feature = "corpus")]
pub use newsletters::{Newsletters, NewslettersError};
#[cfg(feature = "web")]
pub use services::{
    AwesomeLists, Brave, Context7, Endpoint, Experts, ExpertsError, GitHub, GitHubTools,
    Marketplaces, McpRegistry, Packages, RetractionIndex, Scholar, Searxng, SkillsSh, Smithery,
    Tavily, Wikidata, Wikipedia,
};
