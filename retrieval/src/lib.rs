//! The retriever port, file readers and a corpus index.
