//! What an export draws beside a claim.

use serde::{Deserialize, Serialize};

use crate::PartialDate;

/// One dated value of a quantity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Points with one number are of one quantity.
    pub series: usize,
    /// When it held.
    pub date: PartialDate,
    /// The amount.
    pub value: f64,
    /// The same as the claim words it.
    pub label: String,
}

/// A few rows of a source's table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableExcerpt {
    /// Its caption and unit.
    pub caption: String,
    /// The headers, and then each row.
    pub rows: Vec<Vec<String>>,
    /// The row and column of each cell that is quoted, from 0.
    pub marked: Vec<[usize; 2]>,
}
