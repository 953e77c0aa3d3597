//! Source reliability and claim credibility by the NATO Admiralty rules.
