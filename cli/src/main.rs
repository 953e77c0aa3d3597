//! The `deep-research` command line.

fn main() {}
