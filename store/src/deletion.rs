//! Deletes a run, and the blobs that nothing else reaches.

use std::collections::HashSet;

use admiralty_core::{PortError, RunId, RunKey};
use rusqlite::{Connection, OptionalExtension, Result};

use crate::runs::row_id;
use crate::{Store, findings, holds};

const HASH_DIGITS: usize = 64;

impl Store {
    /// Deletes a run with its checkpoints, its findings and the blobs that only it reaches.
    ///
    /// Returns the bytes freed, which the store overwrites and uses again, or `None` if there is no such
    /// run. A blob that a run under way may need is left for a later deletion.
    pub async fn delete(&self, id: RunId) -> Result<Option<u64>, PortError> {
        let _owned = self.own(id).await?;
        let freed = self.write(move |database| delete(database, id)).await?;
        if freed.is_some() {
            // The log still holds the pages as they were.
            self.sql(|database| {
                database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
            })
            .await?;
        }
        Ok(freed)
    }
}

fn delete(database: &Connection, id: RunId) -> Result<Option<u64>> {
    let run = row_id(id);
    if !database
        .prepare("SELECT 1 FROM runs WHERE id = ?1")?
        .exists([run])?
    {
        return Ok(None);
    }
    let (mut doomed, mut freed) = roots(database, "=", run)?;
    for spared in database
        .prepare("SELECT hash FROM spared")?
        .query_map([], |row| row.get(0))?
    {
        doomed.push(spared?);
    }
    // A hash in a page's text is a reason to keep a blob, but never to delete one.
    let doomed = reach(database, doomed, is_json)?;
    let kept = reach(database, roots(database, "!=", run)?.0, |_| true)?;
    database.execute("DELETE FROM runs WHERE id = ?1", [run])?;
    let held = reach(database, holds::held(database)?, |_| true)?;
    for hash in doomed.difference(&kept) {
        if held.contains(hash) {
            database.execute("INSERT OR IGNORE INTO spared VALUES (?1)", [hash])?;
        } else {
            let delete = "DELETE FROM blobs WHERE hash = ?1 RETURNING length(bytes)";
            let bytes: i64 = database
                .prepare_cached(delete)?
                .query_row([hash], |row| row.get(0))?;
            freed += bytes.cast_unsigned();
        }
    }
    Ok(Some(
        freed + findings::forget(database, RunKey::Recorded(id))?,
    ))
}

/// The hashes in the records and checkpoints of the runs whose id compares so with `run`, and the size of those.
fn roots(database: &Connection, comparison: &str, run: i64) -> Result<(Vec<String>, u64)> {
    let mut select = database.prepare(&format!(
        "SELECT CAST(record || coalesce(report, '') AS BLOB) FROM runs WHERE id {comparison} ?1
         UNION ALL SELECT result FROM checkpoints WHERE run {comparison} ?1"
    ))?;
    let (mut found, mut size) = (Vec::new(), 0);
    for bytes in select.query_map([run], |row| row.get::<_, Vec<u8>>(0))? {
        let bytes = bytes?;
        found.extend(hashes(&bytes));
        size += bytes.len() as u64;
    }
    Ok((found, size))
}

/// The kept blobs among `pending`, and all that they lead to through blobs that pass `refers`.
fn reach(
    database: &Connection,
    mut pending: Vec<String>,
    refers: fn(&[u8]) -> bool,
) -> Result<HashSet<String>> {
    let mut select = database.prepare("SELECT bytes FROM blobs WHERE hash = ?1")?;
    let mut reached = HashSet::new();
    while let Some(hash) = pending.pop() {
        if reached.contains(&hash) {
            continue;
        }
        if let Some(bytes) = select
            .query_row([&hash], |row| row.get::<_, Vec<u8>>(0))
            .optional()?
        {
            if refers(&bytes) {
                pending.extend(hashes(&bytes));
            }
            reached.insert(hash);
        }
    }
    Ok(reached)
}

fn is_json(bytes: &[u8]) -> bool {
    serde_json::from_slice::<serde_json::Value>(bytes).is_ok()
}

/// The JSON strings that are a hash and nothing else. One quoted within a string ends in a backslash.
fn hashes(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes
        .split(|&byte| byte == b'"')
        .filter(|piece| piece.len() == HASH_DIGITS && piece.iter().all(u8::is_ascii_hexdigit))
        .map(|piece| String::from_utf8_lossy(piece).into_owned())
}
