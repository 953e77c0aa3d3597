//! What a run on the web loses in minutes for want of a contact address or a free key.

use admiralty_core::Options;

use crate::Config;

/// Without a contact, Wikimedia allows so many requests a minute.
const WIKIMEDIA_PACE: usize = 10;
/// A sub-question takes a search and two articles, and the look-up of own sites a few more.
const REQUESTS_OF_A_PART: usize = 3;
const REQUESTS_FOR_SITES: usize = 4;

pub(crate) struct Wait {
    pub lacks: &'static str,
    pub advice: String,
    /// Those that are sure to be spent.
    pub minutes: usize,
}

impl Config {
    /// For a plan of so many sub-questions.
    pub(crate) fn waits(&self, options: &Options, parts: usize) -> Vec<Wait> {
        let is_unaided = |named: &str, service: &str| {
            let given = self.service(service);
            options
                .search
                .iter()
                .any(|name| name.eq_ignore_ascii_case(named))
                && given.api_key.is_none()
                && given.calls_per_minute.is_none()
        };
        let minutes = (parts * REQUESTS_OF_A_PART + REQUESTS_FOR_SITES - 1) / WIKIMEDIA_PACE;
        let contact = (self.web.contact.is_none() && is_unaided("wikipedia", "wikipedia")).then(|| Wait {
            lacks: "a contact address",
            advice: format!("set DEEP_RESEARCH_CONTACT to your email address to save about {minutes} min of waiting for Wikipedia, to search it more, and to read sec.gov and bls.gov"),
            minutes,
        });
        let key = is_unaided("scholar", "openalex").then(|| Wait {
            lacks: "a free OpenAlex key",
            advice: "set OPENALEX_API_KEY to save up to 2 min of waiting when it is busy"
                .to_owned(),
            minutes: 0,
        });
        contact.into_iter().chain(key).collect()
    }
}
