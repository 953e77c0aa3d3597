//! The nouns and ports that the Admiralty crates share.
