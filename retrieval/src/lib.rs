//! The retriever port, file readers and a corpus index.

mod json_lines;
mod retriever;

pub use json_lines::{Line, LineError, json_lines};
pub use retriever::{Hit, Query, Retriever};
