use admiralty_core::{PortError, Report, RunId, RunRecord, RunStore, Stored};
use async_trait::async_trait;
use rusqlite::OptionalExtension;
use rusqlite::types::Value;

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
        let writer = self.writer;
        self.write(move |database| {
            database.execute(
                "INSERT INTO runs (record, finished) VALUES (?1, ?2)",
                (json, record.finished),
            )?;
            let run = database.last_insert_rowid();
            writer.begin(database, run)?;
            Ok(run_id(run))
        })
        .await
    }

    async fn find(&self, id: RunId) -> Result<Option<RunRecord>, PortError> {
        let select = "SELECT id, record, finished, report FROM runs WHERE id = ?1";
        let row = self
            .sql(move |database| {
                database
                    .query_row(select, [row_id(id)], |row| row.try_into())
                    .optional()
            })
            .await?;
        row.map(|row| Ok(self.read_run(row)?.1)).transpose()
    }

    async fn lock(&self, id: RunId) -> Result<Box<dyn Send + Sync>, PortError> {
        Ok(Box::new(self.own(id).await?))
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
        self.advance(id, insert, Value::Blob(result)).await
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

    async fn finish(&self, id: RunId, report: Stored<Report>) -> Result<(), PortError> {
        let update = "UPDATE runs SET finished = TRUE, report = ?2 WHERE id = ?1";
        let report = serde_json::to_string(&report).map_err(PortError::permanent)?;
        self.advance(id, update, Value::Text(report)).await
    }
}

/// A run's id, record, whether it has finished, and its report.
type Row = (i64, String, bool, Option<String>);

impl Store {
    /// Every run, newest first.
    pub async fn runs(&self) -> Result<Vec<(RunId, RunRecord)>, PortError> {
        let select = "SELECT id, record, finished, report FROM runs ORDER BY id DESC";
        let rows: Vec<Row> = self
            .sql(|database| {
                database
                    .prepare(select)?
                    .query_map([], |row| row.try_into())?
                    .collect()
            })
            .await?;
        rows.into_iter().map(|row| self.read_run(row)).collect()
    }

    fn read_run(&self, (id, json, finished, report): Row) -> Result<(RunId, RunRecord), PortError> {
        let damaged = |error| self.damaged(format!("run {id} cannot be read: {error}"));
        let mut record: RunRecord = serde_json::from_str(&json).map_err(damaged)?;
        record.finished = finished;
        if let Some(report) = report {
            record.report = serde_json::from_str(&report).map_err(damaged)?;
        }
        Ok((run_id(id), record))
    }

    /// Runs a statement that takes a run's id and a value, and changes nothing if there is no such run.
    async fn advance(
        &self,
        id: RunId,
        statement: &'static str,
        value: Value,
    ) -> Result<(), PortError> {
        let writer = self.writer;
        let is_known = self.write(move |database| {
            if database.execute(statement, (row_id(id), value))? == 0 {
                return Ok(false);
            }
            writer.advance(database, row_id(id)).map(|()| true)
        });
        if !is_known.await? {
            return Err(PortError::Permanent(format!("the store has no run {id}")));
        }
        Ok(())
    }
}

/// A number too large for SQLite turns negative, and so matches no row.
pub(crate) fn row_id(id: RunId) -> i64 {
    id.number().cast_signed()
}

fn run_id(row: i64) -> RunId {
    RunId::new(row.cast_unsigned())
}
