use admiralty_core::{BlobStore, ContentHash, PortError};
use async_trait::async_trait;
use rusqlite::OptionalExtension;

use crate::Store;

#[async_trait]
impl BlobStore for Store {
    async fn put(&self, bytes: Vec<u8>) -> Result<ContentHash, PortError> {
        let writer = self.writer;
        self.write(move |database| {
            let hash = ContentHash::of(&bytes);
            // The update mends a copy that has been damaged.
            let upsert = "INSERT INTO blobs (hash, bytes) VALUES (?1, ?2)
                          ON CONFLICT DO UPDATE SET bytes = ?2 WHERE bytes != ?2";
            database.execute(upsert, (hash.to_string(), bytes))?;
            writer.hold(database, hash)?;
            Ok(hash)
        })
        .await
    }

    async fn get(&self, hash: ContentHash) -> Result<Option<Vec<u8>>, PortError> {
        let found = self.sql(move |database| {
            let select = "SELECT bytes FROM blobs WHERE hash = ?1";
            let bytes: Option<Vec<u8>> = database
                .query_row(select, [hash.to_string()], |row| row.get(0))
                .optional()?;
            Ok(bytes.map(|bytes| (ContentHash::of(&bytes), bytes)))
        });
        match found.await? {
            Some((actual, _)) if actual != hash => {
                Err(self.damaged(format!("blob {hash} does not match its hash")))
            }
            found => Ok(found.map(|(_, bytes)| bytes)),
        }
    }

    async fn renew(&self, hash: ContentHash) -> Result<bool, PortError> {
        let writer = self.writer;
        self.write(move |database| {
            let mut select = database.prepare_cached("SELECT 1 FROM blobs WHERE hash = ?1")?;
            let is_kept = select.exists([hash.to_string()])?;
            if is_kept {
                writer.hold(database, hash)?;
            }
            Ok(is_kept)
        })
        .await
    }
}
