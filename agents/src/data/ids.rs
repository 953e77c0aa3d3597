//! The ids by which a run's state is joined. A passage is named by its source and its first byte,
//! and a judgement by its claim and its source.

use admiralty_core::{ContentHash, Source};
use serde::{Deserialize, Serialize};

/// Names a claim for the whole of a run. The ids in a report are only its order on the page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct ClaimKey(pub(super) usize);

/// Two texts at one address are both kept, as they may differ in the very fact at issue.
pub(crate) type SourceKey<'a> = (&'a str, ContentHash);

pub(crate) fn source_key(source: &Source) -> SourceKey<'_> {
    (&source.url_canonical, source.snapshot)
}
