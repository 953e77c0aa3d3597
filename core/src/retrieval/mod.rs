//! The ports through which a run finds and reads documents. `admiralty-retrieval` has the adapters.

mod directory;
mod fetcher;
mod retractions;
mod retriever;

pub use directory::Directory;
pub use fetcher::{FetchError, Fetcher};
pub use retractions::Retractions;
#[doc(hidden)]
pub use retriever::PassageHit;
pub use retriever::{Hit, Method, Query, Retriever, Standing, Topic};
