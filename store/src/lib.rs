//! Keeps runs, their checkpoints, findings and source snapshots in one SQLite database.
//!
//! [`Store`] implements the [`BlobStore`](admiralty_core::BlobStore),
//! [`FindingStore`](admiralty_core::FindingStore) and
//! [`RunStore`](admiralty_core::RunStore) ports. Several processes may share one.
//!
//! ```
//! use admiralty_core::BlobStore;
//! use admiralty_store::Store;
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let home = tempfile::tempdir()?;
//! let store = Store::open(&home)?;
//! let hash = store.put(b"Cases fell by a third.".to_vec()).await?;
//! assert_eq!(store.get(hash).await?.as_deref(), Some(&b"Cases fell by a third."[..]));
//! # Ok(())
//! # }
//! ```
//!
//! A write survives the death of its process. A power cut may lose the last few, and leaves the
//! earlier ones whole: that is the price of not waiting for the disk after each.

mod blobs;
mod deletion;
mod error;
mod findings;
mod holds;
mod locks;
mod records;
mod runs;
mod schema;
mod store;
mod vectors;

pub use error::StoreError;
pub use store::Store;
