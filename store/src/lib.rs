//! Runs, checkpoints and snapshots on SQLite and files.
