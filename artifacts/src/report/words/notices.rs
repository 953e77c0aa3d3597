//! The phrases for caveats and review steps.

/// A phrase for each kind of `Caveat` and `Revision`, with its fields in their order.
#[derive(Debug)]
pub(in crate::report) struct Notices {
    pub judge_unavailable: &'static str,
    pub model_unavailable: &'static str,
    pub model_failed: &'static str,
    pub search_failed: &'static str,
    pub service_closed: &'static str,
    pub service_unavailable: &'static str,
    pub fell_back: &'static str,
    pub partial: &'static str,
    pub retracted: &'static str,
    pub retractions_unchecked: &'static str,
    pub unread: &'static str,
    pub skipped: &'static str,
    pub field_ignored: &'static str,
    pub unknown_host: &'static str,
    pub partly_read: &'static str,
    pub no_second_opinion: &'static str,
    pub possible_conflict: &'static str,
    pub weak_results: &'static str,
    pub searches_left_out: &'static str,
    pub patched: &'static str,
    pub replanned: &'static str,
    pub cross_checked: &'static str,
    pub scored: &'static str,
    pub attacked: &'static str,
    pub defended: &'static str,
    pub reverted: &'static str,
}
