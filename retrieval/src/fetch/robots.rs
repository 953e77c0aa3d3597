//! Asks a site's robots.txt for permission, as RFC 9309 lays down.

use std::time::Duration;

use admiralty_core::blocking;
use texting_robots::Robot;
use tokio::time::Instant;
use url::Url;

use super::HttpFetcher;
use super::hosts::{REST, Rules};
use super::redirects::RedirectChain;
use super::transport::{Reply, Size};
use crate::FetchError;

/// The name that a `User-agent` line can call us by.
const PRODUCT: &str = "admiralty";

/// The RFC asks that at least 500 KiB be read.
const MOST_BYTES: usize = 512 * 1024;

/// The RFC lets rules be kept for a day.
const KEPT: Duration = Duration::from_secs(24 * 60 * 60);

impl HttpFetcher {
    /// The delay that the site wants between requests, if `url` may be fetched.
    pub(super) async fn permission(&self, url: &Url) -> Result<Duration, FetchError> {
        let host = self.hosts.get(url);
        let mut known = host.robots(url).lock().await;
        let (_, rules) = match known.take().filter(|(until, _)| Instant::now() < *until) {
            Some(fresh) => known.insert(fresh),
            None => {
                let rules = self.rules(url).await.map_err(of_robots);
                let kept = if rules.is_ok() { KEPT } else { REST };
                known.insert((Instant::now() + kept, rules))
            }
        };
        match rules {
            Ok(None) => Ok(Duration::ZERO),
            Ok(Some(robot)) if robot.allowed(url.as_str()) => {
                let seconds = robot.delay.unwrap_or(0.0);
                Ok(Duration::try_from_secs_f32(seconds).unwrap_or(Duration::MAX))
            }
            Ok(Some(_)) => Err(FetchError::Forbidden(
                "its site's robots.txt disallows it".into(),
            )),
            Err(error) => Err(error.clone()),
        }
    }

    async fn rules(&self, page: &Url) -> Result<Rules, FetchError> {
        let mut url = page.clone();
        url.set_path("/robots.txt");
        url.set_query(None);
        let mut chain = RedirectChain::new(url);
        let mut time_left = self.settings.timeout;
        loop {
            let size = Size::First(MOST_BYTES);
            let cookies = reqwest::cookie::Jar::default();
            let reply = self.request(
                chain.end(),
                (size, &cookies),
                Duration::ZERO,
                &mut time_left,
            );
            match reply.await? {
                Reply::Body(body) => return blocking(move || Ok(parse(&body.bytes))).await?,
                Reply::Status(status) if status.is_outage() => return Err(status.error()),
                Reply::Status(_) => return Ok(None),
                Reply::Redirect(next) => {
                    if chain.follow(self.guard.admit(next)?).is_err() {
                        return Ok(None);
                    }
                }
            }
        }
    }
}

fn parse(mut text: &[u8]) -> Result<Rules, FetchError> {
    // A rule that was cut short would cover more than it says.
    if text.len() == MOST_BYTES {
        let end = text.iter().rposition(|byte| b"\r\n".contains(byte));
        text = &text[..end.unwrap_or(0)];
    }
    Robot::new(PRODUCT, text)
        .map(Some)
        .map_err(|_| FetchError::Unreadable("it holds a rule too long to apply".into()))
}

fn of_robots(error: FetchError) -> FetchError {
    let explained = |cause| format!("its site's robots.txt could not be read: {cause}");
    match error {
        FetchError::Unreachable(cause) => FetchError::Unreachable(explained(cause)),
        FetchError::Unreadable(cause) => FetchError::Forbidden(explained(cause)),
        other => other,
    }
}
