use admiralty_core::{PortError, RunId, RunRecord, RunStore};
use async_trait::async_trait;
use rusqlite::OptionalExtension;

use crate::Store;

#[async_trait]
impl RunStore for Store {
    async fn create(&self, record: RunRecord) -> Result<RunId, PortError> {
        let json = serde_json::to_string(&record).map_err(|error| {
            PortError::Permanent(format!(
                "cannot record a run in {}: {error}",
                record.out.display()
            ))
        })?;
        self.sql(move |database| {
            database.execute(
                "INSERT INTO runs (record, finished) VALUES (?1, ?2)",
                (json, record.finished),
            )?;
            Ok(run_id(database.last_insert_rowid()))
        })
        .await
    }

    async fn find(&self, id: RunId) -> Result<Option<RunRecord>, PortError> {
        let select = "SELECT record, finished FROM runs WHERE id = ?1";
        let row: Option<(String, bool)> = self
            .sql(move |database| {
                database
                    .query_row(select, [row_id(id)], |row| row.try_into())
                    .optional()
            })
            .await?;
        let Some((json, finished)) = row else {
            return Ok(None);
        };
        let mut record: RunRecord = serde_json::from_str(&json)
            .map_err(|error| self.damaged(format!("run {id} cannot be read: {error}")))?;
        record.finished = finished;
        Ok(Some(record))
    }

    async fn latest_unfinished(&self) -> Result<Option<RunId>, PortError> {
        let select = "SELECT id FROM runs WHERE NOT finished ORDER BY id DESC LIMIT 1";
        self.sql(|database| {
            database
                .query_row(select, [], |row| row.get(0).map(run_id))
                .optional()
        })
        .await
    }

    async fn checkpoint(&self, id: RunId, result: Vec<u8>) -> Result<(), PortError> {
        let insert = "INSERT INTO checkpoints (run, result) SELECT id, ?2 FROM runs WHERE id = ?1";
        expect_run(
            id,
            self.sql(move |database| database.execute(insert, (row_id(id), result)))
                .await?,
        )
    }

    async fn checkpoints(&self, id: RunId) -> Result<Vec<Vec<u8>>, PortError> {
        let select = "SELECT result FROM checkpoints WHERE run = ?1 ORDER BY id";
        self.sql(move |database| {
            database
                .prepare(select)?
                .query_map([row_id(id)], |row| row.get(0))?
                .collect()
        })
        .await
    }

    async fn finish(&self, id: RunId) -> Result<(), PortError> {
        let update = "UPDATE runs SET finished = TRUE WHERE id = ?1";
        expect_run(
            id,
            self.sql(move |database| database.execute(update, [row_id(id)]))
                .await?,
        )
    }
}

/// A number too large for SQLite turns negative, and so matches no row.
fn row_id(id: RunId) -> i64 {
    id.number().cast_signed()
}

fn run_id(row: i64) -> RunId {
    RunId::new(row.cast_unsigned())
}

fn expect_run(id: RunId, rows_changed: usize) -> Result<(), PortError> {
    if rows_changed == 0 {
        return Err(PortError::Permanent(format!("the store has no run {id}")));
    }
    Ok(())
}
