//! Reads plain text without a model: sentences, terms, language, and the facts that must match exactly.
//!
//! Every position is a byte range into the text that was given.
//!
//! ```
//! use admiralty_evidence::text::{Facts, differ_in_fact, sentences};
//!
//! let page = "Dr. Okafor paid $1.2 billion. The deal closed on 3 May 2021.";
//! let first = &page[sentences(page)[0].clone()];
//! assert!(Facts::of(first).adds_figure_to(&Facts::of("How much did Okafor pay?")));
//! assert!(differ_in_fact(first, "Dr. Okafor paid $2.1 billion."));
//! assert!(!differ_in_fact(first, "Dr. Okafor paid $1,200 million."));
//! ```

pub(crate) mod copies;
mod dates;
pub(crate) mod facts;
mod figures;
mod language;
mod names;
pub(crate) mod words;

pub use admiralty_core::text::{WordList, sentences};
pub use copies::differ_in_fact;
pub use dates::Date;
pub use facts::Facts;
pub use figures::Figure;
pub use language::{is_english, language};
pub use names::Name;
pub use words::terms;
