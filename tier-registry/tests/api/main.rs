//! The crate's behaviour through its public API.
#![allow(clippy::unwrap_used)]

mod canonical;
mod citations;
mod filter;
mod grading;
mod lookalike;
mod user_files;

use admiralty_tier_registry::{Grading, Registry};

fn grade(url: &str) -> Grading {
    Registry::builtin().grade(url).unwrap()
}

/// The rows of a table whose cells are parted by ` => `.
fn cases(table: &str) -> impl Iterator<Item = (&str, &str)> {
    let rows = table.lines().map(str::trim).filter(|row| !row.is_empty());
    rows.map(|row| row.split_once(" => ").unwrap())
}

/// Checks each row of `table` against `actual`, and reports all the rows that differ.
fn check(table: &str, actual: impl Fn(&str) -> String) {
    let wrong: Vec<String> = cases(table)
        .map(|(input, expected)| (input, expected, actual(input)))
        .filter(|(_, expected, got)| expected != got)
        .map(|(input, expected, got)| format!("{input}: expected {expected}, got {got}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
