use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{ContentHash, PortError};

/// Keeps bytes under their hash: source snapshots, and what a run's steps pass to each other.
#[async_trait]
pub trait BlobStore: Send + Sync {
    /// Keeps `bytes` and returns their hash. Keeping them twice is harmless.
    async fn put(&self, bytes: Vec<u8>) -> Result<ContentHash, PortError>;

    /// The bytes with this hash, if they are kept.
    async fn get(&self, hash: ContentHash) -> Result<Option<Vec<u8>>, PortError>;

    /// Does what putting these bytes again would, if they are kept, and says whether they are.
    /// A store that cannot tell cheaply says no.
    #[doc(hidden)]
    async fn renew(&self, _hash: ContentHash) -> Result<bool, PortError> {
        Ok(false)
    }
}

impl dyn BlobStore + '_ {
    /// Keeps a value as JSON.
    pub async fn save<T: Serialize + Sync>(&self, value: &T) -> Result<Stored<T>, PortError> {
        let bytes = serde_json::to_vec(value).map_err(PortError::permanent)?;
        Ok(Stored {
            hash: self.put(bytes).await?,
            value: PhantomData,
        })
    }

    /// Reads back a saved value.
    pub async fn load<T: DeserializeOwned>(&self, stored: Stored<T>) -> Result<T, PortError> {
        serde_json::from_str(&self.text(stored.hash).await?).map_err(PortError::permanent)
    }

    /// Reads back a text that must be there, such as a snapshot that this run took.
    pub async fn text(&self, hash: ContentHash) -> Result<String, PortError> {
        let missing = || PortError::Permanent(format!("the store has lost blob {hash}"));
        String::from_utf8(self.get(hash).await?.ok_or_else(missing)?).map_err(PortError::permanent)
    }
}

/// Stands for a `T` in a [`BlobStore`].
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stored<T> {
    hash: ContentHash,
    #[serde(skip)]
    value: PhantomData<fn() -> T>,
}

impl<T> Stored<T> {
    /// What saving `value` would give.
    pub(crate) fn of(value: &T) -> Option<Self>
    where
        T: Serialize,
    {
        Some(Self {
            hash: ContentHash::of(serde_json::to_vec(value).ok()?),
            value: PhantomData,
        })
    }

    /// The hash of its bytes.
    pub fn hash(self) -> ContentHash {
        self.hash
    }
}

// Derives would ask the same of `T`.
impl<T> Clone for Stored<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Stored<T> {}

impl<T> PartialEq for Stored<T> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl<T> Eq for Stored<T> {}

impl<T> fmt::Debug for Stored<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hash.fmt(f)
    }
}

/// A [`BlobStore`] that lasts as long as it is held.
#[derive(Debug, Default)]
pub struct MemoryBlobs(Mutex<HashMap<ContentHash, Vec<u8>>>);

#[async_trait]
impl BlobStore for MemoryBlobs {
    async fn put(&self, bytes: Vec<u8>) -> Result<ContentHash, PortError> {
        let hash = ContentHash::of(&bytes);
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(hash, bytes);
        Ok(hash)
    }

    async fn get(&self, hash: ContentHash) -> Result<Option<Vec<u8>>, PortError> {
        Ok(self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&hash)
            .cloned())
    }

    async fn renew(&self, hash: ContentHash) -> Result<bool, PortError> {
        let blobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(blobs.contains_key(&hash))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_value_comes_back_only_from_the_store_that_saved_it() {
        let (blobs, other): (&dyn BlobStore, &dyn BlobStore) =
            (&MemoryBlobs::default(), &MemoryBlobs::default());
        let stored = blobs.save(&vec![1, 2]).await.unwrap();
        assert_eq!(blobs.load(stored).await, Ok(vec![1, 2]));
        assert!(
            other
                .load(stored)
                .await
                .unwrap_err()
                .to_string()
                .contains("lost blob")
        );
        let hash = ContentHash::of("[1,2]");
        assert_eq!(
            serde_json::to_string(&stored).unwrap(),
            format!("\"{hash}\"")
        );
    }
}
