//! Turns files into [`Document`](admiralty_core::Document)s that keep their headings, lists, tables
//! and pages. It uses no network.
//!
//! Start with [`Reader`].

mod allowance;
mod caption;
mod cited;
mod cover;
mod delimited;
mod docx;
mod drawing;
mod email;
mod encoding;
mod epub;
mod error;
mod extract;
mod fields;
mod format;
mod formula;
mod front_matter;
mod html;
mod markdown;
mod markup;
mod numbering;
mod odf;
mod omml;
mod package;
mod pdf;
mod plain;
mod pptx;
mod prose;
mod reader;
mod room;
mod rst;
mod runs;
mod sheet;
mod structure;
mod symbols;
mod table;
mod walls;
mod xlsx;
mod xml;

pub use error::ReadError;
pub use reader::Reader;
#[doc(hidden)]
pub use {
    extract::extracted,
    format::Format,
    html::refresh_target,
    pdf::reads_scans,
    reader::{Local, Reading, Record},
};

#[expect(
    clippy::expect_used,
    reason = "patterns are constants, which the tests compile"
)]
fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
