//! Turns: how many requests go to each host, how often, and which hosts are left alone.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use texting_robots::Robot;
use tokio::sync::{Mutex as AsyncMutex, Semaphore};
use tokio::time::{Instant, sleep_until, timeout};
use url::Url;

use crate::FetchError;

/// The most requests at once, over all hosts.
pub(super) const OVERALL: usize = 32;

/// The longest that a site can make one request wait, by `Crawl-delay` or `Retry-After`.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// How long a failing host is left alone.
pub(super) const REST: Duration = Duration::from_secs(5 * 60);

/// So many timeouts with no answer between them show that a host hangs, not only some pages.
pub(super) const STRIKES: u32 = 3;

/// Past so many hosts, the least recently used is forgotten.
const REMEMBERED: usize = 2_000;

type HostAndPort = (String, Option<u16>);

/// A site's rules, or `None` if it has none.
pub(super) type Rules = Option<Robot>;

/// What came of asking a site for its rules, and until when that holds. The lock is held while
/// asking, so that a site is asked once however many of its pages are waiting.
pub(super) type RobotsCache = AsyncMutex<Option<(Instant, Result<Rules, FetchError>)>>;

pub(super) struct Hosts {
    per_host: usize,
    overall: Arc<Semaphore>,
    known: Mutex<HashMap<HostAndPort, (Instant, Arc<Host>)>>,
}

impl Hosts {
    pub(super) fn new(per_host: usize) -> Self {
        Self {
            per_host: per_host.min(OVERALL),
            overall: Arc::new(Semaphore::new(OVERALL)),
            known: Mutex::default(),
        }
    }

    pub(super) fn get(&self, url: &Url) -> Arc<Host> {
        let name = url.host_str().unwrap_or("").trim_end_matches('.');
        let key = (name.to_owned(), url.port_or_known_default());
        let mut known = lock(&self.known);
        let host = match known.get(&key) {
            Some((_, host)) => Arc::clone(host),
            None => Arc::new(Host {
                slots: Semaphore::new(self.per_host),
                overall: Arc::clone(&self.overall),
                last_start: AsyncMutex::default(),
                health: Mutex::default(),
                http_robots: RobotsCache::default(),
                https_robots: RobotsCache::default(),
            }),
        };
        known.insert(key, (Instant::now(), Arc::clone(&host)));
        if known.len() > REMEMBERED {
            let idle = known.iter().filter(|(_, it)| Arc::strong_count(&it.1) == 1);
            let stalest = idle.min_by_key(|(_, it)| it.0).map(|(key, _)| key.clone());
            if let Some(key) = stalest {
                known.remove(&key);
            }
        }
        host
    }
}

pub(super) struct Host {
    slots: Semaphore,
    overall: Arc<Semaphore>,
    last_start: AsyncMutex<Option<Instant>>,
    health: Mutex<Health>,
    http_robots: RobotsCache,
    https_robots: RobotsCache,
}

#[derive(Default)]
struct Health {
    answers: u64,
    strikes: u32,
    resting: Option<(Instant, &'static str)>,
}

impl Host {
    /// Each scheme has its own robots.txt.
    pub(super) fn robots(&self, url: &Url) -> &RobotsCache {
        match url.scheme() {
            "https" => &self.https_robots,
            _ => &self.http_robots,
        }
    }

    /// Runs `exchange` once a slot is free and `delay` has passed since the last one began. Only
    /// then does it spend `time_left`; `None` means that this ran out.
    pub(super) async fn in_turn<T>(
        &self,
        delay: Duration,
        time_left: &mut Duration,
        exchange: impl Future<Output = T>,
    ) -> Result<Option<T>, FetchError> {
        // The host's slot comes first, so that a slow host's queue holds up no other host.
        let _slot = self.slots.acquire().await;
        self.check_rest()?;
        let mut last_start = self.last_start.lock().await;
        if let Some(last) = last_start.filter(|_| !delay.is_zero()) {
            sleep_until(last + delay.min(LONGEST_WAIT)).await;
        }
        let _overall = self.overall.acquire().await;
        self.check_rest()?;
        let start = *last_start.insert(Instant::now());
        drop(last_start);

        let answers_before = lock(&self.health).answers;
        let outcome = timeout(*time_left, exchange).await.ok();
        *time_left = time_left.saturating_sub(start.elapsed());

        let mut health = lock(&self.health);
        if outcome.is_some() {
            health.answers += 1;
            health.strikes = 0;
        } else if health.answers == answers_before {
            health.strikes += 1;
            if health.strikes >= STRIKES {
                health.resting = Some((Instant::now() + REST, "its site keeps timing out"));
            }
        }
        Ok(outcome)
    }

    /// Fails this host's requests at once for a while, with `cause`.
    pub(super) fn rest(&self, pause: Duration, cause: &'static str) {
        lock(&self.health).resting = Some((Instant::now() + pause.min(REST), cause));
    }

    fn check_rest(&self) -> Result<(), FetchError> {
        match lock(&self.health).resting {
            Some((until, cause)) if Instant::now() < until => {
                Err(FetchError::Unreachable(cause.into()))
            }
            _ => Ok(()),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
