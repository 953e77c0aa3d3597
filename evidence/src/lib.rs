//! Passages, judges, rerankers and origins: what a source says of a claim.
