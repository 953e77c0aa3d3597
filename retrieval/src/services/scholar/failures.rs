//! What went wrong with each service, while the search went on without it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use admiralty_core::{Caveat, PortError};

use crate::services::client::Reply;

/// Other services can stand in, so none is worth a longer wait.
const LONGEST_WAIT_SECONDS: u64 = 5;

/// The first failure of each service.
#[derive(Default)]
pub(super) struct Failures(Mutex<BTreeMap<&'static str, PortError>>);

impl Failures {
    pub(super) fn note<T>(&self, service: &'static str, answer: Result<T, PortError>) -> Option<T> {
        let note = |error| {
            let mut failures = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            failures.entry(service).or_insert(error);
        };
        answer.map_err(note).ok()
    }

    pub(super) fn caveats(&self) -> Vec<Caveat> {
        let failures = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let caveat = |(service, error): (&&str, &PortError)| Caveat::SearchFailed {
            service: (*service).to_owned(),
            cause: error.to_string(),
        };
        failures.iter().map(caveat).collect()
    }
}

/// Gives a service a rest, unless its "too many requests" names a short wait.
pub(super) fn impatient(reply: &Reply) -> Option<PortError> {
    waiting_at_most(LONGEST_WAIT_SECONDS, reply)
}

/// Gives a service a rest if it asks for a longer wait than this, or throttles without naming one.
pub(super) fn waiting_at_most(seconds: u64, reply: &Reply) -> Option<PortError> {
    match reply.failure_as(reply.status) {
        PortError::Throttled {
            cause, retry_after, ..
        } if retry_after.is_none_or(|wait| wait.as_secs() > seconds) => {
            Some(PortError::Spent(cause))
        }
        _ => None,
    }
}
