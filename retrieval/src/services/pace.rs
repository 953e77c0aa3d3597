//! One pace for each service across the process, however many runs call it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use admiralty_core::internal::is_loopback;
use admiralty_core::internal::shared::Shared;
use admiralty_core::{ContentHash, Manners};
use url::Url;

use super::Endpoint;

pub(super) const MINUTE: Duration = Duration::from_secs(60);

static PACES: Shared<Manners> = Shared::empty();
/// A service remembers our calls between runs, so we must too.
static REMEMBERED: Mutex<Vec<Arc<Manners>>> = Mutex::new(Vec::new());

/// The pace of the `allowance` that `endpoint` draws on. `make` gives it the first time.
pub(super) fn shared(
    allowance: &str,
    endpoint: &Endpoint,
    make: impl FnOnce() -> Manners,
) -> Arc<Manners> {
    let key = endpoint
        .key
        .as_ref()
        .map(|key| ContentHash::of(key.expose()));
    let name = format!(
        "{allowance} {key:?} {:?}",
        (
            &endpoint.base_url,
            &endpoint.contact,
            endpoint.calls_per_minute
        )
    );
    let manners = PACES.get(&name, make);
    // A port on this machine may go to another server.
    let base = endpoint
        .base_url
        .as_deref()
        .and_then(|url| Url::parse(url).ok());
    if !base.is_some_and(|url| url.host_str().is_some_and(is_loopback)) {
        let mut remembered = REMEMBERED.lock().unwrap_or_else(PoisonError::into_inner);
        remembered.retain(|other| !Arc::ptr_eq(other, &manners));
        remembered.push(manners.clone());
    }
    manners
}

/// `per_minute` calls, of which all that fall in one `window` may go together.
pub(super) fn paced(at_once: usize, per_minute: u32, window: Duration) -> Manners {
    let per_minute = per_minute.max(1);
    let burst = (u64::from(per_minute) * window.as_secs() / MINUTE.as_secs()).max(1);
    Manners::new(at_once).paced(
        burst as usize,
        MINUTE.mul_f64(burst as f64 / f64::from(per_minute)),
    )
}
