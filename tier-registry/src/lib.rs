//! From a URL to its canonical form, publisher and tier.
